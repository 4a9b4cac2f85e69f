// SPDX-License-Identifier: MIT

// Turns a pass into one product a cycle, from the cycle after it is taken, and never interrupts it.
//
// A column is a run of products in which one index goes up as the other goes down. T and q take the
// one that goes up, so their newest digit is needed last. Above column n - 1, a HighPass has a run
// of a * b and then one of q * M in each column.
module fpgaecc_pass_stepper
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_karatsuba_pkg::*;
#(
    parameter bit Narrow = 1'b0
) (
    input  logic     clk_i,
    input  logic     rst_ni,
    output logic     take_o,
    output logic     after_long_o,  // a pass taken now is within two steps of a longer HighPass
    input  logic     valid_i,
    input  logic     from_resolver_i,
    input  pass_t    pass_i,
    output step_t    step_o,
    output sources_t sources_o,
    output address_t x_address_o,
    output address_t y_address_o,
    output address_t feedback_address_o
);

  localparam int MaxDigits = MaxWords << Narrow;

  typedef logic [$clog2(MaxDigits)-1:0] index_t;  // of a digit
  typedef logic [$clog2(MaxDigits*MaxDigits)-1:0] count_t;
  typedef count_t [MaxWords-1:0] counts_t;

  function automatic index_t top_digit(word_index_t word);
    return index_t'(word) << Narrow | index_t'(Narrow);
  endfunction

  function automatic word_index_t word_of(index_t digit);
    return word_index_t'(digit >> Narrow);
  endfunction

  // For each last index, the products of a pass after its first.
  function automatic counts_t later_products(bit high, bit square);
    int whole, factors;  // products in the columns so far: all of them, and those of a * b
    whole   = 0;
    factors = 0;
    for (int column = 0; column < MaxDigits; column++) begin
      whole += column + 1;
      if (high) later_products[column>>Narrow] = count_t'(whole + factors - 1);
      factors += square ? column / 2 + 1 : column + 1;
      if (!high) later_products[column>>Narrow] = count_t'(factors - 1);
    end
  endfunction

  localparam counts_t Low = later_products(0, 0), LowSquare = later_products(0, 1);
  localparam counts_t High = later_products(1, 0), HighSquare = later_products(1, 1);

  pass_t pass_q;
  index_t up_q, down_q, top, x_digit, made;
  index_t column_q;  // less n - 1, in a HighPass
  count_t left, left_q;
  logic valid_q, first_q, last_q, opens_q, from_resolver_q, reduces_q, ended_long_q;
  logic high, quotient, halves, ends_run, ends_long;
  source_e fed_back;

  assign top = top_digit(pass_q.last_index);
  assign high = pass_q.phase == HighPass;
  assign quotient = pass_q.phase == QuotientPass;
  assign halves = pass_q.square && !quotient && !reduces_q;
  assign ends_run = halves ? up_q == down_q || up_q + 1'b1 == down_q
      : high ? up_q == top : down_q == 0;
  assign left = !first_q ? left_q
      : high ? (pass_q.square ? HighSquare[pass_q.last_index] : High[pass_q.last_index])
      : halves ? LowSquare[pass_q.last_index] : Low[pass_q.last_index];

  assign take_o = !valid_q || last_q;
  assign ends_long = !Narrow && valid_q && last_q && high && !first_q;
  assign after_long_o = ends_long || ended_long_q;

  always_ff @(posedge clk_i) begin
    ended_long_q <= rst_ni && ends_long;
    left_q <= left - 1'b1;
    first_q <= take_o;
    if (take_o) begin
      valid_q         <= valid_i;
      pass_q          <= pass_i;
      from_resolver_q <= from_resolver_i;
      last_q          <= top_digit(pass_i.last_index) == 0;
      opens_q         <= 1'b1;
      reduces_q       <= pass_i.phase == HighPass;
      column_q        <= '0;
      up_q            <= '0;
      down_q          <= pass_i.phase == HighPass ? top_digit(pass_i.last_index) : '0;
    end else begin
      last_q  <= left == 1;
      opens_q <= step_o.closes_column;
      if (step_o.closes_column) column_q <= column_q + 1'b1;
      if (ends_run) begin
        reduces_q <= high && !reduces_q;
        up_q      <= high ? column_q + index_t'(reduces_q) : '0;
        down_q    <= high ? top : column_q + 1'b1;
      end else begin
        up_q   <= up_q + 1'b1;
        down_q <= down_q - 1'b1;
      end
    end
    if (!rst_ni) valid_q <= 1'b0;
  end

  assign made = column_q - index_t'(high);

  // A QuotientPass reads each digit of T no earlier in its pass than the LowPass made it. A
  // HighPass reads the last digit of q as far into its pass as that digit's column is long.
  assign step_o = '{
          valid: valid_q,
          pass: pass_q,
          first: first_q,
          last: last_q,
          opens_column: opens_q,
          closes_column: ends_run && (!high || reduces_q),
          rounds: valid_q && high && column_q == 0,  // it also adds to the next step
          wakes: quotient ? opens_q && column_q == top
              : first_q && !high && pass_q.reduction == ReduceByPasses,
          answers: high && left <= count_t'(pass_q.last_index),
          index: word_of(made),
          half: Narrow && made[0]
      };

  assign x_digit = quotient ? down_q : up_q;
  assign fed_back = from_resolver_q ? FromResolver : FromFeedback;
  assign sources_o = '{
          x: reduces_q ? fed_back : FromOperands,
          y: quotient ? fed_back : FromOperands,
          x_half: Narrow && x_digit[0],
          y_half: Narrow && (quotient ? up_q[0] : down_q[0]),
          doubles: halves && up_q != down_q
      };

  assign x_address_o = quotient || pass_q.inverts
      ? {1'b1, pass_q.modulus, word_of(x_digit)} : {1'b0, pass_q.lane, word_of(up_q)};
  assign y_address_o = reduces_q || pass_q.inverts
      ? {1'b1, pass_q.modulus, word_of(down_q)} : {1'b0, pass_q.lane, word_of(down_q)};
  assign feedback_address_o = {high, pass_q.lane, word_of(up_q)};

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      pass_comes_only_when_taken: assert (!valid_i || take_o)
      else $error("the pass would be lost");
      digits_are_within_the_length: assert (!valid_q || up_q <= top && down_q <= top)
      else $error("the product would be of a digit that was never stored");
      last_step_closes_a_column: assert (!(valid_q && last_q) || step_o.closes_column)
      else $error("the pass's last digit would never be resolved");
    end
  end
`endif

endmodule
