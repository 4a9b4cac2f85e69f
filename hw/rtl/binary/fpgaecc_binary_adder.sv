// SPDX-License-Identifier: MIT

// Adds long integers a word a cycle, least significant first, to blind a scalar.
//
// load_i and the three inputs beside it announce a word. In the next cycle total_i and term_i have
// it, and sum_o is that word of total + term. The total may be doubled, and the term left out.
module fpgaecc_binary_adder (
    input  logic        clk_i,
    input  logic        wipe_i,
    input  logic        load_i,
    input  logic        first_i,
    input  logic        double_i,
    input  logic        include_i,  // secret
    input  logic [31:0] total_i,
    input  logic [31:0] term_i,
    output logic [31:0] sum_o,
    output logic        flipped_o
);

  logic double_q, include_q, carry_q, top_bit_q, carry;
  logic [31:0] total, term;

  assign total = double_q ? {total_i[30:0], top_bit_q} : total_i;
  assign term = include_q ? term_i : '0;
  assign {carry, sum_o} = 33'(total) + 33'(term) + 33'(carry_q);

  fpgaecc_guarded_register #(
      .Width(4)
  ) u_state (
      .clk_i,
      .enable_i (load_i || wipe_i),
      .d_i      (wipe_i ? '0 : {double_i, include_i, first_i ? 2'b0 : {carry, total_i[31]}}),
      .q_o      ({double_q, include_q, carry_q, top_bit_q}),
      .flipped_o
  );

`ifndef SYNTHESIS
  logic was_wiped_q = 1'b0;

  always @(posedge clk_i) begin
    if (wipe_i) was_wiped_q <= 1'b1;
    if (was_wiped_q && !wipe_i) begin
      words_are_consecutive: assert (!load_i || first_i || $past(load_i) && double_i == double_q)
      else $error("the carry would come from another sum");
    end
  end
`endif

endmodule
