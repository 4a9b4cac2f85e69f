// SPDX-License-Identifier: MIT

// Modular inversion in constant time, by the divsteps of Bernstein and Yang ("Fast constant-time
// gcd computation and modular inversion", 2019), in the half-delta variant of sipa/safegcd-bounds.
// The numbers circle between a RAM and a ring of stages, each of which does one step.
//
// start_i, while idle_o, gives a length of 2 to 572 bits. Let P = ceil(bits / 16) + 1. From the
// next cycle on, with any gaps, come P pieces of an odd M < 2^bits, lowest first, then P pieces of
// x < 2M. After a time that depends on the length alone, done_o rises. It stays until P pieces have
// been taken. They make a number in [0, 2^11 M) that is 1/x modulo M, or 0 modulo M if x is. For
// any other x and M only the value is unspecified. A strobe at any other time is ignored.
//
// idle_o returns when every register and RAM is wiped, after a result or a reset. This module's
// registers are all data: u_control holds the control, and sees no data.
module fpgaecc_inverter
  import fpgaecc_inverter_pkg::*;
#(
    parameter bit Fast = 1'b1  // 16 stages, or else 2
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        start_i,
    input  logic [ 9:0] bits_i,
    input  logic        piece_valid_i,
    input  logic [15:0] piece_i,
    output logic        done_o,
    input  logic        take_i,
    output logic [15:0] piece_o,
    output logic        idle_o
);

  localparam int Stages = Fast ? 16 : 2;
  // There are at most 1,328 steps. Each adds at most 1 to |delta|, and M/2 to the larger of |d| and
  // |e|. So |d| < 2^OffsetBits M, and the spare piece has room for every sum.
  localparam int DeltaBits = 12;
  localparam int OffsetBits = 10;

  orders_t orders;
  logic [Stages:0] lowest;

  fpgaecc_inverter_control #(
      .Stages(Stages)
  ) u_control (
      .clk_i,
      .rst_ni,
      .start_i,
      .bits_i,
      .piece_valid_i,
      .take_i,
      .done_o,
      .idle_o,
      .orders_o(orders),
      .lowest_o(lowest)
  );

  // The RAMs, and the way in

  (* ram_style = "distributed" *) logic [$bits(column_t)-1:0] columns[2**IndexBits];
  (* ram_style = "distributed" *) piece_t modulus_pieces[2**IndexBits];
  column_t column, ring_output;
  piece_t modulus, piece_q;
  logic below_modulus_q;  // x < M, in the pieces so far

  assign column  = columns[orders.read_index];
  assign modulus = modulus_pieces[orders.read_index];

  always_ff @(posedge clk_i) begin
    if (orders.busy) begin
      piece_q <= orders.accept ? piece_i : '0;
      if (orders.write_modulus) modulus_pieces[orders.write_index] <= piece_q;
      if (orders.write_column) begin
        // While numbers are loaded, the ring gives zeros.
        columns[orders.write_index] <= column_t'{
            f: orders.loading ? modulus : ring_output.f,
            g: orders.loading ? piece_q : ring_output.g,
            d: ring_output.d,
            e: ring_output.e | piece_t'(orders.loading && orders.read_index == '0)
        };
        if (orders.loading) below_modulus_q <= {piece_q, 1'b0} < {modulus, below_modulus_q};
      end
      if (orders.wipe) below_modulus_q <= 1'b0;
    end
  end

  // The ring. The bound on the steps needs g <= f, so the first pass takes M from an x that is not
  // below it.

  column_t fed_column_q;
  piece_t fed_modulus_q;
  logic borrow_q;
  // delta - 1/2. The stages share it, since only one of them starts a step in any cycle.
  logic [DeltaBits-1:0] delta_q;
  logic delta_positive, swap;
  logic [Stages-1:0] starts_odd;
  piece_t excess;

  assign delta_positive = !delta_q[DeltaBits-1];
  assign swap = delta_positive && starts_odd != '0;
  assign excess = {PieceBits{orders.first_pass && !below_modulus_q}} & modulus;

  always_ff @(posedge clk_i) begin
    if (orders.busy) begin
      {fed_column_q, fed_modulus_q} <= {column, modulus};
      {borrow_q, fed_column_q.g} <=
          (PieceBits + 1)'(({1'b0, column.g, 1'b0} - {1'b0, excess, borrow_q}) >> 1);
      if (orders.step) delta_q <= (delta_q ^ {DeltaBits{swap}}) + 1'b1;
      if (!orders.feed) {fed_column_q, fed_modulus_q, borrow_q, delta_q} <= '0;
    end
  end

  for (genvar s = 0; s < Stages; s++) begin : gen_stage
    column_t column_in, column_out;
    piece_t modulus_in;
    /* verilator lint_off UNUSEDSIGNAL */
    piece_t modulus_out;  // M is not written back
    /* verilator lint_on UNUSEDSIGNAL */

    if (s == 0) begin : gen_first
      assign {column_in, modulus_in} = {fed_column_q, fed_modulus_q};
    end else begin : gen_next
      assign column_in  = gen_stage[s-1].column_out;
      assign modulus_in = gen_stage[s-1].modulus_out;
    end

    assign starts_odd[s] = lowest[s] && column_in.g[0];

    fpgaecc_divstep u_divstep (
        .clk_i,
        .enable_i        (orders.busy),
        .lowest_i        (lowest[s]),
        .delta_positive_i(delta_positive),
        .column_i        (column_in),
        .modulus_i       (modulus_in),
        .column_o        (column_out),
        .modulus_o       (modulus_out)
    );
  end

  assign ring_output = gen_stage[Stages-1].column_out;

  // The way out. f ends as 1 or -1, which its bit 1 tells. The result is f d + 2^OffsetBits M.

  logic negate_q, carry_q;
  logic [OffsetBits-1:0] modulus_top_q;
  piece_t offset, signed_d;

  assign offset   = {modulus[PieceBits-OffsetBits-1:0], modulus_top_q};
  assign signed_d = column.d ^ {PieceBits{negate_q}};

  always_ff @(posedge clk_i) begin
    if (orders.busy) begin
      if (orders.write_column && lowest[Stages]) {negate_q, carry_q} <= {2{ring_output.f[1]}};
      if (orders.give) begin
        {carry_q, piece_o} <= {1'b0, offset} + {1'b0, signed_d} + (PieceBits + 1)'(carry_q);
        modulus_top_q <= modulus[PieceBits-1-:OffsetBits];
      end
      if (orders.wipe) {negate_q, carry_q, modulus_top_q, piece_o} <= '0;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      length_is_in_range: assert (!(start_i && idle_o) || bits_i >= 2 && bits_i <= 572);
    end
  end
`endif

endmodule
