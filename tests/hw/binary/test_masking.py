# SPDX-License-Identifier: MIT
"""The flag MASKED: the same results and timing, from a different scalar and different values."""

import re
from dataclasses import replace
from itertools import product
from random import Random

import pytest

from hw.binary import cases
from hw.binary.cases import masked
from hw.binary.models import (
    CONFIGURATION_NAMES,
    TINY_ENGINES,
    TINY_POLYNOMIAL,
    WORD_EDGE_ENGINES,
    curves_of,
    device_of,
    polynomial_of,
    state_of,
)
from report.papers.binary_engine import SLOT, Run
from spec.layout import Block, Flag, Status
from support.paths import ROOT, full_run

ALL_ONES = 2**1024 - 1
# From an abort to the end of a masked job, which wipes every register first.
ABORT_CYCLES = 24
# For the field's curve with the longest order.
CORE_CYCLES = {"hpecc-163": 3555, "llecc-163": 2428, "lfsr-163": 45009}

each_kind = pytest.mark.parametrize("name", WORD_EDGE_ENGINES)


def blinding_number(random, m):
    """As the manual has it: the block's words from the last one down, cut to the length."""
    number = sum((random >> 32 * (31 - n) & 0xFFFFFFFF) << 32 * n for n in range(32))
    return number % 2 ** min(m, m // 2 + 32)


@pytest.mark.parametrize("name", TINY_ENGINES)
@pytest.mark.parametrize("coefficients", [(1, 1), (0, 3), (1, 7), (0, 7)])
def test_every_point_has_its_multiples_in_the_same_cycles(name, coefficients):
    """With cofactors of 2, 4, 6 and 12, and points outside the subgroup."""
    device, rng = device_of(name), Random(name)
    curve = cases.counted_curve(TINY_POLYNOMIAL, *coefficients)
    scalars = range(1, curve.n)

    def ports(jobs):
        runs = [
            masked(job, rng.choice([0, ALL_ONES, *[rng.getrandbits(1024)] * 4])).run(device)
            for job in jobs
        ]
        return {tuple(run.accesses) for run in runs}

    for cofactor in (False, True):
        pairs = (
            product(scalars, curve.points())
            if full_run()
            else ((rng.choice(scalars), point) for point in curve.points())
        )
        jobs = [cases.point_mul(curve, k, point, cofactor) for k, point in pairs]
        assert len(ports(job for job in jobs if job.status == Status.OK)) == 1
        for job in (job for job in jobs if job.status != Status.OK):
            assert (
                Run(device, masked(job, rng.getrandbits(1024)).job).advance(10_000).status
                == job.status
            )
    assert len(ports(cases.sign(curve, k) for k in scalars)) == 1


@each_kind
def test_the_ladder_sees_only_the_blinded_scalar(name):
    device, rng = device_of(name), Random(name)
    curve = cases.koblitz_curve(polynomial_of(device))
    k = rng.randrange(1, curve.n)
    for case, period, factor in [
        (cases.point_mul(curve, k, curve.g), curve.n * curve.h, 1),
        (cases.point_mul(curve, k, curve.g, cofactor=True), curve.n * curve.h, curve.h),
        (cases.sign(curve, k), curve.n, 1),
    ]:
        case.run(device)
        assert device.get("ladder_bits_o") == k * factor
        for random in (ALL_ONES, rng.getrandbits(1024)):
            masked(case, random).run(device)
            r = blinding_number(random, curve.field_bits)
            assert device.get("ladder_bits_o") == (k + r * period) * factor


def ladder_values(device, case):
    run, values = Run(device, case.job), set()
    while run.advance(1).status is None:
        values.add(device.get("ladder_value_o"))
    assert run.status == case.status
    return values


@each_kind
def test_the_coordinates_are_random_even_for_one_blinded_scalar(name):
    device, rng = device_of(name), Random(name)
    curve = cases.koblitz_curve(polynomial_of(device))
    blinding = rng.getrandbits(512) << 512
    for case in (cases.point_mul(curve, 12345, curve.g), cases.sign(curve, 12345)):
        first, second = (
            ladder_values(device, masked(case, blinding | rng.getrandbits(512))) for _ in range(2)
        )
        assert len(first) > 2 * curve.field_bits
        assert first & second <= {0, 1}


@each_kind
def test_nothing_of_scalar_or_mask_is_left_after_any_end(name):
    device, rng = device_of(name), Random(name)
    curve = cases.koblitz_curve(polynomial_of(device))
    twins = [masked(cases.point_mul(curve, k, curve.g), rng.getrandbits(1024)) for k in (1, 77777)]
    length = twins[0].run(device).cycles

    def abort(run):
        device.set(abort_i=1 << SLOT)
        assert run.advance(ABORT_CYCLES).status == Status.ABORTED
        device.set(abort_i=0)

    def reset(_):
        device.reset()
        device.until("job_ready_o", limit=32)

    def finish(run):
        assert run.advance(length).status == Status.OK

    moments = range(0, length - ABORT_CYCLES, length // (60 if full_run() else 8) | 1)
    for cycles, end in [(0, finish), *product(moments, (abort, reset))]:
        states = set()
        for case in twins:
            cases.field_mul(curve.p, 2, 3).run(device)
            end(Run(device, case.job).advance(cycles))
            states.add(state_of(device))
        assert len(states) == 1, (cycles, end)


@each_kind
def test_a_masked_multiple_needs_the_size_of_the_cofactor(name):
    device = device_of(name)
    curve = cases.koblitz_curve(polynomial_of(device))
    m, bits = curve.field_bits, curve.n.bit_length()
    case = masked(cases.point_mul(curve, 2, curve.g), 1)
    for sizes in ([0, 0], [3, 2], [0, m + 3 - bits], [0, 1025], [0, 65535]):
        case.broken(Status.BAD_SIZE, [m, bits, *sizes]).run(device)


@each_kind
def test_the_flag_changes_no_job_without_a_secret(name):
    device = device_of(name)
    curve = cases.koblitz_curve(polynomial_of(device))
    for case in (
        cases.point_check(curve, curve.g, subgroup=True),
        cases.verify_points(curve, curve.g, 3, 5),
    ):
        flagged = replace(case, job=replace(case.job, flags=case.job.flags | 1 << Flag.MASKED))
        assert flagged.run(device).accesses == case.run(device).accesses


@pytest.mark.slow
@pytest.mark.parametrize("name", CONFIGURATION_NAMES)
def test_a_configuration_masks_in_constant_time(name):
    device, rng = device_of(name), Random(name)
    curve = max(curves_of(device), key=lambda curve: curve.n)
    outside = curve.add(curve.g, curve.lift_x(0))
    # The cycles of an LFSR engine are many, and Python watches each.
    randoms = [rng.getrandbits(1024), *([] if name.startswith("lfsr") else [0, ALL_ONES])]
    runs = [
        masked(cases.point_mul(curve, rng.randrange(1, curve.n), outside), random).run(device)
        for random in randoms
    ]
    assert all(run.accesses == runs[0].accesses for run in runs)

    if name in CORE_CYCLES:
        assert runs[0].written[Block.CORE_CYCLES] == CORE_CYCLES[name]


def test_the_manual_gives_these_cycles():
    page = (
        (ROOT / "docs/internals/binary-engines.md")
        .read_text(encoding="utf-8")
        .split("## Masking")[1]
    )
    stated = re.findall(r"^\| `([\w-]+)` \| ([\d,]+) \|", page, re.MULTILINE)
    assert dict(stated) == {name: f"{cycles:,}" for name, cycles in CORE_CYCLES.items()}
