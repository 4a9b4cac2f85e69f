# SPDX-License-Identifier: MIT
"""RSA on keys from files, against Python integers and software."""

import dataclasses
import random

import pytest

from model.reference import rsa_key
from openssl_engine import der
from support.marks import slow

RAW = ("-pkeyopt", "rsa_padding_mode:none")
KEY = rsa_key(random.Random(1), 512, 512)


def pkeyutl(openssl, operation, key, data, *options):
    return "pkeyutl", operation, "-inkey", key, "-in", openssl.file(data), *options


def raw(openssl, operation, key, value, **variables):
    path = openssl.file(der.rsa_private_key(key))
    command = pkeyutl(openssl, operation, path, der.padded(value, key.n), *RAW)
    return openssl.engine(*command, **variables)


def check_both_ways(openssl, key, plain):
    cipher = pow(plain, key.e, key.n)
    assert raw(openssl, "-encrypt", key, plain).output(hardware=1) == der.padded(cipher, key.n)
    assert raw(openssl, "-decrypt", key, cipher).output(hardware=1) == der.padded(plain, key.n)


@pytest.mark.parametrize(
    ("p_bits", "q_bits"),
    [
        (256, 256),
        (257, 256),
        (272, 273),
        (384, 383),
        (512, 511),
        (513, 512),
        (200, 824),
        (824, 200),
        (769, 768),
        slow(1024, 1023),
        (1024, 1024),
        (1025, 1024),
        slow(1536, 1536),
        slow(2048, 2048),
        slow(2048, 2047),
        slow(1200, 2896),
        slow(3500, 596),  # p is too long for CRT, so d serves
    ],
)
def test_lengths_and_unequal_primes(openssl, rng, p_bits, q_bits):
    key = rsa_key(rng, p_bits, q_bits)
    check_both_ways(openssl, key, rng.randrange(key.n))


@pytest.mark.parametrize("e", [3, (1 << 64) + 13, (1 << 255) - 19])
def test_public_exponents(openssl, rng, e):
    key = rsa_key(rng, 256, 256, e)
    check_both_ways(openssl, key, rng.randrange(key.n))


@pytest.mark.parametrize("value", [0, 1, 0xABCDEF, -1])
def test_results_keep_their_leading_zeros(openssl, rng, value):
    key = rsa_key(rng, 256, 256)
    check_both_ways(openssl, key, value % key.n)
    check_both_ways(openssl, key, pow(value, key.d, key.n))


@pytest.mark.parametrize("padding", ["pkcs1", "pss", "x931"])
def test_signatures_pass_between_engine_and_software(openssl, padding):
    key, message = openssl.file(der.rsa_private_key(KEY)), openssl.file(b"message")
    options = ("-sha256", "-sigopt", f"rsa_padding_mode:{padding}")
    ours = openssl.engine("dgst", "-sign", key, *options, message).output(hardware=1)
    theirs = openssl.software("dgst", "-sign", key, *options, message)
    assert (ours == theirs) == (padding != "pss")

    def verify(signature, data=message):
        return "dgst", "-prverify", key, *options, "-signature", openssl.file(signature), data

    assert openssl.software(*verify(ours)) == b"Verified OK\n"
    assert openssl.engine(*verify(theirs)).output(hardware=1) == b"Verified OK\n"
    forged = openssl.engine(*verify(theirs, openssl.file(b"another")))
    assert (forged.status, forged.stdout, forged.counts) == (1, b"Verification failure\n", (1, 0))


@pytest.mark.parametrize("padding", ["pkcs1", "oaep"])
def test_ciphertexts_pass_between_engine_and_software(openssl, padding):
    key = openssl.file(der.rsa_private_key(KEY))

    def command(operation, data):
        return pkeyutl(openssl, operation, key, data, "-pkeyopt", f"rsa_padding_mode:{padding}")

    ours = openssl.engine(*command("-encrypt", b"\0secret")).output(hardware=1)
    assert openssl.software(*command("-decrypt", ours)) == b"\0secret"
    theirs = openssl.software(*command("-encrypt", b"\0secret"))
    assert openssl.engine(*command("-decrypt", theirs)).output(hardware=1) == b"\0secret"


@pytest.mark.parametrize(
    "options",
    [("-algorithm", "RSA", "-pkeyopt", "rsa_keygen_primes:3"), ("-algorithm", "RSA-PSS")],
    ids=["three-primes", "pss-key"],
)
def test_other_kinds_of_key_reach_the_device(openssl, options):
    key = openssl.file(openssl.software("genpkey", *options, "-pkeyopt", "rsa_keygen_bits:1024"))
    message = openssl.file(b"message")
    signature = openssl.file(openssl.engine("dgst", "-sign", key, message).output(hardware=1))
    verdict = openssl.software("dgst", "-prverify", key, "-signature", signature, message)
    assert verdict == b"Verified OK\n"


@pytest.mark.parametrize("missing", [{"p", "q", "dp", "dq", "qinv"}, {"d"}], ids=["crt", "d"])
def test_keys_with_parts_missing(openssl, rng, calls, missing):
    value = rng.randrange(KEY.n)
    parts = ["-" if name in missing else f"{part:x}" for name, part in vars(KEY).items()]
    outcome = openssl.configured(calls, "rsa", der.padded(value, KEY.n).hex(), *parts)
    assert int(outcome.output(hardware=1), 16) == pow(value, KEY.d, KEY.n)


def without_crt(openssl, calls, call, value, e=KEY.e, d=KEY.d, **variables):
    parts = [f"{part:x}" for part in (KEY.n, e, d)] + ["-"] * 5
    return openssl.configured(calls, call, der.padded(value, KEY.n).hex(), *parts, **variables)


@pytest.mark.parametrize("call", ["rsa", "rsa-decrypt"])
def test_a_key_without_crt_parts_has_its_result_checked(openssl, calls, call):
    right = without_crt(openssl, calls, call, 12345)
    assert int(right.output(hardware=1), 16) == pow(12345, KEY.d, KEY.n)
    wrong = without_crt(openssl, calls, call, 12345, d=KEY.d ^ 2, FPGAECC_STRICT=1)
    wrong.assert_refused("ERR_CHECK_FAILED")


@pytest.mark.parametrize(
    ("call", "change", "counts"),
    [
        ("rsa", {"e": 0}, (1, 0)),
        ("rsa", {"d": KEY.d + 2 * (KEY.p - 1) * (KEY.q - 1)}, (0, 1)),
        ("rsa-in-software", {}, (0, 0)),
        ("rsa-blinded-afresh", {}, (2, 0)),
    ],
    ids=["no-e", "long-d", "another-method", "blinding-in-software"],
)
def test_odd_keys_without_crt_parts(openssl, calls, call, change, counts):
    outcome = without_crt(openssl, calls, call, 12345, **change)
    assert int(outcome.output(*counts), 16) == pow(12345, KEY.d, KEY.n)


@pytest.mark.parametrize(
    "change",
    [
        {"dp": KEY.dp ^ 2},
        {"dq": KEY.dq + (KEY.q << 64)},
        {"qinv": KEY.qinv + 1},
        {"p": KEY.p + 2},
        {"p": KEY.q, "q": KEY.p},
        dict.fromkeys(["p", "q", "dp", "dq", "qinv"], 0),
    ],
    ids=["dp", "long-dq", "qinv", "p", "swapped", "zeros"],
)
def test_wrong_crt_parts_give_way_to_d(openssl, rng, change):
    value = rng.randrange(KEY.n)
    outcome = raw(openssl, "-decrypt", dataclasses.replace(KEY, **change), value)
    assert outcome.stdout == der.padded(pow(value, KEY.d, KEY.n), KEY.n), outcome
    # The CRT job counts only if the library saw nothing wrong and passed it on.
    assert outcome.counts in [(1, 0), (2, 0)]


def test_a_key_that_is_wrong_both_ways_is_left_to_software(openssl):
    key = dataclasses.replace(KEY, dp=KEY.dp ^ 2, d=KEY.d ^ 2)
    assert len(raw(openssl, "-decrypt", key, 12345).output(2, 1)) == len(der.padded(0, KEY.n))
    for setting in ("FPGAECC_STRICT", "FPGAECC_MASKED"):
        outcome = raw(openssl, "-decrypt", key, 12345, **{setting: 1})
        outcome.assert_refused("FPGAECC_ERR_CHECK_FAILED")


def test_an_input_past_the_modulus_is_an_error(openssl):
    raw(openssl, "-decrypt", KEY, KEY.n).assert_refused("data too large for modulus")


def test_an_even_modulus_is_an_error(openssl):
    outcome = raw(openssl, "-encrypt", dataclasses.replace(KEY, n=KEY.n + 1), 12345)
    outcome.assert_refused("error")
    assert outcome.counts == (0, 0)
