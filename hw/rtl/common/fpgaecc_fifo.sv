// SPDX-License-Identifier: MIT

// A queue in LUT RAM. What is pushed shows at head_o on the next cycle. The caller neither pushes
// when Depth entries are held nor pops when none is. A push and a pop may share a cycle, and then
// an empty queue stays empty.
module fpgaecc_fifo #(
    parameter int Width = 8,
    parameter int Depth = 16   // a power of two
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   push_i,
    input  logic [      Width-1:0] data_i,
    input  logic                   pop_i,
    output logic                   valid_o,
    output logic [      Width-1:0] head_o,
    output logic [$clog2(Depth):0] fill_o,
    output logic                   flipped_o  // in the cycle before, a pointer or the fill
);

  localparam int AddressBits = $clog2(Depth);

  (* ram_style = "distributed" *) logic [Width-1:0] entries[Depth];
  logic [AddressBits-1:0] write_q, read_q;

  assign head_o = entries[read_q];

  always_ff @(posedge clk_i) begin
    if (push_i) entries[write_q] <= data_i;
    flipped_o <= rst_ni && (write_q - read_q != fill_o[AddressBits-1:0]
        || int'(fill_o) > Depth || valid_o != (fill_o != 0));
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      write_q <= '0;
      read_q  <= '0;
      fill_o  <= '0;
      valid_o <= 1'b0;
    end else begin
      if (push_i) write_q <= write_q + 1'b1;
      if (pop_i) read_q <= read_q + 1'b1;
      if (push_i != pop_i) begin
        fill_o  <= push_i ? fill_o + 1'b1 : fill_o - 1'b1;
        valid_o <= push_i || fill_o != 1;
      end
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      push_has_room: assert (!push_i || int'(fill_o) < Depth);
      pop_has_an_entry: assert (!pop_i || valid_o || push_i);
    end
  end
`endif

endmodule
