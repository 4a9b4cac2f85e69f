# SPDX-License-Identifier: MIT
"""Renders the ROM of the curves that the device holds, from the library's curve table."""

import re
from dataclasses import dataclass
from pathlib import Path

from regmap.description import Device, camel_case

# The table's member for each operand that a held curve supplies.
MEMBERS = {
    "CURVE_P": "p",
    "CURVE_A": "a",
    "CURVE_B": "b",
    "CURVE_N": "n",
    "COFACTOR": "h",
    "BASE_X": "gx",
    "BASE_Y": "gy",
}
# Each operand has a row of the ROM, in which the curves' words lie side by side.
ROWS, COLUMNS = 8, 64

TEMPLATE = """\
// SPDX-License-Identifier: MIT
// {notice}

// The curves that the device holds, as core/curve_table.c has them.
//
// word_o has a word of an operand two cycles after its address, and held_o beside it says whether
// the operand reaches that far. Bit 32 makes the word's parity even. The sizes answer at once.
module fpgaecc_curve_rom
  import fpgaecc_regs_pkg::*;
(
    input  logic        clk_i,
    input  logic [1:0]  curve_i,
    input  logic [2:0]  block_i,
    input  logic [4:0]  index_i,
    output logic [32:0] word_o,
    output logic        held_o,

    input  logic [1:0]  sized_curve_i,
    output logic [15:0] field_bits_o,
    output logic [15:0] order_bits_o
);

  (* rom_style = "block" *) logic [32:0] words[{depth}];

  logic [8:0] address_q;
  logic held_q;

  always_ff @(posedge clk_i) begin
    case (curve_i)
{places}
      default: held_q <= 1'b0;
    endcase
    held_o <= held_q;
    if (held_q) word_o <= words[address_q];
  end

  always_comb begin
    case (sized_curve_i)
{sizes}
      default: {{field_bits_o, order_bits_o}} = '0;
    endcase
  end

  initial begin
    for (int unused = 0; unused < {depth}; unused++) words[unused] = '0;
{words}
  end

endmodule
"""


@dataclass(frozen=True)
class HeldCurve:
    """An entry of the table that has an id. `numbers` has its members by name."""

    name: str
    numbers: dict[str, int]

    @property
    def words(self) -> int:
        """The length of its longest number."""
        return (max(self.numbers.values()).bit_length() + 31) // 32


def read_table(path: Path) -> list[HeldCurve]:
    """Finds the entries with an id in curve_table.c."""
    text = re.sub(r'"\s+"', "", path.read_text(encoding="utf-8"))
    return [
        HeldCurve(name, {k: int(v, 16) for k, v in re.findall(r'\.(\w+) = "(\w+)"', members)})
        for name, members in re.findall(r"\.id = FPGAECC_HW_CURVE_(\w+),([^}]*)", text)
    ]


def render(device: Device, notice: str, curves: list[HeldCurve]) -> str:
    """Returns the text of fpgaecc_curve_rom.sv."""
    if {curve.name for curve in curves} != {m.name for m in device.enums["curve"] if m.value}:
        raise ValueError("the curve table's ids are not those of the register description")
    if sum(curve.words for curve in curves) > COLUMNS:
        raise ValueError(f"the held curves have more than {COLUMNS} words together")

    rows = {member.name: member.value for member in device.blocks()}
    places, sizes, words = [], [], []
    column = 0
    for curve in curves:
        label = f"      Curve{camel_case(curve.name)}:"
        place = f"{{index_i < 5'd{curve.words}, block_i, 6'(index_i) + 6'd{column}}}"
        places.append(f"{label} {{held_q, address_q}} <= {place};")
        bits = ", ".join(f"16'd{curve.numbers[member].bit_length()}" for member in "pn")
        sizes.append(f"{label} {{field_bits_o, order_bits_o}} = {{{bits}}};")
        for operand, member in MEMBERS.items():
            words.append(f"    // {curve.name}, {operand}")
            words += _words(rows[operand] * COLUMNS + column, curve.numbers[member])
        column += curve.words
    parts = {"places": places, "sizes": sizes, "words": words}
    lines = {name: "\n".join(part) for name, part in parts.items()}
    return TEMPLATE.format(notice=notice, depth=ROWS * COLUMNS, **lines)


def _words(first: int, number: int) -> list[str]:
    values = [number >> shift & 0xFFFFFFFF for shift in range(0, number.bit_length(), 32)]
    return [
        f"    words[{address}] = 33'h{value.bit_count() % 2}{value:08x};"
        for address, value in enumerate(values, first)
    ]
