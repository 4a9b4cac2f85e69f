// SPDX-License-Identifier: MIT

// The multiplier interface of fpgaecc_montgomery_pkg on the carry-save multiplier, in both kinds
// of field. It takes the smallest R that the interface allows, as each bit costs a process cycle.
//
// A multiplication runs, has its carries resolved, and is wiped from the core before it is answered.
module fpgaecc_csa_montgomery
  import fpgaecc_montgomery_pkg::*;
#(
    parameter int Slices = WordBits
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

  localparam int DigitBits = WordBits / 16;
  localparam int Parts = WordBits / Slices;  // chunks in a word
  localparam int PartBits = $clog2(Parts);

  if (Slices % DigitBits != 0 || WordBits % Slices != 0) begin : gen_bad_slices
    $error("fpgaecc_csa_montgomery: the slices must be 17, 34, 68, 136 or 272");
  end

  typedef logic [$bits(word_index_t)+PartBits-1:0] chunk_index_t;
  typedef logic [(Parts > 1 ? PartBits : 1)-1:0] part_index_t;

  function automatic length_t radix(length_t length);
    return (length + length_t'(HeadroomBits + 15)) & ~length_t'(15);
  endfunction

  /* verilator lint_off UNUSEDSIGNAL */
  request_t job;
  /* verilator lint_on UNUSEDSIGNAL */
  length_t job_radix_q;
  logic [Parts-1:0][Slices-1:0] a, b, m;
  logic [Slices-1:0] r1, r2;
  chunk_index_t a_chunk, b_chunk, r_chunk;
  part_index_t a_part_q, b_part_q;
  logic [DigitBits-1:0] digit;
  word_t word_q;
  word_index_t digit_word_q, write_index_q;
  logic start, read, done, digit_valid, digit_last, write_q, wiped, prepared_q;

  always_ff @(posedge clk_i) begin
    radix_o <= radix(length_i);
    job_radix_q <= radix(job.length);
    a_part_q <= part_index_t'(a_chunk & chunk_index_t'(Parts - 1));
    b_part_q <= part_index_t'(b_chunk & chunk_index_t'(Parts - 1));
    prepared_q <= rst_ni && (prepared_q || wiped);

    // A word is written after each of its digits, so the last write holds all of them.
    digit_word_q <= word_index_t'(r_chunk >> PartBits);
    write_index_q <= digit_word_q;
    write_q <= rst_ni && digit_valid;
    if (wiped || !rst_ni) word_q <= '0;
    else if (digit_valid) word_q <= {digit, word_q[WordBits-1:DigitBits]};
  end

  /* verilator lint_off PINCONNECTEMPTY */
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
      .prepared_i (prepared_q),
      .start_o    (start),
      .job_o      (job),
      .read_i     (read),
      .a_index_i  (word_index_t'(a_chunk >> PartBits)),
      .b_index_i  (word_index_t'(b_chunk >> PartBits)),
      .a_o        (a),
      .b_o        (b),
      .m_o        (m),
      .sum_o      (),
      .write_i    (write_q),
      .sum_index_i(write_index_q),
      .sum_i      (word_q),
      .finish_i   (wiped && prepared_q)
  );

  // A product is below R, so nothing overflows its chunks. Those above them were wiped.
  fpgaecc_csa_core #(
      .Slices   (Slices),
      .MaxChunks(MaxWords * Parts)
  ) u_core (
      .clk_i,
      .rst_ni,
      .start_i     (start),
      .wipe_i      (digit_valid && digit_last),
      .length_i    (job_radix_q),
      .prime_i     (!job.polynomial),
      .p_top_i     (1'b0),
      .done_o      (done),
      .wiped_o     (wiped),
      .read_o      (read),
      .a_chunk_o   (a_chunk),
      .b_chunk_o   (b_chunk),
      .a1_i        (a[a_part_q]),
      .a2_i        ('0),
      .b1_i        (b[b_part_q]),
      .b2_i        ('0),
      .p_i         (m[b_part_q]),
      .r_chunk_i   (r_chunk),
      .r1_o        (r1),
      .r2_o        (r2),
      .top_o       (),
      .last_chunk_o()
  );

  fpgaecc_csa_resolver #(
      .Slices   (Slices),
      .DigitBits(DigitBits),
      .ChunkBits($bits(chunk_index_t))
  ) u_resolver (
      .clk_i,
      .rst_ni,
      .start_i     (done),
      .last_chunk_i(chunk_index_t'(job.last_index) << PartBits | chunk_index_t'(Parts - 1)),
      .chunk_o     (r_chunk),
      .r1_i        (r1),
      .r2_i        (r2),
      .valid_o     (digit_valid),
      .last_o      (digit_last),
      .position_o  (),
      .digit_o     (digit),
      .carry_o     ()
  );
  /* verilator lint_on PINCONNECTEMPTY */

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      starts_with_its_own_radix: assert (!start || job_radix_q == radix(job.length))
      else $error("the core would use the R of the multiplication before");
      product_is_stored_before_it_is_answered: assert (!(wiped && (digit_valid || write_q)))
      else $error("the answer would lack its top digits");
    end
  end
`endif

endmodule
