// SPDX-License-Identifier: MIT

// Runs the microcode for several jobs at once. Each cycle in which the issue stage can take one,
// it grants an instruction to the ready context with the oldest job. So jobs that came together
// drift apart, and do not all wait for the inverter at once.
//
// A job on a curve has thousands of short products in a chain, and each could wait for a long one
// of every other context. So for a quarter of the time that such a job is there, no long one
// starts.
module fpgaecc_sequencer
  import fpgaecc_job_pkg::*;
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_microcode_pkg::*;
  import fpgaecc_prime_pkg::*;
#(
    parameter int Contexts = 4,
    parameter int Completions = 1,
    parameter int ModulusBits = MaxModulusBits
) (
    input  logic                         clk_i,
    input  logic                         rst_ni,
    input  logic                         pause_i,        // holds the contexts in reset
    input  logic                         job_valid_i,
    output logic                         job_ready_o,
    output logic                         idle_o,
    input  job_t                         job_i,
    input  logic          [MaxSlots-1:0] abort_i,
    output job_end_t                     end_o,
    input  logic                         can_issue_i,
    input  logic                         stalls_i,       // its complement, for the many enables
    input  units_t                       units_i,        // free for a grant in the next cycle
    output units_t                       granted_o,      // what this cycle's grant takes
    output logic                         granted_long_o, // of several words
    output units_t                       issued_o,       // the same a cycle later, with these four,
    output instruction_t                 instruction_o,  // which hold until can_issue_i
    output context_id_t                  context_id_o,
    output context_t                     state_o,
    output secrets_t                     secrets_o,
    output length_t                      length_o,       // asks the multiplier for radix_i
    input  length_t                      radix_i,
    input  completion_t                  completions_i[Completions],
    input  flags_update_t                flags_i,
    input  digit_update_t                digit_i,
    output logic                         flipped_o       // in the cycle before
);

  typedef logic [Contexts-1:0] contexts_t;

  contexts_t idle, takes_job, ready, waits, chosen, granted, has_curve_job, ends_job, measures;
  contexts_t flipped_contexts;
  contexts_t [Contexts-1:0] goes_before_d, goes_before;  // [i][j]: j took its job before i
  instruction_t instructions[Contexts], chosen_instruction, fetched;
  rom_address_t next_addresses[Contexts], chosen_address;
  context_t states[Contexts], chosen_state;
  secrets_t secrets[Contexts], chosen_secrets;
  context_id_t chosen_id;
  logic [7:0] statuses[Contexts];
  units_t issued_d;
  job_end_t end_d;
  word_index_t last_index;
  logic [14:0] curve_cycles_q;
  logic gives_way_q, repairing, will_run, runs, unsound_q;
  logic [3:0] flipped;

  assign job_ready_o = |idle;
  assign idle_o      = &idle;
  assign takes_job   = job_valid_i ? idle & -idle : '0;
  assign issued_d    = rst_ni ? granted_o : '0;
  assign flipped_o   = |{flipped, flipped_contexts, unsound_q};

  for (genvar c = 0; c < Contexts; c++) begin : gen_context
    // Each of these two has over a hundred loads, so neither is made from the other.
    assign chosen[c]  = !waits[c] && (~waits & goes_before[c]) == 0;
    assign granted[c] = ready[c] && (ready & goes_before[c]) == 0 && can_issue_i;

    fpgaecc_context #(
        .Id         (context_id_t'(c)),
        .Completions(Completions),
        .ModulusBits(ModulusBits)
    ) u_context (
        .clk_i,
        .rst_ni         (runs),
        .idle_o         (idle[c]),
        .take_job_i     (takes_job[c]),
        .job_i,
        .completions_i,
        .abort_i,
        .has_curve_job_o(has_curve_job[c]),
        .ends_job_o     (ends_job[c]),
        .status_o       (statuses[c]),
        .units_i,
        .gives_way_i    (gives_way_q),
        .ready_o        (ready[c]),
        .waits_o        (waits[c]),
        .grant_i        (granted[c]),
        .instruction_o  (instructions[c]),
        .next_address_o (next_addresses[c]),
        .fetched_i      (fetched),
        .measures_o     (measures[c]),
        .last_index_i   (last_index),
        .radix_i,
        .flags_i,
        .digit_i,
        .state_o        (states[c]),
        .secrets_o      (secrets[c]),
        .flipped_o      (flipped_contexts[c])
    );
  end

  always_comb begin
    {chosen_id, chosen_address, chosen_instruction, chosen_state, chosen_secrets} = '0;
    {granted_o, granted_long_o} = '0;
    for (int c = 0; c < Contexts; c++) begin
      if (chosen[c]) begin
        chosen_id |= context_id_t'(c);
        chosen_address |= next_addresses[c];
        chosen_instruction |= instructions[c];
        chosen_state |= states[c];
        chosen_secrets |= secrets[c];
      end
      if (granted[c]) begin
        granted_o |= units_for(instructions[c]);
        granted_long_o |= states[c].last_index != '0;
      end
    end
  end

  always_comb begin
    {length_o, end_d} = '0;
    for (int c = 0; c < Contexts; c++) begin
      if (measures[c]) length_o |= states[c].length;
      if (ends_job[c]) end_d |= {rst_ni, states[c].slot, statuses[c]};
    end

    goes_before_d = goes_before;
    for (int i = 0; i < Contexts; i++) begin
      for (int j = 0; j < Contexts; j++) begin
        if (!rst_ni || i == j) goes_before_d[i][j] = j < i;
        else if (takes_job[i]) goes_before_d[i][j] = 1'b1;
        else if (takes_job[j]) goes_before_d[i][j] = 1'b0;
      end
    end
  end

  fpgaecc_microcode_rom u_rom (
      .clk_i,
      .rst_ni,
      .address_i  (chosen_address),
      .word_o     (fetched),
      .repairing_o(repairing),
      .flipped_o  (flipped[3])
  );

  assign will_run = rst_ni && !repairing && !pause_i;

  fpgaecc_guarded_register #($bits({runs, issued_o, goes_before, last_index, end_o})) u_turns (
      .clk_i,
      .enable_i (1'b1),
      .d_i      ({will_run, issued_d, goes_before_d, last_word(length_o), end_d}),
      .q_o      ({runs, issued_o, goes_before, last_index, end_o}),
      .flipped_o(flipped[0])
  );

  fpgaecc_guarded_register #($bits({context_id_o, state_o})) u_state (
      .clk_i,
      .enable_i (!stalls_i),
      .d_i      ({chosen_id, chosen_state}),
      .q_o      ({context_id_o, state_o}),
      .flipped_o(flipped[1])
  );

  fpgaecc_guarded_register #($bits(secrets_o)) u_secrets (
      .clk_i, .enable_i(!stalls_i), .d_i(chosen_secrets), .q_o(secrets_o), .flipped_o(flipped[2])
  );

  always_ff @(posedge clk_i) begin
    if (!stalls_i) instruction_o <= chosen_instruction;
    unsound_q <= ^instruction_o;
    if (|has_curve_job) curve_cycles_q <= curve_cycles_q + 1'b1;
    gives_way_q <= |has_curve_job && curve_cycles_q[14:13] == '0;
    if (!rst_ni) {unsound_q, curve_cycles_q, instruction_o} <= '0;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      one_ready_context_is_chosen: assert (ready == '0 || $onehot(chosen));
      one_length_is_measured_at_a_time: assert ($onehot0(measures));
      one_job_ends_at_a_time: assert ($onehot0(ends_job));
    end
  end
`endif

endmodule
