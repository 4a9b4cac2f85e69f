# SPDX-License-Identifier: MIT
"""The contract of hw/sim/fpgaecc_sim.h, on the built simulators."""

import ctypes
import os
import subprocess
import threading
from ctypes import POINTER, c_uint32, c_uint64, c_void_p
from pathlib import Path

import pytest

import configs
from support.marks import slow_unless
from support.paths import sim_library

MAGIC, TOPOLOGY, SCRATCH, IRQ_ENABLE, CYCLES, NAME = 0x00, 0x08, 0x0C, 0x14, 0x20, 0x40
ENGINE_IDENTITY, SLOT_COMMAND = 0x400, 0x1008

SIGNATURES = {
    "fpgaecc_sim_open": (c_void_p, []),
    "fpgaecc_sim_close": (None, [c_void_p]),
    "fpgaecc_sim_read": (ctypes.c_int, [c_void_p, c_uint32, POINTER(c_uint32)]),
    "fpgaecc_sim_write": (ctypes.c_int, [c_void_p, c_uint32, c_uint32]),
    "fpgaecc_sim_run": (c_uint64, [c_void_p, c_uint64]),
    "fpgaecc_sim_irq": (ctypes.c_int, [c_void_p]),
}


class Simulator:
    def __init__(self, config: str = "prime"):
        self.library = ctypes.CDLL(str(sim_library(config)))
        for name, (result, arguments) in SIGNATURES.items():
            function = getattr(self.library, name)
            function.restype, function.argtypes = result, arguments
        self.handle = self.library.fpgaecc_sim_open()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.call("close")

    def call(self, name: str, *arguments):
        return getattr(self.library, f"fpgaecc_sim_{name}")(self.handle, *arguments)

    def read(self, offset: int) -> int:
        value = c_uint32()
        assert self.call("read", offset, value) == 0
        return value.value

    def write(self, offset: int, value: int) -> None:
        assert self.call("write", offset, value) == 0


@pytest.mark.parametrize(
    "name",
    [slow_unless(name in ("prime", "prime-dual", "pynq-z2"), name) for name in configs.names()],
)
def test_a_simulator_is_its_configuration(name):
    config = configs.load(name)
    with Simulator(name) as sim:
        text = b"".join(sim.read(NAME + 4 * i).to_bytes(4, "little") for i in range(4))
        assert text == name.encode().ljust(16, b"\0")
        engines = config.prime_engines + (config.binary.engines if config.binary else 0)
        engines, long_slots = engines + config.mlkem_engines, config.mlkem_engines > 0
        assert sim.read(TOPOLOGY) == long_slots << 16 | engines << 8 | config.slots
        assert sim.read(ENGINE_IDENTITY) >> 16 == config.contexts


def test_only_the_interface_is_exported():
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", sim_library("prime")]
    assert set(subprocess.check_output(command, text=True).split()) == SIGNATURES.keys()


def test_instances_are_independent():
    with Simulator() as first, Simulator("prime-dual") as second:
        with Simulator() as third:
            for value, sim in enumerate((first, second, third), 1):
                sim.write(SCRATCH, value)
        assert (first.read(SCRATCH), second.read(SCRATCH)) == (1, 2)


def test_an_offset_past_the_address_pins_does_not_wrap():
    with Simulator() as sim:
        value = c_uint32()
        assert sim.call("read", 1 << 18 | MAGIC, value) == -1
        assert value.value == 0xFFFFFFFF
        assert sim.call("write", 1 << 18 | SCRATCH, 1) == -1
        assert sim.read(SCRATCH) == 0


def test_run_gives_the_cycles_that_the_device_counts():
    with Simulator() as sim:
        start, before = sim.read(CYCLES), sim.read(CYCLES)
        assert sim.call("run", 1000) == 1000
        assert sim.read(CYCLES) - before == 1000 + before - start


def test_run_stops_at_the_interrupt():
    with Simulator() as sim:
        sim.write(IRQ_ENABLE, 1)
        assert sim.call("irq") == 0
        sim.write(SLOT_COMMAND, 0xFF)  # No such opcode, so the job soon ends.
        assert sim.call("run", 100_000) < 100_000
        assert sim.call("irq") == 1
        assert sim.call("run", 100_000) == 0


def test_no_thread_is_started():
    before = set(Path("/proc/self/task").iterdir())
    with Simulator() as sim:
        sim.call("run", 10)
        assert set(Path("/proc/self/task").iterdir()) <= before


def test_threads_with_small_stacks_can_take_turns():
    def in_thread(function, *arguments):
        results = []
        previous = threading.stack_size(64 * 1024)
        thread = threading.Thread(target=lambda: results.append(function(*arguments)))
        thread.start()
        threading.stack_size(previous)
        thread.join()
        return results[0]

    sim = in_thread(Simulator)
    in_thread(sim.write, SCRATCH, 5)
    assert in_thread(sim.read, SCRATCH) == 5
    in_thread(sim.call, "close")


def test_a_forked_child_goes_on_with_its_own_copy():
    with Simulator() as sim:
        sim.write(SCRATCH, 40)
        child = os.fork()
        if child == 0:
            status = 1
            try:
                sim.write(SCRATCH, sim.read(SCRATCH) + 2)
                value = sim.read(SCRATCH)
                sim.call("close")
                status = value
            finally:
                os._exit(status)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 42
        assert sim.read(SCRATCH) == 40
