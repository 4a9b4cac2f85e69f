// SPDX-License-Identifier: MIT
// Generated from hw/regmap/fpgaecc.rdl by `PYTHONPATH=hw python -m regmap`. Do not edit.

// The curves that the device holds, as core/curve_table.c has them.
//
// word_o has a word of an operand two cycles after its address, and held_o beside it says whether
// the operand reaches that far. Bit 32 makes the word's parity even. The sizes answer at once.
module fpgaecc_curve_rom
  import fpgaecc_regs_pkg::*;
(
    input  logic        clk_i,
    input  logic [1:0]  curve_i,
    input  logic [2:0]  block_i,
    input  logic [4:0]  index_i,
    output logic [32:0] word_o,
    output logic        held_o,

    input  logic [1:0]  sized_curve_i,
    output logic [15:0] field_bits_o,
    output logic [15:0] order_bits_o
);

  (* rom_style = "block" *) logic [32:0] words[512];

  logic [8:0] address_q;
  logic held_q;

  always_ff @(posedge clk_i) begin
    case (curve_i)
      CurveP256: {held_q, address_q} <= {index_i < 5'd8, block_i, 6'(index_i) + 6'd0};
      CurveP384: {held_q, address_q} <= {index_i < 5'd12, block_i, 6'(index_i) + 6'd8};
      CurveP521: {held_q, address_q} <= {index_i < 5'd17, block_i, 6'(index_i) + 6'd20};
      default: held_q <= 1'b0;
    endcase
    held_o <= held_q;
    if (held_q) word_o <= words[address_q];
  end

  always_comb begin
    case (sized_curve_i)
      CurveP256: {field_bits_o, order_bits_o} = {16'd256, 16'd256};
      CurveP384: {field_bits_o, order_bits_o} = {16'd384, 16'd384};
      CurveP521: {field_bits_o, order_bits_o} = {16'd521, 16'd521};
      default: {field_bits_o, order_bits_o} = '0;
    endcase
  end

  initial begin
    for (int unused = 0; unused < 512; unused++) words[unused] = '0;
    // P_256, CURVE_P
    words[0] = 33'h0ffffffff;
    words[1] = 33'h0ffffffff;
    words[2] = 33'h0ffffffff;
    words[3] = 33'h000000000;
    words[4] = 33'h000000000;
    words[5] = 33'h000000000;
    words[6] = 33'h100000001;
    words[7] = 33'h0ffffffff;
    // P_256, CURVE_A
    words[64] = 33'h0fffffffc;
    words[65] = 33'h0ffffffff;
    words[66] = 33'h0ffffffff;
    words[67] = 33'h000000000;
    words[68] = 33'h000000000;
    words[69] = 33'h000000000;
    words[70] = 33'h100000001;
    words[71] = 33'h0ffffffff;
    // P_256, CURVE_B
    words[128] = 33'h027d2604b;
    words[129] = 33'h13bce3c3e;
    words[130] = 33'h1cc53b0f6;
    words[131] = 33'h1651d06b0;
    words[132] = 33'h0769886bc;
    words[133] = 33'h1b3ebbd55;
    words[134] = 33'h0aa3a93e7;
    words[135] = 33'h05ac635d8;
    // P_256, CURVE_N
    words[192] = 33'h0fc632551;
    words[193] = 33'h0f3b9cac2;
    words[194] = 33'h0a7179e84;
    words[195] = 33'h1bce6faad;
    words[196] = 33'h0ffffffff;
    words[197] = 33'h0ffffffff;
    words[198] = 33'h000000000;
    words[199] = 33'h0ffffffff;
    // P_256, COFACTOR
    words[256] = 33'h100000001;
    // P_256, BASE_X
    words[320] = 33'h0d898c296;
    words[321] = 33'h1f4a13945;
    words[322] = 33'h02deb33a0;
    words[323] = 33'h077037d81;
    words[324] = 33'h163a440f2;
    words[325] = 33'h0f8bce6e5;
    words[326] = 33'h1e12c4247;
    words[327] = 33'h06b17d1f2;
    // P_256, BASE_Y
    words[384] = 33'h137bf51f5;
    words[385] = 33'h0cbb64068;
    words[386] = 33'h06b315ece;
    words[387] = 33'h02bce3357;
    words[388] = 33'h17c0f9e16;
    words[389] = 33'h18ee7eb4a;
    words[390] = 33'h0fe1a7f9b;
    words[391] = 33'h04fe342e2;
    // P_384, CURVE_P
    words[8] = 33'h0ffffffff;
    words[9] = 33'h000000000;
    words[10] = 33'h000000000;
    words[11] = 33'h0ffffffff;
    words[12] = 33'h1fffffffe;
    words[13] = 33'h0ffffffff;
    words[14] = 33'h0ffffffff;
    words[15] = 33'h0ffffffff;
    words[16] = 33'h0ffffffff;
    words[17] = 33'h0ffffffff;
    words[18] = 33'h0ffffffff;
    words[19] = 33'h0ffffffff;
    // P_384, CURVE_A
    words[72] = 33'h0fffffffc;
    words[73] = 33'h000000000;
    words[74] = 33'h000000000;
    words[75] = 33'h0ffffffff;
    words[76] = 33'h1fffffffe;
    words[77] = 33'h0ffffffff;
    words[78] = 33'h0ffffffff;
    words[79] = 33'h0ffffffff;
    words[80] = 33'h0ffffffff;
    words[81] = 33'h0ffffffff;
    words[82] = 33'h0ffffffff;
    words[83] = 33'h0ffffffff;
    // P_384, CURVE_B
    words[136] = 33'h0d3ec2aef;
    words[137] = 33'h12a85c8ed;
    words[138] = 33'h08a2ed19d;
    words[139] = 33'h0c656398d;
    words[140] = 33'h15013875a;
    words[141] = 33'h00314088f;
    words[142] = 33'h1fe814112;
    words[143] = 33'h1181d9c6e;
    words[144] = 33'h1e3f82d19;
    words[145] = 33'h0988e056b;
    words[146] = 33'h1e23ee7e4;
    words[147] = 33'h0b3312fa7;
    // P_384, CURVE_N
    words[200] = 33'h0ccc52973;
    words[201] = 33'h1ecec196a;
    words[202] = 33'h148b0a77a;
    words[203] = 33'h1581a0db2;
    words[204] = 33'h1f4372ddf;
    words[205] = 33'h1c7634d81;
    words[206] = 33'h0ffffffff;
    words[207] = 33'h0ffffffff;
    words[208] = 33'h0ffffffff;
    words[209] = 33'h0ffffffff;
    words[210] = 33'h0ffffffff;
    words[211] = 33'h0ffffffff;
    // P_384, COFACTOR
    words[264] = 33'h100000001;
    // P_384, BASE_X
    words[328] = 33'h172760ab7;
    words[329] = 33'h13a545e38;
    words[330] = 33'h0bf55296c;
    words[331] = 33'h15502f25d;
    words[332] = 33'h182542a38;
    words[333] = 33'h059f741e0;
    words[334] = 33'h18ba79b98;
    words[335] = 33'h16e1d3b62;
    words[336] = 33'h0f320ad74;
    words[337] = 33'h18eb1c71e;
    words[338] = 33'h1be8b0537;
    words[339] = 33'h0aa87ca22;
    // P_384, BASE_Y
    words[392] = 33'h090ea0e5f;
    words[393] = 33'h17a431d7c;
    words[394] = 33'h11d7e819d;
    words[395] = 33'h10a60b1ce;
    words[396] = 33'h1b5f0b8c0;
    words[397] = 33'h0e9da3113;
    words[398] = 33'h1289a147c;
    words[399] = 33'h0f8f41dbd;
    words[400] = 33'h09292dc29;
    words[401] = 33'h05d9e98bf;
    words[402] = 33'h096262c6f;
    words[403] = 33'h13617de4a;
    // P_521, CURVE_P
    words[20] = 33'h0ffffffff;
    words[21] = 33'h0ffffffff;
    words[22] = 33'h0ffffffff;
    words[23] = 33'h0ffffffff;
    words[24] = 33'h0ffffffff;
    words[25] = 33'h0ffffffff;
    words[26] = 33'h0ffffffff;
    words[27] = 33'h0ffffffff;
    words[28] = 33'h0ffffffff;
    words[29] = 33'h0ffffffff;
    words[30] = 33'h0ffffffff;
    words[31] = 33'h0ffffffff;
    words[32] = 33'h0ffffffff;
    words[33] = 33'h0ffffffff;
    words[34] = 33'h0ffffffff;
    words[35] = 33'h0ffffffff;
    words[36] = 33'h1000001ff;
    // P_521, CURVE_A
    words[84] = 33'h0fffffffc;
    words[85] = 33'h0ffffffff;
    words[86] = 33'h0ffffffff;
    words[87] = 33'h0ffffffff;
    words[88] = 33'h0ffffffff;
    words[89] = 33'h0ffffffff;
    words[90] = 33'h0ffffffff;
    words[91] = 33'h0ffffffff;
    words[92] = 33'h0ffffffff;
    words[93] = 33'h0ffffffff;
    words[94] = 33'h0ffffffff;
    words[95] = 33'h0ffffffff;
    words[96] = 33'h0ffffffff;
    words[97] = 33'h0ffffffff;
    words[98] = 33'h0ffffffff;
    words[99] = 33'h0ffffffff;
    words[100] = 33'h1000001ff;
    // P_521, CURVE_B
    words[148] = 33'h16b503f00;
    words[149] = 33'h1ef451fd4;
    words[150] = 33'h03d2c34f1;
    words[151] = 33'h03573df88;
    words[152] = 33'h13bb1bf07;
    words[153] = 33'h01652c0bd;
    words[154] = 33'h1ec7e937b;
    words[155] = 33'h056193951;
    words[156] = 33'h18ef109e1;
    words[157] = 33'h0b8b48991;
    words[158] = 33'h099b315f3;
    words[159] = 33'h1a2da725b;
    words[160] = 33'h1b68540ee;
    words[161] = 33'h1929a21a0;
    words[162] = 33'h08e1c9a1f;
    words[163] = 33'h1953eb961;
    words[164] = 33'h100000051;
    // P_521, CURVE_N
    words[212] = 33'h191386409;
    words[213] = 33'h0bb6fb71e;
    words[214] = 33'h0899c47ae;
    words[215] = 33'h03bb5c9b8;
    words[216] = 33'h0f709a5d0;
    words[217] = 33'h07fcc0148;
    words[218] = 33'h1bf2f966b;
    words[219] = 33'h151868783;
    words[220] = 33'h0fffffffa;
    words[221] = 33'h0ffffffff;
    words[222] = 33'h0ffffffff;
    words[223] = 33'h0ffffffff;
    words[224] = 33'h0ffffffff;
    words[225] = 33'h0ffffffff;
    words[226] = 33'h0ffffffff;
    words[227] = 33'h0ffffffff;
    words[228] = 33'h1000001ff;
    // P_521, COFACTOR
    words[276] = 33'h100000001;
    // P_521, BASE_X
    words[340] = 33'h0c2e5bd66;
    words[341] = 33'h1f97e7e31;
    words[342] = 33'h0856a429b;
    words[343] = 33'h03348b3c1;
    words[344] = 33'h0a2ffa8de;
    words[345] = 33'h0fe1dc127;
    words[346] = 33'h1efe75928;
    words[347] = 33'h0a14b5e77;
    words[348] = 33'h16b4d3dba;
    words[349] = 33'h1f828af60;
    words[350] = 33'h1053fb521;
    words[351] = 33'h19c648139;
    words[352] = 33'h12395b442;
    words[353] = 33'h19e3ecb66;
    words[354] = 33'h00404e9cd;
    words[355] = 33'h1858e06b7;
    words[356] = 33'h0000000c6;
    // P_521, BASE_Y
    words[404] = 33'h09fd16650;
    words[405] = 33'h088be9476;
    words[406] = 33'h1a272c240;
    words[407] = 33'h0353c7086;
    words[408] = 33'h13fad0761;
    words[409] = 33'h0c550b901;
    words[410] = 33'h05ef42640;
    words[411] = 33'h197ee7299;
    words[412] = 33'h0273e662c;
    words[413] = 33'h017afbd17;
    words[414] = 33'h1579b4468;
    words[415] = 33'h098f54449;
    words[416] = 33'h02c7d1bd9;
    words[417] = 33'h15c8a5fb4;
    words[418] = 33'h09a3bc004;
    words[419] = 33'h139296a78;
    words[420] = 33'h100000118;
  end

endmodule
