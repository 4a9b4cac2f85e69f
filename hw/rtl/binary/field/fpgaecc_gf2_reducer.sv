// SPDX-License-Identifier: MIT

// value_i mod Polynomial, which has degree M and few terms. Combinational.
//
// Without enable_i the output is undefined. That costs no logic, and spares a simulator the work.
module fpgaecc_gf2_reducer #(
    parameter int         M          = 163,
    parameter logic [M:0] Polynomial = '0
) (
    input  logic           enable_i,
    input  logic [2*M-1:0] value_i,
    output logic [  M-1:0] remainder_o
);

  localparam int MiddleTerms = 3;

  // The exponent of the nth term below x^M, from 0, or 0 if there are not that many.
  function automatic int exponent(int nth);
    int seen;
    seen = 0;
    exponent = 0;
    for (int k = M - 1; k > 0; k--) begin
      if (Polynomial[k]) begin
        if (seen == nth) exponent = k;
        seen++;
      end
    end
  endfunction

  localparam int K3 = exponent(0), K2 = exponent(1), K1 = exponent(2);
  // The upper half is the quotient in its top M - K3 bits, and each round corrects as many more.
  localparam int Rounds = (M - 1) / (M - K3);

  if (exponent(MiddleTerms) != 0) begin : gen_bad_polynomial
    $fatal(1, "fpgaecc_gf2_reducer: Polynomial must have at most five terms");
  end

  function automatic logic [M-1:0] reduce(logic [M-1:0] upper, logic [M-1:0] lower);
    logic [M-1:0] quotient;
    quotient = upper;
    for (int round = 0; round < Rounds; round++) begin
      quotient = upper ^ quotient >> M - K3 ^ quotient >> M - K2 ^ quotient >> M - K1;
    end
    reduce = lower ^ quotient;
    if (K3 != 0) reduce ^= quotient << K3;
    if (K2 != 0) reduce ^= quotient << K2;
    if (K1 != 0) reduce ^= quotient << K1;
  endfunction

  always_comb begin
    remainder_o = 'x;
    if (enable_i) remainder_o = reduce(value_i[2*M-1:M], value_i[M-1:0]);
  end

endmodule
