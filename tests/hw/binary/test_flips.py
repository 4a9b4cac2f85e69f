# SPDX-License-Identifier: MIT
"""Flips that would give another multiple of the point, which the curve's equation cannot tell."""

import re
from random import Random

import pytest

from hw.binary import cases
from hw.binary.models import PROBE, WORD_EDGE_ENGINES, device_of, polynomial_of
from report.papers.binary_engine import Run
from spec.layout import Block, Status
from support.paths import full_run

TARGETS = {name: int(n) for n, name in re.findall(r"(\d+): `FLIP\((.*)\)", PROBE.read_text())}


def struck(device, case, target, cycle):
    device.set(target_i=target)
    run = Run(device, case.job).advance(cycle)
    for level in (1, 0):
        device.set(strike_i=level)
        device.settle()
    return run.advance(100_000)


@pytest.mark.parametrize("name", WORD_EDGE_ENGINES)
def test_a_flip_in_the_ladders_control_or_scalar_releases_no_wrong_point(name):
    device, rng = device_of(name), Random(name)
    curve = cases.koblitz_curve(polynomial_of(device))
    plain = cases.point_mul(curve, rng.randrange(1, curve.n), curve.g)
    caught = set()
    # In a masked job these cycles are after the blinding, whose arithmetic has no check.
    for case, start in ((plain, 0.35), (cases.masked(plain, rng.getrandbits(1024)), 0.7)):
        length = case.run(device).cycles
        for register, target in TARGETS.items():
            for cycle in rng.sample(
                range(int(start * length), int((start + 0.1) * length)), 6 if full_run() else 1
            ):
                run = struck(device, case, target, cycle)
                if run.status == Status.OK:
                    run.written.pop(Block.CORE_CYCLES)
                    assert run.written == case.results, (register, cycle)
                else:
                    assert run.status == Status.CHECK_FAILED, (register, cycle)
                    caught.add(register)
    assert caught == set(TARGETS)
