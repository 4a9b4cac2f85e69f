# SPDX-License-Identifier: MIT
"""A bus or a device that goes wrong: a named error, no output, no hang, and the next job works."""

import pytest

from lib.rig import (
    ALL_ONES,
    COMMAND_REGISTERS,
    SLOT_CONTROL_REGISTERS,
    BusError,
    SimBus,
    assert_works,
    engine_register,
    refused,
    submit_long_job,
    with_code,
    with_command,
)
from model import reference
from spec import layout
from spec.layout import EngineReg, Opcode, Reg, Status

CURVE = reference.small_curve(1009, 2, 3)
MODULUS = 2**61 - 1
SHORT_BOUND = 20_000


@pytest.fixture
def bus():
    with SimBus() as opened:
        yield opened


@pytest.fixture
def device(bus):
    with bus.open() as opened:
        yield opened


def declare_bound(bus, cycles):
    register = engine_register(EngineReg.CYCLE_BOUND)
    bus.on_read = lambda offset, value: cycles if offset == register else value


@pytest.fixture
def impatient(bus):
    """A device that declares a bound which long jobs overrun, so that they seem stuck."""
    declare_bound(bus, SHORT_BOUND)
    with bus.open() as opened:
        yield opened


@pytest.mark.parametrize("level", [0, ALL_ONES, "error"])
def test_a_bus_that_dies_at_any_transfer_fails_only_that_job(bus, device, level):
    a, b = MODULUS - 2, MODULUS // 3
    bus.reads.clear()
    bus.writes.clear()
    assert device.mod_add(a, b, MODULUS) == (a + b) % MODULUS
    # A lost last write, which frees the slot, comes too late to matter to this job.
    transfers = len(bus.reads) + len(bus.writes) - 1

    def dying(dead_value):
        def transfer(offset, value):
            nonlocal left
            left -= 1
            if left >= 0:
                return value
            if level == "error":
                raise BusError
            return dead_value

        return transfer

    for healthy in range(transfers):
        left = healthy
        bus.on_read, bus.on_write = dying(level), dying(None)
        with refused("BUS"):
            device.mod_add(a, b, MODULUS)
        bus.mend()
        assert device.mod_sub(a, b, MODULUS) == a - b


@pytest.mark.parametrize("level", [0, ALL_ONES])
def test_a_dead_bus_fails_every_job_and_every_later_call(bus, device, level):
    jobs = [submit_long_job(device) for _ in range(device.info().slots + 3)]
    bus.kill(level)
    assert {job.outcome() for job in jobs} == {"BUS"}
    with refused("BUS"):
        device.verify(CURVE, CURVE.g, b"", 1, 1)
    with refused("BUS"):
        device.counters()
    bus.mend()
    assert_works(device)


def test_a_stopped_clock_is_a_bus_error(bus, device):
    bus.on_read = lambda offset, value: 1234 if offset == Reg.CYCLES else value
    assert submit_long_job(device).outcome() == "BUS"
    bus.mend()
    assert_works(device)


@pytest.mark.parametrize(
    ("field", "error"),
    [
        (layout.SLOT_COMMAND_OPCODE_FIELD, "UNSUPPORTED"),
        (layout.SLOT_COMMAND_FLAGS_FIELD, "FLAGS"),
        (layout.SLOT_COMMAND_CURVE_FIELD, "CURVE_ID"),
        (layout.SLOT_COMMAND_TAG_FIELD, "PROTOCOL"),
    ],
)
def test_a_spoilt_command_gives_its_own_error(bus, device, field, error):
    bus.on_write = with_command(field, 0xFF)
    with refused(error):
        device.mod_mul(2, 3, 7)
    bus.mend()
    assert_works(device)
    assert device.counters().resets == 2 * (error == "PROTOCOL")


def test_a_lost_command_is_a_protocol_error(bus, device):
    bus.on_write = lambda offset, value: None if offset in COMMAND_REGISTERS else value
    with refused("PROTOCOL"):
        device.mod_mul(2, 3, 7)
    bus.mend()
    assert_works(device)


def test_every_status_code_has_an_error_of_its_own(bus, device):
    codes = {status.name: status for status in Status if status != Status.OK}
    renamed = {
        "NONE": "PROTOCOL",
        "BAD_OPCODE": "UNSUPPORTED",
        "BAD_SIZE": "TOO_LARGE",
        "UNDEFINED": "PROTOCOL",
    }
    for name, code in (codes | {"UNDEFINED": 0x7E}).items():
        bus.on_read = with_code(code)
        with refused(renamed.get(name, name.removeprefix("BAD_"))):
            device.mod_add(2, 3, 7)
    bus.mend()
    assert_works(device)


def test_a_forged_success_does_not_verify(bus, device):
    bus.on_read = with_code(Status.OK)
    with refused("SIGNATURE_RANGE"):
        device.verify(CURVE, CURVE.g, b"", 0, 0)
    with refused("BAD_SIGNATURE"):
        device.verify(CURVE, CURVE.g, b"", 1, 0)


def test_a_lost_done_bit_only_delays_a_job(bus, device):
    bus.on_read = lambda offset, value: 0 if offset == Reg.DONE else value
    assert_works(device)


def test_a_stuck_job_is_aborted_after_its_bound_twice(impatient):
    before = impatient.counters()
    assert submit_long_job(impatient).outcome() == "TIMEOUT"
    after = impatient.counters()
    # The library reads the clock every 32,768 cycles, and counts from its first reading.
    assert 0 < (after.device_cycles - before.device_cycles) / 2 - SHORT_BOUND < 2 * 32_768
    assert after.resets == 0
    assert_works(impatient)


def test_a_stuck_job_times_out_while_others_keep_ending(impatient):
    stuck = submit_long_job(impatient)
    for _ in range(1000):
        assert impatient.mod_add(2, 3, 7) == 5
        # Unlike polling the job, reading the counters gives the library no idle moment.
        if impatient.counters().failed:
            break
    assert impatient.counters().failed == 1
    assert stuck.outcome() == "TIMEOUT"


def test_a_job_that_ignores_the_abort_brings_a_reset(bus, impatient):
    def deaf(offset, value):
        is_abort = offset in SLOT_CONTROL_REGISTERS and layout.SLOT_CONTROL_ABORT_FIELD.get(value)
        return None if is_abort else value

    bus.on_write = deaf
    assert submit_long_job(impatient).outcome() == "TIMEOUT"
    assert impatient.counters().resets == 2
    assert_works(impatient)


def test_a_reset_fails_only_a_job_that_causes_it_again(bus, device):
    bystander = device.submit.mod_exp(3, 2**256 - 1, MODULUS)
    bus.on_write = with_command(layout.SLOT_COMMAND_TAG_FIELD, 0, only=Opcode.MOD_ADD)
    assert device.submit.mod_add(2, 3, 7).outcome() == "PROTOCOL"
    assert not bystander.done()
    assert bystander.wait() == pow(3, 2**256 - 1, MODULUS)
    assert device.counters().resets == 2


def test_a_job_that_resets_keep_dropping_ends_at_the_ninth_of_its_second_run(bus, device):
    bystander = submit_long_job(device)
    bus.on_write = with_command(layout.SLOT_COMMAND_TAG_FIELD, 0, only=Opcode.MOD_ADD)
    while not bystander.done() and device.counters().resets < 18:
        assert device.submit.mod_add(2, 3, 7).outcome() == "PROTOCOL"
    assert device.counters().resets == 18
    assert bystander.outcome() == "ABORTED"
    bus.mend()
    assert_works(device)


def test_time_in_the_queue_does_not_count_against_a_job(bus):
    def longest_of(device, count):
        exponent = 2**512 - 1
        jobs = [device.submit.mod_exp(3, exponent, MODULUS) for _ in range(count)]
        assert [job.wait() for job in jobs] == [pow(3, exponent, MODULUS)] * count
        return max(job.cycles for job in jobs)

    with bus.open() as device:
        bound = longest_of(device, device.engine_info().contexts) * 11 // 10
    declare_bound(bus, bound)
    with bus.open() as device:
        assert longest_of(device, device.info().slots) > 1.5 * bound
