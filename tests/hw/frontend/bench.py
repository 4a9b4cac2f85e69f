# SPDX-License-Identifier: MIT
"""The host processor's side of a cocotb bench, for fpgaecc_frontend and fpgaecc_top alike."""

import itertools
import logging
import random
from typing import NamedTuple

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotb.utils import get_sim_time
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp

from spec import layout
from spec.layout import Block, Reg, SlotReg, SlotState, Status

PERIOD_NS = 10
SLOT_WORDS = layout.DATA_STRIDE // 4
BLOCK_WORDS = layout.BLOCK_BYTES // 4
RESULT_WORD = Block.RESULT * BLOCK_WORDS
ONES = 0xFFFFFFFF
ABORT = layout.SLOT_CONTROL_ABORT_FIELD.put(1)
FREE = layout.SLOT_CONTROL_FREE_FIELD.put(1)
AXI_INPUTS = (
    *("awaddr", "awprot", "awvalid", "wdata", "wstrb", "wvalid", "bready"),
    *("araddr", "arprot", "arvalid", "rready"),
)


class SlotStatus(NamedTuple):
    state: SlotState
    code: Status = Status.NONE
    tag: int = 0


def now():
    """Clock cycles since the simulation began."""
    return int(get_sim_time("ns")) // PERIOD_NS


def slot_register(slot, register):
    return layout.SLOT_BASE + slot * layout.SLOT_STRIDE + register


def engine_register(engine, register):
    return layout.ENGINE_BASE + engine * layout.ENGINE_STRIDE + register


def data_address(slot, word=0):
    return layout.DATA_BASE + slot * layout.DATA_STRIDE + 4 * word


def command_word(opcode, flags=0, curve=0, tag=0):
    return (
        layout.SLOT_COMMAND_OPCODE_FIELD.put(opcode)
        | layout.SLOT_COMMAND_FLAGS_FIELD.put(flags)
        | layout.SLOT_COMMAND_CURVE_FIELD.put(curve)
        | layout.SLOT_COMMAND_TAG_FIELD.put(tag)
    )


def random_words(count):
    """Words with no zero byte, so that a lost or a wiped byte shows."""
    return [random.getrandbits(32) | 0x01010101 for _ in range(count)]


def inside(scope, path):
    """A signal by its dotted path. Verilator spells a generate block's index in its own way."""
    return scope._id(path.replace("[", "__BRA__").replace("]", "__KET__"), extended=False)


def power_up(dut):
    """Starts the clock, in reset."""
    # Listing a toplevel under Verilator, as the AXI master does, yields copies of its inputs that
    # ignore writes. A lookup by name yields the real ones, and cocotb keeps whichever came first.
    for name in AXI_INPUTS:
        hasattr(dut, f"s_axi_{name}")
    dut.rst_ni.value = 0
    cocotb.start_soon(Clock(dut.clk_i, PERIOD_NS, "ns").start())


def with_and_without_stalls(make_bench, limit_cycles=20_000):
    """Registers `test(bench)` as two cocotb tests: <name>_smooth and <name>_stalled."""

    def register(test):
        for suffix, stalls in (("smooth", False), ("stalled", True)):

            async def variant(dut, stalls=stalls):
                bench = make_bench(dut, stalls)
                await bench.reset()
                await test(bench)

            variant.__name__ = variant.__qualname__ = f"{test.__name__}_{suffix}"
            variant.__module__ = test.__module__
            limit = cocotb.test(timeout_time=limit_cycles * PERIOD_NS, timeout_unit="ns")
            test.__globals__[variant.__name__] = limit(variant)
        return test

    return register


def variants(*tests):
    """The cocotb names of tests that `with_and_without_stalls` registered."""
    return [f"{test.__name__}_{suffix}" for test in tests for suffix in ("smooth", "stalled")]


class Bench:
    """Drives the clock, the reset and the AXI port. Every response has to be OKAY.

    With `stalls`, each of the five channels idles or pushes back at random.
    """

    def __init__(self, dut, scope, stalls):
        self.dut = dut
        self.scope = scope
        self.slots = int(dut.Slots.value)
        power_up(dut)
        logging.getLogger(f"cocotb.{dut._name}.s_axi").setLevel(logging.WARNING)
        bus = AxiLiteBus.from_prefix(dut, "s_axi", case_insensitive=False)
        self.axi = AxiLiteMaster(bus, dut.clk_i, dut.rst_ni, reset_active_level=False)
        self.stalls = stalls

    async def reset(self):
        """Gives the shortest reset allowed, and waits for the wipe that follows."""
        await self.pulse_reset()
        await self.cycles(len(self._ram(0)) + 4)
        if self.stalls:
            write, read = self.axi.write_if, self.axi.read_if
            channels = (write.aw_channel, write.w_channel, write.b_channel)
            for channel in (*channels, read.ar_channel, read.r_channel):
                channel.set_pause_generator(_pauses())

    async def pulse_reset(self):
        await self.cycles(1)
        self.dut.rst_ni.value = 0
        await self.cycles(2)
        self.dut.rst_ni.value = 1

    async def cycles(self, count):
        await ClockCycles(self.dut.clk_i, count)

    async def write_bytes(self, address, data):
        assert (await self.axi.write(address, data)).resp == AxiResp.OKAY

    async def read_bytes(self, address, length):
        response = await self.axi.read(address, length)
        assert response.resp == AxiResp.OKAY
        return response.data

    async def write(self, address, *words):
        await self.write_bytes(address, b"".join(word.to_bytes(4, "little") for word in words))

    async def read(self, address):
        return int.from_bytes(await self.read_bytes(address, 4), "little")

    async def read_words(self, address, count):
        data = await self.read_bytes(address, 4 * count)
        return [int.from_bytes(data[i : i + 4], "little") for i in range(0, len(data), 4)]

    async def submit(self, slot, opcode, sizes=None, **fields):
        if sizes is not None:
            data = b"".join(size.to_bytes(2, "little") for size in sizes)
            await self.write_bytes(slot_register(slot, SlotReg.SIZES_LOW), data)
        await self.write(slot_register(slot, SlotReg.COMMAND), command_word(opcode, **fields))

    async def control(self, slot, bits):
        await self.write(slot_register(slot, SlotReg.CONTROL), bits)

    async def reset_jobs(self):
        await self.write(Reg.CONTROL, layout.CONTROL_RESET_FIELD.put(1))

    async def status(self, slot):
        word = await self.read(slot_register(slot, SlotReg.STATUS))
        return SlotStatus(
            SlotState(layout.SLOT_STATUS_STATE_FIELD.get(word)),
            Status(layout.SLOT_STATUS_CODE_FIELD.get(word)),
            layout.SLOT_STATUS_TAG_FIELD.get(word),
        )

    async def wait_for(self, slot, state=SlotState.DONE):
        """Polls until the slot is in `state`. No other state may show a code."""
        while (status := await self.status(slot)).state != state:
            assert status.code == Status.NONE or status.state == SlotState.DONE
        return status

    def memory(self, slot):
        """The words of a slot's RAM that are not zero, by address, from behind the scenes."""
        ram = self._ram(slot)
        stored = {i: int(ram[i].value) for i in range(len(ram))}
        return {
            i: sum((bits >> 9 * byte & 0xFF) << 8 * byte for byte in range(4))
            for i, bits in stored.items()
            if bits
        }

    def flip(self, slot, word, bit):
        """Inverts one of the 36 bits that hold a word and its parity."""
        stored = self._ram(slot)[word]
        stored.value = int(stored.value) ^ 1 << bit

    def _ram(self, slot):
        return inside(self.dut, f"{self.scope}u_slots.gen_slot[{slot}].u_slot.u_memory.words")


def _pauses():
    """Short runs of stalling and of flowing, with a period unlike the other channels'."""
    runs = ([paused] * random.randint(1, 4) for _ in range(23) for paused in (True, False))
    return itertools.cycle(itertools.chain.from_iterable(runs))
