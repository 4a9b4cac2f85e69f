// SPDX-License-Identifier: MIT

// Asserts what fpgaecc_job_pkg says of the ports between an engine and the slots. Its ports have the
// engine's names. Only simulations instantiate it.
module fpgaecc_job_checker
  import fpgaecc_job_pkg::*;
(
    input logic                clk_i,
    input logic                rst_ni,
    input logic                job_valid_i,
    input logic                job_ready_o,
    input logic [MaxSlots-1:0] abort_i,
    input job_end_t            end_o,
    /* verilator lint_off UNUSEDSIGNAL */
    input job_t                job_i,
    input slot_access_t        access_o
    /* verilator lint_on UNUSEDSIGNAL */
);

`ifndef SYNTHESIS
  logic [MaxSlots-1:0] held_q, aborting_q;

  always @(posedge clk_i) begin
    automatic logic takes = job_valid_i && job_ready_o;
    automatic logic [MaxSlots-1:0] kept = held_q & ~(MaxSlots'(end_o.valid) << end_o.slot);

    held_q     <= kept | MaxSlots'(takes) << job_i.slot;
    aborting_q <= kept & abort_i;

    if (rst_ni) begin
      slot_is_taken_once: assert (!takes || !kept[job_i.slot]);
      only_a_held_job_ends: assert (!end_o.valid || held_q[end_o.slot]);
      end_has_a_code: assert (!end_o.valid || end_o.code != fpgaecc_regs_pkg::StatusNone);
      only_a_held_slot_is_written: assert (access_o.write == '0 || held_q[access_o.slot]);
      abort_holds_until_the_end: assert ((aborting_q & kept & ~abort_i) == '0);
    end else begin
      {held_q, aborting_q} <= '0;
    end
  end
`endif

endmodule
