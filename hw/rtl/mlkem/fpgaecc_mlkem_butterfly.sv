// SPDX-License-Identifier: MIT

// One butterfly in each enabled cycle, with a latency of 3 + DividerLatency. Modulo Q:
//
//   forward: (x + zeta y, x - zeta y)        inverse: (x + y, zeta (y - x))
//
// inverse_i must hold until the results are out.
module fpgaecc_mlkem_butterfly
  import fpgaecc_mlkem_pkg::*;
(
    input  logic         clk_i,
    input  logic         enable_i,
    input  logic         inverse_i,
    input  coefficient_t x_i,
    input  coefficient_t y_i,
    input  coefficient_t zeta_i,
    output coefficient_t x_o,
    output coefficient_t y_o
);

  coefficient_t x_q, y_q, zeta_q, late_x, product, unused_quotient;
  logic [23:0] product_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      x_q    <= add(x_i, inverse_i ? y_i : '0);
      y_q    <= subtract(y_i, inverse_i ? x_i : '0);
      zeta_q <= zeta_i;

      product_q <= y_q * zeta_q;

      x_o <= add(late_x, inverse_i ? '0 : product);
      y_o <= inverse_i ? product : subtract(late_x, product);
    end
  end

  fpgaecc_mlkem_divider u_divider (
      .clk_i,
      .enable_i,
      .value_i    (25'(product_q)),
      .quotient_o (unused_quotient),
      .remainder_o(product)
  );

  fpgaecc_mlkem_delay #(
      .Cycles(1 + DividerLatency)
  ) u_x (
      .clk_i,
      .enable_i,
      .value_i(x_q),
      .value_o(late_x)
  );

endmodule
