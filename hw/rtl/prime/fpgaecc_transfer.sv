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
    output logic                 ready_o,          // in the next cycle
    output logic                 busy_o,
    output logic                 inverter_idle_o,
    input  transfer_t            transfer_i,
    input  comb_entry_t          comb_entry_i,
    output logic                 takes_port_o,
    output slot_access_t         access_o,         // goes to the slot in the next cycle
    input  logic          [31:0] read_data_i,
    output write_t               write_o,
    input  logic                 granted_i,
    output word_t                word_o,
    output logic                 will_fetch_o,     // from the next cycle until the grant
    output word_address_t        fetch_address_o,
    input  logic                 fetch_grant_i,
    input  word_t                fetched_i,        // on the cycle after the grant
    output completion_t          completion_o,
    output logic                 repairing_o,      // the comb's ROM
    output logic                 flipped_o         // in the cycle before
);

  localparam int PieceBits = 16;
  localparam int WordPieces = WordBits / PieceBits;
  localparam int PiecesPerBlock = 64;

  if (ResponseLead != 2) begin : gen_bad_lead
    $error("fpgaecc_transfer: a word is given 2 cycles after its grant, not ResponseLead");
  end

  typedef enum logic [3:0] {
    Idle,
    Read,     // asking the slot for pieces
    Collect,  // the last of them are on their way
    Look,     // asking the comb's ROM for the lower half; the upper one follows
    Seek,     // POWER: is its bit in this word?
    Fill,     // with that bit, or from the inverter
    Book,     // the register file's write port
    Hold,
    Give,     // the word is taken
    Fetch,    // a word from the register file
    Latch,
    Drain     // to the slot or the inverter
  } state_e;

  // A piece on its way from the slot.
  typedef struct packed {
    logic valid;
    logic last;
    logic wanted;
    logic upper;  // half of the slot's word
  } arrival_t;

  // What stays the same during an instruction.
  typedef struct packed {
    op_e         op;
    ticket_t     ticket;
    length_t     limit;  // in bits; pieces from there on are zero, and so are negative ones
    word_index_t last_index;
    register_t   a;
    register_t   b;
    slot_id_t    slot;
    logic [3:0]  power;
    logic [9:0]  length;
  } order_t;

  typedef struct packed {
    state_e                        state;
    logic                          idle;
    logic                          clears;      // these four say what the word does
    logic                          moves;
    logic                          latches;
    logic                          takes_comb;
    word_index_t                   index;
    logic [$clog2(WordPieces)-1:0] steps_left;  // in this state, after this one
    logic [8:0]                    position;    // in pieces
    logic                          sends_modulus;
    logic                          completes;
    arrival_t [SlotReadLatency:0]  arrivals;
    logic                          looks_again;
    logic                          starts_inverter;
    logic                          inverter_idle;
    logic                          inverted;
  } progress_t;

  // What the inverter is working for.
  typedef struct packed {
    ticket_t     ticket;
    length_t     limit;
    word_index_t last_index;
  } inversion_t;

  order_t order_d, order;
  progress_t d, q;
  inversion_t inversion;
  arrival_t arrived;
  logic [PieceBits-1:0] piece, inverse_piece, top_piece;
  logic [CombPieceBits-1:0] comb_piece;
  comb_entry_t comb_entry_q;
  logic [CombColumnBits-1:0] comb_column;
  logic [10:0] address;
  logic is_inversion, is_last_word, in_limit, last_step, inverted, inverter_idle;
  logic [3:0] flipped;

  assign is_inversion = order.op == DoInvert;
  assign is_last_word = q.index == order.last_index;
  assign in_limit = {q.position, 4'b0} < order.limit;
  assign last_step = q.steps_left == '0;
  assign address = 11'(order.b[4:0]) * 11'(PiecesPerBlock) + 11'(q.position);
  assign arrived = q.arrivals[SlotReadLatency];
  assign piece = arrived.upper ? read_data_i[31:16] : read_data_i[15:0];

  // An instruction that is granted on this comes before the inverter's result is seen.
  assign ready_o = d.idle && !inverted;
  assign busy_o = !q.idle;
  assign inverter_idle_o = q.inverter_idle;
  assign takes_port_o = q.state == Read || q.state == Drain && !is_inversion;
  assign access_o = '{
          slot: order.slot,
          address: 11'(address[10:1]),
          write: rst_ni && q.state == Drain && in_limit ? {address[0], !address[0]} : '0,
          data: {2{word_o[PieceBits-1:0]}}
      };
  assign write_o = '{
          valid: q.state == Book,
          last: is_last_word,
          ticket: order.ticket,
          index: q.index
      };
  assign will_fetch_o = d.state == Fetch;
  assign fetch_address_o = word_address(
      order.ticket.context_id, q.sends_modulus ? order.b : order.a, q.index
  );
  assign completion_o = '{valid: q.completes, ticket: order.ticket};
  assign flipped_o = |flipped;

  // The state in which an instruction gets each word.
  function automatic state_e source_state(op_e op);
    case (op)
      DoPower: return Seek;
      DoComb: return Look;
      DoInvert: return Fill;
      default: return Read;
    endcase
  endfunction

  always_comb begin
    order_d = '{
        op: transfer_i.op,
        ticket: transfer_i.ticket,
        limit: transfer_i.count,
        last_index: transfer_i.last_index,
        a: transfer_i.a,
        b: transfer_i.b,
        slot: transfer_i.slot,
        power: transfer_i.count[3:0],
        length: transfer_i.length[9:0]
    };
    case (transfer_i.op)
      DoPower:  order_d.limit = length_t'(1);
      DoRaise:  order_d.limit = transfer_i.length - length_t'(transfer_i.a);
      DoInvert: order_d.limit = transfer_i.length + length_t'(PieceBits);
      default:  ;
    endcase
    if (!transfer_i.valid) begin
      order_d.op = DoInvert;
      {order_d.ticket, order_d.limit, order_d.last_index} = inversion;
    end
  end

  always_comb begin
    d = q;
    d.completes = 1'b0;
    d.arrivals = q.arrivals << $bits(arrival_t);
    d.arrivals[0] = '{
        valid: q.state == Read,
        last: last_step,
        wanted: in_limit,
        upper: q.position[0]
    };
    d.looks_again = q.state == Look;
    d.starts_inverter = transfer_i.valid && transfer_i.op == DoInvert;
    d.inverter_idle = inverter_idle;
    d.inverted = inverted;

    if (q.state inside {Read, Fill, Drain}) begin
      d.position   = q.position + 1'b1;
      d.steps_left = last_step ? $bits(q.steps_left)'(WordPieces - 1) : q.steps_left - 1'b1;
    end

    unique case (q.state)
      Idle: begin
        {d.index, d.position} = '0;
        d.steps_left = $bits(q.steps_left)'(WordPieces - 1);
        d.sends_modulus = d.starts_inverter;
        if (transfer_i.valid) begin
          d.state = transfer_i.op inside {DoStore, DoInvert} ? Fetch : source_state(transfer_i.op);
          if (transfer_i.op inside {DoPower, DoRaise}) d.position = -transfer_i.count[12:4];
        end else if (q.inverted) d.state = Fill;
      end
      Read: if (last_step) d.state = Collect;
      Collect: if (arrived.valid && arrived.last) d.state = Book;
      Look: d.state = Book;
      Seek:
      if (q.position == '0 || q.position > -9'(WordPieces)) d.state = Fill;
      else {d.state, d.position} = {Book, q.position + 9'(WordPieces)};
      Fill: if (last_step) d.state = Book;
      Book: if (granted_i) d.state = Hold;
      Hold: {d.state, d.completes} = {Give, is_last_word};
      Give: begin
        d.state = is_last_word ? Idle : source_state(order.op);
        d.index = q.index + 1'b1;
      end
      Fetch: if (fetch_grant_i) d.state = Latch;
      Latch: d.state = Drain;
      Drain:
      if (last_step) begin
        d.state = is_last_word && !q.sends_modulus ? Idle : Fetch;
        d.index = q.index + 1'b1;
        if (is_last_word) {d.index, d.position, d.sends_modulus} = '0;
        d.completes = is_last_word && !is_inversion;
      end
      default: d.state = Idle;
    endcase

    d.idle = d.state == Idle;
    d.clears = d.state inside {Idle, Give};
    d.latches = d.state == Latch;
    d.takes_comb = d.looks_again || q.looks_again;
    d.moves = d.state inside {Latch, Fill, Drain} || d.takes_comb
        || d.arrivals[SlotReadLatency].valid;
  end

  fpgaecc_guarded_register #($bits(q)) u_progress (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (rst_ni ? d : progress_t'{state: Idle, idle: 1'b1, clears: 1'b1, default: '0}),
      .q_o      (q),
      .flipped_o(flipped[0])
  );

  fpgaecc_guarded_register #($bits(order)) u_order (
      .clk_i, .enable_i(q.idle), .d_i(order_d), .q_o(order), .flipped_o(flipped[1])
  );

  fpgaecc_guarded_register #($bits(inversion)) u_inversion (
      .clk_i,
      .enable_i (q.starts_inverter),
      .d_i      ({order.ticket, order.limit, order.last_index}),
      .q_o      (inversion),
      .flipped_o(flipped[2])
  );

  always_comb begin
    if (arrived.valid) top_piece = arrived.wanted ? piece : '0;
    else if (q.state == Drain || !in_limit) top_piece = '0;
    else top_piece = order.op == DoPower ? PieceBits'(1) << order.power : inverse_piece;
  end

  always_ff @(posedge clk_i) begin
    // An entry that is wrong for one coordinate takes the comb off the curve.
    if (q.idle) comb_entry_q <= comb_entry_i;

    if (q.clears) word_o <= '0;
    else if (q.moves) begin
      if (q.latches) word_o <= fetched_i;
      else if (q.takes_comb) word_o <= word_t'({comb_piece, word_o[CombPieceBits+:CombPieceBits]});
      else word_o <= {top_piece, word_o[WordBits-1:PieceBits]};
    end
  end

  assign comb_column = CombColumnBits'(order.b) ^ CombColumnBits'(comb_entry_q.other_column);

  fpgaecc_comb_rom u_comb (
      .clk_i,
      .rst_ni,
      .address_i({comb_column, comb_entry_q.index, q.looks_again}),
      .word_o   (comb_piece),
      .repairing_o,
      .flipped_o(flipped[3])
  );

  fpgaecc_inverter #(
      .Fast(FastInverter)
  ) u_inverter (
      .clk_i,
      .rst_ni,
      .start_i      (q.starts_inverter),
      .bits_i       (order.length),
      .piece_valid_i(q.state == Drain && is_inversion && in_limit),
      .piece_i      (word_o[PieceBits-1:0]),
      .done_o       (inverted),
      .take_i       (q.state == Fill && is_inversion && in_limit),
      .piece_o      (inverse_piece),
      .idle_o       (inverter_idle)
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      instruction_comes_only_when_idle: assert (!transfer_i.valid || q.state == Idle);
      inverter_is_idle_at_its_start: assert (!q.starts_inverter || inverter_idle);
      port_is_granted_on_request: assert (!granted_i || write_o.valid);
      fetch_is_granted_on_request: assert (!fetch_grant_i || q.state == Fetch);
    end
  end
`endif

endmodule
