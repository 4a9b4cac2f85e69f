// SPDX-License-Identifier: MIT

// The unified, scalable Montgomery multiplier of Sudhakar, Kamala and Srinivas (2007), without its
// operand RAMs: the control, the source of A's bits, the slices, and the queue that holds R.
//
// Numbers are cut into e = ceil(n / Slices) chunks. Each bit of A takes one process cycle of e
// clock cycles, and done_o rises with the (e n + 2)th clock edge, counting the one that takes
// start_i. Then R1 + R2 + top * 2^(e Slices) is A B / 2^n mod p, and below B + p.
//
// A = A1 + A2 is below 2^n, B = B1 + B2 below 2^(e Slices), and p is odd. Without prime_i they are
// polynomials over GF(2), p has degree n at most, and R1 is the result. If p's term x^n lies just
// above its last chunk, p_top_i supplies it.
//
// wipe_i zeroes those e chunks of the queue, and reset all of them; wiped_o follows. Neither
// start_i nor wipe_i may come before the done_o or wiped_o of the one before it.
module fpgaecc_csa_core #(
    parameter  int Slices     = 256,
    parameter  int MaxChunks  = 8,                              // a power of two, at least 2
    localparam int ChunkBits  = $clog2(MaxChunks),
    localparam int LengthBits = $clog2(MaxChunks * Slices + 1)
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic                  start_i,
    input  logic                  wipe_i,
    input  logic [LengthBits-1:0] length_i,  // n, at least 1; these three hold until the end
    input  logic                  prime_i,
    input  logic                  p_top_i,
    output logic                  done_o,
    output logic                  wiped_o,

    output logic                 read_o,     // the chunks arrive on the next cycle
    output logic [ChunkBits-1:0] a_chunk_o,
    output logic [ChunkBits-1:0] b_chunk_o,  // of p too
    input  logic [   Slices-1:0] a1_i,
    input  logic [   Slices-1:0] a2_i,
    input  logic [   Slices-1:0] b1_i,
    input  logic [   Slices-1:0] b2_i,
    input  logic [   Slices-1:0] p_i,

    input  logic [ChunkBits-1:0] r_chunk_i,     // after done_o, chooses r1_o and r2_o at once
    output logic [   Slices-1:0] r1_o,
    output logic [   Slices-1:0] r2_o,
    output logic                 top_o,
    output logic [ChunkBits-1:0] last_chunk_o   // e - 1
);

  if (Slices < 2 || MaxChunks < 2 || MaxChunks != 1 << ChunkBits) begin : gen_bad_size
    $error("fpgaecc_csa_core: needs 2 Slices or more, and MaxChunks a power of two from 2");
  end

  typedef logic [$clog2(Slices)-1:0] position_t;

  // One chunk of one process cycle. A wipe is a first process cycle with a bit of 0.
  typedef struct packed {
    logic                 valid;
    logic                 wipes;
    logic                 first_bit;
    logic                 lowest;
    logic                 highest;
    logic                 last;
    logic [ChunkBits-1:0] chunk;
  } step_t;

  // A step reads its chunks, loads them into the slices, and adds, on three consecutive cycles.
  step_t step, load_q, add_q;

  // Control.

  logic running_q, wiping_q, resetting_q;
  logic [LengthBits-1:0] reach_q, bits_q;  // how far B and A will have been read after this step
  position_t position_q, load_position_q;

  always_comb begin
    step.valid = start_i || wipe_i || running_q;
    step.wipes = wipe_i || wiping_q;
    step.first_bit = bits_q == 1;
    step.lowest = b_chunk_o == 0;
    step.highest = resetting_q ? &b_chunk_o : reach_q >= length_i;
    step.last = step.highest && (step.wipes || bits_q == length_i);
    step.chunk = b_chunk_o;
  end

  assign read_o = step.valid;

  always_ff @(posedge clk_i) begin
    if (step.valid) begin
      running_q <= !step.last;
      wiping_q  <= step.wipes && !step.last;
      b_chunk_o <= step.highest ? '0 : b_chunk_o + 1'b1;
      reach_q   <= (step.highest ? '0 : reach_q) + LengthBits'(Slices);
      if (step.highest) begin
        bits_q     <= bits_q + 1'b1;
        position_q <= position_q + 1'b1;
        if (position_q == position_t'(Slices - 1)) begin
          position_q <= '0;
          a_chunk_o  <= a_chunk_o + 1'b1;
        end
      end
    end
    if (step.valid && step.last || !rst_ni) begin
      {b_chunk_o, a_chunk_o, position_q} <= '0;
      reach_q <= LengthBits'(Slices);
      bits_q <= LengthBits'(1);
      resetting_q <= 1'b0;
    end

    load_q <= step;
    load_position_q <= position_q;
    add_q <= load_q;
    done_o <= add_q.valid && add_q.last && !add_q.wipes;
    wiped_o <= add_q.valid && add_q.last && add_q.wipes;

    if (!rst_ni) begin
      {running_q, wiping_q, resetting_q} <= '1;
      {load_q.valid, add_q.valid, done_o, wiped_o} <= '0;
    end
  end

  // The bits of A, from a serial adder over its two halves.

  logic a_q, a_carry_q;

  always_ff @(posedge clk_i) begin
    if (load_q.valid && load_q.lowest) begin
      {a_carry_q, a_q} <= load_q.wipes ? 2'b00 : 2'(a1_i[load_position_q])
          + 2'(a2_i[load_position_q]) + 2'(a_carry_q && prime_i && !load_q.first_bit);
    end
  end

  // The queue keeps each sum before it is halved. So the top bit of a chunk of R1 is the lowest
  // bit of the next chunk's sum, which is in a RAM of its own.

  (* ram_style = "distributed" *) logic [Slices-1:1] upper_sums[MaxChunks];
  (* ram_style = "distributed" *) logic [Slices-1:0] carries[MaxChunks];
  (* ram_style = "distributed" *) logic lowest_sums[MaxChunks];
  logic [ChunkBits-1:0] chunk, next_chunk;
  logic [Slices-1:0] sum, carry;
  logic [1:0] spills;
  logic q, top_sum_q;

  assign chunk = add_q.valid ? add_q.chunk : r_chunk_i;
  assign next_chunk = chunk + 1'b1;
  assign r1_o = {chunk == last_chunk_o ? top_sum_q : lowest_sums[next_chunk], upper_sums[chunk]};
  assign r2_o = carries[chunk];

  fpgaecc_csa_slices #(
      .Slices(Slices)
  ) u_slices (
      .clk_i,
      .prime_i,
      .load_i       (load_q.valid),
      .load_lowest_i(load_q.lowest),
      .b1_i,
      .b2_i,
      .p_i,
      .add_i        (add_q.valid),
      .add_lowest_i (add_q.lowest),
      .a_i          (a_q),
      .r1_i         (add_q.first_bit ? '0 : r1_o),
      .r2_i         (add_q.first_bit ? '0 : r2_o),
      .q_o          (q),
      .sum_o        (sum),
      .carry_o      (carry),
      .spills_o     (spills)
  );

  always_ff @(posedge clk_i) begin
    if (add_q.valid) begin
      upper_sums[chunk]  <= sum[Slices-1:1];
      lowest_sums[chunk] <= sum[0];
      carries[chunk]     <= carry;
    end
    // One more full adder takes what overflows the highest chunk.
    if (add_q.valid && add_q.highest) begin
      last_chunk_o <= add_q.chunk;
      {top_o, top_sum_q} <= !prime_i ? 2'(q && p_top_i)
          : 2'(top_o && !add_q.first_bit) + 2'(spills[0]) + 2'(spills[1]);
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      starts_only_when_idle: assert (!((start_i || wipe_i) && running_q));
      length_is_in_range:
      assert (!start_i || length_i != '0 && int'(length_i) <= MaxChunks * Slices);
    end
  end
`endif

endmodule
