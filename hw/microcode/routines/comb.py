# SPDX-License-Identifier: MIT
"""Multiples of P-256's base point, by a signed comb: 44 additions and 10 doublings.

Both use the complete formulas of Renes, Costello and Batina (2016) for a = -3, 14 products each,
so no scalar is an exception.
"""

from .. import comb_table
from ..builder import COUNT_NEGATIVE, Index, Label, register
from ..isa import Lookup
from .curve import ORDER_SIZE, SCANNED, Curve, Projective
from .field import Element

_BOUND = 4


def multiply_base(curve: Curve) -> None:
    """For a scalar in [0, n)."""
    code, field = curve.code, curve.field
    _store_signs(curve)
    minus_3b = -curve.b.twice_plus(curve.b)
    above = field.multiple_above(curve.b)
    total = Projective(*(coordinate.bounded(_BOUND) for coordinate in curve.multiple))
    total.x.set(field.zero())
    total.y.set(field.one.copy())
    total.z.set(field.zero())

    def combine(*products: Element) -> None:
        """Sets the total from x1 x2, y1 y2, z1 z2, x1 y2 + x2 y1, and the like for yz and xz."""
        xx, yy, zz, xy, yz, xz = products
        xx3, zz3 = xx.twice_plus(xx), zz.twice_plus(zz)
        u = xz.twice_plus(xz) + minus_3b * zz
        plus, minus = yy + u, yy - u
        v = minus_3b * xz + (zz3.twice_plus(xx3) + zz3)
        minus_w = zz3 - xx3
        w = above.twice_less(minus_w)
        total.x.set(xy * plus + yz * v)
        total.y.set(plus * minus + minus_w * v)
        total.z.set(yz * minus + xy * w)

    # The first round has nothing to double. In the others, a lookup runs beside the doubling.
    doubling, additions = Label(), Label()
    code.count_set(comb_table.ROUNDS - 1)
    entries = [_Entry(curve, table) for table in range(comb_table.TABLES)]
    entries[0].look_up()
    code.drain(then=additions)

    code.place(doubling)
    x, y, z = total
    x2 = x + x
    combine(x * x, y * y, z * z, x2 * y, (y + y) * z, x2 * z)
    entries[0].look_up()

    code.place(additions)
    for entry in entries:
        if entry.table:
            entry.look_up()
        u, v = entry.x, entry.y
        combine(x * u, y * v, z, x * v + y * u, v * z + y, u * z + x)
    code.count_sub(1)
    code.jump(doubling, ~COUNT_NEGATIVE)


def _store_signs(curve: Curve) -> None:
    """For an odd k, bit i + 1 of k + 2 ** BITS is the sign of 2 ** i. An even k gets n added."""
    code, scalar = curve.code, curve.scalar
    code.store(SCANNED, scalar, ORDER_SIZE)
    code.count_set(0)
    code.shift_in(0, SCANNED)
    terms = register(scalar.words, entries=2)
    code.add(terms[0], scalar, curve.order)
    code.add(terms[1], scalar, None)
    code.count_set(comb_table.BITS)
    signs = code.power_of_two(scalar.words)
    code.store(SCANNED, code.add(signs, signs, terms[Index(Lookup.BIT)]), comb_table.BITS + 1)


class _Entry:
    """The point that a round takes from a table."""

    def __init__(self, curve: Curve, table: int) -> None:
        field = curve.field
        self.code, self.table, self._digit = curve.code, table, table % 2
        self.x = field.variable(1)
        self._either_y = field.variable(field.multiple_above(self.x).bound, entries=2)
        self.y = self._either_y[Index(Lookup.BIT, self._digit)]

    def look_up(self) -> None:
        """For the round that the count names."""
        code, table, digit, ys = self.code, self.table, self._digit, self._either_y
        offset = 1 + table * comb_table.ROUNDS
        code.shift_in(digit, SCANNED, comb_table.TEETH, offset=offset, step=comb_table.STEP)
        code.comb_coordinate(self.x.register, table, 0, digit)
        code.comb_coordinate(ys[1].register, table, 1, digit)
        ys[0].set(-ys[1].bounded(1))
