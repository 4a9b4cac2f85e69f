// SPDX-License-Identifier: MIT

// Asserts the handshakes of fpgaecc_montgomery_pkg, on the caller's side and on the multiplier's. Its
// ports have the multiplier's names. Only simulations instantiate it.
module fpgaecc_multiplier_checker
  import fpgaecc_montgomery_pkg::*;
(
    input logic       clk_i,
    input logic       rst_ni,
    input logic [4:0] capacity_o,
    input request_t   request_i,
    input response_t  response_o,
    input logic       modulus_ready_o
);

`ifndef SYNTHESIS
  request_t due_request_q;  // valid if a request is under way: what its next cycle must be
  response_t due_response_q;
  logic [4:0] unanswered_q;
  logic owes_modulus_q;

  always @(posedge clk_i) begin
    automatic logic begins = request_i.valid && !due_request_q.valid;
    automatic logic multiplies = begins && !request_i.set_modulus;
    automatic logic sets_modulus = begins && request_i.set_modulus;

    due_request_q <= request_i;
    due_request_q.valid <= request_i.valid && request_i.index != request_i.last_index;
    due_request_q.index <= request_i.index + 1'b1;
    due_response_q <= response_o;
    due_response_q.valid <= response_o.valid && !response_o.last;
    due_response_q.index <= response_o.index + 1'b1;
    unanswered_q <= unanswered_q + 5'(multiplies) - 5'(response_o.valid && response_o.last);
    owes_modulus_q <= sets_modulus || owes_modulus_q && !modulus_ready_o;

    if (rst_ni) begin
      if (begins) begin
        request_begins_at_word_0: assert (request_i.index == '0);
        request_has_the_words_of_its_length:
        assert (request_i.last_index == last_word(request_i.length));
        fold_is_of_one_word: assert (!request_i.fold || request_i.last_index == '0);
      end
      request_goes_on: assert (!due_request_q.valid || request_i == due_request_q);
      capacity_is_kept: assert (!multiplies || unanswered_q < capacity_o);
      one_modulus_at_a_time: assert (!sets_modulus || !owes_modulus_q || modulus_ready_o);

      if (due_response_q.valid) begin
        response_goes_on:
        assert ({response_o.valid, 1'b0, response_o.tag, response_o.index} == due_response_q);
      end else if (response_o.valid) begin
        response_begins_at_word_0: assert (response_o.index == '0);
        response_has_a_request: assert (unanswered_q != '0);
      end
      modulus_is_ready_on_request: assert (!modulus_ready_o || owes_modulus_q);
    end else begin
      {due_request_q.valid, due_response_q.valid, unanswered_q, owes_modulus_q} <= '0;
    end
  end
`endif

endmodule
