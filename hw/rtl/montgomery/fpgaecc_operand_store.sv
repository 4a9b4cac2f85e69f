// SPDX-License-Identifier: MIT

// The multiplier interface, for a multiplier that does one multiplication at a time.
//
// It keeps the moduli, takes a and b, and raises start_o. The multiplier then reads words as it
// likes, writes the product into `sums`, and raises finish_i. As the product leaves, a, b and the
// sums are zeroed. So every multiplication finds its sums zero, and a request to erase has nothing
// left to do. Reset zeroes all three too.
module fpgaecc_operand_store
  import fpgaecc_montgomery_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_ni,
    output logic [4:0] capacity_o,
    input  request_t   request_i,
    input  word_t      a_i,
    input  word_t      b_i,
    output response_t  response_o,
    output word_t      product_o,
    output logic       modulus_ready_o,
    output tag_t       modulus_tag_o,
    output logic       busy_o,

    input  logic        prepared_i,  // low while the multiplier works on a reset or a new modulus
    output logic        start_o,
    output request_t    job_o,       // holds from start_o until the response ends
    input  logic        read_i,      // the words arrive on the next cycle, and hold
    input  word_index_t a_index_i,
    input  word_index_t b_index_i,   // of the modulus and the sums too
    output word_t       a_o,
    output word_t       b_o,
    output word_t       m_o,         // late in the cycle
    output word_t       sum_o,
    input  logic        write_i,
    input  word_index_t sum_index_i,
    input  word_t       sum_i,       // zero after reset and after finish_i, until start_o
    input  logic        finish_i
);

  request_t request_q;  // goes with a_i and b_i
  logic multiplies, sets_modulus, is_last;

  assign multiplies = request_q.valid && !request_q.set_modulus;
  assign sets_modulus = request_q.valid && request_q.set_modulus;
  assign is_last = request_q.index == request_q.last_index;

  // While the RAMs are written, job_o.index counts their words: first coming in, then going out.
  logic filling_q, draining_q, drained_q, resetting_q, owes_modulus_q, at_last;

  assign at_last = job_o.index == job_o.last_index;
  assign capacity_o = resetting_q ? 5'd0 : 5'd1;
  assign response_o = '{
          valid: draining_q && !resetting_q,
          last: at_last,
          tag: job_o.tag,
          index: job_o.index
      };

  always_ff @(posedge clk_i) begin
    request_q <= request_i;
    filling_q <= multiplies;
    start_o   <= filling_q && at_last;
    if (multiplies) job_o <= request_q;
    else job_o.index <= draining_q ? job_o.index + 1'b1 : '0;
    draining_q <= finish_i || draining_q && !at_last;
    if (!draining_q && prepared_i) resetting_q <= 1'b0;
    drained_q <= draining_q;
    busy_o <= start_o || busy_o && !finish_i;

    if (sets_modulus) modulus_tag_o <= request_q.tag;
    modulus_ready_o <= owes_modulus_q && prepared_i && !resetting_q;
    owes_modulus_q  <= sets_modulus && is_last || owes_modulus_q && (!prepared_i || resetting_q);

    if (!rst_ni) begin
      {request_q.valid, filling_q, start_o, busy_o, owes_modulus_q, modulus_ready_o} <= '0;
      {draining_q, resetting_q} <= '1;
      job_o <= '{last_index: '1, default: '0};
    end
  end

  (* ram_style = "distributed" *) word_t a_words[MaxWords], b_words[MaxWords], sums[MaxWords];
  word_t a_q, b_q;  // zero between requests

  always_ff @(posedge clk_i) begin
    a_q <= multiplies ? a_i : '0;
    b_q <= multiplies ? b_i : '0;
    if (filling_q || draining_q) begin
      a_words[job_o.index] <= a_q;
      b_words[job_o.index] <= b_q;
    end
    if (write_i || draining_q) sums[draining_q ? job_o.index : sum_index_i] <= sum_i;

    if (read_i) begin
      a_o <= a_words[a_index_i];
      b_o <= b_words[b_index_i];
    end
    if (read_i || draining_q) sum_o <= sums[draining_q ? job_o.index : b_index_i];
    if (drained_q) product_o <= sum_o;
  end

  fpgaecc_block_ram #(
      .Width(WordBits),
      .Depth(MaxModuli * MaxWords)
  ) u_moduli (
      .clk_i,
      .write_i        (sets_modulus),
      .write_address_i({request_q.modulus, request_q.index}),
      .write_data_i   (b_i),
      .read_i,
      .read_address_i ({job_o.modulus, b_index_i}),
      .read_data_o    (m_o)
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      only_a_running_product_writes_or_finishes: assert (!(write_i || finish_i) || busy_o);
    end
  end
`endif

endmodule
