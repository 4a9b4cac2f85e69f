// SPDX-License-Identifier: MIT

// How the Karatsuba multiplier cuts a product of parts into DSP blocks, and how wide that makes
// its redundant limbs. With L = 2^LimbBits, a signed limb with g guard bits is in [-L, L) * 2^(g-1).
package fpgaecc_tiling_pkg;

  // A DSP48 multiplies 25 by 18 bits, both signed.
  localparam int TileXBits = 24;
  localparam int TileYBits = 17;

  function automatic int x_tiles(int part_bits);
    return (part_bits + TileXBits - 1) / TileXBits;
  endfunction

  function automatic int y_pairs(int part_bits);
    return (part_bits + 2 * TileYBits - 1) / (2 * TileYBits);
  endfunction

  // A limb of a product of parts has one addend for each diagonal of the pairs of tiles.
  function automatic int part_guard_bits(int part_bits);
    return $clog2(x_tiles(part_bits) + y_pairs(part_bits) - 1) + 1;
  endfunction

  // A limb of the whole product is the sum of at most 11 of those.
  function automatic int product_guard_bits(int part_bits);
    return part_guard_bits(part_bits) + 4;
  endfunction

endpackage
