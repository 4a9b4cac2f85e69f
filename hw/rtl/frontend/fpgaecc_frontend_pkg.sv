// SPDX-License-Identifier: MIT

// What the parts of fpgaecc_frontend share, and how an engine describes itself to it.
package fpgaecc_frontend_pkg;
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;

  localparam int AddressBits = $clog2(WindowBytes);
  localparam int PageWords = DataStride / 4;  // a slot has one page, or two if it is long
  localparam int BlockWords = BlockBytes / 4;

  typedef logic [AddressBits-1:0] address_t;  // of a byte in the window, aligned to a word
  typedef logic [$clog2(PageWords)-1:0] word_address_t;  // of a word in a page
  typedef logic [$clog2(PageWords):0] slot_word_t;  // of a word in a slot
  typedef logic [SlotFirstResultBlockWidth-1:0] block_t;
  typedef logic [3:0][8:0] stored_t;  // a slot's word: each byte under its parity bit
  typedef logic [2**$bits(curve_id_t)-1:0] curves_t;  // a bit for each id

  // The contents of an engine's registers: see ENGINE in docs/reference/registers.md.
  typedef struct packed {
    logic [7:0]  kind;
    logic [7:0]  multiplier;
    logic [7:0]  contexts;
    logic [31:0] opcodes;
    logic [7:0]  flags;
    logic [15:0] modulus_bits;
    logic [15:0] curve_bits;
    logic [15:0] prime_bits;
    logic [15:0] field_m;
    logic [15:0] field_k3;
    logic [15:0] field_k2;
    logic [15:0] field_k1;
    logic [31:0] cycle_bound;
    curves_t     curves;
  } engine_info_t;

  // A bus write, decoded for the slots. It counts only in the slot that is selected with it.
  typedef struct packed {
    logic [3:0]    data_bytes;    // bytes of `data` for the word at `address`
    logic [7:0]    size_bytes;    // bytes of `data`, twice over, for the sizes
    logic          set_first_result;
    logic          set_page;
    logic          command;
    logic          abort_job;
    logic          free;
    logic [7:0]    refusal;       // why no engine may take the command, or StatusNone
    block_t        first_result;  // of the command's operation
    word_address_t address;
    logic [31:0]   data;
  } slot_write_t;

  // What the bus can read of a slot's registers.
  typedef struct packed {
    logic [2:0]  state;
    logic [7:0]  code;    // meaningful only in StateDone
    logic [7:0]  tag;
    logic [31:0] cycles;
  } slot_status_t;

  // An array in the window has `count` elements of `stride` bytes from `base`. The stride is a
  // power of two and the base is aligned to the whole array, so these only select bits.
  function automatic logic in_array(address_t address, int base, int stride, int count);
    return (int'(address) & -(stride * count)) == base;
  endfunction

  function automatic slot_id_t index_in(address_t address, int stride, int count);
    return slot_id_t'((int'(address) >> $clog2(stride)) & (count - 1));
  endfunction

  function automatic int offset_in(address_t address, int stride);
    return int'(address) & (stride - 1);
  endfunction

  function automatic word_address_t word_in_data(address_t address);
    return word_address_t'(offset_in(address, DataStride) >> 2);
  endfunction

  // Whether an engine's code passes the job on.
  function automatic logic is_step(logic [7:0] code);
    return (code & ~8'h1f) == StatusContinue && StepOpcodes[code[4:0]];
  endfunction

  // Whether the opcode is one with a secret. None of those succeeds without a result.
  function automatic logic gives_result(logic [7:0] opcode);
    return PrivateOperations[opcode[4:0]] || opcode == StepSignFinish;
  endfunction

  function automatic logic is_result(slot_word_t address, block_t first_result);
    return block_t'(address >> $clog2(BlockWords)) >= first_result;
  endfunction

endpackage
