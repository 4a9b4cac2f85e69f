// SPDX-License-Identifier: MIT

// Turns a bus write into a slot_write_t, one cycle later, and judges commands for all the slots.
//
// A write to a slot whose bit is set in hold_i is not accepted until the bit clears. Every other
// write is accepted at once, whatever its address. A write to COMMAND that lacks a byte does
// nothing.
module fpgaecc_slot_decoder
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int Slots   = 8,
    parameter int Engines = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [31:0] opcodes_i[Engines],  // what each engine declares
    input logic [7:0]  flags_i  [Engines],
    input curves_t     curves_i [Engines],

    input  logic             valid_i,
    output logic             ready_o,
    input  address_t         address_i,
    input  logic [31:0]      data_i,
    input  logic [3:0]       bytes_i,
    input  logic [Slots-1:0] hold_i,

    output logic [Slots-1:0]   select_o,  // one cycle long; at most one bit
    output slot_write_t        write_o,
    output logic [Engines-1:0] able_o,    // the engines that may take write_o's command
    output logic               flipped_o
);

  logic to_data, to_registers;
  logic [Slots-1:0] select;

  assign to_data      = in_array(address_i, DataBase, DataStride, DataCount);
  assign to_registers = in_array(address_i, SlotBase, SlotStride, SlotCount);
  assign ready_o      = (select & hold_i) == '0;

  always_comb begin
    select = '0;
    if (to_data) select = Slots'(1) << index_in(address_i, DataStride, DataCount);
    if (to_registers) select = Slots'(1) << index_in(address_i, SlotStride, SlotCount);
  end

  // The bytes of this write that go to the slot register at `offset`.
  function automatic logic [3:0] bytes_for(int offset);
    return to_registers && offset_in(address_i, SlotStride) == offset ? bytes_i : '0;
  endfunction

  function automatic logic control_bit(int position);
    return (bytes_for(RegSlotControl) & 4'(1 << position / 8)) != '0 && data_i[position];
  endfunction

  logic [7:0] opcode, flags, curve, refusal;
  logic [Engines-1:0] knows_opcode, knows_flags, able;
  logic takes_curve;

  assign opcode = data_i[SlotCommandOpcodeLsb+:SlotCommandOpcodeWidth];
  assign flags  = data_i[SlotCommandFlagsLsb+:SlotCommandFlagsWidth];
  assign curve  = data_i[SlotCommandCurveLsb+:SlotCommandCurveWidth];

  assign takes_curve = HeldCurveOperations[opcode[4:0]] && curve >> $bits(curve_id_t) == '0;

  always_comb begin
    for (int e = 0; e < Engines; e++) begin
      knows_opcode[e] = opcode[7:5] == '0 && !StepOpcodes[opcode[4:0]]
          && opcodes_i[e][opcode[4:0]];
      knows_flags[e]  = knows_opcode[e] && (flags & ~flags_i[e]) == '0;
      able[e]         = knows_flags[e]
          && (curve == '0 || takes_curve && curves_i[e][curve_id_t'(curve)]);
    end
    if (knows_opcode == '0) refusal = StatusBadOpcode;
    else if (knows_flags == '0) refusal = StatusBadFlags;
    else if (able == '0) refusal = StatusBadCurveId;
    else refusal = StatusNone;
  end

  slot_write_t write;
  logic [1:0] flipped;

  assign flipped_o = flipped != '0;
  assign write = '{
          data_bytes: to_data ? bytes_i : '0,
          size_bytes: {bytes_for(RegSlotSizesHigh), bytes_for(RegSlotSizesLow)},
          set_first_result: 1'(bytes_for(RegSlotFirstResult)),
          set_page: 1'(bytes_for(RegSlotPage)),
          command: bytes_for(RegSlotCommand) == '1,
          abort_job: control_bit(SlotControlAbortLsb),
          free: control_bit(SlotControlFreeLsb),
          refusal: refusal,
          first_result: first_result_of(opcode),
          address: word_in_data(address_i),
          data: data_i
      };

  fpgaecc_guarded_register #(
      .Width(Slots)
  ) u_select (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (rst_ni && valid_i ? select & ~hold_i : '0),
      .q_o      (select_o),
      .flipped_o(flipped[0])
  );

  // In reset it takes data_i, which is then zero.
  fpgaecc_guarded_register #(
      .Width($bits(write) + Engines)
  ) u_write (
      .clk_i,
      .enable_i (valid_i || !rst_ni),
      .d_i      ({write, able}),
      .q_o      ({write_o, able_o}),
      .flipped_o(flipped[1])
  );

endmodule
