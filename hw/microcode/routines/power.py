# SPDX-License-Identifier: MIT
"""Exponentiation. Where a function takes two bases, they run side by side, one on each digit."""

from collections.abc import Iterator
from contextlib import contextmanager

from spec.layout import Block, Flag, Status

from ..builder import (
    BIT_SET,
    COUNT_NEGATIVE,
    HELD_CURVE,
    Index,
    Label,
    Program,
    Register,
    Test,
    job_flag,
)
from ..isa import Lookup, Source
from .field import Element, Field
from .limits import BLINDING_BITS
from .masking import MASKED, split_exponent

_LOOKUPS = {1: Lookup.BIT, 3: Lookup.THREE_BITS, 4: Lookup.FOUR_BITS}
_SCRATCH = (Block.SCRATCH_0, Block.SCRATCH_1)


def public_power(
    code: Program, value: Register, field: Field, exponent: Block, size: Source
) -> Register:
    """From and to a plain number below M, in a time that depends on the exponent.

    The last product is with a plain factor, which saves one to leave Montgomery form.
    """
    square = public_even_power(field.element(value), exponent, size)
    factor = field.plain_one()
    with when_odd(code, exponent, size):
        code.add(factor, value, None)
    return square.times_plain(factor)


def public_even_power(base: Element, exponent: Block, size: Source) -> Element:
    """To the exponent without its lowest bit."""
    code = base.field.code
    code.count_set(size)
    code.count_sub(1)
    half = square_and_multiply(code, base, exponent, offset=1)
    return half * half


@contextmanager
def when_odd(code: Program, exponent: Block, size: Source) -> Iterator[None]:
    code.count_set(0)
    code.shift_in(0, exponent)
    code.count_sub(size)
    with code.when(COUNT_NEGATIVE), code.when(BIT_SET):
        yield


def square_and_multiply(code: Program, base: Element, exponent: Block, offset: int = 0) -> Element:
    """To the power of `count` bits of the block, from `offset` up."""
    power = base.field.variable()
    found, done = Label(), Label()
    with code.count_down():
        code.shift_in(0, exponent, offset=offset)
        code.jump(found, BIT_SET)
    power.set(base.field.computed_one())
    code.jump(done)

    code.place(found)
    power.set(base.copy())
    with code.count_down():
        power.set(power * power)
        code.shift_in(0, exponent, offset=offset)
        with code.when(BIT_SET):
            power.set(power * base)
    code.place(done)
    return power


def require_prime(field: Field, block: Block, size: Source) -> None:
    """Fermat's test to the base 3, unless the modulus is known to be prime."""
    code = field.code
    with code.when(~HELD_CURVE), code.when(~job_flag(Flag.KNOWN_PRIMES)):
        code.exit(Status.CHECK_FAILED, ~code.call(_passes_fermat, field, block, size))


def _passes_fermat(field: Field, block: Block, size: Source) -> Test:
    three = field.one.twice_plus(field.one) * field.one
    field.code.count_set(size)
    return (square_and_multiply(field.code, three, block) - three).is_zero()


def secret_powers(
    code: Program, *pairs: tuple[Element, Block], window: int = 3, words: int = 0
) -> list[Element]:
    """Each base to its exponent of `count` bits, by fixed windows, in a time set by the count.

    The tables may fill half of a context, with entries of `words` words if that is given.
    """
    tables = [_table_of_powers(base, window, words) for base, _ in pairs]
    powers = [base.field.variable() for base, _ in pairs]
    for power in powers:
        power.set(power.field.one.copy())

    def take_window(bits: int) -> None:
        """Of which the count is the lowest."""
        for digit, (_, exponent) in enumerate(pairs):
            code.shift_in(digit, exponent, bits, offset=bits - 1, step=-1)
        for _ in range(bits):
            for power in powers:
                power.set(power * power)
        for digit, (power, table) in enumerate(zip(powers, tables, strict=True)):
            power.set(power * table[Index(_LOOKUPS[bits], digit)])

    whole_window, rest = Label(), Label()
    code.drain()
    code.place(whole_window)
    code.count_sub(window)
    code.jump(rest, COUNT_NEGATIVE)
    take_window(window)
    code.jump(whole_window)

    code.place(rest)
    code.count_add(window)
    with code.count_down():
        take_window(1)
    return powers


def split_if_masked(code: Program, exponent: Block, size: Source) -> None:
    """Must precede `maskable_power`. Changes the length."""
    with code.when(MASKED):
        code.length_of_longer(size, BLINDING_BITS + 1)
        split_exponent(code, exponent, size, code.max_words)


def maskable_power(code: Program, base: Element, exponent: Block, size: Source) -> Element:
    """base ** e for a secret e; in a masked job as (base ** r) ** q * base ** s."""
    field = base.field
    field.one.set(field.computed_one())
    raised, rest = field.variable(), field.variable()
    raised.set(base.copy())
    with code.when(MASKED):
        factors = field.variable(entries=2)
        factors[0].set(field.one.copy())
        factors[1].set(raised.copy())
        for power in (raised, rest):
            power.set(field.one.copy())
        code.count_set(BLINDING_BITS)
        with code.count_down():
            for digit, power in enumerate((raised, rest)):
                code.shift_in(digit, _SCRATCH[digit])
                power.set(power * power * factors[Index(Lookup.BIT, digit)])

    code.count_set(size)
    [power] = secret_powers(code, (raised, exponent))
    with code.when(MASKED):
        power.set(power * rest)
    return power


def _table_of_powers(base: Element, window: int, words: int) -> Element:
    table = base.field.variable(entries=1 << window, words=words)
    table[0].set(base.field.one.copy())
    table[1].set(base.copy())
    for n in range(2, 1 << window):
        table[n].set(table[n // 2] * table[n - n // 2])
    return table
