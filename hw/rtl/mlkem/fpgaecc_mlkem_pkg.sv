// SPDX-License-Identifier: MIT

// What the parts of the ML-KEM engine share. Names in the comments are those of FIPS 203.
package fpgaecc_mlkem_pkg;
  // A device without this engine uses none of these.
  // verilator lint_off UNUSEDPARAM

  // No job takes longer, unless an entry of the matrix needs over five blocks of SHAKE128. FIPS 203
  // (appendix B) puts the chance of that at 2^-261, and allows giving up there.
  localparam logic [31:0] MlkemCycleBound = 32'd50_000;

  localparam int Q = 3329;
  localparam int Pairs = 128;  // in a polynomial
  localparam int SeedWords = 8;
  localparam int DividerLatency = 3;
  // A wipe clears one row of the polynomials' RAM in each cycle.
  localparam int Rows = 5 * Pairs / 2;

  // verilator lint_on UNUSEDPARAM

  typedef logic [31:0] word_t;
  typedef logic [11:0] coefficient_t;
  typedef coefficient_t [1:0] pair_t;  // coefficients 2i and 2i + 1
  typedef logic [$clog2(Pairs)-1:0] index_t;  // that i
  typedef logic [$clog2(Rows)-1:0] row_t;
  typedef logic [5:0] rate_t;  // of a sponge, in words

  // ---- Polynomials ----

  // The engine holds one vector, and one more polynomial: the sum.
  typedef struct packed {
    logic       is_sum;
    logic [1:0] column;  // otherwise, which element of the vector
  } polynomial_t;

  typedef struct packed {
    polynomial_t polynomial;
    index_t      index;
  } pair_address_t;

  // Two pairs to read and two to write: see fpgaecc_mlkem_polynomials.
  typedef struct packed {
    pair_address_t [1:0] read_address;
    logic [1:0]          write;
    pair_address_t [1:0] write_address;
    pair_t [1:0]         data;
  } pair_access_t;

  // ---- Streams ----

  // Where a stream of words comes from or goes to. Those from Rho on are the mover's own seeds.
  typedef enum logic [3:0] {
    Nowhere,  // as a source, zeros
    Slot,
    Sponge,
    Outcome,  // Shared, or Rejection if the ciphertexts differed
    Rho = 4'd8,
    NoiseSeed,  // sigma, or r
    Message,
    KeyHash,
    Shared,
    Rejection  // z, and then J(z || c)
  } port_e;

  // How a stream's bits stand for coefficients.
  typedef enum logic [1:0] {
    Encoded,   // ByteDecode, and below 12 bits Decompress
    Binomial,  // SamplePolyCBD
    Uniform,   // SampleNTT
    Verbatim   // they do not: the words go straight to the sink
  } coding_e;

  typedef logic [4:0] width_t;  // the bits of one coefficient; 16 for Verbatim

  // One stream. Unless it is Verbatim, it computes target = source * factor (+ target), and the
  // sink gets ByteEncode(Compress(target)).
  typedef struct packed {
    port_e        source;
    coding_e      coding;
    width_t       source_width;
    logic [8:0]   steps;        // words or pairs to take from the source; no limit if Uniform
    logic         by_vector;    // the factor is the vector's element at target.column, or else
    coefficient_t scalar;
    logic         adds;
    polynomial_t  target;
    port_e        sink;
    width_t       sink_width;
  } stream_t;

  // ---- Arithmetic ----

  // For a and b below Q, as are the results.
  function automatic coefficient_t subtract(coefficient_t a, coefficient_t b);
    logic [12:0] difference;
    difference = 13'(a) - 13'(b);
    return difference[12] ? difference[11:0] + 12'(Q) : difference[11:0];
  endfunction

  function automatic coefficient_t add(coefficient_t a, coefficient_t b);
    logic [12:0] excess;
    excess = 13'(a) + 13'(b) - 13'(Q);
    return excess[12] ? a + b : excess[11:0];
  endfunction

  // 17 ^ (scale * BitRev7(i) + offset) for each i. Only for constants.
  function automatic coefficient_t [Pairs-1:0] roots(int scale, int offset);
    int power, reversed;
    power = 17 ** offset;
    for (int n = 0; n < Pairs; n++) begin
      reversed = 0;
      for (int b = 0; b < 7; b++) reversed = 2 * reversed + (n >> b) % 2;
      roots[reversed] = 12'(power);
      power = power * 17 ** scale % Q;
    end
  endfunction

endpackage
