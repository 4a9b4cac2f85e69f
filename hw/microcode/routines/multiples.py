# SPDX-License-Identifier: MIT
"""Chooses, by public facts, how to multiply a point. All of it overwrites SCRATCH_0."""

from collections.abc import Callable

from regmap.layout import Block, Status

from ..builder import COMB_CURVE, Label, Register
from . import comb, complete_ladder, fast_ladder, limits
from .curve import FIELD_SIZE, ORDER_SIZE, Affine, Curve, Projective
from .masking import MASKED, blinded_scalar, count_scalar_blinding, random_factor

_SCALAR = Block.SCRATCH_0


class Masking:
    """What a masked job adds multiples of to its scalar: by default, the order."""

    def __init__(self, curve: Curve) -> None:
        self.code = curve.code

    def period(self) -> Register:
        """A multiple of the point's order, at the length of a blinded scalar."""
        return self.code.load(limits.BLINDED_SCALAR_WORDS, Block.CURVE_N, ORDER_SIZE)

    def add_period_bits(self) -> None:
        self.code.count_add(ORDER_SIZE)


def multiple(
    curve: Curve,
    point: Affine,
    scalar: Register,
    count_bits: Callable[[], None],
    masking: Masking | None = None,
) -> Projective:
    """The point times a scalar of as many bits as `count_bits` counts. Without `masking`, the
    scalar is public."""
    code, result = curve.code, curve.projective_variable()
    complete, done = Label(), Label()
    count_bits()
    code.count_add(1)
    code.store(_SCALAR, scalar, None)

    # A blinded scalar passes multiples of the order, which only the complete ladder can do.
    if masking:
        code.jump(complete, MASKED)
    fast_ladder.jump_unless_served(curve, point, scalar, complete)
    result.set(fast_ladder.multiple(curve, point, scalar, _SCALAR, count_bits))
    code.jump(done)

    code.place(complete)
    scale = curve.field.one
    if masking:
        count_bits = _blind_if_masked(curve, count_bits, masking)
        scale = random_factor(curve.field, FIELD_SIZE)
    result.set(complete_ladder.multiple(curve, point, scale, _SCALAR, count_bits))
    code.place(done)
    return result


def by_comb_or(
    curve: Curve,
    scalar: Register,
    jump_unless_served: Callable[[Label], None],
    by_ladder: Callable[[], Projective],
) -> Projective:
    """The base point times a scalar below the order, if the comb is for this curve and the caller
    has no objection; otherwise what `by_ladder` gives."""
    code, result = curve.code, curve.projective_variable()
    ladder, done = Label(), Label()
    code.jump(ladder, ~COMB_CURVE)
    jump_unless_served(ladder)
    result.set(comb.base_multiple(curve, scalar, _SCALAR))
    code.jump(done)

    code.place(ladder)
    result.set(by_ladder())
    code.place(done)
    return result


def base_multiple(curve: Curve, scalar: Register, masking: Masking | None = None) -> Projective:
    code = curve.code

    def jump_if_masked(target: Label) -> None:
        if masking:
            code.jump(target, MASKED)

    def by_ladder() -> Projective:
        base = curve.load_point(Block.BASE_X, Block.BASE_Y)
        return multiple(curve, base, scalar, lambda: code.count_set(ORDER_SIZE), masking)

    return by_comb_or(curve, scalar, jump_if_masked, by_ladder)


def store_checked(curve: Curve, point: Projective, x: Block, y: Block) -> None:
    """Exits unless what the slot then holds is a point of the curve."""
    code = curve.code
    code.exit(Status.AT_INFINITY, point.z.is_zero())
    # The plain inverse gives plain products.
    z_inverse = point.z.plain_inverse()
    for block, coordinate in ((x, point.x), (y, point.y)):
        code.store(block, coordinate.times_plain(z_inverse), FIELD_SIZE)
    curve.load_point(x, y, Status.CHECK_FAILED)


def _blind_if_masked(
    curve: Curve, count_bits: Callable[[], None], masking: Masking
) -> Callable[[], None]:
    """Returns what counts the scalar's bits after that."""
    code = curve.code

    def count_blinded_bits() -> None:
        count_scalar_blinding(code, ORDER_SIZE)
        masking.add_period_bits()

    def count_either() -> None:
        count_bits()
        with code.when(MASKED):
            count_blinded_bits()

    with code.when(MASKED):
        code.length(limits.BLINDED_SCALAR_BITS)
        period = masking.period()
        count_bits()
        scalar = blinded_scalar(code, code.load(period.words, _SCALAR, None), period, ORDER_SIZE)
        count_blinded_bits()
        code.store(_SCALAR, scalar, None)
        curve.restore_length()
    return count_either
