// SPDX-License-Identifier: MIT

// Notices a flipped bit in some registers, by their parity from one cycle to the next. It is blind
// across a clock edge at which they may be written, which `written_i` marks in the cycle before.
module fpgaecc_flip_detector #(
    parameter int Width = 8
) (
    input  logic             clk_i,
    input  logic [Width-1:0] value_i,
    input  logic             written_i,
    output logic             flipped_o
);

  logic parity_q, written_q;

  always_ff @(posedge clk_i) begin
    parity_q  <= ^value_i;
    written_q <= written_i;
    flipped_o <= !written_q && parity_q != ^value_i;
  end

endmodule
