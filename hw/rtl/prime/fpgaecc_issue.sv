// SPDX-License-Identifier: MIT

// Sends a granted instruction to its unit, reading its operands one word a cycle, and keeps count
// of what the units can take. An addition or a request leads its words by a cycle.
//
// A digit, which may be secret, reaches the read addresses of RAMs and nothing else.
module fpgaecc_issue
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_microcode_pkg::*;
  import fpgaecc_prime_pkg::*;
(
    input  logic                clk_i,
    input  logic                rst_ni,
    output logic                can_issue_o,
    output logic                stalls_o,          // its complement, from a register of its own
    output units_t              units_o,           // free for a grant in the next cycle
    /* verilator lint_off UNUSEDSIGNAL */
    input  units_t              granted_i,
    input  logic                granted_long_i,
    input  units_t              issued_i,
    input  instruction_t        instruction_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  context_t            state_i,
    input  secrets_t            secrets_i,
    input  context_id_t         context_id_i,
    output logic                read_o,
    output operand_t            operands_o[2],
    output addition_t           addition_o,
    output logic                subtracts_o,
    input  logic                adder_ready_i,     // for a grant in the next cycle
    output request_t            request_o,
    input  logic          [4:0] capacity_i,
    input  logic                multiplied_i,
    input  logic                modulus_ready_i,
    output transfer_t           transfer_o,
    output comb_entry_t         comb_entry_o,
    input  logic                transfer_ready_i,  // in the next cycle
    input  logic                inverter_idle_i,
    output scan_t               scan_o,
    input  logic                scanner_ready_i,   // in the next cycle
    input  logic                will_fetch_i,      // a word through port a, from the next cycle on
    input  word_address_t       fetch_address_i,
    output logic                fetch_grant_o,
    output logic                flipped_o          // in the cycle before
);

  typedef struct packed {
    logic        can_issue;
    logic        stalls;
    logic        streams;  // a word is read for the adder or the multiplier
    logic        last;
    logic        fetches;  // the transfer unit asks for one
    word_index_t index;
    logic [4:0]  multiplying;
    logic        setting_modulus;
  } progress_t;

  progress_t progress_d, progress;
  op_e op;
  ticket_t ticket;
  logic streams, adds, last, continues;

  assign op = instruction_i.op;
  assign ticket = '{context_id: context_id_i, tag: instruction_i.tag, target: instruction_i.dst};

  assign {can_issue_o, stalls_o} = {progress.can_issue, progress.stalls};
  assign {streams, last} = {progress.streams, progress.last};
  assign adds = streams && op == DoAdd;
  assign continues = streams && !last;
  assign fetch_grant_o = progress.fetches && !streams;

  always_comb begin
    progress_d.streams = continues || granted_i.adder || granted_i.multiplier || granted_i.modulus;
    progress_d.index = continues ? progress.index + 1'b1 : '0;
    progress_d.last = continues ? progress_d.index == state_i.last_index : !granted_long_i;
    progress_d.fetches = will_fetch_i;
    progress_d.stalls = progress_d.streams && !progress_d.last || will_fetch_i;
    progress_d.can_issue = !progress_d.stalls;
    progress_d.multiplying = progress.multiplying + 5'(issued_i.multiplier) - 5'(multiplied_i);
    progress_d.setting_modulus = issued_i.modulus || progress.setting_modulus && !modulus_ready_i;
    if (!rst_ni) progress_d = '{can_issue: 1'b1, default: '0};
  end

  fpgaecc_guarded_register #($bits(progress)) u_progress (
      .clk_i, .enable_i(1'b1), .d_i(progress_d), .q_o(progress), .flipped_o
  );

  logic [5:0] lanes_taken;

  assign lanes_taken = 6'(progress.multiplying) + 6'(issued_i.multiplier);
  assign units_o = '{
          adder: adder_ready_i,
          multiplier: granted_i.multiplier ? lanes_taken + 1'b1 < 6'(capacity_i)
              : lanes_taken < 6'(capacity_i),
          modulus: !(progress.setting_modulus || issued_i.modulus || granted_i.modulus),
          transfer: transfer_ready_i && !granted_i.transfer,
          inverter: inverter_idle_i,
          scanner: scanner_ready_i && !granted_i.scanner
      };

  // The operands.

  digit_t digit;
  term_e term;
  logic skips_b;

  assign digit = secrets_i.digits[instruction_i.digit];
  assign term = instruction_i.term;
  assign skips_b = term == TermNone || term == TermPlusIfNegative && !secrets_i.negative
      || term == TermPlusIfEqual && !secrets_i.equal
      || term == TermXorUnlessNegative && secrets_i.negative;
  assign subtracts_o = adds && (term inside {TermMinus, TermKeptMinus}
      || term == TermPlusIfNegativeElseMinus && !secrets_i.negative);

  function automatic word_address_t operand_address(register_t base, lookup_e lookup);
    register_t offset;
    offset = register_t'(table_entry(digit.started, digit.bits[3:0], lookup));
    return word_address(context_id_i, base | offset << instruction_i.stride, progress.index);
  endfunction

  always_comb begin
    operands_o[0] = '{
        address: streams ? operand_address(instruction_i.a, instruction_i.lookup_a)
            : fetch_address_i,
        zero: adds && instruction_i.scale == ScaleZero,
        inverted: 1'b0
    };
    operands_o[1] = '{
        address: operand_address(instruction_i.b, instruction_i.lookup_b),
        zero: adds && skips_b,
        inverted: subtracts_o
    };
  end

  assign read_o = streams || progress.fetches;
  assign comb_entry_o = op != DoComb ? '0 : comb_entry_t'{
          other_column: instruction_i.invert && !digit.bits[0],
          index: instruction_i.erase ? instruction_i.a[DigitBits-2:0]
              : digit.bits[DigitBits-1:1] ^ {DigitBits - 1{!digit.bits[0]}}
      };

  // The units.

  assign addition_o = '{
          write: '{valid: adds, last: last, ticket: ticket, index: progress.index},
          doubles_a: instruction_i.scale == ScaleTwo,
          adds_kept: term == TermKeptMinus,
          xors: term == TermXorUnlessNegative,
          keeps: instruction_i.keeps,
          sets_flags: instruction_i.sets_flags
      };

  assign request_o = '{
          valid: streams && op != DoAdd,
          set_modulus: op == DoSetModulus,
          erase: instruction_i.erase,
          polynomial: instruction_i.polynomial,
          fold: instruction_i.fold,
          square: instruction_i.square,
          tag: {^ticket, ticket},
          modulus: {context_id_i, instruction_i.modulus},
          length: state_i.length,
          index: progress.index,
          last_index: state_i.last_index
      };

  assign transfer_o = '{
          valid: issued_i.transfer,
          op: op,
          ticket: ticket,
          a: instruction_i.a,
          b: instruction_i.b,
          slot: state_i.slot,
          count: length_t'(state_i.count),
          length: state_i.length,
          last_index: state_i.last_index
      };

  // A round of a scan fetches the bit for the next round but one.
  logic in_round, clamps;
  logic [4:0] block;

  assign in_round = op != DoBits;
  assign clamps = instruction_i.round == RoundClampedScalar;
  assign block = !in_round ? instruction_i.b[4:0]
      : clamps ? 5'(fpgaecc_regs_pkg::BlockScalar) : 5'(fpgaecc_regs_pkg::BlockScratch0);
  assign scan_o = '{
          valid: issued_i.scanner,
          context_id: context_id_i,
          digit: in_round || instruction_i.digit,
          slot: state_i.slot,
          position: {block, 10'b0} + state_i.count
              + (in_round ? -position_t'(2) : position_t'(instruction_i.a)),
          step: instruction_i.dst,
          bits: in_round ? 3'd1 : instruction_i.choice[2:0],
          zero: in_round && state_i.count < position_t'(clamps ? ClampedBits + 2 : 2)
      };

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      nothing_interrupts_a_number: assert (!(issued_i != '0 && progress.index != '0));
      target_is_aligned_to_its_words:
      assert (!streams || (word_index_t'({instruction_i.dst, 1'b0}) & progress.index) == '0);
    end
  end
`endif

endmodule
