// SPDX-License-Identifier: MIT

// Sends out the words of each HighPass on consecutive cycles.
//
// The top digit comes straight from the resolver: at once if it is the only one, and otherwise two
// cycles later, after the others, which wait in a RAM. The reducer's words go out here too.
module fpgaecc_answer_port
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_karatsuba_pkg::*;
#(
    parameter  bit  Narrow  = 1'b0,
    localparam type digit_t = logic [digit_bits(Narrow)-1:0]
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        tag_valid_i,
    input  lane_t       tag_lane_i,
    input  tag_t        tag_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  step_t       early_i,     // a step three cycles before its digits
    input  step_t       before_i,    // one cycle before
    input  step_t       step_i,      // with them
    /* verilator lint_on UNUSEDSIGNAL */
    input  digit_t      low_i,
    input  digit_t      high_i,
    input  word_t       reduced_i,   // ReducerStages cycles after step_i
    input  logic        scrub_i,     // only while low_i is zero and no word waits
    input  word_index_t scrub_index_i,
    output logic        answered_o,  // this lane's last response comes next
    output lane_t       lane_o,
    output response_t   response_o,
    output word_t       product_o
);

  (* ram_style = "distributed" *) tag_t tags[Lanes];
  digit_t [int'(Narrow):0] word;
  logic one_word, more_words, reduces, stores;
  logic [ResponseLead:1] is_top_q;
  logic [ReducerStages:1] is_reduced_q;
  word_index_t [ResponseLead:1] index_q;

  assign one_word = !Narrow && early_i.valid && early_i.answers && early_i.first;
  assign more_words = before_i.valid && before_i.answers && !before_i.first;
  assign reduces = reduction_of(step_i) != ReduceByPasses;
  assign answered_o = one_word || reduces || more_words && before_i.last;
  assign lane_o = one_word ? early_i.pass.lane : reduces ? step_i.pass.lane : before_i.pass.lane;
  assign stores = step_i.valid && step_i.pass.phase == HighPass && !step_i.rounds;
  assign product_o = is_reduced_q[ReducerStages] ? reduced_i : word;

  for (genvar half = 0; half <= Narrow; half++) begin : gen_half
    (* ram_style = "distributed" *) digit_t digits[MaxWords];

    assign word[half] = half == Narrow && is_top_q[ResponseLead] ? high_i
        : digits[index_q[ResponseLead]];

    // A column's last write is the one with its digit.
    always_ff @(posedge clk_i) begin
      if (stores && step_i.half == half || scrub_i) begin
        digits[stores ? step_i.index : scrub_index_i] <= low_i;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (tag_valid_i) tags[tag_lane_i] <= tag_i;

    response_o <= '{
        valid: rst_ni && (one_word || reduces || more_words),
        last: answered_o,
        tag: tags[lane_o],
        index: response_o.valid && !response_o.last ? response_o.index + 1'b1 : '0
    };
    is_top_q <= {is_top_q[ResponseLead-1:1], response_o.last};
    is_reduced_q <= {is_reduced_q[ReducerStages-1:1], reduces};
    index_q <= {index_q[ResponseLead-1:1], response_o.index};
    // A reset keeps these out of shift-register LUTs, whose outputs are slow.
    if (!rst_ni) {is_top_q, is_reduced_q, index_q} <= '0;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      one_lane_answers_at_a_time: assert ($onehot0({one_word, reduces, more_words}))
      else $error("an answer would lose a word");
      scrub_writes_a_zero: assert (!scrub_i || !stores && low_i == '0)
      else $error("a word of a product would stay in the RAM");
    end
  end
`endif

endmodule
