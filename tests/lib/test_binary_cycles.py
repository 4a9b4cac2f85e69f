# SPDX-License-Identifier: MIT
"""Cycle counts of the binary engines, from the device's own counters."""

import random

import pytest

from lib.rig import SimBus, engine_register, open_sim
from model.reference import named_curve
from spec.layout import EngineReg
from support.binding import encode
from support.marks import slow

# The papers' cycles for one scalar multiplication.
PAPER_CYCLES = {"hpecc-163": 1119, "hpecc-571": 3783, "llecc-163": 450}
HPECC = [slow(f"hpecc-{m}", m) for m in (163, 233, 283, 409, 571)]
MAX_HPECC_OVERHEAD = 0.17


def scalars(curve):
    top_bit = 1 << (curve.n.bit_length() - 1)
    return [1, 2, 2**40 + 1, top_bit - 1, top_bit, curve.n - 1, random.Random(1).randrange(top_bit)]


def alone(device, operation, *arguments):
    """Run one job on an idle device, and give its result and the job."""
    with device.expect_jobs(1):
        job = getattr(device.submit, operation)(*arguments)
        return job.wait(), job


@pytest.mark.parametrize(
    ("config", "m"), [*HPECC, slow("llecc-163", 163), ("pynq-z2", 163), slow("lfsr-163", 163)]
)
@pytest.mark.parametrize("kind", "KB")
def test_scalar_multiplication_takes_constant_cycles_within_the_papers(config, m, kind):
    curve, counts = named_curve(f"{kind}-{m}"), set()
    length = len(encode(curve.n))
    with open_sim(config) as device:
        device.keygen(curve)  # The first job after a reset may have more to wipe.
        for k in scalars(curve):
            product, job = alone(device, "point_mul", curve, encode(k, length))
            assert product == curve.mul(k, curve.g)
            counts.add((job.core_cycles, job.cycles))
    assert len(counts) == 1, "the time depends on the scalar"
    ((core, whole),) = counts
    # No ladder takes less than two cycles for each bit.
    assert 2 * (curve.n.bit_length() - 1) <= core <= PAPER_CYCLES.get(config, core)
    assert 0 < core < whole
    if config.startswith("hpecc"):
        assert whole <= core * (1 + MAX_HPECC_OVERHEAD)


@pytest.mark.parametrize("config", ["pynq-z2", slow("llecc-163"), slow("hpecc-163")])
def test_time_hides_the_key_and_the_nonce(config):
    curve = named_curve("B-163")
    values = scalars(curve)[::2]

    def cycles(d, k):
        with open_sim(config) as device:
            secret, ecdh = alone(device, "ecdh", curve, d, curve.g, True)
            signature, sign = alone(device, "sign", curve, d, curve.digest_for(9), encode(k, 21))
        assert (secret, signature) == (curve.mul(2 * d, curve.g)[0], curve.sign(d, k, 9))
        return ecdh.core_cycles, ecdh.cycles, sign.cycles

    assert len(set(map(cycles, values, reversed(values)))) == 1


def test_only_a_binary_multiplication_with_a_result_has_core_cycles():
    with open_sim("pynq-z2") as device:
        jobs = [
            device.submit.keygen("K-163"),
            device.submit.point_mul("K-163", 0),
            device.submit.sign("K-163", 1, b"digest"),
            device.submit.mod_mul(2**4000, 1, 2**4096 - 1),
        ]
        outcomes = [job.outcome() for job in jobs]
    assert outcomes[1] == "SCALAR_RANGE"
    assert [job.core_cycles > 0 for job in jobs] == [True, False, False, False]


def test_ecdsa_may_queue_behind_jobs_that_came_after_it():
    """Later jobs hold every context until they time out, and only then is its last step taken."""
    curve, bound = named_curve("K-163"), 20_000
    bounds = {engine_register(EngineReg.CYCLE_BOUND, engine) for engine in range(3)}
    with SimBus("pynq-z2") as bus:
        bus.on_read = lambda offset, word: bound if offset in bounds else word
        with bus.open() as device:
            job = device.submit.verify(curve, curve.g, curve.digest_for(9), *curve.sign(1, 7, 9))
            # Powers would not do, since the library leaves a context free beside them.
            big, contexts = named_curve("P-521"), device.engine_info().contexts
            hogs = [device.submit.point_mul(big, 5, big.g) for _ in range(contexts + 1)]
            assert job.outcome() is None
            assert job.cycles > 2 * bound
            assert hogs[0].outcome() == "TIMEOUT"
