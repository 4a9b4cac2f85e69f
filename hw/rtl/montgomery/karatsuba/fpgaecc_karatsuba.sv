// SPDX-License-Identifier: MIT

// The four-part (FP) Karatsuba multiplier of Khan, Javeed and Shah (2018), fully pipelined: it takes
// two numbers every cycle, and gives their product in redundant limbs Stages cycles later.
//
// With B = 2^(Bits / 4), ten products of parts do the work of sixteen:
//   x * y = (1 + B)(1 + B^2) * sum of x_i y_i B^i  +  sum over i < j of (x_i - x_j)(y_j - y_i) B^(i+j)
// In the deep form (DFP), each of the four x_i y_i comes from such a multiplier too. With two Parts,
// B = 2^(Bits / 2), the factor 1 + B^2 goes, and three products do the work of four.
//
// Limb k weighs 2^(k * LimbBits). The limbs are signed, unless Biased: then they are unsigned, and
// add up to the product modulo 2^(2 * Bits).
//
// The Montgomery multiplier saves two of the Stages. Fused, for 68-bit parts in six stages, adds
// each pair of tiles in the cycle that multiplies them, and gives x one more bit. SumBits drops the
// last register, and makes the limbs that wide, for a caller that adds to them in the same cycle.
module fpgaecc_karatsuba
  import fpgaecc_tiling_pkg::*;
#(
    parameter  int Bits      = 272,
    parameter  int Parts     = 4,                                 // or 2
    parameter  bit Deep      = 1'b0,
    parameter  int Stages    = Deep ? 9 : 6,                      // or up to two fewer
    parameter  int LimbBits  = Bits / Parts / 2,                  // or Bits / Parts
    parameter  bit Biased    = 1'b0,
    parameter  bit Fused     = 1'b0,
    parameter  int SumBits   = 0,
    localparam int Limbs     = 2 * Bits / LimbBits,
    localparam int LimbWidth = LimbBits + product_guard_bits(Bits / Parts),
    localparam int XBits     = Bits + int'(Fused),
    localparam int OutBits   = SumBits != 0 ? SumBits : LimbWidth
) (
    input  logic                      clk_i,
    input  logic                      valid_i,
    input  logic        [  XBits-1:0] x_i,
    input  logic        [   Bits-1:0] y_i,
    output logic signed [OutBits-1:0] product_o[Limbs]
);

  localparam int PartBits = Bits / Parts;
  localparam int PartLimbs = PartBits / LimbBits;
  localparam int PartLimbWidth = LimbBits + part_guard_bits(PartBits);
  localparam int FoldedLimbs = (Parts + 2) * PartLimbs;

  // The stages: differences, the products of parts, two sums. In the deep form the products of
  // differences start late, to end with the others.
  localparam int Lag = Deep ? Stages - 6 : 0;
  localparam int PartStages = Deep || Stages > 4 && !Fused ? 3 : 2;
  localparam bit TwoSumStages = Deep || Stages > 5;

  if (Stages < (Deep ? 7 : 4) || Stages > (Deep ? 9 : 6)) begin : gen_bad_stages
    $error("fpgaecc_karatsuba: Stages must be from 4 to 6, or if Deep from 7 to 9");
  end
  if (Parts != 4 && (Parts != 2 || Deep)) begin : gen_bad_parts
    $error("fpgaecc_karatsuba: Parts must be 4, or unless Deep 2");
  end
  if (Bits % (Deep ? 16 : Parts) != 0 || (PartBits != LimbBits && PartBits != 2 * LimbBits))
  begin : gen_bad_bits
    $error("fpgaecc_karatsuba: Bits must split evenly into parts, and a part into 1 or 2 limbs");
  end
  if (Fused && (Deep || Stages != 6 || PartBits != 68 || LimbBits != 34)) begin : gen_bad_fused
    $error("fpgaecc_karatsuba: Fused is for FP with six stages, parts of 68 bits and limbs of 34");
  end

  typedef logic signed [LimbWidth-1:0] limb_t;

  localparam int LastStage = Stages - 1 - int'(Fused);

  // Not every form needs them all.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [LastStage:1] valid_q;
  logic [XBits-1:0] late_x;
  logic [Bits-1:0] late_y;
  logic late_valid;
  /* verilator lint_on UNUSEDSIGNAL */

  always_ff @(posedge clk_i) valid_q <= {valid_q[LastStage-1:1], valid_i};

  if (Lag == 0) begin : gen_early
    assign {late_valid, late_x, late_y} = {valid_i, x_i, y_i};
  end else begin : gen_late
    logic [2*Bits-1:0] delayed_q[Lag];

    always_ff @(posedge clk_i) begin
      if (valid_i) delayed_q[0] <= {x_i, y_i};
      for (int unsigned n = 1; n < Lag; n++) if (valid_q[n]) delayed_q[n] <= delayed_q[n-1];
    end

    assign {late_valid, late_x, late_y} = {valid_q[Lag], delayed_q[Lag-1]};
  end

  // [i][i] is x_i y_i; [i][j] with i < j is the product of differences; the rest are zero.
  logic signed [PartLimbWidth-1:0] products[4][4][2*PartLimbs];

  for (genvar i = 0; i < 4; i++) begin : gen_i
    for (genvar j = 0; j < 4; j++) begin : gen_j
      if (i == j && Deep) begin : gen_deep
        localparam int InnerLimbBits = PartBits / Parts;
        localparam int InnerGuardBits = product_guard_bits(InnerLimbBits);
        logic signed [InnerLimbBits+InnerGuardBits-1:0] limbs[2*Parts];
        logic [2*PartBits-1:0] product;

        fpgaecc_karatsuba #(
            .Bits    (PartBits),
            .Deep    (1'b0),
            .Stages  (Stages - 3),
            .LimbBits(InnerLimbBits),
            .Biased  (1'b1)
        ) u_inner (
            .clk_i,
            .valid_i,
            .x_i      (x_i[i*PartBits+:PartBits]),
            .y_i      (y_i[i*PartBits+:PartBits]),
            .product_o(limbs)
        );

        fpgaecc_final_adder #(
            .Limbs    (2 * Parts),
            .LimbBits (InnerLimbBits),
            .GuardBits(InnerGuardBits)
        ) u_adder (
            .clk_i,
            .enable_i(valid_q[Stages-3]),
            .limbs_i (limbs),
            .sum_o   (product)
        );

        for (genvar k = 0; k < 2 * PartLimbs; k++) begin : gen_limb
          assign products[i][j][k] = PartLimbWidth'(product[k*LimbBits+:LimbBits]);
        end
      end else if (i <= j && j < Parts) begin : gen_product
        localparam int Width = PartBits + int'(Fused && j == Parts - 1);
        logic signed [Width:0] x_q;
        logic signed [PartBits:0] y_q;

        always_ff @(posedge clk_i) begin
          if (late_valid) begin
            x_q <= (Width + 1)'(late_x[i*PartBits+:(i == j ? Width : PartBits)])
                - {1'b0, i == j ? Width'(0) : late_x[j*PartBits+:Width]};
            y_q <= {1'b0, late_y[j*PartBits+:PartBits]}
                - {1'b0, i == j ? PartBits'(0) : late_y[i*PartBits+:PartBits]};
          end
        end

        fpgaecc_part_multiplier #(
            .Bits    (PartBits),
            .XBits   (Width),
            .LimbBits(LimbBits),
            .Stages  (PartStages)
        ) u_part (
            .clk_i,
            .enable_i (valid_q[Lag+1+:PartStages]),
            .x_i      (x_q),
            .y_i      (y_q),
            .product_o(products[i][j])
        );
      end else begin : gen_zero
        assign products[i][j] = '{default: '0};
      end
    end
  end

  // What products[i][j] * B^shift puts in limb k. The mask keeps Yosys from taking the index as
  // negative, which silently drops the product.
  function automatic limb_t share(logic [1:0] i, logic [1:0] j, int shift, int k);
    return k < PartLimbs * shift || k >= PartLimbs * (shift + 2) ? '0
        : limb_t'(products[i][j][(k-PartLimbs*shift)&(2*PartLimbs-1)]);
  endfunction

  // Limb k of (1 + B) * sum of x_i y_i B^i.
  function automatic limb_t fold(int k);
    return share(0, 0, 0, k) + share(0, 0, 1, k) + share(1, 1, 1, k) + share(1, 1, 2, k)
        + share(2, 2, 2, k) + share(2, 2, 3, k) + share(3, 3, 3, k) + share(3, 3, 4, k);
  endfunction

  // Limb k of the sum of the products of differences. The bias adds half of its range to each
  // limb, and takes as much from the next.
  function automatic limb_t cross_sum(int k);
    limb_t bias;
    bias = limb_t'(Biased) << (LimbWidth - 1);
    if (k > 0) bias -= limb_t'(Biased) << (LimbWidth - 1 - LimbBits);
    return share(0, 1, 1, k) + share(0, 2, 2, k) + share(0, 3, 3, k) + share(1, 2, 3, k)
        + share(1, 3, 4, k) + share(2, 3, 5, k) + bias;
  endfunction

  limb_t folded[FoldedLimbs], crossed[Limbs];

  for (genvar k = 0; k < Limbs; k++) begin : gen_limb
    localparam bit HasLow = k < FoldedLimbs;
    localparam bit HasHigh = Parts == 4 && k >= 2 * PartLimbs;

    if (TwoSumStages) begin : gen_register
      always_ff @(posedge clk_i) if (valid_q[LastStage-1]) crossed[k] <= cross_sum(k);
      if (HasLow) begin : gen_low
        always_ff @(posedge clk_i) if (valid_q[LastStage-1]) folded[k] <= fold(k);
      end
    end else begin : gen_wire
      always_comb crossed[k] = cross_sum(k);
      if (HasLow) begin : gen_low
        always_comb folded[k] = fold(k);
      end
    end

    logic signed [OutBits-1:0] sum;

    assign sum = OutBits'(crossed[k]) + (HasLow ? OutBits'(folded[HasLow ? k : 0]) : '0)
        + (HasHigh ? OutBits'(folded[HasHigh ? k-2*PartLimbs : 0]) : '0);

    if (SumBits == 0) begin : gen_held
      always_ff @(posedge clk_i) if (valid_q[LastStage]) product_o[k] <= sum;
    end else begin : gen_open
      assign product_o[k] = sum;
    end
  end

endmodule
