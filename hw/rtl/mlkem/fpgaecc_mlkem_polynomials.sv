// SPDX-License-Identifier: MIT

// The vector and the sum, in two banks of RAM. Each enabled cycle reads two pairs, which arrive two
// cycles later, and may write two.
//
// A pair's bank is the parity of its index, inverted for the sum. So the pairs of a butterfly lie
// in different banks, and so do those of one index in the vector and in the sum. Port 0 gets the
// bank that its address asks for, and port 1 the other.
module fpgaecc_mlkem_polynomials
  import fpgaecc_mlkem_pkg::*;
(
    input  logic         clk_i,
    input  logic         enable_i,
    input  logic         wipe_i,       // with enable_i
    input  row_t         wiped_row_i,
    input  pair_access_t access_i,
    output pair_t [1:0]  pairs_o
);

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic bank_of(pair_address_t address);
    return ^address.index ^ address.polynomial.is_sum;
  endfunction

  function automatic row_t row_of(pair_address_t address);
    return {address.polynomial.is_sum ? 3'd4 : 3'(address.polynomial.column), address.index[6:1]};
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  pair_t [1:0] banks;
  logic crossed_q;

  for (genvar b = 0; b < 2; b++) begin : gen_bank
    (* ram_style = "block" *) logic [$bits(pair_t)-1:0] words[Rows];
    pair_t read_q;

    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        automatic logic reader = bank_of(access_i.read_address[0]) != 1'(b);
        automatic logic writer = bank_of(access_i.write_address[0]) != 1'(b);
        automatic row_t row = wipe_i ? wiped_row_i : row_of(access_i.write_address[writer]);

        read_q <= words[row_of(access_i.read_address[reader])];
        if (wipe_i || access_i.write[writer]) words[row] <= wipe_i ? '0 : access_i.data[writer];
      end
    end

    assign banks[b] = read_q;
  end

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      crossed_q <= bank_of(access_i.read_address[0]);
      pairs_o   <= wipe_i ? '0 : {banks[!crossed_q], banks[crossed_q]};
    end
  end

endmodule
