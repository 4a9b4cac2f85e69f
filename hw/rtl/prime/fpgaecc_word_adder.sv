// SPDX-License-Identifier: MIT

// Adds two numbers whose words arrive on consecutive cycles, with no carry chain longer than a limb.
// Each word of the sum shows on the next cycle, late in it; after an idle cycle the sum is zero.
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
  logic [Limbs-1:0] generates_q, propagates_q;
  logic carry_q;
  logic [Limbs:0] carries;

  // The carries are looked ahead while each limb is incremented, and then only choose.
  always_comb begin
    logic carry;
    carry = carry_q;
    for (int k = 0; k < Limbs; k++) begin
      carries[k] = carry;
      carry = generates_q[k] || propagates_q[k] && carry;
    end
    carries[Limbs] = carry;
  end

  assign complementary_o = &propagates_q;

  always_ff @(posedge clk_i) begin
    carry_q <= valid_i && (first_i ? carry_i : carries[Limbs]);
    for (int k = 0; k < Limbs; k++) begin
      if (valid_i) begin
        {generates_q[k], partial_q[k]} <= {1'b0, a_i[k*LimbBits+:LimbBits]}
            + {1'b0, b_i[k*LimbBits+:LimbBits]};
        propagates_q[k] <= &(a_i[k*LimbBits+:LimbBits] ^ b_i[k*LimbBits+:LimbBits]);
      end else begin
        {generates_q[k], partial_q[k]} <= '0;
        propagates_q[k] <= 1'b0;
      end
    end
  end

  always_comb begin
    for (int k = 0; k < Limbs; k++) begin
      sum_o[k*LimbBits+:LimbBits] = carries[k] ? partial_q[k] + 1'b1 : partial_q[k];
    end
  end

endmodule
