# SPDX-License-Identifier: MIT
"""What no flipped bit may do. `make faults` runs the same campaign at any length."""

import random
import re

from model import reference
from security import fault_report, fault_scenes
from security.campaign import FAILURES, Kind, Verdict, run_campaign
from security.workloads import CONFIG, workloads
from spec.layout import Block, Status
from support import paths
from support.probe import FREE, Probe

SEED = 1


def test_no_flip_reaches_the_caller_outlives_its_job_or_hangs():
    trials = list(run_campaign(2000 if paths.full_run() else 400, SEED))
    failures = [trial for trial in trials if trial.verdict in FAILURES]
    assert [fault_report.describe(trial, SEED) for trial in failures] == []

    # The flips did reach live state, in every part.
    noticed = [trial for trial in trials if trial.verdict is Verdict.RUN_AGAIN]
    assert len({fault_report.part_of(trial) for trial in noticed}) >= 3
    assert {trial.kind for trial in noticed} >= set(Kind) - {Kind.RAM, Kind.ROM}
    assert list(run_campaign(1, SEED, only=noticed[0].number)) == noticed[:1]


def test_the_scenes_leave_out_no_call():
    rng, programme = random.Random(SEED), fault_scenes.PROGRAMME
    for name in fault_scenes.prime_calls(rng):
        assert any(re.search(pattern, name) for _, pattern, _ in programme), name
    for config in {config for config, _, _ in programme}:
        patterns = [pattern for each, _, pattern in programme if each == config]
        for name in fault_scenes.other_calls(rng, config):
            assert any(re.search(pattern, name) for pattern in patterns), name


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
