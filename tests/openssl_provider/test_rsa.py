# SPDX-License-Identifier: MIT
"""The provider's RSA, against the default provider of the same OpenSSL."""

import dataclasses
import hashlib
import math
import random
import re
from pathlib import Path

import pytest

from model.reference import RsaKey, random_prime, rsa_key
from openssl_engine import der, simulators

# An odd length, at which PSS's block is a byte shorter than the modulus.
KEY = rsa_key(random.Random(1), 385, 384)
SIZE = der.byte_length(KEY.n)
DIGEST = hashlib.sha256(b"message").digest()


def pkeyopts(options):
    return [word for option in options.split() for word in ("-pkeyopt", option)]


def pkeyutl(provider, action, key, data, options=""):
    files = ("-inkey", key, "-in", provider.file(data))
    return "pkeyutl", f"-{action}", *files, *pkeyopts(options)


def offloaded(provider, *command, **variables):
    return provider.configured("openssl", *command, **variables)


@pytest.fixture
def key(provider):
    return provider.file(der.rsa_private_key(KEY))


@pytest.mark.parametrize(
    ("options", "data", "repeatable"),
    [
        ("", DIGEST, True),
        ("digest:sha256", DIGEST, True),
        ("digest:md5-sha1", bytes(range(36)), True),
        ("rsa_padding_mode:pss digest:sha256", DIGEST, False),
        ("rsa_padding_mode:pss digest:sha256 rsa_pss_saltlen:0 rsa_mgf1_md:sha1", DIGEST, True),
        ("rsa_padding_mode:pss digest:sha256 rsa_pss_saltlen:digest", DIGEST, False),
        ("rsa_padding_mode:pss digest:sha256 rsa_pss_saltlen:max", DIGEST, False),
    ],
    ids=["raw", "pkcs1", "tls-1.0", "pss", "pss-mgf1", "pss-digest", "pss-max"],
)
def test_signatures(provider, key, options, data, repeatable):
    sign = pkeyutl(provider, "sign", key, data, options)
    ours, theirs = offloaded(provider, *sign).output(hardware=1), provider.software(*sign)
    assert (ours == theirs) == repeatable

    def verify(signature, digest=data):
        return (
            *pkeyutl(provider, "verify", key, digest, options),
            "-sigfile",
            provider.file(signature),
        )

    assert b"Success" in provider.software(*verify(ours))
    assert b"Success" in offloaded(provider, *verify(theirs)).output(hardware=1)
    forged = offloaded(provider, *verify(theirs, data[::-1]))
    assert (forged.status, forged.counts) == (1, (2, 0))


@pytest.mark.parametrize("options", ["digest:sha256", "rsa_padding_mode:pss digest:sha256"])
def test_a_spoilt_power_rejects_no_good_signature(provider, key, options, tmp_path):
    spoilt = simulators.wrapped(Path(__file__).with_name("spoilt_power_sim.c"), tmp_path)
    signature = provider.file(provider.software(*pkeyutl(provider, "sign", key, DIGEST, options)))
    verify = (*pkeyutl(provider, "verify", key, DIGEST, options), "-sigfile", signature)
    assert b"Success" in offloaded(provider, *verify, **spoilt).output(hardware=2)


def test_x931_padding_is_left_to_software(provider, rng):
    key = provider.file(der.rsa_private_key(rsa_key(rng, 384, 384)))
    options = "digest:sha256 rsa_padding_mode:x931"
    sign = pkeyutl(provider, "sign", key, DIGEST, options)
    signature = offloaded(provider, *sign).output(hardware=0, fallback=1)
    assert signature == provider.software(*sign)
    verify = (
        *pkeyutl(provider, "verify", key, DIGEST, options),
        "-sigfile",
        provider.file(signature),
    )
    assert b"Success" in offloaded(provider, *verify).output(hardware=0, fallback=1)


def test_the_length_of_the_salt_is_checked(provider, key):
    options = "rsa_padding_mode:pss digest:sha256 rsa_pss_saltlen:"
    signature = provider.file(
        provider.software(*pkeyutl(provider, "sign", key, DIGEST, options + "9"))
    )
    for length, status in [("9", 0), ("auto", 0), ("10", 1), ("digest", 1)]:
        verify = pkeyutl(provider, "verify", key, DIGEST, options + length)
        outcome = offloaded(provider, *verify, "-sigfile", signature)
        assert (outcome.status, outcome.counts) == (status, (1 + status, 0))


def test_a_digest_of_the_wrong_length_is_refused(provider, key):
    outcome = offloaded(provider, *pkeyutl(provider, "sign", key, DIGEST[1:], "digest:sha256"))
    assert (outcome.status, outcome.stdout, outcome.counts) == (1, b"", (0, 0))


@pytest.mark.parametrize("options", ["", "digest:sha256"])
def test_recovery(provider, key, options):
    signature = provider.software(*pkeyutl(provider, "sign", key, DIGEST, options))
    recover = pkeyutl(provider, "verifyrecover", key, signature, options)
    assert offloaded(provider, *recover).output(hardware=1) == DIGEST


def test_a_restricted_pss_key_makes_a_certificate(provider):
    limits = "rsa_keygen_bits:1024 rsa_pss_keygen_md:sha384 rsa_pss_keygen_saltlen:40"
    generate = ("genpkey", "-algorithm", "RSA-PSS", *pkeyopts(limits))
    key = provider.file(offloaded(provider, *generate).output(hardware=0))
    request = ("req", "-x509", "-key", key, "-subj", "/CN=test")
    certificate = provider.file(offloaded(provider, *request).output(hardware=1))
    verify = ("verify", "-check_ss_sig", "-CAfile", certificate, certificate)
    assert provider.software(*verify) == offloaded(provider, *verify).output(hardware=1)
    text = provider.software("x509", "-in", certificate, "-text", "-noout")
    assert b"Hash Algorithm: sha384" in text and b" Salt Length: 0x28" in text
    for breach in ("-sha256",), ("-sigopt", "rsa_pss_saltlen:39"):
        outcome = offloaded(provider, *request, *breach)
        assert (outcome.status, outcome.counts) == (1, (0, 0))


@pytest.mark.parametrize(
    "options",
    [
        "",
        "rsa_padding_mode:oaep",
        "rsa_padding_mode:oaep rsa_oaep_md:sha256 rsa_mgf1_md:sha1 rsa_oaep_label:00ff11",
    ],
    ids=["pkcs1", "oaep", "oaep-label"],
)
def test_encryption(provider, key, options):
    encrypt = pkeyutl(provider, "encrypt", key, b"secret", options)
    ours, theirs = offloaded(provider, *encrypt).output(hardware=1), provider.software(*encrypt)
    assert provider.software(*pkeyutl(provider, "decrypt", key, ours, options)) == b"secret"
    decrypt = pkeyutl(provider, "decrypt", key, theirs, options)
    assert offloaded(provider, *decrypt).output(hardware=1) == b"secret"


BAD_BLOCKS = {
    "first-byte": b"\1\2" + b"\xff" * (SIZE - 9) + b"\0secret",
    "block-type": b"\0\1" + b"\xff" * (SIZE - 9) + b"\0secret",
    "no-separator": b"\0\2" + b"\xff" * (SIZE - 2),
    "short-padding": (b"\0\2" + b"\xff" * 7 + b"\0").ljust(SIZE, b"s"),
}


@pytest.mark.parametrize("name", BAD_BLOCKS)
def test_bad_padding_gets_the_default_providers_answer(provider, key, name):
    """From OpenSSL 3.2 that is a made-up message, unless implicit rejection is turned off."""
    block = int.from_bytes(BAD_BLOCKS[name], "big")
    assert block < KEY.n
    ciphertext = der.padded(pow(block, KEY.e, KEY.n), KEY.n)
    implicit = provider.installation.version >= (3, 2)
    cases = [("", int(not implicit)), ("rsa_padding_mode:oaep", 1)]
    cases += [("rsa_pkcs1_implicit_rejection:0", 1)] if implicit else []
    for options, status in cases:
        decrypt = pkeyutl(provider, "decrypt", key, ciphertext, options)
        ours, theirs = offloaded(provider, *decrypt), provider.run("openssl", *decrypt)
        assert (ours.status, ours.stdout) == (theirs.status, theirs.stdout)
        assert ours.counts == (1, 0) and (ours.status == status or not implicit)


def three_prime_key(rng):
    p, q, r = (random_prime(rng, 400) for _ in range(3))
    d = pow(65537, -1, math.lcm(p - 1, q - 1, r - 1))
    third = der.sequence(der.sequence(r, d % (r - 1), pow(p * q, -1, r)))
    return der.sequence(
        1, p * q * r, 65537, d, p, q, d % (p - 1), d % (q - 1), pow(q, -1, p), third
    )


def test_three_primes(provider, rng):
    key = provider.file(three_prime_key(rng))
    sign = ("dgst", "-sign", key, provider.file(b"message"))
    assert offloaded(provider, *sign).output(hardware=1) == provider.software(*sign)


def test_a_key_that_fails_the_devices_check_goes_to_software(provider):
    wrong = dataclasses.replace(KEY, dp=KEY.dp ^ 2, d=KEY.d ^ 2)
    sign = ("dgst", "-sign", provider.file(der.rsa_private_key(wrong)), provider.file(b"message"))
    outcome = offloaded(provider, *sign)
    assert (outcome.status, outcome.total("fallback")) == (0, 1), outcome
    offloaded(provider, *sign, FPGAECC_STRICT=1).assert_refused("FPGAECC_ERR_CHECK_FAILED")


def test_a_key_past_8192_bits_works_in_software(provider):
    key = provider.file(der.rsa_private_key(RsaKey.from_primes(2**4423 - 1, 2**4253 - 1)))
    message = provider.file(b"message")
    signature = offloaded(provider, "dgst", "-sign", key, message).output(0, fallback=1)
    verify = ("dgst", "-prverify", key, "-signature", provider.file(signature), message)
    assert provider.software(*verify) == offloaded(provider, *verify).output(0, fallback=1)


def test_every_digest_is_named_as_software_names_it(provider, key):
    """The legacy provider's too. What the provider has no name for falls back."""
    providers = ("-provider", "legacy", "-provider", "default")
    listing = provider.software("dgst", *providers, "-list").decode()
    jobs = 0
    for option in re.findall(r"(?<!\S)-\S+", listing):
        sign = ("dgst", *providers, option, "-sign", key, key)
        ours, theirs = offloaded(provider, *sign), provider.run("openssl", *sign)
        assert (ours.status, ours.stdout) == (theirs.status, theirs.stdout), option
        jobs += ours.total("hardware")
    assert jobs >= 14


def test_a_secret_is_encapsulated_and_decapsulated_on_the_device(provider, program, key):
    outcome = provider.configured(program(provider.installation, "rsa_kem"), key)
    output = outcome.output(hardware=2)
    ciphertext, sent, received = (output[at : at + SIZE] for at in range(0, len(output), SIZE))
    assert 1 < int.from_bytes(sent) < KEY.n - 1 and received == sent
    assert int.from_bytes(ciphertext) == pow(int.from_bytes(sent), KEY.e, KEY.n)
