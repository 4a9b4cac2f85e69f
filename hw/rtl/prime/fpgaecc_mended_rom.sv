// SPDX-License-Identifier: MIT

// The microcode, which mends a flipped bit. No reset would, and a job has no way round it.
//
// Each word has even parity, and the last makes all of them XOR to zero. A word that is fetched with
// a wrong parity starts two walks, at four cycles a word. The first XORs the words, which leaves the
// flipped bit; the second takes it out of the word with the wrong parity. Reset does not stop them.
module fpgaecc_mended_rom
  import fpgaecc_microcode_pkg::*;
  import fpgaecc_prime_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_ni,
    input  rom_address_t address_i,
    output instruction_t instruction_o,  // on the next cycle, late in it
    output logic         mending_o,      // it serves no fetch
    output logic         flipped_o       // in the first cycle of that
);

  typedef struct packed {
    logic                                         second_walk;
    logic [$clog2(fpgaecc_rom_pkg::RomWords)-1:0] address;
    logic [1:0]                                   cycle;
  } step_t;

  // These two start from the bitstream, like the words.
  logic mending_q = 1'b0;
  step_t step_q = '0;
  instruction_t total_q, mended;
  logic was_wrong_q, acts;

  assign acts      = step_q.cycle == 2'd2;
  assign mended    = instruction_o ^ total_q;
  assign mending_o = mending_q;
  assign flipped_o = mending_q && step_q == '0;

  fpgaecc_microcode_rom u_words (
      .clk_i,
      .address_i    (mending_q ? rom_address_t'(step_q.address) : address_i),
      .instruction_o,
      .write_i      (mending_q && step_q.second_walk && acts && was_wrong_q),
      .instruction_i(mended)
  );

  always_ff @(posedge clk_i) begin
    was_wrong_q <= ^instruction_o;
    mending_q   <= mending_q ? step_q != '1 : rst_ni && was_wrong_q;
    step_q      <= mending_q ? step_q + 1'b1 : '0;
    if (!mending_q) total_q <= '0;
    else if (!step_q.second_walk && acts) total_q <= mended;
  end

endmodule
