# SPDX-License-Identifier: MIT
"""The operations on plain integers modulo MODULUS."""

from spec.layout import Block, Flag, Status

from ..builder import Label, Program, Register, job_flag
from ..isa import Source, Term
from . import limits
from .field import Field, load_below, load_modulus, reduce_once
from .power import maskable_power, public_power, split_if_masked

MODULUS_SIZE = Source.SIZE0
EXPONENT_SIZE = Source.SIZE1


def load_modulus_and_input(code: Program) -> tuple[Register, Register]:
    return code.call(_load_modulus_and_input, code)


def _load_modulus_and_input(code: Program) -> tuple[Register, Register]:
    code.require_at_most(MODULUS_SIZE, Source.MODULUS_LIMIT, Status.BAD_SIZE)
    code.length(MODULUS_SIZE)
    modulus = load_modulus(code, limits.MODULUS_WORDS, Block.MODULUS, MODULUS_SIZE)
    return modulus, _load_operand(code, Block.INPUT, modulus)


def field_of(code: Program, modulus: Register) -> Field:
    return code.call(_field_of, code, modulus)


def _field_of(code: Program, modulus: Register) -> Field:
    return Field(code, 0, modulus, modulus.words).derive_r(Block.MODULUS)


def add(code: Program) -> None:
    modulus, first = load_modulus_and_input(code)
    code.add(first, first, _load_operand(code, Block.SECOND, modulus))
    code.store(Block.RESULT, reduce_once(code, first, modulus), MODULUS_SIZE)


def subtract(code: Program) -> None:
    modulus, first = load_modulus_and_input(code)
    difference = code.compare(first, _load_operand(code, Block.SECOND, modulus))
    code.add(difference, difference, modulus, Term.PLUS_IF_NEGATIVE)
    code.store(Block.RESULT, difference, MODULUS_SIZE)


def multiply(code: Program) -> None:
    modulus, first = load_modulus_and_input(code)
    second = _load_operand(code, Block.SECOND, modulus)
    field = field_of(code, modulus)
    # An element times a plain number is a plain number.
    product = field.product(field.element(first).register, second)
    code.store(Block.RESULT, reduce_once(code, product.register, modulus), MODULUS_SIZE)


def exponentiate(code: Program) -> None:
    code.require_at_most(EXPONENT_SIZE, Source.MODULUS_LIMIT, Status.BAD_SIZE)
    with code.when(~job_flag(Flag.PUBLIC_EXPONENT)):
        split_if_masked(code, Block.EXPONENT, EXPONENT_SIZE)
    modulus, value = load_modulus_and_input(code)
    field = field_of(code, modulus)

    secret = Label()
    code.jump(secret, ~job_flag(Flag.PUBLIC_EXPONENT))
    power = public_power(code, value, field, Block.EXPONENT, EXPONENT_SIZE)
    code.store(Block.RESULT, power, MODULUS_SIZE)
    code.exit(Status.OK)

    code.place(secret)
    element = maskable_power(code, field.element(value), Block.EXPONENT, EXPONENT_SIZE)
    code.store(Block.RESULT, element.plain(), MODULUS_SIZE)


def _load_operand(code: Program, block: Block, modulus: Register) -> Register:
    return load_below(code, block, MODULUS_SIZE, modulus, Status.OPERAND_RANGE)
