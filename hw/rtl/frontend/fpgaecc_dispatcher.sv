// SPDX-License-Identifier: MIT

// Hands queued jobs to the engines, first come first served.
//
// The next job is the oldest that some ready engine is able to take, so a job that waits for one
// kind of engine does not delay jobs for another. Of those engines it goes to the one that holds
// the fewest jobs, and to the first among equals. A hand-over takes five cycles.
//
// An offer lasts one cycle, and is made again later if the engine was no longer ready. It is made
// only if the slot was queued in the cycle before. Slots that join the queue in the
// same cycle go in the order of their numbers.
//
// A flip in the order of the jobs or in the engines' loads only changes a choice. Any other shows
// on flipped_o, and so does one in the job that a slot held.
module fpgaecc_dispatcher
  import fpgaecc_job_pkg::*;
#(
    parameter int Slots   = 8,
    parameter int Engines = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [Slots-1:0]   queued_i,
    input  job_t               job_i  [Slots],
    input  logic [Slots-1:0]   job_parity_i,
    input  logic [Engines-1:0] able_i [Slots],  // the engines that may take the job
    output logic [Engines-1:0] start_o[Slots],  // the engine that takes it in this cycle

    output logic [Engines-1:0] job_valid_o,
    input  logic [Engines-1:0] job_ready_i,
    output job_t               job_o,
    input  logic [Engines-1:0] engine_rst_ni,  // also low with rst_ni
    input  logic [Engines-1:0] job_ended_i,

    output logic flipped_o
);

  localparam int IndexBits = Slots > 1 ? $clog2(Slots) : 1;

  typedef logic [$clog2(Slots + 1)-1:0] load_t;
  typedef enum logic [2:0] {
    Search,
    PickSlot,
    Fetch,
    PickEngine,
    Offer
  } step_e;

  typedef struct packed {
    step_e                step;
    logic [Slots-1:0]     placeable;
    logic [IndexBits-1:0] slot;
    logic [Engines-1:0]   candidates;
    logic [Engines-1:0]   offer;
  } choice_t;

  choice_t q, d;
  logic [Slots-1:0] older_q[Slots];  // for each slot, those that were queued before it
  load_t load_q[Engines];
  logic [Engines-1:0] lighter_q[Engines];  // for each engine, those that are preferred to it
  logic [Engines-1:0] taken;
  logic job_parity_q, choice_flipped, bad_offer_q;

  assign job_valid_o = q.offer;
  assign flipped_o = choice_flipped || bad_offer_q;
  assign taken = job_valid_o & job_ready_i;

  for (genvar s = 0; s < Slots; s++) begin : gen_slot
    assign start_o[s] = q.slot == IndexBits'(s) ? taken : '0;

    always_ff @(posedge clk_i) begin
      older_q[s] <= queued_i[s] ? older_q[s] & queued_i : queued_i;
    end
  end

  for (genvar e = 0; e < Engines; e++) begin : gen_engine
    always_ff @(posedge clk_i) begin
      if (!engine_rst_ni[e]) load_q[e] <= '0;
      else if (taken[e] && !job_ended_i[e]) load_q[e] <= load_q[e] + 1'b1;
      else if (job_ended_i[e] && !taken[e]) load_q[e] <= load_q[e] - 1'b1;

      if (q.step == Fetch) begin
        for (int other = 0; other < Engines; other++) begin
          lighter_q[e][other] <= other < e ? load_q[other] <= load_q[e] : load_q[other] < load_q[e];
        end
      end
    end
  end

  // If a flip has left no slot the oldest, the first goes.
  function automatic logic [IndexBits-1:0] oldest(logic [Slots-1:0] slots);
    oldest = '0;
    for (int s = Slots - 1; s >= 0; s--) if (slots[s]) oldest = IndexBits'(s);
    for (int s = Slots - 1; s >= 0; s--) begin
      if (slots[s] && (slots & older_q[s]) == '0) oldest = IndexBits'(s);
    end
  endfunction

  always_comb begin
    d = q;
    d.offer = '0;
    unique case (q.step)
      Search: begin
        if (queued_i != '0 && job_ready_i != '0) begin
          for (int s = 0; s < Slots; s++) begin
            d.placeable[s] = queued_i[s] && (able_i[s] & job_ready_i) != '0;
          end
          // An engine that becomes ready later may be awaited by an older job.
          d.candidates = job_ready_i;
          d.step       = PickSlot;
        end
      end
      PickSlot: begin
        d.slot = oldest(q.placeable);
        d.step = q.placeable != '0 ? Fetch : Search;
      end
      Fetch: begin
        d.candidates = able_i[q.slot] & q.candidates;
        d.step       = PickEngine;
      end
      PickEngine: begin
        for (int e = 0; e < Engines; e++) begin
          d.offer[e] = q.candidates[e] && (q.candidates & lighter_q[e]) == '0;
        end
        if (!queued_i[q.slot]) d.offer = '0;  // aborted meanwhile
        d.step = Offer;
      end
      default: d.step = Search;
    endcase

    if (!rst_ni) begin
      d.step  = Search;
      d.offer = '0;
    end
  end

  fpgaecc_guarded_register #(
      .Width($bits(choice_t))
  ) u_choice (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (d),
      .q_o      (q),
      .flipped_o(choice_flipped)
  );

  always_ff @(posedge clk_i) begin
    if (q.step == Fetch) begin
      job_o        <= job_i[q.slot];
      job_parity_q <= job_parity_i[q.slot];
    end
    bad_offer_q <= 1'b0;
    if (q.offer != '0) bad_offer_q <= job_parity_q != ^job_o || (q.offer & (q.offer - 1'b1)) != '0;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      offer_goes_to_one_engine: assert ($onehot0(job_valid_o));
      that_engine_is_able: assert ((job_valid_o & ~able_i[q.slot]) == '0);
    end
  end
`endif

endmodule
