# SPDX-License-Identifier: MIT
"""For each operation, jobs with the same public sizes: random secrets first, then extreme ones."""

import functools
import random
from dataclasses import replace

from hw.prime.cases import ed25519_base_mul, masked, poly_mul, x25519
from model.reference import BinaryCurve, RsaKey, gf2m_mul, named_curve, rsa_key
from spec.layout import Block, Curve, Opcode
from support import jobs, mlkem_jobs

# Sizes are small, but some of each kind take more than one of the multiplier's words.
MODULUS = 2**521 - 1
EXPONENT_BITS = 24
BINARY_OPCODES = {
    Opcode.POINT_MUL: Opcode.BINARY_POINT_MUL,
    Opcode.ECDSA_SIGN: Opcode.BINARY_ECDSA_SIGN,
}


def scalars(n):
    top_bit = 1 << n.bit_length() - 1
    return [random.Random(n).randrange(1, n), 1, n - 1, top_bit, top_bit - 1]


def operand_pairs(limit):
    rng = random.Random(limit)
    drawn = rng.randrange(limit), rng.randrange(limit)
    return [drawn, (0, 0), (limit - 1, limit - 1), (0, limit - 1), (limit - 1, 1)]


def arithmetic(opcode):
    return [jobs.arithmetic(opcode, a, b, MODULUS) for a, b in operand_pairs(MODULUS)]


def powers():
    pairs = zip(operand_pairs(MODULUS), operand_pairs(2**EXPONENT_BITS), strict=True)
    return [jobs.power(base, e, MODULUS, EXPONENT_BITS) for (_, base), (e, _) in pairs]


def public_powers():
    """RSA encryption: only the base is secret."""
    return [jobs.power(base, 65537, MODULUS, 17, True) for base in (MODULUS // 3, 0, MODULUS - 1)]


@functools.cache
def _rsa_keys(bits):
    rng = random.Random(bits)
    return rsa_key(rng, bits, bits), rsa_key(rng, bits, bits)


def rsa(crt, prime_bits=64):
    key, other = _rsa_keys(prime_bits)
    # Every exponent maps 1 to 1, so the result passes its check whatever they are.
    shortest = replace(key, d=1, dp=1, dq=1)
    longest = replace(key, d=key.n - 2, dp=key.p - 2, dq=key.q - 2)
    inputs = [(key, key.n // 3), (shortest, 1), (other, other.n - 1), (longest, 1)]
    inputs += [(RsaKey.from_primes(key.q, key.p), key.p), (key, 0)]
    return [jobs.rsa(*pair, crt) for pair in inputs]


def on_its_engine(curve, case):
    if not isinstance(curve, BinaryCurve):
        return case
    sizes = [curve.field_bits, *case.job.sizes[1:]]
    return replace(case, job=replace(case.job, opcode=BINARY_OPCODES[case.job.opcode], sizes=sizes))


def multiples(name, cofactor=False, base=False):
    """Whether the point is the base point is public, and may choose the method."""
    curve = named_curve(name)
    points = [curve.g if base else curve.mul(index + 2, curve.g) for index in range(5)]
    pairs = zip(scalars(curve.n), points, strict=True)
    return [on_its_engine(curve, jobs.point_mul(curve, *pair, cofactor)) for pair in pairs]


def signatures(name):
    curve = named_curve(name)
    nonces = scalars(curve.n)
    triples = zip(nonces[1:] + nonces[:1], nonces, (12345, 0, curve.n, 1, 2**100), strict=True)
    return [on_its_engine(curve, jobs.sign(curve, *triple)) for triple in triples]


def held(cases, curve=Curve.P_256):
    return [case.held(curve) for case in cases]


SCALARS_25519 = (random.Random(1).getrandbits(256), 0, 2**256 - 1)


def mlkem_keys(size):
    """Only z varies, since the matrix comes of d. test_mlkem.py varies that."""
    seeds = (bytes(range(32)) + bytes([z]) * 31 + b"\x80" for z in (0x5A, 0, 0xFF))
    return [mlkem_jobs.keygen(size, seed) for seed in seeds]


def encapsulations(size):
    _, ek, m, _ = mlkem_jobs.exchange(size, random.Random(size))
    return [mlkem_jobs.encaps(size, ek, message) for message in (m, bytes(32), b"\xff" * 32)]


def decapsulations(size):
    """The first is accepted and the others are rejected."""
    dk, ek, _, c = mlkem_jobs.exchange(size, random.Random(size))
    extremes = [mlkem_jobs.private_key(b * (len(ek) - 32), ek, b * 32) for b in (b"\0", b"\xff")]
    return [mlkem_jobs.decaps(size, key, c) for key in (dk, *extremes)]


def field_products():
    polynomial = named_curve("K-163").p
    cases = []
    for a, b in operand_pairs(2**163):
        job = replace(poly_mul(a, b, polynomial).job, opcode=Opcode.FIELD_MUL)
        cases.append(jobs.Case(job, results={Block.RESULT: gf2m_mul(a, b, polynomial)}))
    return cases


def polynomial_products():
    return [poly_mul(a, b, 2**283 + 0x10A1) for a, b in operand_pairs(2**283)]


def with_masks(cases):
    """The randomness is secret too, and as extreme."""
    rng = random.Random(2)
    masks = [rng.getrandbits(1024), 0, 2**1024 - 1, *(rng.getrandbits(1024) for _ in cases)]
    return [_masked(case, mask) for case, mask in zip(cases, masks, strict=False)]


def _masked(case, mask):
    if case.job.opcode != Opcode.BINARY_POINT_MUL:
        return masked(case, mask)
    as_prime = masked(replace(case, job=replace(case.job, opcode=Opcode.POINT_MUL)), mask)
    return replace(as_prime, job=replace(as_prime.job, opcode=case.job.opcode))


# Those that take the flag MASKED.
PRIME_KEYS = {
    "mod-exp": powers,
    "rsa": lambda: rsa(crt=False),
    "rsa-crt": lambda: rsa(crt=True),
    "point-mul": lambda: multiples("secp112r1"),
    "cofactor-mul": lambda: multiples("secp112r2", cofactor=True),
    "sign": lambda: signatures("secp112r1"),
    "x25519": lambda: [x25519(k, 10) for k in SCALARS_25519],
    "x25519-key": lambda: [x25519(k, 9) for k in SCALARS_25519],
    "ed25519": lambda: [ed25519_base_mul(k, k ^ 1) for k in SCALARS_25519],
}
BINARY_KEYS = {
    "binary-mul": lambda: multiples("K-163"),
    "binary-cofactor-mul": lambda: multiples("B-163", cofactor=True),
    "binary-sign": lambda: signatures("B-163"),
}
HELD_KEYS = {
    "held-mul": lambda: held(multiples("P-256")),
    "held-base-mul": lambda: held(multiples("P-256", base=True)),
    "held-sign": lambda: held(signatures("P-256")),
}
FULL_SIZE_KEYS = {
    "p384-mul": lambda: held(multiples("P-384"), Curve.P_384),
    "p521-sign": lambda: held(signatures("P-521"), Curve.P_521),
    "rsa2048-crt": lambda: rsa(crt=True, prime_bits=1024),
}


def _both_ways(makers):
    both = {f"{name}-masked": lambda make=make: with_masks(make()) for name, make in makers.items()}
    return makers | both


PRIME = {
    "mod-mul": lambda: arithmetic(Opcode.MOD_MUL),
    "mod-add": lambda: arithmetic(Opcode.MOD_ADD),
    "mod-sub": lambda: arithmetic(Opcode.MOD_SUB),
    "poly-mul": polynomial_products,
    "public-exp": public_powers,
    **_both_ways(PRIME_KEYS),
}
BINARY = {"field-mul": field_products, **_both_ways(BINARY_KEYS)}
HELD = _both_ways(HELD_KEYS)
FULL_SIZE = _both_ways(FULL_SIZE_KEYS)
MLKEM = {
    f"mlkem{size}-{name}": functools.partial(make, size)
    for size in (512, 768, 1024)
    for name, make in {
        "keygen": mlkem_keys,
        "encap": encapsulations,
        "decap": decapsulations,
    }.items()
}


@functools.cache
def cases_of(operation):
    return (PRIME | BINARY | HELD | FULL_SIZE | MLKEM)[operation]()
