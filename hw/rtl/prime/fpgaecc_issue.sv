// SPDX-License-Identifier: MIT

// Sends a granted instruction to its unit, reading its operands one word a cycle, and keeps count
// of what the units can take. Each output meets its words as they leave the register file.
//
// A digit, which may be secret, reaches the read addresses and nothing else.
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
    input  logic                transfer_ready_i,
    input  logic                store_request_i,     // for one word, through port a
    input  word_address_t       store_address_i,
    output logic                store_grant_o
);

  op_e op;
  ticket_t ticket;
  word_index_t index_q;
  logic continuing_q, last_q, streams, last, is_transfer;

  assign op = instruction_i.op;
  assign is_transfer = op inside {DoLoad, DoPower, DoStore, DoBit};
  assign ticket = '{
          context_id: context_id_i,
          tag: instruction_i.tag,
          target: op == DoStore ? instruction_i.a : instruction_i.dst
      };

  assign streams = continuing_q || issued_i && op inside {DoAdd, DoMultiply, DoSetModulus};
  assign last = continuing_q ? last_q : state_i.last_index == 0;
  assign can_issue_o = (!streams || last) && !store_request_i;
  assign store_grant_o = store_request_i && !streams;

  always_ff @(posedge clk_i) begin
    continuing_q <= rst_ni && streams && !last;
    last_q       <= index_q + 1'b1 == state_i.last_index;
    index_q      <= streams && !last && rst_ni ? index_q + 1'b1 : '0;
  end

  // Addresses.

  digit_t digit, entry;
  register_t offset;

  always_comb begin
    digit = state_i.digits[instruction_i.digit];
    entry = digit & ~(digit_t'('1) << instruction_i.window);
    if (instruction_i.window == 0) entry = digit_t'(^digit[1:0]);
    offset = register_t'(entry) << instruction_i.stride;
  end

  assign read_o = streams || store_request_i;
  assign a_address_o = !streams ? store_address_i
      : word_address(context_id_i, instruction_i.a | (instruction_i.index_a ? offset : '0), index_q);
  assign b_address_o
      = word_address(context_id_i, instruction_i.b | (instruction_i.index_b ? offset : '0), index_q);

  // The units.

  term_e term;
  assign term = instruction_i.term;

  always_ff @(posedge clk_i) begin
    addition_o <= '{
        write: '{valid: rst_ni && streams && op == DoAdd, last: last, ticket: ticket, index: index_q},
        doubles_a: instruction_i.scale == ScaleTwo,
        takes_a: instruction_i.scale != ScaleZero,
        takes_b: !(term == TermNone || term == TermPlusIfNegative && !state_i.negative
            || term == TermPlusIfEqual && !state_i.equal
            || term == TermXorUnlessNegative && state_i.negative),
        xors: term == TermXorUnlessNegative,
        subtracts: term == TermMinus || term == TermPlusIfNegativeElseMinus && !state_i.negative,
        sets_flags: instruction_i.sets_flags
    };
  end

  always_comb begin
    request_o = '{
        valid: rst_ni && streams && op != DoAdd,
        set_modulus: op == DoSetModulus,
        erase: instruction_i.erase,
        polynomial: instruction_i.polynomial,
        square: 1'b0,
        tag: ticket,
        modulus: {context_id_i, instruction_i.modulus},
        length: state_i.length,
        index: index_q,
        last_index: state_i.last_index
    };
  end

  assign transfer_o = '{
          valid: issued_i && is_transfer,
          op: op,
          ticket: ticket,
          slot: state_i.slot,
          block: instruction_i.b[4:0],
          count: length_t'(state_i.count),
          last_index: state_i.last_index,
          digit: instruction_i.digit
      };

  logic [4:0] multiplying_q;
  logic multiplies, sets_modulus, setting_modulus_q, one_lane_free_q, two_lanes_free_q;

  assign multiplies   = issued_i && op == DoMultiply;
  assign sets_modulus = issued_i && op == DoSetModulus;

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
          transfer: transfer_ready_i && !transfer_o.valid
      };

endmodule
