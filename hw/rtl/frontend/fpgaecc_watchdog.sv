// SPDX-License-Identifier: MIT

// Resets an engine that a fault may have left stuck or miscounting. It sees only who holds which
// slot and how jobs end, and no secret shows in either.
//
// A tick comes once in the longest cycle bound. An engine is reset:
//   - if one job has run on it from one tick to the next. The slots that it holds fail.
//   - at a tick that finds it without a job.
//   - after a job has ended with an error, when it is next without a job. After CHECK_FAILED it
//     gets no new job until then.
//
// engine_rst_no comes from a register. It is low with rst_ni, and with resets_o for two cycles or
// more. The caller hands over a job only while open_o is high.
module fpgaecc_watchdog
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int Slots   = 8,
    parameter int Engines = 1
) (
    input logic clk_i,
    input logic rst_ni,
    input logic next_rst_ni,  // rst_ni of the next cycle

    input logic [31:0]        bounds_i [Engines],  // constant
    input logic [Engines-1:0] holders_i[Slots],
    input logic [Engines-1:0] taken_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input job_end_t           end_i    [Engines],
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [Engines-1:0] open_o,
    output logic [Engines-1:0] resets_o,
    output logic [Engines-1:0] engine_rst_no,
    output logic [Engines-1:0] flipped_o
);

  logic [31:0] period;
  logic [32:0] timer_q;
  logic tick;

  always_comb begin
    period = '0;
    for (int e = 0; e < Engines; e++) if (bounds_i[e] > period) period = bounds_i[e];
  end

  assign tick = timer_q[32];

  always_ff @(posedge clk_i) timer_q <= !rst_ni || tick ? 33'(period) : timer_q - 1'b1;

  logic [Slots-1:0] aged_q;  // has been running since the last tick
  logic [Engines-1:0] holding, holding_aged;

  always_comb begin
    {holding, holding_aged} = '0;
    for (int s = 0; s < Slots; s++) begin
      holding |= holders_i[s];
      if (aged_q[s]) holding_aged |= holders_i[s];
    end
  end

  for (genvar s = 0; s < Slots; s++) begin : gen_slot
    always_ff @(posedge clk_i) aged_q[s] <= holders_i[s] != '0 && (aged_q[s] || tick);
  end

  typedef struct packed {
    logic suspect;
    logic draining;
    logic restart;
    logic resetting;
  } care_t;

  for (genvar e = 0; e < Engines; e++) begin : gen_engine
    care_t q, d;
    logic care_flipped, reset_flipped_q;
    // Low from power-up, so that no assertion looks at the engine before its first reset.
    logic rst_nq = 1'b0;

    assign open_o[e]        = !q.draining && !q.resetting;
    assign resets_o[e]      = q.resetting;
    assign engine_rst_no[e] = rst_nq;
    assign flipped_o[e]     = care_flipped || reset_flipped_q;

    always_comb begin
      d = q;
      d.restart = tick && holding_aged[e] || (tick || q.suspect) && !holding[e] && !taken_i[e];
      d.resetting = d.restart || q.restart;
      if (end_i[e].valid) begin
        if (!(end_i[e].code inside {StatusOk, StatusAborted}) && !is_step(end_i[e].code)) begin
          d.suspect = 1'b1;
        end
        if (end_i[e].code == StatusCheckFailed) d.draining = 1'b1;
      end
      if (q.resetting) {d.suspect, d.draining} = '0;
      if (!rst_ni) d = '0;
    end

    fpgaecc_guarded_register #(
        .Width($bits(care_t))
    ) u_care (
        .clk_i,
        .enable_i (1'b1),
        .d_i      (d),
        .q_o      (q),
        .flipped_o(care_flipped)
    );

    always_ff @(posedge clk_i) begin
      rst_nq          <= next_rst_ni && !d.resetting;
      reset_flipped_q <= rst_nq != (rst_ni && !q.resetting);
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      only_an_open_engine_takes_a_job: assert ((taken_i & ~open_o) == '0);
    end
  end
`endif

endmodule
