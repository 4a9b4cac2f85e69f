# SPDX-License-Identifier: MIT
"""What one client can do to another, on the whole device."""

import random
from dataclasses import replace

import pytest

from model import reference
from model.prime_engine import Job
from security.workloads import BINARY_CURVE, CONFIG, on_binary_curve, short_workloads, workloads
from spec import layout
from spec.layout import Block, Opcode, Reg, SlotReg, SlotState, Status
from support import jobs, paths
from support.binding import Device
from support.probe import ABORT, FREE, Probe, data_address, slot_register

WORKLOADS = workloads(seed=2)
WORD = 2**32 - 1


@pytest.fixture
def device():
    with Probe(CONFIG) as opened:
        yield opened


def slot_count(device):
    return layout.TOPOLOGY_SLOTS_FIELD.get(device.read(Reg.TOPOLOGY))


def assert_right(device, slot, workload):
    assert device.wait(slot).code == Status.OK
    assert workload.read_results(device, slot) == workload.results
    device.control(slot, FREE)


def test_operands_that_a_job_did_not_write_are_zero(device):
    """Whether another job had the slot before, or is running beside it."""
    signing, bits = WORKLOADS["RSA-CRT 1024"], 4096
    spy = Job(Opcode.MOD_ADD, [bits], {Block.MODULUS: 2**bits - 1})
    signing.start(device, 1)
    for ending in ("success", "abort", "never submitted"):
        device.load(0, signing.job)
        if ending != "never submitted":
            device.command(0, signing.job)
            device.step(3000)
            device.control(0, ABORT if ending == "abort" else 0)
            device.wait(0)
        device.control(0, FREE)
        device.control(1, FREE)
        signing.start(device, 1)

        device.start(0, spy)
        assert device.wait(0).code == Status.OK
        assert device.result(0, Block.RESULT, bits) == 0, ending
        device.control(0, FREE)
    assert_right(device, 1, signing)


def random_address(rng, slots):
    slot = rng.randrange(slots + 1)
    return rng.choice(
        [
            rng.randrange(layout.WINDOW_BYTES),
            rng.randrange(layout.SLOT_BASE),
            slot_register(rng.choice(list(SlotReg)), slot),
            slot_register(rng.choice(list(SlotReg)), slot),
            data_address(slot, rng.randrange(32)) + 4 * rng.randrange(16),
        ]
    )


def random_value(rng):
    """Noise, or what looks like sizes, a control word or a command."""
    sizes = rng.randrange(64) << 16 | rng.randrange(64)
    command = rng.getrandbits(8) << 24 | rng.getrandbits(3) << 8 | rng.randrange(32)
    return rng.choice([rng.getrandbits(32), WORD, sizes, rng.getrandbits(2), command, command])


@pytest.mark.parametrize("seed", range(8 if paths.full_run() else 2))
def test_random_traffic_disturbs_no_other_slot_and_reads_no_secret(device, seed):
    """It writes anything anywhere, but does not reset the device, nor end or free the victims."""
    rng, slots = random.Random(seed), slot_count(device)
    names = ("RSA-CRT 1024", "Sign P-256", f"Sign {BINARY_CURVE}")
    victims = dict(zip(rng.sample(range(slots), 3), map(WORKLOADS.get, names), strict=True))
    spared = {Reg.CONTROL, *(slot_register(SlotReg.CONTROL, slot) for slot in victims)}
    secrets = {
        value >> shift & WORD
        for victim in victims.values()
        for value in victim.job.operands.values()
        for shift in range(0, value.bit_length() - 32, 32)
    } - {0}
    for slot, victim in victims.items():
        victim.start(device, slot)

    others = [slot for slot in range(slots) if slot not in victims]
    for _ in range(20_000):
        address = random_address(rng, slots)
        if rng.random() < 0.4:
            assert device.read(address) not in secrets
        elif address & ~3 not in spared:
            device.write(address, random_value(rng))
    assert device.read(Reg.JOBS) > 50

    for slot in others:
        device.control(slot, ABORT)
    for slot, victim in victims.items():
        assert_right(device, slot, victim)
    for slot, workload in zip(others, short_workloads(seed, len(others) - 1), strict=True):
        assert device.status(slot).state in (SlotState.FREE, SlotState.DONE)
        device.control(slot, FREE)
        workload.start(device, slot)
        assert_right(device, slot, workload)


def test_a_job_ends_in_time_whatever_its_operands(device):
    """Short jobs with an operand or a size spoiled. tests/lib/test_cycles.py has the longest."""
    rng, curve = random.Random(1), reference.supersingular_curve(24)
    key, binary = reference.rsa_key(rng, 20, 20), reference.named_curve(BINARY_CURVE)

    def on(curve):
        return [
            jobs.point_mul(curve, 5, curve.g, cofactor=True).job,
            jobs.sign(curve, 5, 7, 9).job,
            jobs.verify(curve, curve.g, 5, 7, 9).job,
            jobs.point_check(curve, curve.g, subgroup=True).job,
        ]

    modular = [
        jobs.arithmetic(Opcode.MOD_MUL, 5, 7, key.n),
        jobs.power(5, key.d, key.n, 40, public=True),
        *(jobs.rsa(key, 5, crt) for crt in (True, False)),
    ]
    codes, reset_cycles = set(), 1500
    for job in (*(case.job for case in modular), *on(curve), *map(on_binary_curve, on(binary))):
        device.start(0, job)
        # A public exponent may double the work, and a curve's special cases add a little. After
        # an error the watchdog resets the engine, which then wipes every context.
        limit = 2 * device.wait(0).cycles + reset_cycles
        device.control(0, FREE)
        for _ in range(100 if paths.full_run() else 15):
            sizes, operands = [*job.sizes, 0, 0, 0][:4], dict(job.operands)
            if rng.random() < 0.25:
                sizes[rng.randrange(4)] = rng.choice([0, 1, 4097, 2**13, 2**15, 2**16 - 1])
            else:
                block = rng.choice(list(operands))
                bits = operands[block].bit_length()
                spoiled = [0, 1, 2**bits - 1, rng.getrandbits(bits), operands[block] ^ 2]
                operands[block] = rng.choice([*spoiled, 2**1024 - 1])
            device.start(0, replace(job, sizes=sizes, operands=operands))
            codes.add(device.wait(0, limit).code)
            device.control(0, FREE)
    assert {Status.OK, Status.BAD_SIZE, Status.BAD_MODULUS, Status.CHECK_FAILED} <= codes


@pytest.mark.parametrize("modest_slot", [0, 7])
def test_a_client_that_refills_every_other_slot_starves_nobody(device, modest_slot):
    """The modest job queues four times, twice for the engine that the other keeps full."""
    modest, (greedy, _) = WORKLOADS[f"Verify {BINARY_CURVE}, good"], short_workloads(1, 1)
    others = [slot for slot in range(slot_count(device)) if slot != modest_slot]
    for slot in others:
        greedy.start(device, slot)
    modest.start(device, modest_slot)

    overtakers = 0
    while (state := device.status(modest_slot).state) != SlotState.DONE:
        done = device.read(Reg.DONE)
        for slot in (slot for slot in others if done >> slot & 1):
            device.control(slot, FREE)
            greedy.start(device, slot)
            overtakers += state == SlotState.QUEUED
        assert overtakers <= 2 * len(others)
    assert overtakers > 0
    assert_right(device, modest_slot, modest)


def test_the_library_serves_a_flooded_queue_in_order():
    """A job waits for those before it, however many come after."""
    paths.sim_library("prime")
    modulus, backlog = 2**61 - 1, 40
    with Device("sim:prime") as device:
        flood = [device.submit.mod_exp(3, 1000, modulus) for _ in range(backlog)]
        modest = device.submit.mod_exp(5, 1000, modulus)
        flood += [device.submit.mod_exp(3, 1000, modulus) for _ in range(3 * backlog)]
        assert modest.wait() == pow(5, 1000, modulus)
        assert backlog // 2 < device.counters().succeeded <= backlog + 2 * device.info().slots
