// SPDX-License-Identifier: MIT

// Brings one reader, an engine or the bus, the word that it asked a slot for.
//
// data_o comes from a register, three cycles after granted_i. It is zero if no slot granted the
// read, so a reader never sees the answer to another.
module fpgaecc_slot_reader #(
    parameter int Slots = 8
) (
    input  logic             clk_i,
    input  logic [Slots-1:0] granted_i,           // at most one bit
    input  logic [31:0]      slot_data_i[Slots],  // two cycles after granted_i
    output logic [31:0]      data_o
);

  localparam int IndexBits = Slots > 1 ? $clog2(Slots) : 1;

  logic [Slots-1:0] granted_q;
  logic valid_q;
  logic [IndexBits-1:0] index_q;

  function automatic logic [IndexBits-1:0] index_of(logic [Slots-1:0] one_hot);
    index_of = '0;
    for (int s = 0; s < Slots; s++) begin
      if (one_hot[s]) index_of |= IndexBits'(s);
    end
  endfunction

  always_ff @(posedge clk_i) begin
    granted_q <= granted_i;
    valid_q   <= granted_q != '0;
    if (granted_q != '0) index_q <= index_of(granted_q);
    data_o <= valid_q ? slot_data_i[index_q] : '0;
  end

endmodule
