// SPDX-License-Identifier: MIT

// The systolic CIOS Montgomery multiplier, with the final subtraction that its paper leaves out.
//
// start_i takes x and y, which are below M; M and its inverse must hold. At done_o the array has
// x y / 2^Bits mod M, but only below 2 M. One cycle later, at reduced_o, z_o is below M. The next
// start may come with done_o.
module fpgaecc_cios_standalone #(
    parameter  int Bits  = 256,
    parameter  int Words = 16,           // divides Bits
    localparam int Width = Bits / Words
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic             start_i,
    input  logic [ Bits-1:0] x_i,
    input  logic [ Bits-1:0] y_i,
    input  logic [ Bits-1:0] m_i,
    input  logic [Width-1:0] m_inverse_i,  // -1 / M mod 2^Width
    output logic             done_o,
    output logic [   Bits:0] unreduced_o,
    output logic             reduced_o,
    output logic [ Bits-1:0] z_o
);

  if (Bits % Words != 0) begin : gen_bad_words
    $error("fpgaecc_cios_standalone: Words must divide Bits");
  end

  logic [Bits-1:0] x_q, y_q;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [Bits+Width-1:0] result;  // its top word is 0 or 1
  /* verilator lint_on UNUSEDSIGNAL */

  always_ff @(posedge clk_i) if (start_i) {x_q, y_q} <= {x_i, y_i};

  assign unreduced_o = result[Bits:0];

  /* verilator lint_off PINCONNECTEMPTY */
  fpgaecc_cios_array #(
      .Words(Words),
      .Width(Width)
  ) u_array (
      .clk_i,
      .rst_ni,
      .start_i,
      .a_i        (x_q),
      .b_i        (y_q),
      .p_i        (m_i),
      .p_inverse_i(m_inverse_i),
      .addend_i   ('0),
      .initial_i  ('0),
      .replays_i  (1'b0),
      .m_i        ('0),
      .row_o      (),
      .m_o        (),
      .low_o      (),
      .done_o,
      .result_o   (result)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  fpgaecc_final_subtractor #(
      .Bits(Bits)
  ) u_subtractor (
      .clk_i,
      .rst_ni,
      .valid_i(done_o),
      .value_i(unreduced_o),
      .m_i,
      .valid_o(reduced_o),
      .z_o
  );

`ifndef SYNTHESIS
  logic busy_q;

  always @(posedge clk_i) begin
    busy_q <= rst_ni && (start_i || busy_q && !done_o);
    if (rst_ni) begin
      factors_are_below_m: assert (!start_i || x_i < m_i && y_i < m_i)
      else $error("the product might not be reduced");
      inverse_is_that_of_m: assert (!start_i || Width'(m_i[Width-1:0] * m_inverse_i) == '1)
      else $error("the division by R would not be exact");
      m_holds: assert (!busy_q || $stable({m_i, m_inverse_i}))
      else $error("the product would mix two moduli");
    end
  end
`endif

endmodule
