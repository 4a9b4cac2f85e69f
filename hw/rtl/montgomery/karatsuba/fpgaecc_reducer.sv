// SPDX-License-Identifier: MIT

// Reduces a product T of two words by additions alone, for two primes. It takes one every cycle, and
// gives the answer ReducerStages cycles later, late in that cycle. Nothing stays behind it.
//
// For P-256 the answer is Montgomery's, S / R with S = T + q (p + 1). The low word of S is q itself,
// and as p + 1 = 2^96 + 2^192 - 2^224 + 2^256, each 96 bits of q follow from those below.
//
// For p = 2^255 - 19 and T = lower + 2^255 upper, it is lower + 19 upper - k p, where k is the part
// above bit 255 of that sum's top limb alone. So the answer is below 2^255 + 21 * 2^238.
module fpgaecc_reducer
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_karatsuba_pkg::*;
(
    input  logic       clk_i,
    input  reduction_e reduction_i,
    input  word_t      low_i,        // low_i and high_i may be late in the cycle
    input  word_t      high_i,
    output word_t      answer_o
);

  localparam int FoldBits = 255;
  localparam int SpillBits = 5;  // of a limb, times 19, plus a limb
  localparam int TopBits = FoldBits % LimbBits;

  typedef logic [LimbBits-1:0] body_t;
  typedef body_t [Limbs-1:0] bodies_t;
  typedef logic [LimbBits+SpillBits-1:0] limb_t;

  logic folds_q;

  always_ff @(posedge clk_i) folds_q <= reduction_i == Reduce25519;

  // Two stages find q, with the carry above it. That is -1 or more, and is kept plus one.

  logic [95:0] q_low_q;
  logic [96:0] q_middle_q;
  logic [80:0] q_top_q;  // two of its five terms
  word_t high_q, q_q;
  logic [2:0] carry_q;

  always_ff @(posedge clk_i) begin
    {q_low_q, q_middle_q, q_top_q, high_q} <= '0;
    if (reduction_i == ReduceP256) begin
      q_low_q    <= low_i[95:0];
      q_middle_q <= 97'(low_i[191:96]) + 97'(low_i[95:0]);
      q_top_q    <= 81'(low_i[271:192]) + 81'(low_i[79:0]);
      high_q     <= high_i;
    end
    q_q[191:0] <= {q_middle_q[95:0], q_low_q};
    {carry_q, q_q[271:192]} <= 83'(q_top_q) + 83'(q_middle_q[79:0]) + 83'(q_middle_q[96])
        - 83'({q_low_q[47:0], 32'b0}) + 83'({1'b1, q_low_q[15:0], 64'b0});
  end

  // The same two stages fold, limb by limb. P-256's high word passes through them.

  bodies_t lower, upper;
  limb_t thrice_q[Limbs], rest_q[Limbs], limbs_q[Limbs], top;
  body_t excess, wrapped_q;  // k, and 19 k

  function automatic limb_t second_sum(int k);
    return rest_q[k] + (thrice_q[k] | limb_t'(high_q[k*LimbBits+:LimbBits]));
  endfunction

  assign lower = word_t'(low_i[FoldBits-1:0]);
  assign upper = word_t'({high_i, low_i} >> FoldBits);
  assign top = second_sum(Limbs - 1);
  assign excess = body_t'(top >> TopBits);

  always_ff @(posedge clk_i) begin
    for (int k = 0; k < Limbs; k++) begin
      thrice_q[k] <= reduction_i == Reduce25519 ? limb_t'({upper[k], 1'b0}) + limb_t'(upper[k]) : '0;
      rest_q[k] <= reduction_i == Reduce25519 ? limb_t'({upper[k], 4'b0}) + limb_t'(lower[k]) : '0;
      limbs_q[k] <= k < Limbs - 1 ? second_sum(k) : folds_q ? limb_t'(top[TopBits-1:0]) : top;
    end
    wrapped_q <= folds_q ? (excess << 4) + (excess << 1) + excess : '0;
  end

  // The third stage sums what lies above the low word of S, or what is left of a fold.

  function automatic logic [2*WordBits-1:0] three_to_two(word_t a, word_t b, word_t c);
    return {a ^ b ^ c, (a & b | a & c | b & c) << 1};
  endfunction

  bodies_t bodies, spills, a, b, c, d;
  body_t partial[Limbs], partial_q[Limbs];
  logic [Limbs-1:0] generates, propagates, carries, carries_q;

  for (genvar k = 0; k < Limbs; k++) begin : gen_limb
    assign bodies[k] = limbs_q[k][LimbBits-1:0];
    assign spills[k] = k == 0 ? wrapped_q : body_t'(limbs_q[(k+Limbs-1)%Limbs] >> LimbBits);
    assign {generates[k], partial[k]} = {1'b0, a[k]} + {1'b0, b[k]};
    assign propagates[k] = &(a[k] ^ b[k]);
    assign answer_o[k*LimbBits+:LimbBits] = partial_q[k] + body_t'(carries_q[k]);
  end

  always_comb begin
    {a, b} = three_to_two(q_q >> 80, q_q >> 176 | spills, word_t'(carry_q));
    {c, d} = three_to_two(bodies, q_q >> 16, ~(q_q >> 48));
    {a, b} = three_to_two(a, b, c);
    {a, b} = three_to_two(a, b, d);
  end

  // In LUTs: for so few limbs, they are quicker than the way into and out of a second carry chain.
  always_comb begin
    carries = '0;
    for (int k = 1; k < Limbs; k++) carries[k] = generates[k-1] || propagates[k-1] && carries[k-1];
  end

  always_ff @(posedge clk_i) begin
    partial_q <= partial;
    carries_q <= carries;
  end

endmodule
