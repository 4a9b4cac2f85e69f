// SPDX-License-Identifier: MIT

// Runs the microcode for several jobs at once. Each cycle in which the issue stage can take one,
// it grants an instruction to the ready context that has waited longest.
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
    input  logic                         job_valid_i,
    output logic                         job_ready_o,
    output logic                         idle_o,
    input  job_t                         job_i,
    input  logic          [MaxSlots-1:0] abort_i,
    output job_end_t                     end_o,
    input  logic                         can_issue_i,
    input  units_t                       units_i,
    output logic                         issued_o,       // these three are new this cycle,
    output instruction_t                 instruction_o,  // and hold until can_issue_i
    output context_id_t                  context_id_o,
    output context_t                     state_o,
    output length_t                      length_o,       // asks the multiplier for radix_i
    input  length_t                      radix_i,
    input  completion_t                  completions_i[Completions],
    input  flags_update_t                flags_i,
    input  digit_update_t                digit_i
);

  logic [Contexts-1:0] idle, first_idle, ready, chosen, ends_job, measures;
  logic [Contexts-1:0] goes_before_q[Contexts];  // [i][j]: j was granted less recently than i
  instruction_t instructions[Contexts], chosen_instruction, fetched;
  rom_address_t next_addresses[Contexts], chosen_address;
  context_t states[Contexts], chosen_state;
  context_id_t chosen_id;
  logic [7:0] statuses[Contexts];
  word_index_t last_index_q;

  assign job_ready_o = |idle;
  assign idle_o      = &idle;
  assign first_idle  = idle & -idle;

  for (genvar c = 0; c < Contexts; c++) begin : gen_context
    assign chosen[c] = ready[c] && (ready & goes_before_q[c]) == 0;

    fpgaecc_context #(
        .Id(context_id_t'(c)),
        .Completions(Completions),
        .ModulusBits(ModulusBits)
    ) u_context (
        .clk_i,
        .rst_ni,
        .idle_o        (idle[c]),
        .take_job_i    (job_valid_i && first_idle[c]),
        .job_i,
        .completions_i,
        .abort_i,
        .ends_job_o    (ends_job[c]),
        .status_o      (statuses[c]),
        .units_i,
        .ready_o       (ready[c]),
        .grant_i       (chosen[c] && can_issue_i),
        .instruction_o (instructions[c]),
        .next_address_o(next_addresses[c]),
        .fetched_i     (fetched),
        .measures_o    (measures[c]),
        .last_index_i  (last_index_q),
        .radix_i,
        .flags_i,
        .digit_i,
        .state_o       (states[c])
    );
  end

  always_comb begin
    {chosen_id, chosen_address, chosen_instruction, chosen_state} = '0;
    for (int c = 0; c < Contexts; c++) begin
      if (chosen[c]) begin
        chosen_id |= context_id_t'(c);
        chosen_address |= next_addresses[c];
        chosen_instruction |= instructions[c];
        chosen_state |= states[c];
      end
    end
  end

  always_comb begin
    length_o = '0;
    for (int c = 0; c < Contexts; c++) if (measures[c]) length_o |= states[c].length;
  end

  always_ff @(posedge clk_i) if (|measures) last_index_q <= last_word(length_o);

  fpgaecc_microcode_rom u_rom (
      .clk_i,
      .address_i    (chosen_address),
      .instruction_o(fetched)
  );

  always_ff @(posedge clk_i) begin
    issued_o <= can_issue_i && |ready;
    if (can_issue_i) begin
      instruction_o <= chosen_instruction;
      context_id_o  <= chosen_id;
      state_o       <= chosen_state;
    end

    // This is a cycle late, so a context may have two grants in a row while another waits.
    for (int i = 0; i < Contexts; i++) begin
      for (int j = 0; j < Contexts; j++) begin
        if (!rst_ni || i == j) goes_before_q[i][j] <= j < i;
        else if (issued_o && context_id_o == context_id_t'(i)) goes_before_q[i][j] <= 1'b1;
        else if (issued_o && context_id_o == context_id_t'(j)) goes_before_q[i][j] <= 1'b0;
      end
    end

    end_o <= '0;
    for (int c = 0; c < Contexts; c++) begin
      if (ends_job[c]) end_o <= '{valid: 1'b1, slot: states[c].slot, code: statuses[c]};
    end

    if (!rst_ni) {issued_o, end_o.valid} <= '0;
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
