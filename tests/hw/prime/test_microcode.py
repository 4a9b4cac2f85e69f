# SPDX-License-Identifier: MIT
"""The assembled microcode on the Python model, against Python integers."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import partialmethod
from itertools import product
from unittest import mock

import pytest

from hw.prime.cases import (
    P25519,
    masked,
    poly_mul,
    poly_mul_refusals,
    sign_finish,
    verify_finish,
    verify_scalars,
    x25519,
)
from microcode import emit, routines
from microcode.__main__ import PACKAGE
from microcode.assembler import assemble
from microcode.builder import Program, register
from microcode.isa import CONTEXT_WORDS, CURVE_JOB_WORDS, Op
from microcode.reference import PAGE, page
from microcode.routines import build_rom, limits
from microcode.routines.field import Field
from model import prime_engine
from model.reference import named_curve, rsa_key
from spec.layout import Block, Opcode, Status
from support import jobs

ROM = build_rom().instructions
SIZES = [2, 3, 16, 17, 255, 256, 257, 528, 529, 1072, 1073, 2160, 2161, 4096]


both_radices = pytest.mark.parametrize(
    "radix", [prime_engine.whole_words, prime_engine.smallest_radix]
)


def run(case, radix=prime_engine.whole_words, rom=ROM):
    outcome = prime_engine.run(rom, case.job, radix)
    case.check(outcome)
    return outcome


def test_the_generated_package_is_current():
    assert PACKAGE.read_text() == emit.package(), "run `make generate`"


def test_the_instruction_reference_is_current():
    assert PAGE.read_text() == page(), "run `make generate`"


@both_radices
@pytest.mark.parametrize("bits", SIZES)
def test_modular_sums_and_products_are_right(bits, radix):
    rng = random.Random(bits)
    for m in {2**bits - 1, 2 ** (bits - 1) + 1, rng.getrandbits(bits) | 2 ** (bits - 1) | 1}:
        for a, b in ((0, m - 1), (m - 1, m - 1), (rng.randrange(m), rng.randrange(m))):
            for opcode in (Opcode.MOD_MUL, Opcode.MOD_ADD, Opcode.MOD_SUB):
                run(jobs.arithmetic(opcode, a, b, m), radix)


@pytest.mark.parametrize("public", [False, True])
def test_every_short_exponent_gives_its_power(public):
    for bits in range(8):
        for e in range(2**bits):
            run(jobs.power(123, e, 1009, bits, public))


@both_radices
@pytest.mark.parametrize("bits", [(24, 25), (256, 256), (300, 100), (100, 530), (1024, 1024)])
def test_rsa_roots_are_right_with_and_without_crt(bits, radix):
    rng = random.Random(1)
    key = rsa_key(rng, *bits)
    for c in (0, key.p, key.n - 1, rng.randrange(key.n))[-1 if bits[0] > 300 else 0 :]:
        run(jobs.rsa(key, c), radix)
        run(jobs.rsa(key, c, crt=False), radix)


@pytest.mark.slow
@pytest.mark.parametrize("curve", jobs.tiny_curves(), ids=str)
def test_every_multiple_of_every_point_is_right(curve):
    for point in curve.points():
        run(jobs.point_check(curve, point, subgroup=True))
        edges = {k for k in (1, 2, 3, curve.n - 2, curve.n - 1) if 0 < k < curve.n}
        for k in range(1, curve.n) if curve.n < 32 else edges:
            run(jobs.point_mul(curve, k, point))
            if curve.h > 1:
                run(jobs.point_mul(curve, k, point, cofactor=True))


@pytest.mark.slow
def test_ecdsa_is_right_in_every_case_on_a_tiny_curve():
    curve = jobs.tiny_curves()[0]
    statuses = set()
    for k in range(1, curve.n):
        for z in range(0, 2 ** curve.n.bit_length(), 3):
            statuses.add(run(jobs.sign(curve, 5, k, z)).status)
            # With s = r = 1 the sum is z G + k G: that includes 0 G, equal and opposite points.
            statuses.add(run(jobs.verify(curve, curve.mul(k, curve.g), z, 1, 1)).status)
    assert statuses == {Status.OK, Status.RETRY, Status.AT_INFINITY}


@pytest.mark.slow
def test_verification_is_right_for_keys_outside_the_subgroup():
    curve = jobs.tiny_curves()[3]
    assert curve.h > 1
    for key in curve.points():
        for z, r in ((0, 2), (1, 1), (2, curve.n - 1)):
            run(jobs.verify(curve, key, z, r, 1))


@both_radices
@pytest.mark.parametrize("name", ["prime256v1", "secp160r1", "secp112r2", "secp521r1"])
def test_ecdh_and_ecdsa_are_right_on_named_curves(name, radix):
    curve, rng = named_curve(name), random.Random(name)
    d, k, z = (rng.randrange(1, curve.n) for _ in range(3))
    key = curve.mul(d, curve.g)
    run(jobs.point_mul(curve, k, key, cofactor=True), radix)
    run(jobs.sign(curve, d, k, z), radix)
    run(jobs.verify(curve, key, z, *curve.sign(d, k, z)), radix)


def test_bad_input_is_refused_by_name():
    for case in jobs.refusals(rsa_key(random.Random(1), 24, 24), jobs.tiny_curves()[0]):
        run(case)


def test_no_wrong_comparison_lets_bad_input_through():
    """Each addition that sets the flags gets one of them wrong in turn."""
    add = prime_engine._Context.add

    def faulty_add(context, step, flag, instruction):
        add(context, instruction)
        if len(context.outcome.path) == step + 1:
            setattr(context, flag, not getattr(context, flag))

    curve = named_curve("secp112r1")
    point, verification = (
        jobs.point_check(curve, curve.g, False),
        jobs.verify(curve, curve.g, 5, 1, 1),
    )
    for case in (
        point.broken(Status.NOT_ON_CURVE, POINT_Y=1),
        point.broken(Status.COORDINATE_RANGE, POINT_X=curve.g[0] + curve.p),
        verification.broken(Status.SIGNATURE_RANGE, SIGNATURE_R=0),
        verification.broken(Status.SIGNATURE_RANGE, SIGNATURE_S=curve.n + 1),
    ):
        steps = [step for step, address in enumerate(run(case).path) if ROM[address].sets_flags]
        for fault in product(steps[-12:], ("negative", "equal")):
            # The model refuses too large a number, where the RTL would carry on.
            with (
                mock.patch.object(prime_engine._Context, "add", partialmethod(faulty_add, *fault)),
                suppress(prime_engine.MicrocodeError),
            ):
                assert prime_engine.run(ROM, case.job).status != Status.OK


def test_no_secret_changes_the_path():
    curve, rng = named_curve("secp112r2"), random.Random(2)
    scalars = [1, 2, curve.n - 2, curve.n - 1, rng.randrange(curve.n)]
    keys = [key for key in (rsa_key(rng, 64, 64) for _ in range(8)) if key.n.bit_length() == 128]
    for cases in (
        [jobs.point_mul(curve, k, curve.g) for k in scalars],
        [jobs.sign(curve, d, k, 7) for d, k in zip(scalars, reversed(scalars), strict=True)],
        [jobs.power(a, e, 1009, 64) for a, e in ((0, 0), (1, 1), (5, 2**64 - 1), (7, 2**63))],
        [jobs.rsa(key, 2) for key in keys],
        [jobs.rsa(key, 2, crt=False) for key in keys],
    ):
        assert len(cases) > 1
        assert len({tuple(run(case).path) for case in cases}) == 1


def test_a_job_ends_with_its_context_zero():
    words = dict(run(jobs.rsa(rsa_key(random.Random(3), 40, 40), 99)).writes)
    assert words == dict.fromkeys(range(CONTEXT_WORDS), 0)


def test_a_job_on_a_curve_wipes_the_fewer_words_that_it_may_use():
    curve = jobs.tiny_curves()[0]
    words = dict(run(masked(jobs.sign(curve, 3, 5, 7), 3**600)).writes)
    assert words == dict.fromkeys(range(CURVE_JOB_WORDS), 0)
    with (
        mock.patch.object(routines, "CURVE_JOB_WORDS", 32),
        pytest.raises(ValueError, match="needs more than 32 words"),
    ):
        build_rom()


def test_the_model_notices_a_missing_wait():
    hasty = [replace(i, wait=0) if i.op == Op.MULTIPLY else i for i in ROM]
    with pytest.raises(prime_engine.MicrocodeError, match="no wait for tag"):
        prime_engine.run(hasty, jobs.arithmetic(Opcode.MOD_MUL, 2, 3, 7).job)


def test_the_assembler_refuses_an_overflow():
    element = Field(Program("test"), 0, register(2), 2).variable(bound=257)
    with pytest.raises(ValueError, match="overflow a product"):
        element * element


def test_the_assembler_refuses_too_many_registers():
    code = Program("greedy")
    live = [code.add(register(16), None, None) for _ in range(17)]
    code.scalar(Op.END)
    for value in live:
        code.add(value, value, value)
    with pytest.raises(ValueError, match="greedy needs more than 256 words"):
        assemble(code)


@pytest.mark.parametrize(
    ("radix", "one_pass"),
    [
        (prime_engine.whole_words, True),
        (prime_engine.whole_words, False),
        (prime_engine.smallest_radix, False),
    ],
)
def test_x25519s_ladder_takes_one_path_for_every_input(radix, one_pass):
    rom = build_rom([Opcode.X25519], one_pass).instructions
    rng, p = random.Random(25519), P25519
    inputs = [(0, 10), (2**256 - 1, 2**256 - 1), (8, p + 2), (2**253, 2**255 + 10)]
    inputs.append((rng.getrandbits(256), rng.getrandbits(256)))
    assert len({tuple(run(x25519(k, u), radix, rom).path) for k, u in inputs}) == 1
    for u in (0, 1, p - 1, p, p + 1):
        assert run(x25519(77, u), radix, rom).status == Status.AT_INFINITY


@both_radices
@pytest.mark.parametrize(("m", "n"), [(5, 11), (163, 2**127 - 1), (571, 2**521 - 1)])
def test_the_steps_of_binary_ecdsa_are_right_and_check_their_input(m, n, radix):
    rng, bits = random.Random(m), n.bit_length()
    for x, z in ((2**m - 1, 2**bits - 1), (n, 1), (rng.getrandbits(m), 0)):
        a, b = rng.randrange(1, n), rng.randrange(1, n)
        run(sign_finish(m, n, x, a, b, z), radix)
        run(verify_finish(m, n, x), radix)
        outcome = run(verify_scalars(m, n, z, a, b), radix)
        scalars = [outcome.result(block, bits) for block in (Block.SCRATCH_0, Block.SCRATCH_1)]
        assert scalars == [z * pow(b, -1, n) % n, a * pow(b, -1, n) % n]

    signing, verifying = sign_finish(m, n, 1, 2, 3, 4), verify_scalars(m, n, 1, 2, 3)
    run(signing.broken(Status.SCALAR_RANGE, SCALAR=n), radix)
    run(signing.broken(Status.BAD_SIZE, [m, 573]), radix)
    run(verifying.broken(Status.SIGNATURE_RANGE, SIGNATURE_S=0), radix)
    run(verifying.broken(Status.BAD_MODULUS, CURVE_N=n - 1), radix)


@both_radices
@pytest.mark.parametrize("degree", [1, 2, 8, 15, 16, 163, 255, 256, 257, 571, 4095])
def test_polynomial_products_take_one_path(degree, radix):
    rng, top = random.Random(degree), 2**degree
    cases = [
        poly_mul(a, b, f)
        for f in (top + 1, 2 * top - 1, top + rng.randrange(top) | 1)
        for a, b in ((0, 1), (top - 1, top - 1), (rng.randrange(top), rng.randrange(top)))
    ]
    assert len({tuple(run(case, radix).path) for case in cases}) == 1


def test_bad_polynomials_are_refused_by_name():
    for case in poly_mul_refusals():
        run(case)


def test_an_engine_takes_what_it_declares_and_no_more():
    limit, key = 600, rsa_key(random.Random(4), 24, 24)
    for bits, status in ((limit, Status.OK), (limit + 1, Status.BAD_SIZE)):
        for case in (
            jobs.arithmetic(Opcode.MOD_MUL, 2, 3, 2**bits - 1),
            jobs.power(2, 3, 1009, bits),
            poly_mul(2, 3, 2**bits - 1),
            jobs.rsa(key, 2, crt=False).broken(status, [key.n.bit_length(), 17, bits]),
        ):
            assert prime_engine.run(ROM, case.job, modulus_limit=limit).status == status


def test_no_job_has_more_multiplications_than_the_cycle_bound_allows():
    """A short order takes the complete ladder, and the exponents may be all ones."""
    curve, key = named_curve("secp521r1"), rsa_key(random.Random(4), 24, 24)
    verification = jobs.verify(curve, curve.g, 1, 2, 3).broken(None, [521, 520], CURVE_N=2**520 - 3)
    signing = jobs.rsa(key, 2, crt=False).broken(None, [key.n.bit_length(), 4096, 4096])
    for case in (verification, signing.broken(None, EXPONENT=2**4096 - 1)):
        count = sum(
            ROM[address].op == Op.MULTIPLY for address in prime_engine.run(ROM, case.job).path
        )
        assert limits.MULTIPLICATIONS // 2 < count <= limits.MULTIPLICATIONS


def test_a_repeated_ladder_has_no_more_multiplications_than_the_cycle_bound_allows():
    """A point whose x is 0 makes the ladder run twice, and masking lengthens its scalar."""
    curve = named_curve("secp521r1")
    case = masked(jobs.point_mul(curve, 2, curve.lift_x(0)), 2**1024 - 1)
    count = sum(ROM[address].op == Op.MULTIPLY for address in run(case).path)
    assert limits.MULTIPLICATIONS < count <= limits.CURVE_MULTIPLICATIONS
