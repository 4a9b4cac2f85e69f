// SPDX-License-Identifier: MIT

// What the parts of the Montgomery multiplier on the Karatsuba multiplier share.
package fpgaecc_karatsuba_pkg;
  import fpgaecc_montgomery_pkg::*;

  // The array multiplies two digits. A digit is a word, or half of one if the array is Narrow.
  function automatic int digit_bits(bit narrow);
    return narrow ? WordBits / 2 : WordBits;
  endfunction

  // Sums stay in redundant form: limb k weighs 2^(k * LimbBits), and keeps its own overflow.
  // With L = 2^LimbBits, limbs k and k + Limbs of a product hold at most 12 limbs of products of
  // parts between them, which add up to a value in (-3.2 L, 48 L).
  // A word of a sum takes 2 * MaxWords low and high halves: (-103 L, 1536 L) in each limb.
  // A Narrow array takes twice as many, but of 5 limbs each, which add up to less than half that.
  // Adding Bias * L to each limb and taking Bias from the next changes nothing, and makes them all
  // positive, so that no borrow is ever needed.
  localparam int OverflowBits = 11;
  localparam int SumLimbBits = LimbBits + OverflowBits;
  localparam int Bias = 128;
  typedef logic [SumLimbBits-1:0] sum_limb_t;
  typedef logic signed [SumLimbBits-1:0] product_limb_t;
  typedef logic [OverflowBits-1:0] overflow_t;
  localparam sum_limb_t LowestBias = sum_limb_t'(Bias) << LimbBits;
  localparam sum_limb_t LimbBias = LowestBias - sum_limb_t'(Bias);

  // The top bits of a digit, as a fraction of one more than the greatest digit.
  localparam int FractionBits = 8;
  typedef logic [FractionBits-1:0] fraction_t;

  // Each multiplication in progress has a lane of the RAMs. One more lane inverts moduli, and one
  // may be closed for erasing.
  localparam int Lanes = 16;
  typedef logic [$clog2(Lanes)-1:0] lane_t;
  localparam lane_t InverterLane = lane_t'(Lanes - 1);

  // A multiplication of n digits is three passes, each of which sums products column by column.
  // Column c has the products of digits i and j with i + j = c.
  typedef enum logic [1:0] {
    LowPass,       // T = a * b mod R, from columns 0 to n - 1; what lies above T is saved
    QuotientPass,  // q = T * M' mod R, where M' = -1 / M mod R
    HighPass       // what was saved, column n - 1 of q * M, and the higher ones of a * b + q * M
  } phase_e;

  // Two primes need only a LowPass of one word, whose whole product goes to fpgaecc_reducer.
  typedef enum logic [1:0] {
    ReduceByPasses,
    ReduceP256,
    Reduce25519
  } reduction_e;

  localparam int ReducerStages = 3;
  localparam word_t P256 = word_t'({32'hffffffff, 32'h1, 96'h0, {96{1'b1}}});

  typedef struct packed {
    lane_t       lane;
    modulus_id_t modulus;
    word_index_t last_index;
    phase_e      phase;
    reduction_e  reduction;
    logic        square;   // takes a[i] * a[j] once, doubled
    logic        inverts;  // T = M' * M + 2 instead, and no HighPass follows
  } pass_t;

  // Where a factor comes from.
  typedef enum logic [1:0] {
    FromPort,      // a or b, as it arrives
    FromOperands,  // a or M'; b or M
    FromFeedback,  // q; T
    FromResolver   // the same, before it is stored
  } source_e;

  // One product of a pass.
  typedef struct packed {
    logic        valid;
    pass_t       pass;
    logic        first;
    logic        last;
    logic        opens_column;
    logic        closes_column;
    logic        rounds;   // in column n - 1 of a HighPass, of which only the carry matters
    logic        wakes;    // the next pass may start once this step is past WordStage
    logic        answers;  // one of the last steps of a HighPass, which each send out a word
    word_index_t index;    // of the column's word in T, q or the answer
    logic        half;     // the column's digit is the upper half of that word
  } step_t;

  typedef struct packed {
    source_e x;
    source_e y;
    logic    x_half;  // the digit is the upper half of its word
    logic    y_half;
    logic    doubles;
  } sources_t;

  // The operands' RAMs hold a and b by lane, and M' and M by modulus. The feedback RAM holds T and
  // q by lane.
  typedef struct packed {
    logic        upper;  // M', M or q
    lane_t       owner;  // a lane or a modulus
    word_index_t index;
  } address_t;

  // Of a pass whose step wakes.
  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic has_next_pass(pass_t pass);
    return pass.phase == LowPass || !pass.inverts;
  endfunction

  function automatic reduction_e reduction_of(step_t step);
    return step.valid ? step.pass.reduction : ReduceByPasses;
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  function automatic pass_t next_pass(pass_t pass);
    next_pass = pass;
    next_pass.phase = pass.phase == LowPass ? QuotientPass : HighPass;
  endfunction

endpackage
