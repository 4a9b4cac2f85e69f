// SPDX-License-Identifier: MIT

// Every context's numbers, with two read ports and one write port. Read data arrives on the next
// cycle, late in it, and includes what is written in the cycle of the read.
//
// A unit asks for the write port ResponseLead cycles before it has the word; of those that ask, the
// one with the lowest number gets it. If its instruction completes then, one that waits for it
// reads the word just as it is written.
module fpgaecc_register_file
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_microcode_pkg::*;
  import fpgaecc_prime_pkg::*;
#(
    parameter int Contexts = 4,
    parameter int Words    = ContextWords,  // of each context: only its lowest ones exist
    parameter int Writers  = 3
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic                        read_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  operand_t                    operands_i      [2],
    /* verilator lint_on UNUSEDSIGNAL */
    output word_t                       read_words_o    [2],
    input  write_t                      writes_i        [Writers],
    output logic          [Writers-1:0] granted_o,
    output logic          [Writers-1:0] taken_o,        // the word is written in this cycle
    input  word_t                       words_i         [Writers],
    output logic                        flipped_o       // in the cycle before
);

  localparam int Depth = Contexts * Words;

  typedef logic [$clog2(Depth)-1:0] address_t;

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic address_t ram_address(word_address_t full);
    return address_t'({full[$bits(full)-1-:$bits(context_id_t)], full[$clog2(Words)-1:0]});
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  typedef struct packed {
    logic                       valid;
    logic [$clog2(Writers)-1:0] writer;
    address_t                   address;
  } booking_t;

  booking_t booking, write;
  booking_t [ResponseLead-1:0] bookings_d, bookings;
  word_t word, written_q;
  logic [2:0] flipped;

  always_comb begin
    booking   = '0;
    granted_o = '0;
    for (int n = Writers - 1; n >= 0; n--) begin
      if (writes_i[n].valid) begin
        booking = '{
            valid: 1'b1,
            writer: $bits(booking.writer)'(n),
            address: ram_address(word_address(
                writes_i[n].ticket.context_id, writes_i[n].ticket.target, writes_i[n].index
            ))
        };
        granted_o = Writers'(1) << n;
      end
    end
  end

  assign write     = bookings[ResponseLead-1];
  assign word      = words_i[write.writer];
  assign taken_o   = Writers'(write.valid) << write.writer;
  assign flipped_o = |flipped;

  always_comb begin
    bookings_d = $bits(bookings)'({bookings, booking});
    if (!rst_ni) for (int n = 0; n < ResponseLead; n++) bookings_d[n].valid = 1'b0;
  end

  fpgaecc_guarded_register #($bits(bookings)) u_bookings (
      .clk_i, .enable_i(1'b1), .d_i(bookings_d), .q_o(bookings), .flipped_o(flipped[2])
  );

  always_ff @(posedge clk_i) if (write.valid) written_q <= word;

  for (genvar port = 0; port < 2; port++) begin : gen_port
    address_t address;
    word_t stored;
    logic is_written, forwarded, zero, inverted;

    assign address = ram_address(operands_i[port].address);
    assign is_written = write.valid && address == write.address;
    // One LUT a bit does all three, so the adder needs none for them.
    assign read_words_o[port] = (zero ? '0 : forwarded ? written_q : stored) ^ {WordBits{inverted}};

    fpgaecc_guarded_register #(3) u_choice (
        .clk_i,
        .enable_i (1'b1),
        .d_i      ({is_written, operands_i[port].zero, operands_i[port].inverted}),
        .q_o      ({forwarded, zero, inverted}),
        .flipped_o(flipped[port])
    );

    fpgaecc_block_ram #(
        .Width(WordBits),
        .Depth(Depth)
    ) u_ram (
        .clk_i,
        .write_i        (write.valid),
        .write_address_i(write.address),
        .write_data_i   (word),
        .read_i,
        .read_address_i (address),
        .read_data_o    (stored)
    );
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    for (int n = 0; n < Writers; n++) begin
      assert (!rst_ni || !writes_i[n].valid || int'(writes_i[n].ticket.context_id) < Contexts);
    end
  end
`endif

endmodule
