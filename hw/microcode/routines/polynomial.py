# SPDX-License-Identifier: MIT
"""Multiplication of polynomials over GF(2), modulo any polynomial with a constant term."""

from spec.layout import Block, Status

from ..builder import BIT_SET, COUNT_NEGATIVE, NEGATIVE, Program, Register, register
from ..isa import Source, Term
from .field import store_computed_twice

_DEGREE = Source.SIZE0


def multiply(code: Program) -> None:
    store_computed_twice(code, Block.RESULT, _DEGREE, _product)


def _product(code: Program) -> Register:
    modulus, top = _load_modulus(code)
    first, second = (_load_operand(code, block, top) for block in (Block.INPUT, Block.SECOND))
    code.set_modulus(0, modulus)

    def product(a: Register, b: Register) -> Register:
        """a * b / R. Factors of lower degree than the modulus give a result of lower degree."""
        return code.multiply(register(code.max_words), a, b, 0, polynomial=True)

    # From x ** (degree - 1) to R * x ** (radix / 16), a bit at a time, and by squaring to R ** 2.
    code.count_set(_DEGREE)
    code.count_sub(1)
    power = code.power_of_two(code.max_words)
    code.count_set(Source.RADIX)
    code.count_add(Source.RADIX_SIXTEENTH)
    code.count_sub(_DEGREE)
    code.count_add(1)
    with code.count_down():
        code.add(register(code.max_words), power, top, Term.MINUS, double=True, flags=True)
        code.add(power, power, modulus, Term.XOR_UNLESS_NEGATIVE, double=True)
    for _ in range(4):
        power = product(power, power)

    return product(product(first, power), second)


def _load_modulus(code: Program) -> tuple[Register, Register]:
    """The modulus and its top term. Exits unless it has a constant term and the stated degree."""
    code.require_at_most(1, _DEGREE, Status.BAD_MODULUS)
    code.count_set(Source.MODULUS_LIMIT)
    code.count_sub(_DEGREE)
    code.count_sub(1)
    code.exit(Status.BAD_SIZE, COUNT_NEGATIVE)
    code.count_set(0)
    code.shift_in(0, Block.MODULUS)
    code.exit(Status.BAD_MODULUS, ~BIT_SET)

    code.length(_DEGREE)
    code.count_set(_DEGREE)
    top = code.power_of_two(code.max_words)
    code.count_add(1)
    modulus = code.load(code.max_words, Block.MODULUS, None)
    rest = code.compare(modulus, top)
    code.exit(Status.BAD_SIZE, NEGATIVE)
    code.compare(rest, top)
    code.exit(Status.BAD_SIZE, ~NEGATIVE)
    return modulus, top


def _load_operand(code: Program, block: Block, top: Register) -> Register:
    operand = code.load(code.max_words, block, _DEGREE)
    code.compare(operand, top)
    code.exit(Status.OPERAND_RANGE, ~NEGATIVE)
    return operand
