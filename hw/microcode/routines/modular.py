# SPDX-License-Identifier: MIT
"""Sums and products of plain integers modulo MODULUS."""

from spec.layout import Block, Status

from ..builder import Program, Register
from ..isa import Source
from .field import (
    Field,
    difference_modulo,
    load_below,
    load_modulus,
    reduce_once,
    require_stored,
    store_computed_twice,
)

MODULUS_SIZE = Source.SIZE0
EXPONENT_SIZE = Source.SIZE1


def load_modulus_and_input(code: Program, spare_bits: int = 0) -> tuple[Register, Register]:
    """Sets the length to that of the modulus, and `spare_bits` more."""
    code.require_at_most(MODULUS_SIZE, Source.MODULUS_LIMIT, Status.BAD_SIZE)
    set_length(code, MODULUS_SIZE, spare_bits)
    return code.call(_load_modulus_and_input, code)


def set_length(code: Program, size: Source, spare_bits: int) -> None:
    code.count_set(size)
    code.count_add(spare_bits)
    code.length(Source.COUNT)


def _load_modulus_and_input(code: Program) -> tuple[Register, Register]:
    modulus = load_modulus(code, code.max_words, Block.MODULUS, MODULUS_SIZE)
    return modulus, _load_operand(code, Block.INPUT, modulus)


def field_of(code: Program, modulus: Register) -> Field:
    return code.call(_field_of, code, modulus)


def _field_of(code: Program, modulus: Register) -> Field:
    field = Field(code, 0, modulus, modulus.words)
    return field.derive_r(lambda: code.load_raised(modulus.words, Block.MODULUS))


def add(code: Program) -> None:
    store_computed_twice(code, Block.RESULT, MODULUS_SIZE, _sum)


def subtract(code: Program) -> None:
    store_computed_twice(code, Block.RESULT, MODULUS_SIZE, _difference)


def multiply(code: Program) -> None:
    """The check is (a + 1) b - b: a multiplier that is out of step would repeat a wrong a b."""
    modulus, first = load_modulus_and_input(code)
    second = _load_operand(code, Block.SECOND, modulus)
    product = field_of(code, modulus).element(first).times_plain(second)
    code.store(Block.RESULT, product, MODULUS_SIZE)

    modulus, first = load_modulus_and_input(code)
    second = _load_operand(code, Block.SECOND, modulus)
    field = field_of(code, modulus)
    code.add(first, first, field.plain_one())
    product = difference_modulo(code, field.element(second).times_plain(first), second, modulus)
    require_stored(code, Block.RESULT, product, MODULUS_SIZE)


def _sum(code: Program) -> Register:
    modulus, first = load_modulus_and_input(code)
    code.add(first, first, _load_operand(code, Block.SECOND, modulus))
    return reduce_once(code, first, modulus)


def _difference(code: Program) -> Register:
    modulus, first = load_modulus_and_input(code)
    return difference_modulo(code, first, _load_operand(code, Block.SECOND, modulus), modulus)


def _load_operand(code: Program, block: Block, modulus: Register) -> Register:
    return load_below(code, block, MODULUS_SIZE, modulus, Status.OPERAND_RANGE)
