// SPDX-License-Identifier: MIT

// Stands between a prime engine and the slots, and supplies the curves that the device holds.
//
// For a job with a curve id, reads of CURVE_P to BASE_Y give that curve's numbers, with the latency
// of a slot and whatever the slot has there. If the job's first two sizes are not the curve's, the
// engine gets it with no id and a size that it must refuse: a held curve is never seen cut short.
//
// The engine's ends pass through a register. A job whose id has flipped, or a word on its way to it,
// ends with CHECK_FAILED. Any other flip shows on flipped_o. After one in the ROM, the engine must
// pause until the ROM is repaired.
module fpgaecc_held_curves
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
#(
    parameter int Slots = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic taken_i,  // the engine takes job_o
    input  job_t job_i,
    output job_t job_o,

    input  job_end_t end_i,
    output job_end_t end_o,

    /* verilator lint_off UNUSEDSIGNAL */
    input  slot_access_t access_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [31:0]  slot_data_i,
    output logic [31:0]  read_data_o,

    output logic repairing_o,
    output logic flipped_o
);

  if (SlotReadLatency != 3) begin : gen_bad_latency
    $fatal(1, "fpgaecc_held_curves: the ROM and its register take 3 cycles, not SlotReadLatency");
  end

  localparam int IndexBits = Slots > 1 ? $clog2(Slots) : 1;

  typedef logic [IndexBits-1:0] index_t;

  logic [$bits(curve_id_t):0] curves[2**IndexBits];  // of the job in each slot, under its parity
  logic [$bits(curve_id_t):0] entry;
  curve_id_t curve;
  logic [5:0] block;
  logic [15:0] field_bits, order_bits;
  logic [32:0] word, word_q;
  logic held;
  logic [SlotReadLatency-1:0] from_rom;
  index_t [SlotReadLatency:0] readers_q;
  logic corrupt_q;
  logic [2**IndexBits-1:0] spoiled_q;
  logic [1:0] flipped;
  job_end_t ending;

  assign block = access_i.address[10:5];
  assign entry = curves[index_t'(access_i.slot)];
  assign curve = block <= 6'(BlockBaseY) ? curve_id_t'(entry) : CurveExplicit;
  assign read_data_o = from_rom[SlotReadLatency-1] ? word_q[31:0] : slot_data_i;
  assign flipped_o = flipped != '0;

  fpgaecc_curve_rom u_rom (
      .clk_i,
      .rst_ni,
      .repairing_o,
      .curve_i      (curve),
      .block_i      (block[2:0]),
      .index_i      (access_i.address[4:0]),
      .word_o       (word),
      .held_o       (held),
      .flipped_o    (flipped[0]),
      .sized_curve_i(job_i.curve),
      .field_bits_o (field_bits),
      .order_bits_o (order_bits)
  );

  always_comb begin
    job_o = job_i;
    if (job_i.curve != CurveExplicit && job_i.sizes[1:0] != {order_bits, field_bits}) begin
      job_o.curve    = CurveExplicit;
      job_o.sizes[0] = '1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (taken_i) curves[index_t'(job_i.slot)] <= {^job_i.curve, job_i.curve};
    readers_q <= {readers_q[SlotReadLatency-1:0], index_t'(access_i.slot)};
    word_q    <= held ? word : '0;
    corrupt_q <= ^word_q;

    if (corrupt_q) spoiled_q[readers_q[SlotReadLatency]] <= 1'b1;
    if (^entry) spoiled_q[index_t'(access_i.slot)] <= 1'b1;
    if (taken_i) spoiled_q[index_t'(job_i.slot)] <= 1'b0;
  end

  // An idle engine reads too, so a job without an id can follow a bad word closely.
  always_comb begin
    ending = end_i;
    ending.valid &= rst_ni;
    if (spoiled_q[index_t'(end_i.slot)] && curves[index_t'(end_i.slot)] != '0) begin
      ending.code = StatusCheckFailed;
    end
  end

  fpgaecc_guarded_register #(
      .Width(SlotReadLatency + $bits(job_end_t))
  ) u_control (
      .clk_i,
      .enable_i (1'b1),
      .d_i      ({from_rom[SlotReadLatency-2:0], curve != CurveExplicit, ending}),
      .q_o      ({from_rom, end_o}),
      .flipped_o(flipped[1])
  );

endmodule
