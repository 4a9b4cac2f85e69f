# SPDX-License-Identifier: MIT
"""Curves so small that every point meets every scalar, and with them every exceptional case."""

import itertools

import pytest

from model.reference import small_curve
from support.binding import Device
from support.marks import slow_unless

CURVES = {
    "prime order above p": small_curve(5, 2, 1),
    "order p": small_curve(11, 1, 5),
    "order 3 and a = 0": small_curve(7, 0, 4),
    "cofactor 2": small_curve(11, 1, 1),
    "cofactor 3 and a = 0": small_curve(13, 0, 4),
    "three points with y = 0 and b = 0": small_curve(13, 1, 0),
    "points of order 4": small_curve(19, 2, 16),
}


@pytest.fixture(scope="module")
def device():
    with Device("sim:prime") as opened:
        yield opened


@pytest.fixture(params=CURVES)
def curve(request):
    return CURVES[request.param]


def check(device, expected, submit):
    """`expected` maps the arguments of `submit` to its outcome."""
    outcomes = device.batch(submit(*case) for case in expected)
    assert dict(zip(expected, outcomes, strict=True)) == expected


def test_every_multiple_of_every_point_is_right(device, curve):
    cases = itertools.product(range(1, curve.n), curve.points())
    expected = {(k, point): curve.mul(k, point) or "AT_INFINITY" for k, point in cases}
    check(device, expected, lambda k, point: device.submit.point_mul(curve, k, point))


def test_every_multiple_with_the_cofactor_is_right(device, curve):
    cases = itertools.product([1, curve.n - 1], curve.points())
    expected = {(k, point): curve.mul(curve.h * k, point) or "AT_INFINITY" for k, point in cases}
    check(device, expected, lambda k, p: device.submit.point_mul(curve, k, p, cofactor=True))


def test_the_full_check_judges_every_point_rightly(device, curve):
    expected = {p: "NOT_IN_SUBGROUP" if curve.mul(curve.n, p) else None for p in curve.points()}
    check(device, expected, lambda *p: device.submit.point_check(curve, p, subgroup=True))


def test_the_partial_check_judges_every_pair_of_coordinates_rightly(device):
    curve = CURVES["prime order above p"]

    def verdict(point):
        if max(point) >= curve.p:
            return "COORDINATE_RANGE"
        return None if curve.contains(point) else "NOT_ON_CURVE"

    expected = {point: verdict(point) for point in itertools.product(range(8), repeat=2)}
    check(device, expected, lambda *point: device.submit.point_check(curve, point))


def test_every_nonce_gives_its_signature_or_a_retry(device, curve):
    # The digest n - 1 makes s zero wherever r * d is 1.
    cases = itertools.product([1, curve.n - 1], range(1, curve.n), [0, curve.n - 1])
    signatures = {case: curve.sign(*case) for case in cases}
    expected = {case: rs if all(rs) else "RETRY" for case, rs in signatures.items()}
    check(device, expected, lambda d, k, z: device.submit.sign(curve, d, curve.digest_for(z), k))


def test_a_drawn_nonce_is_replaced_until_it_works(device):
    curve = CURVES["prime order above p"]
    d, z = 3, 5
    usable = {rs for k in range(1, curve.n) if all(rs := curve.sign(d, k, z))}
    assert 0 < len(usable) < curve.n - 1
    with_retries = device.counters().device_jobs + 60
    assert {device.sign(curve, d, curve.digest_for(z)) for _ in range(60)} <= usable
    assert device.counters().device_jobs > with_retries


@pytest.mark.parametrize(
    "name",
    [slow_unless(curve.n <= 5, name) for name, curve in CURVES.items()],
)
def test_every_signature_gets_the_references_verdict(device, name):
    curve = CURVES[name]
    keys = [curve.mul(d, curve.g) for d in (1, 2, curve.n - 1)]
    cases = itertools.product(keys, range(curve.n), range(1, curve.n), range(1, curve.n))
    expected = {case: None if curve.verify(*case) else "BAD_SIGNATURE" for case in cases}
    check(
        device, expected, lambda q, z, *rs: device.submit.verify(curve, q, curve.digest_for(z), *rs)
    )
