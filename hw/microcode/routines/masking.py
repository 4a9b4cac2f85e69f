# SPDX-License-Identifier: MIT
"""What the flag MASKED adds: secrets are mixed with the host's RANDOM before they are used.

A random factor comes from the low bits of RANDOM, and each blinding number from its top bits.
"""

from collections.abc import Callable
from dataclasses import replace

from spec.layout import BLOCK_BYTES, Block, Flag

from ..builder import COUNT_NEGATIVE, Amount, Index, Label, Program, Register, job_flag, register
from ..isa import ADDRESS_WORDS, Lookup, Term, words_for
from .field import Element, Field
from .limits import BLINDING_BITS, LONG_BLINDING_BITS

MASKED = job_flag(Flag.MASKED)

_NEWEST_BIT = Index(Lookup.BIT)
_RANDOM_BITS = 8 * BLOCK_BYTES


def random_factor(field: Field, size: Amount) -> Element:
    """An element that is random but not zero if the job is masked, and otherwise 1."""
    code, factor = field.code, field.variable()
    factor.set(field.one.copy())
    with code.when(MASKED):
        drawn = field.element(code.load(field.words, Block.RANDOM, size))
        drawn.is_zero()
        factor.set(drawn.plus_if_equal(field.one) * field.one)
    return factor


def store_random_share(
    code: Program, block: Block, size: Amount, restore_length: Callable[[], None]
) -> None:
    """From the upper half of RANDOM, which the random factors do not reach."""
    code.length(_RANDOM_BITS)
    random = code.load(words_for(_RANDOM_BITS), Block.RANDOM, _RANDOM_BITS)
    restore_length()
    code.store(block, replace(random, words=ADDRESS_WORDS)[1], size)


def blinded_exponent(code: Program, secret: Register, period: Register, number: int) -> Register:
    """secret + r * period, for the job's blinding number r = 0 or 1. The length must hold that."""
    code.count_set(BLINDING_BITS)
    return _blinded(code, secret, period, _RANDOM_BITS - (number + 1) * BLINDING_BITS)


def count_scalar_blinding(code: Program, order_size: Amount) -> None:
    """Sets the count to the bits of a scalar's blinding number."""
    code.count_set(2 * BLINDING_BITS)
    code.count_sub(order_size)
    short, done = Label(), Label()
    code.jump(short, ~COUNT_NEGATIVE)
    code.count_set(LONG_BLINDING_BITS)
    code.jump(done)
    code.place(short)
    code.count_set(BLINDING_BITS)
    code.place(done)


def blinded_scalar(
    code: Program, secret: Register, period: Register, order_size: Amount
) -> Register:
    count_scalar_blinding(code, order_size)
    return _blinded(code, secret, period, _RANDOM_BITS - LONG_BLINDING_BITS)


def split_exponent(code: Program, block: Block, size: Amount, words: int) -> None:
    """Writes the exponent e as q * r + s, for a random r: q replaces it, r and s go to the scratch
    blocks. This needs no group order. The length must hold e, and BLINDING_BITS + 1 bits."""
    bit = register(words, entries=2)
    code.add(bit[0], None, None)
    code.add(bit[1], code.constant(words, 1), None)
    code.count_set(BLINDING_BITS)
    divisor = _times_random(code, bit, _RANDOM_BITS - BLINDING_BITS)
    code.compare(None, divisor)
    code.add(divisor, divisor, bit[1], Term.PLUS_IF_EQUAL)

    quotient, remainder = (code.add(register(words), None, None) for _ in range(2))
    code.count_set(size)
    with code.count_down():
        code.shift_in(0, block)
        code.add(remainder, remainder, bit[_NEWEST_BIT], double=True)
        code.add(remainder, remainder, divisor, Term.MINUS, flags=True)
        code.add(remainder, remainder, divisor, Term.PLUS_IF_NEGATIVE)
        # The quotient's complement, since the adder can add only when the flag is set.
        code.add(quotient, quotient, bit[1], Term.PLUS_IF_NEGATIVE, double=True)
    code.count_set(size)
    all_ones = code.power_of_two(words)
    code.add(all_ones, all_ones, bit[1], Term.MINUS)
    code.store(block, code.add(quotient, all_ones, quotient, Term.MINUS), size)
    code.store(Block.SCRATCH_0, divisor, BLINDING_BITS)
    code.store(Block.SCRATCH_1, remainder, BLINDING_BITS)


def _blinded(code: Program, secret: Register, period: Register, first_bit: int) -> Register:
    terms = register(period.words, entries=2)
    code.add(terms[0], None, None)
    code.add(terms[1], period, None)
    total = _times_random(code, terms, first_bit)
    return code.add(total, total, secret)


def _times_random(code: Program, terms: Register, first_bit: int) -> Register:
    """terms[1] times `count` bits of RANDOM, where terms[0] is zero."""
    total = code.add(register(terms.words), None, None)
    with code.count_down():
        code.count_add(first_bit)
        code.shift_in(0, Block.RANDOM)
        code.count_sub(first_bit)
        code.add(total, total, terms[_NEWEST_BIT], double=True)
    return total
