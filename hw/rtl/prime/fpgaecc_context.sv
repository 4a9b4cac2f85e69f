// SPDX-License-Identifier: MIT

// One job's thread: its next two instructions, the tags it has in flight, and its small registers.
//
// A grant takes one instruction and fetches the next but one, so a context can issue on every
// cycle. After a call, a return or a jump that is taken, the instruction in between becomes a NOP.
// A loop repeats from its last instruction but one, and so loses no cycle. Reset acts as an abort.
//
// Whether to jump is decided a cycle before the grant, so an instruction that may jump waits
// for one.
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
    output logic                         has_curve_job_o,
    output logic                         ends_job_o,
    output logic          [         7:0] status_o,
    input  units_t                       units_i,       // free for a grant in the next cycle
    input  logic                         gives_way_i,   // long numbers may not be multiplied
    output logic                         ready_o,
    output logic                         waits_o,       // its complement, from another register
    input  logic                         grant_i,
    output instruction_t                 instruction_o,
    output rom_address_t                 next_address_o,
    input  instruction_t                 fetched_i,     // on the cycle after a grant
    output logic                         measures_o,    // the length is new: on the next cycle
    input  word_index_t                  last_index_i,  // these two must describe it
    input  length_t                      radix_i,
    input  flags_update_t                flags_i,
    input  digit_update_t                digit_i,
    output context_t                     state_o,
    output secrets_t                     secrets_o,
    output logic                         flipped_o      // in the cycle before
);

  typedef logic [Tags-1:0] tags_t;

  typedef struct packed {
    logic  ready;
    logic  waits;
    logic  granted;
    logic  leaves;  // the instruction goes elsewhere than to the next
    logic  measures;
    logic  measured;
    logic  idle;
    logic  has_job;
    logic  aborting;
    logic  ending;
    logic  ends_job;
    tags_t pending;
  } flow_t;

  typedef struct packed {
    slot_id_t                        slot;
    logic [3:0][15:0]                sizes;
    logic [$clog2(AbortAddress)-1:0] opcode;
    logic [4:0]                      flags;
    logic                            held_curve;
    logic                            comb_curve;
  } order_t;

  flow_t flow_d, flow;
  order_t job;
  instruction_t following, following_q;
  rom_address_t address, loop;  // of `following`, and of the loop's first instruction
  rom_address_t [CallDepth-1:0] returns;  // the innermost call's first, and 0 where there is none
  count_t count;
  length_t length, radix;
  word_index_t last_index;
  logic [10:0] flipped;
  op_e op;

  assign op = instruction_o.op;
  assign {ready_o, waits_o, measures_o} = {flow.ready, flow.waits, flow.measures};
  assign {idle_o, ends_job_o} = {flow.idle, flow.ends_job};
  assign has_curve_job_o = flow.has_job && CurveOpcodes[job.opcode];
  assign state_o = '{
          slot: job.slot,
          count: position_t'(count),
          length: length,
          last_index: last_index
      };
  assign flipped_o = |flipped;

  // The next address.

  logic holds, aborts, jumps, repeats;

  function automatic logic may_jump(op_e kind);
    return kind inside {DoDispatch, DoJump, DoCall, DoReturn};
  endfunction

  always_comb begin
    unique case (condition_e'(instruction_o.choice))
      ConditionNegative: holds = secrets_o.negative;
      ConditionEqual: holds = secrets_o.equal;
      ConditionCountNegative: holds = count[$bits(count_t)-1];
      ConditionBit: holds = secrets_o.digits[0].bits[0];
      ConditionFlag0: holds = job.flags[0];
      ConditionFlag1: holds = job.flags[1];
      ConditionFlag2: holds = job.flags[2];
      ConditionFlag3: holds = job.flags[3];
      ConditionFlag4: holds = job.flags[4];
      ConditionMaskedOrSubgroup: holds = job.flags[2] || job.flags[1];
      ConditionHeldCurve: holds = job.held_curve;
      ConditionCombCurve: holds = job.comb_curve;
      ConditionStep: holds = fpgaecc_regs_pkg::StepOpcodes[job.opcode];
      ConditionCurveJob: holds = has_curve_job_o;
      default: holds = 1'b1;
    endcase

    aborts = flow.aborting && !flow.ending;
    repeats = instruction_o.round != RoundNone && op != DoLoop && count != '0;
    jumps = aborts || flow.leaves;
    if (!jumps) next_address_o = repeats ? loop : address + 1'b1;
    else if (aborts) next_address_o = rom_address_t'(AbortAddress);
    else if (op == DoDispatch) next_address_o = rom_address_t'(job.opcode);
    else if (op == DoReturn) next_address_o = returns[0];
    else next_address_o = rom_address_t'({instruction_o.dst, instruction_o.a});
  end

  fpgaecc_guarded_register #($bits(address)) u_address (
      .clk_i, .enable_i(grant_i), .d_i(next_address_o), .q_o(address), .flipped_o(flipped[0])
  );

  fpgaecc_guarded_register #($bits(loop)) u_loop (
      .clk_i, .enable_i(op == DoLoop), .d_i(address), .q_o(loop), .flipped_o(flipped[1])
  );

  // A job may end at any depth of calls.
  fpgaecc_guarded_register #($bits(returns)) u_returns (
      .clk_i,
      .enable_i(grant_i && op inside {DoCall, DoReturn, DoEnd}),
      .d_i     (op == DoCall ? $bits(returns)'({returns, address})
          : op == DoReturn ? returns >> $bits(rom_address_t) : '0),
      .q_o      (returns),
      .flipped_o(flipped[2])
  );

  // Issue. Readiness is worked out a cycle ahead, both with a grant and without.

  tags_t completed, left, taken;
  units_t units;
  logic stays_ready, next_is_ready;

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic can_issue(instruction_t instruction, tags_t pending);
    return (pending & instruction.wait_for) == '0 && (units_for(instruction) & ~units) == '0;
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  assign following = flow.granted ? fetched_i : following_q;

  always_comb begin
    completed = tags_t'(digit_i.valid && digit_i.last && digit_i.context_id == Id)
        << (digit_i.digit ? DigitTag + 1 : DigitTag);
    for (int n = 0; n < Completions; n++) begin
      if (completions_i[n].valid && completions_i[n].ticket.context_id == Id) begin
        completed[completions_i[n].ticket.tag] = 1'b1;
      end
    end
    left = flow.pending & ~completed;
    taken = tags_t'(op >= DoAdd) << instruction_o.tag
        | tags_t'(scans(instruction_o.round)) << DigitTag + 1;

    units = units_i;
    if (gives_way_i && last_index >= word_index_t'(ShortWords)) units.multiplier = 1'b0;
    stays_ready = !flow.measures && (op != DoDispatch || flow.has_job)
        && can_issue(instruction_o, may_jump(op) ? flow.pending : left);
    next_is_ready = op != DoLength
        && (jumps || !may_jump(following.op) && can_issue(following, left | taken));
  end

  always_comb begin
    flow_d = flow;
    flow_d.ready = grant_i ? next_is_ready : stays_ready;
    flow_d.waits = !flow_d.ready;
    flow_d.granted = grant_i;
    // Until a jump is ready, the flags may be those of a secret.
    flow_d.leaves = !grant_i && stays_ready && may_jump(op)
        && (op != DoJump || holds != instruction_o.invert);
    flow_d.measures = grant_i && op == DoLength;
    flow_d.measured = flow.measures;
    flow_d.aborting = flow.has_job ? abort_i[job.slot] : aborts;
    flow_d.ends_job = grant_i && op == DoEnd && flow.has_job;
    flow_d.pending = grant_i ? left | taken : left;
    if (take_job_i) {flow_d.has_job, flow_d.idle, flow_d.ending} = 3'b100;
    if (grant_i && (aborts || op == DoStatus)) flow_d.ending = 1'b1;
    if (grant_i && op == DoEnd) {flow_d.has_job, flow_d.idle} = 2'b01;
    if (!rst_ni) flow_d = '{waits: 1'b1, aborting: 1'b1, default: '0};
  end

  fpgaecc_guarded_register #($bits(flow)) u_flow (
      .clk_i, .enable_i(1'b1), .d_i(flow_d), .q_o(flow), .flipped_o(flipped[3])
  );

  // An instruction has its parity from the ROM. Only a wild jump reaches a return without a call.
  logic astray_q;

  assign flipped[4] = astray_q;

  always_ff @(posedge clk_i) begin
    following_q <= following;
    if (!rst_ni || grant_i && jumps) instruction_o <= '0;
    else if (grant_i) instruction_o <= following;
    astray_q <= rst_ni && (^instruction_o || op == DoReturn && returns[0] == '0
        || (completed & ~flow.pending) != '0);
  end

  // The job and the small registers.

  logic [15:0] source;
  logic subtracts;

  always_comb begin
    unique case (source_e'(instruction_o.choice))
      SourceImmediate: source = 16'({instruction_o.dst, instruction_o.a});
      SourceLength: source = 16'(length);
      SourceRadix: source = 16'(radix);
      SourceRadixSixteenth: source = 16'(radix) >> 4;
      SourceModulusLimit: source = 16'(ModulusBits);
      SourcePadding: source = {12'b0, -length[3:0]};
      SourceCount: source = 16'(count);
      SourceOne: source = 16'd1;
      default: source = job.sizes[instruction_o.choice[1:0]];
    endcase
  end

  assign subtracts = op == DoCountSub || instruction_o.round != RoundNone;

  fpgaecc_guarded_register #($bits(count)) u_count (
      .clk_i,
      .enable_i(grant_i && (subtracts || op inside {DoCountSet, DoCountAdd})),
      .d_i     ((op == DoCountSet ? '0 : count) + (count_t'(source) ^ {$bits(count) {subtracts}})
          + count_t'(subtracts)),
      .q_o      (count),
      .flipped_o(flipped[5])
  );

  fpgaecc_guarded_register #($bits(length)) u_length (
      .clk_i,
      .enable_i (grant_i && op == DoLength),
      .d_i      (length_t'(source)),
      .q_o      (length),
      .flipped_o(flipped[6])
  );

  fpgaecc_guarded_register #($bits({last_index, radix})) u_measures (
      .clk_i,
      .enable_i (flow.measured),
      .d_i      ({last_index_i, radix_i}),
      .q_o      ({last_index, radix}),
      .flipped_o(flipped[7])
  );

  fpgaecc_guarded_register #($bits(status_o)) u_status (
      .clk_i,
      .enable_i (op == DoStatus),
      .d_i      ({instruction_o.dst[0], instruction_o.a}),
      .q_o      (status_o),
      .flipped_o(flipped[8])
  );

  order_t job_d;

  assign job_d = '{
          slot: job_i.slot,
          sizes: job_i.sizes,
          opcode: $bits(job.opcode)'(job_i.opcode),
          flags: $bits(job.flags)'(job_i.flags),
          held_curve: job_i.curve != '0,
          comb_curve: job_i.curve == curve_id_t'(CombCurve)
      };

  fpgaecc_guarded_register #($bits(job)) u_job (
      .clk_i, .enable_i(take_job_i), .d_i(job_d), .q_o(job), .flipped_o(flipped[9])
  );

  secrets_t secrets_d;

  always_comb begin
    secrets_d = secrets_o;
    if (flags_i.valid && flags_i.context_id == Id) begin
      {secrets_d.negative, secrets_d.equal} = {flags_i.negative, flags_i.equal};
    end
    for (int n = 0; n < 2; n++) begin
      if (grant_i && (op == DoEnd
          || op == DoBits && instruction_o.erase && instruction_o.digit == 1'(n))) begin
        secrets_d.digits[n] = '0;
      end else if (digit_i.valid && digit_i.context_id == Id && digit_i.digit == 1'(n)) begin
        secrets_d.digits[n] = shifted_in(secrets_o.digits[n], digit_i.value);
      end
    end
    if (grant_i && scans(instruction_o.round)) begin
      secrets_d.digits[0] = shifted_in(secrets_o.digits[0], secrets_o.digits[1].bits[0]);
    end
  end

  fpgaecc_guarded_register #($bits(secrets_o)) u_secrets (
      .clk_i, .enable_i(1'b1), .d_i(secrets_d), .q_o(secrets_o), .flipped_o(flipped[10])
  );

`ifndef SYNTHESIS
  // rst_ni comes from a register, so it may be high in a simulation's very first cycle.
  bit was_reset = 1'b0;

  always @(posedge clk_i) begin
    if (!rst_ni) was_reset <= 1'b1;
    else if (was_reset) begin
      job_comes_only_when_idle: assert (!take_job_i || idle_o);
      grant_comes_only_when_ready: assert (!grant_i || ready_o);
      tag_is_free: assert (!grant_i || (flow.pending & taken) == '0);
      only_pending_tags_complete: assert ((completed & ~flow.pending) == '0);
      call_has_room: assert (!(grant_i && op == DoCall) || returns[CallDepth-1] == '0);
      nothing_is_in_flight_at_the_end: assert (!(grant_i && op == DoEnd) || flow.pending == '0);
    end
  end
`endif

endmodule
