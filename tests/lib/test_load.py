# SPDX-License-Identifier: MIT
"""Slow jobs neither hold up quick ones nor lose their own throughput. All is counted in cycles."""

import random

import pytest

from lib.rig import open_sim, submit_long_job
from model.reference import named_curve, rsa_key
from support.marks import slow

P256 = named_curve("P-256")
PUBLIC, DIGEST = P256.mul(7, P256.g), P256.digest_for(13)
NONCE = P256.n // 3
SIGNATURE = P256.sign(7, NONCE, 13)
MOST_CYCLES = 300_000


def cycles_for(device, work):
    before = device.counters().device_cycles
    work()
    return device.counters().device_cycles - before


@pytest.mark.parametrize("config", ["prime", slow("prime-dual")])
def test_a_quick_job_passes_more_slow_ones_than_there_are_slots(config):
    def sign():
        assert device.sign(P256, 7, DIGEST, NONCE) == SIGNATURE

    def agree():
        assert device.submit.ecdh(P256, NONCE, PUBLIC).wait() == P256.mul(NONCE, PUBLIC)[0]

    with open_sim(config) as device:
        powers = [submit_long_job(device) for _ in range(device.info().slots + 1)]
        for work in (sign, agree, lambda: device.verify(P256, PUBLIC, DIGEST, *SIGNATURE)):
            assert cycles_for(device, work) <= MOST_CYCLES
        assert not any(power.done() for power in powers)


def test_the_slow_jobs_that_may_run_keep_the_multiplier_busy():
    key = rsa_key(random.Random(1), 1024, 1024)
    with open_sim("prime") as device:
        before = device.counters()
        results = device.batch(device.submit.rsa_private(key, value) for value in range(2, 8))
        after = device.counters()
    assert results == [pow(value, key.d, key.n) for value in range(2, 8)]
    busy = after.device_busy_cycles - before.device_busy_cycles
    assert after.multiplier_cycles - before.multiplier_cycles > 0.95 * busy


def test_quick_jobs_that_keep_coming_starve_no_slow_one():
    modulus = 2**607 - 1
    with open_sim("prime") as device:
        quick = [device.submit.mod_mul(2, 3, 7) for _ in range(16)]
        power = device.submit.mod_exp(3, 2**65, modulus)
        while not power.done():
            assert len(quick) < 1000
            quick += [device.submit.mod_mul(2, 3, 7) for _ in range(16)]
            assert quick[-16].wait() == 6
        assert power.wait() == pow(3, 2**65, modulus)
