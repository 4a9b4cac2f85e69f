// SPDX-License-Identifier: MIT

// What the prime engine must know of each multiplier that fpgaecc_multiplier can choose. A kind is
// one of the register map's Multiplier codes, and a size is as in a configuration file.
package fpgaecc_multiplier_pkg;
  import fpgaecc_regs_pkg::*;
  import fpgaecc_montgomery_pkg::*;

  // The words of the CIOS array, the slices of the CSA, or the bits of a Karatsuba array.
  function automatic int size_or_default(logic [7:0] kind, int size);
    if (size != 0) return size;
    return kind == MultiplierCios ? 16 : WordBits;
  endfunction

  // Whether it is a Karatsuba array for halves of words.
  function automatic bit is_narrow(logic [7:0] kind, int size);
    return (kind == MultiplierKaratsuba || kind == MultiplierKaratsubaDfp) && size == WordBits / 2;
  endfunction

  // Whether it honours request_t's `polynomial`.
  function automatic bit has_polynomials(logic [7:0] kind);
    return kind == MultiplierCsa;
  endfunction

  // No multiplication of this many words takes longer, alone, from its first word in to its last out.
  function automatic int multiplication_cycles(logic [7:0] kind, int size, int words);
    int chunks, digits;
    digits = words << is_narrow(kind, size);
    chunks = kind == MultiplierCsa ? words * WordBits / size_or_default(kind, size) : 0;
    case (kind)
      MultiplierCios: return words * words * (4 * size_or_default(kind, size) + 1) + 2 * words + 10;
      MultiplierCsa: return chunks * (words * WordBits + 1) + 18 * words + 18;
      default: return 2 * digits * digits + 28 * digits + 24;
    endcase
  endfunction

endpackage
