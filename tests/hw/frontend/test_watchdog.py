# SPDX-License-Identifier: MIT
"""What the host side does about an engine that stalls, fails, or ends a job wrongly."""

import cocotb
from cocotb.triggers import FallingEdge

from hw.frontend.bench import ABORT, FREE, SlotStatus, random_words, slot_register
from hw.frontend.engines import (
    COMMON_OPCODE,
    USUAL,
    frontend_test,
    own_opcode,
    own_step,
    run_frontend,
)
from microcode.isa import STATUS_CONTINUE
from spec.layout import Opcode, SlotReg, SlotState, Status

BOUND = 600


def _watch_resets(bench):
    """A list for each engine, which grows by the length of each of its resets."""
    lengths = [[] for _ in bench.engines]

    async def watch(engine):
        length = 0
        while True:
            await FallingEdge(bench.dut.clk_i)
            if not int(bench.dut.engine_rst_no.value) >> engine.index & 1:
                length += 1
                engine.held.clear()
            elif length:
                lengths[engine.index].append(length)
                length = 0

    for engine in bench.engines:
        cocotb.start_soon(watch(engine))
    return lengths


async def _declare_short_bounds(bench):
    for engine in bench.engines:
        engine.declare(cycle_bound=BOUND // (engine.index + 1))
    await bench.reset_jobs()
    await bench.wait_for(0, SlotState.FREE)


@frontend_test
async def a_stalled_engine_is_reset_and_its_jobs_fail(bench):
    await _declare_short_bounds(bench)
    stalled, other = bench.engines
    resets = _watch_resets(bench)
    for slot in (0, 1):
        await bench.start(slot, stalled)
        await stalled.write(slot, 896, random_words(2))
    await bench.control(1, ABORT)

    while (await bench.status(0)).state != SlotState.DONE:
        assert (await bench.run(2)).code == Status.OK
        await bench.control(2, FREE)
    assert BOUND < await bench.read(slot_register(0, SlotReg.CYCLES)) < 2 * BOUND + 150
    assert await bench.status(0) == SlotStatus(SlotState.DONE, Status.CHECK_FAILED)
    assert (await bench.wait_for(1)).code == Status.ABORTED
    assert bench.memory(0) == bench.memory(1) == {}
    assert min(resets[stalled.index]) >= 2

    await bench.start(3, stalled)
    await stalled.end(3)
    assert (await bench.wait_for(3)).code == Status.OK
    assert not other.held


@frontend_test
async def a_job_may_take_its_whole_bound_from_any_cycle(bench):
    await _declare_short_bounds(bench)
    engine = bench.engines[-1]
    for _ in range(12):
        await bench.start(0)
        await bench.cycles(BOUND - 4)
        await engine.end(0)
        assert (await bench.wait_for(0)).code == Status.OK
        await bench.control(0, FREE)


@frontend_test
async def an_idle_engine_is_reset_once_in_each_bound(bench):
    await _declare_short_bounds(bench)
    resets = _watch_resets(bench)
    await bench.cycles(3 * BOUND)
    assert [len(lengths) for lengths in resets] == [3, 3]


@frontend_test
async def an_error_resets_the_engine_once_it_is_empty(bench):
    engine, resets = bench.engines[-1], _watch_resets(bench)
    for code in (Status.OK, Status.ABORTED):
        await bench.run(0, code)
        await bench.control(0, FREE)

    await bench.start(1)
    await bench.run(0, Status.NOT_ON_CURVE)
    assert (await bench.run(2)).code == Status.OK
    assert resets == [[], []]
    await engine.end(1)
    assert (await bench.wait_for(1)).code == Status.OK
    assert [len(lengths) for lengths in resets] == [0, 1]


@frontend_test
async def a_failed_check_keeps_new_jobs_off_the_engine_until_its_reset(bench):
    (other, engine), resets = bench.engines, _watch_resets(bench)
    await bench.start(1)
    await bench.run(0, Status.CHECK_FAILED)
    await bench.submit(2, own_opcode(engine.index))
    other.set_capacity(1)
    await bench.submit(3, COMMON_OPCODE)
    assert (await other.take()).slot == 3
    assert (await bench.status(2)).state == SlotState.QUEUED

    await engine.end(1)
    assert (await engine.take()).slot == 2
    assert [len(lengths) for lengths in resets] == [0, 1]
    assert (await bench.wait_for(1)).code == Status.OK


@frontend_test
async def a_job_that_arrives_as_the_engine_is_reset_is_not_lost(bench):
    engine = bench.engines[-1]
    for delay in range(16):
        await bench.start(0)
        submitted = cocotb.start_soon(bench.submit(1, own_opcode(engine.index)))
        await bench.cycles(delay + 1)
        await engine.end(0, Status.BAD_SIZE)
        await submitted
        await engine.take()
        await engine.end(1)
        for slot, code in enumerate((Status.BAD_SIZE, Status.OK)):
            assert (await bench.wait_for(slot)).code == code
            await bench.control(slot, FREE)


@frontend_test
async def only_a_step_that_exists_passes_a_job_on(bench):
    unknown_step = STATUS_CONTINUE | own_step(len(bench.engines))
    assert (await bench.run(0, unknown_step)).code == Status.CHECK_FAILED
    # One bit from OK, and an opcode that the engines have.
    for slot, code in enumerate((Status.OK | 0x40, STATUS_CONTINUE | COMMON_OPCODE), 1):
        await bench.start(slot)
        await bench.engines[-1].end(slot, code)
        await bench.cycles(100)
        assert await bench.read(slot_register(slot, SlotReg.STATUS)) == SlotState.DONE << 8 | code


@frontend_test
async def a_private_operation_cannot_succeed_without_a_result(bench):
    engine = bench.engines[0]
    engine.declare(opcodes=1 << Opcode.RSA_CRT | 1 << Opcode.POINT_MUL)
    engine.set_capacity(1)
    for opcode in (Opcode.RSA_CRT, Opcode.POINT_MUL):
        for result, code in (([7], Status.OK), ([], Status.CHECK_FAILED), ([0], Status.OK)):
            await bench.submit(0, opcode)
            await engine.take()
            await engine.write(0, 800, random_words(1))
            await engine.end(0, Status.OK, result)
            assert (await bench.wait_for(0)).code == code
            await bench.control(0, FREE)


def test_the_watchdog_resets_stalled_and_failed_engines():
    run_frontend(__file__, USUAL)
