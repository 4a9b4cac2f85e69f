# SPDX-License-Identifier: MIT
"""A slot's life in fpgaecc_frontend: who reaches its data when, and what is wiped."""

import cocotb
from cocotb.triggers import Edge, RisingEdge

from hw.frontend.bench import (
    ABORT,
    BLOCK_WORDS,
    FREE,
    ONES,
    RESULT_WORD,
    SLOT_WORDS,
    SlotStatus,
    command_word,
    data_address,
    now,
    random_words,
    slot_register,
)
from hw.frontend.engines import (
    COMMON_OPCODE,
    CURVE_OPCODE,
    USUAL,
    Job,
    frontend_test,
    own_curve,
    own_flag,
    own_opcode,
    run_frontend,
)
from spec.layout import Block, Reg, SlotReg, SlotState, Status

SCRATCH_WORD = Block.SCRATCH_0 * BLOCK_WORDS


@frontend_test
async def goes_through_every_state(bench):
    engine, slot = bench.engines[0], 3
    operands, result = random_words(40), random_words(8)
    sizes = (0x8001, 0x4002, 0x2003, 0x1004)
    await bench.write(data_address(slot, 30), *operands)
    await bench.submit(slot, COMMON_OPCODE, sizes, flags=own_flag(0), tag=0xC3)
    assert await bench.status(slot) == SlotStatus(SlotState.QUEUED, tag=0xC3)

    engine.set_capacity(1)
    assert await engine.take() == Job(slot, COMMON_OPCODE, own_flag(0), sizes)
    assert await bench.status(slot) == SlotStatus(SlotState.RUNNING, tag=0xC3)
    assert await engine.read(slot, 29, 42) == [0, *operands, 0]

    await engine.end(slot, Status.OK, result)
    assert await bench.status(slot) == SlotStatus(SlotState.WIPING, tag=0xC3)
    assert await bench.wait_for(slot) == SlotStatus(SlotState.DONE, Status.OK, 0xC3)
    assert await bench.read_words(data_address(slot, RESULT_WORD - 1), 10) == [0, *result, 0]

    await bench.control(slot, FREE)
    assert await bench.status(slot) == SlotStatus(SlotState.WIPING)
    assert await bench.wait_for(slot, SlotState.FREE) == SlotStatus(SlotState.FREE)
    assert await bench.read(slot_register(slot, SlotReg.CYCLES)) == 0
    assert bench.memory(slot) == {}
    assert (await bench.start(slot)).sizes == (0, 0, 0, 0)


@frontend_test
async def refuses_what_no_engine_declares(bench):
    for engine in bench.engines:
        engine.set_capacity(1)
    cases = [
        (Status.BAD_OPCODE, {"opcode": 0}),
        (Status.BAD_OPCODE, {"opcode": 0x20 | COMMON_OPCODE}),
        (Status.BAD_OPCODE, {"opcode": 0xFF, "flags": 0xFF, "curve": 0xFF}),
        (Status.BAD_FLAGS, {"opcode": COMMON_OPCODE, "flags": 0b10, "curve": 1}),
        (Status.BAD_FLAGS, {"opcode": own_opcode(0), "flags": own_flag(1)}),
        (Status.BAD_FLAGS, {"opcode": COMMON_OPCODE, "flags": own_flag(0) | own_flag(1)}),
        (Status.BAD_CURVE_ID, {"opcode": COMMON_OPCODE, "curve": 0x80}),
        (Status.BAD_CURVE_ID, {"opcode": COMMON_OPCODE, "curve": own_curve(0)}),
        (Status.BAD_CURVE_ID, {"opcode": CURVE_OPCODE, "curve": own_curve(2)}),
        (Status.BAD_CURVE_ID, {"opcode": CURVE_OPCODE, "curve": own_curve(0) | 32}),
        (
            Status.BAD_CURVE_ID,
            {"opcode": CURVE_OPCODE, "curve": own_curve(0), "flags": own_flag(1)},
        ),
    ]
    for tag, (code, fields) in enumerate(cases):
        await bench.write(data_address(0), ONES)
        await bench.submit(0, tag=tag, **fields)
        assert await bench.wait_for(0) == SlotStatus(SlotState.DONE, code, tag)
        assert bench.memory(0) == {}
        await bench.control(0, FREE)
    assert all(engine.jobs.empty() for engine in bench.engines)
    assert await bench.read(Reg.JOBS) == len(cases)
    assert (await bench.run(0)).code == Status.OK


@frontend_test
async def gives_a_held_curve_to_the_engine_that_holds_it(bench):
    for engine in bench.engines:
        engine.set_capacity(2)
    for slot, engine in enumerate(reversed(bench.engines)):
        await bench.submit(slot, CURVE_OPCODE, curve=own_curve(engine.index))
        assert await engine.take() == Job(slot, CURVE_OPCODE, curve=own_curve(engine.index))


@frontend_test
async def honours_byte_and_half_strobes(bench):
    engine = bench.engines[-1]
    await bench.write(data_address(0), 0x11111111, 0x22222222, 0x33333333)
    await bench.write_bytes(data_address(0) + 1, b"\xaa")
    await bench.write_bytes(data_address(0) + 6, b"\xbb\xcc\xdd")
    await bench.write(slot_register(0, SlotReg.SIZES_LOW), 0x11111111, 0x22222222)
    await bench.write_bytes(slot_register(0, SlotReg.SIZES_LOW) + 3, b"\xaa\xbb")
    await bench.write_bytes(slot_register(0, SlotReg.COMMAND), bytes([COMMON_OPCODE, 0, 0]))
    assert await bench.status(0) == SlotStatus(SlotState.FREE)

    assert (await bench.start(0)).sizes == (0x1111, 0xAA11, 0x22BB, 0x2222)
    assert await engine.read(0, 0, 3) == [0x1111AA11, 0xCCBB2222, 0x333333DD]
    for halves in range(4):
        await engine.write(0, 8 + halves, [0x12345678])
        await engine.write(0, 8 + halves, [0xAAAABBBB], halves)
    assert await engine.read(0, 8, 4) == [0x12345678, 0x1234BBBB, 0xAAAA5678, 0xAAAABBBB]


@frontend_test
async def bus_reads_only_good_results(bench):
    engine = bench.engines[-1]

    async def visible():
        """The operand, the sizes and the command, the scratch operand, and the result."""
        return [
            await bench.read(data_address(0)),
            *await bench.read_words(slot_register(0, SlotReg.SIZES_LOW), 3),
            await bench.read(data_address(0, SCRATCH_WORD)),
            await bench.read(data_address(0, RESULT_WORD)),
        ]

    for code, result in ((Status.OK, 0xC0FFEE), (Status.CHECK_FAILED, 0)):
        engine.set_capacity(0)
        await bench.write(data_address(0), ONES)
        assert not any(await visible())
        await bench.submit(0, COMMON_OPCODE, (1, 2, 3, 4))
        assert not any(await visible())
        engine.set_capacity(1)
        await engine.take()
        await engine.write(0, RESULT_WORD, [0xC0FFEE])
        await engine.write(0, SCRATCH_WORD, [ONES])  # and then it reads word 0 in every cycle
        assert not any(await visible())
        await engine.end(0, code)
        assert await bench.read(data_address(0, RESULT_WORD)) == 0
        await bench.wait_for(0)
        assert await visible() == [0, 0, 0, 0, 0, result]
        await bench.control(0, FREE)
        assert await bench.read(data_address(0, SLOT_WORDS - 1)) == 0


@frontend_test
async def bus_writes_only_operands_of_a_free_slot(bench):
    engine = bench.engines[0]

    async def meddle(control):
        await bench.write(data_address(0), ONES)
        await bench.write(data_address(0, RESULT_WORD), ONES)
        command = command_word(own_opcode(1), tag=0xEE)
        await bench.write(slot_register(0, 0), ONES, ONES, command, ONES, ONES, control)

    await bench.write(data_address(0), 5)
    await bench.write(data_address(0, RESULT_WORD), ONES)
    await bench.control(0, ABORT)
    await bench.submit(0, COMMON_OPCODE, (1, 2, 3, 4), tag=1)
    await meddle(FREE)
    engine.set_capacity(1)
    assert await engine.take() == Job(0, COMMON_OPCODE, 0, (1, 2, 3, 4))
    await meddle(FREE)
    assert bench.memory(0) == {0: 5}
    await engine.write(0, BLOCK_WORDS, random_words(4 * BLOCK_WORDS))  # lengthens the wipe
    await engine.end(0, Status.OK, [6])
    await meddle(ABORT | FREE)
    assert (await bench.status(0)).state == SlotState.WIPING
    await bench.wait_for(0)
    await meddle(ABORT)
    assert await bench.status(0) == SlotStatus(SlotState.DONE, Status.OK, 1)
    assert bench.memory(0) == {RESULT_WORD: 6}


@frontend_test
async def ignores_engines_that_do_not_hold_it(bench):
    holder, other = bench.engines
    await bench.write(data_address(0), 1)
    await bench.write(data_address(1), 2)
    await bench.write(data_address(2), 3)
    await bench.start(0, holder)
    await bench.start(1, other)
    assert await holder.read(0, 0, 1) == [1]  # and it goes on reading that word
    for slot in (0, 2):
        assert await other.read(slot, 0, 1) == [0]
        await other.write(slot, 0, [ONES])
        await other.end(slot)
    assert [bench.memory(slot) for slot in range(3)] == [{0: 1}, {0: 2}, {0: 3}]
    assert (await bench.status(0)).state == SlotState.RUNNING
    assert (await bench.status(2)).state == SlotState.FREE

    await holder.end(0, Status.OK, [4])
    await bench.wait_for(0)
    await holder.write(0, RESULT_WORD, [ONES])
    assert await holder.read(0, RESULT_WORD, 1) == [0]
    assert bench.memory(0) == {RESULT_WORD: 4}


@frontend_test
async def wipes_every_word_however_the_job_ends(bench):
    engine = bench.engines[-1]
    words = random_words(SLOT_WORDS)
    for slot, code in enumerate((Status.OK, Status.NOT_ON_CURVE)):
        await bench.start(slot)
        await engine.write(slot, 0, words)
        assert bench.memory(slot) == dict(enumerate(words))
        await engine.end(slot, code)
    await bench.write(Reg.IRQ_ENABLE, 0b10)
    await RisingEdge(bench.dut.irq_o)
    assert bench.memory(0) == dict(enumerate(words[RESULT_WORD:], RESULT_WORD))
    assert bench.memory(1) == {}

    await bench.control(0, FREE)
    await bench.start(0)
    assert await engine.read(0, RESULT_WORD - 8, 136) == [0] * 136
    assert bench.memory(0) == {}


@frontend_test
async def wipe_takes_time_only_for_written_blocks(bench):
    async def refused_job(blocks):
        for block in blocks:
            await bench.write_bytes(data_address(0, block * BLOCK_WORDS + block) + 3, b"\x01")
        await bench.submit(0, opcode=0)
        await bench.wait_for(0)
        assert bench.memory(0) == {}
        cycles = await bench.read(slot_register(0, SlotReg.CYCLES))
        await bench.control(0, FREE)
        return cycles

    empty = await refused_job([])
    assert empty < 40
    assert await refused_job([0, 13, 27]) == empty + 3 * 27
    assert await refused_job([2, 5]) == empty + 2 * 5
    assert await refused_job([]) == empty


@frontend_test
async def wipe_reaches_the_last_word_written_just_before_the_end(bench):
    engine = bench.engines[-1]
    for word in (0, 31, 9 * BLOCK_WORDS + 5, RESULT_WORD - 1, BLOCK_WORDS):
        await bench.start(0)
        await engine.write(0, RESULT_WORD + BLOCK_WORDS, [1, 2])
        await engine.write(0, word, [ONES])
        await engine.end(0)
        await bench.wait_for(0)
        assert bench.memory(0) == dict(enumerate([1, 2], RESULT_WORD + BLOCK_WORDS))
        await bench.control(0, FREE)
        await bench.wait_for(0, SlotState.FREE)
        assert bench.memory(0) == {}


async def _check_upset(bench):
    """Every job is gone at once, and the device says so until the host has reset it."""
    for _ in range(2):
        assert (await bench.status(0)).state == SlotState.UPSET
        assert await bench.read(Reg.DONE) == 2**bench.slots - 1
        assert await bench.read(data_address(0, RESULT_WORD + 1)) == 0
        await bench.cycles(SLOT_WORDS // 2 + 8)
    assert bench.dut.irq_o.value == 1
    assert bench.memory(0) == {}
    await bench.reset_jobs()
    await bench.wait_for(0, SlotState.FREE)
    assert (await bench.read(Reg.DONE), bench.dut.irq_o.value) == (0, 0)
    for engine in bench.engines:
        engine.held.clear()


@frontend_test
async def a_flipped_operand_drops_every_job(bench):
    await bench.write(Reg.IRQ_ENABLE, 2)
    for bit in range(0, 36, 11):
        await bench.write(data_address(0, 7), *random_words(1))
        await bench.start(0)
        bench.flip(0, 7, bit)
        await bench.engines[-1].read(0, 7, 1)
        await _check_upset(bench)
    assert (await bench.run(0)).code == Status.OK


@frontend_test
async def a_flipped_result_changes_the_status(bench):
    await bench.write(Reg.IRQ_ENABLE, 1)
    for bit in range(8, 36, 9):
        await bench.run(0, result=[*random_words(1), 9])
        bench.flip(0, RESULT_WORD, bit)
        await bench.read(data_address(0, RESULT_WORD))
        await _check_upset(bench)


@frontend_test
async def an_engine_s_upset_counts_even_in_its_reset(bench):
    """A flip can end an engine's last job, which may bring that reset."""
    await bench.write(Reg.IRQ_ENABLE, 1)
    await bench.start(0)
    cocotb.start_soon(bench.engines[-1].end(0, Status.CHECK_FAILED))
    await Edge(bench.dut.engine_rst_no)
    for level in (1 << len(bench.engines) - 1, 0):
        bench.dut.upset_i.value = level
        await bench.cycles(1)
    await _check_upset(bench)


@frontend_test
async def next_job_may_follow_free_at_once(bench):
    await bench.run(0, result=random_words(SLOT_WORDS - RESULT_WORD))
    for words in ([1, 2], [3]):  # first from DONE, then from FREE with operands
        freed = cocotb.start_soon(bench.control(0, FREE))
        written = cocotb.start_soon(bench.write(data_address(0, 100), *words))
        await freed
        await written
        await bench.cycles(2)
        assert bench.memory(0) == dict(enumerate(words, 100))
    await bench.write(slot_register(0, SlotReg.SIZES_LOW), ONES, ONES)
    await bench.control(0, FREE)
    assert (await bench.start(0)).sizes == (0, 0, 0, 0)


@frontend_test
async def aborts_a_queued_job(bench):
    for slot in (0, 1):
        await bench.write(data_address(slot), ONES)
        await bench.submit(slot, COMMON_OPCODE, tag=7)
    await bench.control(0, ABORT)
    assert await bench.wait_for(0) == SlotStatus(SlotState.DONE, Status.ABORTED, 7)
    assert (bench.memory(0), bench.aborts) == ({}, 0)
    bench.engines[0].set_capacity(2)
    await bench.cycles(30)
    assert bench.engines[0].held == {1}


@frontend_test
async def aborts_a_running_job(bench):
    engine = bench.engines[-1]
    await bench.start(1)
    for code in (Status.ABORTED, Status.OK):  # OK: the engine was already ending
        await bench.write(data_address(4), ONES)
        await bench.start(4, tag=7)
        await bench.control(4, ABORT)
        await bench.cycles(50)
        assert bench.aborts == 1 << 4
        assert (await bench.status(4)).state == SlotState.RUNNING
        await engine.end(4, code, [1, 2, 3])
        assert await bench.wait_for(4) == SlotStatus(SlotState.DONE, Status.ABORTED, 7)
        assert (bench.memory(4), bench.aborts) == ({}, 0)
        await bench.control(4, FREE)
    assert (await bench.run(4)).code == Status.OK
    assert (await bench.status(1)).state == SlotState.RUNNING


async def _abort_after(bench, cycles):
    await bench.cycles(cycles)
    await bench.control(0, ABORT)


@frontend_test
async def abort_races_the_dispatcher(bench):
    engine = bench.engines[0]
    taken = []
    for delay in range(1, 24):
        await bench.submit(0, COMMON_OPCODE)
        abort = cocotb.start_soon(_abort_after(bench, delay))
        await bench.cycles(12)
        engine.set_capacity(1)
        await abort
        await bench.cycles(10)
        engine.set_capacity(0)
        taken.append(bool(engine.held))
        assert bench.aborts == taken[-1]
        if engine.held:
            await engine.end(0, Status.ABORTED)
        assert (await bench.wait_for(0)).code == Status.ABORTED
        await bench.control(0, FREE)
    assert set(taken) == {False, True}


@frontend_test
async def abort_races_the_end(bench):
    codes = set()
    for delay in range(1, 20):
        await bench.start(0)
        abort = cocotb.start_soon(_abort_after(bench, delay))
        await bench.cycles(12)
        await bench.engines[-1].end(0, Status.OK, [9])
        await abort
        code = (await bench.wait_for(0)).code
        codes.add(code)
        assert bench.memory(0) == ({RESULT_WORD: 9} if code == Status.OK else {})
        assert bench.aborts == 0
        await bench.control(0, FREE)
    assert codes == {Status.OK, Status.ABORTED}


async def _fill_slots_in_every_state(bench):
    for slot in range(4):
        await bench.write(data_address(slot, 800), ONES)
    await bench.run(0, result=[1])
    await bench.start(1)
    await bench.control(1, ABORT)
    await bench.submit(2, own_opcode(0), (1, 2, 3, 4), tag=5)
    await bench.write(Reg.SCRATCH, 0x1234)
    await bench.write(Reg.IRQ_ENABLE, ONES)


async def _check_fresh_start(bench):
    """Writes at once, as a host may, and finds nothing else left."""
    bench.engines[-1].held.clear()
    bench.engines[0].set_capacity(1)
    start = now()
    await bench.write(data_address(3, RESULT_WORD - 1), 0x77)
    assert SLOT_WORDS - 30 < now() - start < SLOT_WORDS + 30
    for slot in range(bench.slots):
        assert await bench.status(slot) == SlotStatus(SlotState.FREE)
        assert bench.memory(slot) == ({RESULT_WORD - 1: 0x77} if slot == 3 else {})
    assert (bench.aborts, bench.dut.irq_o.value, bench.engines[0].held) == (0, 0, set())
    assert (await bench.start(2)).sizes == (0, 0, 0, 0)


@frontend_test
async def control_reset_drops_jobs_and_keeps_registers(bench):
    async def engine_reset_cycles():
        await Edge(bench.dut.engine_rst_no)
        assert bench.dut.engine_rst_no.value == 0
        start = now()
        await Edge(bench.dut.engine_rst_no)
        return now() - start

    await _fill_slots_in_every_state(bench)
    await bench.write(Reg.CONTROL, ONES - 1)
    assert await bench.read(Reg.DONE) == 1
    length = cocotb.start_soon(engine_reset_cycles())
    await bench.reset_jobs()
    assert await bench.status(0) == SlotStatus(SlotState.WIPING)
    await _check_fresh_start(bench)
    assert await length >= 2
    assert await bench.read_words(Reg.SCRATCH, 5) == [0x1234, 0, ONES, 0, 1]


@frontend_test
async def reset_pin_drops_everything(bench):
    await _fill_slots_in_every_state(bench)
    await bench.pulse_reset()
    await bench.cycles(1)
    await _check_fresh_start(bench)
    assert await bench.read_words(Reg.SCRATCH, 5) == [0] * 5


def test_a_slot_guards_and_wipes_its_data():
    run_frontend(__file__, USUAL)
