// SPDX-License-Identifier: MIT

// The ADD instruction. With its conditional terms it is the engine's modular adder and subtractor:
// a sum or difference, then the modulus added if that was negative, in the same time either way.
//
// A word asks for the register file's write port as its operands arrive. If it gets the port at
// once, the sum goes straight there; if not, it waits in a queue. It enters the queue either way,
// so that a wipe overwrites every entry.
module fpgaecc_adder
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_prime_pkg::*;
#(
    parameter bit HasXor = 1'b0  // only polynomials need it
) (
    input  logic          clk_i,
    input  logic          rst_ni,
    output logic          ready_o,
    input  addition_t     addition_i,  // a cycle before its operands
    input  word_t         a_i,
    input  word_t         b_i,
    output flags_update_t flags_o,
    output write_t        write_o,
    input  logic          granted_i,
    input  logic          taken_i,
    output word_t         sum_o,
    output completion_t   completions_o[2]
);

  // ready_o leaves room for the number being issued, one more, and the words in these stages.
  localparam int QueueDepth = 64;
  localparam int QueueLimit = QueueDepth - 2 * MaxWords - 8;

  if (ResponseLead != 2) begin : gen_bad_lead
    $error("fpgaecc_adder: a sum is ready 2 cycles after its operands, not ResponseLead");
  end

  /* verilator lint_off UNUSEDSIGNAL */
  addition_t arriving_q, operands_q, sum_q;
  write_t head;
  /* verilator lint_on UNUSEDSIGNAL */
  word_t a_q, b_q, sum, queued_sum;
  logic a_top_q, complementary, equal_q, equal, has_head, head_sets_flags, has_queued_sum, xors_b;
  logic [$clog2(QueueDepth):0] fill;

  assign xors_b = HasXor && arriving_q.xors && arriving_q.takes_b;

  always_ff @(posedge clk_i) begin
    arriving_q <= addition_i;
    operands_q <= arriving_q;
    sum_q      <= operands_q;
    if (!rst_ni) {arriving_q.write.valid, operands_q.write.valid, sum_q.write.valid} <= '0;

    a_top_q <= arriving_q.write.valid && !arriving_q.write.last && a_i[WordBits-1];
    if (arriving_q.write.valid) begin
      a_q <= !arriving_q.takes_a ? '0
          : (arriving_q.doubles_a ? {a_i[WordBits-2:0], a_top_q} : a_i) ^ (xors_b ? b_i : '0);
      b_q <= !arriving_q.takes_b || xors_b ? '0 : b_i ^ {WordBits{arriving_q.subtracts}};
    end

    equal_q <= equal;
    ready_o <= fill <= $bits(fill)'(QueueLimit);
  end

  assign equal = complementary && (sum_q.write.index == 0 || equal_q);
  assign flags_o = '{
          valid: sum_q.write.valid && sum_q.write.last && sum_q.sets_flags,
          context_id: sum_q.write.ticket.context_id,
          negative: sum[WordBits-1],
          equal: equal
      };

  fpgaecc_word_adder u_adder (
      .clk_i,
      .valid_i        (operands_q.write.valid),
      .first_i        (operands_q.write.index == 0),
      .carry_i        (operands_q.subtracts),
      .a_i            (a_q),
      .b_i            (b_q),
      .sum_o          (sum),
      .complementary_o(complementary)
  );

  /* verilator lint_off PINCONNECTEMPTY */
  fpgaecc_fifo #(
      .Width(WordBits),
      .Depth(QueueDepth)
  ) u_sums (
      .clk_i,
      .rst_ni,
      .push_i (sum_q.write.valid),
      .data_i (sum),
      .pop_i  (taken_i),
      .valid_o(has_queued_sum),
      .head_o (queued_sum),
      .fill_o ()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  fpgaecc_fifo #(
      .Width($bits(write_t) + 1),
      .Depth(QueueDepth)
  ) u_writes (
      .clk_i,
      .rst_ni,
      .push_i (addition_i.write.valid),
      .data_i ({addition_i.sets_flags, addition_i.write}),
      .pop_i  (granted_i),
      .valid_o(has_head),
      .head_o ({head_sets_flags, head}),
      .fill_o (fill)
  );

  assign write_o = '{valid: has_head, last: head.last, ticket: head.ticket, index: head.index};
  assign sum_o = has_queued_sum ? queued_sum : sum;

  // An instruction that sets the flags completes only once they are there.
  completion_t flagging_q[ResponseLead];

  always_ff @(posedge clk_i) begin
    flagging_q[0] <= '{valid: granted_i && head.last && head_sets_flags, ticket: head.ticket};
    flagging_q[1] <= flagging_q[0];
    if (!rst_ni) {flagging_q[0].valid, flagging_q[1].valid} <= '0;
  end

  assign completions_o[0] = '{valid: granted_i && head.last && !head_sets_flags, ticket: head.ticket};
  assign completions_o[1] = flagging_q[1];

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      port_is_granted_on_request: assert (!granted_i || write_o.valid);
      word_is_taken_on_time: assert (!taken_i || $past(granted_i, ResponseLead));
      words_are_consecutive:
      assert (!operands_q.write.valid || operands_q.write.index == '0
          || sum_q.write.valid && operands_q.write.index == sum_q.write.index + 1'b1)
      else $error("fpgaecc_word_adder would drop the carry");
    end
  end
`endif

endmodule
