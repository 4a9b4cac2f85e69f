// SPDX-License-Identifier: MIT

// Moves numbers between the register file and what is narrower: a job's slot, the comb's tables and
// the inverter. It runs one instruction at a time, but is free while the inverter works.
//
// A word is 17 pieces of 16 bits, so numbers pass through a shift register a piece a cycle, and
// need no alignment. The register is zero again when an instruction ends.
module fpgaecc_transfer
  import fpgaecc_job_pkg::*;
  import fpgaecc_montgomery_pkg::*;
  import fpgaecc_microcode_pkg::*;
  import fpgaecc_prime_pkg::*;
#(
    parameter bit FastInverter = 1'b1
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    output logic                 ready_o,
    output logic                 inverter_idle_o,
    input  transfer_t            transfer_i,
    input  comb_entry_t          comb_entry_i,
    output slot_access_t         access_o,
    input  logic          [31:0] read_data_i,
    output write_t               write_o,
    input  logic                 granted_i,
    input  logic                 taken_i,
    output word_t                word_o,
    output logic                 fetch_request_o,
    output word_address_t        fetch_address_o,
    input  logic                 fetch_grant_i,
    input  word_t                fetched_i,        // on the cycle after the grant
    output digit_update_t        digit_o,
    output completion_t          completion_o
);

  localparam int PieceBits = 16;
  localparam int WordPieces = WordBits / PieceBits;
  localparam int PiecesPerBlock = 64;
  localparam int CoordinateBits = WordBits - HeadroomBits;
  localparam int CombPieces = CoordinateBits / CombPieceBits;

  typedef enum logic [3:0] {
    Idle,
    Read,     // asking the slot for pieces, or the comb's ROM
    Collect,  // the last of them are on their way
    Seek,     // POWER: is its bit in this word?
    Fill,     // with that bit, or from the inverter
    Book,     // the register file's write port
    Hold,     // until the word is taken
    Fetch,    // a word from the register file
    Latch,
    Drain     // to the slot or the inverter
  } state_e;

  // A piece on its way from the slot.
  typedef struct packed {
    logic       valid;
    logic       last;
    logic       wanted;
    logic [4:0] position;  // in the slot's word
  } arrival_t;

  // What the inverter is working for.
  typedef struct packed {
    ticket_t     ticket;
    length_t     limit;
    word_index_t last_index;
  } inversion_t;

  state_e state_q;
  /* verilator lint_off UNUSEDSIGNAL */
  transfer_t transfer_q;
  /* verilator lint_on UNUSEDSIGNAL */
  inversion_t inversion_q;
  word_index_t index_q;
  logic [$clog2(WordPieces)-1:0] steps_left_q;  // in this state, after this one
  length_t position_q, limit_q;  // in bits; pieces from the limit on are zero, and so are negative ones
  arrival_t arrivals_q[SlotReadLatency+1], arrived;
  logic [PieceBits-1:0] piece, inverse_piece;
  logic [CombPieceBits-1:0] comb_piece;
  comb_entry_t comb_entry_q;
  logic [10:0] address;
  logic is_bits, is_comb, is_power, is_inversion, is_last_word, in_limit, stepping, last_step;
  logic inverted, sends_modulus_q, comb_arrives_q, comb_ends_q;

  assign is_bits = transfer_q.op == DoBits;
  assign is_comb = transfer_q.op == DoComb;
  assign is_power = transfer_q.op == DoPower;
  assign is_inversion = transfer_q.op == DoInvert;
  assign is_last_word = index_q == transfer_q.last_index;
  assign in_limit = position_q < limit_q;
  assign stepping = state_q inside {Read, Fill, Drain};
  assign last_step = steps_left_q == '0;
  assign address = 11'(transfer_q.b[4:0]) * 11'(PiecesPerBlock) + 11'(position_q[12:4]);
  assign arrived = arrivals_q[SlotReadLatency];
  assign piece = arrived.position[4] ? read_data_i[31:16] : read_data_i[15:0];

  assign ready_o = state_q == Idle && !inverted;
  assign write_o = '{
          valid: state_q == Book,
          last: is_last_word,
          ticket: transfer_q.ticket,
          index: index_q
      };
  assign fetch_request_o = state_q == Fetch;
  assign fetch_address_o = word_address(
      transfer_q.ticket.context_id, sends_modulus_q ? transfer_q.b : transfer_q.a, index_q
  );

  // The state in which an instruction gets each word that it writes.
  function automatic state_e source_state(op_e op);
    return op == DoPower ? Seek : op == DoInvert ? Fill : Read;
  endfunction

  always_ff @(posedge clk_i) begin
    completion_o <= '{valid: 1'b0, ticket: transfer_q.ticket};

    if (stepping) begin
      position_q   <= position_q + (is_bits ? length_t'(signed'(transfer_q.ticket.target)) : 13'd16);
      steps_left_q <= last_step ? $bits(steps_left_q)'(WordPieces - 1) : steps_left_q - 1'b1;
    end

    unique case (state_q)
      Idle: begin
        transfer_q      <= transfer_i;
        index_q         <= '0;
        position_q      <= '0;
        limit_q         <= transfer_i.count;
        steps_left_q    <= $bits(steps_left_q)'(WordPieces - 1);
        sends_modulus_q <= transfer_i.op == DoInvert;
        if (transfer_i.valid) begin
          state_q <= transfer_i.op inside {DoStore, DoInvert} ? Fetch : source_state(transfer_i.op);
          case (transfer_i.op)
            DoBits: begin
              position_q   <= transfer_i.count + length_t'(transfer_i.a);
              steps_left_q <= $bits(steps_left_q)'(transfer_i.bits) - 1'b1;
            end
            DoComb: steps_left_q <= $bits(steps_left_q)'(CombPieces - 1);
            DoPower: {position_q[12:4], limit_q} <= {-transfer_i.count[12:4], length_t'(1)};
            DoRaise: begin
              position_q[12:4] <= -transfer_i.count[12:4];
              limit_q          <= transfer_i.length - length_t'(transfer_i.a);
            end
            DoInvert: limit_q <= transfer_i.length + length_t'(PieceBits);
            default: ;
          endcase
        end else if (inverted) begin
          state_q <= Fill;
          transfer_q.op <= DoInvert;
          {transfer_q.ticket, limit_q, transfer_q.last_index} <= inversion_q;
        end
      end
      Read: if (last_step) state_q <= Collect;
      Collect:
      if (comb_ends_q || arrived.valid && arrived.last) begin
        state_q <= is_bits ? Idle : Book;
        completion_o.valid <= is_bits;
      end
      Seek:
      if (position_q == '0 || position_q >= -length_t'(WordBits - PieceBits)) state_q <= Fill;
      else {state_q, position_q} <= {Book, position_q + length_t'(WordBits)};
      Fill: if (last_step) state_q <= Book;
      Book: if (granted_i) state_q <= Hold;
      Hold: begin
        completion_o.valid <= !taken_i && is_last_word;
        if (taken_i) begin
          state_q <= is_last_word ? Idle : source_state(transfer_q.op);
          index_q <= index_q + 1'b1;
        end
      end
      Fetch: if (fetch_grant_i) state_q <= Latch;
      Latch: state_q <= Drain;
      Drain:
      if (last_step) begin
        state_q <= is_last_word && !sends_modulus_q ? Idle : Fetch;
        index_q <= index_q + 1'b1;
        if (is_last_word) {index_q, position_q, sends_modulus_q} <= '0;
        completion_o.valid <= is_last_word && !is_inversion;
      end
      default: state_q <= Idle;
    endcase

    if (state_q == Latch && is_inversion) begin
      inversion_q <= '{ticket: transfer_q.ticket, limit: limit_q, last_index: transfer_q.last_index};
    end

    if (!rst_ni) begin
      state_q <= Idle;
      completion_o.valid <= 1'b0;
    end
  end

  always_ff @(posedge clk_i) begin
    access_o <= '{
        slot: transfer_q.slot,
        address: 11'(address[10:1]),
        write: rst_ni && state_q == Drain && !is_inversion && in_limit
            ? {address[0], !address[0]} : '0,
        data: {2{word_o[PieceBits-1:0]}}
    };

    arrivals_q[0] <= '{
        valid: state_q == Read && !is_comb,
        last: last_step,
        wanted: in_limit,
        position: position_q[4:0]
    };
    for (int n = 1; n <= SlotReadLatency; n++) arrivals_q[n] <= arrivals_q[n-1];
    if (!rst_ni) for (int n = 0; n <= SlotReadLatency; n++) arrivals_q[n].valid <= 1'b0;

    digit_o <= '{
        valid: rst_ni && arrived.valid && is_bits,
        context_id: transfer_q.ticket.context_id,
        digit: transfer_q.digit,
        value: arrived.valid && piece[arrived.position[3:0]]
    };

    if (state_q == Idle) comb_entry_q <= comb_entry_i;
    comb_arrives_q <= state_q == Read && is_comb;
    comb_ends_q    <= state_q == Read && is_comb && last_step;

    if (state_q == Idle || taken_i) word_o <= '0;
    else if (state_q == Latch) word_o <= fetched_i;
    else if (comb_arrives_q) begin
      word_o <= word_t'({comb_piece, word_o[CoordinateBits-1:CombPieceBits]});
    end else if (state_q inside {Fill, Drain} || arrived.valid) begin
      word_o[WordBits-PieceBits-1:0] <= word_o[WordBits-1:PieceBits];
      if (arrived.valid) word_o[WordBits-1-:PieceBits] <= arrived.wanted ? piece : '0;
      else if (state_q == Drain || !in_limit) word_o[WordBits-1-:PieceBits] <= '0;
      else if (is_power) word_o[WordBits-1-:PieceBits] <= PieceBits'(1) << transfer_q.count[3:0];
      else word_o[WordBits-1-:PieceBits] <= inverse_piece;
    end
  end

  fpgaecc_comb_rom u_comb (
      .clk_i,
      .address_i({transfer_q.b[1:0], comb_entry_q, transfer_q.a[0], position_q[5:4]}),
      .piece_o  (comb_piece)
  );

  logic starts_inverter_q;

  always_ff @(posedge clk_i) begin
    starts_inverter_q <= rst_ni && transfer_i.valid && transfer_i.op == DoInvert;
  end

  fpgaecc_inverter #(
      .Fast(FastInverter)
  ) u_inverter (
      .clk_i,
      .rst_ni,
      .start_i      (starts_inverter_q),
      .bits_i       (transfer_q.length[9:0]),
      .piece_valid_i(state_q == Drain && is_inversion && in_limit),
      .piece_i      (word_o[PieceBits-1:0]),
      .done_o       (inverted),
      .take_i       (state_q == Fill && is_inversion && in_limit),
      .piece_o      (inverse_piece),
      .idle_o       (inverter_idle_o)
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      instruction_comes_only_when_idle: assert (!transfer_i.valid || state_q == Idle);
      bits_takes_at_least_one:
      assert (!(transfer_i.valid && transfer_i.op == DoBits) || transfer_i.bits != '0);
      inverter_is_idle_at_its_start: assert (!starts_inverter_q || inverter_idle_o);
      port_is_granted_on_request: assert (!granted_i || write_o.valid);
      word_is_taken_while_held: assert (!taken_i || state_q == Hold);
      fetch_is_granted_on_request: assert (!fetch_grant_i || fetch_request_o);
    end
  end
`endif

endmodule
