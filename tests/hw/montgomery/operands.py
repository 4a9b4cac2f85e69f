# SPDX-License-Identifier: MIT
"""The moduli and factors on which every Montgomery multiplier is tried."""

from itertools import product

from report.papers.prime import random_modulus


def awkward(rng, bits, cuts=(16, 17, 34, 68, 272)):
    """Runs of ones and zeros, cut where words, limbs and parts are, make the longest carries."""
    size = rng.choice(cuts)
    pieces = [
        rng.choice([0, 1, 2**size - 1, rng.getrandbits(size)]) for _ in range(bits // size + 1)
    ]
    return sum(piece << n * size for n, piece in enumerate(pieces)) % 2**bits


def cases(rng, bits, randoms=8):
    """(x, y, M), with M of exactly `bits` bits and both factors below it."""
    just_under, just_over = 2**bits - 1, 2 ** (bits - 1) + 1
    for m in (just_under, just_over, random_modulus(rng, bits)):
        all_ones = 2 ** (bits - 1) - 1
        for x, y in product((0, 1, m - 1, all_ones), repeat=2):
            yield x, y, m
    for _ in range(randoms):
        m = random_modulus(rng, bits)
        yield rng.randrange(m), rng.randrange(m), m
        m = awkward(rng, bits) | 2 ** (bits - 1) | 1
        yield awkward(rng, bits) % m, awkward(rng, bits) % m, m
    if bits > 3:
        yield z_equals_m(bits)


def z_equals_m(bits):
    """Where x y = M, the quotient is R - 1 and the unreduced product is M itself."""
    y = (2**bits - 1) // 3 - 1 | 1
    return 3, y, 3 * y
