// SPDX-License-Identifier: MIT

// The multiplier interface of fpgaecc_montgomery_pkg on the systolic CIOS array, which spans one
// word of the interface. R = 2^(WordBits * words).
//
// Longer numbers fold over the array, by CIOS again with those words as its digits: n words take
// n^2 runs. Run (i, j) adds a[i] b[j] + q M[j] + T[j] to the result of the run before it. The first
// run of a row finds q, and the others replay it. The low half of each is the new T[j - 1].
module fpgaecc_cios_montgomery
  import fpgaecc_montgomery_pkg::*;
#(
    parameter int Words = 16  // of the array
) (
    input  logic       clk_i,
    input  logic       rst_ni,
    output logic [4:0] capacity_o,
    input  length_t    length_i,
    output length_t    radix_o,
    input  request_t   request_i,
    input  word_t      a_i,
    input  word_t      b_i,
    output response_t  response_o,
    output word_t      product_o,
    output logic       modulus_ready_o,
    output tag_t       modulus_tag_o,
    output logic       busy_o
);

  localparam int Width = WordBits / Words;

  if (WordBits % Words != 0 || Words < 4 || Words > 68) begin : gen_bad_words
    $error("fpgaecc_cios_montgomery: the words must be 4, 8, 16, 17, 34 or 68");
  end

  typedef logic [Width-1:0] digit_t;

  word_index_t last_index_q;

  always_ff @(posedge clk_i) last_index_q <= last_word(length_i);

  assign radix_o = bits_of_words(last_index_q);

  // Each modulus's -1 / M.

  (* ram_style = "distributed" *) digit_t inverses[MaxModuli];
  digit_t lowest_q, inverse, inverse_q;
  modulus_id_t inverting_id_q;
  logic new_modulus, arrives_q, inverts_q, inverting_q, inverted;

  assign new_modulus = request_i.valid && request_i.set_modulus && request_i.index == 0;

  always_ff @(posedge clk_i) begin
    arrives_q   <= rst_ni && new_modulus;
    inverts_q   <= rst_ni && arrives_q;
    inverting_q <= rst_ni && (new_modulus || inverting_q && !inverted);
    lowest_q    <= arrives_q ? b_i[Width-1:0] : '0;
    if (new_modulus) inverting_id_q <= request_i.modulus;
    if (inverted) inverses[inverting_id_q] <= inverse;
  end

  fpgaecc_word_inverter #(
      .Bits(Width)
  ) u_inverter (
      .clk_i,
      .rst_ni,
      .start_i  (inverts_q),
      .m_i      (lowest_q),
      .done_o   (inverted),
      .inverse_o(inverse)
  );

  // The runs.

  /* verilator lint_off UNUSEDSIGNAL */
  request_t job;
  /* verilator lint_on UNUSEDSIGNAL */
  word_t a, b, m, sum, q_q, low_q;
  logic [Words:0][Width-1:0] result, initial_value;
  word_index_t row_q, column_q, next_row, next_column;
  digit_t q_digit, low_digit;
  logic start, runs, row_ready, done, finishes, writes_low, writes_high;
  logic replays_q, last_column_q, top_q;  // top_q is T[n], which is 0 or 1

  assign next_row = start ? '0 : row_q + word_index_t'(last_column_q);
  assign next_column = start || last_column_q ? '0 : column_q + 1'b1;
  assign finishes = done && last_column_q && row_q == job.last_index;
  assign runs = start || done && !finishes;
  // The low half is complete well before a run ends, and its last write counts.
  assign writes_low = replays_q && !done;
  assign writes_high = done && last_column_q;

  always_comb begin
    initial_value = replays_q ? result : '0;
    initial_value[Words] += digit_t'(last_column_q && top_q);
  end

  always_ff @(posedge clk_i) begin
    if (start) inverse_q <= inverses[job.modulus];
    if (start || writes_high) top_q <= !start && result[Words][0];
    if (runs) begin
      row_q         <= next_row;
      column_q      <= next_column;
      last_column_q <= next_column == job.last_index;
    end
    if (runs || finishes || !rst_ni) replays_q <= rst_ni && runs && next_column != 0;
    if (row_ready) begin
      q_q   <= {q_digit, q_q[WordBits-1:Width]};
      low_q <= {low_digit, low_q[WordBits-1:Width]};
    end
  end

  fpgaecc_operand_store u_store (
      .clk_i,
      .rst_ni,
      .capacity_o,
      .request_i,
      .a_i,
      .b_i,
      .response_o,
      .product_o,
      .modulus_ready_o,
      .modulus_tag_o,
      .busy_o,
      .prepared_i (!inverting_q),
      .start_o    (start),
      .job_o      (job),
      .read_i     (runs),
      .a_index_i  (next_row),
      .b_index_i  (next_column),
      .a_o        (a),
      .b_o        (b),
      .m_o        (m),
      .sum_o      (sum),
      .write_i    (writes_low || writes_high),
      .sum_index_i(column_q - word_index_t'(!done)),
      .sum_i      (writes_high ? result[Words-1:0] : writes_low ? low_q : '0),
      .finish_i   (finishes)
  );

  fpgaecc_cios_array #(
      .Words(Words),
      .Width(Width)
  ) u_array (
      .clk_i,
      .rst_ni,
      .start_i    (runs),
      .a_i        (a),
      .b_i        (b),
      .p_i        (m),
      .p_inverse_i(inverse_q),
      .addend_i   (sum),
      .initial_i  (initial_value),
      .replays_i  (replays_q),
      .m_i        (q_q[Width-1:0]),
      .row_o      (row_ready),
      .m_o        (q_digit),
      .low_o      (low_digit),
      .done_o     (done),
      .result_o   (result)
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      top_word_is_a_bit: assert (!writes_high || result[Words][Width-1:1] == '0)
      else $error("the next row would lose the top of T");
    end
  end
`endif

endmodule
