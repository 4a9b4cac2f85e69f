// SPDX-License-Identifier: MIT

// One job's thread: its next two instructions, the tags it has in flight, and its small registers.
//
// A grant takes one instruction and fetches the next but one, so a context can issue on every
// cycle. After a call, a return or a jump that is taken, the instruction in between becomes a NOP.
//
// A bit that flips in any of these registers while it rests ends the job with CHECK_FAILED. So
// does a return without a call, which only a wild jump can reach.
module fpgaecc_context
  import fpgaecc_job_pkg::*;
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_microcode_pkg::*;
  import fpgaecc_prime_pkg::*;
#(
    parameter context_id_t Id = '0,
    parameter int Completions = 1,
    parameter int ModulusBits = MaxModulusBits
) (
    input  logic                         clk_i,
    input  logic                         rst_ni,
    output logic                         idle_o,
    input  logic                         take_job_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  job_t                         job_i,
    input  completion_t                  completions_i[Completions],
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic          [MaxSlots-1:0] abort_i,
    output logic                         ends_job_o,
    output logic          [         7:0] status_o,
    input  units_t                       units_i,
    output logic                         ready_o,
    input  logic                         grant_i,
    output instruction_t                 instruction_o,
    output rom_address_t                 next_address_o,
    input  instruction_t                 fetched_i,     // on the cycle after a grant
    output logic                         measures_o,    // the length is new: on the next cycle
    input  word_index_t                  last_index_i,  // these two must describe it
    input  length_t                      radix_i,
    input  flags_update_t                flags_i,
    input  digit_update_t                digit_i,
    output context_t                     state_o
);

  logic granted_q, measured_q, has_job_q, ending_q, aborting_q, faulty_q;
  logic [Tags-1:0] pending_q, completed;
  instruction_t following, following_q;
  rom_address_t address_q;  // of `following`
  rom_address_t [CallDepth-1:0] returns_q;  // the innermost call's first, and 0 where there is none
  logic [$clog2(AbortAddress)-1:0] opcode_q;
  logic [3:0] job_flags_q;
  curve_id_t curve_q;
  logic [3:0][15:0] sizes_q;
  length_t radix_q;
  logic [7:0] status_q;
  op_e op;

  // Issue.

  logic unit_ready, is_tagged, holds, aborts, jumps;

  assign op = instruction_o.op;

  always_comb begin
    is_tagged = 1'b1;
    unique case (op)
      DoAdd: unit_ready = units_i.adder;
      DoMultiply: unit_ready = units_i.multiplier;
      DoSetModulus: unit_ready = units_i.modulus;
      DoLoad, DoRaise, DoPower, DoStore, DoBits, DoComb: unit_ready = units_i.transfer;
      DoInvert: unit_ready = units_i.inverter;
      default: begin
        unit_ready = op != DoDispatch || has_job_q;
        is_tagged  = 1'b0;
      end
    endcase

    unique case (condition_e'(instruction_o.choice))
      ConditionNegative: holds = state_o.negative;
      ConditionEqual: holds = state_o.equal;
      ConditionCountNegative: holds = state_o.count[$bits(count_t)-1];
      ConditionBit: holds = state_o.digits[0].bits[0];
      ConditionFlag0: holds = job_flags_q[0];
      ConditionFlag1: holds = job_flags_q[1];
      ConditionFlag2: holds = job_flags_q[2];
      ConditionFlag3: holds = job_flags_q[3];
      ConditionMaskedOrSubgroup: holds = job_flags_q[2] || job_flags_q[1];
      ConditionHeldCurve: holds = curve_q != '0;
      ConditionCombCurve: holds = curve_q == curve_id_t'(CombCurve);
      ConditionStep: holds = fpgaecc_regs_pkg::StepOpcodes[opcode_q];
      default: holds = 1'b1;
    endcase

    aborts = aborting_q && !ending_q;
    jumps = aborts || op inside {DoDispatch, DoCall, DoReturn}
        || op == DoJump && holds != instruction_o.invert;
    if (!jumps) next_address_o = address_q + 1'b1;
    else if (aborts) next_address_o = rom_address_t'(AbortAddress);
    else if (op == DoDispatch) next_address_o = rom_address_t'(opcode_q);
    else if (op == DoReturn) next_address_o = returns_q[0];
    else next_address_o = rom_address_t'({instruction_o.dst, instruction_o.a});

    completed = '0;
    for (int n = 0; n < Completions; n++) begin
      if (completions_i[n].valid && completions_i[n].ticket.context_id == Id) begin
        completed[completions_i[n].ticket.tag] = 1'b1;
      end
    end
  end

  assign following = granted_q ? fetched_i : following_q;
  assign ready_o = !(measures_o || measured_q) && unit_ready
      && (pending_q & instruction_o.wait_for) == 0;

  always_ff @(posedge clk_i) begin
    granted_q   <= grant_i;
    following_q <= following;
    pending_q   <= pending_q & ~completed | Tags'(grant_i && is_tagged) << instruction_o.tag;
    if (grant_i) begin
      instruction_o <= following;
      address_q     <= next_address_o;
      if (jumps) {instruction_o.op, instruction_o.wait_for} <= {DoNop, Tags'(0)};
    end
    if (!rst_ni) begin
      {granted_q, pending_q} <= '0;
      {instruction_o.op, instruction_o.wait_for} <= {DoNop, Tags'(0)};
      {following_q.op, following_q.wait_for} <= {DoNop, Tags'(0)};
      address_q <= '1;
    end
  end

  // Calls. A job may end at any depth.

  logic moves_returns, returns_astray;

  assign moves_returns  = grant_i && op inside {DoCall, DoReturn, DoEnd};
  assign returns_astray = op == DoReturn && returns_q[0] == '0;

  always_ff @(posedge clk_i) begin
    if (moves_returns) begin
      if (op == DoCall) returns_q <= $bits(returns_q)'({returns_q, address_q});
      else returns_q <= op == DoReturn ? returns_q >> $bits(rom_address_t) : '0;
    end
  end

  // The job and the small registers.

  logic [15:0] source;
  logic counts, takes_flags, takes_digit, clears_digits;

  always_comb begin
    unique case (source_e'(instruction_o.choice))
      SourceImmediate: source = 16'({instruction_o.dst, instruction_o.a});
      SourceLength: source = 16'(state_o.length);
      SourceRadix: source = 16'(radix_q);
      SourceRadixSixteenth: source = 16'(radix_q) >> 4;
      SourceModulusLimit: source = 16'(ModulusBits);
      SourcePadding: source = {12'b0, -state_o.length[3:0]};
      SourceCount: source = 16'(state_o.count);
      default: source = sizes_q[instruction_o.choice[1:0]];
    endcase
  end

  assign counts = grant_i && op inside {DoCountSet, DoCountAdd, DoCountSub};
  assign clears_digits = grant_i && (op == DoEnd || op == DoBits && instruction_o.erase);
  assign takes_flags = flags_i.valid && flags_i.context_id == Id;
  assign takes_digit = digit_i.valid && digit_i.context_id == Id;
  assign status_o = faulty_q ? fpgaecc_regs_pkg::StatusCheckFailed : status_q;

  always_ff @(posedge clk_i) begin
    aborting_q <= has_job_q && (abort_i[state_o.slot] || faulty_q);
    ends_job_o <= rst_ni && grant_i && op == DoEnd && has_job_q;
    if (takes_flags) {state_o.negative, state_o.equal} <= {flags_i.negative, flags_i.equal};
    for (int n = 0; n < 2; n++) begin
      if (clears_digits && (op == DoEnd || instruction_o.digit == 1'(n))) begin
        state_o.digits[n] <= '0;
      end else if (takes_digit && digit_i.digit == 1'(n)) begin
        state_o.digits[n] <= shifted_in(state_o.digits[n], digit_i.value);
      end
    end

    measures_o <= rst_ni && grant_i && op == DoLength;
    measured_q <= measures_o;
    if (measured_q) {state_o.last_index, radix_q} <= {last_index_i, radix_i};

    if (take_job_i) begin
      {has_job_q, idle_o, ending_q} <= 3'b100;
      state_o.slot <= job_i.slot;
      sizes_q      <= job_i.sizes;
      opcode_q     <= $bits(opcode_q)'(job_i.opcode);
      job_flags_q  <= $bits(job_flags_q)'(job_i.flags);
      curve_q      <= job_i.curve;
    end

    if (counts) begin
      state_o.count <= (op == DoCountSet ? '0 : state_o.count)
          + (count_t'(source) ^ {$bits(count_t){op == DoCountSub}}) + count_t'(op == DoCountSub);
    end

    if (grant_i) begin
      if (aborts) ending_q <= 1'b1;
      case (op)
        DoLength: state_o.length <= length_t'(source);
        DoStatus: {ending_q, status_q} <= {1'b1, instruction_o.dst[0], instruction_o.a};
        DoEnd: {has_job_q, idle_o} <= 2'b01;
        default: ;
      endcase
    end

    if (!rst_ni) {has_job_q, idle_o, ending_q} <= 3'b001;
  end

  // Flips, in groups that are written at different times.

  logic [4:0] flipped;

  fpgaecc_flip_detector #(
      .Width(2 * $bits(instruction_t) + $bits(rom_address_t))
  ) u_program_flips (
      .clk_i,
      .value_i  ({instruction_o, following_q, address_q}),
      .written_i(grant_i || granted_q),
      .flipped_o(flipped[0])
  );

  fpgaecc_flip_detector #(
      .Width($bits(count_t))
  ) u_count_flips (
      .clk_i,
      .value_i  (state_o.count),
      .written_i(counts),
      .flipped_o(flipped[1])
  );

  fpgaecc_flip_detector #(
      .Width(2 * $bits(digit_t) + 2)
  ) u_secret_flips (
      .clk_i,
      .value_i  ({state_o.digits, state_o.negative, state_o.equal}),
      .written_i(clears_digits || takes_digit || takes_flags),
      .flipped_o(flipped[2])
  );

  localparam int JobBits = $bits({state_o.slot, sizes_q, opcode_q, job_flags_q, curve_q, status_q});

  fpgaecc_flip_detector #(
      .Width(JobBits + 2 * $bits(length_t) + $bits(word_index_t))
  ) u_job_flips (
      .clk_i,
      .value_i({
        state_o.slot, sizes_q, opcode_q, job_flags_q, curve_q, status_q,
        state_o.length, radix_q, state_o.last_index
      }),
      .written_i(take_job_i || measured_q || grant_i && op inside {DoLength, DoStatus}),
      .flipped_o(flipped[3])
  );

  fpgaecc_flip_detector #(
      .Width($bits(returns_q))
  ) u_return_flips (
      .clk_i,
      .value_i  (returns_q),
      .written_i(moves_returns),
      .flipped_o(flipped[4])
  );

  always_ff @(posedge clk_i) begin
    faulty_q <= !take_job_i && (faulty_q || flipped != '0 || returns_astray);
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      job_comes_only_when_idle: assert (!take_job_i || idle_o);
      grant_comes_only_when_ready: assert (!grant_i || ready_o);
      tag_is_free: assert (!(grant_i && is_tagged) || !pending_q[instruction_o.tag]);
      only_pending_tags_complete: assert ((completed & ~pending_q) == '0);
      call_has_room: assert (!(grant_i && op == DoCall) || returns_q[CallDepth-1] == '0);
      nothing_is_in_flight_at_the_end: assert (!(grant_i && op == DoEnd) || pending_q == '0);
    end
  end
`endif

endmodule
