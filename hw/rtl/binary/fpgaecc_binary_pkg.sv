// SPDX-License-Identifier: MIT

// What a binary engine declares to the host, and the sizes that its parts share.
package fpgaecc_binary_pkg;
  // A device without a binary engine uses none of these.
  // verilator lint_off UNUSEDPARAM

  localparam int MinDegree = 3;
  localparam int MaxDegree = 571;

  localparam logic [31:0] BinaryOpcodes = fpgaecc_regs_pkg::BinaryOperations
      | 32'b1 << fpgaecc_regs_pkg::StepVerifyPoints;
  localparam logic [7:0] BinaryFlags = 8'b1 << fpgaecc_regs_pkg::FlagSubgroup
      | 8'b1 << fpgaecc_regs_pkg::FlagMasked;

  // verilator lint_on UNUSEDPARAM

  // Holds the bits of any number, a blinded scalar included.
  typedef logic [9:0] bit_count_t;
  typedef logic [4:0] word_index_t;  // of a 32-bit word in an operand

  // The 32-bit words of every operand. The polynomial and the order have up to m + 1 bits.
  function automatic int operand_words(int m);
    return m / 32 + 1;
  endfunction

  // The random bits of r in the blinded scalar k + r * n * h. By Hasse's bound the top half of
  // n * h is one run of equal bits, and a shorter r would leave bits of k as they are.
  function automatic int blinding_bits(int m);
    return m < 64 ? m : m / 2 + 32;
  endfunction

  // The words of a blinded scalar: at most those of two operands.
  function automatic int blinded_words(int m);
    return (m + 2 + blinding_bits(m) + 31) / 32;
  endfunction

  // No job holds the engine for longer, all its steps together.
  //
  // A verification is the longest: three ladders of at most m + 2 steps of six operations, three
  // inversions of m squarings, and under 256 other operations and 32 transfers. A masked job
  // has fewer of each, but blinds: an addition for each bit of r and of the cofactor, and two more.
  function automatic logic [31:0] cycle_bound(logic [7:0] kind, int m, int width);
    int operation_cycles, blinding_cycles;
    operation_cycles = kind == fpgaecc_regs_pkg::MultiplierLfsr ? m / width + 10 : 3;
    blinding_cycles  = (blinding_bits(m) + m + 2) * (blinded_words(m) + 8);
    return (18 * (m + 2) + 256) * operation_cycles + 3 * m + 32 * (operand_words(m) + 8)
        + blinding_cycles;
  endfunction

endpackage
