# SPDX-License-Identifier: MIT
"""Runs the fault campaign, and prints its tables and the flips that spoiled a private result."""

import argparse
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor

from report import markdown
from security.campaign import Verdict, run_campaign
from security.workloads import CONFIG
from support.paths import ROOT, probe_library

MANUAL = ROOT / "docs" / "faults.md"


def is_forbidden(trial):
    return (
        bool({trial.verdict, *trial.later} & {Verdict.HUNG, Verdict.ACCEPTED})
        or not trial.recovered
        or (trial.verdict is Verdict.WRONG and trial.workload.startswith("RSA"))
    )


def _table(heading, trials, key):
    groups = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    rows = []
    for name, group in {**groups, "All": trials}.items():
        counts = Counter(trial.verdict for trial in group)
        rows.append([name, *(f"{n:,}" for n in (len(group), *(counts[v] for v in Verdict)))])
    return markdown.table([heading, "Flips", *(verdict.value for verdict in Verdict)], rows)


def tables(trials):
    disturbed = [trial for trial in trials if trial.later != {Verdict.HARMLESS}]
    counts = {
        "The job was still moving when the watchdog's clock was put forward": sum(
            trial.cut_short for trial in trials
        ),
        "One of the next jobs failed or was wrong": len(disturbed),
        "One of the next jobs was wrong": sum(Verdict.WRONG in t.later for t in disturbed),
        "A job failed or was wrong after the next tick": sum(not t.recovered for t in trials),
    }
    by_kind = sorted(trials, key=lambda trial: trial.kind.value)
    return "\n\n".join(
        [
            _table("Job", trials, lambda trial: trial.workload),
            _table("State", by_kind, lambda trial: trial.kind.value),
            markdown.table(["After the flip", "Flips"], [[k, str(n)] for k, n in counts.items()]),
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--write", action="store_true", help=f"put the tables in {MANUAL.name}")
    args = parser.parse_args()

    probe_library(CONFIG)
    with ProcessPoolExecutor() as pool:
        trials = run_campaign(True, args.seed, pool.map)
    for trial in trials:
        if is_forbidden(trial):
            print(f"Forbidden: {trial}")
        elif trial.verdict is Verdict.WRONG and not trial.workload.startswith("Verify"):
            print(f"{trial.workload}: a wrong result after {trial.flip}")
    text = tables(trials)
    print(f"\n{text}")
    if args.write:
        MANUAL.write_text(markdown.filled(MANUAL, lambda _: text))
    sys.exit(any(map(is_forbidden, trials)))


if __name__ == "__main__":
    main()
