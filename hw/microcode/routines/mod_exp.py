# SPDX-License-Identifier: MIT
"""MOD_EXP, with a check of its result after Shamir.

The power is computed modulo M c, for c = 2 ** 34 - 1, and again modulo c alone, from a second
reading of the base and the exponent. A fault leaves the two in agreement about once in 2 ** 30.

A word is 8 times 34 bits and 17 times 16. So modulo c, and modulo 2 ** 16 - 1, R is 1 at the length
of whole words, and a long number equals the sum of its words.
"""

from dataclasses import replace
from typing import NamedTuple

from spec.layout import Block, Flag, Status

from ..builder import COUNT_NEGATIVE, Label, Program, Register, job_flag, register
from ..isa import ADDRESS_WORDS, MAX_WORDS, WORD_BITS, Source, Term, length_of
from .field import Element, Field, doubled, reduce_once, require_equal
from .limits import CHECK_BITS
from .masking import MASKED
from .modular import EXPONENT_SIZE, MODULUS_SIZE, field_of, load_modulus_and_input, set_length
from .power import (
    maskable_power,
    public_even_power,
    public_power,
    secret_powers,
    split_if_masked,
    square_and_multiply,
    when_odd,
)

_PUBLIC = job_flag(Flag.PUBLIC_EXPONENT)
_SMALL_MODULUS = 1  # which of the context's two

# c = 3 * 43691 * 131071, so the powers of a square repeat after 2 ** 16 - 1.
_PERIOD_BITS = 16
# An exponent with the same effect on a square: MOD_EXP has no other use for this block.
_SHORT_EXPONENT = Block.PRIVATE_EXPONENT
_SHORT_EXPONENT_BITS = _PERIOD_BITS + 2
_BLINDING_BITS = 32


class _Factor(NamedTuple):
    """A plain number below M, and that times 2 ** CHECK_BITS."""

    value: Register
    shifted: Register


def exponentiate(code: Program) -> None:
    code.require_at_most(EXPONENT_SIZE, Source.MODULUS_LIMIT, Status.BAD_SIZE)
    with code.when(_PUBLIC), code.when(job_flag(Flag.VERIFYING)):
        modulus, value = load_modulus_and_input(code)
        image = public_power(code, value, field_of(code, modulus), Block.EXPONENT, EXPONENT_SIZE)
        code.store(Block.RESULT, image, MODULUS_SIZE)
        code.exit(Status.OK)

    with code.when(~_PUBLIC):
        _store_short_exponent(code)
        split_if_masked(code, Block.EXPONENT, EXPONENT_SIZE)
    small = _small_field(code, CHECK_BITS)
    modulus, value = load_modulus_and_input(code, CHECK_BITS)
    plain_base = _Factor(value, _load_shifted(code, Block.INPUT))
    small_base = _residue(small, plain_base.shifted)
    set_length(code, MODULUS_SIZE, CHECK_BITS)
    field = _extended_field(code, modulus)
    base = field.element(value)

    with code.when(_PUBLIC):
        # The exponent's lowest bit chooses the factor that takes the power out of Montgomery form.
        power, factor = public_even_power(base, Block.EXPONENT, EXPONENT_SIZE), _one(field)
        code.length(length_of(1))
        small_factor = small.variable()
        small_factor.set(small.one.copy())
        with when_odd(code, Block.EXPONENT, EXPONENT_SIZE):
            small_factor.set(small_base.copy())
            set_length(code, MODULUS_SIZE, CHECK_BITS)
            for into, source in zip(factor, plain_base, strict=True):
                code.add(into, source, None)
        _store_product(power, factor, modulus)
        found = _residue(small, power.register) * small_factor
        code.count_set(EXPONENT_SIZE)
        _require_agreement(found, square_and_multiply(code, small_base, Block.EXPONENT))
        code.exit(Status.OK)

    power = maskable_power(code, base, Block.EXPONENT, EXPONENT_SIZE)
    _store_product(power, _one(field), modulus)
    found = _residue(small, power.register)
    _count_short_exponent(code)
    _require_agreement(found, *secret_powers(code, (small_base, _SHORT_EXPONENT)))


def _one(field: Field) -> _Factor:
    field.code.count_set(CHECK_BITS)
    shifted = field.code.power_of_two(field.words)
    return _Factor(field.plain_one(), shifted)


def _extended_field(code: Program, modulus: Register) -> Field:
    def load_raised() -> Register:
        low = code.load_raised(MAX_WORDS, Block.MODULUS, CHECK_BITS)
        return code.add(low, _load_shifted(code, Block.MODULUS, from_count=True), low, Term.MINUS)

    extended = _load_shifted(code, Block.MODULUS)
    code.add(extended, extended, modulus, Term.MINUS)
    return Field(code, 0, extended, MAX_WORDS).derive_r(load_raised)


def _load_shifted(code: Program, block: Block, *, from_count: bool = False) -> Register:
    """A number of the modulus's size times 2 ** CHECK_BITS, and if asked for, times what RAISE
    makes of the count."""
    (code.count_add if from_count else code.count_set)(CHECK_BITS // 16 * 16)
    number = code.load_raised(MAX_WORDS, block, CHECK_BITS)
    for _ in range(CHECK_BITS % 16):
        code.add(number, number, number)
    return number


def _store_product(power: Element, factor: _Factor, modulus: Register) -> None:
    """The product modulo M has no residue to check. But c times what the slot then holds must be
    the product modulo M c with c times the factor. Replaces the field's modulus."""
    field, code = power.field, power.field.code
    set_length(code, MODULUS_SIZE, CHECK_BITS)
    multiple = code.add(field.register(), factor.shifted, factor.value, Term.MINUS)
    expected = power.times_plain(multiple)
    code.set_modulus(field.number, modulus)
    result = reduce_once(code, field.product(power.register, factor.value).register, modulus)
    code.store(Block.RESULT, result, MODULUS_SIZE)
    stored = _load_shifted(code, Block.RESULT)
    require_equal(code, code.add(stored, stored, result, Term.MINUS), expected)


def _require_agreement(found: Element, expected: Element) -> None:
    """`found` still has the long power's R as a factor, which is 1 only if the multiplier works in
    whole words. `expected` may have the wrong sign, so the squares are compared."""
    small, code, again = found.field, found.field.code, Label()
    set_length(code, MODULUS_SIZE, CHECK_BITS)
    code.count_set(Source.RADIX)
    code.length(length_of(1))
    code.place(again)
    code.count_sub(WORD_BITS)
    code.jump(again, ~COUNT_NEGATIVE)
    code.count_add(WORD_BITS)
    expected *= small.element(code.power_of_two(small.words))
    squares = (found * found).register, (expected * expected).register
    require_equal(code, *(reduce_once(code, square, small.modulus) for square in squares))


def _small_field(code: Program, bits: int) -> Field:
    """Modulo 2 ** bits - 1, where an element is its plain number."""
    code.length(length_of(ADDRESS_WORDS))
    field = Field(code, _SMALL_MODULUS, code.constant(ADDRESS_WORDS, 2**bits - 1), ADDRESS_WORDS)
    one = field.plain_one()
    for constant in (field.one, field.r):
        code.add(constant.register, one, None)
    return field


def _residue(small: Field, value: Register) -> Element:
    """Of a number of the current length. Leaves the length at one word."""
    code = small.code
    code.count_set(Source.LENGTH)
    code.length(length_of(MAX_WORDS))
    padded = code.add(register(MAX_WORDS), None, None)
    code.length(Source.COUNT)
    code.add(padded, value, None)
    code.length(length_of(ADDRESS_WORDS))

    parts, half = replace(padded, words=ADDRESS_WORDS), MAX_WORDS // ADDRESS_WORDS // 2

    def sum_of(indices: range) -> Element:
        first, *others = (small.element(parts[index]) for index in indices)
        return sum(others, first)

    low = sum_of(range(half))
    total = small.variable(2 * low.bound)
    total.set(low.copy())
    code.count_sub(length_of(MAX_WORDS // 2) + 1)
    with code.when(~COUNT_NEGATIVE):
        total.set(low + sum_of(range(half, 2 * half)))
    code.length(length_of(1))
    return total * small.one


def _store_short_exponent(code: Program) -> None:
    """It is 0 only if the exponent is, since the base may have no inverse."""
    period = _small_field(code, _PERIOD_BITS)
    # Doublings push out what the host left above the exponent's size, and keep its residue.
    set_length(code, EXPONENT_SIZE, 2)
    exponent = code.load(MAX_WORDS, Block.EXPONENT, EXPONENT_SIZE)
    code.count_add(_PERIOD_BITS)
    limit = code.power_of_two(MAX_WORDS)
    code.count_set(_PERIOD_BITS)
    doubled(code, exponent, limit, exponent)
    code.compare(None, exponent)
    short = _residue(period, exponent).register
    code.add(short, short, period.modulus, Term.PLUS_IF_NEGATIVE)

    code.length(_BLINDING_BITS)
    with code.when(MASKED):
        random = code.load(period.words, Block.RANDOM, _BLINDING_BITS)
        code.count_set(_PERIOD_BITS)
        code.add(short, short, code.load_raised(period.words, Block.RANDOM))
        code.add(short, short, random, Term.MINUS)
    _count_short_exponent(code)
    code.store(_SHORT_EXPONENT, short, None)


def _count_short_exponent(code: Program) -> None:
    code.count_set(_SHORT_EXPONENT_BITS)
    with code.when(MASKED):
        code.count_add(_BLINDING_BITS)
