# SPDX-License-Identifier: MIT
"""Writes the instruction set and the ROM as SystemVerilog."""

from enum import IntEnum

from regmap.layout import Flag

from . import comb_table, isa
from .assembler import Rom
from .routines import OPERATIONS, POLYNOMIAL_OPERATIONS, limits

_HEADER = """\
// SPDX-License-Identifier: MIT
// Generated from hw/microcode by `make generate`. Do not edit.
"""
_TYPED_FIELDS: dict[str, type[IntEnum]] = {
    "op": isa.Op,
    "scale": isa.Scale,
    "term": isa.Term,
    "lookup_a": isa.Lookup,
    "lookup_b": isa.Lookup,
}
_COMB_PIECE_BITS = 64
_INSTRUCTION_BITS = sum(isa.FIELD_WIDTHS.values())


def package() -> str:
    constants = {
        "MaxModulusBits": limits.MODULUS_BITS,
        "MaxCurveBits": limits.CURVE_BITS,
        "MaxPrimeBits": limits.PRIME_BITS,
        "MaxOrderBits": limits.BINARY_FIELD_BITS + 1,
        "MaxMultiplications": limits.MULTIPLICATIONS,
        "ContextWords": isa.CONTEXT_WORDS,
        "RegisterBits": isa.REGISTER_BITS,
        "Tags": isa.TAGS,
        "RomDepth": isa.ROM_DEPTH,
        "AbortAddress": isa.ABORT_ADDRESS,
        "DigitBits": isa.DIGIT_BITS,
        "CombCurve": comb_table.CURVE.value,
        "CombPieceBits": _COMB_PIECE_BITS,
    }
    opcodes = sum(1 << opcode for opcode in OPERATIONS if opcode not in POLYNOMIAL_OPERATIONS)
    polynomial_opcodes = sum(1 << opcode for opcode in POLYNOMIAL_OPERATIONS)
    lines = [
        "// The prime engine's instruction set (hw/microcode/isa.py) and what it can do.",
        "package fpgaecc_microcode_pkg;",
        "",
        f"  localparam logic [31:0] PrimeOpcodes = 32'h{opcodes:08x};",
        f"  localparam logic [31:0] PolynomialOpcodes = 32'h{polynomial_opcodes:08x};",
        f"  localparam logic [7:0] PrimeFlags = 8'h{sum(1 << flag for flag in Flag):02x};",
        *(f"  localparam int {name} = {value};" for name, value in constants.items()),
    ]
    for enum, name in {enum: name for name, enum in _TYPED_FIELDS.items()}.items():
        lines += _enum(enum, isa.FIELD_WIDTHS[name])
    for enum in (isa.Source, isa.Condition):
        lines += _enum(enum, isa.FIELD_WIDTHS["choice"])
    lines += ["", "  typedef struct packed {"]
    for name, width in isa.FIELD_WIDTHS.items():
        kind = "logic" if width == 1 else f"logic [{width - 1}:0]"
        member = "wait_for" if name == "wait" else name  # a keyword in SystemVerilog
        if name in _TYPED_FIELDS:
            kind = f"{_TYPED_FIELDS[name].__name__.lower()}_e"
        lines.append(f"    {kind} {member};")
    lines += ["  } instruction_t;", "", "endpackage"]
    return _file(lines)


def rom_module(rom: Rom) -> str:
    lines = [
        "// The microcode. An instruction arrives on the cycle after its address, late in it.",
        "module fpgaecc_microcode_rom",
        "  import fpgaecc_microcode_pkg::*;",
        "(",
        "    input  logic                        clk_i,",
        "    input  logic [$clog2(RomDepth)-1:0] address_i,",
        "    output instruction_t                instruction_o",
        ");",
        "",
        f'  (* rom_style = "block" *) logic [{_INSTRUCTION_BITS - 1}:0] words[RomDepth];',
        "",
        "  always_ff @(posedge clk_i) instruction_o <= words[address_i];",
        "",
        "  initial begin",
    ]
    for address, instruction in enumerate(rom.instructions):
        if address in rom.names:
            lines.append(f"    // {rom.names[address]}")
        word = f"{_INSTRUCTION_BITS}'h{instruction.encode():0{-(-_INSTRUCTION_BITS // 4)}x}"
        lines.append(f"    words[{address}] = {word};  // {isa.Op(instruction.op).name}")
    lines += [
        f"    for (int unused = {len(rom.instructions)}; unused < RomDepth; unused++)"
        " words[unused] = '0;",
        "  end",
        "",
        "endmodule",
    ]
    return _file(lines)


def comb_module() -> str:
    pieces = [
        coordinate >> low & ((1 << _COMB_PIECE_BITS) - 1)
        for table in comb_table.tables()
        for entry in table
        for coordinate in entry
        for low in range(0, isa.length_of(1), _COMB_PIECE_BITS)
    ]
    lines = [
        "// The comb's tables (hw/microcode/comb_table.py). An address is the table, the entry,",
        "// x or y, and the piece. The piece arrives on the next cycle, late in it.",
        "module fpgaecc_comb_rom",
        "  import fpgaecc_microcode_pkg::*;",
        "(",
        "    input  logic                     clk_i,",
        f"    input  logic [{(len(pieces) - 1).bit_length() - 1:>15}:0] address_i,",
        "    output logic [CombPieceBits-1:0] piece_o",
        ");",
        "",
        f'  (* rom_style = "block" *) logic [CombPieceBits-1:0] words[{len(pieces)}];',
        "",
        "  always_ff @(posedge clk_i) piece_o <= words[address_i];",
        "",
        "  initial begin",
        *(f"    words[{n}] = {_COMB_PIECE_BITS}'h{piece:016x};" for n, piece in enumerate(pieces)),
        "  end",
        "",
        "endmodule",
    ]
    return _file(lines)


def _enum(enum: type[IntEnum], width: int) -> list[str]:
    prefix = "Do" if enum is isa.Op else enum.__name__
    members = [f"    {prefix}{m.name.title().replace('_', '')} = {width}'d{m.value}" for m in enum]
    name = enum.__name__.lower()
    return ["", f"  typedef enum logic [{width - 1}:0] {{", ",\n".join(members), f"  }} {name}_e;"]


def _file(lines: list[str]) -> str:
    return "\n".join([_HEADER, *lines, ""])
