// SPDX-License-Identifier: MIT

// ByteEncode, after Compress if width_i is below 12. It takes a pair in any cycle, and gives a word
// whenever it has 32 bits. A polynomial fills its last word.
module fpgaecc_mlkem_encoder
  import fpgaecc_mlkem_pkg::*;
(
    input  logic   clk_i,
    input  logic   enable_i,
    input  logic   wipe_i,
    input  logic   start_i,
    input  width_t width_i,
    input  logic   valid_i,
    input  pair_t  pair_i,
    output logic   busy_o,
    output logic   valid_o,
    output word_t  word_o
);

  localparam int Latency = 1 + DividerLatency + 1;  // from valid_i to bits_q

  // Compress(x) is the quotient of this by Q, and at 12 bits x is the remainder.
  function automatic logic [24:0] dividend(coefficient_t x, width_t width);
    logic [24:0] scaled;
    case (width)
      5'd1:    scaled = 25'(x) << 1;
      5'd4:    scaled = 25'(x) << 4;
      5'd5:    scaled = 25'(x) << 5;
      5'd10:   scaled = 25'(x) << 10;
      5'd11:   scaled = 25'(x) << 11;
      default: scaled = 25'(x);
    endcase
    return scaled + (width == 5'd12 ? '0 : 25'(Q / 2));
  endfunction

  pair_t quotients, remainders;

  for (genvar c = 0; c < 2; c++) begin : gen_coefficient
    logic [24:0] dividend_q;

    always_ff @(posedge clk_i) if (enable_i) dividend_q <= dividend(pair_i[c], width_i);

    fpgaecc_mlkem_divider u_divider (
        .clk_i,
        .enable_i,
        .value_i    (dividend_q),
        .quotient_o (quotients[c]),
        .remainder_o(remainders[c])
    );
  end

  logic [Latency:1] valid_q;
  logic [23:0] bits_q;
  logic [29:0] held_q;
  logic [3:0] filled_q;  // half the number of bits in held_q
  logic unused_top_bits;

  assign busy_o          = valid_q != '0 || valid_o;
  assign unused_top_bits = quotients[1][11] ^ quotients[0][11];

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      automatic logic [53:0] joined = 54'(held_q) | 54'(bits_q) << {filled_q, 1'b0};
      automatic logic [4:0] filled = 5'(filled_q) + width_i;

      case (width_i)
        5'd1:    bits_q <= 24'({quotients[1][0], quotients[0][0]});
        5'd4:    bits_q <= 24'({quotients[1][3:0], quotients[0][3:0]});
        5'd5:    bits_q <= 24'({quotients[1][4:0], quotients[0][4:0]});
        5'd10:   bits_q <= 24'({quotients[1][9:0], quotients[0][9:0]});
        5'd11:   bits_q <= 24'({quotients[1][10:0], quotients[0][10:0]});
        default: bits_q <= remainders;
      endcase

      valid_q <= {valid_q[Latency-1:1], valid_i};
      valid_o <= valid_q[Latency] && filled[4];
      word_o  <= joined[31:0];
      if (valid_q[Latency]) begin
        held_q   <= filled[4] ? 30'(joined[53:32]) : joined[29:0];
        filled_q <= filled[3:0];
      end
      if (wipe_i || start_i) {valid_q, valid_o, held_q, filled_q} <= '0;
    end
  end

endmodule
