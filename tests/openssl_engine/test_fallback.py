# SPDX-License-Identifier: MIT
"""What the device cannot do goes to software and is counted, unless FPGAECC_STRICT forbids it."""

import dataclasses
import itertools

import pytest

from model.reference import Curve, is_prime, named_curve, random_prime, rsa_key
from openssl_engine import der, simulators
from openssl_engine.harness import OpenSSL
from openssl_engine.simulators import ALL_ONES
from spec import layout

STRICT = "FPGAECC_STRICT forbids falling back to software"
ABSENT = {"FPGAECC_DEVICE": "sim:absent"}
FIRST_STATUS = layout.SLOT_BASE + layout.SlotReg.STATUS


def keygen(name):
    return "genpkey", "-algorithm", "EC", "-pkeyopt", f"group:{name}"


def falls_back(openssl, command, reason, **variables):
    """Check that strict mode refuses the command, and return its output in the default mode."""
    strict = openssl.engine(*command, FPGAECC_STRICT=1, **variables)
    assert (strict.status, strict.counts) == (1, (0, 0)), strict
    assert STRICT in strict.stderr and reason in strict.stderr, strict
    return openssl.engine(*command, **variables).output(hardware=0, fallback=1)


@pytest.mark.parametrize(
    ("name", "reason", "variables"),
    [("sect163k1", "FPGAECC_ERR_WRONG_FIELD", {}), ("P-256", "FPGAECC_ERR_NO_DEVICE", ABSENT)],
    ids=["binary-curve", "no-device"],
)
def test_each_curve_operation(openssl, name, reason, variables):
    def run(*command):
        return falls_back(openssl, command, reason, **variables)

    key = openssl.file(run(*keygen(name)))
    other = openssl.file(openssl.software(*keygen(name)))
    peer = openssl.file(openssl.software("pkey", "-in", other, "-pubout"))
    derive = ("pkeyutl", "-derive", "-inkey", key, "-peerkey", peer)
    assert run(*derive) == openssl.software(*derive)

    message = openssl.file(b"message")
    signature = openssl.file(run("dgst", "-sign", key, message))
    verify = ("dgst", "-prverify", key, "-signature", signature, message)
    assert run(*verify) == openssl.software(*verify) == b"Verified OK\n"


def test_signing_in_two_halves(openssl, calls):
    curve, d, z = named_curve("secp128r1"), 12345, 678
    key = openssl.file(der.ec_private_key(curve, d))
    kinv, r = openssl.configured(calls, "sign-setup", key, **ABSENT).output(0, 1).decode().split()
    outcome = openssl.configured(
        calls, "sign-given", key, curve.digest_for(z).hex(), kinv, r, **ABSENT
    )
    signature = tuple(int(half, 16) for half in outcome.output(0, 1).split())
    assert signature == curve.sign(d, pow(int(kinv, 16), -1, curve.n), z)


def test_a_prime_curve_past_the_limit(openssl, rng):
    # y^2 = x^3 + x has p + 1 points when p = 3 mod 4, so p = hn - 1 gives a subgroup of order n.
    n = random_prime(rng, 560)
    h = next(h for h in itertools.count(4, 4) if is_prime(h * n - 1))
    group = Curve("supersingular", h * n - 1, 1, 0, n, h, (0, 0))
    base = next(filter(None, (group.mul(h, point) for point in group.points())))
    curve = dataclasses.replace(group, g=base)
    key = openssl.file(der.ec_private_key(curve, 12345, explicit=True))
    command = ("pkeyutl", "-sign", "-inkey", key, "-in", openssl.file(b"digest"))
    signature = der.integers(falls_back(openssl, command, "FPGAECC_ERR_TOO_LARGE"))
    assert curve.verify(curve.mul(12345, base), curve.truncate(b"digest"), *signature)


@pytest.mark.parametrize(
    ("p_bits", "q_bits", "reason", "variables"),
    [(2049, 2048, "FPGAECC_ERR_TOO_LARGE", {}), (512, 512, "FPGAECC_ERR_NO_DEVICE", ABSENT)],
    ids=["4097-bits", "no-device"],
)
def test_rsa(openssl, rng, p_bits, q_bits, reason, variables):
    key = openssl.file(der.rsa_private_key(rsa_key(rng, p_bits, q_bits)))
    message = openssl.file(b"message")
    sign = ("dgst", "-sign", key, message)
    signature = falls_back(openssl, sign, reason, **variables)
    assert signature == openssl.software(*sign)
    verify = ("dgst", "-prverify", key, "-signature", openssl.file(signature), message)
    assert falls_back(openssl, verify, reason, **variables) == b"Verified OK\n"


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return simulators.faulty(tmp_path_factory.mktemp("faulty"))


# Opening the device notices none of these, so each strikes after the job has been sent.
@pytest.mark.parametrize(
    ("reason", "fault"),
    [
        ("BUS", (layout.Reg.DONE, 0, ALL_ONES)),
        ("PROTOCOL", (FIRST_STATUS, ALL_ONES, layout.SLOT_STATUS_TAG_FIELD.put(0x80))),
        ("TIMEOUT", (layout.ENGINE_BASE + layout.EngineReg.CYCLE_BOUND, 0, 1)),
        ("ABORTED", (FIRST_STATUS, ALL_ONES, layout.Status.OK ^ layout.Status.ABORTED)),
    ],
)
def test_a_fault_in_the_middle_of_a_job(openssl, rng, faulty, reason, fault):
    def run(*command):
        return falls_back(openssl, command, f"FPGAECC_ERR_{reason}", **faulty(*fault))

    message = openssl.file(b"message")
    ec = openssl.file(run(*keygen("secp128r1")))
    assert openssl.software("pkey", "-in", ec, "-check", "-noout") == b"Key is valid\n"
    peer = openssl.file(openssl.software("pkey", "-in", ec, "-pubout"))
    derive = ("pkeyutl", "-derive", "-inkey", ec, "-peerkey", peer)
    assert run(*derive) == openssl.software(*derive)

    rsa = openssl.file(der.rsa_private_key(rsa_key(rng, 256, 256)))
    for key in (ec, rsa):
        signature = openssl.file(run("dgst", "-sign", key, message))
        verify = ("dgst", "-prverify", key, "-signature", signature)
        assert run(*verify, message) == openssl.software(*verify, message) == b"Verified OK\n"
        forged = openssl.engine(*verify, openssl.file(b"another"), **faulty(*fault))
        assert (forged.status, forged.stdout) == (1, b"Verification failure\n")


@pytest.mark.parametrize("module", ["engine", "provider"])
def test_a_device_whose_checks_keep_failing(tmp_path, rng, faulty, module):
    openssl = OpenSSL(tmp_path, module=module)
    variables = faulty(FIRST_STATUS, ALL_ONES, layout.Status.OK ^ layout.Status.CHECK_FAILED)
    ec = der.ec_private_key(named_curve("secp128r1"), 12345)
    message = openssl.file(b"message")
    # RSA is tried by CRT and then with d.
    for key, answers in ((ec, 1), (der.rsa_private_key(rsa_key(rng, 256, 256)), 2)):
        sign = ("openssl", "dgst", "-sign", openssl.file(key), message)
        signature = openssl.configured(*sign, **variables).output(answers, fallback=1)
        verify = ("dgst", "-prverify", sign[3], "-signature", openssl.file(signature), message)
        assert openssl.software(*verify) == b"Verified OK\n"
        for setting in ("FPGAECC_STRICT", "FPGAECC_MASKED"):
            outcome = openssl.configured(*sign, **variables, **{setting: 1})
            outcome.assert_refused("FPGAECC_ERR_CHECK_FAILED")


def test_a_path_that_is_missing_or_no_accelerator(openssl):
    for path, reason in [(openssl.path(), "NO_DEVICE"), (openssl.file(b"text"), "NOT_FPGAECC")]:
        key = falls_back(openssl, keygen("P-256"), reason, FPGAECC_DEVICE=path)
        assert openssl.software("pkey", "-in", openssl.file(key), "-check", "-noout")


def test_the_message_names_the_operation_and_the_device(openssl):
    outcome = openssl.engine(*keygen("P-256"), FPGAECC_STRICT=1, **ABSENT)
    outcome.assert_refused("EC key generation on sim:absent")
    assert ":fpgaecc:" in outcome.stderr


@pytest.mark.parametrize(("value", "strict"), [("", False), ("0", False), ("yes", True)])
def test_other_values_of_the_variable(openssl, value, strict):
    outcome = openssl.engine(*keygen("sect163k1"), FPGAECC_STRICT=value)
    assert (outcome.status, outcome.counts) == ((1, (0, 0)) if strict else (0, (0, 1)))


def test_signing_in_two_halves_cannot_be_masked(openssl, calls):
    key = openssl.file(der.ec_private_key(named_curve("secp128r1"), 12345))
    for call in (("sign-setup", key), ("sign-given", key, "01", "02", "03")):
        outcome = openssl.configured(calls, *call, FPGAECC_MASKED=1)
        outcome.assert_refused("ECDSA signing with a separate setup step cannot be masked")
        assert outcome.counts == (0, 0)
