# SPDX-License-Identifier: MIT
"""The bus port, the self-description, the interrupt and the counters of fpgaecc_frontend."""

import random

import cocotb
import pytest
from cocotb.triggers import FallingEdge, RisingEdge, Timer

from hw.frontend.bench import (
    FREE,
    ONES,
    RESULT_WORD,
    SlotStatus,
    data_address,
    engine_register,
    inside,
    now,
    power_up,
    slot_register,
    variants,
)
from hw.frontend.engines import NAMES, USUAL, frontend_test, own_opcode, run_frontend
from spec import layout
from spec.layout import Activity, EngineReg, Reg, SlotReg, SlotState, Status
from support.marks import slow_unless


@frontend_test
async def describes_itself(bench):
    shape = bench.slots, len(bench.engines)
    assert await bench.read_words(Reg.MAGIC, 3) == [0x46454343, 0x10000, shape[1] << 8 | shape[0]]
    assert await bench.read_bytes(Reg.NAME, 16) == NAMES[shape].encode().ljust(16, b"\0")
    for engine in bench.engines:
        info = engine.info
        assert await bench.read_words(engine_register(engine.index, EngineReg.IDENTITY), 16) == [
            info.contexts << 16 | info.multiplier << 8 | info.kind,
            info.opcodes & 0xFFFFFF,  # without the steps
            info.flags,
            info.curve_bits << 16 | info.modulus_bits,
            info.prime_bits,
            info.k3 << 16 | info.m,
            info.k1 << 16 | info.k2,
            info.cycle_bound,
            info.curves,
            *[0] * 7,
        ]
    assert await bench.read_words(Reg.SCRATCH, 5) == [0] * 5
    for slot in range(bench.slots):
        assert await bench.status(slot) == SlotStatus(SlotState.FREE)


@frontend_test
async def registers_honour_byte_strobes(bench):
    for register in (Reg.SCRATCH, Reg.IRQ_ENABLE):
        expected = bytearray(4)
        for start in range(4):
            for stop in range(start + 1, 5):
                expected[start:stop] = random.randbytes(stop - start)
                await bench.write_bytes(register + start, expected[start:stop])
                assert await bench.read_bytes(register, 4) == expected
        assert await bench.read_bytes(register + 3, 1) == expected[3:]


def _is_mapped(bench, address):
    ranges = [(Reg.MAGIC, Reg.IRQ_DELAY + 4), (Reg.NAME, 16), (Reg.ACTIVITY, 4 * len(Activity))]
    ranges += [(engine_register(e.index, 0), EngineReg.KIND_NAME + 8) for e in bench.engines]
    ranges += [(slot_register(slot, 0), max(SlotReg) + 4) for slot in range(bench.slots)]
    ranges += [(layout.DATA_BASE, bench.slots * layout.DATA_STRIDE)]
    return any(0 <= address - base < size for base, size in ranges)


@frontend_test
async def unmapped_addresses_do_nothing(bench):
    await bench.run(0, result=[7], tag=9)
    await bench.write(Reg.SCRATCH, 0x12345678)
    last = bench.slots - 1
    real = [Reg.MAGIC, Reg.SCRATCH, Reg.CONTROL, Reg.IRQ_ENABLE, engine_register(0, 0)]
    real += [slot_register(slot, register) for slot in (0, last) for register in SlotReg]
    real += [data_address(last), data_address(0, RESULT_WORD)]
    # One bit away from a real address is where incomplete decoding would show.
    near = {address ^ 1 << bit for address in real for bit in range(2, 18)}
    for address in sorted(near | {layout.WINDOW_BYTES - 4}):
        if not _is_mapped(bench, address):
            await bench.write(address, ONES)
            assert await bench.read(address) == 0, hex(address)

    assert await bench.read_words(Reg.SCRATCH, 5) == [0x12345678, 0, 0, 1, 1]
    assert await bench.status(0) == SlotStatus(SlotState.DONE, Status.OK, 9)
    assert bench.memory(0) == {RESULT_WORD: 7}
    for slot in range(1, bench.slots):
        assert await bench.status(slot) == SlotStatus(SlotState.FREE)
        assert bench.memory(slot) == {}


@frontend_test
async def interrupt_follows_done_and_enable(bench):
    async def line():
        await bench.cycles(3)
        return bench.dut.irq_o.value

    await bench.run(1)
    await bench.run(3, Status.BAD_SIZE)
    assert await bench.read(Reg.DONE) == 0b1010
    for enable, level in ((0, 0), (0b0010, 1), (ONES ^ 0b1010, 0), (0b1000, 1), (ONES, 1)):
        await bench.write(Reg.IRQ_ENABLE, enable)
        assert await line() == level
    await bench.control(1, FREE)
    assert await line() == 1
    await bench.control(3, FREE)
    assert await line() == 0

    await bench.start(2)
    assert await line() == 0
    await bench.engines[-1].end(2)
    await RisingEdge(bench.dut.irq_o)
    assert await bench.read(Reg.DONE) == 0b0100


@frontend_test
async def interrupt_waits_only_while_two_jobs_are_queued(bench):
    async def cycles_to_interrupt(slot):
        await bench.start(slot)
        await bench.engines[-1].end(slot)
        ended = now()
        await RisingEdge(bench.dut.irq_o)
        waited = now() - ended
        await bench.control(slot, FREE)
        await bench.wait_for(slot, SlotState.FREE)
        return waited

    await bench.write(Reg.IRQ_ENABLE, 1)
    await bench.write(Reg.IRQ_DELAY, 0xFFFF0000 | 300)
    assert await bench.read(Reg.IRQ_DELAY) == 300
    prompt = await cycles_to_interrupt(0)
    await bench.submit(1, own_opcode(0))
    assert await cycles_to_interrupt(0) == prompt
    await bench.submit(2, own_opcode(0))
    assert await cycles_to_interrupt(0) == prompt + 300

    await bench.run(0)
    assert not bench.dut.irq_o.value
    bench.engines[0].set_capacity(1)
    await bench.cycles(12)
    assert bench.dut.irq_o.value
    await bench.submit(3, own_opcode(0))
    await bench.cycles(5)
    assert bench.dut.irq_o.value


@frontend_test
async def cycle_counters_agree_with_the_clock(bench):
    async def response_time(valid):
        await RisingEdge(valid)
        return now()

    async def read_cycles():
        time = cocotb.start_soon(response_time(bench.dut.s_axi_rvalid))
        return await bench.read(Reg.CYCLES) - await time

    assert await read_cycles() == await read_cycles()
    assert await bench.read_words(Reg.BUSY_CYCLES, 2) == [0, 0]

    await bench.write(Reg.IRQ_ENABLE, 0b10)
    started = cocotb.start_soon(response_time(bench.dut.s_axi_bvalid))
    await bench.start(1)
    await bench.run(0)  # overlaps, so it adds no busy cycle
    await bench.engines[-1].end(1)
    # The slot starts a cycle after the command's response, and the interrupt lags by another.
    elapsed = await response_time(bench.dut.irq_o) - await started - 2
    await bench.cycles(20)
    assert await bench.read(slot_register(1, SlotReg.CYCLES)) == elapsed
    assert 0 < await bench.read(slot_register(0, SlotReg.CYCLES)) < elapsed
    assert await bench.read_words(Reg.BUSY_CYCLES, 2) == [elapsed, 0]


@frontend_test
async def profile_counts_accesses_and_each_engine_s_activity(bench):
    before = await bench.read(Reg.ACCESSES)
    await bench.write(data_address(0), 1, 2, 3)
    await bench.read_words(Reg.MAGIC, 2)
    assert await bench.read(Reg.ACCESSES) - before == 6

    await FallingEdge(bench.dut.clk_i)
    for activity in Activity:
        for engine in bench.engines:
            engine.set_activity(0b10000 >> activity)
        for _ in range(activity + 3):
            await FallingEdge(bench.dut.clk_i)
    for engine in bench.engines:
        engine.set_activity(0)
    await bench.cycles(3)
    expected = [(activity + 3) * len(bench.engines) for activity in Activity]
    assert await bench.read_words(Reg.ACTIVITY, len(Activity)) == expected


@frontend_test
async def counters_carry_or_saturate(bench):
    await bench.start(0)
    await FallingEdge(bench.dut.clk_i)
    for path in ("u_global_regs.u_cycles.low_o", "u_global_regs.u_busy_cycles.low_o"):
        inside(bench.dut, path).value = ONES - 5
    inside(bench.dut, "u_slots.gen_slot[0].u_slot.cycles_q").value = ONES - 5
    await bench.cycles(10)
    for register in (Reg.CYCLES, Reg.BUSY_CYCLES):
        low, high = await bench.read_words(register, 2)
        assert (low < 100, high) == (True, 1)
    assert await bench.read(slot_register(0, SlotReg.CYCLES)) == ONES


@frontend_test
async def jobs_that_end_together_all_count(bench):
    for slot, engine in enumerate(bench.engines):
        await bench.start(slot, engine)
    for slot, engine in enumerate(bench.engines):
        cocotb.start_soon(engine.end(slot))
    await bench.wait_for(0)
    count = len(bench.engines)
    assert await bench.read_words(Reg.DONE, 2) == [(1 << count) - 1, count]


@cocotb.test()
async def outputs_are_registered_and_responses_wait(dut):
    """Any levels that AXI allows: no output moves between clock edges, no response is dropped."""

    def pins(*names):
        return [getattr(dut, f"s_axi_{name}") for name in names]

    def levels(*names):
        return [int(pin.value) for pin in pins(*names)]

    outputs = ("awready", "wready", "bvalid", "bresp", "arready", "rvalid", "rresp", "rdata")
    requests = {"aw": ["awvalid"], "w": ["wvalid", "wdata", "wstrb"], "ar": ["arvalid"]}
    stalled = set()
    handshakes = dict.fromkeys(("aw", "w", "b", "ar", "r"), 0)
    power_up(dut)
    for _ in range(3):
        await FallingEdge(dut.clk_i)
    dut.rst_ni.value = 1
    dut.s_axi_awaddr.value = Reg.SCRATCH

    for _ in range(1000):
        before = levels(*outputs)
        free = [
            name for channel in requests if channel not in stalled for name in requests[channel]
        ]
        for pin in pins("bready", "rready", *free):
            pin.value = random.getrandbits(len(pin))
        if "ar" not in stalled:
            dut.s_axi_araddr.value = random.choice((Reg.SCRATCH, Reg.CYCLES))
        await Timer(1, "ns")
        assert levels(*outputs) == before
        stalled = {name for name in requests if levels(f"{name}valid", f"{name}ready") == [1, 0]}
        for channel in handshakes:
            handshakes[channel] += levels(f"{channel}valid", f"{channel}ready") == [1, 1]
        assert 0 <= handshakes["aw"] - handshakes["b"] <= 2
        assert 0 <= handshakes["w"] - handshakes["b"] <= 2
        assert 0 <= handshakes["ar"] - handshakes["r"] <= 1
        waiting = ["bvalid"] if levels("bvalid", "bready") == [1, 0] else []
        waiting += ["rvalid", "rdata"] if levels("rvalid", "rready") == [1, 0] else []
        held = levels(*waiting)
        await FallingEdge(dut.clk_i)
        assert levels(*waiting) == held
    assert min(handshakes.values()) > 50


def test_the_global_registers_keep_to_the_manual():
    run_frontend(__file__, USUAL)


@pytest.mark.parametrize(
    "shape",
    [slow_unless(shape[0] <= USUAL[0], shape) for shape in NAMES if shape != USUAL],
    ids=str,
)
def test_the_device_describes_any_number_of_slots_and_engines(shape):
    run_frontend(__file__, shape, variants(describes_itself))
