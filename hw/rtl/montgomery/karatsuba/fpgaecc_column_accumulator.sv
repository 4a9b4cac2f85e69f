// SPDX-License-Identifier: MIT

// Sums the products of each pass, column by column, and keeps what a LowPass leaves over.
//
// A HighPass skips the columns of q * M below n - 1, yet its carry is exact. The low n digits of
// a * b + q * M are zero, so that carry is a whole number, and it is enough to know it within a
// half. In units of the carry, column n - 1 lacks only the top of T and the n - 1 products of the
// column below. Fractions stand in for those, too low by less than 1 + 3 * 31 parts in 256.
module fpgaecc_column_accumulator
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_karatsuba_pkg::*;
#(
    parameter int DigitLimbs = Limbs
) (
    input  logic          clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  step_t         before_i,                 // a step a cycle before its product
    input  step_t         step_i,                   // with it
    input  step_t         after_i,                  // a cycle after, with its sums at the outputs
    /* verilator lint_on UNUSEDSIGNAL */
    input  fraction_t     below_i,                  // with before_i: one product of column n - 2
    input  product_limb_t product_i[2*DigitLimbs],
    input  logic          scrub_i,                  // zero this lane, unless a LowPass is saved
    input  lane_t         scrub_lane_i,
    output sum_limb_t     low_o    [DigitLimbs],    // the open column
    output sum_limb_t     high_o   [DigitLimbs]     // the one above it
);

  localparam int EstimateBits = OverflowBits + FractionBits;
  typedef logic [EstimateBits-1:0] estimate_t;
  // Adds a half, and takes off the bias, which the saved estimate already has.
  localparam estimate_t Rounding = estimate_t'((1 - 2 * Bias) * 2 ** (FractionBits - 1));

  typedef struct packed {
    sum_limb_t [DigitLimbs-1:0] high;
    estimate_t             estimate;  // the top of column n - 1
  } saved_t;

  (* ram_style = "distributed" *) logic [$bits(saved_t)-1:0] saved[Lanes];
  saved_t saving_q, restored;
  lane_t saving_lane_q;
  logic saves, saves_q, restores;
  sum_limb_t above_q[DigitLimbs];  // what the column above starts from
  estimate_t estimate_q;

  assign saves = after_i.valid && after_i.last && after_i.pass.phase == LowPass;
  assign restores = before_i.first && before_i.rounds;
  assign restored = saved[before_i.pass.lane];

  always_ff @(posedge clk_i) begin
    saves_q <= saves;
    saving_lane_q <= after_i.pass.lane;
    if (saves) begin
      for (int k = 0; k < DigitLimbs; k++) saving_q.high[k] <= high_o[k];
      saving_q.estimate <= low_o[DigitLimbs-1][SumLimbBits-1-:EstimateBits];
    end else begin
      saving_q <= '0;
    end
    if (saves_q || scrub_i) saved[saves_q ? saving_lane_q : scrub_lane_i] <= saving_q;

    for (int k = 0; k < DigitLimbs; k++) above_q[k] <= restores ? restored.high[k] : LimbBias;
    estimate_q <= restores ? restored.estimate + Rounding : estimate_t'(below_i);

    if (step_i.valid) begin
      for (int k = 0; k < DigitLimbs; k++) begin : add_limb
        sum_limb_t start, estimate;
        start = k > 0 ? LimbBias
            : LowestBias | sum_limb_t'({step_i.pass.inverts && step_i.pass.phase == LowPass, 1'b0});
        estimate = k == DigitLimbs - 1 ? {estimate_q, (SumLimbBits - EstimateBits)'(0)} : '0;
        low_o[k] <= product_i[k] + estimate
            + (step_i.first ? start : step_i.opens_column ? high_o[k] : low_o[k]);
        high_o[k] <= product_i[DigitLimbs+k] + (step_i.opens_column ? above_q[k] : high_o[k]);
      end
    end
  end

endmodule
