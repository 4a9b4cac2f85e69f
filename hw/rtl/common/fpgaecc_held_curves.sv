// SPDX-License-Identifier: MIT

// Stands between a prime engine and the slots, and supplies the curves that the device holds.
//
// For a job with a curve id, reads of CURVE_P to BASE_Y give that curve's numbers, with the latency
// of a slot and whatever the slot has there. If the job's first two sizes are not the curve's, the
// engine gets it with no id and a size that it must refuse: a held curve is never seen cut short.
//
// The engine's ends pass through a register. Once the ROM has given a word with a wrong parity, the
// jobs that the engine then holds end with CHECK_FAILED in place of OK.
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
    output logic [31:0]  read_data_o
);

  if (SlotReadLatency != 3) begin : gen_bad_latency
    $fatal(1, "fpgaecc_held_curves: the ROM and its register take 3 cycles, not SlotReadLatency");
  end

  localparam int IndexBits = Slots > 1 ? $clog2(Slots) : 1;

  curve_id_t curves[2**IndexBits];  // of the job in each slot
  curve_id_t curve;
  logic [5:0] block;
  logic [15:0] field_bits, order_bits;
  logic [32:0] word, word_q;
  logic held;
  logic [SlotReadLatency-1:0] from_rom_q;
  logic corrupt_q;
  logic [2**IndexBits-1:0] spoiled_q;

  assign block = access_i.address[10:5];
  assign curve = block <= 6'(BlockBaseY) ? curves[IndexBits'(access_i.slot)] : CurveExplicit;
  assign read_data_o = from_rom_q[SlotReadLatency-1] ? word_q[31:0] : slot_data_i;

  fpgaecc_curve_rom u_rom (
      .clk_i,
      .curve_i      (curve),
      .block_i      (block[2:0]),
      .index_i      (access_i.address[4:0]),
      .word_o       (word),
      .held_o       (held),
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
    if (taken_i) curves[IndexBits'(job_i.slot)] <= job_i.curve;
    from_rom_q <= {from_rom_q[SlotReadLatency-2:0], curve != CurveExplicit};
    word_q     <= held ? word : '0;

    corrupt_q  <= ^word_q;
    if (corrupt_q) spoiled_q <= '1;
    if (taken_i) spoiled_q[IndexBits'(job_i.slot)] <= 1'b0;

    end_o <= end_i;
    if (spoiled_q[IndexBits'(end_i.slot)] && end_i.code == StatusOk) begin
      end_o.code <= StatusCheckFailed;
    end
    if (!rst_ni) end_o.valid <= 1'b0;
  end

endmodule
