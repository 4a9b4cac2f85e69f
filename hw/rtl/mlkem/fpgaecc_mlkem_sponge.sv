// SPDX-License-Identifier: MIT

// The sponge of FIPS 202 on Keccak-f[1600], with a word or a round in each cycle.
//
// open_i starts a hash, whatever was going on. Its message is whole words and then close_i's tail.
// Each word, in or out, is first claimed while ready_o is high, and then moved any number of cycles
// later. So a caller with a long pipeline never has to stop it. close_i needs ready_o too, and
// every claimed word moved.
module fpgaecc_mlkem_sponge
  import fpgaecc_mlkem_pkg::*;
(
    input  logic        clk_i,
    input  logic        wipe_i,
    input  logic        open_i,
    input  rate_t       rate_i,
    input  logic        close_i,
    input  logic [23:0] tail_i,     // the last bytes, the domain's bits and the padding's first
    output logic        ready_o,
    input  logic        claim_i,
    input  logic        absorb_i,
    input  word_t       word_i,
    input  logic        squeeze_i,
    output word_t       word_o      // the one that squeeze_i takes
);

  localparam int Rounds = 24;
  localparam int MaxRate = 42;

  typedef logic [63:0] lane_t;
  typedef lane_t [24:0] lanes_t;  // lane (x, y) is at x + 5 y

  function automatic lane_t rotate(lane_t lane, logic [5:0] bits);
    return lane << bits | lane >> 7'd64 - 7'(bits);
  endfunction

  // Algorithm 2 of FIPS 202.
  function automatic logic [24:0][5:0] rho_offsets();
    int x, y, next_y;
    rho_offsets = '0;
    x = 1;
    y = 0;
    for (int t = 0; t < 24; t++) begin
      rho_offsets[x+5*y] = 6'((t + 1) * (t + 2) / 2);
      next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    end
  endfunction

  // Algorithm 5. Bit j of a round's entry is bit 2^j - 1 of its constant.
  function automatic logic [31:0][7:0] iota_bits();
    logic [7:0] lfsr;
    iota_bits = '0;
    lfsr = 8'd1;
    for (int t = 0; t < 7 * Rounds; t++) begin
      iota_bits[t/7][t%7] = lfsr[0];
      lfsr = lfsr << 1 ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
  endfunction

  localparam logic [24:0][5:0] RhoOffsets = rho_offsets();
  localparam logic [31:0][7:0] IotaBits = iota_bits();

  function automatic lanes_t round(lanes_t a, logic [6:0] iota);
    lane_t [4:0] parity;
    lanes_t b;
    for (int x = 0; x < 5; x++) parity[x] = a[x] ^ a[x+5] ^ a[x+10] ^ a[x+15] ^ a[x+20];
    for (int x = 0; x < 5; x++) begin
      for (int y = 0; y < 5; y++) begin
        b[y+5*((2*x+3*y)%5)] =
            rotate(a[x+5*y] ^ parity[(x+4)%5] ^ rotate(parity[(x+1)%5], 1), RhoOffsets[x+5*y]);
      end
    end
    for (int x = 0; x < 5; x++) begin
      for (int y = 0; y < 5; y++) round[x+5*y] = b[x+5*y] ^ ~b[(x+1)%5+5*y] & b[(x+2)%5+5*y];
    end
    for (int j = 0; j < 7; j++) round[0][2**j-1] ^= iota[j];
  endfunction

  word_t [49:0] state_q;
  word_t word_q;
  logic [MaxRate-1:0] adds_q;  // the word of the state to which word_q is added
  rate_t last_q, claimed_q, position_q;
  logic [4:0] round_q;
  logic clear_q, padding_q, absorbed_q, permuting_q;

  assign word_o = state_q[position_q];

  always_ff @(posedge clk_i) begin
    if (clear_q) begin
      state_q <= '0;
    end else if (permuting_q || adds_q != '0) begin
      if (permuting_q) state_q <= round(state_q, IotaBits[round_q][6:0]);
      for (int w = 0; w < MaxRate; w++) if (adds_q[w]) state_q[w] <= state_q[w] ^ word_q;
    end
  end

  always_ff @(posedge clk_i) begin
    automatic logic block_ends = position_q == last_q;

    clear_q    <= wipe_i || open_i;
    padding_q  <= close_i;
    absorbed_q <= (absorb_i || padding_q) && block_ends;
    adds_q     <= MaxRate'(absorb_i || close_i || padding_q) << position_q;
    word_q     <= absorb_i ? word_i : close_i ? 32'(tail_i) : {padding_q, 31'b0};

    if (claim_i) claimed_q <= claimed_q + 1'b1;
    if (claim_i && claimed_q == last_q || close_i) ready_o <= 1'b0;
    if (absorb_i || squeeze_i) position_q <= position_q + 1'b1;
    if (close_i) position_q <= last_q;
    if (absorbed_q || squeeze_i && block_ends) permuting_q <= 1'b1;
    if (permuting_q) round_q <= round_q + 1'b1;

    if (round_q == 5'(Rounds - 1) || wipe_i || open_i) begin
      {permuting_q, round_q, claimed_q, position_q, padding_q, absorbed_q, adds_q} <= '0;
      ready_o <= 1'b1;
    end
    if (wipe_i || open_i) last_q <= rate_i - 1'b1;
  end

`ifndef SYNTHESIS
  logic was_wiped_q = 1'b0;

  always @(posedge clk_i) begin
    if (wipe_i) was_wiped_q <= 1'b1;
    if (was_wiped_q && !wipe_i) begin
      claims_wait_for_the_permutation: assert (ready_o || !(claim_i || close_i));
      only_claimed_words_move: assert (!(absorb_i || squeeze_i) || position_q < claimed_q);
    end
  end
`endif

endmodule
