// SPDX-License-Identifier: MIT

// The instructions of fpgaecc_mlkem_program, and a function to write each. None depends on the
// parameter set: fpgaecc_mlkem_sequencer fills in the numbers.
package fpgaecc_mlkem_isa_pkg;
  import fpgaecc_mlkem_pkg::*;

  typedef enum logic [3:0] {
    Stop,
    Seek,
    Open,
    Close,
    Move,
    Compute,
    Forward,
    Inverse,
    JudgeHash,  // the key is bad if a comparison with an operand has failed
    EachRow,    // these loop k times, up to their Next
    NextRow,
    EachColumn,
    NextColumn
  } action_e;

  // A place in the slot. Each is an operand in some operations and a result in others.
  typedef enum logic [2:0] {
    AtSeed,
    AtPrivateKey,
    AtPublicKey,
    AtRho,
    AtCiphertext,
    AtV,
    AtSharedSecret
  } place_e;

  typedef enum logic [1:0] {
    Sha3With256,
    Sha3With512,
    Shake128,
    Shake256
  } hash_e;

  // The bytes that end a hash's message.
  typedef enum logic [2:0] {
    NoBytes,
    Rank,       // k
    Nonce,      // N, which then counts up
    ColumnRow,
    RowColumn
  } suffix_e;

  // What a stream holds: so many words, or a polynomial in this form.
  typedef enum logic [3:0] {
    OneSeed,
    WholePublicKey,
    WholeCiphertext,
    Bits1,
    BitsU,
    BitsV,
    Bits12,
    Noise1,  // with eta1
    Noise2,
    MatrixEntry
  } format_e;

  // The inverse transform leaves a factor of 128, so what goes into one is divided by that first.
  typedef enum logic [1:0] {
    One,
    OneOver128,
    MinusOneOver128,
    Element  // of the vector, in this column
  } factor_e;

  typedef enum logic [2:0] {
    SetElement,
    AddToElement,
    SetSum,
    AddToSum,
    SumColumns  // SetSum in the first column, then AddToSum
  } update_e;

  typedef struct packed {
    action_e action;
    place_e  place;
    hash_e   hash;
    suffix_e suffix;
    port_e   source;
    format_e source_format;
    factor_e factor;
    update_e update;
    port_e   sink;
    format_e sink_format;
  } instruction_t;

  typedef logic [7:0] program_address_t;

  function automatic instruction_t just(action_e action);
    just        = '0;
    just.action = action;
  endfunction

  function automatic instruction_t seek(place_e place);
    seek       = just(Seek);
    seek.place = place;
  endfunction

  function automatic instruction_t open(hash_e hash);
    open      = just(Open);
    open.hash = hash;
  endfunction

  function automatic instruction_t close(suffix_e suffix);
    close        = just(Close);
    close.suffix = suffix;
  endfunction

  function automatic instruction_t move(port_e source, port_e sink, format_e format = OneSeed);
    move               = just(Move);
    move.source        = source;
    move.source_format = format;
    move.sink          = sink;
  endfunction

  // The sink gets the updated polynomial. With the factor Element, only in the last column.
  function automatic instruction_t compute(update_e update, port_e source, format_e source_format,
                                           factor_e factor, port_e sink = Nowhere,
                                           format_e sink_format = Bits12);
    compute             = move(source, sink, source_format);
    compute.action      = Compute;
    compute.update      = update;
    compute.factor      = factor;
    compute.sink_format = sink_format;
  endfunction

  function automatic instruction_t transform(action_e direction, update_e update);
    transform        = just(direction);
    transform.update = update;
  endfunction

endpackage
