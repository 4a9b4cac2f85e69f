// SPDX-License-Identifier: MIT

// Block RAM with one write port and one read port. Read data arrives on the next cycle, late in
// it, and holds until the next read. Reading the address being written gives the old data.
module fpgaecc_block_ram #(
    parameter int Width = 32,
    parameter int Depth = 512,
    parameter bit Ultra = 1'b0  // UltraRAM instead, on a part that has it
) (
    input  logic                     clk_i,
    input  logic                     write_i,
    input  logic [$clog2(Depth)-1:0] write_address_i,
    input  logic [        Width-1:0] write_data_i,
    input  logic                     read_i,
    input  logic [$clog2(Depth)-1:0] read_address_i,
    output logic [        Width-1:0] read_data_o
);

  /* verilator lint_off UNUSEDPARAM */
  localparam logic [39:0] Style = Ultra ? "ultra" : "block";
  /* verilator lint_on UNUSEDPARAM */

  (* ram_style = Style *) logic [Width-1:0] words[Depth];

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= words[read_address_i];
    if (write_i) words[write_address_i] <= write_data_i;
  end

endmodule
