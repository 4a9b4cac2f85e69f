// SPDX-License-Identifier: MIT

// Brings one reader, an engine or the bus, the word that it asked a slot for.
//
// data_o comes from a register, three cycles after granted_i. It is zero if no slot granted the
// read, so a reader never sees the answer to another. flipped_o follows a word whose parity is
// wrong.
module fpgaecc_slot_reader
  import fpgaecc_frontend_pkg::*;
#(
    parameter int Slots = 8
) (
    input  logic             clk_i,
    input  logic [Slots-1:0] granted_i,           // at most one bit
    input  stored_t          slot_data_i[Slots],  // two cycles after granted_i
    output logic [31:0]      data_o,
    output logic             flipped_o
);

  localparam int IndexBits = Slots > 1 ? $clog2(Slots) : 1;

  logic [Slots-1:0] granted;
  logic [IndexBits-1:0] index;
  logic valid, choice_flipped, corrupt_q;
  stored_t word_q;

  function automatic logic [IndexBits-1:0] index_of(logic [Slots-1:0] one_hot);
    index_of = '0;
    for (int s = 0; s < Slots; s++) begin
      if (one_hot[s]) index_of |= IndexBits'(s);
    end
  endfunction

  fpgaecc_guarded_register #(
      .Width(Slots + 1 + IndexBits)
  ) u_choice (
      .clk_i,
      .enable_i (1'b1),
      .d_i      ({granted_i, granted != '0, index_of(granted)}),
      .q_o      ({granted, valid, index}),
      .flipped_o(choice_flipped)
  );

  always_ff @(posedge clk_i) begin
    word_q    <= valid ? slot_data_i[index] : '0;
    corrupt_q <= ^word_q[0] || ^word_q[1] || ^word_q[2] || ^word_q[3];
  end

  assign data_o    = {word_q[3][7:0], word_q[2][7:0], word_q[1][7:0], word_q[0][7:0]};
  assign flipped_o = choice_flipped || corrupt_q;

endmodule
