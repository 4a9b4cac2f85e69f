# SPDX-License-Identifier: MIT
"""Which job goes to which engine of fpgaecc_frontend, and many jobs at once."""

import random

import cocotb
import pytest
from cocotb.triggers import Combine, Edge

from hw.frontend.bench import (
    ABORT,
    FREE,
    RESULT_WORD,
    SlotStatus,
    data_address,
    random_words,
    variants,
)
from hw.frontend.engines import (
    COMMON_FLAG,
    COMMON_OPCODE,
    NAMES,
    USUAL,
    frontend_test,
    own_flag,
    own_opcode,
    own_step,
    run_frontend,
)
from microcode.isa import STATUS_CONTINUE
from spec.layout import Reg, SlotState, Status


@frontend_test
async def serves_in_order_of_arrival(bench):
    engine = bench.engines[0]
    queue = random.sample(range(bench.slots), bench.slots)
    for slot in queue:
        await bench.submit(slot, COMMON_OPCODE)
    engine.set_capacity(1)
    for turn in range(bench.slots + 4):
        slot = queue.pop(0)
        assert (await engine.take()).slot == slot
        await engine.end(slot)
        if turn < 4:  # a slot that comes straight back goes last
            await bench.wait_for(slot)
            await bench.control(slot, FREE)
            await bench.submit(slot, COMMON_OPCODE)
            queue.append(slot)


@frontend_test
async def a_waiting_job_does_not_block_other_engines(bench):
    first, second = bench.engines
    second.set_capacity(bench.slots)
    await bench.submit(3, own_opcode(first.index))
    await bench.submit(1, COMMON_OPCODE, flags=own_flag(first.index))
    await bench.submit(2, COMMON_OPCODE)
    await bench.submit(0, own_opcode(second.index))
    await bench.cycles(30)
    assert (first.held, second.held) == (set(), {0, 2})
    first.set_capacity(bench.slots)
    assert [(await first.take()).slot for _ in range(2)] == [3, 1]


@frontend_test
async def a_job_passes_between_engines_with_its_data(bench):
    first, second = bench.engines
    first.set_capacity(1)
    job = await bench.start(2, second, flags=COMMON_FLAG, sizes=(1, 2, 3, 4), tag=9)
    for giver, taker in ((second, first), (first, second)):
        words = random_words(4)
        await giver.write(2, 800, words)
        await giver.end(2, STATUS_CONTINUE | own_step(taker.index))
        job = job._replace(opcode=own_step(taker.index))
        assert await taker.take() == job
        assert await bench.status(2) == SlotStatus(SlotState.RUNNING, tag=9)
        assert await giver.read(2, 800, 4) == [0] * 4
        assert await taker.read(2, 800, 4) == words
    await second.end(2)
    assert await bench.wait_for(2) == SlotStatus(SlotState.DONE, Status.OK, 9)
    assert await bench.read(Reg.JOBS) == 1


@frontend_test
async def jobs_passed_on_in_one_cycle_both_run(bench):
    for slot, engine in zip((1, 2), bench.engines, strict=True):
        await bench.start(slot, engine)
    first, second = bench.engines
    step = STATUS_CONTINUE | own_step(first.index)
    await Combine(cocotb.start_soon(first.end(1, step)), cocotb.start_soon(second.end(2, step)))
    assert [(await first.take()).slot for _ in range(2)] == [1, 2]


@frontend_test
async def an_abort_ends_a_job_between_its_steps(bench):
    first, second = bench.engines
    for slot, abort_first in enumerate((True, False)):
        await bench.start(slot, second)
        if abort_first:
            await bench.control(slot, ABORT)
            await bench.cycles(4)
        await second.end(slot, STATUS_CONTINUE | own_step(first.index))
        await bench.control(slot, ABORT)
        assert (await bench.wait_for(slot)).code == Status.ABORTED


@frontend_test
async def a_host_cannot_ask_for_a_step(bench):
    await bench.submit(0, own_step(0))
    assert (await bench.wait_for(0)).code == Status.BAD_OPCODE


@frontend_test
async def prefers_the_engine_with_fewest_jobs(bench):
    async def place(slot):
        await bench.submit(slot, COMMON_OPCODE)
        await bench.wait_for(slot, SlotState.RUNNING)
        return next(engine.index for engine in bench.engines if slot in engine.held)

    count = len(bench.engines)
    for engine in bench.engines:
        engine.set_capacity(bench.slots)
    assert [await place(slot) for slot in range(count + 1)] == [*range(count), 0]
    await bench.engines[-1].end(count - 1)
    assert await place(count + 1) == count - 1
    assert await place(count + 2) == 1


@frontend_test
async def offers_again_if_ready_was_withdrawn(bench):
    engine = bench.engines[0]
    await bench.submit(0, COMMON_OPCODE)
    engine.set_capacity(1)
    await Edge(bench.dut.job_valid_o)
    engine.set_capacity(0)
    assert (await bench.status(0)).state == SlotState.QUEUED
    assert not engine.held
    engine.set_capacity(1)
    assert (await engine.take()).slot == 0


@frontend_test
async def concurrent_users_get_their_own_results(bench):
    """One user for each slot, and one on the global registers. The engines invert the operand."""
    rounds = max(1, 20 // bench.slots)

    async def compute(engine, job):
        word, count, _, _ = job.sizes
        operand = await engine.read(job.slot, word, count)
        await bench.cycles(random.randint(1, 60))
        await engine.end(job.slot, Status.OK, [value ^ 0xFFFFFFFF for value in operand])

    async def serve(engine):
        engine.set_capacity(2)
        while True:
            cocotb.start_soon(compute(engine, await engine.take()))

    async def use(slot):
        for _ in range(rounds):
            operand = random_words(random.randint(1, 6))
            word, tag = random.randrange(RESULT_WORD - 6), random.randrange(256)
            opcode = random.choice((COMMON_OPCODE, own_opcode(random.choice(bench.engines).index)))
            await bench.write(data_address(slot, word), *operand)
            await bench.submit(slot, opcode, (word, len(operand), 0, 0), tag=tag)
            assert await bench.wait_for(slot) == SlotStatus(SlotState.DONE, Status.OK, tag)
            result = await bench.read_words(data_address(slot, RESULT_WORD), len(operand) + 1)
            assert result == [*(value ^ 0xFFFFFFFF for value in operand), 0]
            await bench.control(slot, FREE)

    for engine in bench.engines:
        cocotb.start_soon(serve(engine))
    users = [cocotb.start_soon(use(slot)) for slot in range(bench.slots)]
    while not all(user.done() for user in users):
        value = random.getrandbits(32)
        await bench.write(Reg.SCRATCH, value)
        assert await bench.read(Reg.SCRATCH) == value
    assert await bench.read_words(Reg.DONE, 2) == [0, rounds * bench.slots]


def test_each_job_reaches_an_engine_that_can_run_it():
    run_frontend(__file__, USUAL)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [shape for shape in NAMES if shape != USUAL], ids=str)
def test_dispatch_holds_for_other_numbers_of_slots_and_engines(shape):
    tests = [serves_in_order_of_arrival, concurrent_users_get_their_own_results]
    if shape[1] > 1:
        tests.append(prefers_the_engine_with_fewest_jobs)
    run_frontend(__file__, shape, variants(*tests))
