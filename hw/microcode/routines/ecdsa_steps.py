# SPDX-License-Identifier: MIT
"""ECDSA's arithmetic modulo the order, for both kinds of curve."""

from spec.layout import Block, Status

from ..builder import Program
from . import limits
from .curve import FIELD_SIZE, ORDER_SIZE, load_scalar
from .field import Element, Field, load_modulus, require_stored
from .masking import random_factor
from .power import require_prime


def finish_signing(code: Program) -> None:
    """From the x in SCRATCH_0 to r and s, which stand only if what the slot holds agrees."""
    scalars = code.call(_scalars, code).prepare_subtraction()
    require_prime(scalars, Block.CURVE_N, ORDER_SIZE)
    factor = random_factor(scalars, ORDER_SIZE)

    def load_scaled() -> list[Element]:
        """With key, nonce and digest all scaled by one factor, s is unchanged."""
        key = _load_scalar(scalars, Block.SCALAR, Status.SCALAR_RANGE)
        nonce = _load_scalar(scalars, Block.NONCE, Status.NONCE_RANGE)
        return [factor * value for value in (key, nonce, _load_digest(scalars))]

    key, nonce, digest = load_scaled()
    nonce_inverse, r = nonce.plain_inverse(), _load_x(scalars)
    code.store(Block.RESULT_X, r.plain(), ORDER_SIZE)
    code.store(Block.RESULT_Y, (digest + r * key).times_plain(nonce_inverse), ORDER_SIZE)

    key, nonce, digest = load_scaled()
    r, s = (_load_scalar(scalars, half, Status.RETRY) for half in (Block.RESULT_X, Block.RESULT_Y))
    for difference in (r - _load_x(scalars), s * nonce - (digest + r * key)):
        code.exit(Status.CHECK_FAILED, ~difference.is_zero())
    # The equation holds for a wrong order too.
    require_stored(code, Block.CURVE_N, scalars.modulus, ORDER_SIZE)


def prepare_verifying(code: Program) -> None:
    """Puts u1 and u2 in the scratch blocks."""
    scalars = code.call(_scalars, code)
    r = _load_scalar(scalars, Block.SIGNATURE_R, Status.SIGNATURE_RANGE)
    s_inverse = _load_scalar(scalars, Block.SIGNATURE_S, Status.SIGNATURE_RANGE).plain_inverse()
    for block, factor in ((Block.SCRATCH_0, _load_digest(scalars)), (Block.SCRATCH_1, r)):
        code.store(block, factor.times_plain(s_inverse), ORDER_SIZE)


def finish_verifying(code: Program) -> None:
    code.store(Block.RESULT_X, _load_x(code.call(_scalars, code)).plain(), ORDER_SIZE)


def _scalars(code: Program) -> Field:
    """The field of the order, at a length that also holds a coordinate."""
    code.require_at_most(FIELD_SIZE, limits.BINARY_FIELD_BITS, Status.BAD_SIZE)
    code.require_at_most(ORDER_SIZE, limits.BINARY_FIELD_BITS + 1, Status.BAD_SIZE)
    code.length_of_longer(FIELD_SIZE, ORDER_SIZE)
    order = load_modulus(code, limits.BINARY_ORDER_WORDS, Block.CURVE_N, ORDER_SIZE)
    return Field(code, 0, order, order.words).derive_constants(ORDER_SIZE)


def _load_scalar(scalars: Field, block: Block, status: Status) -> Element:
    return scalars.element(load_scalar(scalars.code, block, scalars.modulus, status))


def _load_digest(scalars: Field) -> Element:
    return scalars.element(scalars.code.load(scalars.words, Block.DIGEST, ORDER_SIZE))


def _load_x(scalars: Field) -> Element:
    return scalars.element(scalars.code.load(scalars.words, Block.SCRATCH_0, FIELD_SIZE))
