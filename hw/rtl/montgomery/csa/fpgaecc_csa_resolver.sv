// SPDX-License-Identifier: MIT

// Adds the two halves of the CSA's result, one digit a cycle from the lowest. The first digit
// shows two cycles after start_i.
module fpgaecc_csa_resolver #(
    parameter  int Slices       = 256,
    parameter  int DigitBits    = 32,                                // divides Slices
    parameter  int ChunkBits    = 3,
    localparam int Digits       = Slices / DigitBits,
    localparam int PositionBits = Digits > 1 ? $clog2(Digits) : 1
) (
    input  logic                             clk_i,
    input  logic                             rst_ni,
    input  logic                             start_i,
    input  logic [ChunkBits-1:0]             last_chunk_i,
    output logic [ChunkBits-1:0]             chunk_o,
    input  logic [Digits-1:0][DigitBits-1:0] r1_i,          // that chunk, in the same cycle
    input  logic [Digits-1:0][DigitBits-1:0] r2_i,
    output logic                             valid_o,
    output logic                             last_o,
    output logic [PositionBits-1:0]          position_o,    // in the chunk of the cycle before
    output logic [DigitBits-1:0]             digit_o,       // these two come late in the cycle
    output logic                             carry_o
);

  if (Slices % DigitBits != 0) begin : gen_bad_digit
    $error("fpgaecc_csa_resolver: DigitBits must divide Slices");
  end

  logic [PositionBits-1:0] position_q;
  logic [DigitBits-1:0] r1_q, r2_q;
  logic running_q, carry_q, ends_chunk, last;

  assign ends_chunk = position_q == PositionBits'(Digits - 1);
  assign last = ends_chunk && chunk_o == last_chunk_i;
  assign {carry_o, digit_o} = {1'b0, r1_q} + {1'b0, r2_q} + (DigitBits + 1)'(carry_q);

  always_ff @(posedge clk_i) begin
    running_q  <= rst_ni && (start_i || running_q && !last);
    position_q <= running_q && !ends_chunk ? position_q + 1'b1 : '0;
    chunk_o    <= running_q ? chunk_o + ChunkBits'(ends_chunk) : '0;

    valid_o    <= rst_ni && running_q;
    last_o     <= last;
    position_o <= position_q;
    r1_q       <= running_q ? r1_i[position_q] : '0;
    r2_q       <= running_q ? r2_i[position_q] : '0;
    carry_q    <= valid_o && carry_o;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      starts_only_when_idle: assert (!(start_i && running_q));
    end
  end
`endif

endmodule
