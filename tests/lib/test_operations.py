# SPDX-License-Identifier: MIT
"""Modular arithmetic through the library and the RTL, against Python's integers."""

import itertools
import operator
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.binding import Device, encode

WORD_BITS = 272
HEADROOM_BITS = 16
MAX_BITS = 4096

# The longest modulus for each number of words, and the shortest that needs one more.
WORD_BOUNDARIES = [
    words * WORD_BITS - HEADROOM_BITS + extra for words in range(1, 16) for extra in (0, 1)
]
# Around the device's 16-bit limbs, the bus's 32-bit words and the multiplier's own width.
SHORT_SIZES = [2, 3, 15, 16, 17, 31, 32, 33, 68, 136, 255, 271, 272, 273]
SIZES = sorted([*SHORT_SIZES, *WORD_BOUNDARIES, 1024, 2048, MAX_BITS - 1, MAX_BITS])

OPERATIONS = {"mod_mul": operator.mul, "mod_add": operator.add, "mod_sub": operator.sub}


@pytest.fixture(scope="module")
def device():
    with Device("sim:prime") as opened:
        yield opened


def random_modulus(rng, bits):
    return rng.getrandbits(bits) | 1 << (bits - 1) | 1


def extreme_moduli(bits):
    """Just under and just over a power of two: the longest carries, and the longest borrows."""
    return [2**bits - 1, 2 ** (bits - 1) + 1]


def check_arithmetic(device, cases):
    """Each case is (operation, a, b, modulus)."""
    results = device.batch(getattr(device.submit, name)(a, b, m) for name, a, b, m in cases)
    for (name, a, b, m), result in zip(cases, results, strict=True):
        assert result == OPERATIONS[name](a, b) % m, f"{name}({a:#x}, {b:#x}, {m:#x})"


def check_powers(device, cases, public):
    """Each case is (base, exponent, modulus)."""
    results = device.batch(device.submit.mod_exp(*case, public=public) for case in cases)
    for (base, exponent, m), result in zip(cases, results, strict=True):
        value = int.from_bytes(encode(exponent), "big")
        assert result == pow(base, value, m), f"mod_exp({base:#x}, {value:#x}, {m:#x})"


@pytest.mark.parametrize("bits", SIZES)
def test_arithmetic_is_right_at_each_size(device, bits):
    rng = random.Random(bits)
    cases = []
    for m in [*extreme_moduli(bits), random_modulus(rng, bits)]:
        cases += [
            ("mod_mul", m - 1, m - 1, m),
            ("mod_mul", rng.randrange(m), rng.randrange(m), m),
            ("mod_add", m - 1, rng.choice([1, m - 1]), m),
            ("mod_sub", 0, rng.choice([1, m - 1]), m),
        ]
    check_arithmetic(device, cases)


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("m", [3, 2**16 + 1, 2**256 - 189, 2**528 - 1], ids=int.bit_length)
def test_arithmetic_is_right_on_every_pair_of_edge_values(device, name, m):
    edges = sorted({0, 1, 2, m // 2, m // 2 + 1, m - 1})
    check_arithmetic(device, [(name, a, b, m) for a, b in itertools.product(edges, repeat=2)])


@pytest.mark.parametrize("name", OPERATIONS)
def test_words_of_all_ones_and_all_zeros(device, name):
    def from_words(pattern):
        return sum((2**WORD_BITS - 1) << WORD_BITS * i for i in range(3) if pattern >> i & 1)

    cases = []
    for pattern in range(8):
        m = from_words(pattern) | 1 << 3 * WORD_BITS | 1
        cases += [
            (name, from_words(a), from_words(b), m) for a, b in [(7, 7), (5, 2), (pattern, 6)]
        ]
    check_arithmetic(device, cases)


def test_a_product_that_is_a_multiple_of_the_modulus_gives_zero(device):
    # Lazy reduction may hold this zero as the modulus itself.
    factors = [(3, 5), (2**127 - 1, 2**128 + 1), (2**521 - 1, 2**607 - 1)]
    check_arithmetic(device, [("mod_mul", a, b, a * b) for a, b in factors])
    for public in (False, True):
        check_powers(device, [(a, 5, a**2) for a, _ in factors], public)


def test_leading_zero_bytes_do_not_count(device):
    a, b, m = (encode(value, 600) for value in (12345, 54321, 65537))
    with device.expect_jobs(1):
        assert device.mod_mul(a, b, m) == 12345 * 54321 % 65537


@st.composite
def operands(draw, max_bits):
    """Draw (a, b, modulus), favouring boundary sizes and long runs of equal bits."""
    boundaries = st.sampled_from([bits for bits in SIZES if bits <= max_bits])
    bits = draw(boundaries | st.integers(2, max_bits))
    runs = st.lists(st.integers(0, bits), max_size=6).map(
        lambda ends: sum((-1) ** i * 2**end for i, end in enumerate(ends)) % 2**bits
    )
    uniform = st.integers(0, 2**32).map(lambda seed: random.Random(seed).getrandbits(bits))
    numbers = runs | uniform
    m = draw(numbers) | 1 << (bits - 1) | 1
    return draw(numbers) % m, draw(numbers) % m, m


@settings(max_examples=80)
@given(numbers=operands(MAX_BITS))
def test_arithmetic_is_right_on_drawn_operands(device, numbers):
    check_arithmetic(device, [(name, *numbers) for name in OPERATIONS])


@settings(max_examples=40)
@given(numbers=operands(801), exponent=st.integers(0, 2**96), public=st.booleans())
def test_powers_are_right_on_drawn_operands(device, numbers, exponent, public):
    base, _, m = numbers
    check_powers(device, [(base, exponent, m)], public)


@pytest.mark.parametrize("bits", SIZES)
def test_powers_are_right_at_each_size(device, bits):
    rng = random.Random(bits)
    for public, m in zip((False, True), rng.sample(extreme_moduli(bits), 2), strict=True):
        check_powers(device, [(rng.randrange(m), rng.randrange(128, 256), m)], public)


@pytest.mark.parametrize("public", [False, True], ids=["secret", "public"])
def test_powers_are_right_for_every_short_length_of_exponent(device, public):
    # Every residue modulo 12 comes up, so windows of 2, 3 and 4 bits end at every offset.
    rng = random.Random(12)
    m = random_modulus(rng, 200)
    exponents = [e for n in range(1, 37) for e in (2**n - 1, rng.getrandbits(n) | 1 << (n - 1))]
    check_powers(device, [(rng.randrange(m), exponent, m) for exponent in exponents], public)


@pytest.mark.parametrize("public", [False, True], ids=["secret", "public"])
def test_powers_are_right_on_edge_bases_and_exponents(device, public):
    m = 2**255 - 19
    exponents = [b"", b"\0", 1, 2, 3, 65537, 2**32, encode(1, 9)]
    check_powers(device, list(itertools.product([0, 1, 2, m - 1], exponents, [m])), public)


@pytest.mark.parametrize("public", [False, True], ids=["secret", "public"])
def test_a_short_modulus_takes_the_longest_exponent(device, public):
    rng = random.Random(1)
    m = random_modulus(rng, 61)
    check_powers(device, [(rng.randrange(m), random_modulus(rng, MAX_BITS), m)], public)


def test_a_public_exponent_is_quicker(device):
    jobs = []
    for public in (False, True):
        jobs.append(device.submit.mod_exp(3, encode(65537, 16), 2**255 - 19, public))
        assert jobs[-1].wait() == pow(3, 65537, 2**255 - 19)
    assert jobs[1].cycles < jobs[0].cycles / 2


@pytest.mark.parametrize("name", [*OPERATIONS, "mod_exp"])
@pytest.mark.parametrize("m", [65521, 2**256 - 189, 2**1072 + 1], ids=int.bit_length)
def test_an_operand_that_is_not_below_the_modulus_is_refused(device, name, m):
    for value in (m, m + 1, 2 ** m.bit_length() - 1):
        with device.expect_refusal("OPERAND_RANGE"):
            getattr(device, name)(value, 1, m)
        if name != "mod_exp":
            with device.expect_refusal("OPERAND_RANGE"):
                getattr(device, name)(1, value, m)
