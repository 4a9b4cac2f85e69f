// SPDX-License-Identifier: MIT

// Has the array find M' = -1 / M mod R, by Newton's steps M' = M' * (M' * M + 2), each of which
// doubles the bits that are right. A step is a LowPass and a QuotientPass, after which q is copied
// over M'. The first steps take one word, and each later one twice as many as the step before.
module fpgaecc_modulus_inverter
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_karatsuba_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        start_i,       // with an odd M's first word
    input  modulus_id_t modulus_i,
    input  word_index_t last_index_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  word_t       word_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output word_t       seed_o,        // the first word of the first M'; zero without start_i
    output logic        step_o,        // holds until queued_i
    output pass_t       pass_o,
    input  logic        queued_i,
    input  logic        stepped_i,     // q can be read from the next cycle on, a word a cycle
    output logic        copy_o,        // holds until copied_i
    output word_index_t index_o,
    input  logic        copied_i,
    output logic        done_o
);

  localparam int SeedBits = 9;
  localparam int WordSteps = $clog2((WordBits + SeedBits - 1) / SeedBits);
  typedef logic [SeedBits-1:0] seed_t;
  typedef seed_t [2**(SeedBits-1)-1:0] seeds_t;

  // An odd m is its own inverse to three bits.
  function automatic seeds_t seeds();
    for (int half = 0; half < 2 ** (SeedBits - 1); half++) begin
      seed_t m, y;
      m = seed_t'(2 * half + 1);
      y = -m;
      for (int bits = 3; bits < SeedBits; bits *= 2) y = y * (y * m + seed_t'(2));
      seeds[half] = y;
    end
  endfunction

  localparam seeds_t Seeds = seeds();

  modulus_id_t modulus_q;
  word_index_t last_index_q, reach_q, doubled;
  logic [$clog2(WordSteps)-1:0] repeats_q;
  logic ends_step, is_complete;

  // Were the index straight from a register, Yosys would move the table before that register.
  assign seed_o = start_i ? word_t'(Seeds[word_i[0] ? word_i[SeedBits-1:1] : '0]) : '0;
  assign pass_o = '{
          lane: InverterLane,
          modulus: modulus_q,
          last_index: reach_q,
          phase: LowPass,
          reduction: ReduceByPasses,
          square: 1'b0,
          inverts: 1'b1
      };
  assign doubled = reach_q << 1 | word_index_t'(1);
  assign ends_step = copied_i && index_o == reach_q;
  assign is_complete = repeats_q == 0 && reach_q == last_index_q;

  always_ff @(posedge clk_i) begin
    step_o <= rst_ni && (start_i || ends_step && !is_complete || step_o && !queued_i);
    copy_o <= rst_ni && (stepped_i || copy_o && !ends_step);
    done_o <= rst_ni && ends_step && is_complete;
    index_o <= copy_o ? index_o + word_index_t'(copied_i) : '0;

    if (start_i) begin
      modulus_q    <= modulus_i;
      last_index_q <= last_index_i;
      reach_q      <= '0;
      repeats_q    <= $bits(repeats_q)'(WordSteps - 1);
    end else if (ends_step) begin
      if (repeats_q != 0) repeats_q <= repeats_q - 1'b1;
      else reach_q <= doubled < last_index_q ? doubled : last_index_q;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      starts_only_when_idle: assert (!(start_i && (step_o || copy_o)));
      copy_is_granted_on_request: assert (!copied_i || copy_o);
    end
  end
`endif

endmodule
