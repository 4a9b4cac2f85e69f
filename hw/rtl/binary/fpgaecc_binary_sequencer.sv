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
    input logic     transfer_corrupt_i,
    input logic     power_of_two_i,
    input logic     last_bit_i,

    output logic wipe_o,
    input  logic secrets_wiped_i,
    input  logic all_wiped_i
);

  localparam int CallDepth = 3;

  logic running_q, has_job_q, aborting_q, subgroup_q, cofactor_q;
  logic bank_q;  // flips the two banks of ladder registers
  logic zero_q;  // of the last NoteZero
  test_e test_q;
  logic [7:0] test_status_q;
  failure_t test_failure_q;
  program_address_t address_q, next_address, following, returns_q[CallDepth];
  logic takes_job, holds, loops;

  fpgaecc_binary_program #(
      .M(M),
      .ThreeMultipliers(ThreeMultipliers)
  ) u_program (
      .clk_i,
      .fetch_i  (takes_job || issued_o),
      .address_i(next_address),
      .instruction_o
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

  assign following = '{routine: address_q.routine, step: address_q.step + 1'b1};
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
    else if (loops) next_address = '{routine: address_q.routine, step: '0};
    else if (!holds || instruction_o.flow == Next) next_address = following;
    else if (instruction_o.flow == Return) next_address = returns_q[0];
    else next_address = '{routine: instruction_o.routine, step: '0};
  end

  always_ff @(posedge clk_i) begin
    if (takes_job || issued_o) address_q <= next_address;
    if (issued_o && holds && instruction_o.flow == Call) begin
      returns_q[0] <= following;
      for (int n = 1; n < CallDepth; n++) returns_q[n] <= returns_q[n-1];
    end
    if (issued_o && holds && instruction_o.flow == Return) begin
      for (int n = 1; n < CallDepth; n++) returns_q[n-1] <= returns_q[n];
    end
  end

  // Tests. A core is busy for two cycles after an issue, so Finish cannot overtake a failure.

  always_ff @(posedge clk_i) begin
    if (running_q) begin
      test_q <= issued_o ? instruction_o.test : NoTest;
      test_status_q <= instruction_o.status;
      test_failure_q <= '{
          valid: test_q == (a_is_zero_i ? FailIfZero : FailUnlessZero),
          status: test_status_q
      };
      if (test_q == NoteZero) zero_q <= a_is_zero_i;
      if (issued_o && instruction_o.takes_bit) bank_q <= !bank_q;
    end else begin
      test_q               <= NoTest;
      test_failure_q.valid <= 1'b0;
      zero_q               <= 1'b0;
      bank_q               <= 1'b0;
    end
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

  // Faults. A flip in one of these could skip a check, or give another multiple of the point, which
  // is on the curve too. So each has a parity bit, and the bank a copy.

  function automatic logic parity_of(logic masked, bit_count_t order_bits,
                                     bit_count_t cofactor_bits, bit_count_t period_bits,
                                     logic cofactor, logic subgroup);
    return ^{masked, order_bits, cofactor_bits, period_bits, cofactor, subgroup};
  endfunction

  logic address_parity_q, job_parity_q, job_corrupt_q, corrupt;
  logic [CallDepth-1:0] return_parities_q;
  (* keep *) logic bank_copy_q;

  always_ff @(posedge clk_i) begin
    if (takes_job || issued_o) address_parity_q <= ^next_address;
    if (issued_o && holds && instruction_o.flow == Call) begin
      return_parities_q <= {return_parities_q[CallDepth-2:0], ^following};
    end
    if (issued_o && holds && instruction_o.flow == Return) begin
      {return_parities_q[CallDepth-2:0], address_parity_q} <= return_parities_q;
    end

    bank_copy_q <= running_q && bank_copy_q != (issued_o && instruction_o.takes_bit);

    if (takes_job) begin
      job_parity_q <= parity_of(job_sizes.masked, job_sizes.order_bits, job_sizes.cofactor_bits,
                                job_sizes.period_bits, job_i.sizes[2] != '0,
                                job_i.flags[FlagSubgroup]);
    end
    job_corrupt_q <= running_q && job_parity_q != parity_of(
        sizes_o.masked, sizes_o.order_bits, sizes_o.cofactor_bits, sizes_o.period_bits, cofactor_q,
        subgroup_q);
  end

  assign corrupt = address_parity_q != ^address_q || bank_copy_q != bank_q || wipe_o
      || job_corrupt_q || transfer_corrupt_i;

  logic finishes;
  assign finishes = instruction_o.action == Finish && core_idle_i && transfer_idle_i;

  always_ff @(posedge clk_i) begin
    end_o.valid <= 1'b0;
    aborting_q  <= running_q && abort_i[end_o.slot];

    if (takes_job) begin
      {job_ready_o, running_q, has_job_q} <= 3'b011;
      end_o.slot <= job_i.slot;
      subgroup_q <= job_i.flags[FlagSubgroup];
      cofactor_q <= job_i.sizes[2] != '0;
      sizes_o    <= job_sizes;
    end

    if (running_q) begin
      if (aborting_q) end_o.code <= StatusAborted;
      else if (corrupt) end_o.code <= StatusCheckFailed;
      else if (test_failure_q.valid) end_o.code <= test_failure_q.status;
      else if (transfer_failure_i.valid) end_o.code <= transfer_failure_i.status;
      else end_o.code <= instruction_o.status;
      if (aborting_q || corrupt || test_failure_q.valid || transfer_failure_i.valid
          || finishes) begin
        {running_q, wipe_o} <= 2'b01;
      end
    end

    if (wipe_o) begin
      if (sizes_o.masked ? all_wiped_i : secrets_wiped_i) begin
        {end_o.valid, has_job_q} <= {has_job_q, 1'b0};
      end
      if (all_wiped_i) {wipe_o, job_ready_o} <= 2'b01;
    end

    if (!rst_ni) {wipe_o, job_ready_o, running_q, has_job_q, end_o.valid} <= 5'b10000;
  end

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
