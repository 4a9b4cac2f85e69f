# SPDX-License-Identifier: MIT
"""A fault in one run costs the caller nothing, and an error stands only when it comes twice."""

import dataclasses
import random

import pytest

from lib.rig import (
    COMMAND_REGISTERS,
    SimBus,
    operand_offset,
    refused,
    slot_register,
    with_code,
    with_command,
)
from lib.test_masked import Masked
from model import reference
from spec import layout
from spec.layout import Block, SlotReg, Status

CURVE = reference.small_curve(1009, 2, 3)
PUBLIC = CURVE.mul(7, CURVE.g)
DIGEST = CURVE.digest_for(13)
R, S = CURVE.sign(7, 11, 13)
KEY = reference.rsa_key(random.Random(1), 64, 64)

OK = Status.OK
FAILED = Status.CHECK_FAILED
OFF = Status.NOT_ON_CURVE
RANGE = Status.COORDINATE_RANGE


@pytest.fixture
def bus():
    with SimBus() as opened:
        yield opened


@pytest.fixture
def device(bus):
    with bus.open() as opened:
        yield opened


def spoil_runs(bus, *codes):
    """Give the next runs these codes. None, and the end of the list, leave a run alone."""
    left = list(codes)

    def start(offset, word):
        if offset in COMMAND_REGISTERS:
            code = left.pop(0) if left else None
            bus.on_read = (lambda offset, value: value) if code is None else with_code(code)
        return word

    bus.on_write = start


def counts(device):
    counters = device.counters()
    return counters.repeats, counters.overruled


@pytest.mark.parametrize("blocking", [True, False])
@pytest.mark.parametrize("code", [*(code for code in Status if code != OK), 0x7E])
def test_no_status_of_one_run_reaches_the_caller(bus, device, code, blocking):
    spoil_runs(bus, code)
    arguments = (CURVE, PUBLIC, DIGEST, R, S)
    if blocking:
        device.verify(*arguments)
    else:
        device.submit.verify(*arguments).wait()
    is_fault = code in (Status.NONE, Status.ABORTED, FAILED)
    assert counts(device) == (1 if is_fault else 2, 1)
    assert (device.counters().succeeded, device.counters().failed) == (1, 0)


@pytest.mark.parametrize(
    ("codes", "outcome", "overruled"),
    [
        ((OK,), None, 0),
        ((OFF, OFF), "NOT_ON_CURVE", 0),
        ((FAILED, FAILED), "CHECK_FAILED", 0),
        ((FAILED, Status.ABORTED, OK), None, 2),
        ((OFF, OK, OFF), "NOT_ON_CURVE", 1),
        ((OFF, FAILED, OFF), "NOT_ON_CURVE", 1),
        ((OFF, FAILED, OK, OK), None, 2),
        ((FAILED, RANGE, OFF, OFF), "NOT_ON_CURVE", 2),
        ((FAILED, RANGE, OK, OFF), "CHECK_FAILED", 3),
        ((FAILED, RANGE, OFF, OK), "CHECK_FAILED", 3),
    ],
)
def test_an_outcome_stands_when_it_has_come_twice(bus, device, codes, outcome, overruled):
    before = device.counters().device_jobs
    spoil_runs(bus, *codes)
    assert device.submit.point_check(CURVE, PUBLIC).outcome() == outcome
    assert counts(device) == (len(codes) - 1, overruled)
    assert device.counters().device_jobs - before == len(codes)


def test_a_wrong_number_rejects_no_good_signature(bus, device):
    wrong = [1]
    result = operand_offset(Block.RESULT_X)
    bus.on_read = lambda offset, value: value ^ (wrong.pop() if offset == result and wrong else 0)
    device.verify(CURVE, PUBLIC, DIGEST, R, S)
    assert counts(device)[1] == 1


def test_a_job_outlasts_the_reset_that_it_has_caused(bus, device):
    bus.on_write = with_command(layout.SLOT_COMMAND_TAG_FIELD, 0)
    job = device.submit.rsa_private(KEY, 5)
    bus.mend()
    assert job.wait() == pow(5, KEY.d, KEY.n)
    assert (device.counters().resets, *counts(device)) == (1, 1, 1)


def test_bad_input_keeps_its_error_after_one_more_run(device):
    with refused("BAD_SIGNATURE"):
        device.verify(CURVE, PUBLIC, CURVE.digest_for(14), R, S)
    with refused("CHECK_FAILED"):
        device.rsa_private(dataclasses.replace(KEY, dp=KEY.dp ^ 2), 5, with_d=False)
    assert counts(device) == (2, 0)


@pytest.mark.parametrize("codes", [(OFF, None, None, FAILED), (FAILED, None, OFF)])
def test_each_command_of_a_job_gets_opinions_of_its_own(bus, device, codes):
    curve = dataclasses.replace(CURVE, h=0)
    spoil_runs(bus, *codes)
    assert device.ecdh(curve, 3, PUBLIC) == CURVE.mul(3, PUBLIC)[0]
    assert counts(device) == (3, 2)


def test_a_repeat_does_without_a_held_curve_that_is_spoilt(bus, device):
    curve = reference.named_curve("P-256")
    field, refuse = layout.SLOT_COMMAND_CURVE_FIELD, with_code(OFF)

    def spoil_held(offset, word):
        if offset in COMMAND_REGISTERS:
            bus.on_read = refuse if field.get(word) else lambda offset, value: value
        return word

    bus.on_write = spoil_held
    public, digest = curve.mul(7, curve.g), curve.digest_for(13)
    assert device.derive_public("P-256", 7) == public
    assert device.ecdh("P-256", 3, public) == curve.mul(21, curve.g)[0]
    assert curve.verify(public, 13, *device.sign("P-256", 7, digest))
    device.verify("P-256", public, digest, *curve.sign(7, 11, 13))
    assert counts(device) == (8, 4)


def test_one_wrong_read_does_not_change_the_description(bus):
    def described():
        with bus.open() as device:
            engine = device.engine_info()
            return device.info().slots, engine.operations, engine.modulus_bits, engine.cycle_bound

    right = described()
    for index in range(bus.reads.index(slot_register(SlotReg.STATUS, 0))):
        bus.reads.clear()
        bus.on_read = lambda _, value, last=index + 1: value ^ 4 * (len(bus.reads) == last)
        assert described() == right


def test_each_run_has_a_mask_of_its_own(bus, device):
    spoil_runs(bus, FAILED)
    assert Masked(device).rsa_private(KEY, 5).wait() == pow(5, KEY.d, KEY.n)
    first, second = (word for offset, word in bus.writes if offset == operand_offset(Block.RANDOM))
    assert first != second
