// SPDX-License-Identifier: MIT

// All the control of the modular inverter. No input carries a bit of x or M.
//
// A pass reads the columns in order and sends them through the ring, which writes them back. Passes
// follow each other without a gap. The result is read like one more. The wipe is a pass of zeros.
module fpgaecc_inverter_control
  import fpgaecc_inverter_pkg::*;
#(
    parameter int Stages = 16
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            start_i,
    input  logic [     9:0] bits_i,
    input  logic            piece_valid_i,
    input  logic            take_i,
    output logic            done_o,
    output logic            idle_o,
    output orders_t         orders_o,
    output logic [Stages:0] lowest_o        // for each stage's input, then the ring's output
);

  // A column can be read again this many cycles after it was read. Shorter numbers are padded to as
  // many pieces, with the zeros that the wipe left.
  localparam int RoundTrip = Stages + 2;

  // With delta = 1/2 at first and 0 <= g <= f <= 2^bits, g is zero after (9437 bits + 1) / 4096
  // steps: DIVSTEP_ENDTOEND_BITS_SIMPLE in HOL Light's Divstep library. Further steps change
  // neither f nor d. We do 37/16 steps for each bit, which is more, rounded up to whole passes.
  typedef logic [15:0] sixteenths_t;
  localparam sixteenths_t PassSixteenths = sixteenths_t'(16 * Stages);

  typedef enum logic [2:0] {
    Idle,
    LoadModulus,
    LoadOperand,
    Run,
    Give,
    Wipe,
    Drain
  } state_e;

  state_e state_q;
  piece_index_t index_q, write_index_q, last_piece_q;
  sixteenths_t steps_left_q;
  logic accepted_q, first_pass_q, step_q, gave_last_q;
  logic busy_q;  // the opposite of idle_o, so that the data path's many loads do not slow that
  logic [Stages:0] valid_q;  // placed like lowest_o

  logic loading, passing, give, advance, at_end, rests;

  assign loading = state_q == LoadModulus || state_q == LoadOperand;
  assign passing = state_q == Run || state_q == Wipe;
  assign give = state_q == Give && (!done_o || take_i && !gave_last_q);
  assign advance = loading && accepted_q || passing || give;
  assign at_end = index_q >= last_piece_q
      && (!passing || index_q >= piece_index_t'(RoundTrip - 1));
  assign rests = rst_ni && (state_q == Idle && !start_i || state_q == Drain && !valid_q[Stages]);

  always_ff @(posedge clk_i) begin
    {idle_o, busy_q} <= {rests, !rests};
    if (busy_q) begin
      if (advance) index_q <= at_end ? '0 : index_q + 1'b1;
      write_index_q <= lowest_o[Stages-1] ? '0 : write_index_q + 1'b1;
      valid_q <= {valid_q[Stages-1:0], passing};
      lowest_o <= {lowest_o[Stages-1:0], !passing || index_q == '0};
      step_q <= state_q == Run && index_q < piece_index_t'(Stages);
      accepted_q <= orders_o.accept;
      if (give) {done_o, gave_last_q} <= {1'b1, at_end};
    end

    case (state_q)
      Idle:
      if (start_i) begin
        state_q <= LoadModulus;
        last_piece_q <= bits_i[9:4] + piece_index_t'(bits_i[3:0] != '0);
        steps_left_q <= {1'b0, bits_i, 5'b0} + {4'b0, bits_i, 2'b0} + {6'b0, bits_i};
        first_pass_q <= 1'b1;
      end
      LoadModulus: if (accepted_q && at_end) state_q <= LoadOperand;
      LoadOperand: if (accepted_q && at_end) state_q <= Run;
      Run:
      if (at_end) begin
        if (steps_left_q <= PassSixteenths) state_q <= Give;
        steps_left_q <= steps_left_q - PassSixteenths;
        first_pass_q <= 1'b0;
      end
      Give:
      if (done_o && take_i && gave_last_q) begin
        state_q <= Wipe;
        done_o  <= 1'b0;
      end
      Wipe: if (at_end) state_q <= Drain;
      Drain: if (!valid_q[Stages]) state_q <= Idle;
      default: state_q <= Wipe;
    endcase

    if (!rst_ni) begin
      state_q <= Wipe;
      index_q <= '0;
      last_piece_q <= '1;
      valid_q <= '0;
      done_o <= 1'b0;
    end
  end

  always_comb begin
    orders_o.busy = busy_q;
    orders_o.accept = loading && piece_valid_i;
    orders_o.wipe = state_q == Wipe || state_q == Drain;
    orders_o.write_modulus = state_q == LoadModulus && accepted_q
        || orders_o.wipe && valid_q[Stages];
    orders_o.write_column = state_q == LoadOperand && accepted_q || valid_q[Stages];
    orders_o.loading = loading;
    orders_o.feed = state_q == Run;
    orders_o.first_pass = first_pass_q;
    orders_o.step = step_q;
    orders_o.give = give;
    orders_o.read_index = index_q;
    orders_o.write_index = loading ? index_q : write_index_q;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      one_stage_starts_a_step: assert ($onehot0(lowest_o[Stages-1:0] & valid_q[Stages-1:0]))
      else $error("two stages would share one update of delta");
      ring_is_empty_between_inversions: assert (!(idle_o || loading) || valid_q == '0)
      else $error("the ring would write over the numbers being loaded");
      done_only_with_a_result: assert (!done_o || state_q == Give)
      else $error("the caller would take pieces of no result");
    end
  end
`endif

endmodule
