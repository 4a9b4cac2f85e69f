# SPDX-License-Identifier: MIT
"""Jobs of different kinds and sizes share the engine without touching each other's numbers."""

import random
from functools import partial

import pytest

from model.reference import named_curve, rsa_key
from support.binding import Device
from support.marks import slow


def modular_jobs(submit, rng):
    for bits in (2, 100, 256, 257, 1073, 2500, 4096):
        m = rng.getrandbits(bits) | 1 << (bits - 1) | 1
        a, b, e = rng.randrange(m), rng.randrange(m), rng.getrandbits(24)
        yield partial(submit.mod_mul, a, b, m), a * b % m
        yield partial(submit.mod_sub, a, b, m), (a - b) % m
        yield partial(submit.mod_exp, a, e, m, public=bits % 2 == 0), pow(a, e, m)
        yield partial(submit.mod_add, a, m, m), "OPERAND_RANGE"


def rsa_jobs(submit, rng):
    for lengths in ((100, 90), (256, 300), (512, 512)):
        key = rsa_key(rng, *lengths)
        value = rng.randrange(key.n)
        yield partial(submit.rsa_private, key, value), pow(value, key.d, key.n)
    key = rsa_key(rng, 100, 100)
    yield partial(submit.rsa_plain, key.n, key.e, key.d ^ 2, 12345), "CHECK_FAILED"


def curve_jobs(submit, rng):
    for name in ("secp112r2", "P-256", "brainpoolP320r1"):
        curve = named_curve(name)
        d, k, z = (rng.randrange(1, curve.n) for _ in range(3))
        public, signature, digest = curve.mul(d, curve.g), curve.sign(d, k, z), curve.digest_for(z)
        yield partial(submit.point_mul, curve, k, public), curve.mul(k, public)
        yield partial(submit.sign, curve, d, digest, k), signature
        yield partial(submit.verify, curve, public, digest, *signature), None
        yield partial(submit.ecdh, curve, d, (public[0], public[1] ^ 1)), "NOT_ON_CURVE"


@pytest.mark.parametrize("seed", [0, 1, *(slow(seed) for seed in range(2, 8))])
def test_each_of_a_mix_of_good_and_refused_jobs_gets_its_own_outcome(seed):
    rng = random.Random(seed)
    with Device("sim:prime") as device:
        kinds = (modular_jobs, rsa_jobs, curve_jobs)
        jobs = [job for kind in kinds for job in kind(device.submit, rng)]
        rng.shuffle(jobs)
        before = device.counters()
        assert device.batch(start() for start, _ in jobs) == [expected for _, expected in jobs]
        after = device.counters()

    # The jobs' own times add up to more than the time that passed only if they overlapped.
    assert after.job_cycles - before.job_cycles > 2 * (after.device_cycles - before.device_cycles)
