# SPDX-License-Identifier: MIT
"""On the Python model, one wrong number anywhere in a job gives the right result or none."""

import random
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from unittest import mock

import pytest

from hw.prime.cases import ed25519_base_mul, ed25519_verify, masked, poly_mul, sign_finish, x25519
from microcode.isa import WORD_BITS, Op
from microcode.routines import build_rom, mod_exp
from model import edwards, prime_engine
from model.reference import is_prime, named_curve, rsa_key, supersingular_curve
from security.fault_scenes import SMALL_CURVE
from spec.layout import Block, Curve, Flag, Opcode, Status
from support import jobs
from support.marks import slow
from support.paths import full_run

ROM = build_rom().instructions
MOST_CALLS = 4  # an instruction that runs more often is in a loop
RNG = random.Random(15)
RANDOM = RNG.getrandbits(1024)
M = RNG.getrandbits(90) | 2**89 | 1
A, B = RNG.randrange(M), RNG.randrange(M)
KEY = rsa_key(RNG, 40, 40)
P256, PRIME_ORDER, WITH_COFACTOR = map(named_curve, ("P-256", "secp112r1", "secp112r2"))
THROUGH_ORIGIN = supersingular_curve(48)  # b = 0, so a result of all zeros is on the curve
AT_X_ZERO = replace(SMALL_CURVE, g=SMALL_CURVE.lift_x(0))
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
    "multiple of c": jobs.power(3**30 * mod_exp.CHECK_PRIME, B % 2**37, M, 37),
    "public, multiple of c": jobs.power(3**30 * mod_exp.CHECK_PRIME, 65537, M, 17, public=True),
    "binary sign": vouched(sign_finish(113, WITH_COFACTOR.n, A, D, K, Z)),
    "point off the curve": jobs.point_check(PRIME_ORDER, PRIME_ORDER.g, False).broken(
        Status.NOT_ON_CURVE, POINT_Y=A
    ),
    "ecdh": vouched(jobs.point_mul(PRIME_ORDER, K, PRIME_ORDER.g)),
    "b = 0": vouched(jobs.point_mul(THROUGH_ORIGIN, 3**20, THROUGH_ORIGIN.g)),
    "x = 0": vouched(jobs.point_mul(AT_X_ZERO, 3**19, AT_X_ZERO.g)),
    "comb": jobs.sign(P256, 3**150, 5**100, Z).held(Curve.P_256),
    "x25519": x25519(3**150, 5**100),
    "x25519 key": x25519(3**150, 9),
    "ed25519": ed25519_base_mul(3**150, 3**150 + edwards.L),
}
SLOW = {
    "masked x25519 key": masked(QUICK["x25519 key"], RANDOM),
    "masked ed25519": masked(QUICK["ed25519"], RANDOM),
    "masked power": masked(QUICK["secret power"], RANDOM),
    "rsa": jobs.rsa(KEY, A % KEY.n, crt=False),
    "rsa-crt": jobs.rsa(KEY, A % KEY.n),
    "masked ecdh": masked(QUICK["ecdh"], RANDOM),
    "masked, b = 0": masked(vouched(jobs.sign(THROUGH_ORIGIN, 5**15, 3**20, 7**12)), RANDOM),
    "cofactor": vouched(jobs.point_mul(WITH_COFACTOR, K, WITH_COFACTOR.g, cofactor=True)),
    "sign": vouched(jobs.sign(PRIME_ORDER, D, K, Z)),
    "even nonce": jobs.sign(P256, 3**150, 6**90, Z).held(Curve.P_256),
    "masked comb": masked(QUICK["comb"], RANDOM),
    "x25519 of order 4": x25519(3**150, 1),
    "subgroup": jobs.point_check(WITH_COFACTOR, point_outside_the_subgroup(WITH_COFACTOR), True),
}


def doubles_twice(address):
    first, second = ROM[address : address + 2]
    return (
        first.op == second.op == Op.ADD and first.a == first.b and second.a == second.b == first.dst
    )


def hides_a_zero(name, path, address, in_loop):
    """Where the checks miss a sum or a load that has turned to zero. No one flip does that, since
    the control of the adder and of the transfer unit has parity."""
    if "x25519" in name:
        return ROM[address].op == Op.ADD and in_loop  # see x25519.py
    if "multiple of c" in name:  # the base and 0 have the same residue
        return address == next(a for a in path if (ROM[a].op, ROM[a].b) == (Op.LOAD, Block.INPUT))
    if name == "x = 0":  # with 4b = 0, the ladder doubles the point to infinity
        return not in_loop and (doubles_twice(address) or doubles_twice(address - 1))
    return False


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


@pytest.mark.parametrize("name", [*QUICK, *(slow(name) for name in SLOW)])
def test_one_wrong_number_gives_the_right_result_or_none(name):
    case, rng = {**QUICK, **SLOW}[name], random.Random(name)
    path, steps = prime_engine.run(ROM, case.job).path, defaultdict(list)
    for step, address in enumerate(path):
        if ROM[address].op == Op.STATUS:
            break
        if ROM[address].op >= Op.ADD:
            steps[address].append(step)
    bit = 1 << rng.randrange(1, 30)
    spoilers = {
        "flipped": (True, lambda n: n ^ bit),
        "misread": (False, lambda n: n ^ bit),
        "sign flipped": (True, lambda n: n ^ 1 << WORD_BITS - 1),
        "zeroed": (True, lambda _: 0),
    }
    trials = []
    for address, at in steps.items():
        in_loop, op = len(at) > MOST_CALLS, ROM[address].op
        trials += [(rng.choice(at), "flipped"), (rng.choice(at), "misread")]
        if not in_loop:
            trials += [(step, "sign flipped") for step in {at[0], at[-1]} if op != Op.MULTIPLY]
        if not hides_a_zero(name, path, address, in_loop):
            trials += [(step, "zeroed") for step in {rng.choice(at), at[-1]}]

    caught, wrong = 0, []
    for step, fault in trials if full_run() else rng.sample(trials, 16):
        # The model refuses too large a number or an even modulus, where the RTL would carry on.
        with suppress(prime_engine.MicrocodeError, ValueError):
            outcome = run_with_fault(case, step, spoilers[fault])
            results = {block: outcome.result(block) for block in case.results}
            accepted = outcome.status == Status.OK
            if case.job.opcode == Opcode.ED25519_BASE_MUL:  # the host compares the two
                accepted &= len(set(results.values())) == 1
            caught += not accepted
            if accepted and (case.status, case.results) != (Status.OK, results):
                wrong.append((path[step], ROM[path[step]].op.name, fault))
    assert not wrong
    assert caught


@pytest.mark.parametrize("name", ["b = 0", "x25519 key", "ed25519"])
def test_an_inverse_of_zero_is_refused(name):
    """One flip in the inverter's control can wipe its result, which zeroes every coordinate."""
    case = QUICK[name]
    path = prime_engine.run(ROM, case.job).path
    inversions = [step for step, address in enumerate(path) if ROM[address].op == Op.INVERT]
    assert inversions
    for step in inversions:
        assert run_with_fault(case, step, (True, lambda _: 0)).status != Status.OK


def outcomes_with_a_zeroed_product(case, chosen):
    """`chosen` is a slice of the job's multiplications."""
    path = prime_engine.run(ROM, case.job).path
    for step in [n for n, address in enumerate(path) if ROM[address].op == Op.MULTIPLY][chosen]:
        with suppress(prime_engine.MicrocodeError, ValueError):
            yield run_with_fault(case, step, (True, lambda _: 0))


def released(outcomes, block):
    return {outcome.result(block) for outcome in outcomes if outcome.status == Status.OK}


@pytest.mark.slow
@pytest.mark.parametrize("term", ["base point", "key"])
def test_no_zeroed_product_lets_a_signature_pass_that_fits_one_term_alone(term):
    """It takes no private key to make either."""
    curve, k, z = SMALL_CURVE, 3**19, 5**13
    key = curve.mul(7**11, curve.g)
    r = curve.mul(k, key if term == "key" else curve.g)[0] % curve.n
    s = (r if term == "key" else z) * pow(k, -1, curve.n) % curve.n
    case = jobs.verify(curve, key, z, r, s)
    outcomes = outcomes_with_a_zeroed_product(case, slice(None))
    results = released(outcomes, Block.RESULT_X)
    assert results and r not in results


def test_no_zeroed_product_gives_an_ed25519_key_a_small_order():
    """The result would then be s B, which anyone can offer as R."""
    case = ed25519_verify(edwards.encode(edwards.mul(12345, edwards.B)), 4 * 3**150, 777)
    outcomes = list(outcomes_with_a_zeroed_product(case, slice(8)))
    assert edwards.encode(edwards.mul(777, edwards.B)) not in released(outcomes, Block.RESULT_X)
    assert Status.CHECK_FAILED in {outcome.status for outcome in outcomes}


def test_no_zeroed_product_gives_a_verification_a_term_that_ignores_its_scalar():
    """The fast ladder's last products can leave (x, 0), for the x of the key."""
    curve, z, s = SMALL_CURVE, 5**13, 3**19
    key = curve.mul(7**11, curve.g)
    x, y = curve.mul(z * pow(s, -1, curve.n) % curve.n, curve.g)
    r = ((y * pow(x - key[0], -1, curve.p)) ** 2 - x - key[0]) % curve.p % curve.n
    outcomes = outcomes_with_a_zeroed_product(jobs.verify(curve, key, z, r, s), slice(360, 400))
    assert r not in released(outcomes, Block.RESULT_X)


@pytest.mark.parametrize("public", [False, True])
def test_a_base_that_the_checks_prime_divides_hides_no_flip(public):
    case = QUICK["public, multiple of c" if public else "multiple of c"]
    path = prime_engine.run(ROM, case.job).path
    steps = [n for n, address in enumerate(path) if ROM[address].op == Op.MULTIPLY][::4]
    outcomes = [run_with_fault(case, step, (True, lambda n: n ^ 1 << 9)) for step in steps]
    assert released(outcomes, Block.RESULT) <= {case.results[Block.RESULT]}


def test_a_point_whose_x_is_0_hides_no_flip_in_the_curves_a():
    case = QUICK["x = 0"]
    path = prime_engine.run(ROM, case.job).path
    load = next(
        n for n, at in enumerate(path) if (ROM[at].op, ROM[at].b) == (Op.LOAD, Block.CURVE_A)
    )
    assert run_with_fault(case, load, (True, lambda n: n ^ 1)).status == Status.CHECK_FAILED


@pytest.mark.slow
@pytest.mark.parametrize("curve", [THROUGH_ORIGIN, AT_X_ZERO], ids=["b = 0", "x = 0"])
def test_no_zeroed_product_starts_the_complete_ladder_anew(curve):
    """The risk is in the step of the scalar's first 1, which here is the first step."""
    case = vouched(jobs.point_mul(curve, curve.n - 3**18, curve.g))
    outcomes = list(outcomes_with_a_zeroed_product(case, slice(50)))
    assert released(outcomes, Block.RESULT_X) <= {case.results[Block.RESULT_X]}
    assert Status.CHECK_FAILED in {outcome.status for outcome in outcomes}


@pytest.mark.slow
def test_no_zeroed_product_in_the_complete_ladder_gives_the_negated_point():
    """That is the ladder's result where the next multiple is at infinity, or seems to be."""
    case = SLOW["masked ecdh"]
    path, point = prime_engine.run(ROM, case.job).path, case.job.operands[Block.POINT_X]
    last_steps = {address: step for step, address in enumerate(path)}
    for address, step in last_steps.items():
        if ROM[address].op == Op.MULTIPLY:
            with suppress(prime_engine.MicrocodeError, ValueError):
                outcome = run_with_fault(case, step, (True, lambda _: 0))
                assert outcome.status != Status.OK or outcome.result(Block.RESULT_X) != point


def test_a_share_of_an_x25519_key_whose_sign_has_flipped_is_refused():
    case = masked(QUICK["x25519 key"], 2**1024 - 1)  # so that the share exceeds the key
    path = prime_engine.run(ROM, case.job).path
    (step,) = (
        n for n, at in enumerate(path) if (ROM[at].op, ROM[at].b) == (Op.LOAD, Block.SCRATCH_1)
    )
    outcome = run_with_fault(case, step, (True, lambda n: n ^ 1 << WORD_BITS - 1))
    assert outcome.status == Status.CHECK_FAILED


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
