// SPDX-License-Identifier: MIT

// The multiplier interface of fpgaecc_montgomery_pkg on the Karatsuba multiplier: word-serial
// Montgomery multiplication with R = 2^(WordBits * words), up to Lanes of them interleaved.
//
// To erase, it closes to new work, lets the lanes drain, and zeroes the part of them that was used.
module fpgaecc_karatsuba_montgomery
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_karatsuba_pkg::*;
#(
    parameter bit Deep = 1'b0  // DFP instead of FP
) (
    input  logic       clk_i,
    input  logic       rst_ni,
    output logic [4:0] capacity_o,
    input  length_t    length_i,
    output length_t    radix_o,
    input  request_t   request_i,
    input  word_t      a_i,
    input  word_t      b_i,
    output response_t  response_o,
    output word_t      product_o,
    output logic       modulus_ready_o,
    output tag_t       modulus_tag_o,
    output logic       busy_o
);

  word_index_t last_index_q;

  always_ff @(posedge clk_i) last_index_q <= last_word(length_i);

  assign radix_o = bits_of_words(last_index_q);

  // Requests and their lanes.

  /* verilator lint_off UNUSEDSIGNAL */
  request_t arriving_q, request_q;  // last_index says all that this multiplier needs of the length
  /* verilator lint_on UNUSEDSIGNAL */
  word_t a_q, b_q;  // zero between requests, for the eraser
  logic [Lanes-1:0] busy_q;
  lane_t free_lane, lane_q, scrub_lane, result_lane;
  word_index_t scrub_index, result_index;
  tag_t tags[Lanes];
  logic takes_lane, opens, erasing, erased, scrub, result_valid, result_last;

  assign takes_lane = arriving_q.valid && !arriving_q.set_modulus && arriving_q.index == 0;
  assign opens = request_q.valid && request_q.index == 0;

  always_comb begin
    free_lane = '0;
    for (int lane = Lanes - 1; lane >= 0; lane--) if (!busy_q[lane]) free_lane = lane_t'(lane);
  end

  always_ff @(posedge clk_i) begin
    arriving_q <= request_i;
    request_q <= arriving_q;
    a_q <= arriving_q.valid ? a_i : '0;
    b_q <= arriving_q.valid ? b_i : '0;
    if (takes_lane) begin
      lane_q <= free_lane;
      busy_q[free_lane] <= 1'b1;
    end
    if (result_valid && result_last) busy_q[result_lane] <= 1'b0;
    if (opens && !request_q.set_modulus) tags[lane_q] <= request_q.tag;

    if (!rst_ni) begin
      {arriving_q.valid, request_q.valid} <= '0;
      busy_q <= '0;
    end
  end

  fpgaecc_lane_eraser u_eraser (
      .clk_i,
      .rst_ni,
      .multiplies_i(opens && !request_q.set_modulus),
      .last_index_i(request_q.last_index),
      .start_i     (opens && request_q.erase),
      .quiet_i     (busy_q == '0 && !arriving_q.valid),
      .erasing_o   (erasing),
      .scrub_o     (scrub),
      .lane_o      (scrub_lane),
      .index_o     (scrub_index),
      .done_o      (erased)
  );

  assign capacity_o = erasing ? '0 : 5'(Lanes);

  // Each modulus's -1 / M.

  (* ram_style = "distributed" *) word_t inverses[MaxModuli];
  word_t inverse;
  modulus_id_t inverting_q;
  logic inverted;

  // The inverse of zero is ready long before the lanes are erased.
  assign modulus_ready_o = inverted && !erasing || erased;

  fpgaecc_word_inverter #(
      .Bits(WordBits)
  ) u_inverter (
      .clk_i,
      .rst_ni,
      .start_i  (opens && request_q.set_modulus),
      .m_i      (b_q),
      .done_o   (inverted),
      .inverse_o(inverse)
  );

  always_ff @(posedge clk_i) begin
    if (opens && request_q.set_modulus) begin
      inverting_q   <= request_q.modulus;
      modulus_tag_o <= request_q.tag;
    end
    if (inverted) inverses[inverting_q] <= inverse;
  end

  // The pipeline. A step's operands are read in stage 0 and chosen in stage 1.

  localparam int MultiplyStage = 2;
  localparam int ProductLatency = Deep ? 9 : 6;
  localparam int ProductStage = MultiplyStage + ProductLatency;

  step_t step, steps_q[1:ProductStage];
  pass_t next_pass;
  word_index_t index;
  logic reduces, reduces_q;

  // A pass queued at ProductStage reaches stage 1 just after the word that it waits for is stored.
  always_comb begin
    next_pass = steps_q[ProductStage].pass;
    next_pass.quotient = !next_pass.quotient;
    if (next_pass.quotient) begin
      next_pass.first_pass = 1'b0;
      next_pass.last_pass = next_pass.row == next_pass.last_index;
      next_pass.row = next_pass.row + 1'b1;
    end
  end

  fpgaecc_pass_scheduler u_scheduler (
      .clk_i,
      .rst_ni,
      .start_i(opens && !request_q.set_modulus),
      .start_pass_i(pass_t'{
          lane: lane_q,
          modulus: request_q.modulus,
          last_index: request_q.last_index,
          first_pass: 1'b1,
          default: '0
      }),
      .resume_i(steps_q[ProductStage].valid && steps_q[ProductStage].feeds_back),
      .resume_pass_i(next_pass),
      .step_o(step),
      .reduces_o(reduces),
      .index_o(index)
  );

  word_t a_word, b_or_m_word, x_q, y_q, feedback, result;
  (* ram_style = "distributed" *) word_t fed_back[2*Lanes];  // each lane's T[0] and q
  product_limb_t product[2*Limbs];
  logic feedback_valid, feedback_is_q;
  lane_t feedback_lane;
  word_t [ResponseLead-1:0] results_q;

  assign busy_o = steps_q[MultiplyStage].valid;

  fpgaecc_block_ram #(
      .Width(WordBits),
      .Depth(Lanes * MaxWords)
  ) u_a (
      .clk_i,
      .write_i        (request_q.valid ? !request_q.set_modulus : scrub),
      .write_address_i(request_q.valid ? {lane_q, request_q.index} : {scrub_lane, scrub_index}),
      .write_data_i   (a_q),
      .read_i         (step.valid && !reduces),
      .read_address_i ({step.pass.lane, step.pass.row}),
      .read_data_o    (a_word)
  );

  fpgaecc_block_ram #(
      .Width(WordBits),
      .Depth((Lanes + MaxModuli) * MaxWords)
  ) u_b_and_moduli (
      .clk_i,
      .write_i(request_q.valid || scrub),
      .write_address_i(!request_q.valid ? {1'b0, scrub_lane, scrub_index}
          : {request_q.set_modulus, request_q.set_modulus ? request_q.modulus : lane_q,
             request_q.index}),
      .write_data_i(b_q),
      .read_i(step.valid),
      .read_address_i({reduces, reduces ? step.pass.modulus : step.pass.lane, index}),
      .read_data_o(b_or_m_word)
  );

  always_ff @(posedge clk_i) begin
    reduces_q  <= reduces;
    steps_q[1] <= step;
    for (int stage = 2; stage <= ProductStage; stage++) steps_q[stage] <= steps_q[stage-1];
    if (!rst_ni) for (int stage = 1; stage <= ProductStage; stage++) steps_q[stage].valid <= 1'b0;

    if (steps_q[1].valid) begin
      x_q <= reduces_q ? fed_back[{steps_q[1].pass.lane, !steps_q[1].pass.quotient}] : a_word;
      y_q <= steps_q[1].pass.quotient ? inverses[steps_q[1].pass.modulus] : b_or_m_word;
    end
    if (feedback_valid || scrub) begin
      fed_back[feedback_valid ? {feedback_lane, feedback_is_q} : {scrub_lane, scrub_index[0]}]
          <= feedback;
    end

    response_o <= '{
        valid: rst_ni && result_valid,
        last: result_last,
        tag: tags[result_lane],
        index: result_index
    };
    {product_o, results_q} <= {results_q, result};
  end

  fpgaecc_karatsuba #(
      .Bits    (WordBits),
      .Deep    (Deep),
      .Stages  (ProductLatency),
      .LimbBits(LimbBits)
  ) u_karatsuba (
      .clk_i,
      .valid_i  (steps_q[MultiplyStage].valid),
      .x_i      (x_q),
      .y_i      (y_q),
      .product_o(product)
  );

  fpgaecc_column_accumulator u_accumulator (
      .clk_i,
      .rst_ni,
      .step_i          (steps_q[ProductStage-2]),
      .product_i       (product),
      .scrub_i         (scrub),
      .scrub_lane_i    (scrub_lane),
      .scrub_index_i   (scrub_index),
      .feedback_valid_o(feedback_valid),
      .feedback_lane_o (feedback_lane),
      .feedback_is_q_o (feedback_is_q),
      .feedback_o      (feedback),
      .result_valid_o  (result_valid),
      .result_last_o   (result_last),
      .result_lane_o   (result_lane),
      .result_index_o  (result_index),
      .result_o        (result)
  );

endmodule
