# SPDX-License-Identifier: MIT
"""The whole device under Verilator, with every register and RAM open to reading and writing.

State is whatever the RTL assigns with `<=`, and the ROMs, so no engine's signal is named here.
"""

import ctypes
import functools
import re
from collections.abc import Callable, Iterable
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass

from configs import rtl_sources
from model.prime_engine import Job
from spec import layout, operations
from spec.layout import Block, Reg, SlotReg, SlotState
from support import paths

RESET_CYCLES = 4096
"""Enough for the slots and the engines to wipe themselves."""
ABORT = layout.SLOT_CONTROL_ABORT_FIELD.put(1)
FREE = layout.SLOT_CONTROL_FREE_FIELD.put(1)

_FIRST_RESULTS = {
    op.opcode: min(Block[name] for name in op.results) for op in operations.table() if op.long
}

_Visitor = ctypes.CFUNCTYPE(None, c_char_p, c_void_p, c_int, c_int, c_uint32)


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("first", c_void_p),
        ("second", c_void_p),
        ("differences", c_void_p),
        ("bytes", c_size_t),
    )


class _Watched(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("bytes", c_size_t), ("hash", c_size_t))


Alarm = ctypes.CFUNCTYPE(None)


class Clock(ctypes.Structure):
    """Straight after the cycle `alarm_cycle`, in a transfer too, the simulator calls `alarm`."""

    _fields_ = (("cycle", c_uint64), ("alarm_cycle", c_uint64), ("alarm", Alarm))


@functools.cache
def _ram_names() -> set[str]:
    """The arrays that the RTL declares with a `ram_style`."""
    rtl = "".join(path.read_text() for path in rtl_sources())
    declarations = " ".join(re.findall(r"ram_style[^;]*;", rtl))
    return set(re.findall(r"(\w+)\[", declarations))


@dataclass(frozen=True)
class Element:
    """A register, or an array of `depth` of them."""

    name: str
    width: int
    depth: int
    address: int
    stride: int
    is_rom: bool

    @property
    def is_ram(self) -> bool:
        """A ROM counts as one too."""
        return self.is_rom or (self.depth > 1 and self.name.rpartition(".")[2] in _ram_names())

    @property
    def size(self) -> int:
        return self.depth * self.stride

    def raw(self) -> bytes:
        return ctypes.string_at(self.address, self.size)

    def words(self, raw: bytes | None = None) -> list[int]:
        """The words that it holds, or those of an earlier `raw()`."""
        raw = self.raw() if raw is None else raw
        starts = range(0, self.size, self.stride)
        return [int.from_bytes(raw[at : at + self.stride], "little") for at in starts]


@dataclass(frozen=True)
class Ending:
    state: int
    code: int
    tag: int
    cycles: int


def slot_register(register: SlotReg, slot: int) -> int:
    return layout.SLOT_BASE + slot * layout.SLOT_STRIDE + register


def data_address(slot: int, block: int) -> int:
    return layout.DATA_BASE + slot * layout.DATA_STRIDE + block * layout.BLOCK_BYTES


class Probe:
    """A device that has finished the wipe after its reset. `state` has its elements by name."""

    def __init__(self, config: str = "pynq-z2") -> None:
        self._library = ctypes.CDLL(str(paths.probe_library(config)))
        self._library.fpgaecc_sim_open.restype = c_void_p
        self._library.fpgaecc_sim_run.restype = c_uint64
        self._library.fpgaecc_sim_probe_hash.restype = c_size_t
        self._library.fpgaecc_sim_probe_clock.restype = POINTER(Clock)
        self._sim = c_void_p(self._library.fpgaecc_sim_open())
        self.clock = self._library.fpgaecc_sim_probe_clock(self._sim).contents
        self.state: dict[str, Element] = {}
        self.step(RESET_CYCLES)
        self._is_long = layout.TOPOLOGY_LONG_SLOTS_FIELD.get(self.read(Reg.TOPOLOGY))
        self._library.fpgaecc_sim_probe_visit(self._sim, _Visitor(self._add))

    def _add(self, path: bytes, address: int, width: int, depth: int, stride: int) -> None:
        name = path.decode().partition("fpgaecc_top.")[2]
        # Every RAM so deep has just been wiped.
        is_rom = depth >= 256 and any(ctypes.string_at(address, depth * stride))
        self.state[name] = Element(name, width, depth, address, stride, is_rom)

    def __enter__(self) -> "Probe":
        return self

    def __exit__(self, *exception: object) -> None:
        self._library.fpgaecc_sim_close(self._sim)

    # The pins

    def read(self, offset: int) -> int:
        value = c_uint32()
        if self._library.fpgaecc_sim_read(self._sim, offset, POINTER(c_uint32)(value)):
            raise TimeoutError(f"the bus did not answer a read of {offset:#x}")
        return value.value

    def write(self, offset: int, value: int) -> None:
        if self._library.fpgaecc_sim_write(self._sim, offset, c_uint32(value)):
            raise TimeoutError(f"the bus did not answer a write to {offset:#x}")

    def step(self, cycles: int) -> None:
        self._library.fpgaecc_sim_probe_step(self._sim, c_uint64(cycles))

    def run(self, cycles: int) -> bool:
        """Like `step`, but stops at the interrupt. Says whether that came."""
        return self._library.fpgaecc_sim_run(self._sim, c_uint64(cycles)) < cycles

    def pulse_reset(self) -> None:
        self._library.fpgaecc_sim_probe_reset(self._sim)

    # The state

    def snapshot(self) -> dict[str, bytes]:
        return {name: element.raw() for name, element in self.state.items()}

    def restore(self, snapshot: dict[str, bytes]) -> None:
        for name, raw in snapshot.items():
            ctypes.memmove(self.state[name].address, raw, len(raw))
        self._library.fpgaecc_sim_probe_settle(self._sim)

    def watcher(self, elements: list[Element]) -> Callable[[], tuple[int, bytes]]:
        """Each call of it gives a hash of the elements, and for each a 1 if it has changed."""
        spans = (_Watched * len(elements))(*((each.address, each.size) for each in elements))
        changed, count = ctypes.create_string_buffer(len(elements)), c_size_t(len(elements))
        return lambda: (self._library.fpgaecc_sim_probe_hash(spans, count, changed), changed.raw)

    def flip(self, name: str, word: int, bit: int) -> bool:
        """Inverts one bit. False if that part of the element is a wire, which took it back."""
        element = self.state[name]
        assert word < element.depth and bit < element.width
        byte = ctypes.c_uint8.from_address(element.address + word * element.stride + bit // 8)
        byte.value = flipped = byte.value ^ 1 << bit % 8
        self._library.fpgaecc_sim_probe_settle(self._sim)
        return byte.value == flipped

    def skip_to_tick(self) -> None:
        """Puts the device's clocks forward to the watchdog's next tick, some 10^8 cycles away."""
        timer = self.state["u_frontend.u_watchdog.timer_q"]
        cycles = self.state["u_frontend.u_global_regs.u_cycles.low_o"]
        later = (cycles.words()[0] + timer.words()[0]) % 2**32
        self.restore({timer.name: bytes(timer.size), cycles.name: later.to_bytes(4, "little")})
        self.step(8)

    def expire_watchdog(self) -> None:
        for _ in range(2):
            self.skip_to_tick()

    def lockstep(
        self, other: "Probe", cycles: int, names: Iterable[str] | None = None
    ) -> dict[str, int]:
        """Clocks both devices. Gives, for each element that ever differed, the bits that did.

        `names` defaults to all but the RAMs. The words of an array are ORed together.
        """
        if names is None:
            names = (name for name, element in self.state.items() if not element.is_ram)
        found = {name: ctypes.create_string_buffer(self.state[name].size) for name in names}
        comparisons = (_Comparison * len(found))()
        for entry, (name, bits) in zip(comparisons, found.items(), strict=True):
            entry.first, entry.second = self.state[name].address, other.state[name].address
            entry.differences, entry.bytes = ctypes.addressof(bits), len(bits)
        self._library.fpgaecc_sim_probe_compare(
            self._sim, other._sim, c_uint64(cycles), comparisons, c_size_t(len(found))
        )
        differences: dict[str, int] = {}
        for name, bits in found.items():
            for word in filter(None, self.state[name].words(bits.raw)):
                differences[name] = differences.get(name, 0) | word
        return differences

    # Jobs

    def load(self, slot: int, job: Job, bits: Callable[[int], int] | None = None) -> None:
        """Writes operands and sizes. `bits` gives each block's length, else its value does."""
        if first_result := _FIRST_RESULTS.get(job.opcode):
            self.write(slot_register(SlotReg.FIRST_RESULT, slot), first_result)
        for block, value in job.operands.items():
            for shift in range(0, bits(block) if bits else value.bit_length(), 32):
                self.write(self._reach(slot, block, shift), value >> shift & 0xFFFFFFFF)
        sizes = sum(size << 16 * index for index, size in enumerate(job.sizes))
        self.write(slot_register(SlotReg.SIZES_LOW, slot), sizes & 0xFFFFFFFF)
        self.write(slot_register(SlotReg.SIZES_HIGH, slot), sizes >> 32)

    def command(self, slot: int, job: Job, tag: int = 1, curve: int = 0) -> None:
        word = layout.SLOT_COMMAND_OPCODE_FIELD.put(job.opcode)
        word |= layout.SLOT_COMMAND_FLAGS_FIELD.put(job.flags)
        word |= layout.SLOT_COMMAND_CURVE_FIELD.put(curve)
        word |= layout.SLOT_COMMAND_TAG_FIELD.put(tag)
        self.write(slot_register(SlotReg.COMMAND, slot), word)

    def start(self, slot: int, job: Job, tag: int = 1, curve: int = 0) -> None:
        self.load(slot, job)
        self.command(slot, job, tag, curve)

    def control(self, slot: int, bits: int) -> None:
        self.write(slot_register(SlotReg.CONTROL, slot), bits)

    def status(self, slot: int) -> Ending:
        word = self.read(slot_register(SlotReg.STATUS, slot))
        return Ending(
            layout.SLOT_STATUS_STATE_FIELD.get(word),
            layout.SLOT_STATUS_CODE_FIELD.get(word),
            layout.SLOT_STATUS_TAG_FIELD.get(word),
            self.read(slot_register(SlotReg.CYCLES, slot)),
        )

    def wait(self, slot: int, limit: int = 10_000_000) -> Ending:
        """The slot's status once it is DONE. Raises TimeoutError after `limit` cycles."""
        self.write(Reg.IRQ_ENABLE, 1 << slot)
        self.step(2)
        self.run(limit)
        ending = self.status(slot)
        if ending.state != SlotState.DONE:
            raise TimeoutError(f"slot {slot} is in state {ending.state} after {limit} cycles")
        return ending

    def result(self, slot: int, block: int = Block.RESULT, bits: int = 1024) -> int:
        return sum(self.read(self._reach(slot, block, at)) << at for at in range(0, bits, 32))

    def _reach(self, slot: int, block: int, bit: int) -> int:
        """The address of a number's words, taken from bit 0 on. It turns a long slot's page."""
        page, offset = divmod(block * layout.BLOCK_BYTES + bit // 8, layout.DATA_STRIDE)
        if self._is_long and (bit == 0 or offset == 0):
            self.write(slot_register(SlotReg.PAGE, slot), page)
        return data_address(slot, 0) + offset
