// SPDX-License-Identifier: MIT

// Turns the columns of a pass, in redundant limbs, into plain digits, and with the last column the
// digit above it too. Each shows on the next cycle, late in it. What overflows that one is dropped.
module fpgaecc_limb_resolver
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_karatsuba_pkg::*;
#(
    parameter  int  DigitLimbs = Limbs,
    localparam type digit_t    = logic [DigitLimbs*LimbBits-1:0]
) (
    input  logic      clk_i,
    input  logic      rst_ni,
    input  logic      column_i,            // low_i is a whole column
    input  logic      last_i,              // of its pass
    input  logic      rounds_i,            // and gives no digit, only the overflow of its top limb
    input  logic      top_i,               // high_i is a whole digit too
    input  sum_limb_t low_i [DigitLimbs],
    input  sum_limb_t high_i[DigitLimbs],
    output digit_t    low_o,               // zero if there is no digit
    output digit_t    high_o               // holds
);

  typedef logic [LimbBits-1:0] body_t;

  overflow_t overflow_q;  // from the column before, like carry_q
  logic carry_q;
  body_t partial[2*DigitLimbs], partial_q[2*DigitLimbs];
  logic [2*DigitLimbs-1:0] generates, propagates, carries, carries_q;

  always_comb begin
    overflow_t overflow;
    overflow = overflow_q;
    for (int k = 0; k < 2 * DigitLimbs; k++) begin
      sum_limb_t limb;
      limb = k < DigitLimbs ? low_i[k%DigitLimbs] : high_i[k%DigitLimbs];
      {generates[k], partial[k]} = {1'b0, limb[LimbBits-1:0]} + (LimbBits + 1)'(overflow);
      propagates[k] = &(limb[LimbBits-1:0] ^ body_t'(overflow));
      overflow = limb[LimbBits+:OverflowBits];
    end
  end

  // The carries between limbs are the carries of a sum with one bit for each limb. A column that
  // rounds has its top limb near a half, so that none passes through it.
  assign carries = ((generates | propagates) + generates + $bits(carries)'(carry_q)) ^ propagates;

  always_ff @(posedge clk_i) begin
    if (column_i) overflow_q <= low_i[DigitLimbs-1][LimbBits+:OverflowBits];
    if (column_i) carry_q <= carries[DigitLimbs];
    if (column_i && last_i || !rst_ni) {overflow_q, carry_q} <= '0;

    for (int k = 0; k < DigitLimbs; k++) begin
      {partial_q[k], carries_q[k]} <= column_i && !rounds_i ? {partial[k], carries[k]} : '0;
      if (top_i) partial_q[DigitLimbs+k] <= partial[DigitLimbs+k];
      if (top_i) carries_q[DigitLimbs+k] <= carries[DigitLimbs+k];
    end
  end

  always_comb begin
    for (int k = 0; k < DigitLimbs; k++) begin
      low_o[k*LimbBits+:LimbBits]  = partial_q[k] + body_t'(carries_q[k]);
      high_o[k*LimbBits+:LimbBits] = partial_q[DigitLimbs+k] + body_t'(carries_q[DigitLimbs+k]);
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      top_comes_with_the_last_column: assert (!top_i || column_i && last_i)
      else $error("the top digit would lack products or a carry");
    end
  end
`endif

endmodule
