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
// The reader checks a word's parity. flipped_o is for a flip that could make a wipe miss a word.
module fpgaecc_slot_memory
  import fpgaecc_frontend_pkg::*;
#(
    parameter bit Long  = 1'b0,
    parameter bit Ultra = 1'b0   // one UltraRAM instead, on a part that has it
) (
    input logic clk_i,
    input logic rst_ni,

    input block_t first_result_i,  // changes only while no word is written

    input  logic wipe_operands_i,  // either or both, for one cycle
    input  logic wipe_results_i,
    output logic wiping_o,         // from the next cycle

    input logic [3:0]  write_bytes_i,
    input slot_word_t  write_address_i,
    input logic [31:0] write_data_i,

    input  logic        read_i,
    input  slot_word_t  read_address_i,
    output stored_t     read_data_o,
    output logic        flipped_o
);

  localparam int SlotWords = PageWords << Long;
  localparam int Blocks = SlotWords / BlockWords;
  localparam int PageBlocks = PageWords / BlockWords;

  typedef logic [$clog2(SlotWords)-1:0] index_t;
  typedef logic [$clog2(Blocks)-1:0] number_t;  // of a block
  typedef logic [$clog2(BlockWords)-1:0] word_t;

  typedef struct packed {
    logic    wiping;
    logic    with_results;
    logic    all_dirty;      // `dirty` has no reset
    logic    upper_dirty;
    number_t block;
    word_t   word;
    // How far the writes have reached, known two cycles after each.
    number_t written_block;
    word_t   written_word;
    number_t last_operand;
    word_t   last_word;
  } wipe_t;

  /* verilator lint_off UNUSEDPARAM */
  localparam logic [39:0] Style = Ultra ? "ultra" : "block";
  /* verilator lint_on UNUSEDPARAM */

  (* ram_style = Style *) logic [$bits(stored_t)-1:0] words[SlotWords];
  (* ram_style = "distributed" *) logic [1:0] dirty[Blocks];  // a bit, under its complement

  wipe_t q, d;
  logic [1:0] mark;
  logic block_ends, results_end, wipe_ends, wipe_flipped, mark_flipped_q;

  assign mark        = dirty[q.block];
  assign block_ends  = !(q.all_dirty || mark[0]) || q.word == q.last_word;
  assign results_end = q.block == '1 || !q.upper_dirty && q.block == number_t'(PageBlocks - 1);
  assign wipe_ends   = block_ends && (q.with_results ? results_end : q.block == q.last_operand);
  assign wiping_o    = q.wiping;
  assign flipped_o   = wipe_flipped || mark_flipped_q;

  always_comb begin
    d = q;
    {d.written_block, d.written_word} =
        write_bytes_i != '0 && !q.wiping ? index_t'(write_address_i) : '0;
    if (q.written_word > q.last_word) d.last_word = q.written_word;
    if (q.written_block > q.last_operand && block_t'(q.written_block) < first_result_i) begin
      d.last_operand = q.written_block;
    end
    if (block_t'(q.written_block) >= block_t'(PageBlocks)) d.upper_dirty = 1'b1;

    if (q.wiping) begin
      d.word = block_ends ? '0 : q.word + 1'b1;
      if (block_ends) d.block = q.block + 1'b1;
      if (wipe_ends) {d.wiping, d.all_dirty} = '0;
      if (wipe_ends && q.with_results) {d.last_operand, d.last_word, d.upper_dirty} = '0;
    end else if (wipe_operands_i || wipe_results_i) begin
      d.wiping       = 1'b1;
      d.block        = wipe_operands_i ? '0 : number_t'(first_result_i);
      d.with_results = wipe_results_i;
    end

    if (!rst_ni) begin
      {d.wiping, d.with_results, d.all_dirty, d.upper_dirty, d.last_word} = '1;
      {d.block, d.word} = '0;
    end
    d.upper_dirty &= Long;
  end

  fpgaecc_guarded_register #(
      .Width($bits(wipe_t))
  ) u_wipe (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (d),
      .q_o      (q),
      .flipped_o(wipe_flipped)
  );

  logic [3:0] bytes;
  number_t block;
  word_t word;
  logic [31:0] data;

  // A clean block gets one needless zero, which keeps `dirty` off the path to the RAM.
  assign bytes         = wiping_o ? '1 : write_bytes_i;
  assign {block, word} = wiping_o ? {q.block, q.word} : index_t'(write_address_i);
  assign data          = wiping_o ? '0 : write_data_i;

  always_ff @(posedge clk_i) begin
    if (bytes != '0) begin
      for (int b = 0; b < 4; b++) begin
        if (bytes[b]) words[{block, word}][9*b+:9] <= {^data[8*b+:8], data[8*b+:8]};
      end
    end
    if (wiping_o ? block_ends : write_bytes_i != '0) dirty[block] <= {wiping_o, !wiping_o};
    mark_flipped_q <= q.wiping && !q.all_dirty && mark[0] == mark[1];
  end

  stored_t read_word_q, output_q;

  always_ff @(posedge clk_i) begin
    if (read_i) read_word_q <= words[index_t'(read_address_i)];
    else read_word_q <= '0;
    output_q <= read_word_q;
  end

  assign read_data_o = output_q;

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
