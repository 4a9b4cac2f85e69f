// SPDX-License-Identifier: MIT

// A slot's data: one simple dual-port block RAM for each page, which can wipe itself.
//
// A wipe covers the operands, the results or both. It takes one cycle for a clean block. For a block
// that has been written, it takes a cycle for each word up to the highest written in any block. A
// wipe of the operands alone stops after the last of them, and one of the results takes in the
// upper page only if that has been written. Reset starts a wipe of every word.
// No write may come with wipe_*_i. While wiping_o is high, writes are ignored and wipe_*_i is low.
//
// read_data_o has the word two cycles after read_i and is zero otherwise, so that no secret stays
// in the read registers. Do not read a word in the cycle that writes it.
//
// Each byte has a parity bit. corrupt_o is high in the cycle after a word with a wrong one was read.
module fpgaecc_slot_memory
  import fpgaecc_frontend_pkg::*;
#(
    parameter bit Long = 1'b0
) (
    input logic clk_i,
    input logic rst_ni,

    input block_t first_result_i,  // above 0 in a wipe of the operands alone

    input  logic wipe_operands_i,  // either or both, for one cycle
    input  logic wipe_results_i,
    output logic wiping_o,         // from the next cycle

    input logic [3:0]  write_bytes_i,
    input slot_word_t  write_address_i,
    input logic [31:0] write_data_i,

    input  logic        read_i,
    input  slot_word_t  read_address_i,
    output logic [31:0] read_data_o,
    output logic        corrupt_o
);

  localparam int SlotWords = PageWords << Long;
  localparam int Blocks = SlotWords / BlockWords;
  localparam int PageBlocks = PageWords / BlockWords;

  typedef logic [$clog2(SlotWords)-1:0] index_t;
  typedef logic [$clog2(Blocks)-1:0] number_t;  // of a block
  typedef logic [$clog2(BlockWords)-1:0] word_t;

  typedef logic [3:0][8:0] stored_t;  // each byte under its parity bit

  (* ram_style = "block" *) logic [$bits(stored_t)-1:0] words[SlotWords];
  (* ram_style = "distributed" *) logic dirty[Blocks];

  number_t block_q;
  word_t word_q;
  logic with_results_q;
  logic all_dirty_q;  // `dirty` has no reset
  logic block_dirty, block_ends, wipe_ends;
  logic upper_dirty, results_end, operands_end;
  number_t written_block_q, last_operand_q;
  word_t written_word_q, last_word_q;

  assign block_dirty  = all_dirty_q || dirty[block_q];
  assign block_ends   = !block_dirty || word_q == last_word_q;
  assign results_end  = block_q == '1 || !upper_dirty && block_q == number_t'(PageBlocks - 1);
  // The bus may have lowered first_result_i below an operand that it had written.
  assign operands_end = block_q == last_operand_q
      || Long && block_t'(block_q) + 1'b1 == first_result_i;
  assign wipe_ends    = block_ends && (with_results_q ? results_end : operands_end);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      wiping_o       <= 1'b1;
      block_q        <= '0;
      word_q         <= '0;
      with_results_q <= 1'b1;
      all_dirty_q    <= 1'b1;
    end else if (wiping_o) begin
      word_q <= block_ends ? '0 : word_q + 1'b1;
      if (block_ends) block_q <= block_q + 1'b1;
      if (wipe_ends) begin
        wiping_o    <= 1'b0;
        all_dirty_q <= 1'b0;
      end
    end else if (wipe_operands_i || wipe_results_i) begin
      wiping_o       <= 1'b1;
      block_q        <= wipe_operands_i ? '0 : number_t'(first_result_i);
      with_results_q <= wipe_results_i;
    end
  end

  // How far the writes have reached, known two cycles after each.
  always_ff @(posedge clk_i) begin
    {written_block_q, written_word_q} <=
        write_bytes_i != '0 && !wiping_o ? index_t'(write_address_i) : '0;
    if (written_word_q > last_word_q) last_word_q <= written_word_q;
    if (written_block_q > last_operand_q && block_t'(written_block_q) < first_result_i) begin
      last_operand_q <= written_block_q;
    end
    if (wiping_o && wipe_ends && with_results_q) {last_operand_q, last_word_q} <= '0;
    if (!rst_ni) last_word_q <= '1;
  end

  if (Long) begin : gen_long
    always_ff @(posedge clk_i) begin
      if (written_block_q >= number_t'(PageBlocks)) upper_dirty <= 1'b1;
      if (wiping_o && wipe_ends && with_results_q) upper_dirty <= 1'b0;
      if (!rst_ni) upper_dirty <= 1'b1;
    end
  end else begin : gen_short
    assign upper_dirty = 1'b0;
  end

  logic [3:0] bytes;
  number_t block;
  word_t word;
  logic [31:0] data;

  // A clean block gets one needless zero, which keeps `dirty` off the path to the RAM.
  assign bytes         = wiping_o ? '1 : write_bytes_i;
  assign {block, word} = wiping_o ? {block_q, word_q} : index_t'(write_address_i);
  assign data          = wiping_o ? '0 : write_data_i;

  always_ff @(posedge clk_i) begin
    if (bytes != '0) begin
      for (int b = 0; b < 4; b++) begin
        if (bytes[b]) words[{block, word}][9*b+:9] <= {^data[8*b+:8], data[8*b+:8]};
      end
    end
    if (wiping_o ? block_ends : write_bytes_i != '0) dirty[block] <= !wiping_o;
  end

  stored_t read_word_q, output_q;

  always_ff @(posedge clk_i) begin
    if (read_i) read_word_q <= words[index_t'(read_address_i)];
    else read_word_q <= '0;
    output_q  <= read_word_q;
    corrupt_o <= ^output_q[0] || ^output_q[1] || ^output_q[2] || ^output_q[3];
  end

  assign read_data_o = {output_q[3][7:0], output_q[2][7:0], output_q[1][7:0], output_q[0][7:0]};

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      no_write_comes_with_a_wipe:
      assert (!(wipe_operands_i || wipe_results_i) || write_bytes_i == '0);
      no_wipe_comes_during_another: assert (!((wipe_operands_i || wipe_results_i) && wiping_o));
      no_word_is_read_as_it_is_written:
      assert (!(read_i && bytes != '0 && index_t'(read_address_i) == {block, word}));
      only_a_long_slot_has_two_pages:
      assert (Long || (!read_i || int'(read_address_i) < PageWords)
              && (write_bytes_i == '0 || int'(write_address_i) < PageWords));
    end
  end
`endif

endmodule
