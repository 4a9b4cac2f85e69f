# SPDX-License-Identifier: MIT
"""Signals and forks in the middle of calls. Each case is a program of its own."""

import subprocess
import sys

import pytest

TIMEOUT = 300  # Seconds after which something counts as hung.

PROLOGUE = """
import gc, os, select, signal, sys, threading, time
from fpgaecc import *

if sys.argv[1] == "bus":
    simulator = Simulator("prime")
    device = Device(Bus(simulator.read, simulator.write, simulator.run))
else:
    device = Device("sim:prime")
LONG = 3, 5, 2**4095 + 1  # A power that takes a simulator many seconds.
signal.signal(signal.SIGALRM, signal.default_int_handler)

def interrupted(function, *arguments):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        function(*arguments)
    except KeyboardInterrupt:
        return True

def status_of(job):
    try:
        job.result()
    except Error as error:
        return error.status
"""

PROGRAMS = {
    "Ctrl-C cancels a blocking operation": """
assert interrupted(device.mod_exp, *LONG)
counters = device.counters()
assert (counters.succeeded, counters.failed) == (0, 1)
assert device.mod_mul(6, 7, 101) == 42
""",
    "Ctrl-C leaves a job running until it is dropped or the device is closed": """
dropped, job = device.submit.mod_exp(*LONG), device.submit.mod_exp(*LONG)
assert interrupted(dropped.result) and interrupted(job.result) and interrupted(job.result)
assert not job.done()
del dropped
assert device.counters().failed == 1
device.close()
assert status_of(job) == Status.CANCELLED
""",
    "Ctrl-C stops a simulator's clock": """
assert interrupted(Simulator("prime").run, 2**32 - 1)
""",
    "a handler uses the device and closes it": """
def handler(*_):
    assert device.mod_mul(6, 7, 101) == 42
    device.close()
signal.signal(signal.SIGALRM, handler)
job = device.submit.mod_exp(*LONG)
signal.setitimer(signal.ITIMER_REAL, 0.2)
assert status_of(job) == Status.CANCELLED
""",
    # Python runs handlers as a function starts and as a built-in one returns: try each such place.
    "an exception at any point leaks nothing and is not swallowed": """
def work():
    assert device.mod_mul(6, 7, 101) == 42
    device.submit.mod_add(1, 1, 3)
    EcKey("P-256", private=5)

def raise_at(step):
    def profile(frame, event, _):
        nonlocal step
        if event in ("call", "c_return") and (step := step - 1) == 0:
            raised.append(True)
            raise KeyboardInterrupt
    return profile

for step in range(1, 10_000):
    raised = []
    try:
        sys.setprofile(raise_at(step))
        work()
    except KeyboardInterrupt:
        continue
    sys.setprofile(None)
    assert not raised
    break
assert step > 50
while len(sys._current_frames()) > 1:
    time.sleep(0.01)
gc.collect()
jobs = [device.submit.mod_add(1, 1, 3) for _ in range(1024)]
closer = threading.Thread(target=device.close)
closer.start()
closer.join()
""",
    "a child is forked while a thread waits": """
job = device.submit.mod_exp(*LONG)
waiter = threading.Thread(target=status_of, args=[job])
waiter.start()
start = device.counters().device_cycles
while device.counters().device_cycles < start + 20_000:
    time.sleep(0.01)
job.fileno()
if os.fork() == 0:
    assert select.select([job], [], [], 0)[0]
    assert status_of(job) == Status.FORKED
    device.close()
    sys.exit(sys.argv[1] == "bus" and simulator.read(0) == 0)
assert os.wait()[1] == 0
assert not select.select([job], [], [], 0)[0]
job.cancel()
""",
}


@pytest.mark.usefixtures("source_tree_environment")
@pytest.mark.parametrize("source", ["simulator", "bus"])
@pytest.mark.parametrize("case", PROGRAMS)
def test_signals_and_forks_leave_the_device_sound(case, source):
    program = PROLOGUE + PROGRAMS[case]
    command = [sys.executable, "-Wignore::DeprecationWarning", "-c", program, source]
    result = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert (result.returncode, result.stderr) == (0, "")
