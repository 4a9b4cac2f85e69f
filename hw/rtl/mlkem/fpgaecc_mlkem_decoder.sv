// SPDX-License-Identifier: MIT

// Turns the bits of two coefficients into a pair, two cycles later. Only Uniform gives fewer pairs
// than it takes, and only there does a valid bit depend on the data.
module fpgaecc_mlkem_decoder
  import fpgaecc_mlkem_pkg::*;
(
    input  logic        clk_i,
    input  logic        enable_i,
    input  logic        wipe_i,
    input  logic        start_i,
    input  coding_e     coding_i,
    input  width_t      width_i,
    input  logic        valid_i,
    input  logic [23:0] bits_i,       // those above 2 * width_i do not count
    output logic        busy_o,
    output logic        valid_o,
    output pair_t       pair_o,
    input  logic        checks_i,     // whether to raise unreduced_o, which is then no secret:
    output logic        unreduced_o   // an Encoded coefficient of 12 bits is not below Q
);

  // Field c, moved to the top of a coefficient.
  function automatic coefficient_t field(logic [23:0] bits, width_t width, int c);
    case (width)
      5'd1:    return {bits[c], 11'b0};
      5'd4:    return {bits[4*c+:4], 8'b0};
      5'd5:    return {bits[5*c+:5], 7'b0};
      5'd6:    return {bits[6*c+:6], 6'b0};
      5'd10:   return {bits[10*c+:10], 2'b0};
      5'd11:   return {bits[11*c+:11], 1'b0};
      default: return bits[12*c+:12];
    endcase
  endfunction

  // round(Q * fraction / 2^11), without a DSP block.
  function automatic coefficient_t decompress(logic [10:0] fraction);
    logic [14:0] thirteen_times;  // Q = 13 * 2^8 + 1
    thirteen_times = 15'({fraction, 3'b0}) + 15'({fraction, 2'b0}) + 15'(fraction);
    return 12'((thirteen_times + 15'(fraction[10:8]) + 15'd4) >> 3);
  endfunction

  // Below Q = 13 * 2^8 + 1, without a carry chain.
  function automatic logic is_reduced(coefficient_t value);
    return value[11:10] != 2'b11 || value[9:8] == 2'b00 || value == 12'(Q - 1);
  endfunction

  function automatic coefficient_t ones(logic [2:0] bits);
    return {10'b0, bits[0] && bits[1] || bits[2] && (bits[0] || bits[1]), ^bits};
  endfunction

  function automatic coefficient_t decode(coefficient_t top, coding_e coding, width_t width);
    if (coding != Binomial) return width == 5'd12 ? top : decompress(top[11:1]);
    if (width == 5'd6) return subtract(ones(top[8:6]), ones(top[11:9]));
    return subtract(ones({1'b0, top[9:8]}), ones({1'b0, top[11:10]}));
  endfunction

  pair_t fields_q;
  coefficient_t spare_q;  // a sample that waits for its partner
  logic valid_q, has_spare_q;

  assign busy_o = valid_q || valid_o;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      automatic logic [1:0] reduced = {is_reduced(fields_q[1]), is_reduced(fields_q[0])};

      valid_q <= valid_i;
      valid_o <= valid_q;
      for (int c = 0; c < 2; c++) begin
        fields_q[c] <= field(bits_i, width_i, c);
        pair_o[c]   <= decode(fields_q[c], coding_i, width_i);
      end
      unreduced_o <= checks_i && valid_q && coding_i == Encoded && width_i == 5'd12
          && reduced != '1;

      if (valid_q && coding_i == Uniform) begin
        valid_o     <= has_spare_q ? reduced != '0 : reduced == '1;
        has_spare_q <= has_spare_q ^ (^reduced);
        if (has_spare_q) pair_o <= {fields_q[!reduced[0]], spare_q};
        if (reduced != '0) spare_q <= fields_q[reduced[1]];
      end
      if (wipe_i || start_i) {valid_q, valid_o, has_spare_q, spare_q} <= '0;
    end
  end

endmodule
