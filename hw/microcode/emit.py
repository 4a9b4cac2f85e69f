# SPDX-License-Identifier: MIT
"""Writes the instruction set and the ROMs as SystemVerilog."""

from collections.abc import Collection, Mapping
from enum import IntEnum
from functools import cache, reduce
from operator import xor

from spec.layout import Flag, Opcode, Status, Step

from . import comb_table, isa
from .assembler import Rom
from .builder import EXITS
from .isa import INSTRUCTION_BITS
from .routines import build_rom, limits

_TYPED_FIELDS: dict[str, type[IntEnum]] = {
    "op": isa.Op,
    "scale": isa.Scale,
    "term": isa.Term,
    "round": isa.Round,
    "lookup_a": isa.Lookup,
    "lookup_b": isa.Lookup,
}
_COMB_PIECE_BITS = isa.length_of(1) // 2


def package() -> str:
    constants = {
        "MaxModulusBits": limits.MODULUS_BITS,
        "CheckBits": limits.CHECK_BITS,
        "MaxCurveBits": limits.CURVE_BITS,
        "MaxPrimeBits": limits.PRIME_BITS,
        "MaxOrderBits": limits.BINARY_FIELD_BITS + 1,
        "MaxMultiplications": limits.MULTIPLICATIONS,
        "ContextWords": isa.CONTEXT_WORDS,
        "RegisterBits": isa.REGISTER_BITS,
        "Tags": isa.TAGS,
        "DigitTag": isa.DIGIT_TAG,
        "KeptWords": isa.KEPT_WORDS,
        "ClampedBits": isa.CLAMPED_BITS,
        "CallDepth": isa.CALL_DEPTH,
        "RomDepth": isa.ROM_DEPTH,
        "AbortAddress": isa.ABORT_ADDRESS,
        "DigitBits": isa.DIGIT_BITS,
        "CombCurve": comb_table.CURVE.value,
        "CombPieceBits": _COMB_PIECE_BITS,
    }
    lines = [
        "// The prime engine's instruction set (hw/microcode/isa.py) and its limits.",
        "package fpgaecc_microcode_pkg;",
        "",
        f"  localparam logic [7:0] PrimeFlags = 8'h{sum(1 << flag for flag in Flag):02x};",
        f"  localparam logic [31:0] CurveOpcodes = {_mask(isa.CURVE_OPCODES)};",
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
    lines += ["    logic parity;", "  } instruction_t;", "", "endpackage"]
    return _file(lines, "`make generate`")


@cache
def rom_files(opcodes: tuple[Opcode | Step, ...], one_pass: bool) -> Mapping[str, str]:
    """By file name, the ROMs of an engine with these operations, and first the package that
    declares them."""
    rom = build_rom(opcodes, one_pass)
    has_comb = any(instruction.op == isa.Op.COMB for instruction in rom.instructions)
    files = {
        "fpgaecc_rom_pkg.sv": _rom_package(opcodes, one_pass, _depth(rom)),
        "fpgaecc_microcode_rom.sv": _microcode_module(rom),
        "fpgaecc_comb_rom.sv": _comb_module(filled=has_comb),
    }
    return {name: _file(lines, "the build") for name, lines in files.items()}


def _rom_package(opcodes: Collection[Opcode | Step], one_pass: bool, depth: int) -> list[str]:
    return [
        "// The operations and steps that the microcode ROM has, and whether it is for a",
        "// multiplier that reduces in one pass.",
        "package fpgaecc_rom_pkg;",
        f"  localparam logic [31:0] PrimeOpcodes = {_mask(opcodes)};",
        f"  localparam bit OnePass = 1'b{one_pass:d};",
        f"  localparam int RomWords = {depth};",
        "endpackage",
    ]


def _depth(rom: Rom) -> int:
    """The least power of two that holds it and a checksum."""
    return 1 << len(rom.instructions).bit_length()


def _microcode_module(rom: Rom) -> list[str]:
    """Only a wild jump reaches the words after the program."""
    depth = _depth(rom)
    address = f"address_i[{depth.bit_length() - 2}:0]"
    stray = isa.Instruction(isa.Op.JUMP)
    stray.immediate = rom.addresses[EXITS[Status.CHECK_FAILED]]
    names = {place: label.name for label, place in rom.addresses.items() if label.name}
    strays = [stray] * (depth - 1 - len(rom.instructions))
    checksum = reduce(xor, (each.encode() for each in (*rom.instructions, *strays)))
    lines = [
        "// The microcode. An instruction arrives on the cycle after its address, late in it.",
        "module fpgaecc_microcode_rom",
        "  import fpgaecc_microcode_pkg::*;",
        "(",
        "    input  logic                        clk_i,",
        "    /* verilator lint_off UNUSEDSIGNAL */",
        "    input  logic [$clog2(RomDepth)-1:0] address_i,",
        "    /* verilator lint_on UNUSEDSIGNAL */",
        "    output instruction_t                instruction_o,",
        "    input  logic                        write_i,  // only to mend a word",
        "    input  instruction_t                instruction_i",
        ");",
        "",
        f'  (* ram_style = "block" *) logic [{INSTRUCTION_BITS - 1}:0] words[{depth}];',
        "",
        "  always @(posedge clk_i) begin",
        f"    instruction_o <= words[{address}];",
        f"    if (write_i) words[{address}] <= instruction_i;",
        "  end",
        "",
        "  initial begin",
    ]
    for place, instruction in enumerate(rom.instructions):
        if place in names:
            lines.append(f"    // {names[place]}")
        name = isa.Op(instruction.op).name
        lines.append(f"    words[{place}] = {_literal(instruction.encode())};  // {name}")
    return [
        *lines,
        f"    for (int n = {len(rom.instructions)}; n < {depth - 1}; n++)",
        f"      words[n] = {_literal(stray.encode())};",
        f"    words[{depth - 1}] = {_literal(checksum)};  // the XOR of all the others",
        "  end",
        "",
        "endmodule",
    ]


def _mask(opcodes: Collection[Opcode | Step]) -> str:
    return f"32'h{sum(1 << code for code in opcodes):08x}"


def _literal(word: int) -> str:
    return f"{INSTRUCTION_BITS}'h{word:0{-(-INSTRUCTION_BITS // 4)}x}"


def _comb_module(*, filled: bool) -> list[str]:
    """Synthesis removes one that has only zeros."""
    pieces = [
        coordinate >> low & ((1 << _COMB_PIECE_BITS) - 1) if filled else 0
        for table in comb_table.tables()
        for entry in table
        for coordinate in entry
        for low in range(0, isa.length_of(1), _COMB_PIECE_BITS)
    ]
    return [
        "// The comb's tables (hw/microcode/comb_table.py). An address is the table, the entry,",
        "// x or y, and the half. That arrives on the next cycle, late in it.",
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
        *(f"    words[{n}] = {_COMB_PIECE_BITS}'h{piece:032x};" for n, piece in enumerate(pieces)),
        "  end",
        "",
        "endmodule",
    ]


def _enum(enum: type[IntEnum], width: int) -> list[str]:
    prefix = "Do" if enum is isa.Op else enum.__name__
    members = [f"    {prefix}{m.name.title().replace('_', '')} = {width}'d{m.value}" for m in enum]
    name = enum.__name__.lower()
    return ["", f"  typedef enum logic [{width - 1}:0] {{", ",\n".join(members), f"  }} {name}_e;"]


def _file(lines: list[str], maker: str) -> str:
    notice = f"// Generated from hw/microcode by {maker}. Do not edit."
    return "\n".join(["// SPDX-License-Identifier: MIT", notice, "", *lines, ""])
