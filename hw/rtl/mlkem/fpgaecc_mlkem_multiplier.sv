// SPDX-License-Identifier: MIT

// target = source * factor (+ target), for one pair of the source in each cycle. The factor is a
// scalar or, by BaseCaseMultiply, an element of the vector. The source's coefficients may have any
// 12 bits. Each result goes to the RAM and to pair_o. Pairs after a stream's 128th are dropped.
module fpgaecc_mlkem_multiplier
  import fpgaecc_mlkem_pkg::*;
(
    input  logic         clk_i,
    input  logic         enable_i,
    input  logic         wipe_i,
    input  logic         start_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  stream_t      stream_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic         valid_i,
    input  pair_t        pair_i,
    output logic         full_o,    // it has had all its pairs
    output logic         busy_o,
    output logic         valid_o,
    output pair_t        pair_o,
    output pair_access_t access_o,
    input  pair_t [1:0]  pairs_i
);

  localparam coefficient_t [Pairs-1:0] Gammas = roots(2, 1);
  // Cycles from valid_i to the operands of the four products, and to the result.
  localparam int Operands = 2 + DividerLatency;
  localparam int Latency = Operands + 2 + DividerLatency;

  logic [Latency:1] valid_q;
  index_t taken_q, read_q, written_q;

  assign busy_o  = valid_q != '0;
  assign valid_o = valid_q[Latency];

  always_ff @(posedge clk_i) begin
    if (wipe_i || start_i) begin
      {valid_q, full_o, taken_q, read_q, written_q} <= '0;
    end else begin
      valid_q <= {valid_q[Latency-1:1], valid_i && !full_o};
      if (valid_i && !full_o) {full_o, taken_q} <= 8'(taken_q) + 1'b1;
      if (valid_q[Operands-3]) read_q <= read_q + 1'b1;
      if (valid_o) written_q <= written_q + 1'b1;
    end
  end

  // (a0 + a1 X)(b0 + b1 X) = (a0 b0 + a1 gamma b1) + (a0 b1 + a1 b0) X, modulo X^2 - gamma.
  coefficient_t odd_q, gamma_q, twisted, unused_quotient;
  logic [23:0] twisted_q;
  pair_t a, b_q, addend_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      odd_q     <= pair_i[1];
      gamma_q   <= Gammas[taken_q];
      twisted_q <= odd_q * gamma_q;

      b_q      <= stream_i.by_vector ? pairs_i[1] : {12'b0, stream_i.scalar};
      addend_q <= stream_i.adds ? pairs_i[0] : '0;
    end
  end

  fpgaecc_mlkem_divider u_twist (
      .clk_i,
      .enable_i,
      .value_i    (25'(twisted_q)),
      .quotient_o (unused_quotient),
      .remainder_o(twisted)
  );

  fpgaecc_mlkem_delay #(
      .Width ($bits(pair_t)),
      .Cycles(Operands)
  ) u_source (
      .clk_i,
      .enable_i,
      .value_i(pair_i),
      .value_o(a)
  );

  for (genvar c = 0; c < 2; c++) begin : gen_coefficient
    logic [23:0] first_q, second_q;
    logic [24:0] sum_q;  // at most 4095 (Q - 1) + 4096 (Q - 1), which is below 2^13 Q
    coefficient_t unused_sum_quotient;

    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        first_q  <= a[0] * b_q[c] + 24'(addend_q[c]);
        second_q <= c == 0 ? twisted * b_q[1] : a[1] * b_q[0];
        sum_q    <= 25'(first_q) + 25'(second_q);
      end
    end

    fpgaecc_mlkem_divider u_divider (
        .clk_i,
        .enable_i,
        .value_i    (sum_q),
        .quotient_o (unused_sum_quotient),
        .remainder_o(pair_o[c])
    );
  end

  assign access_o = '{
          read_address: {1'b0, stream_i.target.column, read_q, stream_i.target, read_q},
          write: {1'b0, valid_o},
          write_address: {2{stream_i.target, written_q}},
          data: {2{pair_o}}
      };

endmodule
