// SPDX-License-Identifier: MIT

// One job's state, command and data, from its first operand to the wipe of its result.
//
//   FREE -> QUEUED -> RUNNING -> WIPING -> DONE -> WIPING -> FREE
//
// A job that an engine passes on goes from RUNNING back to QUEUED, with a step as its opcode.
// A refused command goes from FREE straight to the first wipe, and an abort from QUEUED. The bus
// writes only in FREE, and reads only the results of a job that is DONE with OK. Only the engine
// that holds the job reaches the data in RUNNING. The first wipe spares the results only if the
// code is OK. An abort that comes in QUEUED or RUNNING, up to the cycle of the engine's end,
// decides the code. Reset drops the job and leads to the second wipe.
//
// Once a read has met a parity error, the job ends with CHECK_FAILED and gives no more results. If
// it was already DONE its code changes, so a host reads STATUS again after the results. It also ends
// with CHECK_FAILED if its engine is reset, passes it to a step that no engine has, or claims OK for
// an operation on a secret and has written no result.
//
// In a Long slot the bus chooses a page, and says where the results start. A command whose
// operation has them start elsewhere is refused, so no choice lets the bus read an operand.
module fpgaecc_slot
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int Engines = 1,
    parameter bit Long    = 1'b0
) (
    input logic     clk_i,
    input logic     rst_ni,
    input slot_id_t id_i,    // constant

    // The bus
    input  logic               write_select_i,
    input  slot_write_t        write_i,
    input  logic [Engines-1:0] write_able_i,
    input  logic               read_select_i,
    input  word_address_t      read_address_i,
    output logic               read_granted_o,  // read_data_o will answer this read
    output slot_status_t       status_o,
    output logic               clearing_o,      // in the second wipe: a write would be lost
    output logic               busy_o,          // between the command and DONE
    output logic               ended_o,         // the last cycle of busy_o, unless reset ends it

    // The dispatcher
    output logic               queued_o,
    output job_t               job_o,
    output logic [Engines-1:0] able_o,
    input  logic [Engines-1:0] start_i,   // the engine that takes the job; may lag queued_o by one

    // The engines
    input  logic [31:0]        opcodes_i       [Engines],  // constant
    output logic               abort_o,
    output logic [Engines-1:0] holder_o,  // one-hot in RUNNING, else zero
    input  logic [Engines-1:0] engine_rst_ni,
    input  job_end_t           end_i           [Engines],
    input  slot_access_t       access_i        [Engines],
    output logic [Engines-1:0] access_granted_o,

    output logic [31:0] read_data_o  // two cycles after a granted read
);

  logic [2:0] state_q;
  logic [7:0] code_q, tag_q, opcode_q, flags_q;
  curve_id_t curve_q;
  logic [63:0] sizes_q;
  logic [31:0] cycles_q;
  logic [Engines-1:0] holder_q;
  logic ok_q;  // the results outlive the first wipe
  logic lacks_result_q;
  logic corrupt, corrupt_q;
  logic wipe_operands_q, wipe_results_q, wiping;

  logic is_free, is_done, abort_now, wiped;
  block_t first_result;
  logic page;

  assign is_free   = state_q == StateFree;
  assign is_done   = state_q == StateDone;
  assign abort_now = write_select_i && write_i.abort_job;
  assign wiped     = state_q == StateWiping && !(wipe_operands_q || wipe_results_q || wiping);

  assign ended_o   = wiped && busy_o;
  assign holder_o  = holder_q;
  assign queued_o  = state_q == StateQueued && !abort_o;
  assign job_o     = '{curve: curve_q, slot: id_i, opcode: opcode_q, flags: flags_q, sizes: sizes_q};
  assign status_o  = '{state: state_q, code: code_q, tag: tag_q, cycles: cycles_q};

  if (Long) begin : gen_long
    always_ff @(posedge clk_i) begin
      if (write_select_i && write_i.set_page) page <= write_i.data[SlotPageUpperLsb];
      if (write_select_i && write_i.set_first_result && is_free) begin
        first_result <= write_i.data[SlotFirstResultBlockLsb+:$bits(block_t)];
      end
      if (wiped) page <= 1'b0;
      if (wiped && !busy_o) first_result <= block_t'(BlockResult);
    end
  end else begin : gen_short
    logic unused_writes;

    assign unused_writes        = write_i.set_page || write_i.set_first_result;
    assign {page, first_result} = {1'b0, block_t'(BlockResult)};
  end

  // Whether the job stops in this cycle, and with which code.
  logic stop;
  logic [7:0] code;
  logic [Engines-1:0] lost;

  assign lost = holder_q & ~engine_rst_ni;

  always_comb begin
    stop = 1'b0;
    code = write_i.refusal;
    if (is_free) begin
      if (Long && code == StatusNone && first_result != write_i.first_result) code = StatusBadSize;
      stop = write_select_i && write_i.command && code != StatusNone;
    end else if (busy_o) begin
      stop = state_q == StateQueued && (abort_o && start_i == '0 || able_o == '0) || lost != '0;
      code = '0;
      for (int e = 0; e < Engines; e++) begin
        if (holder_q[e]) begin
          stop |= end_i[e].valid && end_i[e].slot == id_i;
          code |= end_i[e].code;
        end
      end
      if (corrupt_q || lost != '0 || able_o == '0 || (lacks_result_q && code == StatusOk)) begin
        code = StatusCheckFailed;
      end
      if (abort_o || abort_now) code = StatusAborted;
    end
  end

  always_ff @(posedge clk_i) begin
    wipe_operands_q <= 1'b0;
    wipe_results_q  <= 1'b0;

    if (busy_o && cycles_q != '1) cycles_q <= cycles_q + 1'b1;

    if (write_select_i) begin
      for (int b = 0; b < 8; b++) begin
        if (is_free && write_i.size_bytes[b]) sizes_q[8*b+:8] <= write_i.data[8*(b%4)+:8];
      end
      if (is_free && write_i.command) begin
        state_q  <= StateQueued;
        busy_o   <= 1'b1;
        opcode_q <= write_i.data[SlotCommandOpcodeLsb+:SlotCommandOpcodeWidth];
        flags_q  <= write_i.data[SlotCommandFlagsLsb+:SlotCommandFlagsWidth];
        curve_q  <= write_i.data[SlotCommandCurveLsb+:$bits(curve_id_t)];
        tag_q    <= write_i.data[SlotCommandTagLsb+:SlotCommandTagWidth];
        able_o   <= write_able_i;
      end
      if ((state_q == StateQueued || state_q == StateRunning) && abort_now) abort_o <= 1'b1;
      if ((is_free || is_done) && write_i.free) begin
        state_q         <= StateWiping;
        clearing_o      <= 1'b1;
        wipe_operands_q <= is_free;
        wipe_results_q  <= 1'b1;
      end
    end

    if (start_i != '0) begin
      state_q  <= StateRunning;
      holder_q <= start_i;
    end

    if (stop && is_step(code)) begin
      state_q  <= StateQueued;
      holder_q <= '0;
      opcode_q <= 8'(code[4:0]);
      for (int e = 0; e < Engines; e++) able_o[e] <= opcodes_i[e][code[4:0]];
    end else if (stop) begin
      state_q         <= StateWiping;
      holder_q        <= '0;
      abort_o         <= 1'b0;
      code_q          <= code;
      ok_q            <= code == StatusOk;
      wipe_operands_q <= 1'b1;
      wipe_results_q  <= code != StatusOk;
    end

    corrupt_q <= !is_free && (corrupt_q || corrupt);
    if (is_done && ok_q && (corrupt_q || corrupt)) {ok_q, code_q} <= {1'b0, StatusCheckFailed};

    if (state_q == StateWiping) sizes_q <= '0;
    if (clearing_o) begin
      tag_q    <= '0;
      cycles_q <= '0;
    end
    if (wiped) begin
      state_q    <= busy_o ? StateDone : StateFree;
      busy_o     <= 1'b0;
      clearing_o <= 1'b0;
    end

    if (!rst_ni) begin
      state_q         <= StateWiping;
      clearing_o      <= 1'b1;
      busy_o          <= 1'b0;
      abort_o         <= 1'b0;
      holder_q        <= '0;
      wipe_operands_q <= 1'b0;
      wipe_results_q  <= 1'b0;
    end
  end

  // The data belongs to the holder if there is one, and otherwise to the bus.
  logic [3:0] write_bytes;
  slot_word_t write_address, read_address;
  logic [31:0] write_data;
  logic read;

  assign read_granted_o = read_select_i && is_done && ok_q
      && is_result({page, read_address_i}, first_result);

  always_comb begin
    write_address    = {page, write_i.address};
    write_bytes      = write_select_i && is_free ? write_i.data_bytes : '0;
    write_data       = write_i.data;
    read             = read_granted_o;
    read_address     = {page, read_address_i};
    access_granted_o = '0;
    if (is_result(write_address, first_result)) write_bytes = '0;
    for (int e = 0; e < Engines; e++) begin
      if (holder_q[e]) begin
        write_address = access_i[e].address;
        write_data    = access_i[e].data;
        read_address  = access_i[e].address;
        if (access_i[e].slot == id_i) begin
          access_granted_o[e] = 1'b1;
          write_bytes         = {{2{access_i[e].write[1]}}, {2{access_i[e].write[0]}}};
          read                = access_i[e].write == '0;
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (state_q == StateQueued) lacks_result_q <= gives_result(opcode_q);
    else if (write_bytes != '0 && is_result(write_address, first_result)) lacks_result_q <= 1'b0;
  end

  fpgaecc_slot_memory #(
      .Long(Long)
  ) u_memory (
      .clk_i,
      .rst_ni,
      .first_result_i (first_result),
      .wipe_operands_i(wipe_operands_q),
      .wipe_results_i (wipe_results_q),
      .wiping_o       (wiping),
      .write_bytes_i  (write_bytes),
      .write_address_i(write_address),
      .write_data_i   (write_data),
      .read_i         (read),
      .read_address_i (read_address),
      .read_data_o,
      .corrupt_o      (corrupt)
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      only_a_queued_job_starts: assert (start_i == '0 || state_q == StateQueued);
      one_engine_holds_a_running_job:
      assert (state_q == StateRunning ? $onehot(holder_q) : holder_q == '0);
    end
  end
`endif

endmodule
