# SPDX-License-Identifier: MIT
"""The engines' side of fpgaecc_frontend, played by the tests."""

from typing import NamedTuple

import cocotb
from cocotb.queue import Queue
from cocotb.triggers import Edge, FallingEdge, Lock, RisingEdge

from configs import rtl_sources
from hw.frontend.bench import RESULT_WORD, Bench, with_and_without_stalls
from spec.layout import Opcode, Status
from support.hdl import run_cocotb

# The shapes under test, as (slots, engines), and the name that each is built with.
USUAL = (5, 2)
NAMES = {USUAL: "usual", (1, 1): "1", (32, 3): "sixteen-letters!"}

FRONTEND_SOURCES = [
    path
    for path in rtl_sources()
    if path.parent.name == "frontend"
    or path.stem in ("fpgaecc_regs_pkg", "fpgaecc_job_pkg", "fpgaecc_guarded_register")
]

# From fpgaecc_job_pkg and fpgaecc_frontend_pkg: the widths of each struct's members, first to last.
READ_LATENCY = 3
END_WIDTHS = (1, 5, 8)
ACCESS_WIDTHS = (5, 11, 2, 32)
INFO_WIDTHS = (8, 8, 8, 32, 8, 16, 16, 16, 16, 16, 16, 16, 32, 32)

# Every engine has COMMON_OPCODE and COMMON_FLAG. Engine e alone has own_opcode(e), own_step(e),
# own_flag(e) and, for the opcode CURVE_OPCODE that all have, own_curve(e).
COMMON_OPCODE = Opcode.BINARY_POINT_CHECK  # It needs no result, and takes no curve's id.
CURVE_OPCODE = Opcode.POINT_MUL
COMMON_FLAG = 1


def own_opcode(engine):
    return 15 - engine


def own_step(engine):
    return 27 - engine


def own_flag(engine):
    return 0x80 >> engine


def own_curve(engine):
    return 31 - 15 * engine


class Info(NamedTuple):
    kind: int
    multiplier: int
    contexts: int
    opcodes: int
    flags: int
    modulus_bits: int
    curve_bits: int
    prime_bits: int
    m: int
    k3: int
    k2: int
    k1: int
    cycle_bound: int
    curves: int


class Job(NamedTuple):
    slot: int
    opcode: int
    flags: int = 0
    sizes: tuple[int, ...] = (0, 0, 0, 0)
    curve: int = 0


def _pack(values, widths):
    packed = 0
    for value, width in zip(values, widths, strict=True):
        packed = packed << width | value
    return packed


class _Lanes:
    """A packed array port with one element for each engine."""

    def __init__(self, signal, count):
        self._signal = signal
        self._width = len(signal) // count
        self._values = [0] * count
        signal.value = 0

    def __setitem__(self, index, value):
        self._values[index] = value
        self._signal.value = sum(v << i * self._width for i, v in enumerate(self._values))


class Engine:
    """One engine's ports. It is ready while it holds fewer jobs than its capacity.

    It drives and samples on falling edges, so that each value belongs to exactly one cycle.
    """

    def __init__(self, dut, index, lanes):
        self.index = index
        self.info = Info(
            *(n + index for n in (0x11, 0x22, 0x33)),
            1 << COMMON_OPCODE | 1 << CURVE_OPCODE | 1 << own_opcode(index) | 1 << own_step(index),
            COMMON_FLAG | own_flag(index),
            *(0x1111 * n + index for n in range(8, 15)),
            0xF1E2D3C0 + index,
            1 << own_curve(index),
        )
        self.jobs = Queue()
        self.held = set()
        self._capacity = 0
        self._dut = dut
        self._lanes = lanes
        self._ports = Lock()
        self.declare()

    def declare(self, **changes):
        self.info = self.info._replace(**changes)
        self._lanes["info_i"][self.index] = _pack(self.info, INFO_WIDTHS)

    def set_capacity(self, jobs):
        self._capacity = jobs
        self._update_ready()

    def set_activity(self, bits):
        self._lanes["activity_i"][self.index] = bits

    def accept(self, job):
        assert self.info.opcodes >> job.opcode & 1
        assert not job.flags & ~self.info.flags
        self.held.add(job.slot)
        self.jobs.put_nowait(job)
        self._update_ready()

    async def take(self):
        return await self.jobs.get()

    async def read(self, slot, word, count):
        """Reads a word in every cycle."""
        words = []
        async with self._ports:
            for i in range(count + READ_LATENCY):
                await FallingEdge(self._dut.clk_i)
                words.append(int(self._dut.read_data_o.value) >> 32 * self.index & 0xFFFFFFFF)
                self._access(slot, word + i if i < count else 0)
        return words[READ_LATENCY:]

    async def write(self, slot, word, values, halves=0b11):
        async with self._ports:
            for i, value in enumerate(values):
                await FallingEdge(self._dut.clk_i)
                self._access(slot, word + i, halves, value)
            await FallingEdge(self._dut.clk_i)
            self._access(slot, 0)

    async def end(self, slot, code=Status.OK, result=()):
        if result:
            await self.write(slot, RESULT_WORD, result)
        async with self._ports:
            await FallingEdge(self._dut.clk_i)
            self._lanes["end_i"][self.index] = _pack((1, slot, code), END_WIDTHS)
            await FallingEdge(self._dut.clk_i)
            self._lanes["end_i"][self.index] = 0
        self.held.discard(slot)
        self._update_ready()

    def _access(self, slot, word, halves=0, value=0):
        self._lanes["access_i"][self.index] = _pack((slot, word, halves, value), ACCESS_WIDTHS)

    def _update_ready(self):
        self._lanes["job_ready_i"][self.index] = int(len(self.held) < self._capacity)


class FrontendBench(Bench):
    """fpgaecc_frontend with engines that take no job until a test gives them a capacity."""

    def __init__(self, dut, stalls):
        count = int(dut.Engines.value)
        ports = ("info_i", "job_ready_i", "end_i", "access_i", "upset_i", "activity_i")
        lanes = {port: _Lanes(getattr(dut, port), count) for port in ports}
        super().__init__(dut, "", stalls)  # after the lookups above: see power_up
        self.engines = [Engine(dut, index, lanes) for index in range(count)]
        cocotb.start_soon(self._watch_offers())

    @property
    def aborts(self):
        return int(self.dut.abort_o.value)

    async def start(self, slot, engine=None, **fields):
        """Submits a job, and returns once `engine` (the last, by default) holds it."""
        engine = engine or self.engines[-1]
        engine.set_capacity(self.slots)
        await self.submit(slot, own_opcode(engine.index), **fields)
        job = await engine.take()
        assert job.slot == slot
        return job

    async def run(self, slot, code=Status.OK, result=(), **fields):
        """Takes a job from its command to DONE, and returns the status."""
        await self.start(slot, **fields)
        await self.engines[-1].end(slot, code, result)
        return await self.wait_for(slot)

    async def _watch_offers(self):
        dut = self.dut
        while True:
            await Edge(dut.job_valid_o)
            await RisingEdge(dut.clk_i)
            taken = int(dut.job_valid_o.value) & int(dut.job_ready_i.value)
            if taken & int(dut.engine_rst_no.value):
                assert taken.bit_count() == 1
                bits = int(dut.job_o.value)
                sizes = tuple(bits >> 16 * i & 0xFFFF for i in range(4))
                job = Job(
                    bits >> 80 & 0x1F, bits >> 72 & 0xFF, bits >> 64 & 0xFF, sizes, bits >> 85
                )
                assert not any(job.slot in engine.held for engine in self.engines)
                self.engines[taken.bit_length() - 1].accept(job)


frontend_test = with_and_without_stalls(FrontendBench)


def run_frontend(module, shape, testcase=None):
    """Runs cocotb tests on fpgaecc_frontend in one of the shapes of NAMES."""
    slots, engines = shape
    name = f"128'h{NAMES[shape].encode().hex()}"
    parameters = {"Slots": slots, "Engines": engines, "Name": name}
    run_cocotb("fpgaecc_frontend", module, parameters, FRONTEND_SOURCES, testcase)
