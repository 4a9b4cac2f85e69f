// SPDX-License-Identifier: MIT

// (x - x_less) * (y - y_less) in redundant limbs, three cycles later, subtractions included.
//
// It subtracts tile by tile, with no borrow between tiles. That is quick enough to share a cycle
// with the multiplication, but gives every tile a sign, and so costs more LUTs than
// fpgaecc_part_multiplier. A limb is in (-0.01 L, 4 L); the top one is within 2.01 L of zero.
module fpgaecc_fused_part_multiplier
  import fpgaecc_tiling_pkg::*;
#(
    parameter  int XBits     = 68,    // or 69
    parameter  bit Subtracts = 1'b1,  // otherwise x_less_i and y_less_i count as zero
    localparam int LimbBits  = 2 * TileYBits,
    localparam int YBits     = 2 * LimbBits,
    localparam int Limbs     = 4,
    localparam int LimbWidth = LimbBits + part_guard_bits(YBits)
) (
    input  logic                        clk_i,
    input  logic        [          2:0] enable_i,         // one bit for each stage
    input  logic        [    XBits-1:0] x_i,
    input  logic        [    XBits-1:0] x_less_i,
    input  logic        [    YBits-1:0] y_i,
    input  logic        [    YBits-1:0] y_less_i,
    output logic signed [LimbWidth-1:0] product_o[Limbs]
);

  localparam int Columns = x_tiles(XBits);
  localparam int Rows = y_pairs(YBits);

  function automatic int tile_bits(int i);
    return i < Columns - 1 ? TileXBits : XBits - TileXBits * i;
  endfunction

  function automatic logic signed [TileYBits:0] y_tile(int n);
    return {1'b0, y_i[n*TileYBits+:TileYBits]}
        - {1'b0, Subtracts ? y_less_i[n*TileYBits+:TileYBits] : TileYBits'(0)};
  endfunction

  // Pair (i, j) is two cascaded DSP blocks, and weighs 2^(24i + 34j).
  for (genvar i = 0; i < Columns; i++) begin : gen_x
    localparam int Bits = tile_bits(i);
    // Registers wider than their products would keep the addition out of the DSP block.
    localparam int Width = Bits + TileYBits + (Subtracts ? 2 : 0);
    logic signed [Bits:0] x_tile;

    assign x_tile = {1'b0, x_i[TileXBits*i+:Bits]}
        - {1'b0, Subtracts ? x_less_i[TileXBits*i+:Bits] : Bits'(0)};

    for (genvar j = 0; j < Rows; j++) begin : gen_y
      logic [Width-1:0] lower_q, upper_q, high_q;
      logic [TileYBits-1:0] low_q;
      logic signed [63:0] pair;

      if (Subtracts) begin : gen_signed
        always_ff @(posedge clk_i) begin
          if (enable_i[0]) lower_q <= x_tile * y_tile(2 * j);
          if (enable_i[0]) upper_q <= x_tile * y_tile(2 * j + 1);
          if (enable_i[1]) high_q <= $signed(upper_q) + Width'($signed(lower_q[Width-1:TileYBits]));
        end
        assign pair = 64'($signed({high_q, low_q}));
      end else begin : gen_unsigned
        always_ff @(posedge clk_i) begin
          if (enable_i[0]) lower_q <= $unsigned(x_tile) * $unsigned(y_tile(2 * j));
          if (enable_i[0]) upper_q <= $unsigned(x_tile) * $unsigned(y_tile(2 * j + 1));
          if (enable_i[1]) high_q <= upper_q + Width'(lower_q[Width-1:TileYBits]);
        end
        assign pair = 64'({high_q, low_q});
      end

      always_ff @(posedge clk_i) if (enable_i[1]) low_q <= lower_q[TileYBits-1:0];
    end
  end

  // The limb that holds the top of a pair's magnitude takes its sign too.
  for (genvar k = 0; k < Limbs; k++) begin : gen_limb
    for (genvar n = 0; n < Columns * Rows; n++) begin : gen_pair
      localparam int I = n / Rows, J = n % Rows;
      // How many of the pair's bits lie under the limb, and how many do not.
      localparam int Below = (k - J) * LimbBits - TileXBits * I;
      localparam int Rest = tile_bits(I) + LimbBits - Below;
      localparam bit HasTop = k == Limbs - 1 || Rest <= LimbBits;
      logic [LimbWidth-1:0] slice, total;

      if (Below <= -LimbBits || Rest <= 0) begin : gen_none
        assign slice = '0;
      end else begin : gen_some
        localparam int Kept = HasTop ? LimbWidth : LimbBits;
        logic [Kept-1:0] kept;

        assign kept = Kept'(Below >= 0 ? gen_x[I].gen_y[J].pair >>> Below
            : gen_x[I].gen_y[J].pair <<< -Below);
        assign slice = LimbWidth'(kept);
      end

      if (n == 0) begin : gen_first
        assign total = slice;
      end else begin : gen_next
        assign total = gen_pair[n-1].total + slice;
      end
    end

    always_ff @(posedge clk_i) if (enable_i[2]) product_o[k] <= gen_pair[Columns*Rows-1].total;
  end

endmodule
