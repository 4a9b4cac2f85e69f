# SPDX-License-Identifier: MIT
"""RSA through the library and the RTL, against Python's integers."""

import dataclasses
import random

import pytest

from model.reference import RsaKey, rsa_key
from support.binding import Device
from support.marks import slow


@pytest.fixture(scope="module")
def device():
    with Device("sim:prime") as opened:
        yield opened


@pytest.fixture(scope="module")
def key():
    return rsa_key(random.Random(512), 256, 256)


def swapped(key):
    return RsaKey.from_primes(key.q, key.p, key.e)


def edge_inputs(key):
    """Include inputs that are 0 modulo one prime, and results whose halves are far apart."""
    low_modulo_q = key.q * key.qinv * (key.p - 1) % key.n
    results = [2, low_modulo_q, key.n - 1 - low_modulo_q]
    return [0, 1, key.n - 1, key.p, key.q, *(pow(m, key.e, key.n) for m in results)]


@pytest.mark.parametrize(
    ("p_bits", "q_bits"),
    [
        (5, 6),
        (16, 17),
        (256, 256),
        (256, 257),
        (257, 264),
        (17, 500),
        (200, 600),
        (511, 512),
        (528, 529),
        (1024, 1024),
        (800, 801),
        (1072, 1073),
        slow(1536, 1535),
        slow(2048, 2048),
    ],
)
def test_crt_with_the_primes_either_way_round(device, p_bits, q_bits):
    rng = random.Random(p_bits * q_bits)
    key = rsa_key(rng, p_bits, q_bits)
    value = rng.randrange(key.n)
    keys = (key, swapped(key))
    results = device.batch(device.submit.rsa_private(k, value, with_d=False) for k in keys)
    assert results == [pow(value, key.d, key.n)] * 2


@pytest.mark.parametrize("bits", [33, 512, 513, 529, 1023, slow(2049), slow(4096)])
def test_private_and_public_operations_work_without_crt(device, bits):
    rng = random.Random(bits)
    key = rsa_key(rng, bits // 2, bits - bits // 2)
    value = rng.randrange(key.n)
    with device.expect_jobs(2):
        signature = device.rsa_plain(key.n, key.e, key.d, value)
        assert signature == pow(value, key.d, key.n)
        assert device.rsa_public(key.n, key.e, signature) == value


@pytest.mark.parametrize("bits", [2047, 2048, 3072, 4095, 4096])
def test_the_public_operation_is_right_on_long_moduli(device, bits):
    rng = random.Random(bits)
    n = rng.getrandbits(bits) | 1 << (bits - 1) | 1
    value = rng.randrange(n)
    with device.expect_jobs(1):
        assert device.rsa_public(n, 65537, value) == pow(value, 65537, n)


@pytest.mark.parametrize(("p_bits", "q_bits"), [(64, 64), (40, 260), (260, 40)])
def test_edge_inputs_give_the_right_results(device, p_bits, q_bits):
    key = rsa_key(random.Random(p_bits), p_bits, q_bits)
    inputs = edge_inputs(key)
    expected = [pow(value, key.d, key.n) for value in inputs]
    assert device.batch(device.submit.rsa_private(key, v, with_d=False) for v in inputs) == expected
    assert device.batch(device.submit.rsa_plain(key.n, key.e, key.d, v) for v in inputs) == expected


@pytest.mark.parametrize("e", [3, 17, 2**32 + 1, 2**255 - 19], ids=int.bit_length)
def test_other_public_exponents_work(device, e):
    rng = random.Random(e)
    key = rsa_key(rng, 128, 128, e)
    value = rng.randrange(key.n)
    with device.expect_jobs(3):
        assert device.rsa_private(key, value, with_d=False) == pow(value, key.d, key.n)
        assert device.rsa_plain(key.n, e, key.d, value) == pow(value, key.d, key.n)
        assert device.rsa_public(key.n, e, value) == pow(value, e, key.n)


@pytest.mark.slow
def test_crt_takes_primes_up_to_the_declared_length(device):
    rng = random.Random(1)
    key = rsa_key(rng, device.engine_info().crt_prime_bits, 64)
    value = rng.randrange(key.n)
    keys = (key, swapped(key))
    results = device.batch(device.submit.rsa_private(k, value, with_d=False) for k in keys)
    assert results == [pow(value, key.d, key.n)] * 2


def test_a_prime_past_the_crt_limit_needs_d(device):
    rng = random.Random(2)
    key = rsa_key(rng, device.engine_info().crt_prime_bits + 1, 32)
    value = rng.randrange(key.n)
    for either in (key, swapped(key)):
        with device.expect_refusal("TOO_LARGE", jobs=0):
            device.rsa_private(either, value, with_d=False)
    with device.expect_jobs(1):
        assert device.rsa_private(key, value) == pow(value, key.d, key.n)


@pytest.mark.parametrize("part", ["n", "e", "p", "q", "dp", "dq", "qinv"])
def test_crt_withholds_the_result_of_parts_that_disagree(device, key, part):
    # Releasing a result that is right modulo only one prime would give that prime away.
    broken = dataclasses.replace(key, **{part: getattr(key, part) ^ 4})
    with device.expect_refusal("CHECK_FAILED"):
        device.rsa_private(broken, key.n // 3, with_d=False)
    assert device.rsa_private(key, key.n // 3, with_d=False) == pow(key.n // 3, key.d, key.n)


def test_a_wrong_private_exponent_gives_no_result(device, key):
    with device.expect_refusal("CHECK_FAILED"):
        device.rsa_plain(key.n, key.e, key.d ^ 4, key.n // 3)


def test_an_input_that_is_not_below_the_modulus_is_refused(device, key):
    for value in (key.n, 2**512 - 1):
        with device.expect_refusal("OPERAND_RANGE"):
            device.rsa_private(key, value, with_d=False)
        with device.expect_refusal("OPERAND_RANGE"):
            device.rsa_plain(key.n, key.e, key.d, value)
        with device.expect_refusal("OPERAND_RANGE"):
            device.rsa_public(key.n, key.e, value)
