# SPDX-License-Identifier: MIT
"""Key generation, ECDH and ECDSA on keys from files, against Python integers and software."""

import dataclasses
import itertools

import pytest

from model.reference import named_curve, openssl_prime_curves, small_curve
from openssl_engine import der
from support.marks import slow

# OpenSSL gives keys on the SM2 curve a type and algorithms of their own.
CURVES = [name for name in openssl_prime_curves() if name != "SM2"]
# The smallest, the largest, and those of awkward shapes. Only a full run has the rest.
SAMPLE = ["secp112r2", "secp160k1", "secp224r1", "prime256v1", "brainpoolP256r1", "secp521r1"]
SMALL = "secp128r1"


class Party:
    """A key pair, and the engine's operations on its files."""

    def __init__(self, openssl, curve, d, explicit=False, compressed=False):
        self.openssl, self.curve, self.d = openssl, curve, d
        self.point = curve.mul(d, curve.g)
        self.private = openssl.file(der.ec_private_key(curve, d, explicit))
        self.public = openssl.file(der.ec_public_key(curve, self.point, explicit, compressed))

    def derive(self, peer, *options):
        arguments = ("-derive", "-inkey", self.private, "-peerkey", peer.public, *options)
        return self.openssl.engine("pkeyutl", *arguments).output(hardware=1)

    def sign(self, digest):
        arguments = ("-sign", "-inkey", self.private, "-in", self.openssl.file(digest))
        return self.openssl.engine("pkeyutl", *arguments)

    def verify(self, digest, signature):
        files = ("-in", self.openssl.file(digest), "-sigfile", self.openssl.file(signature))
        return self.openssl.engine("pkeyutl", "-verify", "-pubin", "-inkey", self.public, *files)

    def check_ecdh(self, peer):
        x, _ = self.curve.mul(self.d, peer.point)
        assert self.derive(peer) == der.padded(x, self.curve.p)

    def check_ecdsa(self, digest):
        signature = self.sign(digest).output(hardware=1)
        assert self.curve.verify(self.point, self.curve.truncate(digest), *der.integers(signature))
        assert b"Verified Successfully" in self.verify(digest, signature).output(hardware=1)


def parties(openssl, rng, curve, **form):
    return [Party(openssl, curve, rng.randrange(1, curve.n), **form) for _ in range(2)]


def check_keygen(openssl, curve, *options):
    key = openssl.engine("genpkey", "-outform", "DER", *options).output(hardware=1)
    _, scalar, _, public = der.members(key)
    d = int.from_bytes(scalar, "big")
    assert 0 < d < curve.n
    assert public == der.bits(der.point(curve, curve.mul(d, curve.g)))
    return d


@pytest.mark.parametrize("name", [*SAMPLE, *(slow(n) for n in CURVES if n not in SAMPLE)])
def test_every_named_prime_curve(openssl, rng, name):
    curve = named_curve(name)
    own, peer = parties(openssl, rng, curve)
    check_keygen(openssl, curve, "-algorithm", "EC", "-pkeyopt", f"group:{name}")
    own.check_ecdh(peer)
    own.check_ecdsa(rng.randbytes(32))


def test_the_named_curves_have_the_awkward_shapes():
    curves = [named_curve(name) for name in SAMPLE]
    assert any(curve.n.bit_length() > curve.p.bit_length() for curve in curves)
    assert any(curve.h > 1 for curve in curves)
    assert any(curve.a == 0 for curve in curves)


def test_sm2_keys_are_generated_in_the_device_but_sign_without_the_engine(openssl):
    key = openssl.file(openssl.engine("genpkey", "-algorithm", "SM2").output(hardware=1))
    assert openssl.software("pkey", "-in", key, "-check", "-noout") == b"Key is valid\n"
    message = openssl.file(b"message")
    signature = openssl.file(openssl.engine("dgst", "-sm3", "-sign", key, message).output(0))
    verdict = openssl.software("dgst", "-sm3", "-prverify", key, "-signature", signature, message)
    assert verdict == b"Verified OK\n"


def test_keys_and_nonces_are_fresh(openssl, rng):
    curve = named_curve(SMALL)
    options = ("-algorithm", "EC", "-pkeyopt", f"group:{SMALL}")
    assert check_keygen(openssl, curve, *options) != check_keygen(openssl, curve, *options)
    own, _ = parties(openssl, rng, curve)
    assert own.sign(b"digest").output(hardware=1) != own.sign(b"digest").output(hardware=1)


def test_explicit_parameters_of_a_named_curve(openssl, rng):
    own, peer = parties(openssl, rng, named_curve("prime256v1"), explicit=True)
    own.check_ecdh(peer)
    own.check_ecdsa(rng.randbytes(32))


def test_explicit_parameters_that_no_name_covers(openssl, rng):
    # (x, y) -> (4x, 8y) carries a named curve to another equation; the base point moves as well.
    named = named_curve("brainpoolP160r1")
    x, y = named.mul(5, named.g)
    p = named.p
    curve = dataclasses.replace(
        named, a=16 * named.a % p, b=64 * named.b % p, g=(4 * x % p, 8 * y % p)
    )
    own, peer = parties(openssl, rng, curve, explicit=True)
    own.check_ecdh(peer)
    own.check_ecdsa(rng.randbytes(20))

    parameters = openssl.file(der.curve_parameters(curve, explicit=True))
    arguments = ("-in", parameters, "-inform", "DER", "-genkey", "-noout")
    key = openssl.file(openssl.engine("ecparam", *arguments).output(hardware=1))
    assert openssl.software("pkey", "-in", key, "-check", "-noout") == b"Key is valid\n"


@pytest.mark.parametrize("odd", [0, 1])
def test_compressed_points(openssl, rng, odd):
    curve = named_curve(SMALL)
    d = rng.randrange(1, curve.n)
    if curve.mul(d, curve.g)[1] % 2 != odd:
        d = curve.n - d
    compressed = Party(openssl, curve, d, compressed=True)
    Party(openssl, curve, rng.randrange(1, curve.n)).check_ecdh(compressed)
    compressed.check_ecdsa(rng.randbytes(16))


@pytest.mark.parametrize("d", [1, 2, -2, -1])
def test_extreme_private_keys(openssl, rng, d):
    curve = named_curve(SMALL)
    own = Party(openssl, curve, d % curve.n)
    own.check_ecdh(Party(openssl, curve, rng.randrange(1, curve.n)))
    own.check_ecdsa(rng.randbytes(16))


# The orders have 161 and 110 bits, so the cut falls inside a byte.
@pytest.mark.parametrize("name", ["secp160r1", "secp112r2"])
@pytest.mark.parametrize("digest", [b"\x01", bytes(20), b"\xff" * 20, b"\xa5" * 21, b"\xff" * 64])
def test_digests_shorter_and_longer_than_the_order(openssl, rng, name, digest):
    own, _ = parties(openssl, rng, named_curve(name))
    own.check_ecdsa(digest)


def test_a_shared_secret_keeps_its_leading_zero(openssl, rng):
    curve = named_curve(SMALL)
    peer = Party(openssl, curve, rng.randrange(1, curve.n))
    d = next(d for d in itertools.count(2) if curve.mul(d, peer.point)[0] < 1 << 120)
    own = Party(openssl, curve, d)
    secret = own.derive(peer)
    assert (len(secret), secret[0]) == (16, 0)
    arguments = ("-derive", "-inkey", own.private, "-peerkey", peer.public)
    assert secret == openssl.software("pkeyutl", *arguments)


@pytest.mark.parametrize("name", ["secp112r2", "secp128r2", SMALL])
def test_cofactor_ecdh(openssl, rng, name):
    curve = named_curve(name)
    own, peer = parties(openssl, rng, curve)
    x, _ = curve.mul(curve.h * own.d, peer.point)
    assert own.derive(peer, "-pkeyopt", "ecdh_cofactor_mode:1") == der.padded(x, curve.p)


def test_a_wrong_signature_is_refused_by_the_device(openssl, rng):
    own, _ = parties(openssl, rng, named_curve(SMALL))
    outcome = own.verify(b"another", own.sign(b"digest").output(hardware=1))
    assert (outcome.status, outcome.counts) == (1, (1, 0))
    assert b"Verification Failure" in outcome.stdout


@pytest.mark.parametrize("excess", [None, 0, 1])
def test_a_private_key_out_of_range_is_an_error(openssl, calls, excess):
    curve = named_curve(SMALL)
    key = openssl.file(der.ec_private_key(curve, 0 if excess is None else curve.n + excess))
    openssl.configured(calls, "sign", key, "01", 1).assert_refused("FPGAECC_ERR_SCALAR_RANGE")


class TestCallsThatTheCommandCannotMake:
    curve = named_curve("secp160r1")
    d = 0x1234_5678_9ABC_DEF0_1234_5678_9ABC_DEF0_1234_5678
    k = 0x0FED_CBA9_8765_4321_0FED_CBA9_8765_4321_0FED_CBA9

    @pytest.fixture
    def arguments(self, openssl, calls):
        key = openssl.file(der.ec_private_key(self.curve, self.d))

        def make(name, *values):
            texts = (v.hex() if isinstance(v, bytes) else f"{v:x}" for v in values)
            return calls, name, key, *texts

        return make

    def test_sign_setup_gives_a_matching_pair(self, openssl, arguments):
        kinv, r = numbers(openssl.configured(*arguments("sign-setup")).output(hardware=2))
        assert r == self.curve.sign(self.d, pow(kinv, -1, self.curve.n), 0)[0]

    @pytest.mark.parametrize("digest", [b"\x07", b"\xff" * 21, b"\x5a" * 64])
    def test_the_callers_kinv_and_r_are_used(self, openssl, arguments, digest):
        r, s = self.curve.sign(self.d, self.k, self.curve.truncate(digest))
        command = arguments("sign-given", digest, pow(self.k, -1, self.curve.n), r)
        assert numbers(openssl.configured(*command).output(hardware=3)) == [r, s]

    def test_the_callers_kinv_and_r_are_not_replaced_when_s_is_zero(self, openssl, arguments):
        r, _ = self.curve.sign(self.d, self.k, 0)
        digest = self.curve.digest_for(-r * self.d % self.curve.n)
        command = arguments("sign-given", digest, pow(self.k, -1, self.curve.n), r)
        openssl.configured(*command).assert_refused("need new setup values")

    def test_verdicts_are_softwares(self, openssl, arguments):
        n, z = self.curve.n, 99
        r, s = self.curve.sign(self.d, self.k, z)
        cases = [(z, r, s, 1), (z, r, n - s, 1), (z + 1, r, s, 0), (z, s, r, 0)]
        cases += [(z, bad, s, 0) for bad in (0, n, r + n, -r, r << 4096)]
        cases += [(z, r, bad, 0) for bad in (0, n, s + n, -s, s << 4096)]
        for value, *signature, verdict in cases:
            command = arguments("verify", self.curve.digest_for(value), *signature)
            engine = openssl.configured(*command)
            assert int(engine.stdout) == int(openssl.run(*command).stdout) == verdict, command
            assert engine.total("fallback") == 0
            if all(0 < half < n for half in signature):
                assert engine.total("hardware") == 1

    def test_a_sum_at_infinity_is_a_wrong_signature(self, openssl, arguments):
        """Software refuses it too, but as an error: -1."""
        r, s = self.curve.sign(self.d, self.k, 99)
        command = arguments("verify", self.curve.digest_for(-r * self.d % self.curve.n), r, s)
        assert int(openssl.configured(*command).output(hardware=1)) == 0
        assert int(openssl.run(*command).stdout) < 1

    def test_a_public_key_at_infinity_verifies_nothing(self, openssl, arguments):
        """With the private key 0, anyone can make a signature that satisfies the equation."""
        r, _ = self.curve.sign(self.d, self.k, 99)
        s = 99 * pow(self.k, -1, self.curve.n) % self.curve.n
        command = arguments("verify-at-infinity", self.curve.digest_for(99), r, s)
        assert int(openssl.configured(*command).output(hardware=0)) == -1

    def test_a_key_out_of_range_for_the_callers_kinv_and_r(self, openssl, calls):
        for d in (0, self.curve.n):
            key = openssl.file(der.ec_private_key(self.curve, d))
            openssl.configured(calls, "sign-given", key, "01", 2, 3).assert_refused("_RANGE")

    def test_a_peer_in_projective_form(self, openssl, arguments):
        (x, y), p = self.curve.g, self.curve.p
        secret = openssl.configured(*arguments("ecdh", 9 * x % p, 27 * y % p, 3)).output(hardware=1)
        assert int(secret, 16) == self.curve.mul(self.d, self.curve.g)[0]

    def test_the_device_refuses_a_peer_off_the_curve(self, openssl, arguments):
        x, y = self.curve.g
        outcome = openssl.configured(*arguments("ecdh", x, y + 1, 1))
        outcome.assert_refused("FPGAECC_ERR_NOT_ON_CURVE")
        assert outcome.counts == (1, 0)

    def test_a_peer_at_infinity_is_an_error(self, openssl, arguments):
        openssl.configured(*arguments("ecdh", 1, 1, 0)).assert_refused("point at infinity")


def numbers(output):
    return [int(line, 16) for line in output.split()]


def test_signing_draws_a_new_nonce_when_r_or_s_is_zero(openssl, calls):
    curve = small_curve(11, 1, 6)
    d, z, count = 5, 3, 100
    unusable = sum(0 in curve.sign(d, k, z) for k in range(1, curve.n))
    assert (1 - unusable / (curve.n - 1)) ** count < 1e-7, "the test could pass with no retry"

    key = openssl.file(der.ec_private_key(curve, d, explicit=True))
    outcome = openssl.configured(calls, "sign", key, curve.digest_for(z).hex(), f"{count:x}")
    values = numbers(outcome.stdout)
    assert (outcome.status, len(values), outcome.total("fallback")) == (0, 2 * count, 0), outcome
    assert outcome.total("hardware") > count
    for r, s in zip(values[::2], values[1::2], strict=True):
        assert curve.verify(curve.mul(d, curve.g), z, r, s)
