// SPDX-License-Identifier: MIT

// Whole operations on integers and prime curves, for up to Contexts jobs at once.
//
// A job is taken when job_valid_i and job_ready_o are high. It ends, wiped, with one cycle of end_o;
// abort_i for its slot, held until then, makes that soon. After reset, which must last two cycles,
// every context wipes itself before it takes a job.
module fpgaecc_prime_engine
  import fpgaecc_job_pkg::*;
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_microcode_pkg::*;
  import fpgaecc_prime_pkg::*;
#(
    parameter int         Contexts       = 4,
    parameter logic [7:0] Multiplier     = fpgaecc_regs_pkg::MultiplierKaratsuba,
    parameter int         MultiplierSize = 0
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic                        job_valid_i,
    output logic                        job_ready_o,
    input  job_t                        job_i,
    input  logic         [MaxSlots-1:0] abort_i,
    output job_end_t                    end_o,
    output slot_access_t                access_o,
    input  logic         [        31:0] read_data_i,
    output activity_t                   activity_o
);

  if (Contexts < 1 || Contexts > MaxContexts) begin : gen_bad_contexts
    $error("fpgaecc_prime_engine: Contexts must be from 1 to 8");
  end

  localparam int ModulusBits = modulus_bits(Contexts, Multiplier, MultiplierSize);

  if (ModulusBits <= MaxOrderBits) begin : gen_too_slow
    $error("fpgaecc_prime_engine: too many Contexts for so slow a multiplier: no cycle bound fits");
  end

  // The register file's writers, by priority. The multiplier cannot wait.
  localparam int FromMultiplier = 0, FromTransfer = 1, FromAdder = 2;

  localparam int Completions = 5;
  localparam bit IsSmall = Multiplier inside
      {fpgaecc_regs_pkg::MultiplierCios, fpgaecc_regs_pkg::MultiplierCsa};

  logic idle, can_issue, issued, read, adder_ready, transfer_ready, fetch_request, fetch_grant;
  logic modulus_ready, multiplier_busy, inverter_idle;
  units_t units;
  instruction_t instruction;
  context_id_t context_id;
  context_t state;
  length_t length, radix;
  completion_t completions[Completions], sum_completions[2];
  flags_update_t flags;
  digit_update_t digit;
  word_address_t read_addresses[2], fetch_address;
  word_t operands[2], results[3];
  write_t writes[3];
  /* verilator lint_off UNUSEDSIGNAL */
  logic [2:0] granted, taken;
  /* verilator lint_on UNUSEDSIGNAL */
  addition_t addition;
  transfer_t transfer;
  comb_entry_t comb_entry;
  request_t request;
  response_t response;
  tag_t modulus_tag;
  logic [4:0] capacity;

  fpgaecc_sequencer #(
      .Contexts   (Contexts),
      .Completions(Completions),
      .ModulusBits(ModulusBits)
  ) u_sequencer (
      .clk_i,
      .rst_ni,
      .job_valid_i,
      .job_ready_o,
      .idle_o       (idle),
      .job_i,
      .abort_i,
      .end_o,
      .can_issue_i  (can_issue),
      .units_i      (units),
      .issued_o     (issued),
      .instruction_o(instruction),
      .context_id_o (context_id),
      .state_o      (state),
      .length_o     (length),
      .radix_i      (radix),
      .completions_i(completions),
      .flags_i      (flags),
      .digit_i      (digit)
  );

  fpgaecc_issue u_issue (
      .clk_i,
      .rst_ni,
      .can_issue_o     (can_issue),
      .units_o         (units),
      .issued_i        (issued),
      .instruction_i   (instruction),
      .state_i         (state),
      .context_id_i    (context_id),
      .read_o          (read),
      .a_address_o     (read_addresses[0]),
      .b_address_o     (read_addresses[1]),
      .addition_o      (addition),
      .adder_ready_i   (adder_ready),
      .request_o       (request),
      .capacity_i      (capacity),
      .multiplied_i    (response.valid && response.last),
      .modulus_ready_i (modulus_ready),
      .transfer_o      (transfer),
      .comb_entry_o    (comb_entry),
      .transfer_ready_i(transfer_ready),
      .inverter_idle_i (inverter_idle),
      .fetch_request_i (fetch_request),
      .fetch_address_i (fetch_address),
      .fetch_grant_o   (fetch_grant)
  );

  fpgaecc_register_file #(
      .Contexts(Contexts),
      .Writers (3)
  ) u_registers (
      .clk_i,
      .rst_ni,
      .read_i          (read),
      .read_addresses_i(read_addresses),
      .read_words_o    (operands),
      .writes_i        (writes),
      .granted_o       (granted),
      .taken_o         (taken),
      .words_i         (results)
  );

  fpgaecc_multiplier #(
      .Kind   (Multiplier),
      .Size   (MultiplierSize),
      .OnePass(fpgaecc_rom_pkg::OnePass)
  ) u_multiplier (
      .clk_i,
      .rst_ni,
      .capacity_o     (capacity),
      .length_i       (length),
      .radix_o        (radix),
      .request_i      (request),
      .a_i            (operands[0]),
      .b_i            (operands[1]),
      .response_o     (response),
      .product_o      (results[FromMultiplier]),
      .modulus_ready_o(modulus_ready),
      .modulus_tag_o  (modulus_tag),
      .busy_o         (multiplier_busy)
  );

  assign writes[FromMultiplier] = '{
          valid: response.valid,
          last: response.last,
          ticket: response.tag,
          index: response.index
      };
  assign completions[0] = '{valid: response.valid && response.last, ticket: response.tag};
  assign completions[1] = '{valid: modulus_ready, ticket: modulus_tag};
  assign {completions[3], completions[4]} = {sum_completions[0], sum_completions[1]};

  fpgaecc_adder #(
      .HasXor(fpgaecc_multiplier_pkg::has_polynomials(Multiplier))
  ) u_adder (
      .clk_i,
      .rst_ni,
      .ready_o      (adder_ready),
      .addition_i   (addition),
      .a_i          (operands[0]),
      .b_i          (operands[1]),
      .flags_o      (flags),
      .write_o      (writes[FromAdder]),
      .granted_i    (granted[FromAdder]),
      .taken_i      (taken[FromAdder]),
      .sum_o        (results[FromAdder]),
      .completions_o(sum_completions)
  );

  fpgaecc_transfer #(
      .FastInverter(!IsSmall)
  ) u_transfer (
      .clk_i,
      .rst_ni,
      .ready_o        (transfer_ready),
      .inverter_idle_o(inverter_idle),
      .transfer_i     (transfer),
      .comb_entry_i   (comb_entry),
      .access_o,
      .read_data_i,
      .write_o        (writes[FromTransfer]),
      .granted_i      (granted[FromTransfer]),
      .taken_i        (taken[FromTransfer]),
      .word_o         (results[FromTransfer]),
      .fetch_request_o(fetch_request),
      .fetch_address_o(fetch_address),
      .fetch_grant_i  (fetch_grant),
      .fetched_i      (operands[0]),
      .digit_o        (digit),
      .completion_o   (completions[2])
  );

  logic [3:0] working;

  assign working    = {multiplier_busy, addition.write.valid, !inverter_idle, !transfer_ready};
  assign activity_o = idle ? '0 : {working, working == '0};

`ifndef SYNTHESIS
  fpgaecc_job_checker u_checker (.*);

  always @(posedge clk_i) begin
    if (rst_ni) begin
      multiplier_never_waits_for_the_port: assert (granted[FromMultiplier] == response.valid);
    end
  end
`endif

endmodule
