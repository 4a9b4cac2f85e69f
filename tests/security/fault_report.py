# SPDX-License-Identifier: MIT
"""Runs the fault campaign, prints each failure and the tables, and writes faults.json."""

import argparse
import json
import re
import sys
from collections import Counter, defaultdict

from report import markdown
from security.campaign import FAILURES, Verdict, run_campaign
from support.paths import BUILD, ROOT

MANUAL = ROOT / "docs/internals/faults.md"


def describe(trial, seed):
    return (
        f"{trial.verdict.value}: {trial.signal}, word {trial.word}, bit {trial.bit}, in cycle"
        f" {trial.cycle} on {trial.config}: {'; '.join(trial.complaints)}."
        f" Replay: make faults SEED={seed} ONLY={trial.number}"
    )


def totals(trials):
    later = [t for t in trials if any(each.startswith("later") for each in t.complaints)]
    return {
        "flips": len(trials),
        "wrong": sum(trial.verdict is Verdict.WRONG for trial in trials),
        "later_wrong": len(later),
        "hung": sum(trial.verdict is Verdict.HUNG for trial in trials),
        "cut_short": sum(trial.cut_short for trial in trials),
    }


def part_of(trial):
    engine = re.match(r"gen_(\w+)", trial.signal)
    return f"The {engine[1].replace('mlkem', 'ML-KEM')} engine" if engine else "The front end"


def _table(heading, trials, key):
    groups = defaultdict(list)
    for trial in sorted(trials, key=key):
        groups[key(trial)].append(trial)
    rows = []
    for name, group in {**groups, "All": trials}.items():
        counts = Counter(trial.verdict for trial in group)
        rows.append([name, *(f"{n:,}" for n in (len(group), *(counts[v] for v in Verdict)))])
    return markdown.table([heading, "Flips", *(verdict.value for verdict in Verdict)], rows)


def tables(trials):
    by_kind = _table("Target", trials, lambda trial: trial.kind.value)
    return f"{_table('Part', trials, part_of)}\n\n{by_kind}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flips", type=int, required=True)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--only", type=int, help="run just the flip of this number")
    parser.add_argument("--write", action="store_true", help=f"put the tables in {MANUAL.name}")
    args = parser.parse_args()
    if args.flips < 1 or args.jobs < 1 or (args.only or 0) < 0:
        parser.error("--flips and --jobs must be at least 1, and --only at least 0")

    (BUILD / "faults.json").unlink(missing_ok=True)
    trials, failures = [], []
    for trial in run_campaign(args.flips, args.seed, args.jobs, args.only):
        trials.append(trial)
        if trial.verdict in FAILURES:
            failures.append(describe(trial, args.seed))
            print(failures[-1], flush=True)
    summary = {"seed": args.seed, **totals(trials), "failures": failures}
    (BUILD / "faults.json").write_text(json.dumps(summary, indent=2) + "\n")
    print(tables(trials))
    if args.write:
        MANUAL.write_text(markdown.filled(MANUAL, lambda _: tables(trials)))
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
