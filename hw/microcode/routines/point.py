# SPDX-License-Identifier: MIT
"""Scalar multiplication and validation of a point."""

from spec.layout import Block, Flag, Status

from ..builder import (
    BIT_SET,
    COUNT_NEGATIVE,
    EQUAL,
    Label,
    Program,
    Register,
    Test,
    job_flag,
    register,
)
from ..isa import Source
from . import complete_ladder, multiples
from .curve import FIELD_SIZE, ORDER_SIZE, load_curve, load_scalar
from .field import require_stored
from .power import require_prime

_COFACTOR_SIZE = Source.SIZE2
_MASKED_COFACTOR_SIZE = Source.SIZE3


def check(code: Program) -> None:
    # Twice from the slot, since a fault can make both sides of the equation 0.
    for _ in range(2):
        curve = load_curve(code)
        curve.load_point(Block.POINT_X, Block.POINT_Y)
    with code.when(job_flag(Flag.SUBGROUP)):
        curve.count_order_bits()
        curve.store_scanned(curve.order)
        require_stored(code, Block.CURVE_N, curve.order, ORDER_SIZE)
        curve.scale.set(curve.field.one.copy())
        xs, zs = complete_ladder.climb(curve, curve.count_order_bits)
        code.exit(Status.NOT_IN_SUBGROUP, ~zs[complete_ladder.LOWER].is_zero())
        # For the same reason, the next multiple must be the point itself.
        x, z = (complete_ladder.upper(table) for table in (xs, zs))
        code.exit(Status.CHECK_FAILED, z.is_zero())
        code.exit(Status.CHECK_FAILED, ~(curve.point.x * z - x).is_zero())


def multiply(code: Program) -> None:
    curve = load_curve(code)
    scalar = load_scalar(code, Block.SCALAR, curve.order, Status.SCALAR_RANGE, curve.scalar)
    curve.load_point(Block.POINT_X, Block.POINT_Y)
    require_prime(curve.field, Block.CURVE_P, FIELD_SIZE)
    _clear_cofactor(code, scalar)

    def count_bits() -> None:
        code.count_set(ORDER_SIZE)
        code.count_add(_COFACTOR_SIZE)

    def jump_unless_making_a_key(target: Label) -> None:
        code.jump(target, _has_cofactor(code))
        for given, base in ((Block.POINT_X, Block.BASE_X), (Block.POINT_Y, Block.BASE_Y)):
            code.compare(*(code.load(scalar.words, block, FIELD_SIZE) for block in (given, base)))
            code.jump(target, ~EQUAL)

    with multiples.unless_by_comb(curve, jump_unless_making_a_key):
        multiples.multiply(curve, count_bits, _WholeGroup(curve))
    reread = code.load(scalar.words, Block.SCALAR, ORDER_SIZE)
    _clear_cofactor(code, reread)
    multiples.store_checked(curve, reread, Block.RESULT_X, Block.RESULT_Y)


class _WholeGroup(multiples.Masking):
    """Blinds with the number of points, since the point need not be in the subgroup."""

    def period(self) -> Register:
        for least in (1, _COFACTOR_SIZE):
            self.code.require_at_most(least, _MASKED_COFACTOR_SIZE, Status.BAD_SIZE)
        points = super().period()
        _multiply_by_cofactor(self.code, points, _MASKED_COFACTOR_SIZE)
        return points

    def add_period_bits(self) -> None:
        super().add_period_bits()
        self.code.count_add(_MASKED_COFACTOR_SIZE)


def _has_cofactor(code: Program) -> Test:
    code.count_set(0)
    code.count_sub(_COFACTOR_SIZE)
    return COUNT_NEGATIVE


def _clear_cofactor(code: Program, scalar: Register) -> None:
    """If the job asks for that."""
    with code.when(_has_cofactor(code)):
        _multiply_by_cofactor(code, scalar, _COFACTOR_SIZE)


def _multiply_by_cofactor(code: Program, scalar: Register, size: Source) -> None:
    """As integers. By Hasse's bound the two sizes exceed the field's by 2 at most, which fits."""
    code.count_set(FIELD_SIZE)
    code.count_add(2)
    code.count_sub(ORDER_SIZE)
    code.count_sub(size)
    code.exit(Status.BAD_SIZE, COUNT_NEGATIVE)

    product = code.add(register(scalar.words), None, None)
    code.count_set(size)
    with code.count_down():
        code.shift_in(0, Block.COFACTOR)
        code.add(product, product, product)
        with code.when(BIT_SET):
            code.add(product, product, scalar)
    code.add(scalar, product, None)
