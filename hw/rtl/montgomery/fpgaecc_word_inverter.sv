// SPDX-License-Identifier: MIT

// -1 / m mod 2^Bits, one bit a cycle. done_o is high for one cycle, with the inverse, and then
// nothing of m remains. An even m gives zero at once. No start may come while one is running.
module fpgaecc_word_inverter #(
    parameter int Bits = 272
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            start_i,
    input  logic [Bits-1:0] m_i,
    output logic            done_o,
    output logic [Bits-1:0] inverse_o
);

  // After i steps, sum_q + carry_q = (1 + m * y) / 2^i for the i bits y found so far.
  logic [Bits-1:0] m_q, sum_q, carry_q;
  logic [$clog2(Bits)-1:0] steps_left_q;
  logic running_q, odd;

  assign odd = sum_q[0] ^ carry_q[0];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      running_q <= 1'b0;
      done_o    <= 1'b0;
    end else if (start_i) begin
      running_q <= m_i[0];
      done_o    <= !m_i[0];
    end else begin
      running_q <= running_q && steps_left_q != 0;
      done_o    <= running_q && steps_left_q == 0;
    end
    steps_left_q <= running_q ? steps_left_q - 1'b1 : $bits(steps_left_q)'(Bits - 1);
  end

  always_ff @(posedge clk_i) begin
    if (done_o || !rst_ni) m_q <= '0;
    else if (start_i) m_q <= m_i;

    if (done_o || !rst_ni) begin
      sum_q     <= Bits'(1);
      carry_q   <= '0;
      inverse_o <= '0;
    end else if (running_q) begin
      sum_q     <= (sum_q ^ carry_q ^ m_q & {Bits{odd}}) >> 1;
      carry_q   <= sum_q & carry_q | m_q & {Bits{odd}} & (sum_q | carry_q);
      inverse_o <= {odd, inverse_o[Bits-1:1]};
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      starts_only_when_idle: assert (!(start_i && running_q));
    end
  end
`endif

endmodule
