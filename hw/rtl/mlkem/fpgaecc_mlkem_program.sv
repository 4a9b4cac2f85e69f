// SPDX-License-Identifier: MIT

// The algorithms of FIPS 203, as a ROM. instruction_o follows read_i by a cycle.
//
// A transform runs beside the hashes that follow it, so the long hashes stand after one.
module fpgaecc_mlkem_program
  import fpgaecc_mlkem_pkg::*;
  import fpgaecc_mlkem_isa_pkg::*;
(
    input  logic             clk_i,
    input  logic             generates_i,     // the operation; with neither, it encapsulates
    input  logic             decapsulates_i,
    output program_address_t entry_o,
    input  logic             read_i,
    input  program_address_t address_i,
    output instruction_t     instruction_o
);

  // After each of these, the sponge has the hash.
  localparam Prf = {open(Shake256), move(NoiseSeed, Sponge), close(Nonce)};
  localparam HashPublicKey = {
    seek(AtPublicKey), open(Sha3With256), move(Slot, Sponge, WholePublicKey), close(NoBytes)
  };

  // Algorithms 13 and 16. The private key is s, t, rho, H(t || rho) and z, in that order.
  localparam KeyGen = {
    seek(AtSeed),
    open(Sha3With512), move(Slot, Sponge), close(Rank),
    move(Slot, Rejection),
    move(Sponge, Rho),
    move(Sponge, NoiseSeed),

    just(EachColumn),
      Prf, compute(SetElement, Sponge, Noise1, One),
      transform(Forward, SetElement),
    just(NextColumn),
    seek(AtPrivateKey),
    just(EachColumn),
      compute(AddToElement, Nowhere, Bits12, One, Slot, Bits12),
    just(NextColumn),

    // t = A s + e
    just(EachRow),
      Prf, compute(SetSum, Sponge, Noise1, One),
      transform(Forward, SetSum),
      just(EachColumn),
        open(Shake128), move(Rho, Sponge), close(ColumnRow),
        compute(AddToSum, Sponge, MatrixEntry, Element, Slot, Bits12),
      just(NextColumn),
    just(NextRow),

    move(Rho, Slot),
    HashPublicKey, move(Sponge, Slot),
    move(Rejection, Slot),
    just(Stop)
  };

  // Algorithms 14 and 17, from Message and KeyHash. Where the ciphertext is an operand, the mover
  // compares it instead of writing it.
  localparam Encrypt = {
    open(Sha3With512), move(Message, Sponge), move(KeyHash, Sponge), close(NoBytes),
    seek(AtRho), move(Slot, Rho),
    move(Sponge, Shared),
    move(Sponge, NoiseSeed),

    just(EachColumn),
      Prf, compute(SetElement, Sponge, Noise1, OneOver128),
      transform(Forward, SetElement),
    just(NextColumn),

    // u = transpose(A) y + e1
    seek(AtCiphertext),
    just(EachRow),
      just(EachColumn),
        open(Shake128), move(Rho, Sponge), close(RowColumn),
        compute(SumColumns, Sponge, MatrixEntry, Element),
      just(NextColumn),
      transform(Inverse, SetSum),
      Prf, compute(AddToSum, Sponge, Noise2, One, Slot, BitsU),
    just(NextRow),

    // v = t y + m + e2
    seek(AtPublicKey),
    just(EachColumn),
      compute(SumColumns, Slot, Bits12, Element),
    just(NextColumn),
    transform(Inverse, SetSum),
    seek(AtV),
    Prf,
    compute(AddToSum, Message, Bits1, One),
    compute(AddToSum, Sponge, Noise2, One, Slot, BitsV),

    seek(AtSharedSecret), move(Outcome, Slot),
    just(Stop)
  };

  localparam Encaps = {
    HashPublicKey,
    seek(AtSeed), move(Slot, Message),
    move(Sponge, KeyHash),
    Encrypt
  };

  // Algorithms 15 and 18, and the hash check of section 7.3.
  localparam Decaps = {
    seek(AtCiphertext),
    just(EachColumn),
      compute(SetElement, Slot, BitsU, MinusOneOver128),
      transform(Forward, SetElement),
    just(NextColumn),

    HashPublicKey, move(Sponge, KeyHash),
    move(KeyHash, Slot), just(JudgeHash),
    move(Slot, Rejection),

    // m = v - s u, and meanwhile J(z || c)
    seek(AtPrivateKey),
    just(EachColumn),
      compute(SumColumns, Slot, Bits12, Element),
    just(NextColumn),
    transform(Inverse, SetSum),
    seek(AtCiphertext),
    open(Shake256), move(Rejection, Sponge), move(Slot, Sponge, WholeCiphertext), close(NoBytes),
    seek(AtV),
    compute(AddToSum, Slot, BitsV, One, Message, Bits1),
    move(Sponge, Rejection),
    Encrypt
  };

  localparam Listing = {KeyGen, Encaps, Decaps};
  localparam int Width = $bits(instruction_t);
  localparam int Length = $bits(Listing) / Width;

  typedef logic [2**$bits(program_address_t)-1:0][Width-1:0] rom_t;

  // A concatenation has its first part at the top. The words past the end are Stop.
  function automatic rom_t in_order();
    in_order = rom_t'(0);
    for (int i = 0; i < Length; i++) in_order[i] = Listing[Width*(Length-1-i)+:Width];
  endfunction

  localparam rom_t Rom = in_order();

  assign entry_o = generates_i ? '0
      : decapsulates_i ? 8'($bits({KeyGen, Encaps}) / Width) : 8'($bits(KeyGen) / Width);

  always_ff @(posedge clk_i) if (read_i) instruction_o <= Rom[address_i];

endmodule
