// SPDX-License-Identifier: MIT

// A slot's life cycle, for fpgaecc_slot under any bus traffic and any behaviour of the engines.
//
// It is read with slot_memory_model.sv in place of the RAM. The slot is long: a short one is the same
// with two registers held constant.
module fpgaecc_slot_proof
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    localparam int Engines = 2
) (
    input logic clk_i,
    input logic rst_ni,

    input logic               write_select_i,
    input slot_write_t        write_i,
    input logic [Engines-1:0] write_able_i,
    input logic               read_select_i,
    input word_address_t      read_address_i,
    input logic [Engines-1:0] start_i,
    input logic [Engines-1:0] engine_resets_i,
    input logic [31:0]        opcodes_i     [Engines],
    input job_end_t           end_i         [Engines],
    input slot_access_t       access_i      [Engines]
);

  localparam slot_id_t Id = 5'd3;

  logic read_granted_o, clearing_o, busy_o, ended_o, queued_o, abort_o, job_parity_o, flipped_o;
  slot_status_t status_o;
  job_t job_o;
  logic [Engines-1:0] able_o, holder_o, access_granted_o;
  stored_t read_data_o;

  fpgaecc_slot #(.Engines(Engines), .Long(1'b1)) u_slot (.id_i(Id), .*);

  logic [2:0] state, last_state_q;
  logic has_operands, has_results, writes, command, abort_asked;

  assign state        = status_o.state;
  assign has_operands = u_slot.u_memory.has_operands_q;
  assign has_results  = u_slot.u_memory.has_results_q;
  assign writes       = u_slot.u_memory.write_bytes_i != '0;
  assign command      = write_select_i && write_i.command && state == StateFree;
  assign abort_asked  = write_select_i && write_i.abort_job;

  logic [1:0] age_q = '0;
  logic was_reset_q, was_queued_q, aborted_q, engine_said_ok_q, passed_on_q, lost_q;
  logic [Engines-1:0] taker_q;
  logic [7:0] tag_q;
  block_t first_result_q;  // the operation's

  always_ff @(posedge clk_i) begin
    if (age_q != '1) age_q <= age_q + 1'b1;
    was_reset_q  <= !rst_ni;
    was_queued_q <= queued_o && start_i == '0 && rst_ni;
    last_state_q <= state;
    if (start_i != '0) taker_q <= start_i;
    if (state == StateFree) {aborted_q, engine_said_ok_q, passed_on_q, lost_q} <= '0;
    if (command) tag_q <= write_i.data[SlotCommandTagLsb+:SlotCommandTagWidth];
    if (command) first_result_q <= write_i.first_result;
    if (abort_asked && (state == StateQueued || state == StateRunning)) aborted_q <= 1'b1;
    if (state == StateRunning && (taker_q & engine_resets_i) != '0) lost_q <= 1'b1;
    if (last_state_q == StateRunning && state == StateQueued) passed_on_q <= 1'b1;
    for (int e = 0; e < Engines; e++) begin
      if (state == StateRunning && taker_q[e] && end_i[e].valid && end_i[e].slot == Id) begin
        engine_said_ok_q <= end_i[e].code == StatusOk;
      end
    end
  end

  // What fpgaecc_slot_decoder and fpgaecc_dispatcher promise.
  always_comb begin
    if (age_q < 2'd2) assume (!rst_ni);
    assume (!(write_i.command && (write_i.abort_job || write_i.free)));
    if (write_i.command || write_i.free) assume (write_i.data_bytes == '0);
    if (write_i.command || write_i.data_bytes != '0) assume (!write_i.set_first_result);
    assume (write_i.refusal <= StatusBadCurveId);
    assume (start_i != '1 && (start_i == '0 || was_queued_q));
    assume ((start_i & ~able_o) == '0);
  end

  function automatic logic may_follow(logic [2:0] from, logic [2:0] to);
    unique case (from)
      StateFree: return to == StateQueued || to == StateWiping;
      StateQueued: return to == StateRunning || to == StateWiping;
      StateRunning: return to == StateQueued || to == StateWiping;
      StateWiping: return to == StateDone || to == StateFree;
      StateDone: return to == StateWiping;
      default: return 1'b0;
    endcase
  endfunction

  logic released;
  assign released = state == StateDone && status_o.code == StatusOk;

  always_comb begin
    if (age_q >= 2'd2) begin
      if (was_reset_q) reset_wipes : assert (state == StateWiping && !busy_o);
      else if (state != last_state_q) keeps_its_order : assert (may_follow(last_state_q, state));

      if (state == StateDone) begin
        operands_are_wiped_first : assert (!has_operands);
        tag_is_echoed : assert (status_o.tag == tag_q);
        if (aborted_q) abort_decides : assert (status_o.code == StatusAborted);
      end
      if (lost_q) begin
        engine_reset_fails_the_job : assert (!(released || state inside {StateQueued, StateRunning}));
      end
      if (released) only_its_engine_gives_ok : assert (engine_said_ok_q);
      if (state == StateDone && !engine_said_ok_q) failure_leaves_nothing : assert (!has_results);
      if (state == StateFree) free_has_no_results : assert (!has_results);
      if (state == StateFree && last_state_q == StateWiping) free_is_empty : assert (!has_operands);

      if (read_granted_o) begin
        bus_reads_only_results : assert (released && is_result(u_slot.read_address, first_result_q));
      end
      if (access_granted_o != '0) begin
        only_its_engine_has_access : assert (state == StateRunning && access_granted_o == taker_q);
      end
      if (writes) busy_slot_ignores_the_bus : assert (state == StateFree || access_granted_o != '0);

      if (rst_ni) begin
        result_is_read : cover (read_granted_o && has_results);
        job_passes_between_engines : cover (released && passed_on_q);
        job_is_aborted : cover (state == StateDone && aborted_q);
        engine_is_reset : cover (state == StateDone && lost_q);
        command_is_refused : cover (state == StateDone && status_o.code == StatusBadOpcode);
      end
    end
  end

endmodule
