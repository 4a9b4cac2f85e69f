# SPDX-License-Identifier: MIT
"""Every kind of binary engine against Python integers."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from hw.binary import cases
from hw.binary.models import (
    CONFIGURATIONS,
    TINY_ENGINES,
    TINY_POLYNOMIAL,
    WORD_EDGE_ENGINES,
    curves_of,
    device_of,
    polynomial_of,
)
from spec.layout import Status
from support.marks import slow, slow_unless
from support.paths import full_run

# (a, b) for each cofactor. With 12, n is 3 and divides the cofactor too.
TINY_CURVES = {2: (1, 1), 4: (0, 3), 6: (1, 7), 8: (0, 9), 12: (0, 7)}


def _tiny(is_quick):
    """Each kind of engine on each curve."""
    rows = [
        slow_unless(is_quick(name, h), name, coefficients)
        for name, (h, coefficients) in product(TINY_ENGINES, TINY_CURVES.items())
    ]
    return pytest.mark.parametrize(("name", "coefficients"), rows)


@_tiny(lambda name, h: name == "hpecc-5" or h == 6)
def test_every_multiple_of_every_point_is_right(name, coefficients):
    device, curve = device_of(name), cases.counted_curve(TINY_POLYNOMIAL, *coefficients)
    for point, k, cofactor in product(curve.points(), range(1, curve.n), (False, True)):
        cases.point_mul(curve, k, point, cofactor).run(device)
    for k in range(1, curve.n):
        cases.sign(curve, k).run(device)


@_tiny(lambda name, h: name == "hpecc-5" and h == 12)
def test_every_pair_of_coordinates_is_judged(name, coefficients):
    device, curve = device_of(name), cases.counted_curve(TINY_POLYNOMIAL, *coefficients)
    valid = cases.point_check(curve, curve.g)
    for x, y in product(range(32), repeat=2):
        if not curve.contains((x, y)):
            valid.broken(Status.NOT_ON_CURVE, POINT_X=x, POINT_Y=y).run(device)
    for point, cofactor in product(curve.points(), (False, True)):
        cases.verify_inputs(curve, point, cofactor).run(device)
        for subgroup in (False, True):
            cases.point_check(curve, point, subgroup, cofactor).run(device)


@pytest.mark.parametrize("name", ["hpecc-5", "llecc-5", slow("lfsr-5")])
def test_every_sum_of_a_verification_is_right(name):
    """Either term or both at infinity, equal terms, opposite terms, and a term of order 2."""
    device, curve = device_of(name), cases.counted_curve(TINY_POLYNOMIAL, 1, 7)
    keys = [point for point in curve.points() if not cases.refusal(curve, point, cofactor=False)]
    for key, u1, u2 in product(keys, range(curve.n), range(curve.n)):
        cases.verify_points(curve, key, u1, u2).run(device)
    # With a base point outside the subgroup, both terms can be the point of order 2.
    base = next(key for key in keys if curve.mul(3, key) == curve.lift_x(0))
    case = cases.verify_points(replace(curve, g=base), base, 3, 3)
    assert case.run(device).status == Status.AT_INFINITY


@pytest.mark.parametrize("name", TINY_ENGINES)
def test_only_a_digest_of_zero_lets_a_verification_go_without_the_base_point(name):
    """A u1 of 0 stands for any fault that puts its term at infinity."""
    device, curve = device_of(name), cases.counted_curve(TINY_POLYNOMIAL, 1, 7)
    digests = range(2 ** curve.n.bit_length())
    runs = {z: cases.verify_points(curve, curve.g, 0, 2, z).run(device) for z in digests}
    assert {z for z, run in runs.items() if run.status != Status.AT_INFINITY} == {0, curve.n}


@pytest.mark.parametrize("name", TINY_ENGINES)
def test_a_nonce_that_reaches_infinity_is_refused(name):
    curve = cases.counted_curve(TINY_POLYNOMIAL, 1, 6)
    run = cases.sign(replace(curve, n=21), curve.n).run(device_of(name))
    assert run.status == Status.AT_INFINITY


@pytest.mark.parametrize("name", WORD_EDGE_ENGINES)
def test_scalars_of_every_length_give_their_multiples(name):
    device, rng = device_of(name), Random(name)
    polynomial = polynomial_of(device)
    m = polynomial.bit_length() - 1
    for bits in range(2, m + 2) if full_run() else (2, 17, m - 1, m, m + 1):
        curve = cases.random_curve(rng, polynomial, bits)
        k = rng.randrange(1, curve.n)
        cases.point_mul(curve, k, curve.g).run(device)
        cases.verify_points(curve, curve.mul(5, curve.g), k, curve.n - 1).run(device)
        h_bits = m + 2 - bits
        for h in (1 << h_bits - 1, (1 << h_bits) - 1, 1):
            cases.point_mul(replace(curve, h=h), k, curve.g, cofactor=True).run(device)


@pytest.mark.parametrize("name", [*TINY_ENGINES, *WORD_EDGE_ENGINES, *CONFIGURATIONS])
def test_field_products_are_right(name):
    device, rng = device_of(name), Random(name)
    polynomial = polynomial_of(device)
    m = polynomial.bit_length() - 1
    values = [0, 1, 1 << m - 1, (1 << m) - 1, *(rng.getrandbits(m) for _ in range(4))]
    for a, b in product(values, repeat=2):
        cases.field_mul(polynomial, a, b).run(device)


@pytest.mark.parametrize("name", [*WORD_EDGE_ENGINES, *CONFIGURATIONS])
def test_bad_input_is_refused_by_name(name):
    device = device_of(name)
    polynomial = polynomial_of(device)
    for case in cases.refusals(cases.random_curve(Random(name), polynomial, 20)):
        case.run(device)


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_a_configuration_is_right_on_its_curves(name):
    device, rng = device_of(name), Random(name)
    curves = curves_of(device)
    assert curves
    for curve in curves:
        key = curve.mul(rng.randrange(2, curve.n), curve.g)
        mixed = curve.add(key, curve.lift_x(0))
        cases.point_mul(curve, rng.randrange(1, curve.n), mixed, cofactor=True).run(device)

    curve = curves[0]
    k, u = rng.randrange(1, curve.n), rng.randrange(1, curve.n)
    key = curve.mul(k, curve.g)
    cases.sign(curve, k).run(device)
    cases.verify_inputs(curve, key, cofactor=True).run(device)
    for point in (key, curve.add(key, curve.lift_x(0))):
        cases.point_check(curve, point, subgroup=True).run(device)
    for u1 in (u, u * k % curve.n):
        cases.verify_points(curve, key, u1, u).run(device)


def test_an_undeclared_opcode_ends_at_once():
    job = replace(cases.field_mul(TINY_POLYNOMIAL, 1, 1).job, opcode=1)
    cases.Case(job, Status.BAD_OPCODE).run(device_of("hpecc-5"))
