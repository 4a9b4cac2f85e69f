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
    output units_t              units_o,
    input  logic                issued_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  instruction_t        instruction_i,
    input  context_t            state_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  context_id_t         context_id_i,
    output logic                read_o,
    output word_address_t       a_address_o,
    output word_address_t       b_address_o,
    output addition_t           addition_o,
    input  logic                adder_ready_i,       // even after the addition being issued
    output request_t            request_o,
    input  logic          [4:0] capacity_i,
    input  logic                multiplied_i,
    input  logic                modulus_ready_i,
    output transfer_t           transfer_o,
    output comb_entry_t         comb_entry_o,
    input  logic                transfer_ready_i,
    input  logic                inverter_idle_i,
    input  logic                fetch_request_i,     // for one word, through port a
    input  word_address_t       fetch_address_i,
    output logic                fetch_grant_o
);

  op_e op;
  ticket_t ticket;
  word_index_t index_q;
  logic continuing_q, last_q, streams, last;

  assign op = instruction_i.op;
  assign ticket = '{context_id: context_id_i, tag: instruction_i.tag, target: instruction_i.dst};

  assign streams = continuing_q || issued_i && op inside {DoAdd, DoMultiply, DoSetModulus};
  assign last = continuing_q ? last_q : state_i.last_index == 0;
  assign can_issue_o = (!streams || last) && !fetch_request_i;
  assign fetch_grant_o = fetch_request_i && !streams;

  always_ff @(posedge clk_i) begin
    continuing_q <= rst_ni && streams && !last;
    last_q       <= index_q + 1'b1 == state_i.last_index;
    index_q      <= streams && !last && rst_ni ? index_q + 1'b1 : '0;
  end

  // Addresses.

  digit_t digit;

  assign digit = state_i.digits[instruction_i.digit];

  function automatic word_address_t operand_address(register_t base, lookup_e lookup);
    register_t offset;
    offset = register_t'(table_entry(digit.started, digit.bits[3:0], lookup)) << instruction_i.stride;
    return word_address(context_id_i, base | offset, index_q);
  endfunction

  always_comb begin
    a_address_o = streams ? operand_address(instruction_i.a, instruction_i.lookup_a) : fetch_address_i;
    b_address_o = operand_address(instruction_i.b, instruction_i.lookup_b);
  end

  assign read_o = streams || fetch_request_i;
  assign comb_entry_o = op != DoComb ? '0 : digit.bits[DigitBits-1:1] ^ {DigitBits - 1{!digit.bits[0]}};

  // The units.

  term_e term;
  assign term = instruction_i.term;

  assign addition_o = '{
          write: '{valid: streams && op == DoAdd, last: last, ticket: ticket, index: index_q},
          sets_flags: instruction_i.sets_flags,
          doubles_a: instruction_i.scale == ScaleTwo,
          takes_a: instruction_i.scale != ScaleZero,
          xors: term == TermXorUnlessNegative,
          takes_b: !(term == TermNone || term == TermPlusIfNegative && !state_i.negative
              || term == TermPlusIfEqual && !state_i.equal
              || term == TermXorUnlessNegative && state_i.negative),
          subtracts: term == TermMinus || term == TermPlusIfNegativeElseMinus && !state_i.negative
      };

  assign request_o = '{
          valid: streams && op != DoAdd,
          set_modulus: op == DoSetModulus,
          erase: instruction_i.erase,
          polynomial: instruction_i.polynomial,
          fold: instruction_i.fold,
          square: instruction_i.square,
          tag: ticket,
          modulus: {context_id_i, instruction_i.modulus},
          length: state_i.length,
          index: index_q,
          last_index: state_i.last_index
      };

  assign transfer_o = '{
          valid: issued_i && op inside {DoLoad, DoRaise, DoPower, DoStore, DoBits, DoComb, DoInvert},
          op: op,
          ticket: ticket,
          a: instruction_i.a,
          b: instruction_i.b,
          bits: instruction_i.choice[2:0],
          digit: instruction_i.digit,
          slot: state_i.slot,
          count: length_t'(state_i.count),
          length: state_i.length,
          last_index: state_i.last_index
      };

  logic [4:0] multiplying_q;
  logic multiplies, sets_modulus, setting_modulus_q, one_lane_free_q, two_lanes_free_q;
  logic transfer_free;

  assign multiplies    = issued_i && op == DoMultiply;
  assign sets_modulus  = issued_i && op == DoSetModulus;
  assign transfer_free = transfer_ready_i && !transfer_o.valid;

  always_ff @(posedge clk_i) begin
    multiplying_q <= multiplying_q + 5'(multiplies) - 5'(multiplied_i);
    one_lane_free_q <= {1'b0, multiplying_q} + 6'(multiplies) < {1'b0, capacity_i};
    two_lanes_free_q <= {1'b0, multiplying_q} + (multiplies ? 6'd2 : 6'd1) < {1'b0, capacity_i};
    setting_modulus_q <= sets_modulus || setting_modulus_q && !modulus_ready_i;
    if (!rst_ni) {multiplying_q, setting_modulus_q} <= '0;
  end

  // The instruction being issued is not yet counted.
  assign units_o = '{
          adder: adder_ready_i,
          multiplier: multiplies ? two_lanes_free_q : one_lane_free_q,
          modulus: !setting_modulus_q && !sets_modulus,
          transfer: transfer_free,
          inverter: transfer_free && inverter_idle_i
      };

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      nothing_interrupts_a_number: assert (!(issued_i && continuing_q));
      target_is_aligned_to_its_words:
      assert (!streams || (word_index_t'({instruction_i.dst, 1'b0}) & index_q) == '0);
    end
  end
`endif

endmodule
