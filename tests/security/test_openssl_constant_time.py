# SPDX-License-Identifier: MIT
"""The engine and the provider under Valgrind, with keys, nonces and secret results marked.

No branch or address in this project's code may depend on them. Within libcrypto one may, but only
under the calls that are listed here.
"""

import hashlib
import random
from pathlib import Path

import pytest

from lib.ed25519_cases import openssl_accepts
from model import reference
from openssl_engine import der
from openssl_engine.harness import OpenSSL
from openssl_engine.installations import INSTALLATIONS
from security import memcheck
from spec.layout import Block

OPENSSLS_OWN = [
    # A BIGNUM has no leading zero words. OpenSSL counts them, and checks that a number fits.
    *("BN_clear_bit(", "BN_num_bits(", "BN_num_bytes(", "BN_bn2binpad("),
    # Its RSA padding and blinding, and its checks of a DH secret, as without a module.
    *("written = operation(", "DH_compute_key_padded("),
    # It takes over a new key.
    *("OSSL_PARAM_BLD_push_BN_pad(", "OSSL_PARAM_BLD_to_param(", "keymgmt_import"),
    "EC_KEY_set_private_key(",
]

RNG = random.Random(9)
RSA = reference.rsa_key(RNG, 256, 256)
CRT_BLOCKS = {Block.CRT_P, Block.CRT_Q, Block.CRT_DP, Block.CRT_DQ, Block.CRT_QINV}
DIGEST = RNG.randbytes(20)
RSA_ENCRYPTION = bytes.fromhex("06092a864886f70d0101010500")
X25519 = bytes.fromhex("06032b656e")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return memcheck.build(tmp_path_factory.mktemp("modules"), "modules", "-lcrypto", "-rdynamic")


def run(program, module, requests, **variables):
    file = OpenSSL(program.parent, module=module).config
    return memcheck.run(
        [program, module], requests, OPENSSL_CONF=file, FPGAECC_STRICT=1, **variables
    )


def leaks(findings):
    return {
        finding
        for finding in findings
        if finding.in_product
        and (finding.direct or not any(call in finding.line for call in OPENSSLS_OWN))
    }


def oaep(message):
    def masked(data, seed):
        stream = b"".join(hashlib.sha1(seed + n.to_bytes(4)).digest() for n in range(3))
        return bytes(a ^ b for a, b in zip(data, stream, strict=False))

    block = masked(hashlib.sha1().digest() + (b"\1" + message).rjust(23, b"\0"), DIGEST)
    return masked(DIGEST, block) + block


def rsa_cases(module):
    """Each is a request, the blocks that must get secrets, and a check of the result."""

    def encrypted(block):
        return der.padded(pow(int.from_bytes(block), RSA.e, RSA.n), RSA.n)

    key, message = der.rsa_private_key(RSA), b"attack at noon"
    wrong_crt = der.sequence(0, RSA.n, RSA.e, RSA.d, RSA.p, RSA.q, RSA.dp ^ 2, RSA.dq, RSA.qinv)
    pkcs1 = b"\2" + (b"\0" + message).rjust(62, b"x")
    yield ("sign", key, DIGEST), CRT_BLOCKS, lambda got: encrypted(got).endswith(DIGEST)
    yield ("sign", wrong_crt, DIGEST), CRT_BLOCKS, lambda got: encrypted(got).endswith(DIGEST)
    yield ("decrypt_pkcs1", key, encrypted(pkcs1)), CRT_BLOCKS, message.__eq__
    yield ("decrypt_oaep", key, encrypted(oaep(message))), CRT_BLOCKS, message.__eq__
    if module == "provider":
        premaster = b"\3\3" + bytes(range(46))
        block = b"\2" + (b"\0" + premaster).rjust(62, b"x")
        yield ("decrypt_premaster", key, encrypted(block)), CRT_BLOCKS, premaster.__eq__


def dh_cases():
    p = reference.random_prime(RNG, 512)
    y = RNG.randrange(p)
    for x in (RNG.getrandbits(150), RNG.getrandbits(500)):
        request = ("derive", der.dh_private_key(p, 2, x), der.dh_public_key(p, 2, y))
        yield request, {Block.EXPONENT}, der.padded(pow(y, x, p), p).__eq__


def curve_cases(module):
    curve = reference.named_curve("P-192")
    d, peer = RNG.randrange(1, curve.n), curve.mul(5, curve.g)
    key, peer_key = der.ec_private_key(curve, d), der.ec_public_key(curve, peer)

    def verifies(signature):
        return curve.verify(curve.mul(d, curve.g), curve.truncate(DIGEST), *der.integers(signature))

    def on_curve(public):
        return curve.contains((int.from_bytes(public[-48:-24]), int.from_bytes(public[-24:])))

    secret = der.padded(curve.mul(d, peer)[0], curve.p)
    yield ("sign", key, DIGEST), {Block.SCALAR, Block.NONCE}, verifies
    yield ("derive", key, peer_key), {Block.SCALAR}, secret.__eq__
    yield ("keygen", "P-192"), {Block.SCALAR}, on_curve
    if module == "engine":
        yield ("sign_in_halves", key, DIGEST), {Block.SCALAR, Block.INPUT, Block.SECOND}, verifies
        return
    own, other = RNG.randbytes(32), reference.x25519(bytes(32), b"\x09" + bytes(31))
    other_key = der.sequence(der.sequence(X25519), der.bits(other))
    yield ("derive_x25519", own, other_key), {Block.SCALAR}, reference.x25519(own, other).__eq__
    yield ("keygen", "X25519"), {Block.SCALAR}, lambda public: len(public) == len(other_key)


@pytest.mark.parametrize("module", ["engine", "provider"])
def test_no_branch_or_address_of_a_module_depends_on_a_secret(program, module):
    cases = [*rsa_cases(module), *curve_cases(module)]
    cases += dh_cases() if module == "provider" else []
    requests, blocks, checks = zip(*cases, strict=True)
    answers, findings = run(program, module, requests)
    for request, secret, check, answer in zip(requests, blocks, checks, answers, strict=True):
        assert answer.secret_blocks >= secret, request
        assert memcheck.A_REGISTER not in answer.secret_blocks, request
        assert answer.secret == [request[0].startswith(("decrypt", "derive"))], request
        assert check(*answer.values), request
    assert leaks(findings) == set()


def test_nor_does_one_in_the_providers_ed25519(program):
    (answer,), findings = run(program, "provider", [("sign_ed25519", DIGEST)])
    public, signature = answer.values
    assert answer.secret_blocks == {Block.SCALAR, Block.NONCE} and answer.secret == [False, True]
    assert openssl_accepts(public, DIGEST, signature)
    assert leaks(findings) == set()


@pytest.mark.parametrize(
    "installation", [i for i in INSTALLATIONS if i.version == (3, 5)], ids=lambda i: i.name
)
def test_nor_does_one_in_the_providers_mlkem(tmp_path, installation):
    libraries = (installation.prefix or Path("/usr")) / "lib"
    link = (f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lcrypto", "-rdynamic")
    program = memcheck.build(tmp_path, "modules", *link)
    (answer,), findings = run(program, "provider", [("exchange_mlkem",)], config="mlkem")
    sent, received = answer.values
    assert answer.secret_blocks >= {Block.KEM_SEED, Block.PRIVATE_KEY}
    assert answer.secret == [True, True] and sent == received != bytes(32)
    assert leaks(findings) == set()


def test_valgrind_finds_a_deliberate_leak_in_a_module(program):
    key = der.sequence(der.sequence(RSA_ENCRYPTION), der.bits(der.sequence(RSA.n, RSA.e)))
    _, findings = run(program, "engine", [("leaky_encrypt", key, der.padded(2, RSA.n))])
    assert any(finding.direct for finding in leaks(findings))
