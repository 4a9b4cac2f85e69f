# SPDX-License-Identifier: MIT
"""The part of a generated module that holds a ROM and its fpgaecc_rom_repair."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import xor


def address_bits(words: int) -> int:
    return (words - 1).bit_length()


def with_parity(value: int, bits: int) -> int:
    """One more bit on top makes the parity even."""
    return (value.bit_count() & 1) << bits | value


def body(
    words: Sequence[int],
    width: int,
    address: str,
    *,
    filler: int = 0,
    comments: Mapping[int, str] | None = None,
) -> list[str]:
    """Declares `word`, which has the word at `address` on the next cycle, and `word_flipped`. It
    needs the ports clk_i, rst_ni and repairing_o. `filler` pads the words to a power of two. All
    must have even parity."""
    bits = address_bits(len(words))
    depth = 1 << bits
    checksum = reduce(xor, words, filler if (depth - len(words)) % 2 else 0)

    def literal(word: int) -> str:
        return f"{width}'h{word:0{-(-width // 4)}x}"

    def assignment(place: int) -> str:
        comment = f"  // {comments[place]}" if comments and place in comments else ""
        return f"    words[{place}] = {literal(words[place])};{comment}"

    return [
        f'  (* ram_style = "block" *) logic [{width - 1}:0] words[{depth}];',
        f"  logic [{width - 1}:0] word, repaired;",
        f"  logic [{bits - 1}:0] place;",
        "  logic writes, word_flipped;",
        "",
        "  fpgaecc_rom_repair #(",
        f"      .Width   ({width}),",
        f"      .Words   ({depth}),",
        f"      .Checksum({literal(checksum)})",
        "  ) u_repair (",
        "      .clk_i,",
        "      .rst_ni,",
        f"      .address_i({address}),",
        "      .address_o(place),",
        "      .word_i   (word),",
        "      .write_o  (writes),",
        "      .word_o   (repaired),",
        "      .repairing_o,",
        "      .flipped_o(word_flipped)",
        "  );",
        "",
        "  always @(posedge clk_i) begin",
        "    word <= words[place];",
        "    if (writes) words[place] <= repaired;",
        "  end",
        "",
        "  initial begin",
        *map(assignment, range(len(words))),
        f"    for (int n = {len(words)}; n < {depth}; n++) words[n] = {literal(filler)};",
        "  end",
    ]
