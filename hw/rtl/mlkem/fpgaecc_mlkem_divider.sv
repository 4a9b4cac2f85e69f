// SPDX-License-Identifier: MIT

// Divides a number below 2^13 Q by Q, in DividerLatency enabled cycles and without a DSP block.
//
// The estimate is floor(t * 5040 / 2^14 + 1/2) for t = floor(value / 2^10). Dropping ten bits loses
// less than 0.31, and 5040 / 2^24 exceeds 1 / Q by enough to gain at most 0.47. So the
// estimate is the quotient, or one more.
module fpgaecc_mlkem_divider
  import fpgaecc_mlkem_pkg::*;
(
    input  logic         clk_i,
    input  logic         enable_i,
    input  logic [24:0]  value_i,
    output coefficient_t quotient_o,  // modulo 2^12
    output coefficient_t remainder_o
);

  function automatic logic [12:0] estimate(logic [14:0] t);
    logic [17:0] five_t;  // 5040 = 5 * 63 * 2^4
    five_t = 18'(t) + (18'(t) << 2);
    return 13'(({five_t, 6'b0} - 24'(five_t) + 24'd512) >> 10);
  endfunction

  function automatic logic [12:0] times_q(logic [12:0] x);
    return (x << 11) + (x << 10) + (x << 8) + x;
  endfunction

  logic [12:0] estimate_q, low_q;
  logic [12:0] rest_q;  // signed, from -Q to Q - 1
  coefficient_t quotient_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      estimate_q <= estimate(value_i[24:10]);
      low_q      <= value_i[12:0];

      rest_q     <= low_q - times_q(estimate_q);
      quotient_q <= estimate_q[11:0];

      remainder_o <= rest_q[12] ? rest_q[11:0] + 12'(Q) : rest_q[11:0];
      quotient_o  <= quotient_q - 12'(rest_q[12]);
    end
  end

endmodule
