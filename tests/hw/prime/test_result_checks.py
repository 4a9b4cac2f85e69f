# SPDX-License-Identifier: MIT
"""On the Python model, one wrong number anywhere in a job gives the right result or none."""

import random
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from unittest import mock

import pytest

from hw.prime.cases import ed25519_base_mul, masked, poly_mul, sign_finish, x25519
from microcode.isa import Op
from microcode.routines import build_rom, mod_exp
from model import prime_engine
from model.edwards import L
from model.reference import is_prime, named_curve, rsa_key
from spec.layout import Block, Curve, Flag, Opcode, Status
from support import jobs
from support.paths import full_run

ROM = build_rom().instructions
RNG = random.Random(15)
RANDOM = RNG.getrandbits(1024)
M = RNG.getrandbits(90) | 2**89 | 1
A, B = RNG.randrange(M), RNG.randrange(M)
KEY = rsa_key(RNG, 40, 40)
P256, PRIME_ORDER, WITH_COFACTOR = map(named_curve, ("P-256", "secp112r1", "secp112r2"))
D, K, Z = (RNG.randrange(1, WITH_COFACTOR.n) for _ in range(3))


def vouched(case):
    return replace(case, job=replace(case.job, flags=case.job.flags | 1 << Flag.KNOWN_PRIMES))


def point_outside_the_subgroup(curve):
    points = map(curve.lift_x, range(1, 100))
    return next(point for point in points if curve.mul(curve.n, point))


QUICK = {
    "sum": jobs.arithmetic(Opcode.MOD_ADD, A, B, M),
    "difference": jobs.arithmetic(Opcode.MOD_SUB, A, B, M),
    "product": jobs.arithmetic(Opcode.MOD_MUL, A, B, M),
    "polynomial": poly_mul(A >> 1, B >> 1, M),
    "public power": jobs.power(A, 65537, M, 17, public=True),
    "even public power": jobs.power(A, 1234, M, 11, public=True),
    "secret power": jobs.power(A, B % 2**37, M, 37),
    "power of 2": jobs.power(2, B % 2**37, M, 37),
    "binary sign": vouched(sign_finish(113, WITH_COFACTOR.n, A, D, K, Z)),
    "point off the curve": jobs.point_check(PRIME_ORDER, PRIME_ORDER.g, False).broken(
        Status.NOT_ON_CURVE, POINT_Y=A
    ),
    "ecdh": vouched(jobs.point_mul(PRIME_ORDER, K, PRIME_ORDER.g)),
    "comb": jobs.sign(P256, 3**150, 5**100, Z).held(Curve.P_256),
    "x25519": x25519(3**150, 5**100),
    "x25519 key": x25519(3**150, 9),
    "ed25519": ed25519_base_mul(3**150, 3**150 + L),
}
SLOW = {
    "masked x25519 key": masked(QUICK["x25519 key"], RANDOM),
    "masked ed25519": masked(QUICK["ed25519"], RANDOM),
    "masked power": masked(QUICK["secret power"], RANDOM),
    "rsa": jobs.rsa(KEY, A % KEY.n, crt=False),
    "rsa-crt": jobs.rsa(KEY, A % KEY.n),
    "masked ecdh": masked(QUICK["ecdh"], RANDOM),
    "cofactor": vouched(jobs.point_mul(WITH_COFACTOR, K, WITH_COFACTOR.g, cofactor=True)),
    "sign": vouched(jobs.sign(PRIME_ORDER, D, K, Z)),
    "even nonce": jobs.sign(P256, 3**150, 6**90, Z).held(Curve.P_256),
    "masked comb": masked(QUICK["comb"], RANDOM),
    "x25519 of order 4": x25519(3**150, 1),
    "subgroup": jobs.point_check(WITH_COFACTOR, point_outside_the_subgroup(WITH_COFACTOR), True),
}


def run_with_fault(case, step, spoil):
    """`spoil` changes each number that the job's instruction number `step` reads or writes."""
    context = prime_engine._Context
    write, read = context.write, context.read
    at_write, change = spoil

    def faulty_write(self, register, value):
        hit = at_write and len(self.outcome.path) == step + 1
        write(self, register, change(value) if hit else value)

    def faulty_read(self, *arguments):
        value = read(self, *arguments)
        return change(value) if not at_write and len(self.outcome.path) == step + 1 else value

    with mock.patch.multiple(context, write=faulty_write, read=faulty_read):
        return prime_engine.run(ROM, case.job)


@pytest.mark.parametrize(
    "name", [*QUICK, *(pytest.param(name, marks=pytest.mark.slow) for name in SLOW)]
)
def test_one_wrong_number_gives_the_right_result_or_none(name):
    case, rng = {**QUICK, **SLOW}[name], random.Random(name)
    steps = defaultdict(list)
    for step, address in enumerate(prime_engine.run(ROM, case.job).path):
        if ROM[address].op == Op.STATUS:
            break
        if ROM[address].op >= Op.ADD:
            steps[address].append(step)
    bit = 1 << rng.randrange(1, 30)
    spoilers = [(True, lambda n: n ^ bit), (False, lambda n: n ^ bit), (True, lambda _: 0)]
    trials = [(address, spoil) for address in steps for spoil in spoilers]
    if name == "x25519":
        # A sum of zero in the ladder is beyond this check, and beyond one flip: see x25519.py.
        sums = {a for a in steps if ROM[a].op == Op.ADD and len(steps[a]) > 250}
        trials = [(a, spoil) for a, spoil in trials if a not in sums or spoil is not spoilers[-1]]

    caught, wrong = 0, []
    for address, spoil in trials if full_run() else rng.sample(trials, 16):
        # The model refuses too large a number or an even modulus, where the RTL would carry on.
        with suppress(prime_engine.MicrocodeError, ValueError):
            outcome = run_with_fault(case, rng.choice(steps[address]), spoil)
            results = {block: outcome.result(block) for block in case.results}
            accepted = outcome.status == Status.OK
            if case.job.opcode == Opcode.ED25519_BASE_MUL:  # the host compares the two
                accepted &= len(set(results.values())) == 1
            caught += not accepted
            if accepted and (case.status, case.results) != (Status.OK, results):
                wrong.append((address, ROM[address], spoilers.index(spoil)))
    assert not wrong
    assert caught


def test_no_flip_negates_a_power_of_two_modulo_the_checks_prime():
    """The next squaring would hide that. R ** 2 is the largest such power in every job."""
    powers = {pow(2, k, mod_exp.CHECK_PRIME) for k in range(1, 4 * 4352)}
    assert is_prime(mod_exp.CHECK_PRIME) and not powers & {1, mod_exp.CHECK_PRIME - 1}


def test_verifying_saves_the_check_of_a_public_power_alone():
    def steps(case, flags):
        outcome = prime_engine.run(ROM, replace(case.job, flags=case.job.flags | flags))
        case.check(outcome)
        return len(outcome.path)

    public, secret, flag = QUICK["public power"], QUICK["secret power"], 1 << Flag.VERIFYING
    assert steps(public, flag) < 0.7 * steps(public, 0)
    assert steps(secret, flag) == steps(secret, 0)


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("radix", [prime_engine.whole_words, prime_engine.smallest_radix])
def test_the_check_of_a_power_passes_what_its_own_moduli_divide(public, radix):
    c, period = mod_exp.CHECK_PRIME, mod_exp.PERIOD
    for m in (M, c, c * M, 3):
        for base in (0, 1, 3, c, m - 1):
            for e in (0, period, 2**32 - 1):
                case = jobs.power(base % m, e, m, 32, public)
                case.check(prime_engine.run(ROM, case.job, radix))


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("bits", [224, 225, 256, 496, 497, 2128, 2129, 4096])
def test_a_power_is_right_where_its_check_takes_another_word(bits, public):
    m = 2**bits - 1
    case = jobs.power(m - 2, 0x2B, m, 6, public)
    above_the_sizes = {Block.EXPONENT: 0xFFEB}
    job = replace(case.job, operands=case.job.operands | above_the_sizes)
    for radix in (prime_engine.whole_words, prime_engine.smallest_radix):
        case.check(prime_engine.run(ROM, job, radix))
