# SPDX-License-Identifier: MIT
"""Finite-field Diffie-Hellman, against Python integers and software."""

import itertools
import random

import pytest

from model.reference import random_prime
from openssl_engine import der

P = random_prime(random.Random(1), 515)


def group_prime(openssl, name):
    options = ("-genparam", "-algorithm", "DH", "-pkeyopt", f"group:{name}")
    parameters = openssl.file(openssl.software("genpkey", *options))
    return der.integers(openssl.software("dhparam", "-in", parameters, "-outform", "DER"))[0]


def derive_command(openssl, p, x, y):
    own = openssl.file(der.dh_private_key(p, 2, x))
    peer = openssl.file(der.dh_public_key(p, 2, y))
    return "pkeyutl", "-derive", "-inkey", own, "-peerkey", peer


def exchange(openssl, calls, x, y=3):
    return openssl.configured(calls, "dh", f"{P:x}", f"{x:x}", f"{y:x}")


@pytest.mark.parametrize(
    "name",
    ["ffdhe2048", "modp_1536", "ffdhe3072", pytest.param("ffdhe4096", marks=pytest.mark.slow)],
)
def test_named_groups(openssl, rng, name):
    p = group_prime(openssl, name)
    x, y = rng.getrandbits(200), pow(2, rng.getrandbits(200), p)
    command = (*derive_command(openssl, p, x, y), "-pkeyopt", "pad:1")
    # OpenSSL computes the public key as it loads the private one.
    assert openssl.engine(*command).output(hardware=2) == der.padded(pow(y, x, p), p)


@pytest.mark.parametrize("name", ["ffdhe2048", "dh_1024_160"])
def test_key_generation(openssl, name):
    algorithm = "DHX" if name.startswith("dh_") else "DH"
    outcome = openssl.engine(
        "genpkey", "-algorithm", algorithm, "-pkeyopt", f"group:{name}", "-text"
    )
    text = outcome.output(hardware=1)
    # The file holds no public key, so software computes its own.
    assert text[text.index(b"DH Private-Key") :] == openssl.software(
        "pkey", "-in", openssl.file(text), "-text", "-noout"
    )


@pytest.mark.parametrize("pad", [0, 1])
def test_a_secret_with_a_leading_zero(openssl, rng, pad):
    p = group_prime(openssl, "modp_1536")
    y = pow(2, rng.getrandbits(200), p)
    x = next(x for x in itertools.count(1 << 20) if pow(y, x, p).bit_length() <= 1528)
    command = (*derive_command(openssl, p, x, y), "-pkeyopt", f"pad:{pad}")
    secret = openssl.engine(*command).output(hardware=2)
    assert secret == openssl.software(*command)
    assert (len(secret) == 192) == bool(pad)


def test_cycles_show_whether_a_key_is_short_or_full_and_nothing_more(openssl, calls):
    def cycles(x):
        outcome = exchange(openssl, calls, x)
        assert int(outcome.output(hardware=1), 16) == pow(3, x, P)
        return outcome.total("cycles")

    (short,) = {cycles(x) for x in (5, 1 << 100, (1 << 160) - 1)}
    (full,) = {cycles(x) for x in (1 << 160, 1 << 400, P - 2)}
    assert short < full / 2


@pytest.mark.parametrize("peer", [P, P + 5, P << 64, -3], ids=["p", "above", "long", "negative"])
def test_a_peer_out_of_range_is_an_error(openssl, calls, peer):
    exchange(openssl, calls, 12345, peer).assert_refused("FPGAECC_ERR_OPERAND_RANGE")


def test_a_degenerate_secret_is_still_refused(openssl, calls):
    exchange(openssl, calls, 12345, 1).assert_refused("invalid secret")
