// SPDX-License-Identifier: MIT

// Whole operations on curves over GF(2^M), one job at a time. The field's polynomial is
// x^M + x^K3 + x^K2 + x^K1 + 1, or with K2 = K1 = 0 the trinomial x^M + x^K3 + 1.
//
// A job is taken when job_valid_i and job_ready_o are high. It ends, wiped, with one cycle of
// end_o; abort_i for its slot, held until then, makes that soon. After reset, which must last two
// cycles, the engine wipes itself before it takes a job.
//
// upset_o is high two cycles after a flip in the control or in an integer, and the job's end then
// counts for nothing. It means nothing in the first cycles from power-up.
module fpgaecc_binary_engine
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_binary_pkg::*;
  import fpgaecc_binary_isa_pkg::*;
#(
    parameter logic [7:0] Kind  = MultiplierHpecc,  // or MultiplierLlecc, or MultiplierLfsr
    parameter int         M     = 163,
    parameter int         K3    = 7,
    parameter int         K2    = 6,
    parameter int         K1    = 3,
    parameter int         Width = 15                // of a segment, or of the LFSR's digit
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
    output logic                        upset_o
);

  typedef logic [M:0] polynomial_t;

  localparam polynomial_t Unit = polynomial_t'(1);
  localparam polynomial_t Polynomial = Unit << M | Unit << K3 | Unit << K2 | Unit << K1 | Unit;
  localparam int ReadPorts = Kind == MultiplierLfsr ? 1 : 3;

  sizes_t sizes;
  instruction_t instruction;
  operation_t operation;
  failure_t transfer_failure;
  logic issued, computes, core_ready, core_idle, a_is_zero;
  logic transfer_ready, transfer_idle, loading, power_of_two, last_bit, swap;
  logic wipe, secrets_wiped, all_wiped, write, word_write;
  register_address_t read_addresses[ReadPorts], write_address;
  register_address_t word_read_address, word_write_address;
  word_index_t word_read_index, word_write_index;
  logic [M-1:0] elements[ReadPorts], result;
  logic [32:0] register_word;
  logic [31:0] written_word;
  logic [3:0] flipped;

  always_ff @(posedge clk_i) upset_o <= flipped != '0;

  fpgaecc_binary_sequencer #(
      .M(M),
      .ThreeMultipliers(Kind == MultiplierLlecc)
  ) u_sequencer (
      .clk_i,
      .rst_ni,
      .job_valid_i,
      .job_ready_o,
      .job_i,
      .abort_i,
      .end_o,
      .sizes_o           (sizes),
      .instruction_o     (instruction),
      .issued_o          (issued),
      .compute_o         (computes),
      .operation_o       (operation),
      .core_ready_i      (core_ready),
      .core_idle_i       (core_idle),
      .a_is_zero_i       (a_is_zero),
      .transfer_ready_i  (transfer_ready),
      .transfer_idle_i   (transfer_idle),
      .loading_i         (loading),
      .transfer_failure_i(transfer_failure),
      .power_of_two_i    (power_of_two),
      .last_bit_i        (last_bit),
      .wipe_o            (wipe),
      .secrets_wiped_i   (secrets_wiped),
      .all_wiped_i       (all_wiped),
      .flipped_o         (flipped[0])
  );

  fpgaecc_binary_transfer #(
      .M(M),
      .Polynomial(Polynomial)
  ) u_transfer (
      .clk_i,
      .wipe_i         (wipe),
      .slot_i         (end_o.slot),
      .sizes_i        (sizes),
      .issued_i       (issued),
      .instruction_i  (instruction),
      .source_i       (operation.a.address),
      .target_i       (operation.target),
      .ready_o        (transfer_ready),
      .idle_o         (transfer_idle),
      .loading_o      (loading),
      .failure_o      (transfer_failure),
      .flipped_o      (flipped[1]),
      .power_of_two_o (power_of_two),
      .last_bit_o     (last_bit),
      .swap_o         (swap),
      .access_o,
      .read_data_i,
      .write_o        (word_write),
      .write_address_o(word_write_address),
      .write_index_o  (word_write_index),
      .write_word_o   (written_word),
      .read_address_o (word_read_address),
      .read_index_o   (word_read_index),
      .register_word_i(register_word)
  );

  fpgaecc_binary_registers #(
      .M(M),
      .ReadPorts(ReadPorts)
  ) u_registers (
      .clk_i,
      .rst_ni,
      .wipe_i              (wipe),
      .secrets_wiped_o     (secrets_wiped),
      .all_wiped_o         (all_wiped),
      .read_addresses_i    (read_addresses),
      .elements_o          (elements),
      .write_i             (write),
      .write_address_i     (write_address),
      .element_i           (result),
      .word_read_address_i (word_read_address),
      .word_read_index_i   (word_read_index),
      .word_o              (register_word),
      .word_write_i        (word_write),
      .word_write_address_i(word_write_address),
      .word_write_index_i  (word_write_index),
      .word_i              (written_word),
      .flipped_o           (flipped[2])
  );

  if (M < MinDegree || M > MaxDegree) begin : gen_bad_degree
    $fatal(1, "fpgaecc_binary_engine: M must be from 3 to 571");
  end else if (!(M > K3 && K3 > K2 && (K2 > K1 && K1 > 0 || K2 == 0 && K1 == 0)))
  begin : gen_bad_terms
    $fatal(1, "fpgaecc_binary_engine: M > K3 > K2 > K1 > 0 must hold, or M > K3 > K2 = K1 = 0");
  end else if (!fpgaecc_gf2_pkg::irreducible(M, K3, K2, K1)) begin : gen_no_field
    $fatal(1, "fpgaecc_binary_engine: the polynomial must be irreducible");
  end else if (Width < 1 || Width > M) begin : gen_bad_width
    $fatal(1, "fpgaecc_binary_engine: Width must be from 1 to M");
  end else if (Kind == MultiplierLfsr) begin : gen_lfsr
    fpgaecc_lfsr_core #(
        .M(M),
        .Polynomial(Polynomial),
        .Digit(Width)
    ) u_core (
        .clk_i,
        .wipe_i         (wipe),
        .valid_i        (computes),
        .ready_o        (core_ready),
        .operation_i    (operation),
        .swap_i         (swap),
        .idle_o         (core_idle),
        .a_is_zero_o    (a_is_zero),
        .read_address_o (read_addresses[0]),
        .element_i      (elements[0]),
        .write_o        (write),
        .write_address_o(write_address),
        .result_o       (result),
        .flipped_o      (flipped[3])
    );
  end else if (Kind == MultiplierHpecc || Kind == MultiplierLlecc) begin : gen_pipelined
    fpgaecc_pipelined_core #(
        .M(M),
        .Polynomial(Polynomial),
        .Width(Width),
        .ThreeMultipliers(Kind == MultiplierLlecc)
    ) u_core (
        .clk_i,
        .wipe_i          (wipe),
        .valid_i         (computes),
        .ready_o         (core_ready),
        .operation_i     (operation),
        .swap_i          (swap),
        .idle_o          (core_idle),
        .a_is_zero_o     (a_is_zero),
        .read_addresses_o(read_addresses),
        .elements_i      (elements),
        .write_o         (write),
        .write_address_o (write_address),
        .result_o        (result),
        .flipped_o       (flipped[3])
    );
  end else begin : gen_bad_kind
    $fatal(1, "fpgaecc_binary_engine: Kind must be that of HPECC, LLECC or the LFSR multiplier");
  end

`ifndef SYNTHESIS
  fpgaecc_job_checker u_checker (.*);

  always @(posedge clk_i) begin
    if (rst_ni && !wipe) begin
      operation_holds_until_ready:
      assert (!$past(computes && !core_ready) || computes && $stable(operation));
      core_leaves_the_registers_to_a_load: assert (!(write && loading));
    end
  end
`endif

endmodule
