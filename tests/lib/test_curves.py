# SPDX-License-Identifier: MIT
"""Curves of real sizes through the library and the RTL, against Python's integers."""

import dataclasses
import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.reference import (
    Curve,
    named_curve,
    openssl_prime_curves,
    supersingular_curve,
)
from support.binding import Device, curve_names
from support.marks import slow, slow_unless

P256 = named_curve("P-256")
COFACTOR_4 = named_curve("secp112r2")


@pytest.fixture(scope="module")
def device():
    with Device("sim:prime") as opened:
        yield opened


def check_every_operation(device, curve, handle):
    """`handle` is what the library gets: the curve's name, or the curve for its parameters."""
    rng = random.Random(curve.name)
    d, k = rng.randrange(1, curve.n), rng.randrange(1, curve.n)
    public, digest = curve.mul(d, curve.g), rng.randbytes(48)
    signature = curve.sign(d, k, curve.truncate(digest))
    with device.expect_jobs(4):
        jobs = [
            device.submit.point_check(handle, public),
            device.submit.point_mul(handle, k, public),
            device.submit.sign(handle, d, digest, k),
            device.submit.verify(handle, public, digest, *signature),
        ]
        assert [job.outcome() for job in jobs] == [None, curve.mul(k, public), signature, None]


@pytest.mark.parametrize("name", [n for n in curve_names() if type(named_curve(n)) is Curve])
def test_every_operation_works_on_every_named_curve(device, name):
    check_every_operation(device, named_curve(name), name)


# By default: the shortest, a cofactor, a = 0, two orders longer than their field, an odd length.
EXPLICIT = ("secp112r1", "secp128r2", "secp160r1", "secp224k1", "prime239v1")


@pytest.mark.parametrize("name", [slow_unless(n in EXPLICIT, n) for n in openssl_prime_curves()])
def test_openssls_curves_by_their_parameters(device, name):
    check_every_operation(device, named_curve(name), named_curve(name))


@pytest.mark.parametrize("bits", [16, 17, 32, 33, 257, 267, 272, 273, slow(520)])
def test_fields_at_the_word_boundaries_work(device, bits):
    curve = supersingular_curve(bits)
    check_every_operation(device, curve, curve)


@pytest.mark.parametrize(
    "name", ["P-256", "secp160r1", "secp224k1", "secp112r2", "P-521", slow("brainpoolP384r1")]
)
def test_edge_scalars_give_the_right_multiples(device, name):
    curve = named_curve(name)
    top_bit = 1 << (curve.n.bit_length() - 1)
    scalars = [1, 2, curve.n - 2, curve.n - 1]
    if curve.p.bit_length() <= 256:
        scalars += [3, curve.n // 2, curve.n // 2 + 1, top_bit - 1, top_bit]
    results = device.batch(device.submit.point_mul(curve, k) for k in scalars)
    assert results == [curve.mul(k, curve.g) for k in scalars]


def test_x_zero_as_the_input_and_as_the_result(device):
    zero = P256.lift_x(0)
    k = 0x1234567 << 200
    cases = [(1, zero), (2, zero), (P256.n - 1, zero), (k, zero)]
    cases.append((k, P256.mul(pow(k, -1, P256.n), zero)))
    results = device.batch(device.submit.point_mul("P-256", *case) for case in cases)
    assert results == [P256.mul(*case) for case in cases]
    assert results[-1] == zero


SHORT_CURVES = st.sampled_from(["secp112r1", "secp112r2", "secp128r1", "secp160k1"])
WIDE_NUMBERS = st.integers(0, 2**161) | st.integers(-(2**8), 0)


@settings(max_examples=12)
@given(name=SHORT_CURVES, numbers=st.tuples(WIDE_NUMBERS, WIDE_NUMBERS), digest=st.binary())
def test_drawn_keys_nonces_and_digests(device, name, numbers, digest):
    curve = named_curve(name)
    d, k = (1 + number % (curve.n - 1) for number in numbers)
    public, signature = curve.mul(d, curve.g), curve.sign(d, k, curve.truncate(digest))
    with device.expect_jobs(3 + (curve.h > 1)):
        jobs = [
            device.submit.ecdh(curve, k, public),
            device.submit.sign(curve, d, digest, k),
            device.submit.verify(curve, public, digest, *signature),
        ]
        assert [job.outcome() for job in jobs] == [curve.mul(k, public)[0], signature, None]


def test_generated_keys_agree_on_a_secret(device):
    (a, a_public), (b, b_public) = device.batch(device.submit.keygen("P-256") for _ in range(2))
    assert a != b
    assert (a_public, b_public) == (P256.mul(a, P256.g), P256.mul(b, P256.g))
    with device.expect_jobs(2):
        assert device.derive_public("P-256", a) == a_public
        assert device.ecdh("P-256", a, b_public) == P256.mul(b, a_public)[0]


def point_of_order(curve, order):
    """`order` is a power of two."""
    torsion = (curve.mul(curve.n, point) for point in curve.points())
    return next(t for t in torsion if curve.mul(order // 2, t) and not curve.mul(order, t))


@pytest.mark.parametrize("order", [2, 4])
def test_points_of_small_order_give_their_multiple_or_infinity(device, order):
    curve = COFACTOR_4
    point = point_of_order(curve, order)
    assert (point[1] == 0) == (order == 2)
    scalars = [1, 2, 3, 4, curve.n - 2, curve.n - 1]
    results = device.batch(device.submit.point_mul(curve, k, point) for k in scalars)
    assert results == [curve.mul(k, point) or "AT_INFINITY" for k in scalars]
    with device.expect_refusal("AT_INFINITY"):
        device.ecdh(curve, 12345, point, cofactor=True)


@pytest.mark.parametrize("order", [2, 4])
def test_only_the_full_check_refuses_a_point_outside_the_subgroup(device, order):
    curve = COFACTOR_4
    small = point_of_order(curve, order)
    for point in (small, curve.add(small, curve.g)):
        with device.expect_jobs(1):
            device.point_check(curve, point)
        with device.expect_refusal("NOT_IN_SUBGROUP"):
            device.point_check(curve, point, subgroup=True)
    with device.expect_jobs(1):
        device.point_check(curve, curve.g, subgroup=True)


@pytest.mark.parametrize("d", [1, 0x123456789ABCDEF, COFACTOR_4.n - 1], ids=hex)
def test_cofactor_ecdh_removes_the_part_of_small_order(device, d):
    # Multiplying by h * d mod n instead would leave that part in.
    curve = COFACTOR_4
    peer = curve.add(curve.g, point_of_order(curve, 4))
    with device.expect_jobs(1):
        assert device.ecdh(curve, d, peer, cofactor=True) == curve.mul(curve.h * d, curve.g)[0]


@pytest.mark.parametrize("stated", [COFACTOR_4.h, 0], ids=["cofactor given", "left out"])
def test_ecdh_refuses_a_peer_outside_the_subgroup(device, stated):
    curve, d = COFACTOR_4, 0x123456789ABCDEF
    given = dataclasses.replace(curve, h=stated)
    for order in (2, 4):
        small = point_of_order(curve, order)
        for peer in (small, curve.add(small, curve.g)):
            with device.expect_refusal("NOT_IN_SUBGROUP"):
                device.ecdh(given, d, peer)
    with device.expect_jobs(2):
        assert device.ecdh(given, d, curve.g) == curve.mul(d, curve.g)[0]
    with device.expect_jobs(1):
        assert device.ecdh(given, d, peer, validated=True) == curve.mul(d, peer)[0]


def test_a_false_order_gives_no_false_multiple(device):
    """Hamburg's ladder would take n - 1 for -1, and fail at the true order."""
    curve = named_curve("secp112r1")
    false = dataclasses.replace(curve, n=curve.n + 4)
    for k in (false.n - 1, curve.n + 1, curve.n - 1):
        with device.expect_jobs(1):
            assert device.point_mul(false, k, curve.g) == curve.mul(k % curve.n, curve.g)


@pytest.mark.parametrize("name", ["brainpoolP256r1", "secp160r1"])
def test_ecdsa_takes_digests_of_any_length_and_value(device, name):
    curve = named_curve(name)
    d, k = curve.n // 3, curve.n - 1
    public = curve.mul(d, curve.g)
    digests = [b"", b"\x80", b"\xff" * 64, curve.digest_for(curve.n)]
    expected = [curve.sign(d, k, curve.truncate(digest)) for digest in digests]
    assert device.batch(device.submit.sign(curve, d, digest, k) for digest in digests) == expected
    pairs = zip(digests, expected, strict=True)
    verdicts = device.batch(device.submit.verify(curve, public, z, *rs) for z, rs in pairs)
    assert verdicts == [None] * len(digests)


def test_signing_asks_for_another_nonce_if_r_is_zero(device):
    k = 0xC0FFEE << 128
    curve = dataclasses.replace(P256, g=P256.mul(pow(k, -1, P256.n), P256.lift_x(0)))
    assert curve.sign(5, k, 7)[0] == 0
    with device.expect_refusal("RETRY"):
        device.sign(curve, 5, curve.digest_for(7), k)


def test_signing_asks_for_another_nonce_if_s_is_zero(device):
    d, k = P256.n // 5, P256.n // 7
    z = -P256.sign(d, k, 0)[0] * d % P256.n
    assert P256.sign(d, k, z)[1] == 0
    with device.expect_refusal("RETRY"):
        device.sign("P-256", d, P256.digest_for(z), k)


def signature_from(curve, u1, u2, r):
    """Return the (digest, r, s) for which verification computes u1 * G + u2 * Q."""
    s = r * pow(u2, -1, curve.n) % curve.n
    return curve.digest_for(u1 * s % curve.n), r, s


U = P256.n // 11
D = P256.n // 13


@pytest.mark.parametrize(
    ("d", "u1", "u2"),
    [
        pytest.param(D, U * D, U, id="equal terms"),
        pytest.param(D, 0, U, id="u1 = 0"),
        pytest.param(D, 1, 1, id="u1 = u2 = 1"),
        pytest.param(D, -1, -1, id="u1 = u2 = n - 1"),
        pytest.param(1, U, D, id="Q = G"),
        pytest.param(-1, U, D, id="Q = -G"),
        pytest.param(1, U, U, id="Q = G and equal terms"),
        pytest.param(-1, U + 1, U, id="Q = -G and a sum of G"),
    ],
)
def test_verify_accepts_exceptional_sums(device, d, u1, u2):
    public = P256.mul(d % P256.n, P256.g)
    r = P256.mul((u1 + u2 * d) % P256.n, P256.g)[0] % P256.n
    digest, r, s = signature_from(P256, u1, u2, r)
    assert P256.verify(public, P256.truncate(digest), r, s)
    with device.expect_jobs(1):
        device.verify("P-256", public, digest, r, s)


def test_verify_refuses_terms_that_cancel(device):
    # An addition that mistook them for equal terms would find this r.
    r = P256.mul(2 * U * D % P256.n, P256.g)[0] % P256.n
    with device.expect_refusal("BAD_SIGNATURE"):
        device.verify("P-256", P256.mul(D, P256.g), *signature_from(P256, -U * D, U, r))


def test_x_is_reduced_modulo_the_order(device):
    point = next(filter(None, map(P256.lift_x, itertools.count(P256.n + 1))))
    r = point[0] - P256.n
    public = P256.mul(pow(U, -1, P256.n), P256.add(point, P256.neg(P256.mul(D, P256.g))))
    with device.expect_jobs(1):
        device.verify("P-256", public, *signature_from(P256, D, U, r))
    with device.expect_refusal("SIGNATURE_RANGE"):
        device.verify("P-256", public, *signature_from(P256, D, U, point[0]))

    rebased = dataclasses.replace(P256, g=point)
    with device.expect_jobs(1):
        assert device.sign(rebased, D, b"\1", 1) == (r, (1 + r * D) % P256.n)


def test_verify_refuses_any_changed_input(device):
    curve = named_curve("secp160r1")
    d, z = 1000003, 2**159
    public, (r, s) = curve.mul(d, curve.g), curve.sign(d, 2**160, z)
    cases = [
        (public, z, r, s),
        (public, z, r, curve.n - s),
        (public, z + 1, r, s),
        (public, z, r + 1, s),
        (public, z, r, s + 1),
        (curve.neg(public), z, r, s),
    ]
    verdicts = device.batch(
        device.submit.verify(curve, q, curve.digest_for(z), r, s) for q, z, r, s in cases
    )
    assert verdicts == [None] * 2 + ["BAD_SIGNATURE"] * 4


@pytest.mark.parametrize("value", [0, P256.n, 2**256 - 1], ids=["0", "n", "all ones"])
def test_scalars_nonces_and_signatures_out_of_range(device, value):
    with device.expect_refusal("SCALAR_RANGE"):
        device.point_mul("P-256", value)
    with device.expect_refusal("NONCE_RANGE"):
        device.sign("P-256", 1, b"digest", value)
    for signature in ((value, 1), (1, value)):
        with device.expect_refusal("SIGNATURE_RANGE"):
            device.verify("P-256", P256.g, b"digest", *signature)


def test_coordinates_out_of_range_are_refused(device):
    # Reduced modulo p, each of these points would be on the curve.
    curve = named_curve("brainpoolP256r1")
    x, y = next(point for point in curve.points() if point[1] + curve.p < 2**256)
    zero = P256.lift_x(0)
    cases = [(curve, (x + curve.p, y)), (curve, (x, y + curve.p)), (P256, (P256.p, zero[1]))]
    for on, point in cases:
        with device.expect_refusal("COORDINATE_RANGE"):
            device.point_check(on, point)
        with device.expect_refusal("COORDINATE_RANGE"):
            device.ecdh(on, 1, point)


@pytest.mark.parametrize("name", ["P-256", "P-521"])
def test_points_off_the_curve_are_refused(device, name):
    curve = named_curve(name)
    for point in [(0, 0), (curve.g[0], curve.g[1] ^ 1)]:
        rebased = dataclasses.replace(curve, g=point)
        for operation, *arguments in [
            (device.point_check, name, point),
            (device.point_check, name, point, True),
            (device.point_mul, name, 1, point),
            (device.ecdh, name, 1, point),
            (device.verify, name, point, b"digest", 1, 1),
            (device.sign, rebased, 1, b"digest", 1),
            (device.verify, rebased, curve.g, b"digest", 1, 1),
        ]:
            with device.expect_refusal("NOT_ON_CURVE"):
                operation(*arguments)


@pytest.mark.parametrize(
    ("a", "b", "g"), [(0, 0, (1, 1)), (P256.p - 3, 2, (2, 2))], ids=["cusp", "node"]
)
def test_a_singular_curve_is_refused(device, a, b, g):
    curve = dataclasses.replace(P256, a=a, b=b, g=g)
    assert curve.contains(g)
    for operation, *arguments in [
        (device.point_check, g),
        (device.point_mul, 2),
        (device.sign, 1, b"digest", 1),
        (device.verify, g, b"digest", 1, 1),
    ]:
        with device.expect_refusal("CURVE"):
            operation(curve, *arguments)


def test_a_field_that_is_not_prime_gives_no_result(device):
    p = (2**61 - 1) * (2**89 - 1)
    curve = Curve("composite", p, a=1, b=7, n=2**127 - 1, h=1, g=(1, 3))
    with device.expect_refusal("CHECK_FAILED"):
        device.point_mul(curve, 2**100 + 12345)
