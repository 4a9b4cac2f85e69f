# SPDX-License-Identifier: MIT
"""What no flipped bit may do. `make faults` runs the same campaign at any length."""

import random
import re

from security import fault_report, fault_scenes
from security.campaign import FAILURES, Kind, Verdict, run_campaign
from support import paths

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
