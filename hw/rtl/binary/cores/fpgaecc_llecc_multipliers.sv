// SPDX-License-Identifier: MIT

// LLECC's three multipliers, which do a ladder step in two cycles (Khan and Benaissa, 2017). From
// outside they are one fpgaecc_gf2_segmented_multiplier with more modes.
//
//   Multiply        a_i * b_i
//   LadderStart     the points become infinity, and (a_i * b_i : 1) as the sum
//   LadderCross     s = X1 Z2        t = X2 Z1      U = X Z   of the point that swap_i picks
//   LadderCombine   x (s + t)^2      s t            b Z^4     with a_i = x and b_i = b
//   Take...         a coordinate, after LadderCombine or LadderStart
//
// Each new X is a sum of products that is never stored: it goes on into the next LadderCross.
module fpgaecc_llecc_multipliers
  import fpgaecc_binary_isa_pkg::*;
#(
    parameter int         M          = 163,
    parameter logic [M:0] Polynomial = '0,
    parameter int         Width      = 15
) (
    input  logic         clk_i,
    input  logic         wipe_i,
    input  logic         load_i,
    input  mode_e        mode_i,
    input  logic         swap_i,
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] b_i,
    input  logic         read_i,
    output logic [M-1:0] product_o
);

  typedef logic [M-1:0] element_t;

  // The squarers, by what they give.
  localparam int TwiceZ = 0, SumZ = 1, NewSumZ = 2, X2 = 3, X4 = 4, Z2 = 5, Z4 = 6, Squarers = 7;

  element_t twice_u_q, sum_u_q, this_x_q, this_z_q;
  element_t products[3], twice_x, sum, this_x, this_z;
  element_t lefts[3], rights[3];
  element_t roots[Squarers]  /* verilator split_var */;
  element_t squares[Squarers]  /* verilator split_var */;
  mode_e mode_q;
  logic active, starts, crosses, steps;

  assign active  = load_i || read_i;
  assign starts  = load_i && mode_i == LadderStart;
  assign crosses = mode_i == LadderCross;
  assign steps   = mode_i inside {LadderCross, LadderCombine};

  assign twice_x = products[2] ^ squares[X4];
  assign sum     = products[0] ^ products[1];  // the sum's X in LadderCross, its U in LadderCombine
  assign this_x  = swap_i ? sum : twice_x;
  assign this_z  = swap_i ? squares[SumZ] : squares[TwiceZ];

  assign roots[TwiceZ]  = twice_u_q;
  assign roots[SumZ]    = sum_u_q;
  assign roots[NewSumZ] = sum;
  assign roots[X2]      = this_x_q;
  assign roots[X4]      = squares[X2];
  assign roots[Z2]      = this_z_q;
  assign roots[Z4]      = squares[Z2];

  for (genvar n = 0; n < Squarers; n++) begin : gen_squarer
    fpgaecc_gf2_squarer #(
        .M(M),
        .Polynomial(Polynomial)
    ) u_squarer (
        .enable_i(active),
        .value_i (roots[n]),
        .square_o(squares[n])
    );
  end

  assign lefts[0]  = crosses ? twice_x : a_i;
  assign rights[0] = crosses ? squares[SumZ] : steps ? squares[NewSumZ] : b_i;
  assign lefts[1]  = crosses ? sum : products[0];
  assign rights[1] = crosses ? squares[TwiceZ] : products[1];
  assign lefts[2]  = crosses ? this_x : b_i;
  assign rights[2] = crosses ? this_z : squares[Z4];

  for (genvar n = 0; n < 3; n++) begin : gen_multiplier
    fpgaecc_gf2_segmented_multiplier #(
        .M(M),
        .Polynomial(Polynomial),
        .Width(Width)
    ) u_multiplier (
        .clk_i,
        .clear_i  (wipe_i || n > 0 && starts),
        .load_i   (load_i && (steps || n == 0 && mode_i inside {Multiply, LadderStart})),
        .a_i      (lefts[n]),
        .b_i      (rights[n]),
        .read_i   (active),
        .product_o(products[n])
    );
  end

  always_ff @(posedge clk_i) begin
    if (load_i) mode_q <= mode_i;
    if (load_i && crosses) begin
      this_x_q <= this_x;
      this_z_q <= this_z;
    end
    if (load_i && mode_i == LadderCombine) begin
      sum_u_q   <= sum;
      twice_u_q <= products[2];
    end
    if (wipe_i || starts) begin
      this_x_q  <= element_t'(!wipe_i);
      this_z_q  <= '0;
      sum_u_q   <= element_t'(!wipe_i);
      twice_u_q <= '0;
    end
  end

  always_comb begin
    case (mode_q)
      TakeTwiceX: product_o = twice_x;
      TakeSumX: product_o = sum;
      TakeTwiceU: product_o = twice_u_q;
      TakeSumU: product_o = sum_u_q;
      default: product_o = products[0];
    endcase
  end

`ifndef SYNTHESIS
  logic was_wiped_q = 1'b0;

  always @(posedge clk_i) begin
    if (wipe_i) was_wiped_q <= 1'b1;
    if (was_wiped_q && !wipe_i) begin
      cross_begins_a_step:
      assert (!(load_i && crosses) || mode_q inside {LadderStart, LadderCombine})
      else $error("the products that it takes for the points would be others");
      combine_ends_a_step:
      assert (!(load_i && mode_i == LadderCombine) || mode_q inside {LadderStart, LadderCross})
      else $error("the products that it takes for s and t would be others");
      take_follows_a_whole_step:
      assert (!(load_i && mode_i >= TakeTwiceX) || !(mode_q inside {Multiply, LadderCross}))
      else $error("the coordinate would have been overwritten");
    end
  end
`endif

endmodule
