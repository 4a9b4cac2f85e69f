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
    output word_index_t word_index_o,
    input  logic [31:0] word_i         // a cycle after word_index_o
);

  localparam int Sign = $bits(bit_count_t);

  logic [Sign:0] index_q;  // negative past the scalar's end
  logic [Sign:0] steps_q;
  logic [4:0] position_q;
  logic past_end_q, previous_q, current;

  assign word_index_o = index_q[Sign-1:5];
  assign bit_o        = previous_q;
  assign current      = !past_end_q && word_i[position_q];

  always_ff @(posedge clk_i) begin
    if (reading_o) {past_end_q, position_q} <= {index_q[Sign], index_q[4:0]};

    if (take_i) begin
      index_q    <= index_q - 1'b1;
      steps_q    <= steps_q - 1'b1;
      last_o     <= steps_q == (Sign + 1)'(1);
      reading_o  <= !last_o;
      previous_q <= current;
      swap_o     <= current != previous_q;
    end

    if (start_i) begin
      index_q   <= {1'b0, bits_i} - 1'b1;
      steps_q   <= {1'b0, bits_i} + {1'b0, zeros_i};
      last_o    <= 1'b0;
      reading_o <= 1'b1;
    end

    if (wipe_i) {reading_o, previous_q, swap_o} <= '0;
  end

endmodule
