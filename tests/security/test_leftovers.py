# SPDX-License-Identifier: MIT
"""However a job ends, nothing in the device depends on its secrets afterwards.

Two devices run jobs that differ only in their secrets. Then every register and RAM is compared, so
a value derived from a secret counts as much as the secret itself.
"""

import random
from contextlib import ExitStack
from dataclasses import replace

import pytest

from model import reference
from model.prime_engine import Job
from security.workloads import BINARY_CURVE, CONFIG, on_binary_curve
from spec import layout
from spec.layout import Block, Curve, Flag, Opcode, Reg, Status
from support import jobs, paths
from support.marks import slow
from support.probe import ABORT, FREE, RESET_CYCLES, Probe

SLOT = 1
LOOKS = 16
"""How often a running job's state is looked at. It is interrupted at some of those times."""
SLOT_RAM = f"u_frontend.u_slots.gen_slot[{SLOT}].u_slot.u_memory.words"
RESULT_WORD = Block.RESULT * layout.BLOCK_BYTES // 4
SLOW_CONFIGS = ("prime-small", "cios", "lfsr-163", "hpecc-163")
CONFIGS = [
    CONFIG,
    *(slow(name) for name in SLOW_CONFIGS),
]


def secret_jobs(config, seed):
    """Jobs with the status that each must end in. Only secrets depend on the seed."""
    rng, small = random.Random(seed), reference.supersingular_curve(40)
    # The quick multipliers get numbers of several words.
    half = 280 if config in (CONFIG, "prime-small") else 24
    while (key := reference.rsa_key(rng, half, half)).n.bit_length() != 2 * half:
        pass
    crt = jobs.rsa(key, rng.randrange(key.n))
    cases = {
        "RSA-CRT": crt,
        "RSA-CRT with a damaged key": crt.broken(Status.CHECK_FAILED, CRT_DP=key.dp ^ 2),
        "power": jobs.power(rng.randrange(key.n), rng.getrandbits(24), key.n, 24),
    }
    found = {name: (case.job, case.status) for name, case in cases.items()}

    for curve in (small, reference.named_curve(BINARY_CURVE)):
        binary = curve is not small
        if binary and config in ("prime-small", "cios"):
            continue
        d, k = (rng.randrange(1, curve.n) for _ in range(2))
        multiple, signature = jobs.point_mul(curve, d, curve.g), jobs.sign(curve, d, k, 1234)
        for name, case in {
            "ECDH": multiple,
            "ECDH with a bad point": multiple.broken(Status.NOT_ON_CURVE, POINT_Y=curve.g[1] ^ 2),
            "signing": signature,
            "signing with a bad nonce": signature.broken(Status.NONCE_RANGE, NONCE=0),
        }.items():
            job = on_binary_curve(case.job) if binary else case.job
            found[f"{name} on {curve.name}"] = job, case.status

    if config == CONFIG:
        scalar, other = ({Block.SCALAR: rng.getrandbits(256)} for _ in range(2))
        for name, u in (("X25519", 10), ("X25519's comb", 9)):
            found[name] = Job(Opcode.X25519, [], {**scalar, Block.POINT_X: u}), Status.OK
        operands = {**other, Block.NONCE: rng.getrandbits(256)}
        found["Ed25519"] = Job(Opcode.ED25519_BASE_MUL, [], operands), Status.OK
        # The small curve has a cofactor, so it takes neither the comb nor the fast ladder.
        p256 = reference.named_curve("P-256")
        d, k = (rng.randrange(1, p256.n) for _ in range(2))
        for name, case in {
            "the comb": jobs.sign(p256, d, k, 1234),
            "the fast ladder": jobs.point_mul(p256, d, p256.mul(5, p256.g)),
        }.items():
            found[name] = case.held(Curve.P_256).job, Status.OK
        for name in (
            "RSA-CRT",
            "Ed25519",
            f"signing on {small.name}",
            f"signing on {BINARY_CURVE}",
        ):
            job = found[name][0]
            operands = {**job.operands, Block.RANDOM: rng.getrandbits(1024)}
            masked = replace(job, operands=operands, flags=1 << Flag.MASKED)
            found[f"masked {name}"] = masked, Status.OK
    return found


class Twins:
    def __init__(self, config, stack):
        self.devices = [stack.enter_context(Probe(config)) for _ in range(2)]
        self.idle = self.snapshots()
        first, second = (secret_jobs(config, seed) for seed in (1, 2))
        self.jobs = {name: (first[name][0], second[name][0], first[name][1]) for name in first}

    def snapshots(self):
        return [device.snapshot() for device in self.devices]

    def restore(self, snapshots):
        for device, snapshot in zip(self.devices, snapshots, strict=True):
            device.restore(snapshot)

    def each(self, action):
        return [action(device) for device in self.devices]

    def start(self, *pair):
        """As many words are written for one as for the other."""
        self.restore(self.idle)
        for device, job in zip(self.devices, pair, strict=True):
            device.load(SLOT, job, lambda b: max(each.operands[b].bit_length() for each in pair))
            device.command(SLOT, job)

    def differences(self):
        first, second = self.snapshots()
        return {name for name in first if first[name] != second[name]}


@pytest.fixture(scope="module", params=CONFIGS)
def twins(request):
    with ExitStack() as stack:
        yield Twins(request.param, stack)


def test_a_job_that_ends_leaves_only_its_result_and_free_takes_that(twins):
    for name, (*pair, status) in twins.jobs.items():
        twins.start(*pair)
        assert {ending.code for ending in twins.each(lambda d: d.wait(SLOT))} == {status}, name
        assert twins.differences() == ({SLOT_RAM} if status == Status.OK else set()), name
        for device in twins.devices:
            assert not any(device.state[SLOT_RAM].words()[:RESULT_WORD]), name
            device.result(SLOT, Block.RESULT, 64)
            device.control(SLOT, FREE)
            device.step(200)
        assert twins.differences() == set(), name


def abort(device):
    device.control(SLOT, ABORT)
    if device.wait(SLOT).code != Status.ABORTED:
        device.control(SLOT, FREE)
        device.step(200)


def reset_by_register(device):
    device.write(Reg.CONTROL, layout.CONTROL_RESET_FIELD.put(1))
    device.step(RESET_CYCLES)


def reset_by_pin(device):
    device.pulse_reset()
    device.step(RESET_CYCLES)


def reset_by_watchdog(device):
    device.expire_watchdog()
    device.step(RESET_CYCLES)
    device.control(SLOT, FREE)
    device.step(200)


def test_a_job_that_is_interrupted_leaves_nothing(twins):
    rng, moments = random.Random(3), 12 if paths.full_run() else 3
    for name, (*pair, status) in twins.jobs.items():
        if status != Status.OK:
            continue
        twins.start(*pair)
        length = twins.devices[0].wait(SLOT).cycles
        twins.start(*pair)
        now, seen = 0, set()
        cycles = [rng.randrange(length // LOOKS) + n * length // LOOKS for n in range(LOOKS)]
        chosen = rng.sample(cycles, moments)
        for cycle in cycles:
            twins.each(lambda device, cycles=cycle - now: device.step(cycles))
            now, running = cycle, twins.snapshots()
            seen |= twins.differences()
            if cycle not in chosen:
                continue
            for interrupt in (abort, reset_by_register, reset_by_pin, reset_by_watchdog):
                twins.each(interrupt)
                assert twins.differences() == set(), (name, interrupt.__name__, cycle)
                twins.restore(running)
        assert any(".u_engine." in element for element in seen), f"{name} showed no secret"


def test_operands_that_were_never_submitted_are_wiped_by_free(twins):
    twins.restore(twins.idle)
    for device, job in zip(twins.devices, twins.jobs["RSA-CRT"], strict=False):
        device.load(SLOT, job, lambda block: 384)
    assert SLOT_RAM in twins.differences()
    twins.each(lambda device: (device.control(SLOT, FREE), device.step(RESET_CYCLES)))
    assert twins.differences() == set()
