// SPDX-License-Identifier: MIT

// The FP or DFP integer multiplier of Khan, Javeed and Shah (2018). It takes two numbers every
// cycle. Each product is at z_o, with valid_o, Cycles cycles later, and holds until the next.
module fpgaecc_karatsuba_product
  import fpgaecc_tiling_pkg::*;
#(
    parameter int Bits   = 256,            // a multiple of 8; if Deep, of 16
    parameter bit Deep   = 1'b0,
    parameter int Cycles = Deep ? 10 : 7   // or up to two fewer, with longer paths
) (
    input  logic              clk_i,
    input  logic              rst_ni,
    input  logic              valid_i,
    input  logic [  Bits-1:0] x_i,
    input  logic [  Bits-1:0] y_i,
    output logic              valid_o,
    output logic [2*Bits-1:0] z_o
);

  localparam int Limbs = 16;
  localparam int LimbBits = 2 * Bits / Limbs;
  localparam int GuardBits = product_guard_bits(Bits / 4);

  logic signed [LimbBits+GuardBits-1:0] limbs[Limbs];
  logic [Cycles:1] valid_q;

  always_ff @(posedge clk_i) valid_q <= rst_ni ? {valid_q[Cycles-1:1], valid_i} : '0;

  assign valid_o = valid_q[Cycles];

  fpgaecc_karatsuba #(
      .Bits    (Bits),
      .Deep    (Deep),
      .Stages  (Cycles - 1),
      .LimbBits(LimbBits),
      .Biased  (1'b1)
  ) u_karatsuba (
      .clk_i,
      .valid_i,
      .x_i,
      .y_i,
      .product_o(limbs)
  );

  fpgaecc_final_adder #(
      .Limbs    (Limbs),
      .LimbBits (LimbBits),
      .GuardBits(GuardBits)
  ) u_adder (
      .clk_i,
      .enable_i(valid_q[Cycles-1]),
      .limbs_i (limbs),
      .sum_o   (z_o)
  );

endmodule
