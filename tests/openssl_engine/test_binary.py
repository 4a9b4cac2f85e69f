# SPDX-License-Identifier: MIT
"""Curves over GF(2^m), against Python's polynomials and software."""

import re

import pytest

from model.reference import named_curve, openssl_binary_curves
from openssl_engine import der
from support.marks import slow
from support.paths import sim_library

OVER_THE_FIELD = ["sect163k1", "sect163r1", "sect163r2"]


def on(config):
    sim_library(config)
    return {"FPGAECC_DEVICE": f"sim:{config}"}


def public_key(curve, point):
    length = (curve.field_bits + 7) // 8
    octets = b"\4" + b"".join(coordinate.to_bytes(length, "big") for coordinate in point)
    algorithm = der.sequence(der.EC_PUBLIC_KEY, der.curve_parameters(curve, explicit=False))
    return der.sequence(algorithm, der.bits(octets))


def keygen(name, *options):
    return "genpkey", "-algorithm", "EC", "-pkeyopt", f"group:{name}", *options


@pytest.mark.parametrize("name", OVER_THE_FIELD)
def test_any_curve_over_the_field_of_the_configuration(openssl, rng, name):
    def run(*command):
        return openssl.engine(*command, FPGAECC_STRICT=1, **on("pynq-z2")).output(hardware=1)

    curve = named_curve(name)
    generated = run(*keygen(name, "-outform", "DER"))
    key, d = openssl.file(generated), int.from_bytes(der.members(generated)[1], "big")
    own = curve.mul(d, curve.g)
    assert openssl.software("pkey", "-in", key, "-pubout", "-outform", "DER") == public_key(
        curve, own
    )

    peer = curve.mul(rng.randrange(1, curve.n), curve.g)
    derive = (
        "pkeyutl",
        "-derive",
        "-inkey",
        key,
        "-peerkey",
        openssl.file(public_key(curve, peer)),
    )
    for mode, factor in [(0, 1), (1, curve.h)]:
        secret = run(*derive, "-pkeyopt", f"ecdh_cofactor_mode:{mode}")
        assert int.from_bytes(secret, "big") == curve.mul(factor * d, peer)[0]

    digest = rng.randbytes(32)
    operands = ("-inkey", key, "-in", openssl.file(digest))
    signature = run("pkeyutl", "-sign", *operands)
    assert curve.verify(own, curve.truncate(digest), *der.integers(signature))
    assert b"Success" in run("pkeyutl", "-verify", *operands, "-sigfile", openssl.file(signature))
    r, s = der.integers(signature)
    wrong = ("-sigfile", openssl.file(der.sequence(r, s ^ 1)))
    forged = openssl.engine("pkeyutl", "-verify", *operands, *wrong, **on("pynq-z2"))
    assert (forged.status, forged.counts) == (1, (1, 0))


def test_explicit_parameters_reach_the_device(openssl):
    command = keygen("sect163r1", "-pkeyopt", "ec_param_enc:explicit")
    key = openssl.file(openssl.software(*command))
    message = openssl.file(b"message")
    signature = openssl.engine("dgst", "-sign", key, message, **on("pynq-z2")).output(hardware=1)
    verify = ("dgst", "-prverify", key, "-signature", openssl.file(signature), message)
    assert openssl.software(*verify) == b"Verified OK\n"


def test_a_field_is_its_polynomial(openssl):
    """c2pnb163v1 has the same m as sect163k1."""
    field = named_curve("sect163k1").p
    assert named_curve("c2pnb163v1").p.bit_length() == field.bit_length()
    strict = openssl.engine(*keygen("c2pnb163v1"), FPGAECC_STRICT=1, **on("pynq-z2"))
    strict.assert_refused("FPGAECC_ERR_WRONG_FIELD")

    for name in openssl_binary_curves():
        counts = (1, 0) if named_curve(name).p == field else (0, 1)
        outcome = openssl.engine(*keygen(name, "-text"), **on("pynq-z2"))
        assert (name, outcome.status, outcome.counts) == (name, 0, counts), outcome


@pytest.mark.parametrize(
    ("config", "m"),
    [
        ("pynq-z2", 163),
        *(slow(f"hpecc-{m}", m) for m in (233, 283, 409, 571)),
    ],
)
def test_speed_runs_in_strict_mode(openssl, config, m):
    names = [f"{operation}{family}{m}" for operation in ("ecdh", "ecdsa") for family in "kb"]
    options = ("-elapsed", "-mr", "-seconds", 1)
    outcome = openssl.engine("speed", *options, *names, FPGAECC_STRICT=1, **on(config))
    timed = [int(count) for count in re.findall(r"^\+R\d+:(\d+):", outcome.stderr, re.MULTILINE)]
    assert (outcome.status, outcome.total("fallback")) == (0, 0), outcome
    assert ":error:" not in outcome.stderr
    assert len(timed) == 6 and min(timed) > 0
    assert outcome.total("hardware") > sum(timed)
