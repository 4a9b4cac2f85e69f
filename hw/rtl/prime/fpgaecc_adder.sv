// SPDX-License-Identifier: MIT

// The ADD instruction. With its conditional terms it is the engine's modular adder and subtractor:
// a sum or difference, then the modulus added if that was negative, in the same time either way.
// It also keeps one short number for each context, a multiple of the modulus, as a third term.
//
// A word asks for the register file's write port as its operands arrive. If it gets the port at
// once, the sum goes straight there; if not, it waits in a queue. It enters the queue either way,
// so that a wipe overwrites every entry.
module fpgaecc_adder
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_microcode_pkg::KeptWords;
  import fpgaecc_prime_pkg::*;
#(
    parameter bit HasXor     = 1'b0,  // only polynomials need it
    parameter int QueueDepth = 64     // or 32, which takes half the LUTs
) (
    input  logic          clk_i,
    input  logic          rst_ni,
    output logic          ready_o,
    input  addition_t     addition_i,  // a cycle before its operands
    input  logic          subtracts_i,  // with it; then b_i comes inverted
    input  word_t         a_i,
    input  word_t         b_i,
    output flags_update_t flags_o,
    output write_t        write_o,
    input  logic          granted_i,
    input  logic          taken_i,
    output word_t         sum_o,
    output completion_t   completions_o[2],
    output logic          flipped_o     // in the cycle before
);

  // After the last cycle with ready_o, at most three words and then one whole number are issued.
  localparam int QueueLimit = QueueDepth / 2 - 8;

  if (ResponseLead != 2) begin : gen_bad_lead
    $error("fpgaecc_adder: a sum is ready 2 cycles after its operands, not ResponseLead");
  end

  /* verilator lint_off UNUSEDSIGNAL */
  addition_t arriving, adding, summed;
  write_t head;
  /* verilator lint_on UNUSEDSIGNAL */
  addition_t [2:0] stages_d;
  completion_t [ResponseLead-1:0] flagging_d, flagging;
  word_t a, kept, carries, sums_q, carries_q, sum, queued_sum;
  logic [$bits(write_t):0] entry;
  logic [1:0] subtracts;
  logic a_top_q, top_carry_q, complementary, equal_q, equal, continues, completes;
  logic has_head, head_parity, head_sets_flags, head_flipped_q, has_queued_sum;
  logic [$clog2(QueueDepth):0] fill;
  logic [3:0] flipped;

  assign ready_o   = fill <= $bits(fill)'(QueueLimit);
  assign completes = granted_i && head.last;
  assign flipped_o = |{flipped, head_flipped_q};

  // An instruction that sets the flags completes only once they are there.
  always_comb begin
    stages_d = {adding, arriving, addition_i};
    flagging_d = {flagging[0], completes && head_sets_flags, head.ticket};
    if (!rst_ni) begin
      for (int n = 0; n < 3; n++) stages_d[n].write.valid = 1'b0;
      {flagging_d[0].valid, flagging_d[1].valid} = '0;
    end
  end

  assign completions_o[0] = '{valid: completes && !head_sets_flags, ticket: head.ticket};
  assign completions_o[1] = flagging[1];

  fpgaecc_guarded_register #($bits({stages_d, flagging})) u_stages (
      .clk_i,
      .enable_i (1'b1),
      .d_i      ({stages_d, flagging_d}),
      .q_o      ({summed, adding, arriving, flagging}),
      .flipped_o(flipped[0])
  );

  fpgaecc_guarded_register #($bits(subtracts)) u_subtracts (
      .clk_i,
      .enable_i (1'b1),
      .d_i      ({subtracts[0], subtracts_i}),
      .q_o      (subtracts),
      .flipped_o(flipped[1])
  );

  // Three terms become two.

  (* ram_style = "distributed" *) logic [WordBits-1:0] kept_words[MaxContexts*KeptWords];

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic [$clog2(MaxContexts*KeptWords)-1:0] kept_address(write_t write);
    return {write.ticket.context_id, write.index[$clog2(KeptWords)-1:0]};
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  assign a = arriving.doubles_a ? {a_i[WordBits-2:0], a_top_q} : a_i;
  assign kept = arriving.adds_kept ? kept_words[kept_address(arriving.write)] : '0;
  assign carries = HasXor && arriving.xors ? '0 : a & b_i | (a | b_i) & kept;
  assign continues = arriving.write.valid && !arriving.write.last;

  always_ff @(posedge clk_i) begin
    a_top_q     <= continues && a_i[WordBits-1];
    top_carry_q <= continues && carries[WordBits-1];
    if (arriving.write.valid) begin
      sums_q    <= a ^ b_i ^ kept;
      carries_q <= {carries[WordBits-2:0], top_carry_q};
    end

    if (summed.write.valid && summed.keeps) kept_words[kept_address(summed.write)] <= sum;
    equal_q <= equal;
    head_flipped_q <= rst_ni && has_head && ^{head_parity, head_sets_flags, head};
  end

  fpgaecc_word_adder u_adder (
      .clk_i,
      .valid_i        (adding.write.valid),
      .first_i        (adding.write.index == 0),
      .carry_i        (subtracts[1]),
      .a_i            (sums_q),
      .b_i            (carries_q),
      .sum_o          (sum),
      .complementary_o(complementary)
  );

  assign equal = complementary && (summed.write.index == 0 || equal_q);
  assign flags_o = '{
          valid: summed.write.valid && summed.write.last && summed.sets_flags,
          context_id: summed.write.ticket.context_id,
          negative: sum[WordBits-1],
          equal: equal
      };

  /* verilator lint_off PINCONNECTEMPTY */
  fpgaecc_fifo #(
      .Width(WordBits),
      .Depth(QueueDepth)
  ) u_sums (
      .clk_i,
      .rst_ni,
      .push_i   (summed.write.valid),
      .data_i   (sum),
      .pop_i    (taken_i),
      .valid_o  (has_queued_sum),
      .head_o   (queued_sum),
      .fill_o   (),
      .flipped_o(flipped[2])
  );
  /* verilator lint_on PINCONNECTEMPTY */

  fpgaecc_fifo #(
      .Width($bits(write_t) + 2),
      .Depth(QueueDepth)
  ) u_writes (
      .clk_i,
      .rst_ni,
      .push_i   (addition_i.write.valid),
      .data_i   ({^entry, entry}),
      .pop_i    (granted_i),
      .valid_o  (has_head),
      .head_o   ({head_parity, head_sets_flags, head}),
      .fill_o   (fill),
      .flipped_o(flipped[3])
  );

  assign entry = {addition_i.sets_flags, addition_i.write};
  assign write_o = '{valid: has_head, last: head.last, ticket: head.ticket, index: head.index};
  assign sum_o = has_queued_sum ? queued_sum : sum;

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      port_is_granted_on_request: assert (!granted_i || write_o.valid);
      word_is_taken_on_time: assert (!taken_i || $past(granted_i, ResponseLead));
      words_are_consecutive:
      assert (!adding.write.valid || adding.write.index == '0
          || summed.write.valid && adding.write.index == summed.write.index + 1'b1)
      else $error("fpgaecc_word_adder would drop the carry");
    end
  end
`endif

endmodule
