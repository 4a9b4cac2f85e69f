# SPDX-License-Identifier: MIT
"""Jobs, threads, event loops, and a bus of Python functions."""

import asyncio
import copy
import gc
import os
import select
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import fpgaecc
from fpgaecc import Bus, Device, Error, Simulator, Status, _abi

MODULUS = 2**255 - 19
TIMEOUT = 300  # Seconds after which something counts as hung.


def simulated_bus():
    simulator = Simulator("prime")
    return Bus(simulator.read, simulator.write, simulator.run)


@pytest.fixture(params=["simulator", "bus"])
def device(request):
    with Device("sim:prime" if request.param == "simulator" else simulated_bus()) as opened:
        yield opened


def long_job(device):
    return device.submit.mod_exp(3, 5, 2**4095 + 1)


def status_of(job):
    with pytest.raises(Error) as caught:
        job.result()
    return caught.value.status


def test_jobs_overlap(device):
    start = device.counters().device_cycles
    jobs = [device.submit.mod_exp(base, 2**64, MODULUS, exponent_bits=65) for base in range(10)]
    assert not jobs[-1].done()
    assert jobs[-1].cycles == 0
    assert [job.result() for job in jobs] == [pow(base, 2**64, MODULUS) for base in range(10)]
    assert all(job.done() for job in jobs)
    assert device.counters().device_cycles - start < sum(job.cycles for job in jobs) / 2


def test_a_job_is_not_its_result(device):
    job = device.submit.mod_add(1, 1, 3)
    with pytest.raises(TypeError, match="use its result"):
        bool(job)
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(job)


def test_cancelling(device):
    ended, running = device.submit.mod_add(1, 1, 3), long_job(device)
    assert ended.result() == 2
    for job in (ended, running, running):
        job.cancel()
    assert ended.result() == 2
    assert status_of(running) == Status.CANCELLED


def test_only_jobs_that_are_kept_and_unfinished_count_against_the_limit():
    with Device("sim:prime") as device:
        finished = device.submit.mod_add(1, 1, 3)
        finished.result()
        jobs = [device.submit.mod_add(1, 1, 3) for _ in range(_abi.MAX_JOBS)]
        with pytest.raises(Error, match="TOO_MANY_JOBS"):
            device.submit.mod_add(1, 1, 3)
        jobs.pop()
        assert device.mod_add(1, 1, 3) == 2


def test_closing(device):
    job, submit = long_job(device), device.submit
    device.close()
    device.close()
    assert status_of(job) == Status.CANCELLED
    for use in (
        lambda: submit.mod_add(1, 1, 3),
        device.counters,
        device.fileno,
        lambda: device.info,
    ):
        with pytest.raises(ValueError, match="the device is closed"):
            use()


def test_a_job_keeps_its_device_and_its_key():
    job = Device("sim:prime").submit.rsa_public(fpgaecc.RsaKey(MODULUS, 3), 5)
    gc.collect()
    assert job.result() == 125


def test_each_thread_has_its_own_cycles(device):
    together = threading.Barrier(2, timeout=TIMEOUT)

    def cycles(bits):
        assert device.mod_exp(3, 5, MODULUS, exponent_bits=bits) == 243
        together.wait()
        return device.last_cycles

    with ThreadPoolExecutor(2) as pool:
        short, long = pool.map(cycles, (8, 256))
    assert device.last_cycles == 0 < short < long


def test_closing_while_other_threads_work(device):
    working = threading.Barrier(4, timeout=TIMEOUT)

    def work(_):
        working.wait()
        with pytest.raises(ValueError, match="the device is closed"):
            while True:
                try:
                    assert device.mod_mul(6, 7, MODULUS) == 42
                except Error as error:
                    assert error.status == Status.CANCELLED

    with ThreadPoolExecutor(3) as pool:
        results = pool.map(work, range(3))
        working.wait()
        assert device.mod_mul(6, 7, MODULUS) == 42
        device.close()
        assert len(list(results)) == 3


def test_the_descriptors(device):
    job = device.submit.mod_mul(6, 7, MODULUS)
    assert select.select([device], [], [], TIMEOUT)[0] == [device]
    assert job.done()
    assert select.select([device], [], [], 0)[0] == []
    assert select.select([job], [], [], 0)[0] == [job]

    slow, quick = long_job(device), device.submit.mod_mul(6, 7, MODULUS)
    assert select.select([slow, quick], [], [], TIMEOUT)[0] == [quick]
    descriptor = slow.fileno()
    del slow
    assert quick.result() == 42
    with pytest.raises(OSError, match="Bad file descriptor"):
        os.fstat(descriptor)


def test_asyncio(device):
    async def main():
        slow = long_job(device)
        waiting = asyncio.ensure_future(slow)
        squares = await asyncio.gather(*(device.submit.mod_mul(n, n, MODULUS) for n in range(12)))
        waiting.cancel()
        with pytest.raises(asyncio.CancelledError):
            await waiting
        return squares, status_of(slow)

    assert asyncio.run(main()) == ([n * n for n in range(12)], Status.CANCELLED)


def test_awaited_jobs_share_one_descriptor(device):
    def descriptors():
        return len(list(Path("/proc/self/fd").iterdir()))

    async def square(n):
        kept.append(job := device.submit.mod_mul(n, n, 2**61 - 1))
        assert await asyncio.gather(job, asyncio.ensure_future(job)) == [n * n] * 2
        counts.append(descriptors())

    async def main():
        counts.append(descriptors())
        await asyncio.gather(*map(square, range(100)))
        for n in range(20):
            await square(n)

    kept, counts = [], []
    gc.collect()
    asyncio.run(main())
    assert max(counts) <= counts[0] + 2  # The last job's may not be closed yet.


def test_a_job_can_be_awaited_by_two_loops_and_selected(device):
    job = device.submit.mod_exp(3, 2**254, MODULUS)

    async def wait():
        return await job

    async def main():
        first = asyncio.ensure_future(job)
        await asyncio.sleep(0)
        second = asyncio.to_thread(asyncio.run, wait())
        selected = asyncio.to_thread(select.select, [job], [], [], TIMEOUT)
        return await asyncio.wait_for(asyncio.gather(first, second, selected), TIMEOUT)

    power = pow(3, 2**254, MODULUS)
    assert asyncio.run(main()) == [power, power, ([job], [], [])]


def test_an_exception_on_the_bus_is_the_cause_of_the_error():
    bus, failures = simulated_bus(), []

    def read(offset):
        if failures:
            raise failures[0]
        return bus.read(offset)

    with Device(Bus(read, bus.write)) as device:
        failures.append(OSError("unplugged"))
        with pytest.raises(Error, match="ERR_BUS") as caught:
            device.mod_mul(6, 7, MODULUS)
        assert str(caught.value.__cause__) == "unplugged"
        failures.clear()
        assert device.mod_mul(6, 7, MODULUS) == 42


@pytest.mark.parametrize("value", [None, -1, 2**32])
def test_a_read_must_give_a_word(value):
    with pytest.raises(Error, match=r"cannot open the bus.*ERR_BUS") as caught:
        Device(Bus(lambda offset: value, lambda offset, value: None))
    assert isinstance(caught.value.__cause__, TypeError | ValueError)


def test_the_simulator_checks_its_arguments():
    assert "prime" in fpgaecc.simulators()
    with pytest.raises(Error, match=r"cannot simulate 'absent'.*found: .*prime"):
        Simulator("absent")
    simulator = Simulator("prime")
    with pytest.raises(ValueError, match="32 bits"):
        simulator.write(0, 2**32)
    assert (simulator.run(10), simulator.irq) == (10, False)


PROLOGUE = """
import gc, os, signal
from fpgaecc import *
simulator, actions = Simulator("prime"), []
def read(offset):
    if actions:
        actions.pop()()
    return simulator.read(offset)
device = Device(Bus(read, simulator.write, simulator.run))
"""

PROGRAMS = {
    "a signal does not spoil a transfer": """
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits SIG_IGN.
actions.append(lambda: os.kill(os.getpid(), signal.SIGINT))
try:
    while True:
        assert device.mod_mul(6, 7, 101) == 42
except KeyboardInterrupt:
    assert device.mod_mul(6, 7, 101) == 42
    assert device.counters().resets == 0
""",
    "a job is collected inside a transfer": """
actions.append([device.submit.mod_exp(3, 5, 2**4095 + 1)].clear)
assert device.mod_mul(6, 7, 101) == 42
assert device.counters().failed == 1
""",
    "exit while the library's thread calls back": """
device.fileno()
job = device.submit.mod_exp(3, 5, 2**4095 + 1)
""",
    "an exit handler uses the device": """
import atexit
atexit.register(device.mod_mul, 6, 7, 101)
""",
    "fork": """
simulated = Device("sim:prime")
if os.fork() == 0:
    try:
        device.mod_mul(6, 7, 101)
    except Error as error:
        raise SystemExit(error.status != Status.FORKED or simulated.mod_mul(6, 7, 101) != 42)
    raise SystemExit("the child used the bus")
assert os.wait()[1] == 0
assert device.mod_mul(6, 7, 101) == 42
""",
}


@pytest.mark.usefixtures("source_tree_environment")
@pytest.mark.parametrize("case", PROGRAMS)
def test_a_process_with_a_bus(case):
    command = [sys.executable, "-Wignore::DeprecationWarning", "-c", PROLOGUE + PROGRAMS[case]]
    result = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert (result.returncode, result.stderr) == (0, "")
