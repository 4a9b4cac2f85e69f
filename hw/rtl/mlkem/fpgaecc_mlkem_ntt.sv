// SPDX-License-Identifier: MIT

// Transforms a polynomial in place: NTT, or 128 times NTT^-1. busy_o is high from the cycle after
// start_i until the last write.
//
// The even and the odd coefficients go through the same 7 layers of 64 butterflies, so a pair is
// the unit and a layer takes 64 cycles. No butterfly reads what one of the 31 before it writes, and
// the pipeline is shorter than that, so the layers follow each other without a gap.
module fpgaecc_mlkem_ntt
  import fpgaecc_mlkem_pkg::*;
(
    input  logic         clk_i,
    input  logic         wipe_i,
    input  logic         start_i,
    input  logic         inverse_i,
    input  polynomial_t  polynomial_i,
    output logic         busy_o,
    output pair_access_t access_o,
    input  pair_t [1:0]  pairs_i
);

  localparam coefficient_t [Pairs-1:0] Zetas = roots(1, 0);
  localparam int Latency = 2 + 3 + DividerLatency;  // of the RAM and the butterflies

  polynomial_t polynomial_q;
  logic enable, inverse_q, counting_q;
  logic [5:0] butterfly_q;
  logic [5:0] mask_q;  // the distance between a butterfly's pairs, less one
  index_t root_q, read_root_q;
  index_t [1:0] read_q, written;
  coefficient_t early_zeta_q, zeta_q;
  logic [Latency:0] valid_q;
  pair_t [1:0] results;

  assign enable = busy_o || wipe_i;

  always_ff @(posedge clk_i) begin
    if (wipe_i) begin
      {busy_o, counting_q, valid_q, polynomial_q, inverse_q, butterfly_q, mask_q, root_q} <= '0;
    end else if (start_i) begin
      {busy_o, counting_q} <= '1;
      polynomial_q         <= polynomial_i;
      inverse_q            <= inverse_i;
      butterfly_q          <= '0;
      mask_q               <= inverse_i ? '0 : '1;
      root_q               <= inverse_i ? '1 : 7'd1;
    end else if (busy_o) begin
      busy_o      <= counting_q || valid_q[Latency-1:0] != '0;
      valid_q     <= {valid_q[Latency-1:0], counting_q};
      butterfly_q <= butterfly_q + 1'b1;
      if ((butterfly_q & mask_q) == mask_q) root_q <= inverse_q ? root_q - 1'b1 : root_q + 1'b1;
      if (butterfly_q == '1) begin
        mask_q <= inverse_q ? {mask_q[4:0], 1'b1} : mask_q >> 1;
        if (inverse_q ? mask_q[5] : !mask_q[0]) counting_q <= 1'b0;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (enable) begin
      // The butterfly's number, with a 0 or a 1 put in above the mask.
      read_q[0]    <= {butterfly_q & ~mask_q, 1'b0} | {1'b0, butterfly_q & mask_q};
      read_q[1]    <= {butterfly_q & ~mask_q, 1'b0} | {1'b0, butterfly_q & mask_q}
          | {mask_q, 1'b1} & ~{1'b0, mask_q};
      read_root_q  <= root_q;
      early_zeta_q <= Zetas[read_root_q];
      zeta_q       <= early_zeta_q;
    end
  end

  fpgaecc_mlkem_delay #(
      .Width ($bits(read_q)),
      .Cycles(Latency)
  ) u_indices (
      .clk_i,
      .enable_i(enable),
      .value_i (read_q),
      .value_o (written)
  );

  for (genvar c = 0; c < 2; c++) begin : gen_coefficient
    fpgaecc_mlkem_butterfly u_butterfly (
        .clk_i,
        .enable_i (enable),
        .inverse_i(inverse_q),
        .x_i      (pairs_i[0][c]),
        .y_i      (pairs_i[1][c]),
        .zeta_i   (zeta_q),
        .x_o      (results[0][c]),
        .y_o      (results[1][c])
    );
  end

  assign access_o = '{
          read_address: {polynomial_q, read_q[1], polynomial_q, read_q[0]},
          write: {2{valid_q[Latency]}},
          write_address: {polynomial_q, written[1], polynomial_q, written[0]},
          data: results
      };

endmodule
