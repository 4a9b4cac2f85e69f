// SPDX-License-Identifier: MIT

// Repairs a flipped bit in a ROM that is block RAM. No reset would undo the flip.
//
// Each word has even parity, and all of them XOR to Checksum. A word that is read with a wrong
// parity starts two walks, at four cycles a word. The first XORs the words with Checksum, which
// leaves the flipped bit; the second takes it out of the word with the wrong parity. Reset does not
// stop them.
module fpgaecc_rom_repair #(
    parameter int               Width    = 33,
    parameter int               Words    = 256,  // a power of two
    parameter logic [Width-1:0] Checksum = '0
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    input  logic [$clog2(Words)-1:0] address_i,
    output logic [$clog2(Words)-1:0] address_o,    // for the RAM
    input  logic [        Width-1:0] word_i,       // from it, on the next cycle
    output logic                     write_o,
    output logic [        Width-1:0] word_o,
    output logic                     repairing_o,  // word_i is not the word at address_i
    output logic                     flipped_o     // in the first cycle of that
);

  typedef struct packed {
    logic                     second_walk;
    logic [$clog2(Words)-1:0] address;
    logic [1:0]               cycle;
  } step_t;

  // These two start from the bitstream, like the words.
  logic repairing_q = 1'b0;
  step_t step_q = '0;
  logic [Width-1:0] total_q;
  logic was_wrong_q, acts;

  assign acts        = step_q.cycle == 2'd2;
  assign address_o   = repairing_q ? step_q.address : address_i;
  assign write_o     = repairing_q && step_q.second_walk && acts && was_wrong_q;
  assign word_o      = word_i ^ total_q;
  assign repairing_o = repairing_q;
  assign flipped_o   = repairing_q && step_q == '0;

  always_ff @(posedge clk_i) begin
    was_wrong_q <= ^word_i;
    repairing_q <= repairing_q ? step_q != '1 : rst_ni && was_wrong_q;
    step_q      <= repairing_q ? step_q + 1'b1 : '0;
    if (!repairing_q) total_q <= Checksum;
    else if (!step_q.second_walk && acts) total_q <= word_o;
  end

endmodule
