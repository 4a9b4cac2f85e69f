# SPDX-License-Identifier: MIT
"""The function X25519 of RFC 7748."""

from spec.layout import Block, Status

from ..builder import EQUAL, Program, Register
from ..isa import FOLDING_PRIME, Term
from . import limits
from .complete_ladder import LOWER, NEXT_TO_DOUBLE, start_ladder
from .field import Element, Field, FoldingField
from .masking import random_factor

_BITS = 255
_A24 = 121665
# Clamping sets the scalar's bit 254 and clears this many low bits.
_CLEARED_BITS = 3


def x25519(code: Program) -> None:
    code.length(_BITS)
    prime = code.constant(limits.CURVE_WORDS, FOLDING_PRIME)
    field = (FoldingField if code.one_pass else Field)(code, 0, prime, prime.words)
    code.store(Block.CURVE_P, prime, _BITS)  # where a ladder finds its first bit
    field.derive_constants(_BITS).prepare_subtraction()
    a24 = field.element(code.constant(field.words, _A24))
    u = field.element(_load_without_top_bit(code, field.words))

    # The pair (P, 2P) that the set bit gives, in the order that start_ladder describes.
    x, z = (field.variable(entries=2) for _ in range(2))
    scale = random_factor(field, _BITS)
    x[1].set(u * scale)
    z[1].set(scale.copy())
    _double(a24, x[1] + z[1], x[1] - z[1], x[0], z[0])
    start_ladder(code)

    code.count_set(_BITS - 1 - _CLEARED_BITS)
    code.drain()
    with code.count_down(), code.as_written():
        code.shift_in(0, Block.SCALAR, offset=_CLEARED_BITS)
        _step(a24, u, x, z)

    result_x, result_z = x[LOWER].copy(), z[LOWER].copy()
    code.count_set(_CLEARED_BITS)
    with code.count_down():
        _double(a24, result_x + result_z, result_x - result_z, result_x, result_z)

    result = result_x.times_plain(result_z.plain_inverse())
    code.compare(None, result)
    code.exit(Status.AT_INFINITY, EQUAL)
    code.store(Block.RESULT_X, result, _BITS)


def _load_without_top_bit(code: Program, words: int) -> Register:
    u = code.load(words, Block.POINT_X, _BITS + 1)
    top_bit = code.constant(words, 1 << _BITS)
    code.add(u, u, top_bit, Term.MINUS, flags=True)
    return code.add(u, u, top_bit, Term.PLUS_IF_NEGATIVE)


def _step(a24: Element, u: Element, x: Element, z: Element) -> None:
    """One bit, in 10 products, 3 deep, in the order of issue."""
    field = u.field
    above = field.multiple_above(x)
    plus, minus = field.variable(4, entries=2), field.variable(32, entries=2)
    raised = [x[entry] + above for entry in range(2)]
    for entry in (1, 0):
        plus[entry].set(x[entry] + z[entry])
        minus[entry].set(raised[entry].less(z[entry]))

    first = plus[0] * minus[1]
    plus_squared = plus[NEXT_TO_DOUBLE] * plus[NEXT_TO_DOUBLE]
    second = minus[0] * plus[1]
    minus_squared = minus[NEXT_TO_DOUBLE] * minus[NEXT_TO_DOUBLE]

    first_raised, square_raised = first + above, plus_squared + above
    total, difference = first + second, first_raised.less(second)
    xz4 = square_raised.less(minus_squared)
    x[1].set(total * total)
    difference_squared, scaled = difference * difference, a24 * xz4
    x[0].set(plus_squared * minus_squared)

    z[1].set(difference_squared * u)
    z[0].set(xz4 * (plus_squared + scaled))


def _double(a24: Element, plus: Element, minus: Element, into_x: Element, into_z: Element) -> None:
    """Doubles (x : z), given x + z and x - z."""
    plus_squared, minus_squared = plus * plus, minus * minus
    xz4 = plus_squared - minus_squared
    into_x.set(plus_squared * minus_squared)
    into_z.set(xz4 * (plus_squared + a24 * xz4))
