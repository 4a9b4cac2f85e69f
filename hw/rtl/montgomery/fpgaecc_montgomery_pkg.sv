// SPDX-License-Identifier: MIT

// The interface between the prime engine and its Montgomery multiplier.
//
// A number is a run of words on consecutive cycles, least significant first. A request's length
// fixes how many words that is, and a multiplier chooses R = 2^radix for each length, where radix is
// a multiple of 16 and length + HeadroomBits <= radix <= WordBits * words.
//
// A multiplication answers with a value that is congruent to a * b / R and below a * b / R + M,
// after any number of cycles and in any order. The caller keeps that value below R, and a and b
// too, and sets no modulus that is in use. No cycle count may depend on a, b or M, except on
// whether M is odd, and whether it is P-256's prime.
//
// A multiplier with OnePass can also fold: for one word and a * b < 2^527, the answer is then
// congruent to a * b modulo p = 2^255 - 19, and below 2 p.
//
// Some multipliers also take polynomials over GF(2). Then R = x^radix, M has a constant term and a
// degree of at most `length`, and the answer is (a * b + q * M) / R for a q of degree below radix.
//
// A request comes one cycle before its words, and a response ResponseLead cycles before its word.
// Requests and responses are early in their cycles; words may be late in theirs.
//
// Nothing waits: the caller has at most `capacity` multiplications and one modulus unanswered, and
// takes every response. A multiplication counts as answered from the cycle after its last response.
// After reset the capacity may be zero for a while.
package fpgaecc_montgomery_pkg;

  localparam int WordBits = 272;
  localparam int MaxWords = 16;
  // Spare bits above a modulus, which let sums go into a product unreduced.
  localparam int HeadroomBits = 16;
  localparam int MaxModuli = 16;
  localparam int ResponseLead = 2;

  // Carries cross a limb within a cycle, and pass between limbs a cycle later.
  localparam int LimbBits = 34;
  localparam int Limbs = WordBits / LimbBits;

  typedef logic [WordBits-1:0] word_t;
  typedef logic [$clog2(MaxWords)-1:0] word_index_t;
  typedef logic [$clog2(MaxWords*WordBits)-1:0] length_t;  // in bits
  typedef logic [$clog2(MaxModuli)-1:0] modulus_id_t;
  typedef logic [14:0] tag_t;  // the caller's own

  // Announces one word each of a and b. Only `index` changes within a request.
  typedef struct packed {
    logic        valid;
    logic        set_modulus;  // store b as `modulus`, for this length and any shorter one it fits
    logic        erase;        // with set_modulus and b = 0: before answering, also zero whatever
                               // the RAMs still hold of multiplications already answered
    logic        polynomial;   // multiply over GF(2)
    logic        fold;         // multiply modulo 2^255 - 19, with R = 1, whatever `modulus` is
    logic        square;       // the caller promises that a = b
    tag_t        tag;
    modulus_id_t modulus;
    length_t     length;       // no modulus used at this length has more bits
    word_index_t index;
    word_index_t last_index;   // last_word(length)
  } request_t;

  // Announces one word of a product.
  typedef struct packed {
    logic        valid;
    logic        last;
    tag_t        tag;
    word_index_t index;
  } response_t;

  // The index of the top word of a number of `length` bits and its headroom.
  function automatic word_index_t last_word(length_t length);
    last_word = '0;
    for (int words = 1; words < MaxWords; words++) begin
      if (length > length_t'(words * WordBits - HeadroomBits)) last_word = word_index_t'(words);
    end
  endfunction

  // The bits in the words up to this one. WordBits = 256 + 16, so that takes no DSP block.
  function automatic length_t bits_of_words(word_index_t last_index);
    return length_t'({last_index, last_index, 4'b0}) + length_t'(WordBits);
  endfunction

endpackage
