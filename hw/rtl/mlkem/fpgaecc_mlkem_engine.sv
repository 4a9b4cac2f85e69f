// SPDX-License-Identifier: MIT

// ML-KEM (FIPS 203) with any parameter set, one job at a time. See docs/internals/mlkem.md.
//
// A job is taken when job_valid_i and job_ready_o are high. It ends, wiped, with one cycle of
// end_o; abort_i for its slot, held until then, makes that soon. After reset, which must last two
// cycles, the engine wipes itself before it takes a job.
//
// Each job runs twice. The first run writes the results, and the second must find the same words in
// the slot and the same verdict on the key. So a fault that is confined to one run gives
// CHECK_FAILED or does no harm. The runs share only the operands and u_task, and both have parity:
// upset_o is high in the cycle after a flip in the latter.
module fpgaecc_mlkem_engine
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_mlkem_pkg::*;
(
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

  // ---- A job's life ----

  typedef struct packed {
    slot_id_t   slot;
    logic       generates;
    logic       decapsulates;
    logic [2:0] rank;  // k, or 0 for a size that is no parameter set
  } task_t;

  task_t offered, held;
  row_t wiped_q;
  logic [15:0] size;
  logic [7:0] code_q, verdict_q, first_verdict_q;
  logic holds_q, wipe_q, run_q, first_run_q, ends_q;
  logic wipes_idle_q;  // wipe_q without a job: that register has too many loads to feed job_ready_o
  logic wipe_ends, done, judge_hash, unreduced, operand_differs, result_differs;

  assign size = job_i.sizes[0];
  assign offered = '{
          slot: job_i.slot,
          generates: job_i.opcode == OpMlkemKeygen,
          decapsulates: job_i.opcode == OpMlkemDecaps,
          rank: size == 16'd512 || size == 16'd768 || size == 16'd1024 ? size[10:8] : '0
      };

  assign wipe_ends   = wiped_q >= row_t'(Rows - 1);
  assign job_ready_o = !holds_q && !wipes_idle_q;
  assign end_o       = '{valid: ends_q, slot: held.slot, code: code_q};

  fpgaecc_guarded_register #(
      .Width($bits(task_t))
  ) u_task (
      .clk_i,
      .enable_i (!rst_ni || job_valid_i && job_ready_o),
      .d_i      (rst_ni ? offered : '0),
      .q_o      (held),
      .flipped_o(upset_o)
  );

  always_ff @(posedge clk_i) begin
    {run_q, ends_q} <= '0;
    wipes_idle_q <= !rst_ni || wipe_q && !holds_q && !wipe_ends;

    if (wipe_q) begin
      wiped_q <= wiped_q + 1'b1;
      {first_run_q, verdict_q, first_verdict_q} <= '0;
      if (wipe_ends) begin
        {wipe_q, wiped_q, holds_q} <= '0;
        ends_q <= holds_q;
      end
    end else if (holds_q) begin
      if (unreduced) verdict_q <= StatusKeyRange;
      if (judge_hash && operand_differs) verdict_q <= StatusKeyHash;
      if (run_q) verdict_q <= StatusOk;

      if (abort_i[held.slot]) begin
        {wipe_q, code_q} <= {1'b1, StatusAborted};
      end else if (held.rank == '0) begin
        {wipe_q, code_q} <= {1'b1, StatusBadSize};
      end else if (done && first_run_q) begin
        {run_q, first_run_q, first_verdict_q} <= {2'b10, verdict_q};
      end else if (done) begin
        wipe_q <= 1'b1;
        if (!result_differs && verdict_q == first_verdict_q) code_q <= verdict_q;
      end
    end else if (job_valid_i && job_ready_o) begin
      {holds_q, run_q, first_run_q} <= '1;
      code_q <= StatusCheckFailed;  // until both runs have agreed
    end

    if (!rst_ni) begin
      wipe_q <= 1'b1;
      {wiped_q, holds_q, ends_q, code_q} <= '0;
    end
  end

  // ---- Its units ----

  stream_t stream;
  rate_t rate;
  polynomial_t transformed;
  pair_access_t ntt_access, multiplier_access;
  pair_t decoded, product;
  pair_t [1:0] pairs;
  word_t moved, squeezed, encoded;
  logic [23:0] tail, bits;
  logic [10:0] place, address;
  logic [3:0] streaming;
  logic seek, opens, closes, start, enable, transform, inverse, transforming, write, full;
  logic sponge_ready, claim, absorb, squeeze;
  logic bits_valid, decoded_valid, product_valid, encoded_valid;

  assign access_o = '{slot: held.slot, address: address, write: {2{write}}, data: moved};

  fpgaecc_mlkem_sequencer u_sequencer (
      .clk_i,
      .wipe_i        (wipe_q),
      .generates_i   (held.generates),
      .decapsulates_i(held.decapsulates),
      .rank_i        (held.rank),
      .run_i         (run_q),
      .done_o        (done),
      .judge_hash_o  (judge_hash),
      .seek_o        (seek),
      .address_o     (place),
      .open_o        (opens),
      .rate_o        (rate),
      .close_o       (closes),
      .tail_o        (tail),
      .sponge_ready_i(sponge_ready),
      .start_o       (start),
      .stream_o      (stream),
      .enable_o      (enable),
      .streaming_i   (streaming != '0),
      .transform_o   (transform),
      .inverse_o     (inverse),
      .polynomial_o  (transformed),
      .transforming_i(transforming)
  );

  fpgaecc_mlkem_mover u_mover (
      .clk_i,
      .enable_i         (enable),
      .wipe_i           (wipe_q),
      .wiped_word_i     (wiped_q[5:0]),
      .new_run_i        (run_q),
      .first_run_i      (first_run_q),
      .seek_i           (seek),
      .address_i        (place),
      .start_i          (start),
      .stream_i         (stream),
      .enough_i         (full),
      .busy_o           (streaming[0]),
      .operand_differs_o(operand_differs),
      .result_differs_o (result_differs),
      .address_o        (address),
      .write_o          (write),
      .word_o           (moved),
      .slot_word_i      (read_data_i),
      .sponge_ready_i   (sponge_ready),
      .claim_o          (claim),
      .absorb_o         (absorb),
      .squeeze_o        (squeeze),
      .sponge_word_i    (squeezed),
      .bits_valid_o     (bits_valid),
      .bits_o           (bits),
      .encoded_valid_i  (encoded_valid),
      .encoded_i        (encoded)
  );

  fpgaecc_mlkem_sponge u_sponge (
      .clk_i,
      .wipe_i   (wipe_q),
      .open_i   (opens),
      .rate_i   (rate),
      .close_i  (closes),
      .tail_i   (tail),
      .ready_o  (sponge_ready),
      .claim_i  (claim),
      .absorb_i (absorb),
      .word_i   (moved),
      .squeeze_i(squeeze),
      .word_o   (squeezed)
  );

  fpgaecc_mlkem_decoder u_decoder (
      .clk_i,
      .enable_i   (enable),
      .wipe_i     (wipe_q),
      .start_i    (start),
      .coding_i   (stream.coding),
      .width_i    (stream.source_width),
      .valid_i    (bits_valid),
      .bits_i     (bits),
      .busy_o     (streaming[1]),
      .valid_o    (decoded_valid),
      .pair_o     (decoded),
      .checks_i   (!held.generates && !held.decapsulates),
      .unreduced_o(unreduced)
  );

  fpgaecc_mlkem_multiplier u_multiplier (
      .clk_i,
      .enable_i(enable),
      .wipe_i  (wipe_q),
      .start_i (start),
      .stream_i(stream),
      .valid_i (decoded_valid),
      .pair_i  (decoded),
      .full_o  (full),
      .busy_o  (streaming[2]),
      .valid_o (product_valid),
      .pair_o  (product),
      .access_o(multiplier_access),
      .pairs_i (pairs)
  );

  fpgaecc_mlkem_encoder u_encoder (
      .clk_i,
      .enable_i(enable),
      .wipe_i  (wipe_q),
      .start_i (start),
      .width_i (stream.sink_width),
      .valid_i (product_valid && stream.sink != Nowhere),
      .pair_i  (product),
      .busy_o  (streaming[3]),
      .valid_o (encoded_valid),
      .word_o  (encoded)
  );

  fpgaecc_mlkem_ntt u_ntt (
      .clk_i,
      .wipe_i      (wipe_q),
      .start_i     (transform),
      .inverse_i   (inverse),
      .polynomial_i(transformed),
      .busy_o      (transforming),
      .access_o    (ntt_access),
      .pairs_i     (pairs)
  );

  fpgaecc_mlkem_polynomials u_polynomials (
      .clk_i,
      .enable_i   (enable || transforming || wipe_q),
      .wipe_i     (wipe_q),
      .wiped_row_i(wiped_q),
      .access_i   (transforming ? ntt_access : multiplier_access),
      .pairs_o    (pairs)
  );

`ifndef SYNTHESIS
  fpgaecc_job_checker u_checker (.*);

  always @(posedge clk_i) begin
    if (rst_ni && !wipe_q) begin
      transform_has_the_ram_to_itself: assert (!(transforming && streaming[2]));
      only_a_fault_makes_the_runs_differ: assert (!result_differs);
    end
  end
`endif

endmodule
