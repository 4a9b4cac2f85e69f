// SPDX-License-Identifier: MIT

// Feeds a scalar to the ladder, from its top bit down, and then `zeros_i` zeros.
//
// The first take_i, two cycles or more after start_i, precedes the first step, and each step ends
// with another, two cycles or more later. swap_o says whether the coming step's bit differs from
// the one before. A last zero follows the last step, so that swap_o then says which point is kP.
module fpgaecc_binary_scanner
  import fpgaecc_binary_pkg::*;
(
    input  logic        clk_i,
    input  logic        wipe_i,
    input  logic        start_i,
    input  bit_count_t  bits_i,        // at least 1
    input  bit_count_t  zeros_i,
    input  logic        take_i,
    output logic        last_o,        // the next take_i ends the last step
    output logic        bit_o,         // secret: the one last taken
    output logic        swap_o,        // secret
    output logic        reading_o,
    output logic        flipped_o,
    output word_index_t word_index_o,
    input  logic [31:0] word_i         // a cycle after word_index_o
);

  localparam int Sign = $bits(bit_count_t);

  logic [Sign:0] index_d, index_q;  // negative past the scalar's end
  logic [Sign:0] steps_d, steps_q;
  logic [4:0] position_d, position_q;
  logic past_end_d, past_end_q, previous_q, last_d, reading_d, current;
  logic [2:0] flipped;

  assign word_index_o = index_q[Sign-1:5];
  assign bit_o        = previous_q;
  assign current      = !past_end_q && word_i[position_q];
  assign flipped_o    = flipped != '0;

  // start_i and take_i come late in the cycle, so they only enable the counts.
  assign index_d = (reading_o ? index_q : {1'b0, bits_i}) - 1'b1;
  assign steps_d = reading_o ? steps_q - 1'b1 : {1'b0, bits_i} + {1'b0, zeros_i};

  always_comb begin
    {position_d, past_end_d} = {position_q, past_end_q};
    {last_d, reading_d}      = {last_o, reading_o};

    if (reading_o) {past_end_d, position_d} = {index_q[Sign], index_q[4:0]};
    if (take_i) {last_d, reading_d} = {steps_q == (Sign + 1)'(1), !last_o};
    if (start_i) {last_d, reading_d} = 2'b01;
    if (wipe_i) reading_d = 1'b0;
  end

  fpgaecc_guarded_register #(
      .Width(2 * (Sign + 1))
  ) u_counts (
      .clk_i,
      .enable_i (start_i || take_i),
      .d_i      ({index_d, steps_d}),
      .q_o      ({index_q, steps_q}),
      .flipped_o(flipped[0])
  );

  fpgaecc_guarded_register #(
      .Width(8)
  ) u_place (
      .clk_i,
      .enable_i (1'b1),
      .d_i      ({position_d, past_end_d, last_d, reading_d}),
      .q_o      ({position_q, past_end_q, last_o, reading_o}),
      .flipped_o(flipped[1])
  );

  fpgaecc_guarded_register #(
      .Width(2)
  ) u_bits (
      .clk_i,
      .enable_i (take_i || wipe_i),
      .d_i      (wipe_i ? 2'b0 : {current, current != previous_q}),
      .q_o      ({previous_q, swap_o}),
      .flipped_o(flipped[2])
  );

`ifndef SYNTHESIS
  logic was_wiped_q = 1'b0;

  always @(posedge clk_i) begin
    if (wipe_i) was_wiped_q <= 1'b1;
    if (was_wiped_q && !wipe_i) begin
      scan_starts_after_the_last: assert (!(start_i && reading_o))
      else $error("the scan under way would lose its remaining bits");
      scan_has_a_bit: assert (!start_i || bits_i != '0)
      else $error("the count of steps would wrap");
      bit_is_taken_in_a_scan: assert (!take_i || reading_o)
      else $error("the ladder would step past the scalar's end");
      bits_are_two_cycles_apart: assert (!take_i || !$past(start_i || take_i))
      else $error("the ladder would get the bit before once more");
    end
  end
`endif

endmodule
