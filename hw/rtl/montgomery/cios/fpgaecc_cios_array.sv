// SPDX-License-Identifier: MIT

// The systolic CIOS array of Mrabet et al. (2016), for s = Words words of Width bits.
//
// Row i of the algorithm starts in cycle 3i. Its word j is in an alpha cell in cycle 3i + j, and
// on the next cycle in the beta cell (j = 0) or a gamma cell. So each of those cells serves three
// neighbouring words, one in each of the three states, and T exists only between the cells.
//
// With R = 2^(Words * Width) it computes result * R + low = a * b + q * p + addend + initial,
// where q makes low zero. That is Montgomery's product if the last two terms are zero. They and
// replays_i, which takes q from outside, let the array work on one block of longer numbers.
// An initial value below 2 R gives a result below 2 R.
//
// done_o rises with clock edge 4s + 1, counting the one that takes start_i, and the next start may
// come with it. The operands must hold from the cycle after start_i until then, but for initial_i,
// which is read before result_o changes.
module fpgaecc_cios_array #(
    parameter int Words = 16,
    parameter int Width = 16
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic                        start_i,
    input  logic [Words-1:0][Width-1:0] a_i,
    input  logic [Words-1:0][Width-1:0] b_i,
    input  logic [Words-1:0][Width-1:0] p_i,
    input  logic [Width-1:0]            p_inverse_i,  // -1 / p mod 2^Width
    input  logic [Words-1:0][Width-1:0] addend_i,
    input  logic [Words:0][Width-1:0]   initial_i,
    input  logic                        replays_i,
    input  logic [Width-1:0]            m_i,          // q's next word, due 2 cycles after row_o
    output logic                        row_o,        // the next words of q and low are ready
    output logic [Width-1:0]            m_o,
    output logic [Width-1:0]            low_o,
    output logic                        done_o,
    output logic [Words:0][Width-1:0]   result_o
);

  localparam int States = 3;
  localparam int Alphas = (Words + States - 1) / States;  // cell k has words 3k to 3k + 2
  localparam int Gammas = (Words + States - 2) / States;  // and here 3k + 1 to 3k + 3
  localparam int LastCycle = 4 * Words - 1;

  if (Words < 2 || Width < 2) begin : gen_bad_size
    $error("fpgaecc_cios_array: Words and Width must be at least 2");
  end

  typedef logic [Width-1:0] digit_t;
  typedef logic [$clog2(LastCycle/States+1)-1:0] row_t;

  // The cycle is States * row_q + state_q. Cells compute nonsense before their first row and
  // after their last, and nothing reads it.

  row_t row_q;
  logic [$clog2(Words)-1:0] input_row;
  logic [1:0] state_q;
  logic running_q, has_row, ends;

  assign has_row = {1'b0, row_q} < ($bits(row_t) + 1)'(Words);
  assign input_row = has_row ? $bits(input_row)'(row_q) : '0;
  assign ends = row_q == row_t'(LastCycle / States) && state_q == 2'(LastCycle % States);
  assign row_o = running_q && has_row && state_q == 2;

  always_ff @(posedge clk_i) begin
    running_q <= rst_ni && (start_i || running_q && !ends);
    done_o    <= rst_ni && running_q && ends;
    state_q   <= running_q && !ends && state_q != 2 ? state_q + 1'b1 : '0;
    row_q     <= running_q && !ends ? row_q + row_t'(state_q == 2) : '0;
  end

  function automatic digit_t by_state(logic [1:0] state, digit_t in_0, digit_t in_1, digit_t in_2);
    return state[1] ? in_2 : state[0] ? in_1 : in_0;
  endfunction

  // The last cell of a chain may have fewer than three words. It repeats the top one.
  function automatic int word(int j);
    return j < Words ? j : Words - 1;
  endfunction

  digit_t alpha_s[Alphas], alpha_c[Alphas], gamma_s[Gammas], gamma_c[Gammas];
  digit_t beta_c, below_top, top;

  // Word j of T is at gen_word[j].t in cycle 3i + j, for row i to read.
  for (genvar j = 0; j < Words; j++) begin : gen_word
    digit_t t;

    if (j < Words - 1) begin : gen_low
      assign t = gamma_s[j/States];
    end else begin : gen_high
      assign t = below_top;
    end

    always_ff @(posedge clk_i) begin
      if (row_q == row_t'(Words + j / States) && state_q == 2'(j % States)) result_o[j] <= t;
    end
  end

  always_ff @(posedge clk_i) if (ends) result_o[Words] <= top;

  for (genvar k = 0; k < Alphas; k++) begin : gen_alpha
    localparam int J0 = States * k, J1 = word(J0 + 1), J2 = word(J0 + 2);
    digit_t a, chained_c;

    if (k == 0) begin : gen_first
      assign a = a_i[input_row];
      assign chained_c = addend_i[input_row];
    end else begin : gen_next
      always_ff @(posedge clk_i) if (state_q == 2) a <= gen_alpha[k-1].a;
      assign chained_c = alpha_c[k-1];
    end

    fpgaecc_cios_product_cell #(
        .Width(Width)
    ) u_alpha (
        .clk_i,
        .enable_i(running_q),
        .x_i(a),
        .y_i(by_state(state_q, b_i[J0], b_i[J1], b_i[J2])),
        .s_i(row_q == row_t'(k) ? by_state(state_q, initial_i[J0], initial_i[J1], initial_i[J2])
            : by_state(state_q, gen_word[J0].t, gen_word[J1].t, gen_word[J2].t)),
        .c_i(state_q == 0 ? chained_c : alpha_c[k]),
        .s_o(alpha_s[k]),
        .c_o(alpha_c[k])
    );
  end

  fpgaecc_cios_beta_cell #(
      .Width(Width)
  ) u_beta (
      .clk_i,
      .enable_i(state_q == 1),
      .s_i     (alpha_s[0]),
      .p_i     (p_i[0]),
      .p_inverse_i,
      .replays_i,
      .m_i,
      .m_o,
      .s_o     (low_o),
      .c_o     (beta_c)
  );

  // A gamma cell starts each row in state 2.
  for (genvar k = 0; k < Gammas; k++) begin : gen_gamma
    localparam int J0 = States * k + 1, J1 = word(J0 + 1), J2 = word(J0 + 2);
    digit_t m, chained_c;

    if (k == 0) begin : gen_first
      assign m = m_o;
      assign chained_c = beta_c;
    end else begin : gen_next
      always_ff @(posedge clk_i) if (state_q == 1) m <= gen_gamma[k-1].m;
      assign chained_c = gamma_c[k-1];
    end

    fpgaecc_cios_product_cell #(
        .Width(Width)
    ) u_gamma (
        .clk_i,
        .enable_i(running_q),
        .x_i     (m),
        .y_i     (by_state(state_q, p_i[J1], p_i[J2], p_i[J0])),
        .s_i     (state_q == 1 ? alpha_s[J2/States] : alpha_s[k]),
        .c_i     (state_q == 2 ? chained_c : gamma_c[k]),
        .s_o     (gamma_s[k]),
        .c_o     (gamma_c[k])
    );
  end

  fpgaecc_cios_final_cells #(
      .Width(Width)
  ) u_final (
      .clk_i,
      .alpha_enable_i(running_q && state_q == 2'(Words % States)),
      .top_i         (row_q == row_t'(Words / States) ? initial_i[Words] : top),
      .alpha_c_i     (alpha_c[Alphas-1]),
      .gamma_enable_i(running_q && state_q == 2'((Words + 1) % States)),
      .gamma_c_i     (gamma_c[Gammas-1]),
      .below_top_o   (below_top),
      .top_o         (top)
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      starts_only_when_idle_or_ending: assert (!start_i || !running_q || ends);
    end
  end
`endif

endmodule
