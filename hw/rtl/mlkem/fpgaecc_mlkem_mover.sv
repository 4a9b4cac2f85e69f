// SPDX-License-Identifier: MIT

// Both ends of a stream: it takes words from the source, cut into steps for the decoder, and gives
// words to the sink. It holds the seeds, and the place in the slot, which advances with each word.
//
// Nothing downstream ever waits. A step that needs a word waits here until the sponge can promise
// one, and every source answers as late as the slot does.
//
// A word for the slot is written only to a result, and only in a job's first run. Otherwise it is
// compared with the word that is there.
module fpgaecc_mlkem_mover
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_mlkem_pkg::*;
(
    input  logic        clk_i,
    input  logic        enable_i,
    input  logic        wipe_i,
    input  logic [5:0]  wiped_word_i,
    input  logic        new_run_i,
    input  logic        first_run_i,
    input  logic        seek_i,
    input  logic [10:0] address_i,
    input  logic        start_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  stream_t     stream_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        enough_i,           // ends a Uniform stream
    output logic        busy_o,
    output logic        operand_differs_o,  // these hold until new_run_i
    output logic        result_differs_o,

    // The slot
    output logic [10:0] address_o,
    output logic        write_o,
    output word_t       word_o,  // for the sponge too
    input  word_t       slot_word_i,

    // The sponge
    input  logic  sponge_ready_i,
    output logic  claim_o,
    output logic  absorb_o,
    output logic  squeeze_o,
    input  word_t sponge_word_i,

    // The decoder and the encoder
    output logic        bits_valid_o,
    output logic [23:0] bits_o,
    input  logic        encoded_valid_i,
    input  word_t       encoded_i
);

  localparam int Arrival = SlotReadLatency;
  localparam logic [5:0] FirstResult = first_result_of(OpMlkemKeygen);

  // ---- Asking ----

  logic [8:0] steps_q;
  logic [3:0] left_q;  // half the bits of the latest word that no step has taken
  logic asking_q, uses_sponge_q, hungry, steps, fetches;
  logic [Arrival+1:1] step_q, fetch_q;
  logic [Arrival+1:1][3:0] lefts_q;

  assign hungry  = 5'(left_q) < stream_i.source_width;
  assign steps   = asking_q && (sponge_ready_i || !uses_sponge_q || !hungry);
  assign fetches = steps && hungry;
  assign claim_o = fetches && uses_sponge_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      step_q  <= {step_q[Arrival:1], steps};
      fetch_q <= {fetch_q[Arrival:1], fetches};
      lefts_q <= {lefts_q[Arrival:1], left_q};
      if (steps) begin
        steps_q <= steps_q - 1'b1;
        left_q  <= left_q - stream_i.source_width[3:0];
      end
      if (stream_i.coding == Uniform ? enough_i : steps && steps_q == 9'd1) asking_q <= 1'b0;
      if (wipe_i || start_i) begin
        {step_q, fetch_q, left_q} <= '0;
        asking_q      <= !wipe_i;
        steps_q       <= stream_i.steps;
        uses_sponge_q <= stream_i.source == Sponge || stream_i.sink == Sponge;
      end
    end
  end

  // ---- Taking ----

  (* ram_style = "distributed" *) logic [31:0] seeds[8*SeedWords];
  logic [2:0] read_seed_q, read_word_q, written_word_q;
  word_t taken_q;
  logic [29:0] previous_q;  // the top of the word before

  assign squeeze_o = fetch_q[Arrival] && stream_i.source == Sponge;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      // The verdict on the ciphertext chooses this address, and nothing else.
      read_seed_q <= 3'(stream_i.source != Outcome ? stream_i.source
          : operand_differs_o ? Rejection : Shared);
      case (stream_i.source)
        Nowhere: taken_q <= '0;
        Slot:    taken_q <= slot_word_i;
        Sponge:  taken_q <= sponge_word_i;
        default: taken_q <= seeds[{read_seed_q, read_word_q}];
      endcase
      if (fetch_q[Arrival]) read_word_q <= read_word_q + 1'b1;
      if (fetch_q[Arrival+1]) previous_q <= taken_q[31:2];
      bits_o       <= 24'({taken_q, previous_q} >> {~lefts_q[Arrival+1], 1'b0});
      bits_valid_o <= step_q[Arrival+1] && stream_i.coding != Verbatim;
      if (wipe_i || start_i) {read_word_q, previous_q} <= '0;
    end
  end

  // ---- Giving ----

  logic stores_q, keeps_q, at_result, writable_q;
  logic [Arrival:1] compares_q;
  word_t expected;

  assign at_result = address_o[10:5] >= FirstResult;

  // Two registers must agree, so that one flipped bit changes neither an operand, which both runs
  // would believe, nor a result that has been compared.
  assign write_o = stores_q && writable_q;
  assign busy_o  = asking_q || step_q != '0 || bits_valid_o
      || stores_q || keeps_q || absorb_o || compares_q != '0;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      automatic logic verbatim = stream_i.coding == Verbatim;
      automatic logic gives = !wipe_i && (verbatim ? step_q[Arrival+1] : encoded_valid_i);

      word_o     <= wipe_i ? '0 : verbatim ? taken_q : encoded_i;
      stores_q   <= gives && stream_i.sink == Slot;
      absorb_o   <= gives && stream_i.sink == Sponge;
      keeps_q    <= gives && stream_i.sink >= Rho;
      compares_q <= {compares_q[Arrival-1:1], stores_q && !writable_q};

      if (stores_q || fetches && stream_i.source == Slot) address_o <= address_o + 1'b1;
      if (keeps_q) written_word_q <= written_word_q + 1'b1;
      if (wipe_i || start_i) written_word_q <= '0;
      if (wipe_i || keeps_q) begin
        seeds[wipe_i ? wiped_word_i : {3'(stream_i.sink), written_word_q}] <= word_o;
      end

      if (compares_q[Arrival] && slot_word_i != expected) begin
        if (at_result) result_differs_o <= 1'b1;
        else operand_differs_o <= 1'b1;
      end
    end
    writable_q <= !wipe_i && first_run_i && at_result;
    if (wipe_i || seek_i) address_o <= address_i;
    if (wipe_i || new_run_i) {operand_differs_o, result_differs_o} <= '0;
  end

  fpgaecc_mlkem_delay #(
      .Width ($bits(word_t)),
      .Cycles(Arrival)
  ) u_expected (
      .clk_i,
      .enable_i,
      .value_i(word_o),
      .value_o(expected)
  );

`ifndef SYNTHESIS
  logic was_wiped_q = 1'b0;

  always @(posedge clk_i) begin
    if (wipe_i) was_wiped_q <= 1'b1;
    if (was_wiped_q && !wipe_i && start_i) begin
      slot_is_one_end_at_most: assert (stream_i.source != Slot || stream_i.sink != Slot);
      only_verbatim_words_are_absorbed:
      assert (stream_i.sink != Sponge || stream_i.coding == Verbatim && stream_i.source != Sponge);
    end
  end
`endif

endmodule
