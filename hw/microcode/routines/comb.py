# SPDX-License-Identifier: MIT
"""Multiples of P-256's base point, by a signed comb: 44 additions and 11 doublings.

Both use the complete formulas of Renes, Costello and Batina (2016) for a = -3, 14 products each,
so no scalar is an exception.
"""

from regmap.layout import Block

from .. import comb_table
from ..builder import Index, Register, register
from ..isa import Lookup
from .curve import ORDER_SIZE, Curve, Projective
from .field import Element

_BOUND = 4


def base_multiple(curve: Curve, scalar: Register, block: Block) -> Projective:
    """For a scalar in [0, n). Overwrites the block."""
    code, field = curve.code, curve.field
    _store_signs(curve, scalar, block)
    minus_3b = -curve.b.twice_plus(curve.b)
    above = field.multiple_above(curve.b)
    total = Projective(*(field.variable(_BOUND) for _ in range(3)))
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

    code.count_set(comb_table.ROUNDS)
    code.drain()
    with code.count_down():
        x, y, z = total
        x2 = x + x
        combine(x * x, y * y, z * z, x2 * y, (y + y) * z, x2 * z)
        for table in range(comb_table.TABLES):
            u, v = _entry(curve, table, block)
            combine(x * u, y * v, z, x * v + y * u, v * z + y, u * z + x)
    return total


def _store_signs(curve: Curve, scalar: Register, block: Block) -> None:
    """For an odd k, bit i + 1 of k + 2 ** BITS is the sign of 2 ** i. An even k gets n added."""
    code = curve.code
    code.store(block, scalar, ORDER_SIZE)
    code.count_set(0)
    code.shift_in(0, block)
    terms = register(scalar.words, entries=2)
    code.add(terms[0], scalar, curve.order)
    code.add(terms[1], scalar, None)
    code.count_set(comb_table.BITS)
    signs = code.power_of_two(scalar.words)
    code.store(block, code.add(signs, signs, terms[Index(Lookup.BIT)]), comb_table.BITS + 1)


def _entry(curve: Curve, table: int, block: Block) -> tuple[Element, Element]:
    """The point that this round takes from a table."""
    code, field, digit = curve.code, curve.field, table % 2
    offset = 1 + table * comb_table.ROUNDS
    code.shift_in(digit, block, comb_table.TEETH, offset=offset, step=comb_table.STEP)
    x = field.variable(1)
    y = field.variable(field.multiple_above(x).bound, entries=2)
    code.comb_coordinate(x.register, table, 0, digit)
    code.comb_coordinate(y[1].register, table, 1, digit)
    y[0].set(-y[1].bounded(1))
    return x, y[Index(Lookup.BIT, digit)]
