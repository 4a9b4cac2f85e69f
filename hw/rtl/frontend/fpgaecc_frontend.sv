// SPDX-License-Identifier: MIT

// Everything between the AXI4-Lite port and the engines: see docs/reference/registers.md.
//
// It knows an engine only by info_i, and gives it only jobs whose opcode, flags and curve it
// declares. If one of those opcodes is among LongOperations, LongSlots must be set.
// An engine takes job_o in a cycle with job_valid_o and job_ready_i; ready must not wait for valid.
// It then holds the slot until its end_i, and abort_o stays high until then once it is set. An
// access to a slot that the engine does not hold writes nothing and reads zero.
//
// rst_ni is synchronous and lasts two cycles or more. So does each engine_rst_no, which follows
// rst_ni, CONTROL.reset and fpgaecc_watchdog. An engine in reset loses the slots that it holds.
//
// A flipped bit here, or a cycle of upset_i, drops every job. No STATUS is valid from then until
// CONTROL.reset: see docs/internals/faults.md. upset_i counts from eight cycles after rst_ni.
module fpgaecc_frontend
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int           Slots     = 8,
    parameter bit           LongSlots = 1'b0,
    parameter bit           UltraRam  = 1'b0,  // for the slots
    parameter int           Engines   = 1,
    parameter logic [127:0] Name      = '0  // a string literal
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic irq_o,

    input  address_t    s_axi_awaddr,
    input  logic        s_axi_awvalid,
    output logic        s_axi_awready,
    input  logic [31:0] s_axi_wdata,
    input  logic [3:0]  s_axi_wstrb,
    input  logic        s_axi_wvalid,
    output logic        s_axi_wready,
    output logic [1:0]  s_axi_bresp,
    output logic        s_axi_bvalid,
    input  logic        s_axi_bready,
    input  address_t    s_axi_araddr,
    input  logic        s_axi_arvalid,
    output logic        s_axi_arready,
    output logic [31:0] s_axi_rdata,
    output logic [1:0]  s_axi_rresp,
    output logic        s_axi_rvalid,
    input  logic        s_axi_rready,

    output logic         [Engines-1:0]       engine_rst_no,
    input  engine_info_t [Engines-1:0]       info_i,         // constant
    output logic         [Engines-1:0]       job_valid_o,
    input  logic         [Engines-1:0]       job_ready_i,
    output job_t                             job_o,
    output logic         [MaxSlots-1:0]      abort_o,
    input  job_end_t     [Engines-1:0]       end_i,
    input  slot_access_t [Engines-1:0]       access_i,
    input  logic         [Engines-1:0]       upset_i,
    input  activity_t    [Engines-1:0]       activity_i,
    output logic         [Engines-1:0][31:0] read_data_o
);

  if (Slots < 1 || Slots > MaxSlots || Slots > SlotCount) begin : gen_bad_slots
    $fatal(1, "fpgaecc_frontend: Slots must be from 1 to 32");
  end
  if (Engines < 1 || Engines > EngineCount) begin : gen_bad_engines
    $fatal(1, "fpgaecc_frontend: Engines must be from 1 to 16");
  end

  // Unpacked, so that a simulator does not shift them out of wide words for each slot.
  logic [31:0] opcodes[Engines], bounds[Engines], engine_data[Engines];
  logic [7:0] flags[Engines];
  curves_t curves[Engines];
  job_end_t job_end[Engines];
  slot_access_t access[Engines];
  logic [Engines-1:0] job_ended;

  for (genvar e = 0; e < Engines; e++) begin : gen_engine
    assign opcodes[e]     = info_i[e].opcodes;
    assign flags[e]       = info_i[e].flags;
    assign curves[e]      = info_i[e].curves;
    assign bounds[e]      = info_i[e].cycle_bound;
    assign job_end[e]     = end_i[e];
    assign job_ended[e]   = end_i[e].valid;
    assign access[e]      = access_i[e];
    assign read_data_o[e] = engine_data[e];

`ifndef SYNTHESIS
    always @(posedge clk_i) begin
      long_operations_have_long_slots: assert (LongSlots || (opcodes[e] & LongOperations) == '0);
    end
`endif
  end

  logic write_valid, write_ready, read;
  address_t write_address, read_address;
  logic [3:0] write_bytes;
  logic [31:0] write_data, description_word, global_word, profile_word, slot_word, result_word;
  logic [31:0] read_word;
  logic [3:0] flipped;
  logic [Engines-1:0] watchdog_flipped;
  logic upset;

  // Only a result has parity, so no other register may add a bit to it.
  always_comb begin
    read_word = description_word | global_word | profile_word | slot_word;
    if (in_array(read_address, DataBase, DataStride, DataCount)) read_word = result_word;
    if (upset && in_array(read_address, SlotBase, SlotStride, SlotCount)) begin
      read_word[SlotStatusStateLsb+:3] = StateUpset;
    end
  end

  fpgaecc_axil_port #(
      .ReadLatency(SlotReadLatency)
  ) u_port (
      .write_valid_o  (write_valid),
      .write_ready_i  (write_ready),
      .write_address_o(write_address),
      .write_data_o   (write_data),
      .write_bytes_o  (write_bytes),
      .read_o         (read),
      .read_address_o (read_address),
      .read_data_i    (read_word),
      .flipped_o      (flipped[0]),
      .*
  );

  fpgaecc_description #(
      .Slots    (Slots),
      .LongSlots(LongSlots),
      .Engines  (Engines),
      .Name     (Name)
  ) u_description (
      .clk_i,
      .info_i,
      .read_i        (read),
      .read_address_i(read_address),
      .read_data_o   (description_word)
  );

  logic [Slots-1:0] clearing, busy, ended, done, queued, aborting;
  logic [Engines-1:0] engine_resets;
  logic job_rst_n, next_job_rst_n;

  assign abort_o = MaxSlots'(aborting);

  // Only writes to a slot wait, so write_valid alone marks a write to these registers.
  fpgaecc_global_regs #(
      .Slots(Slots)
  ) u_global_regs (
      .clk_i,
      .rst_ni,
      .write_i        (write_valid),
      .write_address_i(write_address),
      .write_data_i   (write_data),
      .write_bytes_i  (write_bytes),
      .read_i         (read),
      .read_address_i (read_address),
      .read_data_o    (global_word),
      .done_i         (done),
      .busy_i         (busy),
      .queued_i       (queued),
      .ended_i        (ended),
      .flipped_i      ({flipped, watchdog_flipped, upset_i} != '0),
      .upset_o        (upset),
      .irq_o,
      .next_job_rst_no(next_job_rst_n),
      .job_rst_no     (job_rst_n)
  );

  fpgaecc_profile #(
      .Engines(Engines)
  ) u_profile (
      .clk_i,
      .rst_ni,
      .activity_i,
      .written_i     (write_valid && write_ready),
      .read_i        (read),
      .read_address_i(read_address),
      .read_data_o   (profile_word)
  );

  logic [Slots-1:0] write_select;
  slot_write_t slot_write;
  logic [Engines-1:0] write_able;

  // A slot shows `clearing` two cycles after the write that causes it, in time for the next.
  fpgaecc_slot_decoder #(
      .Slots  (Slots),
      .Engines(Engines)
  ) u_decoder (
      .clk_i,
      .rst_ni,
      .opcodes_i(opcodes),
      .flags_i  (flags),
      .curves_i (curves),
      .valid_i  (write_valid),
      .ready_o  (write_ready),
      .address_i(write_address),
      .data_i   (write_data),
      .bytes_i  (write_bytes),
      .hold_i   (clearing),
      .select_o (write_select),
      .write_o  (slot_write),
      .able_o   (write_able),
      .flipped_o(flipped[1])
  );

  job_t job[Slots];
  logic [Slots-1:0] job_parity;
  logic [Engines-1:0] able[Slots], start[Slots], holder[Slots];

  fpgaecc_slot_bank #(
      .Slots    (Slots),
      .UltraRam (UltraRam),
      .LongSlots(LongSlots),
      .Engines  (Engines)
  ) u_slots (
      .clk_i,
      .rst_ni        (job_rst_n),
      .write_select_i(write_select),
      .write_i       (slot_write),
      .write_able_i  (write_able),
      .read_i        (read),
      .read_address_i(read_address),
      .result_o      (result_word),
      .register_o    (slot_word),
      .clearing_o    (clearing),
      .busy_o        (busy),
      .ended_o       (ended),
      .done_o        (done),
      .queued_o      (queued),
      .abort_o       (aborting),
      .job_o         (job),
      .job_parity_o  (job_parity),
      .able_o        (able),
      .start_i       (start),
      .holder_o      (holder),
      .engine_resets_i(engine_resets),
      .opcodes_i     (opcodes),
      .end_i         (job_end),
      .access_i      (access),
      .engine_data_o (engine_data),
      .flipped_o     (flipped[2])
  );

  logic [Engines-1:0] open, offered;

  assign job_valid_o = offered & open;

  fpgaecc_watchdog #(
      .Slots  (Slots),
      .Engines(Engines)
  ) u_watchdog (
      .clk_i,
      .rst_ni   (job_rst_n),
      .next_rst_ni(next_job_rst_n),
      .bounds_i (bounds),
      .holders_i(holder),
      .taken_i  (job_valid_o & job_ready_i),
      .end_i    (job_end),
      .open_o   (open),
      .resets_o (engine_resets),
      .engine_rst_no,
      .flipped_o(watchdog_flipped)
  );

  fpgaecc_dispatcher #(
      .Slots  (Slots),
      .Engines(Engines)
  ) u_dispatcher (
      .clk_i,
      .rst_ni     (job_rst_n),
      .queued_i   (queued),
      .job_i      (job),
      .job_parity_i(job_parity),
      .able_i     (able),
      .start_o    (start),
      .job_valid_o(offered),
      .job_ready_i(job_ready_i & open),
      .job_o,
      .engine_rst_ni(engine_rst_no),
      .job_ended_i(job_ended),
      .flipped_o  (flipped[3])
  );

endmodule
