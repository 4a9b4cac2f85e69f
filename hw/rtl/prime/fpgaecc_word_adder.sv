// SPDX-License-Identifier: MIT

// Adds two numbers whose words arrive on consecutive cycles, with no carry chain longer than a limb.
// Each word of the sum shows on the next cycle, late in it.
module fpgaecc_word_adder
  import fpgaecc_montgomery_pkg::*;
(
    input  logic  clk_i,
    input  logic  valid_i,
    input  logic  first_i,
    input  logic  carry_i,         // into the first word
    input  word_t a_i,
    input  word_t b_i,
    output word_t sum_o,
    output logic  complementary_o  // with sum_o: this word of a was the complement of b's
);

  logic [LimbBits-1:0] partial_q[Limbs];
  logic [Limbs:0] carries_q;  // into each limb, and out of the word

  // The limbs are added and their carries looked ahead. A cycle later each limb takes its carry.
  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      automatic logic carry = first_i ? carry_i : carries_q[Limbs];
      for (int k = 0; k < Limbs; k++) begin
        automatic logic [LimbBits-1:0] a = a_i[k*LimbBits+:LimbBits], b = b_i[k*LimbBits+:LimbBits];
        automatic logic [LimbBits:0] partial = {1'b0, a} + {1'b0, b};
        partial_q[k] <= partial[LimbBits-1:0];
        carries_q[k] <= carry;
        carry = partial[LimbBits] || &(a ^ b) && carry;
      end
      carries_q[Limbs] <= carry;
      complementary_o  <= &(a_i ^ b_i);
    end
  end

  always_comb begin
    for (int k = 0; k < Limbs; k++) begin
      sum_o[k*LimbBits+:LimbBits] = partial_q[k] + LimbBits'(carries_q[k]);
    end
  end

endmodule
