# SPDX-License-Identifier: MIT
"""ECDSA's arithmetic modulo the order, for a curve whose points a binary engine handles."""

from regmap.layout import Block, Status

from ..builder import PASS_TO_BINARY_ENGINE, Routine
from . import ecdsa, limits
from .curve import FIELD_SIZE, ORDER_SIZE
from .field import Element, Field, load_modulus
from .masking import random_factor
from .power import inverses


def finish_signing(code: Routine) -> None:
    scalars = _scalars(code)
    key, nonce = ecdsa.load_key_and_nonce(scalars)
    # With key, nonce and digest all scaled by one factor, s is unchanged.
    factor = random_factor(scalars, ORDER_SIZE)
    key, nonce, digest = (factor * value for value in (key, nonce, ecdsa.load_digest(scalars)))
    r = _load_x(scalars)
    [nonce_inverse] = inverses(code, nonce)
    ecdsa.store_signature(key, nonce, nonce_inverse, digest, r)


def prepare_verifying(code: Routine) -> None:
    ecdsa.store_multipliers(*ecdsa.load_signature(_scalars(code)))
    code.jump(PASS_TO_BINARY_ENGINE)


def finish_verifying(code: Routine) -> None:
    code.store(Block.RESULT_X, _load_x(_scalars(code)).plain(), ORDER_SIZE)


def _scalars(code: Routine) -> Field:
    """The field of the order, at a length that also holds a coordinate."""
    code.require_at_most(FIELD_SIZE, limits.BINARY_FIELD_BITS, Status.BAD_SIZE)
    code.require_at_most(ORDER_SIZE, limits.BINARY_FIELD_BITS + 1, Status.BAD_SIZE)
    code.length_of_longer(FIELD_SIZE, ORDER_SIZE)
    order = load_modulus(code, limits.BINARY_ORDER_WORDS, Block.CURVE_N, ORDER_SIZE)
    return Field(code, 0, order, order.words).derive_constants(ORDER_SIZE)


def _load_x(scalars: Field) -> Element:
    return scalars.element(scalars.code.load(scalars.words, Block.SCRATCH_0, FIELD_SIZE))
