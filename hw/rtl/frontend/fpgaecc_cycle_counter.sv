// SPDX-License-Identifier: MIT

// Counts the cycles in which enable_i is high, in 64 bits.
//
// The carry between the words is worked out a count ahead, so no carry chain is longer than 32
// bits and yet both words change in the same cycle.
module fpgaecc_cycle_counter (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        enable_i,
    output logic [31:0] low_o,
    output logic [31:0] high_o
);

  logic low_full_q;  // low_o is all ones

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      low_o      <= '0;
      high_o     <= '0;
      low_full_q <= 1'b0;
    end else if (enable_i) begin
      low_o      <= low_o + 1'b1;
      low_full_q <= low_o == 32'hFFFF_FFFE;
      if (low_full_q) high_o <= high_o + 1'b1;
    end
  end

endmodule
