// SPDX-License-Identifier: MIT

// Turns the columns of a pass, in redundant limbs, into plain words, and with the last column the
// word above it too. Each shows on the next cycle, late in it. What overflows that word is dropped.
module fpgaecc_limb_resolver
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_karatsuba_pkg::*;
(
    input  logic      clk_i,
    input  logic      rst_ni,
    input  logic      column_i,       // low_i is a whole column
    input  logic      last_i,         // of its pass
    input  logic      rounds_i,       // and gives no word, only the overflow of its top limb
    input  logic      top_i,          // high_i is a whole word too
    input  sum_limb_t low_i [Limbs],
    input  sum_limb_t high_i[Limbs],
    output word_t     low_o,          // zero if there is no word
    output word_t     high_o          // holds
);

  typedef logic [LimbBits-1:0] body_t;

  overflow_t overflow_q;  // from the column before, like carry_q
  logic carry_q;
  body_t partial[2*Limbs], partial_q[2*Limbs];
  logic [2*Limbs-1:0] generates, propagates, carries, carries_q;

  always_comb begin
    overflow_t overflow;
    overflow = overflow_q;
    for (int k = 0; k < 2 * Limbs; k++) begin
      sum_limb_t limb;
      limb = k < Limbs ? low_i[k%Limbs] : high_i[k%Limbs];
      {generates[k], partial[k]} = {1'b0, limb[LimbBits-1:0]} + (LimbBits + 1)'(overflow);
      propagates[k] = &(limb[LimbBits-1:0] ^ body_t'(overflow));
      overflow = limb[LimbBits+:OverflowBits];
    end
  end

  // The carries between limbs are the carries of a sum with one bit for each limb. A column that
  // rounds has its top limb near a half, so that none passes through it.
  assign carries = ((generates | propagates) + generates + (2 * Limbs)'(carry_q)) ^ propagates;

  always_ff @(posedge clk_i) begin
    if (column_i) {overflow_q, carry_q} <= {low_i[Limbs-1][LimbBits+:OverflowBits], carries[Limbs]};
    if (column_i && last_i || !rst_ni) {overflow_q, carry_q} <= '0;

    for (int k = 0; k < Limbs; k++) begin
      {partial_q[k], carries_q[k]} <= column_i && !rounds_i ? {partial[k], carries[k]} : '0;
      if (top_i) {partial_q[Limbs+k], carries_q[Limbs+k]} <= {partial[Limbs+k], carries[Limbs+k]};
    end
  end

  always_comb begin
    for (int k = 0; k < Limbs; k++) begin
      low_o[k*LimbBits+:LimbBits]  = partial_q[k] + body_t'(carries_q[k]);
      high_o[k*LimbBits+:LimbBits] = partial_q[Limbs+k] + body_t'(carries_q[Limbs+k]);
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      top_comes_with_the_last_column: assert (!top_i || column_i && last_i)
      else $error("the top word would lack products or a carry");
    end
  end
`endif

endmodule
