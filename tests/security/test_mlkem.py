# SPDX-License-Identifier: MIT
"""What the ML-KEM engine needs beyond the tests that it shares with the other engines.

Its key generation's time depends on the public seed of the matrix, which comes of the secret seed.
So two such jobs cannot simply be compared with each other.
"""

import os
import random
from collections import Counter

import pytest

from model.mlkem import Q
from security.test_leftovers import abort, reset_by_pin, reset_by_register, reset_by_watchdog
from security.traces import twins
from spec.layout import Reg, SlotState, Status
from support import mlkem_jobs as jobs
from support.probe import FREE, Probe

pytestmark = pytest.mark.slow

SLOT = 1
ENGINE = "gen_mlkem[1].u_engine."
SEEDS = ENGINE + "u_mover.seeds"
FLIPS = int(os.environ.get("FPGAECC_MLKEM_FLIPS", "150"))  # in each job


def cases(size=512):
    rng = random.Random(size)
    dk, ek, m, c = jobs.exchange(size, rng)
    bad_public, bad_private = jobs.with_coefficient(ek, 9, Q), jobs.flipped(dk, 8 * (len(dk) - 40))
    return {
        "keygen": jobs.keygen(size, rng.randbytes(64)),
        "encaps": jobs.encaps(size, ek, m),
        "decaps": jobs.decaps(size, dk, c),
        # This bit changes nothing in the message, so the ciphertexts differ in it alone.
        "rejection": jobs.decaps(size, dk, jobs.flipped(c, 0)),
        "bad public key": jobs.encaps(size, bad_public, m).broken(Status.KEY_RANGE),
        "bad private key": jobs.decaps(size, bad_private, c).broken(Status.KEY_HASH),
    }


each_case = pytest.mark.parametrize("name", cases())


@pytest.fixture
def device():
    with Probe("mlkem") as probe:
        yield probe


def test_key_generation_depends_on_its_seed_only_through_rho():
    """The second device is made to use the first one's rho, which is the first of its seeds."""
    pair = twins("mlkem")
    first, second = pair.devices
    for other_seed in (bytes(64), b"\xff" * 64):
        pair.restore()
        for device, seed in zip(pair.devices, (bytes(range(64)), other_seed), strict=True):
            device.load(SLOT, jobs.keygen(768, seed).job, lambda block: 512)
            device.command(SLOT, jobs.keygen(768, seed).job)
        secrets_differed = False
        while not first.read(Reg.DONE) | second.read(Reg.DONE):
            assert pair.differing(128) == {}
            ours, theirs = (device.state[SEEDS].raw() for device in pair.devices)
            second.restore({SEEDS: ours[:32] + theirs[32:]})
            secrets_differed |= ours[32:64] != theirs[32:64]
        assert secrets_differed and first.status(SLOT) == second.status(SLOT)
        assert first.status(SLOT).code == Status.OK


def secret_state(device):
    """The engine and the slot's RAM, but for what the last job was and how it ended."""
    return {
        name: raw
        for name, raw in device.snapshot().items()
        if (ENGINE in name and ".u_task." not in name and not name.endswith(".code_q"))
        or name.endswith(("u_memory.words", "u_reader.data_o"))
    }


def finish(device):
    device.wait(SLOT)
    device.control(SLOT, FREE)
    device.step(1000)


@each_case
def test_however_a_job_ends_the_engine_is_as_after_a_reset(device, name):
    job, rng, idle = cases(1024)[name].job, random.Random(name), secret_state(device)
    device.start(SLOT, job)
    started, length = device.snapshot(), device.wait(SLOT).cycles
    for cycle in rng.sample(range(1, length - 2000), 4):
        device.restore(started)
        device.step(cycle)
        running = device.snapshot()
        assert secret_state(device) != idle
        for end in (finish, abort, reset_by_register, reset_by_pin, reset_by_watchdog):
            device.restore(running)
            end(device)
            left = [name for name, raw in secret_state(device).items() if raw != idle[name]]
            assert left == [], (end.__name__, cycle)


def outcome(device, case, limit):
    try:
        code = device.wait(SLOT, limit).code
    except TimeoutError:
        if device.status(SLOT).state == SlotState.UPSET:
            return "caught"
        device.expire_watchdog()
        return "stalled" if device.wait(SLOT).code == Status.CHECK_FAILED else "wrong"
    if code == Status.CHECK_FAILED:
        return "caught"
    right = code == case.status and all(
        device.result(SLOT, block, value.bit_length()) == value
        for block, value in case.results.items()
    )
    return "harmless" if right else "wrong"


@each_case
def test_no_flip_in_the_engine_changes_a_result_or_a_verdict(device, name):
    """Every register and RAM is as likely as any other, so most flips are in the control."""
    case, rng = cases()[name], random.Random(f"{name} {FLIPS}")
    elements = [element for element in device.state.values() if ENGINE in element.name]
    device.start(SLOT, case.job)
    started, length = device.snapshot(), device.wait(SLOT).cycles
    device.restore(started)
    now, counts, wrong = 0, Counter(), []
    for cycle in sorted(rng.randrange(length - 300) for _ in range(FLIPS)):
        device.step(cycle - now)
        now, running, element = cycle, device.snapshot(), rng.choice(elements)
        flip = element.name, rng.randrange(element.depth), rng.randrange(element.width)
        device.flip(*flip)
        counts[ending := outcome(device, case, 3 * length)] += 1
        wrong += [(cycle, *flip)] * (ending == "wrong")
        device.restore(running)
    print(name, dict(counts))
    assert wrong == []
    assert counts["harmless"] > 0 and (counts["caught"] > 0 or case.status != Status.OK)
