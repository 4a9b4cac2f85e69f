// SPDX-License-Identifier: MIT

// A binary engine's registers, in LUT RAM. The core reads and writes whole field elements, and the
// transfer unit words of 32 bits. Reads are combinational. Only one of them may write in a cycle.
//
// While wipe_i is high it clears a register a cycle, those that may hold secrets first, and lastly
// sets One. The two wipe outputs mark the last cycle of each. wipe_i must then fall.
//
// Bit 32 of word_o makes its parity even if it was written as a word, or as part of the element 0.
module fpgaecc_binary_registers
  import fpgaecc_binary_pkg::*;
  import fpgaecc_binary_isa_pkg::*;
#(
    parameter int M         = 163,
    parameter int ReadPorts = 3
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic wipe_i,
    output logic secrets_wiped_o,
    output logic all_wiped_o,

    input  register_address_t read_addresses_i[ReadPorts],
    output logic [M-1:0]      elements_o      [ReadPorts],
    input  logic              write_i,
    input  register_address_t write_address_i,
    input  logic [M-1:0]      element_i,

    input  register_address_t word_read_address_i,
    input  word_index_t       word_read_index_i,
    output logic [32:0]       word_o,
    input  logic              word_write_i,
    input  register_address_t word_write_address_i,
    input  word_index_t       word_write_index_i,
    input  logic [31:0]       word_i,

    output logic flipped_o
);

  localparam int Words = operand_words(M);

  register_address_t wiping_q, address;
  logic by_word;
  logic [31:0] word;
  logic [Words-1:0][31:0] element;
  logic [32:0] words[Words];
  /* verilator lint_off UNUSEDSIGNAL */
  logic [Words-1:0][31:0] elements[ReadPorts];
  /* verilator lint_on UNUSEDSIGNAL */

  assign secrets_wiped_o = wiping_q == PointY;
  assign all_wiped_o = wiping_q == One + 1'b1;

  fpgaecc_guarded_register #(
      .Width($bits(register_address_t))
  ) u_wiping (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (rst_ni && wipe_i && !all_wiped_o ? wiping_q + 1'b1 : '0),
      .q_o      (wiping_q),
      .flipped_o
  );

  assign by_word = wipe_i || word_write_i;
  assign word = wipe_i ? 32'(all_wiped_o) : word_i;
  assign element = (32 * Words)'(element_i);
  assign address = all_wiped_o ? One
      : wipe_i ? wiping_q : word_write_i ? word_write_address_i : write_address_i;

  for (genvar w = 0; w < Words; w++) begin : gen_word
    (* ram_style = "distributed" *) logic [31:0] cells[2**$bits(register_address_t)];
    (* ram_style = "distributed" *) logic parities[2**$bits(register_address_t)];
    logic write;

    assign write = wipe_i ? w == 0 || !all_wiped_o
        : write_i || word_write_i && word_write_index_i == word_index_t'(w);

    always_ff @(posedge clk_i) begin
      if (write) cells[address] <= by_word ? word : element[w];
      if (write) parities[address] <= by_word && ^word;
    end

    assign words[w] = {parities[word_read_address_i], cells[word_read_address_i]};
    for (genvar p = 0; p < ReadPorts; p++) begin : gen_port
      assign elements[p][w] = cells[read_addresses_i[p]];
    end
  end

  for (genvar p = 0; p < ReadPorts; p++) begin : gen_element
    assign elements_o[p] = M'(elements[p]);
  end

  always_comb begin
    word_o = '0;
    for (int w = 0; w < Words; w++) begin
      word_o |= word_read_index_i == word_index_t'(w) ? words[w] : '0;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni && !wipe_i) begin
      one_unit_writes_at_a_time: assert (!(write_i && word_write_i));
    end
  end
`endif

endmodule
