# SPDX-License-Identifier: MIT
"""Wipes, aborts, resets and faults."""

import re
from random import Random

import pytest

from hw.binary import cases
from hw.binary.models import PROBE, WORD_EDGE_ENGINES, device_of, polynomial_of, state_of
from report.papers.binary_engine import SLOT, Run
from spec.layout import Status
from support.paths import ROOT, full_run

ABORT_CYCLES = 16

each_kind = pytest.mark.parametrize("name", WORD_EDGE_ENGINES)


def test_the_probe_has_every_register():
    rtl = "".join(path.read_text() for path in (ROOT / "hw/rtl/binary").rglob("*.sv"))
    rtl = re.sub(r"`ifndef SYNTHESIS.*?`endif", "", rtl, flags=re.DOTALL)
    assert set(re.findall(r"\w+_q\b", rtl)) <= set(re.findall(r"\w+", PROBE.read_text()))


def _cycles(length):
    """When to interrupt a job."""
    return range(0, length, 1 if full_run() else length // 40 | 1)


def _twins(device, order_bits=6):
    """Pairs of jobs that differ only in what may be secret."""
    rng = Random(1)
    curve = cases.random_curve(rng, polynomial_of(device), order_bits)
    scalars = (curve.n - 1, curve.n // 3)
    factors = [rng.getrandbits(curve.field_bits) for _ in range(2)]
    return [
        [cases.point_mul(curve, k, curve.mul(k, curve.g)) for k in scalars],
        [cases.sign(curve, k) for k in scalars],
        [cases.field_mul(curve.p, factor, factor ^ 5) for factor in factors],
    ]


def _abort_after(device, job, cycles):
    run = Run(device, job).advance(cycles)
    device.set(abort_i=1 << SLOT)
    run.advance(ABORT_CYCLES)
    device.set(abort_i=0)
    return run


@each_kind
def test_nothing_of_a_secret_is_left_at_the_end(name):
    """Every register, in the cycle of end_o, is the same whatever the secret."""
    device = device_of(name)
    for twins in _twins(device, order_bits=31):
        length = twins[0].run(device).cycles
        working, ended = set(), set()
        for case in twins:
            run = Run(device, case.job).advance(length - ABORT_CYCLES)
            working.add(state_of(device))
            assert run.advance(ABORT_CYCLES).status == case.status
            ended.add(state_of(device))
        assert (len(working), len(ended)) == (2, 1)


@each_kind
def test_an_abort_in_any_cycle_ends_the_job_soon_and_wiped(name):
    device = device_of(name)
    [twins, _, [product, _]] = _twins(device)
    length = twins[0].run(device).cycles
    for cycles in _cycles(length - ABORT_CYCLES):
        states = []
        for case in twins:
            product.run(device)
            assert _abort_after(device, case.job, cycles).status == Status.ABORTED
            states.append(state_of(device))
        assert states[0] == states[1], cycles
    twins[0].run(device)


@each_kind
def test_the_abort_of_another_slot_is_ignored(name):
    device = device_of(name)
    device.set(abort_i=0xFFFFFFFF ^ 1 << SLOT)
    _twins(device)[0][0].run(device)


@each_kind
def test_reset_in_any_cycle_drops_the_job_and_wipes(name):
    device = device_of(name)
    [twins, _, [product, _]] = _twins(device)
    for cycles in _cycles(twins[0].run(device).cycles):
        states = []
        for case in twins:
            product.run(device)
            Run(device, case.job).advance(cycles)
            device.reset()
            device.until("job_ready_o", ("end_o", 13), ("access_o", 32), limit=32)
            assert device.get("job_ready_o")
            states.append(state_of(device))
        assert states[0] == states[1], cycles
    twins[0].run(device)


@each_kind
def test_a_fault_in_the_ladder_withholds_the_result(name):
    device = device_of(name)
    for case, _ in _twins(device, order_bits=31)[:2]:
        length = case.run(device).cycles
        run = Run(device, case.job).advance(length // 2)
        device.set(fault_i=1)
        run.advance(1)
        device.set(fault_i=0)
        assert run.advance(10_000).status == Status.CHECK_FAILED
