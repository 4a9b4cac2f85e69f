// SPDX-License-Identifier: MIT

// The product of two signed parts, |x| below 2^XBits and |y| below 2^Bits, in redundant limbs, Stages
// cycles later. It is cut into tiles of 24 x 17 bits, one DSP48 each, cascaded in pairs.
//
// In two stages, a pair multiplies and adds in one cycle, so that each register has only one place in
// a DSP48. Vivado may make either M or P of a register that directly follows a multiplier.
//
// With limbs of L = 2^34 and Bits = 68, a limb is in (-0.01 L, 4 L), or the top one within 2.01 L of 0.
module fpgaecc_part_multiplier
  import fpgaecc_tiling_pkg::*;
#(
    parameter  int Bits      = 68,
    parameter  int XBits     = Bits,                            // or one more, in as many tiles
    parameter  int LimbBits  = 34,                              // divides Bits
    parameter  int Stages    = 3,                               // or 2
    localparam int Limbs     = 2 * Bits / LimbBits,
    localparam int LimbWidth = LimbBits + part_guard_bits(Bits)
) (
    input  logic                        clk_i,
    input  logic        [   Stages-1:0] enable_i,          // one bit for each stage
    input  logic signed [      XBits:0] x_i,
    input  logic signed [       Bits:0] y_i,
    output logic signed [LimbWidth-1:0] product_o[Limbs]
);

  localparam int Columns = x_tiles(XBits);
  localparam int Rows = y_pairs(Bits);
  localparam int Diagonals = Columns + Rows - 1;
  localparam int PairBits = TileXBits + 2 * TileYBits;
  localparam int WorkBits = LimbWidth > PairBits ? LimbWidth : PairBits + 1;

  // The bits of pair (i, j), which weighs 2^(24i + 34j). Only the top tile of x and of y has a sign,
  // so a pair with neither is in [0, 2^PairBits).
  function automatic int pair_bits(int i, int j);
    return (i < Columns - 1 ? TileXBits : XBits + 1 - TileXBits * i)
        + (j < Rows - 1 ? 2 * TileYBits : Bits + 1 - 2 * TileYBits * j);
  endfunction

  for (genvar i = 0; i < Columns; i++) begin : gen_x
    localparam bit IsTop = i == Columns - 1;
    localparam int TileBits = IsTop ? XBits + 1 - TileXBits * i : TileXBits + 1;
    logic signed [TileBits-1:0] x_tile;

    assign x_tile = {IsTop && x_i[XBits], x_i[TileXBits*i+:TileBits-1]};

    for (genvar j = 0; j < Rows; j++) begin : gen_y
      localparam int Low = 2 * TileYBits * j;
      localparam int Width = pair_bits(i, j);
      localparam bit HasTwo = Bits - Low > TileYBits;
      localparam int UpperLow = HasTwo ? Low + TileYBits : Low;
      // Registers wider than their products would keep the second addition out of the DSP block.
      localparam int UpperBits = j < Rows - 1 ? TileYBits + 1 : Bits + 1 - UpperLow;
      logic signed [UpperBits-1:0] upper_tile;
      /* verilator lint_off UNUSEDSIGNAL */
      logic signed [TileBits+UpperBits-1:0] upper;  // with an unsigned x_tile, its top bit is spare
      /* verilator lint_on UNUSEDSIGNAL */
      logic [Width-1:0] pair;
      logic signed [WorkBits-1:0] extended;

      assign upper_tile = {j == Rows - 1 && y_i[Bits], y_i[UpperLow+:UpperBits-1]};

      if (Stages == 3) begin : gen_register
        always_ff @(posedge clk_i) if (enable_i[0]) upper <= x_tile * upper_tile;
      end else begin : gen_wire
        assign upper = x_tile * upper_tile;
      end

      if (HasTwo) begin : gen_two
        logic signed [TileYBits:0] lower_tile;
        logic signed [TileBits+TileYBits:0] lower;
        logic signed [TileBits+UpperBits-1:0] high_q;
        logic [TileYBits-1:0] low_q;

        assign lower_tile = {1'b0, y_i[Low+:TileYBits]};
        assign pair = Width'({high_q, low_q});

        if (Stages == 3) begin : gen_register
          always_ff @(posedge clk_i) if (enable_i[0]) lower <= x_tile * lower_tile;
        end else begin : gen_wire
          assign lower = x_tile * lower_tile;
        end

        always_ff @(posedge clk_i) begin
          if (enable_i[Stages-2]) begin
            high_q <= upper + $bits(high_q)'($signed(lower[TileBits+TileYBits:TileYBits]));
            low_q  <= lower[TileYBits-1:0];
          end
        end
      end else begin : gen_one
        always_ff @(posedge clk_i) if (enable_i[Stages-2]) pair <= Width'(upper);
      end

      assign extended = IsTop || j == Rows - 1 ? WorkBits'($signed(pair)) : WorkBits'(pair);
    end
  end

  // Pairs on one diagonal follow each other without overlap, so they share an addend. The limb
  // that holds a pair's top bit takes its sign too.
  for (genvar k = 0; k < Limbs; k++) begin : gen_limb
    for (genvar d = 0; d < Diagonals; d++) begin : gen_diagonal
      logic [LimbWidth-1:0] total;  // of the diagonals so far

      for (genvar j = 0; j < Rows; j++) begin : gen_pair
        localparam int I = d + j + 1 - Rows;
        // How many of the pair's bits lie under the limb, and how many do not.
        localparam int Below = k * LimbBits - TileXBits * I - 2 * TileYBits * j;
        localparam int Rest = pair_bits(I, j) - Below;
        localparam bit HasTop = k == Limbs - 1 || Rest <= LimbBits;
        localparam logic [LimbWidth-1:0] Mask = HasTop ? '1 : LimbWidth'({LimbBits{1'b1}});
        logic [LimbWidth-1:0] slice, addend;

        if (I < 0 || I >= Columns || Below <= -LimbBits || Rest <= 0) begin : gen_none
          assign slice = '0;
        end else if (Below >= 0) begin : gen_down
          assign slice = LimbWidth'(gen_x[I].gen_y[j].extended >>> Below) & Mask;
        end else begin : gen_up
          assign slice = LimbWidth'(gen_x[I].gen_y[j].extended <<< -Below) & Mask;
        end

        if (j == 0) begin : gen_first
          assign addend = slice;
        end else begin : gen_next
          assign addend = gen_pair[j-1].addend | slice;
        end
      end

      if (d == 0) begin : gen_first
        assign total = gen_pair[Rows-1].addend;
      end else begin : gen_next
        assign total = gen_diagonal[d-1].total + gen_pair[Rows-1].addend;
      end
    end

    always_ff @(posedge clk_i) begin
      if (enable_i[Stages-1]) product_o[k] <= gen_diagonal[Diagonals-1].total;
    end
  end

endmodule
