# SPDX-License-Identifier: MIT
"""RSA's private operation. A result is stored only if the public exponent takes it back."""

from spec.layout import Block, Status

from ..builder import COUNT_NEGATIVE, Amount, Label, Program, Register, register
from ..isa import Source, Term, length_of
from . import limits
from .field import Element, Field, load_below, load_modulus, reduce_once, require_stored
from .limits import BLINDING_BITS
from .masking import MASKED, blinded_exponent
from .modular import EXPONENT_SIZE, MODULUS_SIZE, field_of, load_modulus_and_input
from .power import maskable_power, public_power, secret_powers, split_if_masked

_D_SIZE = Source.SIZE2
_P_SIZE = Source.SIZE2
_Q_SIZE = Source.SIZE3


def private(code: Program) -> None:
    for size in (EXPONENT_SIZE, _D_SIZE):
        code.require_at_most(size, Source.MODULUS_LIMIT, Status.BAD_SIZE)
    split_if_masked(code, Block.PRIVATE_EXPONENT, _D_SIZE)
    modulus, value = load_modulus_and_input(code)
    field = field_of(code, modulus)
    root = maskable_power(code, field.element(value), Block.PRIVATE_EXPONENT, _D_SIZE)
    _release(code, field, root.plain())


def private_crt(code: Program) -> None:
    code.require_at_most(EXPONENT_SIZE, Source.MODULUS_LIMIT, Status.BAD_SIZE)
    for size in (_P_SIZE, _Q_SIZE):
        code.require_at_most(size, limits.prime_bits(code.max_words), Status.BAD_SIZE)
        code.require_at_most(size, MODULUS_SIZE, Status.BAD_SIZE)
    modulus, value = load_modulus_and_input(code)

    value_p = _residue(code, 0, Block.CRT_P, _P_SIZE, value)
    value_q = _residue(code, 1, Block.CRT_Q, _Q_SIZE, value)
    with code.when(MASKED):
        code.length(limits.prime_bits(code.max_words) + BLINDING_BITS)
        _blind_exponent(code, 0, Block.CRT_DP, Block.CRT_P, _P_SIZE)
        _blind_exponent(code, 1, Block.CRT_DQ, Block.CRT_Q, _Q_SIZE)
        code.length_of_longer(_P_SIZE, _Q_SIZE)
    root_p, root_q = _roots(code, value_p, value_q)

    # Garner: the root is low + q * high, with low = root_q and high = (root_p - low) / q mod p.
    code.length(MODULUS_SIZE)
    low, high = (code.add(register(code.max_words), None, None) for _ in range(2))
    code.length_of_longer(_P_SIZE, _Q_SIZE)
    root_q.plain(into=low)
    p = root_p.field.prepare_subtraction()
    q_inverse = code.load(p.words, Block.CRT_QINV, _P_SIZE)
    quotient = p.product((root_p - p.element(low)).register, q_inverse)
    reduce_once(code, quotient.register, p.modulus, into=high)

    code.length(MODULUS_SIZE)
    n = field_of(code, modulus)
    root = n.element(root_q.field.modulus) * n.element(high) + n.element(low)
    _release(code, n, root.plain())


def _roots(code: Program, value_p: Element, value_q: Element) -> tuple[Element, Element]:
    """Overwrites the values. Short primes leave room for the tables of a wider window."""

    def exponentiate(window: int, words: int) -> None:
        code.count_set(Source.LENGTH)
        with code.when(MASKED):
            code.count_add(BLINDING_BITS)
        pairs = (value_p, Block.CRT_DP), (value_q, Block.CRT_DQ)
        roots = secret_powers(code, *pairs, window=window, words=words)
        for (value, _), root in zip(pairs, roots, strict=True):
            value.set(root.copy())

    done, short_words = Label(), limits.prime_words(code.max_words) // 2
    code.count_set(length_of(short_words))
    code.count_sub(Source.LENGTH)
    with code.when(~COUNT_NEGATIVE):
        exponentiate(4, short_words)
        code.jump(done)
    exponentiate(3, limits.prime_words(code.max_words))
    code.place(done)
    return value_p, value_q


def _residue(code: Program, number: int, block: Block, size: Source, value: Register) -> Element:
    """`value` modulo one prime. Leaves the length at that of the longer prime."""
    # One multiplication at the modulus's length shortens the value, and divides it by that R.
    code.length(MODULUS_SIZE)
    prime = load_modulus(code, code.max_words, block, size)
    field = Field(code, number, prime, limits.prime_words(code.max_words))
    code.count_set(0)
    one = code.power_of_two(code.max_words)
    shortened = code.multiply(register(code.max_words), value, one, number)

    code.length_of_longer(_P_SIZE, _Q_SIZE)
    field.derive_constants(size)

    def count_long_radix(short_length: Amount) -> None:
        code.length(MODULUS_SIZE)
        code.count_set(Source.RADIX_SIXTEENTH)
        code.length(short_length)

    code.for_longer(_P_SIZE, _Q_SIZE, count_long_radix)
    return field.power_of_65536() * field.element(shortened)


def _blind_exponent(code: Program, number: int, block: Block, prime: Block, size: Source) -> None:
    """Adds a random multiple of the prime less one."""
    period = code.load(code.max_words, prime, size)
    code.add(period, period, code.constant(period.words, 1), Term.MINUS)
    code.for_longer(_P_SIZE, _Q_SIZE, code.count_set)
    exponent = blinded_exponent(code, code.load(period.words, block, None), period, number)
    code.for_longer(_P_SIZE, _Q_SIZE, code.count_set)
    code.count_add(BLINDING_BITS)
    code.store(block, exponent, None)


def _release(code: Program, field: Field, root: Register) -> None:
    code.store(Block.RESULT, root, MODULUS_SIZE)
    code.call(_check_result, code, field)


def _check_result(code: Program, field: Field) -> None:
    """The check is on what the slot holds, whose parity guards it from there on."""
    stored = load_below(code, Block.RESULT, MODULUS_SIZE, field.modulus, Status.CHECK_FAILED)
    image = public_power(code, stored, field, Block.EXPONENT, EXPONENT_SIZE)
    require_stored(code, Block.INPUT, image, MODULUS_SIZE)
