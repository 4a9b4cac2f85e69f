// SPDX-License-Identifier: MIT

// a_i * b_i / x^M mod Polynomial: the digit-serial Montgomery multiplier of Morales-Sandoval et al.
// (2012). Polynomial is any of degree M with a constant term.
//
// start_i loads the operands. busy_o is then high for ceil(M / Digit) cycles, after which product_o
// holds until the next start_i. clear_i stops it and makes every register zero.
module fpgaecc_gf2_lfsr_multiplier #(
    parameter int         M          = 233,
    parameter logic [M:0] Polynomial = 234'b1 << 233 | 234'b1 << 74 | 234'b1,
    parameter int         Digit      = 8
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         start_i,
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] b_i,
    output logic         busy_o,
    output logic [M-1:0] product_o
);

  if (Digit < 1 || Digit > M) begin : gen_bad_digit
    $fatal(1, "fpgaecc_gf2_lfsr_multiplier: Digit must be from 1 to M");
  end
  if (!Polynomial[M] || !Polynomial[0]) begin : gen_bad_polynomial
    $fatal(1, "fpgaecc_gf2_lfsr_multiplier: Polynomial must have the terms x^M and 1");
  end

  localparam int Cycles = Digit > 0 ? (M + Digit - 1) / Digit : 1;
  // A LUT adds three products of bits, or six sums.
  localparam int ProductsPerLut = 3, ProductsPerGroup = 18;

  typedef logic [M-1:0] element_t;
  typedef logic [$clog2(Cycles + 1)-1:0] count_t;

  element_t a_q;  // the digits still to come, at the top; zeros fill a partial last one
  element_t b_q;  // b_i / x^(the bits of a_i used so far)
  count_t left_q;

  always_ff @(posedge clk_i) begin
    if (busy_o) begin
      automatic element_t b = b_q, triple = '0, group = '0, sum = product_o;
      // The parallel LFSR: Digit divisions by x in a row.
      for (int j = 1; j <= Digit; j++) begin
        b = b >> 1 ^ Polynomial[M:1] & {M{b[0]}};
        triple ^= b & {M{a_q[M-j]}};
        if (j % ProductsPerLut == 0 || j == Digit) {group, triple} = {group ^ triple, M'(0)};
        if (j % ProductsPerGroup == 0 || j == Digit) {sum, group} = {sum ^ group, M'(0)};
      end
      a_q       <= a_q << Digit;
      b_q       <= b;
      product_o <= sum;
      left_q    <= left_q - 1'b1;
      busy_o    <= left_q != count_t'(1);
    end

    if (start_i) begin
      a_q    <= a_i;
      b_q    <= b_i;
      left_q <= count_t'(Cycles);
      busy_o <= 1'b1;
    end
    if (start_i || clear_i) product_o <= '0;
    if (clear_i) {a_q, b_q, busy_o} <= '0;
  end

endmodule
