# SPDX-License-Identifier: MIT
"""libfpgaecc under Valgrind, with every operand, result and random byte that may be secret marked.

Each case also shows that the marks were not lost on the way: they reach the bus and the caller.
"""

import random

import pytest

from model import ed25519, reference
from openssl_engine.der import padded
from security import memcheck
from spec.layout import Block
from support.paths import ROOT

RNG = random.Random(8)
MODULUS = 2**127 - 1
A, B = RNG.getrandbits(126), RNG.getrandbits(126)
KEY = reference.rsa_key(RNG, 133, 128)
CRT_BLOCKS = {Block.CRT_P, Block.CRT_Q, Block.CRT_DP, Block.CRT_DQ, Block.CRT_QINV}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    node = (memcheck.HERE / "mock_node.c", f"-I{ROOT / 'core/uapi'}")
    return memcheck.build(tmp_path_factory.mktemp("library"), "library", *node, "-lfpgaecc")


def equals(*expected):
    return lambda *numbers: numbers == expected


def arithmetic_cases():
    """Each is a request, the blocks that must get secrets, and a check of the results."""
    pair, polynomial = {Block.INPUT, Block.SECOND}, reference.named_curve("K-163").p
    for name, result in {"mod_mul": A * B, "mod_add": A + B, "mod_sub": A - B}.items():
        yield (name, A, B, MODULUS), pair, equals(result % MODULUS)
    yield (
        ("gf2m_mul", padded(A, polynomial), B, polynomial),
        pair,
        equals(reference.gf2m_mul(A, B, polynomial)),
    )
    yield ("public_power", A, 17, MODULUS), {Block.INPUT}, equals(pow(A, 17, MODULUS))


def prime_cases():
    # Leading zeros make the library look at more bytes than it sends.
    d, dp = (bytes(2) + padded(part, KEY.n) for part in (KEY.d, KEY.dp))
    rsa = (padded(A, KEY.n), KEY.n, KEY.e, d)
    peer = reference.x25519(bytes(32), b"\x09" + bytes(31))

    def agrees(*numbers):
        own, public, secret = (number.to_bytes(32) for number in numbers)
        return secret == reference.x25519(own, peer) == reference.x25519(bytes(32), public)

    def is_signature(private, signature):
        return signature.to_bytes(64) == ed25519.sign(private.to_bytes(32), b"abc")

    yield ("mod_exp", A, B, MODULUS), {Block.INPUT, Block.EXPONENT}, equals(pow(A, B, MODULUS))
    yield ("rsa_plain", *rsa), {Block.INPUT, Block.PRIVATE_EXPONENT}, equals(A)
    yield (
        ("rsa_crt", *rsa, KEY.p, KEY.q, dp, KEY.dq, KEY.qinv),
        {Block.INPUT, *CRT_BLOCKS},
        equals(A),
    )
    yield ("x25519", peer), {Block.SCALAR}, agrees
    yield ("ed25519", b"abc"), {Block.SCALAR, Block.NONCE}, is_signature
    yield from curve_cases("P-192")
    yield from curve_cases("P-256")  # The device holds it.


def curve_cases(name):
    curve = reference.named_curve(name)
    public, digest = curve.mul(A, curve.g), RNG.randbytes(32)
    z, base = curve.truncate(digest), [padded(coordinate, curve.p) for coordinate in curve.g]
    signing = {Block.SCALAR, Block.NONCE, Block.DIGEST}
    point = {Block.SCALAR, Block.POINT_X, Block.POINT_Y}

    yield ("point_mul", name, A, *base), point, equals(*public)
    yield ("ecdh", name, A, *base), {Block.SCALAR}, equals(curve.mul(curve.h, public)[0])
    yield ("keygen", name), {Block.SCALAR}, lambda d, *q: curve.mul(d, curve.g) == q
    yield ("sign", name, A, digest, B), signing, equals(*curve.sign(A, B, z))
    yield ("sign", name, A, digest, b""), signing, lambda r, s: curve.verify(public, z, r, s)


def assert_no_leak(program, cases, masked=False, config="prime", **variables):
    requests, blocks, checks = zip(*cases, strict=True)
    command = [program, "masked" if masked else "plain"]
    answers, findings = memcheck.run(command, requests, config, **variables)
    assert findings == set()
    for request, secret, check, answer in zip(requests, blocks, checks, answers, strict=True):
        assert answer.secret_blocks == secret | ({Block.RANDOM} if masked else set()), request
        assert all(answer.secret), request
        assert check(*answer.numbers), request


def test_no_branch_or_address_of_the_library_depends_on_a_secret(program):
    assert_no_leak(program, [*arithmetic_cases(), *prime_cases()], config="pynq-z2")


def test_masked_operations_neither_branch_nor_index_on_a_secret(program):
    assert_no_leak(program, prime_cases(), masked=True)


def test_the_way_to_a_device_node_neither_branches_nor_indexes_on_a_secret(program):
    assert_no_leak(program, prime_cases(), FPGAECC_DEVICE="/dev/null")


@pytest.mark.parametrize("masked", [False, True])
def test_operations_on_a_binary_curve_neither_branch_nor_index_on_a_secret(program, masked):
    assert_no_leak(program, curve_cases("K-163"), masked, config="pynq-z2")


def test_mlkem_neither_branches_nor_indexes_on_a_secret(program):
    blocks = {Block.KEM_SEED, *range(Block.PRIVATE_KEY, Block.PRIVATE_KEY + 13)}
    assert_no_leak(program, [(("mlkem",), blocks, lambda a, b: a == b != 0)], config="mlkem")


def test_valgrind_finds_deliberate_leaks(program):
    requests = [("leaky_power", A, B, MODULUS), ("leaky_lookup", A, MODULUS)]
    _, findings = memcheck.run([program], requests)
    found = {(finding.kind, finding.function) for finding in findings}
    assert {("UninitCondition", "fpgaecc_hw_int_trim"), ("UninitValue", "leaky_lookup")} <= found
