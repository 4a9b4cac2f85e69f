# SPDX-License-Identifier: MIT
"""The flag FPGAECC_MASKED through the library and the RTL."""

import random
from dataclasses import replace

import pytest

from lib.rig import open_sim, refused
from model.reference import named_curve, rsa_key, x25519
from support.binding import Device, Masked

CURVE = named_curve("P-192")
RNG = random.Random(8)
KEY = rsa_key(RNG, 128, 130)
D, K = RNG.randrange(CURVE.n), RNG.randrange(CURVE.n)
R = CURVE.mul(K, CURVE.g)[0] % CURVE.n
STRING, BASE = RNG.randbytes(32), (9).to_bytes(32, "little")

CASES = {
    "mod_exp": ((3, D, KEY.n), pow(3, D, KEY.n)),
    "rsa_plain": ((KEY.n, KEY.e, KEY.d, 7), pow(7, KEY.d, KEY.n)),
    "rsa_private": ((KEY, 7), pow(7, KEY.d, KEY.n)),
    "derive_public": ((CURVE, D), CURVE.mul(D, CURVE.g)),
    "ecdh": ((CURVE, D, CURVE.g, True), CURVE.mul(D, CURVE.g)[0]),
    "sign": ((CURVE, D, b"\x05", K), (R, pow(K, -1, CURVE.n) * (5 + R * D) % CURVE.n)),
    "x25519": ((STRING, BASE), x25519(STRING, BASE)),
}


@pytest.fixture(scope="module")
def device():
    with Device("sim:prime") as opened:
        opened.mod_mul(1, 1, 3)  # The first job after a reset has more to erase.
        yield opened


@pytest.mark.parametrize("name", CASES)
def test_a_masked_job_gives_the_same_result_in_a_longer_but_constant_time(device, name):
    arguments, expected = CASES[name]
    cycles = []
    with device.expect_jobs(3):
        for operations in (device.submit, Masked(device), Masked(device)):
            job = getattr(operations, name)(*arguments)
            assert job.wait() == expected
            cycles.append(job.cycles)
    assert cycles[0] < cycles[1] == cycles[2]


def test_a_curve_without_its_cofactor_cannot_be_masked(device):
    with device.expect_jobs(0), refused("NO_COFACTOR"):
        Masked(device).point_mul(replace(CURVE, h=0), D)


def calls_on(curve):
    """Each operation that blinds a scalar, its arguments, and its result."""
    d, k, peer = D % curve.n, K % curve.n, curve.mul(7, curve.g)
    return [
        ("derive_public", (d,), curve.mul(d, curve.g)),
        ("ecdh", (d, peer, True), curve.mul(d * curve.h, peer)[0]),
        ("sign", (d, b"\x05", k), curve.sign(d, k, 5)),
    ]


@pytest.mark.parametrize(
    ("config", "name"), [("prime", "secp112r1"), ("prime", "secp112r2"), ("pynq-z2", "K-163")]
)
def test_a_false_order_is_refused(config, name):
    named = named_curve(name)
    curve = replace(named, g=named.mul(2, named.g))  # The library cannot name this one.
    with open_sim(config) as device:
        for operation, arguments, expected in calls_on(curve):
            start = getattr(Masked(device), operation)
            assert start(curve, *arguments).wait() == expected
            assert start(replace(curve, n=curve.n + 2), *arguments).outcome() == "NOT_IN_SUBGROUP"


def test_a_false_cofactor_gives_no_false_multiple(device):
    curve = named_curve("secp112r2")
    outside = next(point for point in curve.points() if curve.mul(curve.n, point) is not None)
    false = replace(curve, h=1)
    assert Masked(device).point_mul(false, 5).wait() == curve.mul(5, curve.g)
    assert Masked(device).point_mul(false, 5, outside).outcome() == "NOT_IN_SUBGROUP"


@pytest.mark.parametrize("name", ["K-163", "B-163"])
def test_masking_on_a_binary_engine_keeps_the_result(name):
    curve = named_curve(name)
    d, k = D % curve.n, K % curve.n
    outside = curve.add(curve.g, curve.lift_x(0))
    with Device("sim:pynq-z2") as device:
        device.mod_mul(1, 1, 3)
        for operation, arguments, expected in (
            ("ecdh", (curve, d, outside, False, True), curve.mul(d, outside)[0]),
            ("ecdh", (curve, d, curve.g), curve.mul(d, curve.g)[0]),
            ("ecdh", (curve, d, outside, True), curve.mul(d * curve.h, outside)[0]),
            ("sign", (curve, d, b"\x05", k), curve.sign(d, k, 5)),
        ):
            cycles = []
            for operations in (device.submit, Masked(device), Masked(device)):
                job = getattr(operations, operation)(*arguments)
                assert job.wait() == expected
                cycles.append(job.cycles)
            assert cycles[0] < cycles[1] == cycles[2]
