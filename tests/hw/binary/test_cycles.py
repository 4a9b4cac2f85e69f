# SPDX-License-Identifier: MIT
"""How long the binary engines take, and that no secret has a say in it."""

import re
from random import Random

import pytest

from hw.binary import cases
from hw.binary.models import CONFIGURATIONS, TINY_ENGINES, TINY_POLYNOMIAL, curves_of, device_of
from spec.layout import Block
from support.paths import ROOT

# For the field's curve with the longest order.
CORE_CYCLES = {
    "hpecc-163": 1062,
    "hpecc-233": 1502,
    "hpecc-283": 1811,
    "hpecc-409": 2604,
    "hpecc-571": 3616,
    "lfsr-163": 25476,
    "lfsr-193": 34756,
    "lfsr-233": 48992,
    "lfsr-239": 50089,
    "lfsr-283": 69458,
    "lfsr-409": 139951,
    "lfsr-571": 263540,
    "llecc-163": 395,
}
# Even with the cofactor. Khan and Benaissa's designs take 1,119, 3,783 and 450.
LIMITS = {"hpecc-163": 1075, "hpecc-571": 3783, "llecc-163": 410}


def test_the_manual_gives_these_cycles():
    """Those that the paper has too are in the generated table of multipliers.md instead."""
    page = (ROOT / "docs/internals/binary-engines.md").read_text(encoding="utf-8")
    stated = {
        f"{kind}-{m}": int(cell.split()[0].replace(",", ""))
        for m, cells in re.findall(r"^\| (\d+) \| \d+ \|(.*)\|$", page, re.MULTILINE)
        for kind, cell in zip(("hpecc", "lfsr"), cells.split("|"), strict=True)
        if cell.strip()[:1].isdigit()
    }
    assert stated == {name: cycles for name, cycles in CORE_CYCLES.items() if name not in LIMITS}


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_core_cycles_are_the_same_for_every_scalar(name):
    device = device_of(name)
    curve = max(curves_of(device), key=lambda curve: curve.n)
    scalars = (1, curve.n - 1, Random(name).randrange(1, curve.n))
    runs = [cases.point_mul(curve, k, curve.g).run(device) for k in scalars]
    assert {run.written[Block.CORE_CYCLES] for run in runs} == {CORE_CYCLES[name]}
    assert all(run.accesses == runs[0].accesses for run in runs)

    # The counter agrees with the clock: it ends two cycles before the first word of the result.
    first_write = next(cycle for cycle, access in enumerate(runs[0].accesses) if access & 3)
    before_ladder = first_write - 2 - CORE_CYCLES[name]
    assert 0 < before_ladder < runs[0].cycles - CORE_CYCLES[name]
    if name.startswith("hpecc"):
        assert before_ladder == 7 * (curve.field_bits // 32 + 1) + 19
        assert runs[0].cycles <= 1.11 * CORE_CYCLES[name]

    if name in LIMITS:
        with_cofactor = cases.point_mul(curve, 1, curve.g, cofactor=True).run(device)
        assert CORE_CYCLES[name] < with_cofactor.written[Block.CORE_CYCLES] <= LIMITS[name]


@pytest.mark.parametrize("name", TINY_ENGINES)
@pytest.mark.parametrize("coefficients", [(1, 1), (1, 6)])
def test_no_scalar_or_point_shows_on_the_slot_port(name, coefficients):
    device, curve = device_of(name), cases.counted_curve(TINY_POLYNOMIAL, *coefficients)
    scalars = range(1, curve.n)
    points = [curve.mul(k, curve.g) for k in (1, 2)]
    for jobs in (
        [cases.point_mul(curve, k, point) for k in scalars for point in points],
        [cases.point_mul(curve, k, point, cofactor=True) for k in scalars for point in points],
        [cases.sign(curve, k) for k in scalars],
        [cases.field_mul(curve.p, a, b) for a in (0, 1, 31) for b in (0, 1, 31)],
    ):
        assert len({tuple(job.run(device).accesses) for job in jobs}) == 1
