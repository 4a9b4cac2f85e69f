# SPDX-License-Identifier: MIT
"""The comb's tables for Ed25519's base point B, and the constants of that curve and of X25519.

The tables are made from B / 2. With the bits of any scalar k as its signs, the comb then adds up
(k - (2 ** BITS - 1) / 2) B, and the point that it starts from supplies the rest. So a scalar needs
no recoding. All numbers are plain, not in Montgomery form.
"""

from enum import IntEnum
from functools import cache

from .comb_table import BITS, STEP, Point, signed_sums
from .isa import FOLDING_PRIME

TABLES = 2
ROUNDS = STEP // TABLES  # each has a doubling, and then an addition from every table

# RFC 8032 and RFC 7748 define these.
_P = FOLDING_PRIME
_ORDER = 2**252 + 27742317777372353535851937790883648493
_D = -121665 * pow(121666, -1, _P) % _P
_BASE = (
    15112221349535400772501151409588531511454012693041857206046113283949847762202,
    4 * pow(5, -1, _P) % _P,
)


class Constant(IntEnum):
    """The entries of the ROM's column of constants."""

    PRIME = 0
    ONE = 1
    BIT_254 = 2
    BIT_255 = 3
    A24 = 4  # (A - 2) / 4, for X25519's curve
    BASE_U = 5  # X25519's base point
    TWICE_D = 6
    ROOT_OF_MINUS_ONE = 7
    EIGHT_ORDERS = 8
    START_X = 9
    START_Y = 10


def _add(first: Point, second: Point) -> Point:
    (x1, y1), (x2, y2) = first, second
    cross = _D * x1 * x2 * y1 * y2
    x, y = (
        (x1 * y2 + y1 * x2) * pow(1 + cross, -1, _P),
        (y1 * y2 + x1 * x2) * pow(1 - cross, -1, _P),
    )
    return x % _P, y % _P


def _fraction_of_base(numerator: int, denominator: int) -> Point:
    total = (0, 1)
    for bit in f"{numerator * pow(denominator, -1, _ORDER) % _ORDER:b}":
        total = _add(total, total)
        if bit == "1":
            total = _add(total, _BASE)
    return total


@cache
def tables() -> list[list[tuple[int, int, int]]]:
    """An entry is y + x, y - x and 2 d x y."""
    sums = signed_sums(_fraction_of_base(1, 2), _add, lambda xy: (_P - xy[0], xy[1]), ROUNDS)
    return [[((y + x) % _P, (y - x) % _P, 2 * _D * x * y % _P) for x, y in table] for table in sums]


@cache
def constants() -> list[int]:
    start_x, start_y = _fraction_of_base(2**BITS - 1, 2 * 2**ROUNDS)
    values = {
        Constant.PRIME: _P,
        Constant.ONE: 1,
        Constant.BIT_254: 2**254,
        Constant.BIT_255: 2**255,
        Constant.A24: 121665,
        Constant.BASE_U: 9,
        Constant.TWICE_D: 2 * _D % _P,
        Constant.ROOT_OF_MINUS_ONE: pow(2, (_P - 1) // 4, _P),
        Constant.EIGHT_ORDERS: 8 * _ORDER,
        Constant.START_X: start_x,
        Constant.START_Y: start_y,
    }
    return [values[constant] for constant in Constant]
