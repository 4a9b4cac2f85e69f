// SPDX-License-Identifier: MIT

// Gives its input back after Cycles enabled cycles, at least two. It has no reset, so that it fits
// in shift-register LUTs: to wipe it, feed it a constant.
module fpgaecc_mlkem_delay #(
    parameter int Width  = 12,
    parameter int Cycles = 2
) (
    input  logic             clk_i,
    input  logic             enable_i,
    input  logic [Width-1:0] value_i,
    output logic [Width-1:0] value_o
);

  logic [Cycles-1:0][Width-1:0] values_q;

  always_ff @(posedge clk_i) if (enable_i) values_q <= {values_q[Cycles-2:0], value_i};

  assign value_o = values_q[Cycles-1];

endmodule
