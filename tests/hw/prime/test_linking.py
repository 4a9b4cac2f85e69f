# SPDX-License-Identifier: MIT
"""Subroutines, and ROMs that have only some of the operations."""

import random
from unittest import mock

import pytest

from hw.prime.cases import (
    ed25519_base_mul,
    ed25519_verify,
    masked,
    poly_mul,
    sign_finish,
    verify_finish,
    verify_scalars,
    x25519,
)
from microcode import routines
from microcode.assembler import assemble
from microcode.builder import NEGATIVE, Index, Label, Program, register
from microcode.isa import CALL_DEPTH, ROM_DEPTH, Instruction, Lookup, Op
from microcode.routines import OPERATIONS, build_rom
from model import prime_engine
from model.reference import named_curve, rsa_key
from spec.layout import Block, Curve, Opcode, Status
from support import jobs

WORDS, BITS = 2, 64


def run_program(body, value):
    """Runs `body(code, input)` as a whole job. Gives what it returns, and the ROM."""
    code = Program("test")
    code.length(BITS)
    code.store(Block.RESULT, body(code, code.load(WORDS, Block.INPUT, BITS)), BITS)
    code.scalar(Op.END)
    code.scalar(Op.DISPATCH)
    rom = assemble(code).instructions
    job = prime_engine.Job(0, [], {Block.INPUT: value})
    return prime_engine.run(rom, job).result(Block.RESULT), rom


def triple(code, value):
    double = code.add(register(WORDS), value, value)
    code.add(value, double, value)


def times_nine(code, value):
    code.call(triple, code, value)
    code.call(triple, code, value)


def test_a_subroutine_is_in_the_rom_once_and_spares_its_callers_registers():
    def body(code, value):
        kept = code.add(register(WORDS), value, None)
        code.call(times_nine, code, value)
        code.call(triple, code, value)
        return code.add(value, value, kept)

    result, rom = run_program(body, 1000)
    assert result == 28_000
    assert [sum(i.op == op for i in rom) for op in (Op.CALL, Op.RETURN)] == [4, 2]


def test_other_arguments_give_another_subroutine():
    def body(code, value):
        other = code.add(register(WORDS), value, value)
        code.call(triple, code, value)
        code.call(triple, code, other)
        return code.add(value, value, other)

    assert run_program(body, 1000)[0] == 9000


def test_a_value_outlives_the_calls_in_its_loop():
    def body(code, value):
        step, total = code.add(register(WORDS), value, None), value
        code.count_set(2)
        with code.count_down():
            code.add(total, total, step)
            code.call(triple, code, total)
        return total

    assert run_program(body, 1)[0] == ((1 + 1) * 3 + 1) * 3


@pytest.mark.parametrize("additions", [1, 2, 3])
@pytest.mark.parametrize("rounds", [0, 1, 2, 5])
def test_a_straight_loop_takes_no_instructions_of_its_own(rounds, additions):
    def body(code, value):
        code.count_set(rounds)
        with code.count_down():
            for _ in range(additions):
                code.add(value, value, value)
        return value

    result, rom = run_program(body, 1)
    assert result == 2 ** (rounds * additions)
    ops = [i.op for i in rom]
    start = ops.index(Op.LOOP) + 1
    assert ops[start : ops.index(Op.COUNT_SET, start)] == [Op.ADD] * additions + [Op.NOP] * (
        additions == 1
    )


@pytest.mark.parametrize(("block", "mask"), [(Block.SCRATCH_0, -1), (Block.SCALAR, -8)])
@pytest.mark.parametrize("bits", [4, 5, 40])
def test_a_scan_gives_each_bit_from_the_top_and_then_a_zero(block, mask, bits):
    def body(code, value):
        code.store(block, value, BITS)
        terms = register(WORDS, entries=2)
        total = code.add(register(WORDS), code.add(terms[0], None, None), None)
        code.add(terms[1], code.constant(WORDS, 1), None)
        code.count_set(bits)
        with code.scan(block):
            code.add(total, total, terms[Index(Lookup.BIT)], double=True)
        return code.add(total, total, terms[Index(Lookup.BIT)], double=True)

    for value in (2**BITS - 1, 3**40):
        assert run_program(body, value)[0] == 2 * (value % 2**bits & mask)


def test_the_assembler_refuses_a_refusal_that_it_cannot_test_twice():
    def body(code, value):
        code.add(value, value, value, flags=True)
        code.exit(Status.OPERAND_RANGE, NEGATIVE)

    with pytest.raises(ValueError, match="must follow a comparison that can be repeated"):
        run_program(body, 7)


def test_the_assembler_refuses_calls_that_are_too_deep():
    def nest(code, value, depth):
        return code.call(nest, code, value, depth - 1) if depth else value

    assert run_program(lambda code, value: nest(code, value, CALL_DEPTH), 7)[0] == 7
    with pytest.raises(ValueError, match=f"more than {CALL_DEPTH} calls deep"):
        run_program(lambda code, value: nest(code, value, CALL_DEPTH + 1), 7)


def test_the_assembler_refuses_a_jump_out_of_a_subroutine():
    def body(code, value):
        outside = Label()
        code.call(code.jump, outside)
        code.place(outside)
        return value

    with pytest.raises(ValueError, match="jumps into another routine"):
        run_program(body, 7)


@pytest.mark.parametrize(("op", "message"), [(Op.RETURN, "has no call"), (Op.CALL, "too deep")])
def test_the_model_refuses_unmatched_calls(op, message):
    with pytest.raises(prime_engine.MicrocodeError, match=message):
        prime_engine.run([Instruction(op)], prime_engine.Job(0, [], {}))


def test_a_shared_part_has_one_successor():
    first, _ = OPERATIONS[Opcode.ECDSA_SIGN]
    with (
        mock.patch.dict(routines.OPERATIONS, {Opcode.X25519: (first,)}),
        pytest.raises(ValueError, match=r"go on from ecdsa\.multiply_by_nonce in different ways"),
    ):
        build_rom()


def test_every_operation_together_leaves_room_for_more():
    assert len(build_rom().instructions) <= ROM_DEPTH - 300


def cases_of_every_operation():
    key, p256 = rsa_key(random.Random(1), 24, 24), named_curve("P-256")
    cases = [
        *(jobs.arithmetic(op, 5, 9, 11) for op in (Opcode.MOD_MUL, Opcode.MOD_ADD, Opcode.MOD_SUB)),
        *(jobs.power(3, 77, 1009, 8, public) for public in (False, True)),
        *(jobs.rsa(key, 54321, crt) for crt in (False, True)),
        poly_mul(0x57, 0x83, 0x11B),
        *(x25519(3**150, u) for u in (9, 10)),
        ed25519_base_mul(3**150, 5**100),
        ed25519_verify(1, 3**150, 5**100),
        jobs.sign(p256, 3**150, 5**100, 7).held(Curve.P_256),
        sign_finish(9, 251, 500, 3, 5, 7),
        verify_scalars(9, 251, 3, 5, 7),
        verify_finish(9, 251, 500),
    ]
    for curve in (jobs.tiny_curves()[0], jobs.tiny_curves()[-1]):
        cases += [
            jobs.point_mul(curve, 3, curve.g),
            masked(jobs.point_mul(curve, 3, curve.g), 7**360),
            jobs.point_check(curve, curve.g, subgroup=True),
            jobs.sign(curve, 3, 5, 7),
            jobs.verify(curve, curve.g, 5, 1, 1),
        ]
    return cases


def test_a_rom_of_one_operation_runs_that_and_refuses_the_others():
    cases, whole = cases_of_every_operation(), len(build_rom().instructions)
    assert {case.job.opcode for case in cases} == OPERATIONS.keys()
    for opcode in OPERATIONS:
        rom = build_rom([opcode]).instructions
        assert len(rom) < whole / 2
        for case in cases:
            outcome = prime_engine.run(rom, case.job)
            if case.job.opcode == opcode:
                case.check(outcome)
            else:
                assert outcome.status == Status.BAD_OPCODE


def test_a_rom_for_short_moduli_and_no_comb_runs_in_half_of_a_context():
    rom = build_rom(modulus_bits=2048, has_comb=False).instructions
    key, modulus = rsa_key(random.Random(2), 1024, 1024), 2**2048 - 1
    longest = [
        jobs.arithmetic(Opcode.MOD_MUL, modulus - 1, modulus - 2, modulus),
        masked(jobs.power(modulus - 2, 3**1292, modulus, 2048), 7**360),
        masked(jobs.rsa(key, 3**1200), 7**360),
        jobs.rsa(key, 3**1200).broken(Status.BAD_SIZE, [2048, 17, 1073, 1024]),
    ]
    for case in (*cases_of_every_operation(), *longest):
        outcome = prime_engine.run(rom, case.job, modulus_limit=2048)
        case.check(outcome)
        words = dict(outcome.writes)
        assert max(words) < 128
        assert not any(words.values())
