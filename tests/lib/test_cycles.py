# SPDX-License-Identifier: MIT
"""Cycle counts from the device's own counter: secrets do not change them."""

import dataclasses
import random

import pytest

from model.reference import RsaKey, named_curve, rsa_key
from spec.layout import Status
from support.binding import Device, encode
from support.jobs import rsa
from support.marks import slow
from support.probe import Probe


def cycles_of(*starts):
    """Submit jobs together to a fresh device, and return the cycles of each.

    Each is (operation, arguments, expected result). A fresh simulator and buffers of equal lengths
    make the arrival times the same in every call.
    """
    with Device("sim:prime") as device, device.expect_jobs(len(starts)):
        jobs = [getattr(device.submit, name)(*arguments) for name, arguments, _ in starts]
        assert [job.wait() for job in jobs] == [expected for _, _, expected in starts]
    assert all(job.cycles > 0 for job in jobs)
    return tuple(job.cycles for job in jobs)


def assert_equal_cycles(runs):
    """Each run is a list of jobs for cycles_of()."""
    counts = [cycles_of(*run) for run in runs]
    assert len(counts) > 1
    assert counts == [counts[0]] * len(counts)


def secret_scalars(n):
    top_bit = 1 << (n.bit_length() - 1)
    return [1, n - 1, top_bit - 1, top_bit, random.Random(n).randrange(1, n)]


def padded(value, modulus):
    return encode(value, len(encode(modulus)))


def ecdh_job(curve, d, cofactor=False):
    peer = curve.mul(7, curve.g)
    return "ecdh", (curve, d, peer, cofactor), curve.mul(d * curve.h**cofactor, peer)[0]


def sign_job(curve, d, k):
    return "sign", (curve, d, curve.digest_for(12345), padded(k, curve.n)), curve.sign(d, k, 12345)


def rsa_job(key, value):
    return "rsa_private", (key, padded(value, key.n), False), pow(value, key.d, key.n)


CURVES = ["P-256", "secp160r1", slow("P-384")]


@pytest.mark.parametrize("name", CURVES)
def test_ecdh_time_hides_the_key(name):
    curve = named_curve(name)
    assert_equal_cycles([ecdh_job(curve, d)] for d in secret_scalars(curve.n))


def test_cofactor_ecdh_time_hides_the_key():
    curve = named_curve("secp112r2")
    assert_equal_cycles([ecdh_job(curve, d, cofactor=True)] for d in secret_scalars(curve.n))


@pytest.mark.parametrize("name", CURVES)
def test_signing_time_hides_the_key_and_the_nonce(name):
    curve = named_curve(name)
    scalars = secret_scalars(curve.n)
    pairs = zip(scalars, reversed(scalars), strict=True)
    assert_equal_cycles([sign_job(curve, d, k)] for d, k in pairs)


@pytest.mark.parametrize("name", ["mod_mul", "mod_add", "mod_sub"])
def test_arithmetic_time_hides_the_operands(name):
    m = 2**607 - 1
    pairs = [(0, 0), (0, m - 1), (m - 1, 1), (m - 1, m - 1), (m // 3, m // 5)]

    def job(a, b):
        result = {"mod_mul": a * b, "mod_add": a + b, "mod_sub": a - b}[name] % m
        return name, (padded(a, m), padded(b, m), m), result

    assert_equal_cycles([job(a, b)] for a, b in pairs)


@pytest.mark.parametrize("m", [2**255 - 19, 2**607 - 1], ids=int.bit_length)
def test_exponentiation_time_hides_the_base_and_the_exponent(m):
    rng = random.Random(m)
    cases = [(2, 0), (m - 1, 1), (0, 2**127), (3, 2**128 - 1)]
    cases.append((rng.randrange(m), rng.getrandbits(128)))
    assert_equal_cycles(
        [("mod_exp", (padded(b, m), encode(e, 16), m), pow(b, e, m))] for b, e in cases
    )


def rsa_keys():
    rng = random.Random(3)
    return [rsa_key(rng, 264, 264) for _ in range(3)]


def test_crt_time_hides_the_key_and_the_input():
    keys = rsa_keys()
    first = keys[0]
    cases = [(key, key.n // 3) for key in keys]
    cases += [(RsaKey.from_primes(first.q, first.p), first.n // 3)]
    cases += [(first, value) for value in (0, 1, first.p, first.n - 1)]
    assert_equal_cycles([rsa_job(key, value)] for key, value in cases)


def test_rsa_time_hides_the_lengths_of_the_private_exponents():
    # Every exponent maps 1 to 1, so the result passes its check whatever they are.
    key = rsa_keys()[0]
    crt = [(1, 1), (key.dp, 1), (key.p - 2, key.q - 2)]
    keys = [dataclasses.replace(key, dp=dp, dq=dq) for dp, dq in crt]
    assert_equal_cycles([rsa_job(changed, 1)] for changed in keys)
    assert_equal_cycles([("rsa_plain", (key.n, key.e, d, 1), 1)] for d in (1, key.d, key.n - 2))


def test_no_jobs_time_depends_on_a_neighbours_secret():
    curve = named_curve("secp160r1")
    public = ("mod_exp", (3, 2**200 + 1, 2**521 - 1, True), pow(3, 2**200 + 1, 2**521 - 1))
    assert_equal_cycles(
        [ecdh_job(curve, d), rsa_job(key, 5), sign_job(curve, d, d), public]
        for d, key in zip(secret_scalars(curve.n), rsa_keys(), strict=False)
    )


@pytest.mark.slow
def test_the_longest_job_stays_within_the_declared_bound():
    """Every context runs two full-length exponentiations of the longest modulus.

    The library would leave a context free, so the jobs go straight to the registers.
    """
    with Device("sim:prime") as device:
        engine = device.engine_info()
    # With e nearly all ones the check is at its slowest. Every odd exponent maps -1 to itself.
    n = 2**engine.modulus_bits - 1
    case = rsa(RsaKey(n, n - 2, n - 2, *[0] * 5), n - 1, crt=False)
    with Probe("prime") as device:
        for slot in range(engine.contexts):
            device.start(slot, case.job)
        for slot in range(engine.contexts):
            ending = device.wait(slot, engine.cycle_bound)
            assert ending.code == Status.OK and ending.cycles <= engine.cycle_bound
            assert device.result(slot, bits=engine.modulus_bits) == n - 1
