# SPDX-License-Identifier: MIT
"""What COMB reads: columns of up to ENTRIES numbers of 256 bits."""

from collections.abc import Callable, Sequence
from functools import cache

from . import comb_table, edwards_table


def p256_column(table: int, coordinate: int) -> int:
    return 2 * table + coordinate


def edwards_column(table: int, coordinate: int) -> int:
    """y + x and y - x share a pair of columns, so that COMB can swap them."""
    first = p256_column(comb_table.TABLES, 0)
    if coordinate < 2:
        return first + 2 * table + coordinate
    return first + 2 * edwards_table.TABLES + table


CONSTANTS = edwards_column(edwards_table.TABLES, 2)


@cache
def columns() -> list[Sequence[int]]:
    found: dict[int, Sequence[int]] = {CONSTANTS: edwards_table.constants()}

    def place(column: Callable[[int, int], int], tables: Sequence[Sequence[Sequence[int]]]) -> None:
        for table, entries in enumerate(tables):
            for coordinate, numbers in enumerate(zip(*entries, strict=True)):
                found[column(table, coordinate)] = numbers

    place(p256_column, comb_table.tables())
    place(edwards_column, edwards_table.tables())
    return [found[column] for column in range(len(found))]
