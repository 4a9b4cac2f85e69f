// SPDX-License-Identifier: MIT

// The instructions that move numbers between the slot and the registers, a word a cycle, and the
// scans, which share its read port.
//
// An addition to Blinded is a load whose words pass through fpgaecc_binary_adder.
//
// Loads may follow one another without a gap. Each is checked as its words arrive, and fails on
// the cycle after the last. Nothing else may write the registers while loading_o is high.
module fpgaecc_binary_transfer
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_binary_pkg::*;
  import fpgaecc_binary_isa_pkg::*;
#(
    parameter int         M          = 163,
    parameter logic [M:0] Polynomial = '0
) (
    input logic     clk_i,
    input logic     wipe_i,
    input slot_id_t slot_i,
    input sizes_t   sizes_i,

    input  logic              issued_i,        // any instruction
    /* verilator lint_off UNUSEDSIGNAL */
    input  instruction_t      instruction_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  register_address_t source_i,
    input  register_address_t target_i,
    output logic              ready_o,         // for a load or a store
    output logic              idle_o,
    output logic              loading_o,
    output failure_t          failure_o,
    output logic              flipped_o,
    output logic              power_of_two_o,  // of the last LoadNumber
    output logic              last_bit_o,      // these two: see fpgaecc_binary_scanner
    output logic              swap_o,

    output slot_access_t access_o,
    input  logic [31:0]  read_data_i,

    // The registers
    output logic              write_o,
    output register_address_t write_address_o,
    output word_index_t       write_index_o,
    output logic [31:0]       write_word_o,
    output register_address_t read_address_o,
    output word_index_t       read_index_o,
    input  logic [32:0]       register_word_i   // under its parity bit
);

  localparam int Words = operand_words(M);
  localparam word_index_t LastWord = word_index_t'(Words - 1);
  localparam word_index_t LastBlindedWord = word_index_t'(blinded_words(M) - 1);
  localparam bit_count_t BlindingBits = bit_count_t'(blinding_bits(M));
  localparam logic [1023:0] PolynomialWords = 1024'(Polynomial);

  // One word of a transfer.
  typedef struct packed {
    logic              valid;
    action_e           action;
    register_address_t address;
    word_index_t       index;
    logic [7:0]        status;
  } beat_t;

  beat_t request_d, request_q;
  beat_t [SlotReadLatency:0] arrivals_d, arrivals_q;
  /* verilator lint_off UNUSEDSIGNAL */
  beat_t distant, approaching, arrived;
  /* verilator lint_on UNUSEDSIGNAL */
  register_address_t named;
  logic [4:0] block_q;
  logic [9:0] slot_address_d, slot_address_q;
  logic [31:0] word_q;  // for the slot, for the scanner, or to compare with or add to
  logic [23:0] cycles_q;
  logic is_scan, starts, stores, writes_q, judges_q, counting_q, corrupt_q;
  logic [9:0] flipped;

  assign flipped_o = flipped != '0 || corrupt_q;

  function automatic logic adds(action_e action);
    return action inside {Add, DoubleAndAdd};
  endfunction

  assign is_scan = instruction_i.action inside {[ScanScalar : ScanBlinding]};
  assign starts = issued_i && (is_scan || instruction_i.action >= CheckField);
  assign named = is_scan || instruction_i.action inside {Store, DoubleAndAdd} ? source_i : target_i;
  assign stores = request_q.action inside {StorePeriod, Store, StoreCycles};
  assign distant = arrivals_q[SlotReadLatency-2];
  assign approaching = arrivals_q[SlotReadLatency-1];
  assign arrived = arrivals_q[SlotReadLatency];

  assign ready_o = !request_q.valid || request_q.action == StoreCycles
      || request_q.index == (adds(request_q.action) ? LastBlindedWord : LastWord);
  assign idle_o = !request_q.valid && !loading_o;
  assign access_o = '{
          slot: slot_i, address: 11'(slot_address_q), write: {2{writes_q}}, data: word_q
      };

  always_comb begin
    loading_o = request_q.valid && !stores;
    for (int n = 0; n <= SlotReadLatency; n++) loading_o |= arrivals_q[n].valid;
  end

  // Requests.

  always_comb begin
    request_d = request_q;
    if (request_q.valid) {request_d.valid, request_d.index} = {!ready_o, request_q.index + 1'b1};
    if (starts) begin
      request_d = '{
          valid: !is_scan,
          action: instruction_i.action,
          address: named,
          index: '0,
          status: instruction_i.status
      };
    end
    slot_address_d = {block_q, request_q.index ^ {5{request_q.action == LoadBlinding}}};

    arrivals_d = {arrivals_q[SlotReadLatency-1:0], request_q};
    arrivals_d[0].valid = request_q.valid && !stores;

    // At rest the engine reads a public word, so no secret stays on the way from the slot.
    if (wipe_i) begin
      {request_d.valid, slot_address_d} = '0;
      for (int n = 0; n <= SlotReadLatency; n++) arrivals_d[n].valid = 1'b0;
    end
  end

  fpgaecc_guarded_register #(
      .Width($bits(beat_t))
  ) u_request (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (request_d),
      .q_o      (request_q),
      .flipped_o(flipped[0])
  );

  fpgaecc_guarded_register #(
      .Width($bits(slot_address_q))
  ) u_slot_address (
      .clk_i,
      .enable_i (request_q.valid || wipe_i),
      .d_i      (slot_address_d),
      .q_o      (slot_address_q),
      .flipped_o(flipped[1])
  );

  fpgaecc_guarded_register #(
      .Width($bits(arrivals_q))
  ) u_arrivals (
      .clk_i,
      .enable_i (loading_o || wipe_i),
      .d_i      (arrivals_d),
      .q_o      (arrivals_q),
      .flipped_o(flipped[2])
  );

  // The registers.

  typedef struct packed {
    register_address_t address;
    word_index_t       index;
  } place_t;

  function automatic place_t in_blinded(word_index_t index);
    return '{address: Blinded | register_address_t'(index[0]), index: index >> 1};
  endfunction

  logic scanning, scanned_bit, compares_q, accumulates_q, uses_blinded, uses_blinded_q;
  word_index_t scan_index, wanted_index;
  bit_count_t blinded_bits_q, scan_bits;
  logic [31:0] sum;

  // Two are about `approaching`. Decoded a cycle early, they are off the path through the RAM.
  logic [3:0] steering;

  assign steering = wipe_i ? '0 : {
    distant.valid && distant.action == LoadScalar,
    distant.valid && adds(distant.action),
    request_q.valid && stores,
    arrived.valid && arrived.index == LastWord
  };

  fpgaecc_guarded_register #(
      .Width(4)
  ) u_steering (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (steering),
      .q_o      ({compares_q, accumulates_q, writes_q, judges_q}),
      .flipped_o(flipped[3])
  );

  assign wanted_index = scanning ? scan_index : request_q.index;
  assign write_o      = arrived.valid && arrived.action != CheckField;

  always_comb begin
    if (compares_q) {read_address_o, read_index_o} = {Order, approaching.index};
    else if (accumulates_q) {read_address_o, read_index_o} = in_blinded(approaching.index);
    else if (uses_blinded_q) {read_address_o, read_index_o} = in_blinded(wanted_index);
    else {read_address_o, read_index_o} = {request_q.address, wanted_index};

    if (adds(arrived.action)) {write_address_o, write_index_o} = in_blinded(arrived.index);
    else {write_address_o, write_index_o} = {arrived.address, arrived.index};
  end

  always_comb begin
    case (instruction_i.action)
      ScanCofactor: scan_bits = sizes_i.cofactor_bits;
      ScanPeriod: scan_bits = sizes_i.period_bits;
      ScanBlinding: scan_bits = BlindingBits;
      default: scan_bits = sizes_i.masked ? blinded_bits_q : sizes_i.order_bits;
    endcase
  end

  assign uses_blinded = instruction_i.action == StorePeriod
      || sizes_i.masked && instruction_i.action inside {ScanScalar, ScanShifted};

  fpgaecc_guarded_register #(
      .Width($bits(block_q) + 1)
  ) u_operand (
      .clk_i,
      .enable_i (starts),
      .d_i      ({instruction_i.block, uses_blinded}),
      .q_o      ({block_q, uses_blinded_q}),
      .flipped_o(flipped[4])
  );

  fpgaecc_binary_adder u_adder (
      .clk_i,
      .wipe_i,
      .load_i   (accumulates_q),
      .first_i  (approaching.index == '0),
      .double_i (approaching.action == DoubleAndAdd),
      .include_i(approaching.index <= LastWord && (approaching.action == Add || scanned_bit)),
      .total_i  (word_q),
      .term_i   (read_data_i),
      .sum_o    (sum),
      .flipped_o(flipped[5])
  );

  assign write_word_o = adds(arrived.action) ? sum : read_data_i;

  // A wrong bit in a scalar gives a multiple that is on the curve too, so integers have parity.
  logic word_parity_q, is_integer_q;

  always_ff @(posedge clk_i) begin
    if (wipe_i) {word_parity_q, word_q} <= '0;
    else if (request_q.valid && request_q.action == StoreCycles) word_q <= 32'(cycles_q);
    else if (request_q.valid || scanning || compares_q || accumulates_q) begin
      {word_parity_q, word_q} <= register_word_i;
    end
    is_integer_q <= !wipe_i && (scanning || compares_q || accumulates_q
        || request_q.valid && request_q.action == StorePeriod);
    corrupt_q <= is_integer_q && word_parity_q != ^word_q;
  end

  fpgaecc_binary_scanner u_scanner (
      .clk_i,
      .wipe_i,
      .start_i(issued_i && is_scan),
      .bits_i(scan_bits),
      .zeros_i(instruction_i.action == ScanShifted && power_of_two_o
               ? sizes_i.cofactor_bits - 1'b1 : '0),
      .take_i(issued_i && instruction_i.takes_bit),
      .last_o(last_bit_o),
      .bit_o(scanned_bit),
      .swap_o,
      .reading_o(scanning),
      .flipped_o(flipped[6]),
      .word_index_o(scan_index),
      .word_i(word_q)
  );

  // The core's cycles. The store issues in the cycle after the last of them.

  always_ff @(posedge clk_i) begin
    if (issued_i && is_scan) counting_q <= 1'b1;
    if (issued_i && instruction_i.action == Store) counting_q <= 1'b0;
    else if (counting_q) cycles_q <= cycles_q + 1'b1;
    if (wipe_i) {counting_q, cycles_q} <= '0;
  end

  // Checks. Each compares the bits `mask` of every word with `expected`.

  typedef struct packed {
    logic [31:0] mask;
    logic [31:0] expected;
  } pattern_t;

  function automatic pattern_t pattern_of(action_e action, word_index_t index, bit_count_t top);
    logic [31:0] top_bit, from_top;
    top_bit  = index == top[9:5] ? 32'b1 << top[4:0] : '0;
    from_top = index == top[9:5] ? '1 << top[4:0] : {32{index > top[9:5]}};
    case (action)
      CheckField: return '{mask: '1, expected: PolynomialWords[32*index+:32]};
      LoadElement: return '{mask: index == LastWord ? '1 << M % 32 : '0, expected: '0};
      LoadOrder: return '{mask: from_top, expected: top_bit};
      LoadNumber: return '{mask: '1, expected: top_bit};
      default: return '{mask: '1, expected: '0};
    endcase
  endfunction

  pattern_t pattern_q;
  logic [$bits(action_e)-1:0] judged_action_q;
  logic [7:0] judged_status_q;
  bit_count_t top_d, top_q, blinded_bits_d;
  logic differs_d, differs_q, below_order_d, below_order_q, odd_d, odd_q, first;

  assign first = arrived.index == '0;
  assign top_d = (distant.action == LoadOrder ? sizes_i.order_bits : sizes_i.cofactor_bits) - 1'b1;
  assign blinded_bits_d = sizes_i.order_bits + sizes_i.period_bits + BlindingBits;
  assign differs_d = (read_data_i & pattern_q.mask) != pattern_q.expected || differs_q && !first;
  assign below_order_d = {read_data_i, 1'b0} < {word_q, below_order_q && !first};
  assign odd_d = first ? read_data_i[0] : odd_q;

  fpgaecc_guarded_register #(
      .Width($bits(pattern_t) + 2 * $bits(bit_count_t))
  ) u_pattern (
      .clk_i,
      .enable_i (loading_o),
      .d_i      ({pattern_of(approaching.action, approaching.index, top_q), top_d, blinded_bits_d}),
      .q_o      ({pattern_q, top_q, blinded_bits_q}),
      .flipped_o(flipped[7])
  );

  fpgaecc_guarded_register #(
      .Width(3)
  ) u_verdicts (
      .clk_i,
      .enable_i (arrived.valid || wipe_i),
      .d_i      (wipe_i ? '0 : {differs_d, below_order_d, odd_d}),
      .q_o      ({differs_q, below_order_q, odd_q}),
      .flipped_o(flipped[8])
  );

  fpgaecc_guarded_register #(
      .Width($bits(action_e) + 8)
  ) u_judged (
      .clk_i,
      .enable_i (arrived.valid),
      .d_i      ({arrived.action, arrived.status}),
      .q_o      ({judged_action_q, judged_status_q}),
      .flipped_o(flipped[9])
  );

  always_comb begin
    failure_o.status = judged_status_q;
    case (action_e'(judged_action_q))
      CheckField: failure_o.valid = differs_q || sizes_i.wrong_degree;
      LoadElement: failure_o.valid = differs_q;
      LoadScalar: failure_o.valid = !differs_q || !below_order_q;
      LoadOrder: begin
        failure_o.valid  = differs_q || sizes_i.out_of_range || !odd_q;
        failure_o.status = differs_q || sizes_i.out_of_range ? StatusBadSize : StatusBadModulus;
      end
      default: failure_o.valid = 1'b0;
    endcase
    failure_o.valid &= judges_q;
  end

  assign power_of_two_o = !differs_q;

`ifndef SYNTHESIS
  logic was_wiped_q = 1'b0;

  always @(posedge clk_i) begin
    if (wipe_i) was_wiped_q <= 1'b1;
    if (was_wiped_q && !wipe_i) begin
      starts_only_when_ready: assert (!starts || (is_scan ? idle_o : ready_o))
      else $error("the transfer under way would be cut short");
      scan_keeps_its_register: assert (!(starts && scanning) || named == request_q.address)
      else $error("the scan would go on in another register");
      bit_is_taken_between_loads: assert (!(issued_i && instruction_i.takes_bit && loading_o))
      else $error("the bit could come from a word of the load");
      store_has_the_read_port:
      assert (!(request_q.valid && stores && (scanning || compares_q || accumulates_q)))
      else $error("the slot would get a wrong word, perhaps a secret one");
    end
  end
`endif

endmodule
