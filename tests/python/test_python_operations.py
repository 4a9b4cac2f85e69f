# SPDX-License-Identifier: MIT
"""Each operation against Python's integers and OpenSSL's curves, and what is refused."""

import dataclasses
import hashlib
import pickle
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import configs
import fpgaecc
from fpgaecc import Curve, CurveParameters, EcKey, Error, Field, Operation, RsaKey, Status
from model import reference
from support import paths

DIGEST = hashlib.sha256(b"abc").digest()
CURVES = [("prime", "P-192"), ("pynq-z2", "K-163")]


def simulated(configuration):
    paths.sim_library(configuration)
    return fpgaecc.Device(f"sim:{configuration}")


def refusal(operation, *arguments, **options):
    with pytest.raises(Error) as caught:
        operation(*arguments, **options)
    return caught.value.status


def explicit(curve):
    return Curve(CurveParameters(curve.p, curve.a, curve.b, *curve.g, curve.n, curve.h))


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(1, 2**300), st.integers(0, 2**301), st.integers(0, 2**301))
def test_modular_arithmetic(device, half, a, b):
    modulus = 2 * half + 1
    a, b = a % modulus, b % modulus
    before = device.counters()
    assert device.mod_mul(a, b, modulus) == a * b % modulus
    assert device.mod_add(a, b, modulus) == (a + b) % modulus
    assert device.mod_sub(a, b, modulus) == (a - b) % modulus
    assert device.mod_exp(a, b % 999, modulus, public_exponent=True) == pow(a, b % 999, modulus)
    assert device.counters().device_jobs == before.device_jobs + 4


def test_the_cycles_are_the_devices(device):
    before, totals = device.counters(), fpgaecc.stats()
    device.mod_mul(2, 3, 2**255 - 19)
    after = device.counters()
    assert device.last_cycles == after.job_cycles - before.job_cycles > 0
    assert abs(after.device_busy_cycles - before.device_busy_cycles - device.last_cycles) <= 2
    fpgaecc.count_fallback()
    assert fpgaecc.stats() == fpgaecc.Stats(
        totals.hardware + 1, totals.fallback + 1, totals.cycles + device.last_cycles
    )


def test_a_secret_exponent_is_padded(device):
    modulus = 2**127 - 1

    def cycles(exponent, **options):
        assert device.mod_exp(3, exponent, modulus, **options) == pow(3, exponent, modulus)
        return device.last_cycles

    cycles(1)  # The first job may wait for the end of the reset.
    assert cycles(0) == cycles(5) == cycles(modulus - 2) < cycles(2**200)
    assert cycles(5, exponent_bits=32) == cycles(2**32 - 1, exponent_bits=32) < cycles(5)
    assert cycles(5, public_exponent=True) < cycles(5, exponent_bits=32)


@pytest.mark.parametrize("left_out", [(), ("d",), ("p", "q", "dp", "dq", "qinv")])
def test_rsa(device, left_out):
    expected = reference.rsa_key(random.Random(1), 256, 256)
    parts = {k: v for k, v in dataclasses.asdict(expected).items() if k not in left_out}
    key = RsaKey(**parts)
    assert repr(key) == "<RsaKey of 512 bits>"
    assert device.rsa_private(key, 12345) == pow(12345, expected.d, expected.n)
    assert device.rsa_public(key, 12345) == pow(12345, expected.e, expected.n)
    assert refusal(device.rsa_private, RsaKey(expected.n, expected.e), 2) == Status.NO_PRIVATE_KEY


@pytest.mark.parametrize(("configuration", "name"), CURVES)
def test_keys_and_ecdh(configuration, name):
    expected = reference.named_curve(name)
    peer = expected.mul(7, expected.g)
    with simulated(configuration) as device:
        assert device.supports(name)
        assert not device.supports("B-233")
        key = device.ec_keygen(name)
        assert key.public == expected.mul(key.private, expected.g)
        assert device.ec_derive_public(EcKey(name, private=7)) == peer
        length = (key.curve.field_bits + 7) // 8
        assert device.ecdh(key, peer) == expected.mul(key.private, peer)[0].to_bytes(length, "big")
        assert (0 < device.last_core_cycles < device.last_cycles) == (name == "K-163")
        assert refusal(device.ecdh, key, (peer[0], peer[1] ^ 1)) == Status.NOT_ON_CURVE
        assert refusal(device.ec_keygen, "B-233") == Status.WRONG_FIELD
    assert repr(key) == f"<EcKey on Curve('{name}')>"


@pytest.mark.parametrize(("configuration", "name"), CURVES)
def test_ecdsa(configuration, name):
    expected = reference.named_curve(name)
    z, point = expected.truncate(DIGEST), expected.mul(99, expected.g)
    private, public = EcKey(name, private=99), EcKey(name, public=point)
    with simulated(configuration) as device:
        assert device.ecdsa_sign(private, DIGEST, nonce=1234) == expected.sign(99, 1234, z)
        r, s = device.ecdsa_sign(private, bytearray(DIGEST))
        assert expected.verify(point, z, r, s)
        assert device.ecdsa_verify(public, DIGEST, (r, s)) is True
        assert device.ecdsa_verify(public, DIGEST[::-1], (r, s)) is False
        for wrong in ((0, 0), (r, expected.n), (2**5000, s)):
            assert device.ecdsa_verify(public, DIGEST, wrong) is False
        assert refusal(device.ecdsa_verify, private, DIGEST, (r, s)) == Status.NO_PUBLIC_KEY
        assert refusal(device.ecdsa_sign, private, DIGEST, nonce=0) == Status.NONCE_RANGE
    assert (public.private, private.private) == (None, 99)


def test_points_of_an_explicit_curve_with_a_cofactor(device):
    small = next(c for b in range(1, 50) if (c := reference.small_curve(1009, 1, b)).h > 1)
    curve = explicit(small)
    assert curve.name is None
    outside = next(point for point in small.points() if point[1] and small.mul(small.n, point))
    assert device.point_mul(curve, 3) == small.mul(3, small.g)
    assert device.point_mul(curve, 2, small.g, cofactor=True) == small.mul(2 * small.h, small.g)
    secret = device.ecdh(EcKey(curve, private=2), small.g, cofactor=True)
    assert int.from_bytes(secret, "big") == small.mul(2 * small.h, small.g)[0]
    device.point_check(curve, outside)
    assert refusal(device.point_check, curve, outside, subgroup=True) == Status.NOT_IN_SUBGROUP
    # Zeros are values: they must not be taken for the base point or for a missing key.
    assert refusal(device.point_mul, curve, 1, (0, 0)) == Status.NOT_ON_CURVE
    assert refusal(EcKey, curve, private=0, public=small.g) == Status.SCALAR_RANGE


@pytest.mark.parametrize(("name", "field"), [("P-384", Field.PRIME), ("B-163", Field.BINARY)])
def test_curve_parameters(name, field):
    expected, curve = reference.named_curve(name), Curve(name.lower())
    assert curve.parameters == CurveParameters(
        expected.p, expected.a, expected.b, *expected.g, expected.n, expected.h, field
    )
    assert (curve.name, curve.order_bits) == (name, expected.n.bit_length())
    assert len({curve, Curve(curve.parameters), Curve("P-256")}) == 2
    assert name in fpgaecc.curves()


def test_binary_field_multiplication(device):
    polynomial = 2**163 + 2**7 + 2**6 + 2**3 + 1
    a, b = 2**163 - 1, 3**100
    with simulated("pynq-z2") as binary:
        assert polynomial in [engine.polynomial for engine in binary.info.engines]
        assert binary.gf2m_mul(a, b, polynomial) == reference.gf2m_mul(a, b, polynomial)
        assert binary.counters().device_jobs == 1
    assert refusal(device.gf2m_mul, a, b, polynomial) == Status.WRONG_FIELD


def test_x25519(device):
    base, other = (9).to_bytes(32, "little"), bytes(range(32))
    pair = device.x25519_keygen()
    assert pair.public == reference.x25519(pair.private, base)
    assert repr(pair.private) not in repr(pair)
    assert device.x25519_derive_public(other) == reference.x25519(other, base)
    assert device.x25519(other, pair.public) == reference.x25519(other, pair.public)
    assert refusal(device.x25519, other, bytes(32)) == Status.AT_INFINITY


def test_the_description(device):
    info, config = device.info, configs.load("prime")
    assert (info.name, info.configuration, info.simulated) == ("sim:prime", "prime", True)
    (engine,) = info.engines
    assert (info.slots, engine.contexts) == (config.slots, config.contexts)
    assert (engine.field, engine.polynomial, engine.modulus_bits) == (Field.PRIME, None, 4096)
    assert engine.multiplier is fpgaecc.Multiplier.KARATSUBA
    assert Operation.RSA_CRT in engine.operations


KEY = "key"


@pytest.mark.parametrize(
    ("operation", "arguments", "exception", "message"),
    [
        ("mod_mul", (2, 3, 10), Error, "ERR_MODULUS"),
        ("mod_mul", (0, 0, 0), Error, "ERR_MODULUS"),
        ("mod_mul", (7, 3, 7), Error, "ERR_OPERAND_RANGE"),
        ("mod_mul", (2, 3, 2**5000 + 1), Error, "ERR_TOO_LARGE"),
        ("mod_mul", (-2, 3, 7), ValueError, "negative"),
        ("mod_mul", (2, 3, -7), ValueError, "negative"),
        ("mod_mul", (2.0, 3, 7), TypeError, "float"),
        ("rsa_public", (KEY, 2), TypeError, "RsaKey is needed, not EcKey"),
        ("ecdh", (5, (1, 2)), TypeError, "EcKey is needed, not int"),
        ("ecdh", (KEY, (1, 2, 3)), ValueError, "too many values"),
        ("ecdh", (KEY, None), TypeError, "NoneType"),
        ("ecdsa_sign", (KEY, 32), TypeError, "bytes-like"),
        ("ecdsa_sign", (KEY, "digest"), TypeError, "bytes-like"),
        ("ecdsa_verify", (KEY, DIGEST, None), TypeError, "NoneType"),
        ("ec_keygen", ("P-257",), Error, "'P-257'.*ERR_UNKNOWN_CURVE"),
        ("ec_keygen", ("P-256\0x",), ValueError, "null character"),
        ("x25519", (bytes(31), bytes(32)), ValueError, "32 bytes, not 31"),
    ],
)
def test_bad_input(device, operation, arguments, exception, message):
    key = EcKey("P-256", private=1)
    with pytest.raises(exception, match=message):
        getattr(device, operation)(*(key if value is KEY else value for value in arguments))
    assert device.mod_add(1, 1, 3) == 2


@pytest.mark.parametrize("bits", [2, 4097])
def test_exponent_bits_are_checked(device, bits):
    with pytest.raises(ValueError, match="exponent_bits"):
        device.mod_exp(2, 5, 7, exponent_bits=bits)


def test_opening(monkeypatch, tmp_path):
    with pytest.raises(Error, match=r"cannot open '.*/absent'.*ERR_NO_DEVICE"):
        fpgaecc.Device(tmp_path / "absent")
    assert refusal(fpgaecc.Device, "sim:../prime") == Status.DEVICE_NAME
    monkeypatch.setenv("FPGAECC_DEVICE", "sim:prime")
    with fpgaecc.Device() as device:
        assert device.info.name == "sim:prime"


def test_an_error_crosses_processes_and_may_be_newer_than_the_package():
    error = pickle.loads(pickle.dumps(Error(Status.BUS, "here")))
    assert error.status is Status.BUS
    assert str(error).startswith("here: ")
    assert Error(999).status == 999
