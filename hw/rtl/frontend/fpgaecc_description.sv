// SPDX-License-Identifier: MIT

// The registers that never change: what the device is, and what each engine can do.
//
// read_data_o has the register from the cycle after read_i until the next read, and zero for any
// other address.
module fpgaecc_description
  import fpgaecc_regs_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int           Slots     = 8,
    parameter bit           LongSlots = 1'b0,
    parameter int           Engines   = 1,
    parameter logic [127:0] Name      = '0  // a string literal
) (
    input logic clk_i,

    input engine_info_t [Engines-1:0] info_i,

    input  logic        read_i,
    input  address_t    read_address_i,
    output logic [31:0] read_data_o
);

  // A string literal ends in the low byte; the register starts there.
  function automatic logic [127:0] first_character_low(logic [127:0] literal);
    logic [127:0] text;
    text = '0;
    for (int i = 0; i < 16; i++) begin
      if (literal[8*i+:8] != '0) text = text << 8 | 128'(literal[8*i+:8]);
    end
    return text;
  endfunction

  localparam logic [127:0] Text = first_character_low(Name);
  localparam int Topology = Slots << TopologySlotsLsb | Engines << TopologyEnginesLsb
      | int'(LongSlots) << TopologyLongSlotsLsb;

  function automatic logic [31:0] device_word(int offset);
    case (offset)
      RegMagic:     return Magic;
      RegVersion:   return VersionMajor << VersionMajorLsb | VersionMinor << VersionMinorLsb;
      RegTopology:  return Topology;
      RegName:      return Text[31:0];
      RegName + 4:  return Text[63:32];
      RegName + 8:  return Text[95:64];
      RegName + 12: return Text[127:96];
      default:      return '0;
    endcase
  endfunction

  function automatic logic [31:0] engine_word(engine_info_t info, int offset);
    engine_word = '0;
    case (offset)
      RegEngineIdentity: begin
        engine_word[EngineIdentityKindLsb+:8]       = info.kind;
        engine_word[EngineIdentityMultiplierLsb+:8] = info.multiplier;
        engine_word[EngineIdentityContextsLsb+:8]   = info.contexts;
      end
      RegEngineOperations: engine_word = info.opcodes & ~StepOpcodes;
      RegEngineFlags:      engine_word[EngineFlagsFlagsLsb+:8] = info.flags;
      RegEngineLimits: begin
        engine_word[EngineLimitsModulusBitsLsb+:16] = info.modulus_bits;
        engine_word[EngineLimitsCurveBitsLsb+:16]   = info.curve_bits;
      end
      RegEngineCrtLimits:  engine_word[EngineCrtLimitsPrimeBitsLsb+:16] = info.prime_bits;
      RegEngineFieldHigh: begin
        engine_word[EngineFieldHighMLsb+:16]  = info.field_m;
        engine_word[EngineFieldHighK3Lsb+:16] = info.field_k3;
      end
      RegEngineFieldLow: begin
        engine_word[EngineFieldLowK2Lsb+:16] = info.field_k2;
        engine_word[EngineFieldLowK1Lsb+:16] = info.field_k1;
      end
      RegEngineCycleBound: engine_word = info.cycle_bound;
      RegEngineCurves:     engine_word = info.curves;
      RegEngineKindName:   engine_word = 32'(name_of(info.kind));
      RegEngineKindName + 4: engine_word = 32'(name_of(info.kind) >> 32);
      default:             ;
    endcase
  endfunction

  always_ff @(posedge clk_i) begin
    if (read_i) begin
      read_data_o <= device_word(int'(read_address_i));
      for (int e = 0; e < Engines; e++) begin
        if (in_array(read_address_i, EngineBase + e * EngineStride, EngineStride, 1)) begin
          read_data_o <= engine_word(info_i[e], offset_in(read_address_i, EngineStride));
        end
      end
    end
  end

endmodule
