# SPDX-License-Identifier: MIT
"""The multiples of P-256's base point that the signed comb adds up, and how any comb's are made.

An odd scalar is a sum of +1 or -1 times each power of two below 2 ** BITS. A digit collects the
signs of TEETH powers that lie STEP apart. Its last is the sign of the whole entry, so a table needs
only the entries in which that is +1.
"""

from collections.abc import Callable
from functools import cache

from spec import curves
from spec.layout import Curve

from .isa import DIGIT_BITS, WORD_BITS

CURVE = Curve.P_256
TEETH = DIGIT_BITS
TABLES = 4
ROUNDS = 11  # each has an addition from every table, and a doubling comes between two
STEP = TABLES * ROUNDS
BITS = TEETH * STEP
ENTRIES = 1 << (TEETH - 1)

Point = tuple[int, int]


def entry_of(digit: int) -> int:
    return (digit if digit & 1 else ~digit) >> 1 & (ENTRIES - 1)


def signed_sums(
    base: Point, add: Callable[[Point, Point], Point], negate: Callable[[Point], Point], rounds: int
) -> list[list[Point]]:
    """The tables of a comb with this many rounds, which must divide STEP."""
    powers = [base]
    while len(powers) < BITS:
        powers.append(add(powers[-1], powers[-1]))

    def entry(first: int, index: int) -> Point:
        *lower, total = powers[first::STEP]
        for bit, power in enumerate(reversed(lower)):
            total = add(total, power if index >> bit & 1 else negate(power))
        return total

    return [[entry(first, index) for index in range(ENTRIES)] for first in range(0, STEP, rounds)]


@cache
def tables() -> list[list[Point]]:
    """In Montgomery form: for a length of 256 bits, every multiplier has R = 2 ** WORD_BITS."""
    numbers = next(c for c in curves.held() if c.id == CURVE).numbers
    p, a = numbers["p"], numbers["a"]

    def add(first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2) = first, second
        rise, run = (3 * x1 * x1 + a, 2 * y1) if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, p)
        x = (slope * slope - x1 - x2) % p
        return x, (slope * (x1 - x) - y1) % p

    sums = signed_sums((numbers["gx"], numbers["gy"]), add, lambda xy: (xy[0], p - xy[1]), ROUNDS)
    return [[((x << WORD_BITS) % p, (y << WORD_BITS) % p) for x, y in table] for table in sums]
