// SPDX-License-Identifier: MIT

// The full-word Montgomery multiplier of Khan, Javeed and Shah (2018): with R = 2^Bits, three
// products in turn on one FP or DFP multiplier, an addition, and a subtraction if Z >= M.
//   D = X Y,  E = D M' mod R,  Z = (D + E M) / R
//
// start_i takes x and y, which are below M; M and M' must hold. done_o rises with clock edge
// 3 * ProductCycles + 5, counting the one that takes start_i, and the next start may come with it.
module fpgaecc_karatsuba_standalone #(
    parameter int Bits          = 256,
    parameter bit Deep          = 1'b0,
    parameter int ProductCycles = Deep ? 10 : 7
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            start_i,
    input  logic [Bits-1:0] x_i,
    input  logic [Bits-1:0] y_i,
    input  logic [Bits-1:0] m_i,
    input  logic [Bits-1:0] m_inverse_i,  // M' = -1 / M mod R
    output logic            done_o,
    output logic [Bits-1:0] z_o
);

  typedef enum logic [1:0] {
    XTimesY,
    DTimesInverse,
    ETimesM
  } product_e;

  product_e product_q;
  logic [Bits-1:0] x_q, y_q, low, high, d_high_q;
  logic [Bits:0] sum, z_q;
  logic loaded_q, multiplied, added_q, low_carry_q;

  always_ff @(posedge clk_i) begin
    loaded_q <= rst_ni && (start_i || multiplied && product_q != ETimesM);
    added_q  <= rst_ni && multiplied && product_q == ETimesM;

    if (start_i) begin
      product_q  <= XTimesY;
      {x_q, y_q} <= {x_i, y_i};
    end else if (multiplied) begin
      product_q  <= product_q == XTimesY ? DTimesInverse : ETimesM;
      {x_q, y_q} <= {low, product_q == XTimesY ? m_inverse_i : m_i};
    end

    if (multiplied && product_q == XTimesY) d_high_q <= high;
    // The low halves of D and E M add up to R, unless both are zero.
    if (product_q == DTimesInverse) low_carry_q <= x_q != '0;
    if (multiplied) z_q <= sum;
  end

  fpgaecc_karatsuba_product #(
      .Bits  (Bits),
      .Deep  (Deep),
      .Cycles(ProductCycles)
  ) u_product (
      .clk_i,
      .rst_ni,
      .valid_i(loaded_q),
      .x_i    (x_q),
      .y_i    (y_q),
      .valid_o(multiplied),
      .z_o    ({high, low})
  );

  fpgaecc_wide_adder #(
      .Bits(Bits)
  ) u_adder (
      .a_i    (d_high_q),
      .b_i    (high),
      .carry_i(low_carry_q),
      .sum_o  (sum[Bits-1:0]),
      .carry_o(sum[Bits])
  );

  fpgaecc_final_subtractor #(
      .Bits(Bits)
  ) u_subtractor (
      .clk_i,
      .rst_ni,
      .valid_i(added_q),
      .value_i(z_q),
      .m_i,
      .valid_o(done_o),
      .z_o
  );

`ifndef SYNTHESIS
  logic started_q;

  always @(posedge clk_i) begin
    automatic logic busy = started_q && !done_o;

    started_q <= rst_ni && (start_i || busy);
    if (rst_ni) begin
      starts_only_when_idle: assert (!(start_i && busy))
      else $error("two multiplications would share the registers");
      factors_are_below_m: assert (!start_i || x_i < m_i && y_i < m_i)
      else $error("the product might not be reduced");
      inverse_is_that_of_m: assert (!start_i || Bits'(m_i * m_inverse_i) == '1)
      else $error("the division by R would not be exact");
      m_holds: assert (!busy || $stable({m_i, m_inverse_i}))
      else $error("the product would mix two moduli");
    end
  end
`endif

endmodule
