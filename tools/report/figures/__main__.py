# SPDX-License-Identifier: MIT
"""Measure the configurations and this machine's OpenSSL, store the figures, and rewrite
docs/reference/performance.md, its chart and the README's headlines from them."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from board import software
from board.host import BoardError
from report import ROOT, ReportError
from report.projection import ZYNQ_7000

from . import measure, pages, plan, store
from .comparison import ONE_ENGINE

CONFIGS = list(dict.fromkeys(run.config for run in plan.RUNS))


def measure_all(stored: store.Store, configs: Sequence[str], build: Path) -> None:
    """Saves after each run, so that an interruption loses one at most."""
    for run in (run for run in plan.RUNS if run.config in configs):
        print(f"figures: {' '.join(run.command())}", file=sys.stderr)
        software.simulator(build, run.config)
        stored.runs[run.name] = measure.bench(run, build)
        store.save(stored)
    print("figures: openssl speed, in software", file=sys.stderr)
    ops = (op for run in ONE_ENGINE for op in run.ops)
    stored.software = measure.software(op for op in ops if op in ZYNQ_7000.baselines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make figures", description=__doc__)
    parser.add_argument(
        "configs",
        nargs="*",
        metavar="CONFIG",
        help="measure only these, and keep the others' figures; `none` only rewrites the pages",
    )
    parser.add_argument("--build", type=Path, default=Path("build"), help="default: build")
    args = parser.parse_args()
    if unknown := set(args.configs) - {*CONFIGS, "none"}:
        parser.error(f"no run is planned for {', '.join(sorted(unknown))}: see {plan.__file__}")

    try:
        stored = store.load()
        if args.configs != ["none"]:
            measure_all(stored, args.configs or CONFIGS, args.build)
        measure.take_reports(stored, args.build)
        store.save(stored)
        pages.write(stored)
    except (ReportError, BoardError, OSError) as error:
        sys.exit(f"figures: {error}")
    except KeyboardInterrupt:
        sys.exit(
            "figures: interrupted; `make figures CONFIGS=none` writes the finished runs' pages"
        )
    print(f"Wrote {store.PATH.relative_to(ROOT)} and the pages that state its figures.")


if __name__ == "__main__":
    main()
