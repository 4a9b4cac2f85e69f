# SPDX-License-Identifier: MIT
"""Binary curves through the library and the RTL, against Python's integers and OpenSSL.

The cases run on the default configuration, and when slow tests are on, on the other two kinds of
engine for the same field. test_configurations.py has the other fields.
"""

import dataclasses
import functools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lib.rig import SimBus, open_sim, operand_offset, refused
from lib.software import SoftwareKey
from model.reference import gf2m_mul, is_prime, named_curve, openssl_binary_curves
from spec.layout import Block
from support import binding
from support.marks import slow

K163, B163 = named_curve("K-163"), named_curve("B-163")
POLYNOMIAL = K163.p
DIGEST = bytes(range(32))


@pytest.fixture(scope="module", params=["pynq-z2", slow("llecc-163"), slow("hpecc-163")])
def device(request):
    with open_sim(request.param) as opened:
        yield opened


@functools.cache
def twist():
    """K-163's quadratic twist has a = 0 and 4 * 653 * 6521 * ... points.

    Gives it with a base point of order 653, small enough to reach every exceptional case.
    """
    count = 2 * (2**163 + 1) - K163.n * K163.h
    n = next(d for d in range(3, 10_000, 2) if count % d == 0)
    assert is_prime(n)
    curve = dataclasses.replace(K163, name="twist", a=0, n=n, h=count // n)
    base = next(filter(None, (curve.mul(curve.h, point) for point in curve.points())))
    return dataclasses.replace(curve, g=base)


def order_two(curve):
    return curve.lift_x(0)


def every_use(device, curve, point):
    """A call of each operation that takes a point from the caller."""
    return [
        lambda: device.point_check(curve, point),
        lambda: device.point_check(curve, point, subgroup=True),
        lambda: device.point_mul(curve, 3, point),
        lambda: device.ecdh(curve, 3, point),
        lambda: device.ecdh(curve, 3, point, cofactor=True),
        lambda: device.verify(curve, point, DIGEST, 1, 1),
    ]


def test_field_products_match_the_reference(device):
    rng = random.Random(163)
    edges = [0, 1, 2, 2**162, 2**163 - 1, POLYNOMIAL - 2**163]
    pairs = [(a, b) for a in edges for b in edges]
    pairs += [(rng.getrandbits(163), rng.getrandbits(163)) for _ in range(20)]
    products = device.batch(device.submit.gf2m_mul(a, b, POLYNOMIAL) for a, b in pairs)
    assert products == [gf2m_mul(a, b, POLYNOMIAL) for a, b in pairs]


def test_field_multiplication_refuses_bad_input(device):
    for a, b, polynomial, error in [
        (2**163, 1, POLYNOMIAL, "OPERAND_RANGE"),
        (1, 2**163 + 1, POLYNOMIAL, "OPERAND_RANGE"),
        (1, 1, POLYNOMIAL - 1, "MODULUS"),
        (0, 0, 1, "MODULUS"),
        (1, 1, 2**4096 + 1, "TOO_LARGE"),
    ]:
        with device.expect_refusal(error, jobs=0):
            device.gf2m_mul(a, b, polynomial)


@pytest.mark.parametrize("name", ["sect163k1", "sect163r1", "sect163r2"])
def test_keys_and_signatures_interoperate_with_openssl(device, name, tmp_path):
    curve, peer = named_curve(name), SoftwareKey(tmp_path / "key", name)
    with device.expect_jobs(8):
        private, public = device.keygen(name)
        encoded = b"\4" + b"".join(binding.encode(value, 21) for value in public)
        for cofactor in (False, True):
            secret = device.ecdh(name, private, peer.point, cofactor)
            assert binding.encode(secret, 21) == peer.derive(encoded, cofactor)
        assert device.derive_public(name, peer.private) == peer.point
        device.point_check(name, peer.point, subgroup=True)
        peer.verify(DIGEST, *device.sign(name, peer.private, DIGEST))
        device.verify(name, peer.point, DIGEST, *peer.sign(DIGEST))
    assert public == curve.mul(private, curve.g)


@pytest.mark.parametrize("curve", [K163, B163], ids=lambda curve: curve.name)
def test_edge_scalars_give_the_right_multiples(device, curve):
    """n - 1 is the case (k + 1)P = infinity."""
    n = curve.n
    scalars = [1, 2, 3, 2**32, 2**162 - 1, 2**162, n // 2, n // 2 + 1, n - 2, n - 1]
    results = device.batch(device.submit.point_mul(curve, k) for k in scalars)
    assert results == [curve.mul(k, curve.g) for k in scalars]


NUMBERS = st.integers(0, 2**163) | st.integers(-(2**8), 0)


@settings(max_examples=5)
@given(numbers=st.tuples(NUMBERS, NUMBERS), digest=st.binary())
def test_drawn_keys_nonces_and_digests(device, numbers, digest):
    d, k = (1 + number % (B163.n - 1) for number in numbers)
    public, signature = B163.mul(d, B163.g), B163.sign(d, k, B163.truncate(digest))
    with device.expect_jobs(4):
        jobs = [
            device.submit.ecdh(B163, k, public),
            device.submit.sign(B163, d, digest, k),
            device.submit.verify(B163, public, digest, *signature),
        ]
        assert [job.outcome() for job in jobs] == [B163.mul(k, public)[0], signature, None]


def test_multiples_at_and_beside_infinity_are_right(device):
    """The declared order is far above the point's, so the ladder meets infinity on its way."""
    curve, order = dataclasses.replace(twist(), n=K163.n, h=0), twist().n
    factors = (1, 2, 2**140, 3**80)
    scalars = [order * factor + step for factor in factors for step in (-1, 0, 1)]
    scalars += [order * 2**20 + 12345]
    results = device.batch(device.submit.point_mul(curve, k) for k in scalars)
    assert results == [curve.mul(k % order, curve.g) or "AT_INFINITY" for k in scalars]


def test_a_point_outside_the_subgroup_fails_the_full_check(device):
    d, inside = K163.n // 3 | 1, K163.mul(5, K163.g)
    outside = K163.add(inside, order_two(K163))
    with device.expect_jobs(3):
        device.point_check(K163, outside)
        assert device.point_mul(K163, d, outside) == K163.mul(d, outside)
        assert device.ecdh(K163, d, outside, cofactor=True) == K163.mul(2 * d, inside)[0]
    with device.expect_refusal("NOT_IN_SUBGROUP"):
        device.point_check(K163, outside, subgroup=True)
    with device.expect_refusal("NOT_IN_SUBGROUP"):
        device.ecdh(K163, d, outside)


def test_a_long_cofactor_is_multiplied_in(device):
    curve = twist()
    point = next(point for point in curve.points() if point[0] > 1)
    with device.expect_jobs(1):
        assert device.point_mul(curve, 5, point, cofactor=True) == curve.mul(5 * curve.h, point)


def test_a_result_of_order_two_is_released(device):
    curve = dataclasses.replace(twist(), n=K163.n, h=0)
    point = curve.add(curve.g, order_two(curve))
    with device.expect_jobs(1):
        assert device.point_mul(curve, twist().n, point) == order_two(curve)


def test_a_point_off_the_curve_is_refused(device):
    x, y = B163.g
    for point in ((x, y ^ 1), (x ^ 2**162, y), K163.g):
        assert not B163.contains(point)
        for use in every_use(device, B163, point):
            with device.expect_refusal("NOT_ON_CURVE"):
                use()


def test_a_point_with_x_zero_is_refused(device):
    assert B163.contains(order_two(B163))
    for use in every_use(device, B163, order_two(B163)):
        with device.expect_refusal("ZERO_X"):
            use()


def test_a_point_of_order_four_is_refused(device):
    curve, point = twist(), (1, 0)
    assert curve.mul(2, point) == order_two(curve)
    for use in every_use(device, curve, point):
        with device.expect_refusal("SMALL_ORDER"):
            use()


def test_a_coordinate_of_too_high_a_degree_is_refused(device):
    x, y = K163.g
    # The first two are the base point modulo the polynomial, and the third is below the polynomial.
    for point in ((x ^ POLYNOMIAL, y), (x, y ^ POLYNOMIAL), (2**163, y), (x, y + 2**200)):
        for use in every_use(device, K163, point):
            with device.expect_refusal("COORDINATE_RANGE", jobs=0):
                use()


def test_scalars_and_nonces_out_of_range(device):
    for k, jobs in ((0, 1), (K163.n, 1), (2**163 - 1, 1), (2**163, 0)):
        with device.expect_refusal("SCALAR_RANGE", jobs):
            device.point_mul(K163, k)
        with device.expect_refusal("NONCE_RANGE", jobs):
            device.sign(K163, 1, DIGEST, k)
        with device.expect_refusal("SCALAR_RANGE", jobs=0):
            device.ecdh(K163, k, K163.g)
        for r, s in ((k, 1), (1, k)):
            with device.expect_refusal("SIGNATURE_RANGE", jobs):
                device.verify(K163, K163.g, DIGEST, r, s)


def test_every_operation_refuses_a_bad_curve(device):
    for changes, error, jobs in [
        ({"a": 2**163}, "CURVE", 0),
        ({"b": 2**163}, "CURVE", 0),
        ({"n": 2**164 + 1}, "CURVE", 0),
        ({"h": 4}, "CURVE", 0),
        ({"g": (2**163, 1)}, "COORDINATE_RANGE", 0),
        ({"p": POLYNOMIAL - 1}, "MODULUS", 0),
        ({"p": 2**1024 + 1}, "TOO_LARGE", 0),
        ({"b": 0, "a": 1, "g": (1, 1)}, "CURVE", 1),
        ({"g": B163.g}, "NOT_ON_CURVE", 1),
    ]:
        curve = dataclasses.replace(K163, **changes)
        with device.expect_refusal(error, jobs):
            device.keygen(curve)
        with device.expect_refusal(error, jobs):
            device.sign(curve, 1, DIGEST)
        with device.expect_refusal(error, jobs):
            device.verify(curve, K163.g, DIGEST, 1, 1)


def test_the_exceptional_sums_of_verification(device):
    """u1 * G + u2 * Q with u1 = 0, with equal terms, and with opposite ones."""
    curve, d, k = K163, 1234567, 7654321
    public, r = curve.mul(d, curve.g), curve.mul(k, curve.g)[0] % curve.n
    good = [(z, *curve.sign(d, k, z)) for z in (0, curve.n, r * d % curve.n)]
    bad = [(-r * d % curve.n, r, 1), (1, *good[0][1:])]
    outcomes = device.batch(
        device.submit.verify(curve, public, curve.digest_for(z), r, s) for z, r, s in good + bad
    )
    assert outcomes == [None] * len(good) + ["BAD_SIGNATURE"] * len(bad)
    with device.expect_refusal("RETRY"):
        device.sign(curve, d, curve.digest_for(bad[0][0]), k)


def test_ecdsa_works_with_an_order_far_shorter_than_x(device):
    curve = twist()
    public, digest = curve.mul(99, curve.g), curve.digest_for(321)
    with device.expect_jobs(2):
        assert device.sign(curve, 99, digest, 500) == curve.sign(99, 500, 321)
        device.verify(curve, public, digest, *curve.sign(99, 500, 321))


def test_a_field_is_its_polynomial(device):
    fields = {name: named_curve(name) for name in openssl_binary_curves()}
    assert fields["c2pnb163v1"].field_bits == 163
    with device.expect_jobs(0):
        for name, curve in fields.items():
            assert device.supports(curve) == ("OK" if curve.p == POLYNOMIAL else "WRONG_FIELD"), (
                name
            )
        for curve in (fields["c2pnb163v1"], fields["c2pnb176v1"], fields["sect233k1"]):
            uses = every_use(device, curve, curve.g)
            for use in (*uses, functools.partial(device.keygen, curve)):
                with refused("WRONG_FIELD"):
                    use()
            with refused("WRONG_FIELD"):
                device.sign(curve, 1, DIGEST)


@pytest.mark.parametrize("config", ["prime", "pynq-z2"])
def test_a_field_that_no_engine_multiplies_in(config):
    other = named_curve("c2pnb163v1")
    with open_sim(config) as device:
        assert [device.supports(curve) for curve in (other, "P-521")] == ["WRONG_FIELD", "OK"]
        with device.expect_refusal("WRONG_FIELD", jobs=0):
            device.gf2m_mul(1, 1, other.p)


def test_the_device_refuses_a_polynomial_that_changed_on_the_bus():
    first_word = operand_offset(Block.CURVE_P)
    with SimBus("pynq-z2") as bus, bus.open() as device:
        bus.on_write = lambda offset, word: word ^ 2 * (offset == first_word)
        with device.expect_jobs(1), refused("WRONG_FIELD"):
            device.point_mul(K163, 2)


def test_jobs_of_both_kinds_share_the_slots(device):
    prime, rng = named_curve("secp112r1"), random.Random(4)
    starts = []
    for _ in range(3):
        d, k = rng.randrange(1, prime.n), rng.randrange(1, B163.n)
        public, signature = B163.mul(d, B163.g), B163.sign(d, k, B163.truncate(DIGEST))
        starts += [
            (device.submit.verify, (B163, public, DIGEST, *signature), None),
            (device.submit.point_mul, (prime, d), prime.mul(d, prime.g)),
            (device.submit.sign, (B163, d, DIGEST, k), signature),
            (device.submit.derive_public, (B163, d), public),
        ]
    outcomes = device.batch(submit(*arguments) for submit, arguments, _ in starts)
    assert outcomes == [expected for _, _, expected in starts]


def test_cancelling_a_verification_in_any_of_its_steps(device):
    public, signature = K163.mul(5, K163.g), K163.sign(5, 7, K163.truncate(DIGEST))

    def verification(polls):
        job = device.submit.verify(K163, public, DIGEST, *signature)
        return job, next((count for count in range(polls) if job.done()), polls)

    whole, polls = verification(10**6)
    assert whole.outcome() is None
    for share in {0, 1, polls // 2, polls - 3, polls - 2, polls - 1}:
        verification(share)[0].free()
        assert device.point_mul(K163, 5) == public
    assert device.counters().resets == 0
