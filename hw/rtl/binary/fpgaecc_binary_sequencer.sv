// SPDX-License-Identifier: MIT

// Takes a job, issues its instructions in order, and ends it.
//
// An instruction issues in the first cycle in which its unit can take it, and the next may issue
// in the cycle after. Finish, a failed check, an abort and reset all lead to the wipe.
module fpgaecc_binary_sequencer
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_binary_pkg::*;
  import fpgaecc_binary_isa_pkg::*;
#(
    parameter int M                = 163,
    parameter bit ThreeMultipliers = 1'b0
) (
    input logic clk_i,
    input logic rst_ni,

    // The job: see fpgaecc_binary_engine
    input  logic                job_valid_i,
    output logic                job_ready_o,
    /* verilator lint_off UNUSEDSIGNAL */
    input  job_t                job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [MaxSlots-1:0] abort_i,
    output job_end_t            end_o,
    output sizes_t              sizes_o,

    output instruction_t instruction_o,
    output logic         issued_o,

    // The core
    output logic       compute_o,
    output operation_t operation_o,
    input  logic       core_ready_i,
    input  logic       core_idle_i,
    input  logic       a_is_zero_i,

    // The transfer unit and the scanner
    input logic     transfer_ready_i,
    input logic     transfer_idle_i,
    input logic     loading_i,
    input failure_t transfer_failure_i,
    input logic     power_of_two_i,
    input logic     last_bit_i,

    output logic wipe_o,
    input  logic secrets_wiped_i,
    input  logic all_wiped_i,

    output logic flipped_o
);

  localparam int CallDepth = 3;

  logic running_q, aborting_q, subgroup_q, cofactor_q;
  slot_id_t slot_q;
  logic bank_q;  // flips the two banks of ladder registers
  logic zero_q;  // of the last NoteZero
  test_e test_q;
  logic [7:0] test_status_q;
  program_address_t next_address;
  program_address_t following;  // the step after instruction_o
  program_address_t [CallDepth-1:0] returns_q;
  logic takes_job, holds, loops, instruction_parity, instruction_flipped_q;
  logic [5:0] flipped;

  assign flipped_o = flipped != '0 || instruction_flipped_q;

  always_ff @(posedge clk_i) begin
    instruction_flipped_q <= running_q && instruction_parity != ^instruction_o;
  end

  fpgaecc_binary_program #(
      .M(M),
      .ThreeMultipliers(ThreeMultipliers)
  ) u_program (
      .clk_i,
      .fetch_i  (takes_job || issued_o),
      .address_i(next_address),
      .instruction_o,
      .parity_o (instruction_parity)
  );

  // Issue.

  function automatic register_address_t address_of(register_e name, logic bank);
    if (name >= ThisX) return {2'b0, bank, name[1:0]};
    return name <= T3 ? name ^ {2'b0, bank, 2'b0} : name;
  endfunction

  function automatic operand_t operand_of(register_e name, logic bank);
    return '{address: address_of(name, bank), picked: name >= ThisX};
  endfunction

  assign takes_job = job_valid_i && job_ready_o;
  assign compute_o = running_q && instruction_o.action == Compute && !loading_i;

  assign operation_o = '{
          mode: instruction_o.mode,
          target: address_of(instruction_o.target, bank_q),
          a: operand_of(instruction_o.a, bank_q),
          b: operand_of(instruction_o.b, bank_q),
          c: operand_of(instruction_o.c_if_zero && !zero_q ? Zero : instruction_o.c, bank_q),
          b_squarings: instruction_o.b_squarings,
          c_squarings: instruction_o.c_squarings
      };

  always_comb begin
    unique case (instruction_o.action)
      Skip: issued_o = running_q;
      Wait, Finish: issued_o = running_q && core_idle_i && transfer_idle_i;
      Compute: issued_o = compute_o && core_ready_i;
      ScanScalar, ScanShifted, ScanCofactor, ScanPeriod, ScanBlinding: begin
        issued_o = running_q && transfer_idle_i;
      end
      default: issued_o = running_q && core_idle_i && transfer_ready_i;
    endcase
  end

  // Control flow.

  function automatic routine_e entry_of(logic [7:0] opcode);
    case (opcode)
      OpFieldMul: return FieldMul;
      OpBinaryPointMul: return PointMul;
      OpBinaryPointCheck: return PointCheck;
      OpBinaryEcdsaSign: return Sign;
      OpBinaryEcdsaVerify: return VerifyInputs;
      StepVerifyPoints: return VerifyPoints;
      default: return UnknownOpcode;
    endcase
  endfunction

  assign loops = instruction_o.condition == LoopOrAlways && !last_bit_i;

  always_comb begin
    unique case (instruction_o.condition)
      IfZero: holds = zero_q;
      IfSubgroup: holds = subgroup_q;
      IfCofactor: holds = cofactor_q;
      IfMasked: holds = sizes_o.masked;
      UnlessPowerOfTwo: holds = !power_of_two_i;
      UnlessLastBit: holds = !last_bit_i;
      LoopOrAlways: holds = last_bit_i;
      default: holds = 1'b1;
    endcase

    if (job_ready_o) next_address = '{routine: entry_of(job_i.opcode), step: '0};
    else if (loops) next_address = '{routine: following.routine, step: '0};
    else if (!holds || instruction_o.flow == Next) next_address = following;
    else if (instruction_o.flow == Return) next_address = returns_q[0];
    else next_address = '{routine: instruction_o.routine, step: '0};
  end

  fpgaecc_guarded_register #(
      .Width($bits(program_address_t))
  ) u_address (
      .clk_i,
      .enable_i (takes_job || issued_o),
      .d_i      ({next_address.routine, $bits(following.step)'(next_address.step + 1'b1)}),
      .q_o      (following),
      .flipped_o(flipped[0])
  );

  program_address_t [CallDepth-1:0] next_returns;

  assign next_returns = instruction_o.flow == Call ? {returns_q[CallDepth-2:0], following}
      : {returns_q[CallDepth-1], returns_q[CallDepth-1:1]};

  fpgaecc_guarded_register #(
      .Width($bits(returns_q))
  ) u_returns (
      .clk_i,
      .enable_i (issued_o && holds && (instruction_o.flow == Call || instruction_o.flow == Return)),
      .d_i      (next_returns),
      .q_o      (returns_q),
      .flipped_o(flipped[1])
  );

  // Tests. A core is busy for two cycles after an issue, so Finish cannot overtake a failure.

  logic [$bits(test_e)-1:0] test_bits;
  logic fails, bank_d, failed_q;
  logic [7:0] failed_status_q;

  assign test_q = test_e'(test_bits);
  assign fails  = running_q && test_q == (a_is_zero_i ? FailIfZero : FailUnlessZero);
  assign bank_d = running_q && bank_q != (issued_o && instruction_o.takes_bit);

  fpgaecc_guarded_register #(
      .Width($bits(test_e) + 2)
  ) u_tests (
      .clk_i,
      .enable_i (1'b1),
      .d_i      ({issued_o ? instruction_o.test : NoTest, fails, bank_d}),
      .q_o      ({test_bits, failed_q, bank_q}),
      .flipped_o(flipped[2])
  );

  fpgaecc_guarded_register #(
      .Width(1)
  ) u_zero (
      .clk_i,
      .enable_i (test_q == NoteZero || !running_q),
      .d_i      (running_q && a_is_zero_i),
      .q_o      (zero_q),
      .flipped_o(flipped[3])
  );

  always_ff @(posedge clk_i) begin
    if (running_q) {failed_status_q, test_status_q} <= {test_status_q, instruction_o.status};
  end

  // The job.

  function automatic sizes_t sizes_of(logic [7:0] opcode, logic masked, logic [3:0][15:0] sizes);
    sizes_t checked;
    logic [15:0] degree, order_bits, cofactor_bits, period_bits;
    {period_bits, cofactor_bits, order_bits, degree} = sizes;
    checked.masked = masked && opcode inside {OpBinaryPointMul, OpBinaryEcdsaSign};
    checked.wrong_degree = degree != 16'(M);
    // By Hasse's bound the curve has under 2^(M + 1) points.
    checked.out_of_range = order_bits < 16'd2 || order_bits > 16'(M + 1)
        || 17'(order_bits) + 17'(cofactor_bits) > 17'(M + 2);
    checked.order_bits = bit_count_t'(order_bits);
    checked.cofactor_bits = bit_count_t'(cofactor_bits);
    checked.period_bits = '0;
    if (masked && opcode == OpBinaryPointMul) begin
      checked.period_bits = bit_count_t'(period_bits);
      checked.out_of_range |= period_bits == '0 || period_bits < cofactor_bits
          || 17'(order_bits) + 17'(period_bits) > 17'(M + 2);
    end
    return checked;
  endfunction

  sizes_t job_sizes;
  assign job_sizes = sizes_of(job_i.opcode, job_i.flags[FlagMasked], job_i.sizes);

  fpgaecc_guarded_register #(
      .Width($bits(slot_id_t) + 2 + $bits(sizes_t))
  ) u_job (
      .clk_i,
      .enable_i (takes_job),
      .d_i      ({job_i.slot, job_i.flags[FlagSubgroup], job_i.sizes[2] != '0, job_sizes}),
      .q_o      ({slot_q, subgroup_q, cofactor_q, sizes_o}),
      .flipped_o(flipped[4])
  );

  typedef struct packed {
    logic       ready;
    logic       running;
    logic       wiping;
    logic       has_job;
    logic       ends;
    logic [7:0] code;
  } phase_t;

  phase_t phase_q, phase_d;
  logic finishes;

  assign finishes = instruction_o.action == Finish && core_idle_i && transfer_idle_i;
  assign {job_ready_o, running_q, wipe_o} = {phase_q.ready, phase_q.running, phase_q.wiping};
  assign end_o = '{valid: phase_q.ends, slot: slot_q, code: phase_q.code};

  always_ff @(posedge clk_i) aborting_q <= running_q && abort_i[slot_q];

  always_comb begin
    phase_d = phase_q;
    phase_d.ends = 1'b0;

    if (takes_job) {phase_d.ready, phase_d.running, phase_d.has_job} = 3'b011;

    if (running_q) begin
      if (aborting_q) phase_d.code = StatusAborted;
      else if (failed_q) phase_d.code = failed_status_q;
      else if (transfer_failure_i.valid) phase_d.code = transfer_failure_i.status;
      else phase_d.code = instruction_o.status;
      if (aborting_q || failed_q || transfer_failure_i.valid || finishes) begin
        {phase_d.running, phase_d.wiping} = 2'b01;
      end
    end

    if (wipe_o) begin
      if (sizes_o.masked ? all_wiped_i : secrets_wiped_i) begin
        {phase_d.ends, phase_d.has_job} = {phase_q.has_job, 1'b0};
      end
      if (all_wiped_i) {phase_d.wiping, phase_d.ready} = 2'b01;
    end

    if (!rst_ni) phase_d = '{wiping: 1'b1, code: phase_d.code, default: '0};
  end

  fpgaecc_guarded_register #(
      .Width($bits(phase_t))
  ) u_phase (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (phase_d),
      .q_o      (phase_q),
      .flipped_o(flipped[5])
  );

`ifndef SYNTHESIS
  int depth_q;

  always @(posedge clk_i) begin
    automatic logic calls = issued_o && holds && instruction_o.flow == Call;
    automatic logic returns = issued_o && holds && instruction_o.flow == Return;

    depth_q <= running_q ? depth_q + int'(calls) - int'(returns) : 0;
    if (rst_ni) begin
      is_ready_running_or_wiping: assert ($onehot({job_ready_o, running_q, wipe_o}))
      else $error("a job would run on registers that are not wiped");
      call_fits_the_stack: assert (!calls || depth_q < CallDepth)
      else $error("the oldest return address would be lost");
      return_has_a_call: assert (!returns || depth_q > 0)
      else $error("the job would go on at a stale address");
      finish_waits_for_the_last_test: assert (!(running_q && finishes) || test_q == NoTest)
      else $error("a job would succeed before its check fails");
      zero_is_noted_before_its_use:
      assert (!(issued_o && test_q == NoteZero)
          || instruction_o.condition != IfZero && !instruction_o.c_if_zero)
      else $error("the instruction would act on the NoteZero before");
      picked_register_is_not_written: assert (!compute_o || instruction_o.target < ThisX)
      else $error("the write would ignore the scalar's bit");
    end
  end
`endif

endmodule
