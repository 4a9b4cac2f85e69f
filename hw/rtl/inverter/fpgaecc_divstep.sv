// SPDX-License-Identifier: MIT

// One divstep on numbers that stream through, lowest pieces first, with a delay of one cycle:
//
//   g even:              f, g, d, e  <-  f,  g / 2,       d,  e / 2
//   g odd, delta < 0:                    f,  (g + f) / 2, d,  (e + d) / 2
//   g odd, delta > 0:                    g,  (g - f) / 2, e,  (e - d) / 2
//
// The last column is halved modulo M: M is added first if it is odd. The sums must fit the pieces.
// A number ends where the next begins, so lowest_i must also follow the last. Zeros with lowest_i
// clear every register. All of them are data.
module fpgaecc_divstep
  import fpgaecc_inverter_pkg::*;
(
    input  logic    clk_i,
    input  logic    enable_i,
    input  logic    lowest_i,          // the inputs are the lowest pieces
    input  logic    delta_positive_i,  // with lowest_i
    input  column_t column_i,
    input  piece_t  modulus_i,
    output column_t column_o,
    output piece_t  modulus_o
);

  // The lowest pieces decide these for the whole number.
  typedef struct packed {logic odd, swap, add_modulus;} choice_t;
  typedef struct packed {logic g, e, modulus;} carries_t;

  choice_t choice_q;
  carries_t carries_q;
  piece_t f_q, d_q;
  logic [PieceBits-1:1] g_sum_q, e_sum_q;

  // {carry, sum}. As a difference, it makes Yosys give `a` to the carry chain, so that the logic
  // before `b` shares the adder's LUTs.
  function automatic logic [PieceBits:0] add(piece_t a, piece_t b, logic carry);
    return (PieceBits + 1)'(({1'b0, a, carry} - {1'b1, ~b, 1'b1}) >> 1);
  endfunction

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      automatic choice_t choice = choice_q;
      automatic carries_t carries = carries_q;
      automatic piece_t odd, swap, e_sum;
      /* verilator lint_off UNUSEDSIGNAL */
      automatic piece_t g_sum, even_sum;  // bit 0 leaves in this cycle, as a top bit
      /* verilator lint_on UNUSEDSIGNAL */

      if (lowest_i) begin
        choice.odd = column_i.g[0];
        choice.swap = column_i.g[0] && delta_positive_i;
        choice.add_modulus = column_i.e[0] ^ (column_i.g[0] && column_i.d[0]);
        carries = '{g: choice.swap, e: choice.swap, modulus: 1'b0};
      end
      odd = {PieceBits{choice.odd}};
      swap = {PieceBits{choice.swap}};
      {carries.g, g_sum} = add(column_i.g, odd & (column_i.f ^ swap), carries.g);
      {carries.e, e_sum} = add(column_i.e, odd & (column_i.d ^ swap), carries.e);
      {carries.modulus, even_sum} =
          add(e_sum, {PieceBits{choice.add_modulus}} & modulus_i, carries.modulus);

      choice_q <= choice;
      carries_q <= carries;
      f_q <= choice.swap ? column_i.g : column_i.f;
      d_q <= choice.swap ? column_i.e : column_i.d;
      g_sum_q <= g_sum[PieceBits-1:1];
      e_sum_q <= even_sum[PieceBits-1:1];
      modulus_o <= modulus_i;
    end
  end

  // The top bit of a halved piece is the sign, or else bit 0 of the sum that is now being made.
  // That needs no top bit of the inputs, so no path runs through two stages' top bits.
  logic g_top, e_top;

  assign g_top = lowest_i ? g_sum_q[PieceBits-1]
      : column_i.g[0] ^ (choice_q.odd && column_i.f[0] != choice_q.swap) ^ carries_q.g;
  assign e_top = lowest_i ? e_sum_q[PieceBits-1]
      : column_i.e[0] ^ (choice_q.odd && column_i.d[0] != choice_q.swap) ^ carries_q.e
        ^ (choice_q.add_modulus && modulus_i[0]) ^ carries_q.modulus;
  assign column_o = '{f: f_q, g: {g_top, g_sum_q}, d: d_q, e: {e_top, e_sum_q}};

endmodule
