# SPDX-License-Identifier: MIT
"""The microcode of Ed25519 and of X25519's base point, on the Python model."""

import random
from functools import cache
from unittest import mock

import pytest

from hw.prime.cases import ed25519_base_mul, ed25519_verify, masked, x25519
from microcode import comb_table, edwards_table
from microcode.isa import Op
from microcode.routines import build_rom
from model import edwards, prime_engine
from model.edwards import B, L, P
from spec.layout import Opcode, Status

RNG = random.Random(25519)
SCALARS = [0, 1, L - 1, L, 16 * L % 2**256, 2**255, 2**256 - 1, RNG.getrandbits(256)]
KEY = edwards.encode(edwards.mul(3**150, B))


@cache
def rom(one_pass):
    opcodes = [Opcode.X25519, Opcode.ED25519_BASE_MUL, Opcode.ED25519_VERIFY]
    return build_rom(opcodes, one_pass).instructions


def run(case, one_pass=True, radix=prime_engine.whole_words):
    outcome = prime_engine.run(rom(one_pass), case.job, radix)
    case.check(outcome)
    return outcome


def test_every_entry_of_the_comb_is_its_sum_of_half_powers():
    for table, entries in enumerate(edwards_table.tables()):
        bits = range(table * edwards_table.ROUNDS, comb_table.BITS, comb_table.STEP)
        for digit in range(1, 2**comb_table.TEETH, 2):
            signs = (1 if sign == "1" else -1 for sign in f"{digit:06b}")
            twice = sum(sign << bit for sign, bit in zip(signs, bits, strict=True))
            x, y = edwards.mul(twice * pow(2, -1, L) % L, B)
            expected = (y + x) % P, (y - x) % P, 2 * edwards.D * x * y % P
            assert entries[comb_table.entry_of(digit)] == expected


def test_extreme_scalars_take_one_path():
    pairs = zip(SCALARS[::2], SCALARS[1::2], strict=True)
    assert len({tuple(run(ed25519_base_mul(*pair)).path) for pair in pairs}) == 1
    assert len({tuple(run(x25519(k, 9)).path) for k in (7, *SCALARS[-3:])}) == 1


@pytest.mark.parametrize("radix", [prime_engine.whole_words, prime_engine.smallest_radix])
def test_a_multiplier_without_one_pass_reduction_gives_the_same(radix):
    for case in (
        ed25519_base_mul(3**160, 5),
        ed25519_verify(KEY, 5**100, 7**90),
        x25519(3**160, 9),
    ):
        run(case, False, radix)


def test_the_base_point_of_x25519_takes_under_a_quarter_of_the_products():
    def products(u):
        return sum(rom(True)[address].op == Op.MULTIPLY for address in run(x25519(77, u)).path)

    assert products(9) == products(2**255 + 9) < products(10) / 4
    assert products(P + 9) == products(10)


@pytest.mark.parametrize("scalar", [5, 2**256 - 1])
def test_the_masked_comb_scans_only_random_shares(scalar):
    randomness, scanned = random.Random(1).getrandbits(1024), set()
    first, transfer = (randomness >> 544) % 2**256, prime_engine._Context.transfer

    def watched(context, instruction):
        if instruction.op == Op.BITS and instruction.choice == comb_table.TEETH:
            scanned.add(context.outcome.result(instruction.b))
        transfer(context, instruction)

    with mock.patch.object(prime_engine._Context, "transfer", watched):
        run(masked(ed25519_base_mul(scalar, scalar), randomness))
    assert scanned == {first, (scalar - first) % (16 * L)}


@pytest.mark.parametrize(("k", "s"), [(0, 0), (2**255 - 1, 2**256 - 1), (L - 1, 1)])
def test_verifying_takes_extreme_scalars(k, s):
    run(ed25519_verify(KEY, k, s))


def test_verifying_takes_small_orders_and_unreduced_encodings():
    small = edwards.small_order_points()
    keys = [*map(edwards.encode, small[1:5]), edwards.encode(edwards.mul(5, B, small[3]))]
    keys += [2**255 + 1, P, P + 1, 2**255 + P + 3, KEY ^ 2**255]
    assert {run(ed25519_verify(key, 3**150, 7**80)).status for key in keys} == {Status.OK}


def test_verifying_refuses_a_y_that_has_no_x():
    keys = [key for key in (*range(12), *range(P, P + 12)) if edwards.decode(key) is None]
    assert {run(ed25519_verify(key, 1, 1)).status for key in keys} == {Status.NOT_ON_CURVE}
