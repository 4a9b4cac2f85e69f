# SPDX-License-Identifier: MIT
"""Submitted jobs, the descriptor, cancelling, and the counters."""

import ctypes
import os
import re
import select
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lib.rig import (
    HEADER,
    TIMEOUT,
    SimBus,
    assert_works,
    operand_offset,
    refused,
    slot_register,
    state,
    submit_long_job,
)
from model import reference
from spec.layout import Block, SlotReg, SlotState
from support import binding
from support.binding import Device, library

MODULUS = 2**61 - 1
MAX_JOBS = int(re.search(r"define FPGAECC_MAX_JOBS (\d+)", HEADER.read_text())[1])


@pytest.fixture
def device():
    with Device() as opened:
        yield opened


def readable(fd, timeout=0):
    return bool(select.select([fd], [], [], timeout)[0])


def thread_ids():
    return {path.name for path in Path("/proc/self/task").iterdir()}


@pytest.mark.parametrize("config", ["prime", "prime-dual"])
def test_more_jobs_than_slots_collected_in_any_order(config):
    with Device(f"sim:{config}") as device, device.expect_jobs(30):
        # Unequal lengths make later jobs overtake earlier ones.
        exponents = [3 ** (n % 7 * 3) + n for n in range(30)]
        jobs = [device.submit.mod_exp(5, exponent, MODULUS) for exponent in exponents]
        for job, exponent in reversed(list(zip(jobs, exponents, strict=True))):
            assert job.wait() == pow(5, exponent, MODULUS)


def test_two_engines_work_at_once():
    with Device("sim:prime-dual") as device:
        jobs = [device.submit.mod_exp(5, MODULUS - 2, MODULUS) for _ in range(3)]
        assert [job.wait() for job in jobs] == [pow(5, -1, MODULUS)] * 3
        # One engine has two contexts, so there the third job would wait for a whole job.
        assert device.counters().device_busy_cycles < 1.5 * min(job.cycles for job in jobs)


def test_a_saturated_run_repeats_exactly_and_never_idles():
    def run():
        with Device() as device:
            before = device.counters()
            jobs = [device.submit.mod_exp(5, 2**30 + n, MODULUS) for n in range(24)]
            for job in jobs:
                job.wait()
            after = device.counters()
        busy = after.device_busy_cycles - before.device_busy_cycles
        assert after.device_cycles - before.device_cycles - busy < 300
        return busy, [job.cycles for job in jobs]

    assert run() == run()


def test_polling_alone_finishes_a_job_and_needs_no_thread(device):
    before = thread_ids()
    job = device.submit.mod_exp(5, MODULUS - 2, MODULUS)
    assert not job.done()
    assert library().fpgaecc_job_cycles(job.handle) == 0
    assert any(job.done() for _ in range(1000))
    assert job.wait() == pow(5, -1, MODULUS)
    assert thread_ids() <= before


def test_outputs_are_written_once_when_collected(device):
    lib, job = library(), ctypes.c_void_p()
    out, a = ctypes.create_string_buffer(b"\xee", 1), ctypes.create_string_buffer(b"\2", 1)
    arguments = (out, 1, a, 1, b"\3", 1, b"\7", 1, 0, ctypes.byref(job))
    assert lib.fpgaecc_mod_add(device.handle, *arguments) == binding.PENDING
    a.raw = b"\0"
    assert readable(device.fd(), TIMEOUT)
    assert out.raw == b"\xee"
    assert (lib.fpgaecc_job_poll(job), out.raw) == (binding.OK, b"\5")

    out.raw = b"\xee"
    lib.fpgaecc_job_cancel(job)
    assert (lib.fpgaecc_job_wait(job), out.raw) == (binding.OK, b"\xee")
    lib.fpgaecc_job_free(job)


def test_the_descriptor_is_readable_while_an_outcome_waits(device):
    fd = device.fd()
    assert device.fd() == fd
    assert_works(device)
    assert not readable(fd)

    jobs = {n: device.submit.mod_mul(n, n, MODULUS) for n in range(20)}
    while jobs:
        assert readable(fd, TIMEOUT)
        ended = [n for n, job in jobs.items() if job.done()]
        assert ended
        for n in ended:
            assert jobs.pop(n).wait() == n * n
    assert not readable(fd)


def test_the_descriptor_knows_of_earlier_jobs(device):
    job = device.submit.mod_add(1, 1, 3)
    device.mod_exp(5, MODULUS - 2, MODULUS)
    assert readable(device.fd())
    job.free()
    assert not readable(device.fd())


@pytest.fixture
def events():
    descriptors = [os.eventfd(0, os.EFD_NONBLOCK) for _ in range(2)]
    yield descriptors
    for descriptor in descriptors:
        os.close(descriptor)


def test_each_job_signals_its_own_descriptor_once(device, events):
    jobs = [submit_long_job(device), device.submit.mod_mul(2, 3, 7)]
    for job, event in zip(jobs, events, strict=True):
        job.notify(event)
    assert readable(events[1], TIMEOUT)
    assert not readable(events[0])
    jobs[0].cancel()
    assert [job.outcome() for job in jobs] == ["CANCELLED", 6]
    assert [os.eventfd_read(event) for event in events] == [1, 1]


def test_a_job_that_has_ended_signals_at_once_even_after_closing(events):
    with Device() as device:
        job = submit_long_job(device)
    before = thread_ids()
    job.notify(events[0])
    assert os.eventfd_read(events[0]) == 1
    assert thread_ids() <= before
    with refused("ARGUMENT"):
        job.notify(-1)


def test_neither_freeing_nor_a_fork_signals(device, events):
    job = submit_long_job(device)
    job.notify(events[0])
    if (child := os.fork()) == 0:
        os._exit(job.outcome() != "FORKED")
    assert os.waitpid(child, 0)[1] == 0
    job.free()
    assert not readable(events[0])


def test_handles_past_the_limit_are_refused_until_one_is_freed(device):
    jobs = [device.submit.mod_add(1, 1, 3) for _ in range(MAX_JOBS)]
    with refused("TOO_MANY_JOBS"):
        device.submit.mod_add(1, 1, 3)
    while len(jobs) > 1:
        jobs.pop().free()
    assert device.submit.mod_add(1, 1, 3).wait() == jobs[0].wait() == 2


@pytest.mark.parametrize("how", ["cancel", "free"])
def test_cancelling_running_and_queued_jobs_frees_the_device(device, how):
    jobs = [submit_long_job(device) for _ in range(device.info().slots + 2)]
    assert not jobs[0].done()
    for job in reversed(jobs):
        getattr(job, how)()
    if how == "cancel":
        assert {job.outcome() for job in jobs} == {"CANCELLED"}
    assert_works(device)
    counters = device.counters()
    assert (counters.failed, counters.resets) == (len(jobs), 0)
    assert counters.device_cycles < 50_000


def test_cancelling_an_ended_job_withholds_its_result(device):
    job = device.submit.keygen(reference.small_curve(1009, 2, 3))
    assert readable(device.fd(), TIMEOUT)
    job.cancel()
    assert job.outcome() == "CANCELLED"


def test_freeing_a_job_that_has_ended_unseen_takes_its_result_out_of_the_device():
    result = operand_offset(Block.RESULT)
    with SimBus() as bus, bus.open() as device:
        job = device.submit.mod_add(2, 3, 7)
        assert any(bus.peek(result) == 5 for _ in range(10_000))
        job.free()
        assert bus.peek(result) == 0
        assert_works(device)


def test_cancelling_wakes_a_waiting_thread(device):
    job = submit_long_job(device)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(library().fpgaecc_job_wait, job.handle)
        assert_works(device)
        job.cancel()
        assert binding.Error(waiting.result(TIMEOUT)).name == "CANCELLED"


def test_closing_cancels_jobs_and_clears_the_device():
    before = thread_ids()
    with SimBus() as bus:
        with bus.open() as device:
            slots = device.info().slots
            jobs = [submit_long_job(device) for _ in range(slots + 1)]
            device.fd()
            worker = thread_ids() - before
        assert len(worker) == 1
        assert {job.outcome() for job in jobs} == {"CANCELLED"}
        states = {state(bus.peek(slot_register(SlotReg.STATUS, slot))) for slot in range(slots)}
        assert states == {SlotState.FREE}


def test_the_counters_add_up_the_jobs_and_their_cycles(device):
    before = device.counters()
    good, bad = device.submit.mod_mul(2, 3, 7), device.submit.mod_mul(7, 3, 7)
    assert (good.outcome(), bad.outcome()) == (6, "OPERAND_RANGE")
    with refused("MODULUS"):
        device.mod_mul(2, 3, 8)

    after = device.counters()
    assert (after.submitted, after.succeeded, after.failed, after.resets) == (2, 1, 1, 0)
    assert after.job_cycles == good.cycles + bad.cycles
    assert (after.device_jobs - before.device_jobs, after.repeats, after.overruled) == (3, 1, 0)
    busy = after.device_busy_cycles - before.device_busy_cycles
    assert 0 < good.cycles <= busy < after.device_cycles - before.device_cycles
