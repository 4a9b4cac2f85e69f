// SPDX-License-Identifier: MIT

// A register with a parity bit, which is worked out from d_i: no cycle is left unguarded.
//
// flipped_o is high for one cycle, the one after a bit has flipped. From power-up it may be high
// for two. The parity is odd, or synthesis would merge it with a register of one bit.
module fpgaecc_guarded_register #(
    parameter int Width = 8
) (
    input  logic             clk_i,
    input  logic             enable_i,
    input  logic [Width-1:0] d_i,
    output logic [Width-1:0] q_o,
    output logic             flipped_o
);

  logic [Width-1:0] value_q;
  logic parity_q, flipped_q;

  assign q_o       = value_q;
  assign flipped_o = flipped_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) value_q <= d_i;
    parity_q  <= enable_i ? ~^d_i : ~^value_q;
    flipped_q <= parity_q == ^value_q;
  end

endmodule
