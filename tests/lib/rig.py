# SPDX-License-Identifier: MIT
"""A register bus that tests can watch and spoil, and a way to run the C programs."""

import ctypes
import os
import subprocess
from collections.abc import Callable
from ctypes import POINTER, c_uint32, c_uint64, c_void_p
from pathlib import Path

import pytest

from fpgaecc import _abi
from fpgaecc._library import sized
from spec import layout
from spec.layout import Block, EngineReg, Field, SlotReg, SlotState
from support import binding, paths

ALL_ONES = 0xFFFFFFFF
HEADER = paths.ROOT / "lib" / "include" / "fpgaecc.h"
TIMEOUT = 300  # Seconds after which a program counts as hung.


def engine_register(register: EngineReg, engine: int = 0) -> int:
    return layout.ENGINE_BASE + engine * layout.ENGINE_STRIDE + register


def slot_register(register: SlotReg, slot: int) -> int:
    return layout.SLOT_BASE + slot * layout.SLOT_STRIDE + register


def operand_offset(block: Block) -> int:
    """Where an operand starts in the first slot."""
    return layout.DATA_BASE + block * layout.BLOCK_BYTES


STATUS_REGISTERS, COMMAND_REGISTERS, SLOT_CONTROL_REGISTERS = (
    {slot_register(register, slot) for slot in range(layout.SLOT_COUNT)}
    for register in (SlotReg.STATUS, SlotReg.COMMAND, SlotReg.CONTROL)
)

Filter = Callable[[int, int], int | None]


class BusError(Exception):
    """Raised by a filter to make the transfer report a failure."""


class SimBus:
    """The RTL behind the caller's-bus interface.

    `on_read` and `on_write` get each transfer's offset and value, and return the value to pass on.
    None drops a write. `reads` and `writes` record what the library did.
    """

    def __init__(self, config: str = "prime", wait_hook: bool = True) -> None:
        self._sim = ctypes.CDLL(str(paths.sim_library(config)))
        self._sim.fpgaecc_sim_open.restype = c_void_p
        self._sim.fpgaecc_sim_close.argtypes = (c_void_p,)
        self._sim.fpgaecc_sim_read.argtypes = (c_void_p, c_uint32, POINTER(c_uint32))
        self._sim.fpgaecc_sim_write.argtypes = (c_void_p, c_uint32, c_uint32)
        self._sim.fpgaecc_sim_run.argtypes = (c_void_p, c_uint64)
        self._instance = self._sim.fpgaecc_sim_open()
        self.reads: list[int] = []
        self.writes: list[tuple[int, int]] = []
        self.waits = 0
        self.mend()
        hooks = {"read": self.read, "write": self.write} | (
            {"wait": self._wait} if wait_hook else {}
        )
        kinds = dict(_abi.Bus._fields_)
        self.bus = sized(_abi.Bus, **{name: kinds[name](hook) for name, hook in hooks.items()})

    def __enter__(self) -> "SimBus":
        return self

    def __exit__(self, *exception: object) -> None:
        self._sim.fpgaecc_sim_close(self._instance)

    def open(self) -> binding.Device:
        return binding.Device(self.bus)

    def mend(self) -> None:
        self.on_read: Filter = lambda offset, value: value
        self.on_write: Filter = lambda offset, value: value

    def kill(self, level: int) -> None:
        """Make every read give `level`, and lose every write."""
        self.on_read = lambda offset, value: level
        self.on_write = lambda offset, value: None

    def peek(self, offset: int) -> int:
        value = c_uint32()
        self._sim.fpgaecc_sim_read(self._instance, offset, value)
        return value.value

    def poke(self, offset: int, value: int) -> None:
        self._sim.fpgaecc_sim_write(self._instance, offset, value)

    def read(self, context, offset, value):
        self.reads.append(offset)
        try:
            value[0] = self.on_read(offset, self.peek(offset))
        except BusError:
            return -1
        return 0

    def write(self, context, offset, value):
        self.writes.append((offset, value))
        try:
            passed = self.on_write(offset, value)
        except BusError:
            return -1
        if passed is not None:
            self.poke(offset, passed)
        return 0

    def _wait(self, context, max_cycles):
        self.waits += 1
        self._sim.fpgaecc_sim_run(self._instance, max_cycles)


def state(status: int) -> int:
    return layout.SLOT_STATUS_STATE_FIELD.get(status)


def _replace(word: int, field: Field, value: int) -> int:
    return word ^ field.put(field.get(word) ^ value)


def with_code(code: int) -> Filter:
    """A read filter that gives every ended job this status code."""

    def change(offset: int, word: int) -> int:
        ended = offset in STATUS_REGISTERS and state(word) == SlotState.DONE
        return _replace(word, layout.SLOT_STATUS_CODE_FIELD, code) if ended else word

    return change


def with_command(field: Field, value: int, only: int | None = None) -> Filter:
    """A write filter that replaces one field of every command, or of those with opcode `only`."""

    def change(offset: int, word: int) -> int:
        chosen = only in (None, layout.SLOT_COMMAND_OPCODE_FIELD.get(word))
        return _replace(word, field, value) if offset in COMMAND_REGISTERS and chosen else word

    return change


def open_sim(config: str) -> binding.Device:
    """Open a configuration's simulator, which is built first if need be."""
    paths.sim_library(config)
    return binding.Device(f"sim:{config}")


def refused(name: str):
    return pytest.raises(binding.Error, match=f"^{name}:")


def assert_works(device: binding.Device) -> None:
    assert device.mod_mul(1234, 5678, 10007) == 1234 * 5678 % 10007


def submit_long_job(device: binding.Device) -> binding.Job:
    """A job of millions of cycles, for tests that never let it finish."""
    return device.submit.mod_exp(3, 2**4096 - 1, 2**4096 - 3)


def compile_program(folder: Path, *sources: str, flags: tuple[str, ...] = ()) -> Path:
    """Build files of programs/ against the static library, whose internals they may then reach."""
    program = folder / Path(sources[0]).stem
    command = [
        *("cc", "-std=c11", "-O1", "-g", "-Wall", "-Wextra", "-Werror", "-o", program),
        *(f"-I{paths.ROOT / include}" for include in (".", "lib/include", "lib/src", "hw/sim")),
        *(Path(__file__).parent / "programs" / source for source in sources),
        *(paths.BUILD / "lib" / "libfpgaecc.a", "-pthread", "-ldl", "-lmd", *flags),
    ]
    subprocess.run(command, check=True)
    return program


def run_program(*command: object, stdin: bytes = b"", **environment: str) -> list[str]:
    """Run a program that must succeed, and return the words that it prints."""
    result = subprocess.run(
        [str(word) for word in command],
        input=stdin,
        stdout=subprocess.PIPE,
        env=os.environ | {"FPGAECC_SIM_DIR": str(paths.sim_library("prime").parent)} | environment,
        timeout=TIMEOUT,
        check=True,
    )
    return result.stdout.decode().split()
