# SPDX-License-Identifier: MIT
"""The flag MASKED on the Python model: the same results and path, from different values."""

import random

import pytest

from hw.prime.cases import ed25519_base_mul, masked, sign_finish, x25519
from microcode import comb_table
from microcode.isa import WORD_BITS
from microcode.routines import build_rom
from model import prime_engine
from model.reference import named_curve, rsa_key
from spec.layout import Block, Curve, Status
from support import jobs

ROM = build_rom().instructions
RNG = random.Random(8)
RANDOMS = [0, 2**1024 - 1, RNG.getrandbits(1024), RNG.getrandbits(1024)]
P256, P521 = named_curve("P-256"), named_curve("P-521")
KEY = rsa_key(RNG, 300, 280)

CASES = {
    "power": jobs.power(3**200, 7**110, 2**521 - 1, 320),
    "short power": jobs.power(3**200, 5, 2**521 - 1, 3),
    "rsa": jobs.rsa(KEY, 5**200, crt=False),
    "rsa-crt": jobs.rsa(KEY, 5**200),
    "point": jobs.point_mul(P256, 3**150, P256.g),
    "point 521": jobs.point_mul(P521, P521.n - 1, P521.g),
    "sign": jobs.sign(P256, 3**150, 5**100, 7**90),
    "comb": jobs.sign(P256, 3**150, 5**100, 7**90).held(Curve.P_256),
    "sign 521": jobs.sign(P521, 1, P521.n - 1, 0),
    "x25519": x25519(3**150, 10),
    "x25519 key": x25519(3**150, 9),
    "ed25519": ed25519_base_mul(3**150, 5**100),
    "binary sign": sign_finish(163, named_curve("B-163").n, 11**40, 3**100, 5**60, 7**50),
}


def run(case, radix=prime_engine.whole_words):
    outcome = prime_engine.run(ROM, case.job, radix)
    case.check(outcome)
    return outcome


@pytest.mark.parametrize("name", CASES)
def test_randomness_changes_neither_result_nor_path(name):
    assert len({tuple(run(masked(CASES[name], r)).path) for r in RANDOMS[:2]}) == 1
    run(masked(CASES[name], RANDOMS[2]), prime_engine.smallest_radix)


def test_the_secrets_that_are_scanned_are_blinded():
    first, second = RANDOMS[2] >> 896, RANDOMS[2] >> 768 & 2**128 - 1
    for name, block, bits, expected in (
        ("rsa-crt", Block.CRT_DP, 3072, KEY.dp + first * (KEY.p - 1)),
        ("rsa-crt", Block.CRT_DQ, 3072, KEY.dq + second * (KEY.q - 1)),
        ("rsa", Block.PRIVATE_EXPONENT, 4096, KEY.d // first),
        ("power", Block.EXPONENT, 4096, 7**110 // first),
    ):
        assert run(masked(CASES[name], RANDOMS[2])).result(block, bits) == expected


@pytest.mark.parametrize(
    ("name", "scalar", "order", "bits"),
    [("sign", 5**100, P256.n, 128), ("point 521", P521.n - 1, P521.n, 288)],
)
def test_a_scalar_is_blinded_past_the_runs_in_its_order(name, scalar, order, bits):
    blinded = scalar + (RANDOMS[2] >> 1024 - 288) % 2**bits * order
    written = {word for _, word in run(masked(CASES[name], RANDOMS[2])).writes}
    assert {blinded >> low & 2**WORD_BITS - 1 for low in range(0, 816, WORD_BITS)} <= written


def test_the_comb_sees_only_random_shares_of_a_scalar():
    k, first = 5**100, (RANDOMS[2] >> 544) % 2**256 % P256.n
    second = (k - 2 ** (comb_table.ROUNDS - 1) * first) % P256.n
    written = {word for _, word in run(masked(CASES["comb"], RANDOMS[2])).writes}

    def is_scanned(scalar):
        return 2**comb_table.BITS + (scalar if scalar % 2 else scalar + P256.n) in written

    assert [is_scanned(scalar) for scalar in (first, second, k)] == [True, True, False]


@pytest.mark.parametrize("name", ["point", "comb", "x25519"])
def test_randomness_changes_the_values_computed(name):
    first, second = (
        {word for _, word in run(masked(CASES[name], r)).writes if word >> 64} for r in RANDOMS[2:]
    )
    # What both runs compute is the constants, the checks and the conversions.
    assert len(first & second) < 0.35 * len(first)


@pytest.mark.parametrize("name", ["sign", "binary sign"])
def test_the_nonce_is_inverted_under_a_mask(name):
    def inverted_last(randomness):
        values = []

        def inverse(value, modulus):
            values.append(value % modulus)
            return prime_engine.largest_inverse(value, modulus)

        prime_engine.run(ROM, masked(CASES[name], randomness).job, inverse=inverse)
        return values[-1]

    assert inverted_last(RANDOMS[2]) != inverted_last(RANDOMS[3])


@pytest.mark.slow
def test_the_longest_exponents_can_be_masked():
    run(masked(jobs.power(3**60, 2**4096 - 1, 2**127 - 1, 4096), RANDOMS[2]))
    key = rsa_key(random.Random(9), 2160, 40)
    run(masked(jobs.rsa(key, 5**900), RANDOMS[1]))


@pytest.mark.slow
def test_masking_survives_points_outside_the_subgroup_and_zero_factors():
    for curve in jobs.tiny_curves():
        points = [(x, y) for x in range(curve.p) for y in range(curve.p) if curve.contains((x, y))]
        for index, point in enumerate(points[::3]):
            bits = RANDOMS[2] >> 896 << 896 | curve.p * (index % 2)
            for cofactor in (False, True):
                run(masked(jobs.point_mul(curve, curve.n - 1, point, cofactor), bits))


def test_a_masked_multiple_needs_the_size_of_the_cofactor():
    case = masked(CASES["point"], 1)
    for sizes in ([256, 256, 0, 0], [256, 256, 0, 3], [256, 256, 2, 1]):
        run(case.broken(Status.BAD_SIZE, sizes))
