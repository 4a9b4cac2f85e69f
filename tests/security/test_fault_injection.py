# SPDX-License-Identifier: MIT
"""What no flipped bit may do. `make test-full` runs the whole campaign of docs/faults.md."""

import random

import pytest

from model import reference
from security import fault_report
from security.campaign import RANDOM_KINDS, Kind, Verdict, run_campaign
from security.workloads import CONFIG, workloads
from spec.layout import Block, Status
from support import paths
from support.probe import FREE, Probe


@pytest.fixture(scope="module")
def trials():
    return run_campaign(whole=paths.full_run())


def test_no_flip_releases_a_faulty_rsa_result_accepts_a_bad_signature_or_hangs(trials):
    """One test, so that one worker runs the campaign."""
    assert [trial for trial in trials if fault_report.is_forbidden(trial)] == []

    # The flips did reach live state of every kind.
    caught = {trial.kind for trial in trials if trial.verdict is Verdict.CAUGHT}
    assert caught >= set(RANDOM_KINDS)
    assert any(trial.kind is Kind.RESULT for trial in trials)
    assert any(trial.verdict is Verdict.WATCHDOG for trial in trials)
    assert not any(t.kind is Kind.SLOT_RAM and t.verdict is Verdict.WRONG for t in trials)
    assert f"| All | {len(trials):,} |" in fault_report.tables(trials)


def test_a_flip_in_a_held_curve_fails_its_jobs():
    workload, rng = workloads(seed=1)["Verify P-256, good"], random.Random(1)
    curve = reference.named_curve("P-256")
    with Probe(CONFIG) as device:
        [rom] = [each for name, each in device.state.items() if "u_curves" in name and each.is_rom]
        word = rom.words().index(next(w for w in rom.words() if w % 2**32 == curve.n % 2**32))
        # The parity bit, whose flip leaves the number right, and a bit of the number.
        for bit in (32, rng.randrange(1, 32)):
            for code in (Status.CHECK_FAILED, Status.OK):
                assert device.flip(rom.name, word, bit)
                workload.start(device, 0)
                assert device.wait(0).code == code
                assert bool(device.result(0, Block.RESULT_X)) == (code == Status.OK)
                device.control(0, FREE)
