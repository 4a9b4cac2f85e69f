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
// A job ends with CHECK_FAILED if its engine is reset, passes it to a step that no engine has, or
// claims OK for an operation on a secret and has written no result.
//
// In a Long slot the bus chooses a page, and before its first operand says where the results start.
// A command whose operation has them start elsewhere is refused, so no choice lets the bus read an
// operand.
//
// flipped_o is for a flip in the slot's control. The dispatcher checks job_o's parity, and the host
// the tag. A flip makes no other code OK.
module fpgaecc_slot
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int Engines = 1,
    parameter bit Long    = 1'b0,
    parameter bit Ultra   = 1'b0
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
    output logic               job_parity_o,
    output logic [Engines-1:0] able_o,
    input  logic [Engines-1:0] start_i,   // the engine that takes the job; may lag queued_o by one

    // The engines
    input  logic [31:0]        opcodes_i       [Engines],  // constant
    output logic               abort_o,
    output logic [Engines-1:0] holder_o,  // one-hot in RUNNING, else zero
    input  logic [Engines-1:0] engine_resets_i,
    input  job_end_t           end_i           [Engines],
    input  slot_access_t       access_i        [Engines],
    output logic [Engines-1:0] access_granted_o,

    output logic    flipped_o,
    output stored_t read_data_o  // two cycles after a granted read
);

  typedef struct packed {
    logic [2:0]         state;
    logic               busy;
    logic               clearing;
    logic               aborting;
    logic               ok;  // the results outlive the first wipe
    logic               wipe_operands;
    logic               wipe_results;
    logic [Engines-1:0] holder;
    logic [Engines-1:0] able;
  } control_t;

  control_t q, d;
  logic [7:0] code_q, tag_q, opcode_q, flags_q;
  curve_id_t curve_q;
  logic [63:0] sizes_q;
  logic [7:0] size_parities_q;
  logic opcode_parity_q, command_parity_q;
  logic [31:0] cycles_q;
  logic lacks_result_q, wiping;
  logic [2:0] flipped;

  logic is_free, is_done, command, abort_now, wiped;
  block_t first_result;
  logic page;

  assign is_free   = q.state == StateFree;
  assign is_done   = q.state == StateDone;
  assign command   = write_select_i && write_i.command && is_free;
  assign abort_now = write_select_i && write_i.abort_job;
  assign wiped     = q.state == StateWiping && !(q.wipe_operands || q.wipe_results || wiping);

  assign {busy_o, clearing_o, abort_o}  = {q.busy, q.clearing, q.aborting};
  assign {holder_o, able_o}             = {q.holder, q.able};

  assign ended_o   = wiped && q.busy;
  assign queued_o  = q.state == StateQueued && !q.aborting;
  assign job_o     = '{
          curve: curve_q, slot: id_i, opcode: opcode_q, flags: flags_q, sizes: sizes_q
      };
  assign status_o  = '{state: q.state, code: code_q, tag: tag_q, cycles: cycles_q};
  assign flipped_o = flipped != '0;

  assign job_parity_o = ^{command_parity_q, id_i, opcode_parity_q, size_parities_q};

  if (Long) begin : gen_long
    logic page_d, has_data, has_data_d;
    block_t first_result_d;

    always_comb begin
      {page_d, has_data_d, first_result_d} = {page, has_data, first_result};
      if (write_select_i) begin
        if (write_i.set_page) page_d = write_i.data[SlotPageUpperLsb];
        if (write_i.data_bytes != '0) has_data_d = 1'b1;
        if (write_i.set_first_result && is_free && !has_data) begin
          first_result_d = write_i.data[SlotFirstResultBlockLsb+:$bits(block_t)];
        end
      end
      if (wiped) page_d = 1'b0;
      if (wiped && !q.busy) {has_data_d, first_result_d} = {1'b0, block_t'(BlockResult)};
    end

    fpgaecc_guarded_register #(
        .Width(2 + $bits(block_t))
    ) u_layout (
        .clk_i,
        .enable_i (1'b1),
        .d_i      ({page_d, has_data_d, first_result_d}),
        .q_o      ({page, has_data, first_result}),
        .flipped_o(flipped[0])
    );
  end else begin : gen_short
    logic unused_writes;

    assign unused_writes = write_i.set_page || write_i.set_first_result;
    assign {flipped[0], page, first_result} = {2'b0, block_t'(BlockResult)};
  end

  // What the holder says. Each engine's code is decoded before the choice, once for all the slots.
  logic ends, says_ok, says_step;
  logic [7:0] said;
  logic [Engines-1:0] able_to_step;

  always_comb begin
    {ends, says_ok, says_step, said, able_to_step} = '0;
    for (int e = 0; e < Engines; e++) begin
      if (q.holder[e]) begin
        ends |= end_i[e].valid && end_i[e].slot == id_i;
        says_ok |= end_i[e].code == StatusOk;
        says_step |= is_step(end_i[e].code);
        said |= end_i[e].code;
        for (int to = 0; to < Engines; to++) able_to_step[to] |= opcodes_i[to][end_i[e].code[4:0]];
      end
    end
  end

  // Whether the job stops in this cycle, and how.
  logic lost, aborted, failed, stops, passes_on;
  logic [7:0] refusal;

  assign refusal = Long && write_i.refusal == StatusNone && first_result != write_i.first_result
      ? StatusBadSize : write_i.refusal;
  assign lost = (q.holder & engine_resets_i) != '0;
  assign aborted = q.aborting || abort_now;
  assign failed = lost || q.able == '0 || lacks_result_q && says_ok;
  assign passes_on = ends && says_step && !lost && !aborted;
  assign stops = command && refusal != StatusNone || ends || lost
      || q.state == StateQueued && (q.aborting && start_i == '0 || q.able == '0);

  always_comb begin
    d = q;
    {d.wipe_operands, d.wipe_results} = '0;

    if (command) {d.state, d.busy, d.able} = {StateQueued, 1'b1, write_able_i};
    if ((q.state == StateQueued || q.state == StateRunning) && abort_now) d.aborting = 1'b1;
    if ((is_free || is_done) && write_select_i && write_i.free) begin
      {d.state, d.clearing}             = {StateWiping, 1'b1};
      {d.wipe_operands, d.wipe_results} = {is_free, 1'b1};
    end

    if (start_i != '0) {d.state, d.holder} = {StateRunning, start_i};

    if (stops) d.holder = '0;
    if (passes_on) begin
      {d.state, d.able} = {StateQueued, able_to_step};
    end else if (stops) begin
      {d.state, d.aborting}             = {StateWiping, 1'b0};
      d.ok                              = says_ok && !failed && !aborted;
      {d.wipe_operands, d.wipe_results} = {1'b1, !d.ok};
    end

    if (wiped) {d.state, d.busy, d.clearing} = {q.busy ? StateDone : StateFree, 2'b0};

    if (!rst_ni) d = '{state: StateWiping, clearing: 1'b1, default: '0};
  end

  fpgaecc_guarded_register #(
      .Width($bits(control_t))
  ) u_control (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (d),
      .q_o      (q),
      .flipped_o(flipped[1])
  );

  always_ff @(posedge clk_i) begin
    if (q.busy && cycles_q != '1) cycles_q <= cycles_q + 1'b1;

    if (write_select_i && is_free) begin
      for (int b = 0; b < 8; b++) begin
        if (write_i.size_bytes[b]) begin
          sizes_q[8*b+:8]    <= write_i.data[8*(b%4)+:8];
          size_parities_q[b] <= ^write_i.data[8*(b%4)+:8];
        end
      end
    end

    if (command) begin
      opcode_q <= write_i.data[SlotCommandOpcodeLsb+:SlotCommandOpcodeWidth];
      flags_q <= write_i.data[SlotCommandFlagsLsb+:SlotCommandFlagsWidth];
      curve_q <= write_i.data[SlotCommandCurveLsb+:$bits(curve_id_t)];
      tag_q <= write_i.data[SlotCommandTagLsb+:SlotCommandTagWidth];
      code_q <= refusal;
      opcode_parity_q <= ^write_i.data[SlotCommandOpcodeLsb+:SlotCommandOpcodeWidth];
      command_parity_q <= ^write_i.data[SlotCommandFlagsLsb+:SlotCommandFlagsWidth]
          ^ ^write_i.data[SlotCommandCurveLsb+:$bits(curve_id_t)];
    end
    if (ends) {opcode_parity_q, opcode_q} <= {^said[4:0], 8'(said[4:0])};
    // It counts only once the job has stopped, and so need not wait for `stops`.
    if (q.state == StateQueued || q.state == StateRunning) begin
      code_q <= aborted ? StatusAborted : failed ? StatusCheckFailed : said;
    end

    if (q.state == StateWiping) {size_parities_q, sizes_q} <= '0;
    if (q.clearing) {tag_q, cycles_q} <= '0;
  end

  // The data belongs to the holder if there is one, and otherwise to the bus.
  logic [3:0] write_bytes;
  slot_word_t write_address, read_address;
  logic [31:0] write_data;
  logic read;

  assign read_granted_o = read_select_i && is_done && q.ok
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
      if (q.holder[e]) begin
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
    if (q.state == StateQueued) lacks_result_q <= gives_result(opcode_q);
    else if (write_bytes != '0 && is_result(write_address, first_result)) lacks_result_q <= 1'b0;
  end

  fpgaecc_slot_memory #(
      .Long (Long),
      .Ultra(Ultra)
  ) u_memory (
      .clk_i,
      .rst_ni,
      .first_result_i (first_result),
      .wipe_operands_i(q.wipe_operands),
      .wipe_results_i (q.wipe_results),
      .wiping_o       (wiping),
      .write_bytes_i  (write_bytes),
      .write_address_i(write_address),
      .write_data_i   (write_data),
      .read_i         (read),
      .read_address_i (read_address),
      .read_data_o,
      .flipped_o      (flipped[2])
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      only_a_queued_job_starts: assert (start_i == '0 || q.state == StateQueued);
      one_engine_holds_a_running_job:
      assert (q.state == StateRunning ? $onehot(q.holder) : q.holder == '0);
    end
  end
`endif

endmodule
