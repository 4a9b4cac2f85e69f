// SPDX-License-Identifier: MIT

// The Karatsuba array, in its six-stage form, behind four pins, for tools/ecp5. The operands are
// shifted in, and every bit of the product reaches the output, so that synthesis can drop nothing.
// No path of the harness itself has more than one LUT.
module fpgaecc_ecp5_harness #(
    parameter int Bits = 204  // a multiple of 4
) (
    input  logic clk_i,
    input  logic valid_i,
    input  logic operands_i,
    output logic digest_o
);

  localparam int Limbs = 8;
  localparam int LimbBits = 2 * Bits / Limbs;
  localparam int LimbWidth = LimbBits + fpgaecc_tiling_pkg::product_guard_bits(Bits);

  logic valid_q;
  logic [Bits-1:0] x_q, y_q;
  logic signed [LimbWidth-1:0] limbs[Limbs];
  logic [Limbs*LimbWidth-1:0] product, digest_q;

  fpgaecc_karatsuba #(
      .Bits    (Bits),
      .LimbBits(LimbBits)
  ) u_karatsuba (
      .clk_i,
      .valid_i  (valid_q),
      .x_i      (x_q),
      .y_i      (y_q),
      .product_o(limbs)
  );

  for (genvar k = 0; k < Limbs; k++) begin : gen_limb
    assign product[k*LimbWidth+:LimbWidth] = limbs[k];
  end

  always_ff @(posedge clk_i) begin
    valid_q <= valid_i;
    {x_q, y_q} <= {x_q[Bits-2:0], y_q, operands_i};
    digest_q <= digest_q >> 1 ^ product;
  end

  assign digest_o = digest_q[0];

endmodule
