# SPDX-License-Identifier: MIT
"""What COMB reads: columns of up to ENTRIES numbers of 256 bits."""

from collections.abc import Sequence
from functools import cache

from . import comb_table, edwards_table


def p256_column(table: int, coordinate: int) -> int:
    return 2 * table + coordinate


def edwards_column(table: int, coordinate: int) -> int:
    return p256_column(comb_table.TABLES, 0) + 3 * table + coordinate


CONSTANTS = edwards_column(edwards_table.TABLES, 0)


@cache
def columns() -> list[Sequence[int]]:
    tables: list[Sequence[Sequence[int]]] = [*comb_table.tables(), *edwards_table.tables()]
    coordinates = (column for table in tables for column in zip(*table, strict=True))
    return [*coordinates, edwards_table.constants()]
