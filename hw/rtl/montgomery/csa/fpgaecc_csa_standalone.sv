// SPDX-License-Identifier: MIT

// The carry-save Montgomery multiplier with its operand RAMs, and a final reduction that the paper
// leaves out. fpgaecc_csa_core has the contract; a binary p here has degree n exactly.
//
// Wait for ready_o, write the operands' chunks, and raise start_i. After done_o the result is at
// r1_o, r2_o and top_o, in carry-save form. For an integer B below p, reduce_i then makes it a plain
// number below p, which is at z_o after reduced_o.
module fpgaecc_csa_standalone #(
    parameter  int Slices     = 256,
    parameter  int MaxChunks  = 8,
    parameter  int DigitBits  = 32,                                    // of the final reduction
    localparam int ChunkBits  = $clog2(MaxChunks),
    localparam int LengthBits = $clog2(MaxChunks * Slices + 1),
    localparam int IndexBits  = $clog2(MaxChunks * Slices / DigitBits)
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    output logic                  ready_o,    // stays high from soon after reset
    input  logic                  write_i,
    input  logic [ ChunkBits-1:0] chunk_i,    // to write, and to show at r1_o and r2_o
    input  logic [    Slices-1:0] a1_i,
    input  logic [    Slices-1:0] a2_i,
    input  logic [    Slices-1:0] b1_i,
    input  logic [    Slices-1:0] b2_i,
    input  logic [    Slices-1:0] p_i,        // a term x^n that does not fit is understood
    input  logic                  start_i,
    input  logic [LengthBits-1:0] length_i,
    input  logic                  prime_i,
    output logic                  done_o,
    output logic [    Slices-1:0] r1_o,
    output logic [    Slices-1:0] r2_o,
    output logic                  top_o,
    input  logic                  reduce_i,
    output logic                  reduced_o,
    input  logic [ IndexBits-1:0] index_i,    // of the digit to show at z_o
    output logic [ DigitBits-1:0] z_o
);

  localparam int Digits = Slices / DigitBits;

  (* ram_style = "distributed" *) logic [2*Slices-1:0] a_chunks[MaxChunks], b_chunks[MaxChunks];
  (* ram_style = "distributed" *) logic [Slices-1:0] p_chunks[MaxChunks];
  logic [Slices-1:0] a1_q, a2_q, b1_q, b2_q;
  logic [Digits-1:0][DigitBits-1:0] p_q;
  logic [ChunkBits-1:0] a_chunk, b_chunk, r_chunk, last_chunk;
  logic read, wiped, reducing_q, fills_chunks_q;

  always_ff @(posedge clk_i) begin
    if (write_i) begin
      a_chunks[chunk_i] <= {a1_i, a2_i};
      b_chunks[chunk_i] <= {b1_i, b2_i};
      p_chunks[chunk_i] <= p_i;
    end
    if (read) begin
      {a1_q, a2_q} <= a_chunks[a_chunk];
      {b1_q, b2_q} <= b_chunks[b_chunk];
    end
    if (read || reducing_q) p_q <= p_chunks[reducing_q ? r_chunk : b_chunk];

    fills_chunks_q <= 1'b0;
    for (int chunks = 1; chunks <= MaxChunks; chunks++) begin
      if (length_i == LengthBits'(chunks * Slices)) fills_chunks_q <= 1'b1;
    end
    ready_o <= rst_ni && (ready_o || wiped);
  end

  fpgaecc_csa_core #(
      .Slices   (Slices),
      .MaxChunks(MaxChunks)
  ) u_core (
      .clk_i,
      .rst_ni,
      .start_i,
      .wipe_i      (1'b0),
      .length_i,
      .prime_i,
      .p_top_i     (fills_chunks_q),
      .done_o,
      .wiped_o     (wiped),
      .read_o      (read),
      .a_chunk_o   (a_chunk),
      .b_chunk_o   (b_chunk),
      .a1_i        (a1_q),
      .a2_i        (a2_q),
      .b1_i        (b1_q),
      .b2_i        (b2_q),
      .p_i         (p_q),
      .r_chunk_i   (reducing_q ? r_chunk : chunk_i),
      .r1_o,
      .r2_o,
      .top_o,
      .last_chunk_o(last_chunk)
  );

  // The final reduction keeps both R and R - p, and the last borrow chooses.

  (* ram_style = "distributed" *) logic [2*DigitBits-1:0] candidates[MaxChunks*Digits];
  logic [(Digits > 1 ? $clog2(Digits) : 1)-1:0] position;
  logic [IndexBits-1:0] index_q;
  logic [DigitBits-1:0] digit, digit_q, p_digit_q, difference;
  logic valid, last, carry, borrow, valid_q, last_q, carry_q, borrow_q, below_p_q;

  fpgaecc_csa_resolver #(
      .Slices   (Slices),
      .DigitBits(DigitBits),
      .ChunkBits(ChunkBits)
  ) u_resolver (
      .clk_i,
      .rst_ni,
      .start_i     (reduce_i),
      .last_chunk_i(last_chunk),
      .chunk_o     (r_chunk),
      .r1_i        (r1_o),
      .r2_i        (r2_o),
      .valid_o     (valid),
      .last_o      (last),
      .position_o  (position),
      .digit_o     (digit),
      .carry_o     (carry)
  );

  assign {borrow, difference} = {1'b0, digit_q} - {1'b0, p_digit_q} - (DigitBits + 1)'(borrow_q);
  assign z_o = below_p_q ? candidates[index_i][DigitBits+:DigitBits]
      : candidates[index_i][0+:DigitBits];

  always_ff @(posedge clk_i) begin
    reducing_q <= rst_ni && (reduce_i || reducing_q && !(valid && last));
    {valid_q, last_q, carry_q, digit_q} <= {rst_ni && valid, last, carry, digit};
    p_digit_q <= p_q[position];

    borrow_q <= valid_q && borrow;
    index_q <= valid_q ? index_q + 1'b1 : '0;
    reduced_o <= rst_ni && valid_q && last_q;
    if (valid_q) begin
      candidates[index_q] <= {digit_q, difference};
      below_p_q <= borrow && !carry_q && !top_o;
    end
  end

`ifndef SYNTHESIS
  logic started_q;

  always @(posedge clk_i) begin
    automatic logic busy = started_q && !done_o;

    started_q <= rst_ni && (start_i || busy);
    if (rst_ni) begin
      is_used_only_when_idle:
      assert (!(write_i || start_i || reduce_i) || ready_o && !busy && !reducing_q)
      else $error("the wipe, product or reduction under way would be spoilt");
      length_and_field_hold: assert (!busy || $stable({length_i, prime_i}))
      else $error("the product would change its size or field midway");
      only_an_integer_is_reduced: assert (!reduce_i || prime_i)
      else $error("p would be subtracted from a polynomial with borrows");
    end
  end
`endif

endmodule
