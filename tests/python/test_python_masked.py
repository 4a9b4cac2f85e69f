# SPDX-License-Identifier: MIT
"""The option `masked`, as the device's bus sees it."""

import random

import pytest

import fpgaecc
from fpgaecc import EcKey, Error, RsaKey, Status
from model import ed25519, reference
from spec import layout
from support import recording

CURVE = reference.named_curve("P-192")
RSA = reference.rsa_key(random.Random(1), 128, 128)
STRING, BASE = bytes(range(32)), (9).to_bytes(32, "little")
RANDOM = layout.DATA_BASE + layout.Block.RANDOM * layout.BLOCK_BYTES


def key():
    return EcKey("P-192", private=7)


def ed25519_key():
    with fpgaecc.Device("sim:prime") as device:
        return device.ed25519_key(STRING)


def multiple(k):
    return CURVE.mul(k, CURVE.g)


# Each runs one operation with the options, and says whether the result is right.
OPERATIONS = {
    "mod_exp": lambda run: run(3, 5, 1009) == 243,
    "rsa_private": lambda run: run(RsaKey(RSA.n, RSA.e, RSA.d), 7) == pow(7, RSA.d, RSA.n),
    "point_mul": lambda run: run("P-192", 7) == multiple(7),
    "ec_keygen": lambda run: (made := run("P-192")).public == multiple(made.private),
    "ec_derive_public": lambda run: run(key()) == multiple(7),
    "ecdh": lambda run: run(key(), multiple(3), cofactor=True) == multiple(21)[0].to_bytes(24),
    "ecdsa_sign": lambda run: CURVE.verify(multiple(7), 5, *run(key(), b"\5")),
    "x25519": lambda run: run(STRING, BASE) == reference.x25519(STRING, BASE),
    "x25519_derive_public": lambda run: run(STRING) == reference.x25519(STRING, BASE),
    "x25519_keygen": lambda run: (pair := run()).public == reference.x25519(pair.private, BASE),
    "ed25519_key": lambda run: run(STRING).public == ed25519.public_key(STRING),
    "ed25519_keygen": lambda run: (made := run()).public == ed25519.public_key(made.private),
    "ed25519_sign": lambda run: run(ed25519_key(), b"abc") == ed25519.sign(STRING, b"abc"),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_flag_and_fresh_randomness_reach_the_device(name):
    simulator, written, jobs, cycles = fpgaecc.Simulator("prime"), {}, [], []

    def write(offset, value):
        simulator.write(offset, value)
        written[offset] = value

    with fpgaecc.Device(fpgaecc.Bus(simulator.read, write, simulator.run)) as device:
        device.mod_mul(1, 1, 3)  # The first job after a reset has more to erase.
        for options in ({}, {"masked": True}):
            written.clear()
            assert OPERATIONS[name](lambda *a, o=options, **k: getattr(device, name)(*a, **k, **o))
            [slot] = [n for n in range(layout.SLOT_COUNT) if command_of(n) in written]
            first = RANDOM + slot * layout.DATA_STRIDE
            words = [written.get(first + n, 0) for n in range(0, layout.BLOCK_BYTES, 4)]
            jobs.append(recording.started(written[command_of(slot)], *words))
            cycles.append(device.last_cycles)
    assert [job.masked for job in jobs] == [False, True]
    recording.assert_fresh(jobs[1:])
    assert cycles[0] < cycles[1]


def command_of(slot):
    return layout.SLOT_BASE + slot * layout.SLOT_STRIDE + layout.SlotReg.COMMAND


def test_a_device_that_cannot_mask_gets_no_job():
    simulator = fpgaecc.Simulator("prime")

    def read(offset):
        hidden = offset == layout.ENGINE_BASE + layout.EngineReg.FLAGS
        return simulator.read(offset) & ~(hidden << layout.Flag.MASKED)

    with fpgaecc.Device(fpgaecc.Bus(read, simulator.write, simulator.run)) as device:
        with pytest.raises(Error) as caught:
            device.mod_exp(3, 5, 1009, masked=True)
        assert (caught.value.status, device.counters().device_jobs) == (Status.FLAGS, 0)
