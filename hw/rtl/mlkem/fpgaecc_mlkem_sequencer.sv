// SPDX-License-Identifier: MIT

// Runs an operation's program once, from run_i to done_o, with the numbers of its parameter set.
//
// Instructions start in order. Each waits for the stream before it to end, but only those that use
// the polynomials wait for a transform. What goes with a pulse holds until the next of its kind.
module fpgaecc_mlkem_sequencer
  import fpgaecc_regs_pkg::*;
  import fpgaecc_mlkem_pkg::*;
  import fpgaecc_mlkem_isa_pkg::*;
(
    input  logic       clk_i,
    input  logic       wipe_i,
    input  logic       generates_i,
    input  logic       decapsulates_i,
    input  logic [2:0] rank_i,          // k
    input  logic       run_i,
    output logic       done_o,
    output logic       judge_hash_o,

    output logic        seek_o,
    output logic [10:0] address_o,

    output logic        open_o,
    output rate_t       rate_o,
    output logic        close_o,
    output logic [23:0] tail_o,
    input  logic        sponge_ready_i,

    output logic    start_o,
    output stream_t stream_o,
    output logic    enable_o,     // for the stream's units: from start_o to its end, and in a wipe
    input  logic    streaming_i,  // from the cycle after start_o

    output logic        transform_o,
    output logic        inverse_o,
    output polynomial_t polynomial_o,
    input  logic        transforming_i  // from the cycle after transform_o
);

  localparam int Inverse128 = 3303;

  // ---- The numbers of table 2 ----

  function automatic logic [10:0] by_rank(int of_2, int of_3, int of_4);
    return 11'(rank_i[2] ? of_4 : rank_i[0] ? of_3 : of_2);
  endfunction

  function automatic width_t width_of(format_e format);
    case (format)
      Bits1:               return 5'd1;
      BitsU:               return 5'(by_rank(10, 10, 11));
      BitsV:               return 5'(by_rank(4, 4, 5));
      Noise1:              return 5'(by_rank(6, 4, 4));
      Noise2:              return 5'd4;
      Bits12, MatrixEntry: return 5'd12;
      default:             return 5'd16;
    endcase
  endfunction

  function automatic logic [8:0] steps_of(format_e format);
    case (format)
      OneSeed:         return 9'(SeedWords);
      WholePublicKey:  return 9'(by_rank(800 / 4, 1184 / 4, 1568 / 4));
      WholeCiphertext: return 9'(by_rank(768 / 4, 1088 / 4, 1568 / 4));
      default:         return 9'(Pairs);
    endcase
  endfunction

  function automatic rate_t rate_of(hash_e hash);
    return rate_t'((hash == Sha3With512 ? 72 : hash == Shake128 ? 168 : 136) / 4);
  endfunction

  // The word that lies so many bytes from a block's start.
  function automatic logic [10:0] past(int block, int of_2, int of_3, int of_4);
    int start;
    start = block * BlockBytes;
    return by_rank((start + of_2) / 4, (start + of_3) / 4, (start + of_4) / 4);
  endfunction

  // The word that follows so many vectors of 384 k bytes from a block.
  function automatic logic [10:0] after(int block, int vectors);
    return past(block, 768 * vectors, 1152 * vectors, 1536 * vectors);
  endfunction

  function automatic logic [10:0] after_u(int block);
    return past(block, 640, 960, 1408);
  endfunction

  function automatic logic [10:0] address_of(place_e place);
    case (place)
      AtSeed: return after(BlockKemSeed, 0);
      AtPrivateKey: return generates_i ? after(BlockNewPrivateKey, 0) : after(BlockPrivateKey, 0);
      AtPublicKey:
      return generates_i ? after(BlockNewPrivateKey, 1)
          : decapsulates_i ? after(BlockPrivateKey, 1) : after(BlockPublicKey, 0);
      AtRho: return decapsulates_i ? after(BlockPrivateKey, 2) : after(BlockPublicKey, 1);
      AtCiphertext:
      return decapsulates_i ? after(BlockCiphertext, 0) : after(BlockNewCiphertext, 0);
      AtV: return decapsulates_i ? after_u(BlockCiphertext) : after_u(BlockNewCiphertext);
      default: return after(BlockSharedSecret, 0);
    endcase
  endfunction

  // ---- One instruction ----

  instruction_t instruction;
  program_address_t entry, next_q, row_start_q, column_start_q;
  logic [1:0] row_q, column_q;
  logic [3:0] nonce_q;
  logic fetching_q, fetched_q, shakes_q;
  logic quiet_q;  // no stream runs; enable_o has too many loads to decide by

  function automatic logic is_last(logic [1:0] count);
    return count == 2'(by_rank(1, 2, 3));
  endfunction

  function automatic polynomial_t target();
    return '{is_sum: instruction.update >= SetSum, column: column_q};
  endfunction

  function automatic stream_t stream();
    stream              = '0;
    stream.source       = instruction.source;
    stream.source_width = width_of(instruction.source_format);
    stream.steps        = steps_of(instruction.source_format);
    stream.by_vector    = instruction.factor == Element;
    stream.target       = target();
    stream.sink         = stream.by_vector && !is_last(column_q) ? Nowhere : instruction.sink;
    stream.sink_width   = width_of(instruction.sink_format);
    case (instruction.source_format)
      Noise1, Noise2: stream.coding = Binomial;
      MatrixEntry:    stream.coding = Uniform;
      default:        stream.coding = instruction.action == Move ? Verbatim : Encoded;
    endcase
    case (instruction.factor)
      OneOver128:      stream.scalar = 12'(Inverse128);
      MinusOneOver128: stream.scalar = 12'(Q - Inverse128);
      default:         stream.scalar = 12'd1;
    endcase
    case (instruction.update)
      AddToElement, AddToSum: stream.adds = 1'b1;
      SumColumns:             stream.adds = column_q != '0;
      default:                stream.adds = 1'b0;
    endcase
  endfunction

  function automatic logic [23:0] tail();
    logic [7:0] domain;
    domain = shakes_q ? 8'h1f : 8'h06;
    case (instruction.suffix)
      Rank:      return {8'b0, domain, 8'(rank_i)};
      Nonce:     return {8'b0, domain, 8'(nonce_q)};
      ColumnRow: return {domain, 8'(row_q), 8'(column_q)};
      RowColumn: return {domain, 8'(column_q), 8'(row_q)};
      default:   return {16'b0, domain};
    endcase
  endfunction

  function automatic logic may_start();
    case (instruction.action)
      EachRow, NextRow, EachColumn, NextColumn: return 1'b1;
      Compute, Forward, Inverse, Stop:          return quiet_q && !transforming_i;
      Close:                                    return quiet_q && sponge_ready_i;
      default:                                  return quiet_q;
    endcase
  endfunction

  fpgaecc_mlkem_program u_program (
      .clk_i,
      .generates_i,
      .decapsulates_i,
      .entry_o      (entry),
      .read_i       (fetching_q || wipe_i),
      .address_i    (next_q),
      .instruction_o(instruction)
  );

  always_ff @(posedge clk_i) begin
    {done_o, judge_hash_o, seek_o, open_o, close_o, start_o, transform_o} <= '0;
    {enable_o, quiet_q} <= start_o || streaming_i ? 2'b10 : 2'b01;

    if (fetching_q) begin
      {fetching_q, fetched_q} <= 2'b01;
      next_q <= next_q + 1'b1;
    end else if (fetched_q) begin
      if (may_start()) begin
        {fetching_q, fetched_q} <= 2'b10;
        case (instruction.action)
          Seek: {seek_o, address_o} <= {1'b1, address_of(instruction.place)};
          Open: begin
            open_o   <= 1'b1;
            shakes_q <= instruction.hash >= Shake128;
            rate_o   <= rate_of(instruction.hash);
          end
          Close: begin
            {close_o, tail_o} <= {1'b1, tail()};
            if (instruction.suffix == Nonce) nonce_q <= nonce_q + 1'b1;
          end
          Move, Compute: {start_o, enable_o, quiet_q, stream_o} <= {3'b110, stream()};
          Forward, Inverse: begin
            {transform_o, inverse_o} <= {1'b1, instruction.action == Inverse};
            polynomial_o <= target();
          end
          JudgeHash:  judge_hash_o <= 1'b1;
          EachRow:    {row_q, row_start_q} <= {2'b0, next_q};
          EachColumn: {column_q, column_start_q} <= {2'b0, next_q};
          NextRow:    if (!is_last(row_q)) {row_q, next_q} <= {row_q + 1'b1, row_start_q};
          NextColumn: begin
            if (!is_last(column_q)) {column_q, next_q} <= {column_q + 1'b1, column_start_q};
          end
          default:    {done_o, fetching_q} <= 2'b10;
        endcase
      end
    end else begin
      next_q <= '0;  // wipe_i has too many loads to come before the ROM
    end

    if (run_i) {fetching_q, fetched_q, next_q, nonce_q} <= {2'b10, entry, 4'b0};
    if (wipe_i) begin
      {done_o, judge_hash_o, seek_o, open_o, close_o, start_o, transform_o} <= '0;
      {fetching_q, fetched_q, row_q, row_start_q, column_q, column_start_q, nonce_q} <= '0;
      {address_o, rate_o, shakes_q, tail_o, stream_o, inverse_o, polynomial_o} <= '0;
      enable_o <= 1'b1;
    end
  end

endmodule
