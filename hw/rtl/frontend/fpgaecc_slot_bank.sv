// SPDX-License-Identifier: MIT

// The slots, and the paths on which the bus and the engines read them.
//
// A bus read of a slot's registers or data is answered on register_o or result_o, SlotReadLatency
// cycles after read_i. Any other address, and a slot that does not exist, gives zero.
module fpgaecc_slot_bank
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int Slots     = 8,
    parameter bit LongSlots = 1'b0,
    parameter bit UltraRam  = 1'b0,
    parameter int Engines   = 1
) (
    input logic clk_i,
    input logic rst_ni,

    // The bus
    input  logic [Slots-1:0]   write_select_i,
    input  slot_write_t        write_i,
    input  logic [Engines-1:0] write_able_i,
    input  logic               read_i,
    input  address_t           read_address_i,
    output logic [31:0]        result_o,
    output logic [31:0]        register_o,

    // One for each slot: see fpgaecc_slot
    output logic [Slots-1:0]   clearing_o,
    output logic [Slots-1:0]   busy_o,
    output logic [Slots-1:0]   ended_o,
    output logic [Slots-1:0]   done_o,
    output logic [Slots-1:0]   queued_o,
    output logic [Slots-1:0]   abort_o,
    output job_t               job_o  [Slots],
    output logic [Slots-1:0]   job_parity_o,
    output logic [Engines-1:0] able_o [Slots],
    input  logic [Engines-1:0] start_i[Slots],
    output logic [Engines-1:0] holder_o[Slots],

    // One for each engine
    input  logic [Engines-1:0] engine_resets_i,
    input  logic [31:0]  opcodes_i    [Engines],
    input  job_end_t     end_i        [Engines],
    input  slot_access_t access_i     [Engines],
    output logic [31:0]  engine_data_o[Engines],

    output logic flipped_o
);

  localparam int IndexBits = Slots > 1 ? $clog2(Slots) : 1;

  if (SlotReadLatency != 3) begin : gen_bad_latency
    $fatal(1, "fpgaecc_slot_bank: the memory and the reader take 3 cycles, not SlotReadLatency");
  end

  slot_status_t status[Slots];
  stored_t slot_data[Slots];
  logic [Slots-1:0] read_select, read_granted;
  logic [Engines-1:0] access_granted[Slots];
  logic [Slots-1:0] slot_flipped;
  logic [Engines:0] reader_flipped;

  assign flipped_o = slot_flipped != '0 || reader_flipped != '0;

  always_comb begin
    read_select = '0;
    if (read_i && in_array(read_address_i, DataBase, DataStride, DataCount)) begin
      read_select = Slots'(1) << index_in(read_address_i, DataStride, DataCount);
    end
  end

  for (genvar s = 0; s < Slots; s++) begin : gen_slot
    assign done_o[s] = status[s].state == StateDone;

    fpgaecc_slot #(
        .Engines(Engines),
        .Long   (LongSlots),
        .Ultra  (UltraRam)
    ) u_slot (
        .clk_i,
        .rst_ni,
        .id_i            (slot_id_t'(s)),
        .write_select_i  (write_select_i[s]),
        .write_i,
        .write_able_i,
        .read_select_i   (read_select[s]),
        .read_address_i  (word_in_data(read_address_i)),
        .read_granted_o  (read_granted[s]),
        .status_o        (status[s]),
        .clearing_o      (clearing_o[s]),
        .busy_o          (busy_o[s]),
        .ended_o         (ended_o[s]),
        .queued_o        (queued_o[s]),
        .job_o           (job_o[s]),
        .job_parity_o    (job_parity_o[s]),
        .able_o          (able_o[s]),
        .start_i         (start_i[s]),
        .abort_o         (abort_o[s]),
        .holder_o        (holder_o[s]),
        .engine_resets_i,
        .opcodes_i,
        .end_i,
        .access_i,
        .access_granted_o(access_granted[s]),
        .flipped_o       (slot_flipped[s]),
        .read_data_o     (slot_data[s])
    );
  end

  for (genvar e = 0; e < Engines; e++) begin : gen_engine
    logic [Slots-1:0] granted;

    for (genvar s = 0; s < Slots; s++) begin : gen_granted
      assign granted[s] = access_granted[s][e];
    end

    fpgaecc_slot_reader #(
        .Slots(Slots)
    ) u_reader (
        .clk_i,
        .granted_i  (granted),
        .slot_data_i(slot_data),
        .data_o     (engine_data_o[e]),
        .flipped_o  (reader_flipped[e])
    );
  end

  fpgaecc_slot_reader #(
      .Slots(Slots)
  ) u_result_reader (
      .clk_i,
      .granted_i  (read_granted),
      .slot_data_i(slot_data),
      .data_o     (result_o),
      .flipped_o  (reader_flipped[Engines])
  );

  function automatic logic [31:0] register_word(slot_status_t slot, int offset);
    register_word = '0;
    if (offset == RegSlotCycles) register_word = slot.cycles;
    if (offset == RegSlotStatus) begin
      register_word[SlotStatusCodeLsb+:8]  = slot.state == StateDone ? slot.code : StatusNone;
      register_word[SlotStatusStateLsb+:3] = slot.state;
      register_word[SlotStatusTagLsb+:8]   = slot.tag;
    end
  endfunction

  slot_id_t index;

  assign index = index_in(read_address_i, SlotStride, SlotCount);

  always_ff @(posedge clk_i) begin
    if (read_i) begin
      register_o <= '0;
      if (in_array(read_address_i, SlotBase, SlotStride, SlotCount) && int'(index) < Slots) begin
        register_o <=
            register_word(status[IndexBits'(index)], offset_in(read_address_i, SlotStride));
      end
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      bus_reaches_one_slot: assert ($onehot0(write_select_i) && $onehot0(read_granted));
    end
  end
`endif

endmodule
