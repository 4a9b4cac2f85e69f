// SPDX-License-Identifier: MIT

// Takes a value in [0, 2 M) to [0, M) in one cycle. The result holds until the next valid_i.
module fpgaecc_final_subtractor #(
    parameter int Bits = 256
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            valid_i,
    input  logic [  Bits:0] value_i,
    input  logic [Bits-1:0] m_i,
    output logic            valid_o,
    output logic [Bits-1:0] z_o
);

  logic [Bits-1:0] difference;
  logic no_borrow;

  fpgaecc_wide_adder #(
      .Bits(Bits)
  ) u_subtractor (
      .a_i    (value_i[Bits-1:0]),
      .b_i    (~m_i),
      .carry_i(1'b1),
      .sum_o  (difference),
      .carry_o(no_borrow)
  );

  always_ff @(posedge clk_i) begin
    valid_o <= rst_ni && valid_i;
    if (valid_i) z_o <= value_i[Bits] || no_borrow ? difference : value_i[Bits-1:0];
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      value_is_below_twice_m: assert (!valid_i || value_i < {m_i, 1'b0})
      else $error("one subtraction would leave it at M or above");
    end
  end
`endif

endmodule
