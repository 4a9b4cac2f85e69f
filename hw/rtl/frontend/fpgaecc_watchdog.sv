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
// engine_rst_no is low for two cycles or more, and follows rst_ni in the same cycle. The caller
// hands over a job only while open_o is high.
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

    input logic [31:0]        bounds_i [Engines],  // constant
    input logic [Engines-1:0] holders_i[Slots],
    input logic [Engines-1:0] taken_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input job_end_t           end_i    [Engines],
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [Engines-1:0] open_o,
    output logic [Engines-1:0] engine_rst_no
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

  for (genvar e = 0; e < Engines; e++) begin : gen_engine
    logic suspect_q, draining_q, restart, restart_q, resetting_q;

    assign restart = tick && holding_aged[e] || (tick || suspect_q) && !holding[e] && !taken_i[e];
    assign open_o[e] = !draining_q && !resetting_q;
    assign engine_rst_no[e] = rst_ni && !resetting_q;

    always_ff @(posedge clk_i) begin
      restart_q   <= rst_ni && restart;
      resetting_q <= rst_ni && (restart || restart_q);
      if (end_i[e].valid) begin
        if (!(end_i[e].code inside {StatusOk, StatusAborted}) && !is_step(end_i[e].code)) begin
          suspect_q <= 1'b1;
        end
        if (end_i[e].code == StatusCheckFailed) draining_q <= 1'b1;
      end
      if (!rst_ni || resetting_q) {suspect_q, draining_q} <= '0;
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
