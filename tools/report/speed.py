# SPDX-License-Identifier: MIT
"""Run `openssl speed` through a module, then compare the device's cycles with ARM baselines.

Run it under build/run, which puts the modules and the `fpgaecc` command on their paths.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from report import ROOT, ReportError, process
from report.offload import hardware_jobs
from report.projection import BASELINES, FAMILIES, Family, Row

# Each algorithm of `openssl speed`, with the operations of `fpgaecc bench` that it times.
ALGORITHMS = {
    "rsa2048": ("rsa2048-sign", "rsa2048-verify"),
    "ecdhp256": ("ecdhp256",),
    "ecdsap256": ("ecdsap256-sign", "ecdsap256-verify"),
    "ecdhp384": ("ecdhp384",),
}

# What `openssl speed` says about itself on every run. Once is enough.
BANNER = ("version:", "built on:", "options:", "compiler:", "CPUINFO:", "You have chosen")


def openssl_speed(algorithm: str, seconds: int, show_banner: bool) -> None:
    """Time one algorithm. Each has its own process, so that its counters are its own."""
    command = f"openssl speed -elapsed -engine fpgaecc -seconds {seconds} {algorithm}"
    if not Path(os.environ.get("OPENSSL_ENGINES", ""), "fpgaecc.so").exists():
        # This OpenSSL has no engine headers, so only the provider was built.
        command = f"fpgaecc run -- {command.replace('-engine fpgaecc ', '')}"
    print(f"\n$ FPGAECC_STRICT=1 {command}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder, "stats.json")
        stats.touch()
        environment = {**os.environ, "FPGAECC_STRICT": "1", "FPGAECC_STATS": str(stats)}
        # `openssl speed` exits with 0 after a failed operation, but prints its error queue.
        complained = False
        with subprocess.Popen(
            command.split(),
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as openssl:
            for line in openssl.stdout or ():
                complained |= ":error:" in line
                if show_banner or not line.startswith(BANNER):
                    print(line, end="", flush=True)
        if openssl.returncode != 0 or complained:
            raise ReportError(f"`{command}` failed")
        hardware = hardware_jobs(algorithm, stats.read_text())
    print(f"Counters: {hardware} operations on the device, none fell back to software.")


def bench(ops: Sequence[str]) -> list[Row]:
    command = ["fpgaecc", "bench", "--json", *ops]
    print(f"\n$ {' '.join(command)}", flush=True)
    rows: list[Row] = json.loads(process.run(*command))
    return rows


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Align the first column to the left and the figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        cells = (figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=True))
        yield "  " + "   ".join([name.ljust(widths[0]), *cells])


def projection(family: Family, measured: Sequence[Row]) -> Iterator[str]:
    processor = f"{family.cores} x {family.cpu}"
    rows = [["operation", "one job", "saturated", processor, "one job/ARM", "saturated/ARM"]]
    for row in measured:
        baseline = family.baselines[row["op"]]
        arm = baseline.per_core * family.cores
        mark = "~" if baseline.estimate else ""
        rates = family.rates(row).one_job, family.rates(row).saturated
        rows.append(
            [
                row["op"],
                *(f"{rate:,.0f}" for rate in rates),
                f"{mark}{arm:,.0f}",
                *(f"{mark}{rate / arm:.2f}x" for rate in rates),
            ]
        )
    yield (
        f"Projected operations per second: {family.name} at an assumed {family.assumed_mhz} MHz, "
        f"ARM at {family.cpu_mhz:,} MHz"
    )
    yield from table(rows)


def report(device: str, measured: Sequence[Row]) -> Iterator[str]:
    yield f"Measured cycles per operation, from the counters of {device}"
    yield from table(
        [["operation", "latency", "saturated"]]
        + [[r["op"], f"{r['latency_cycles']:,}", f"{r['saturated_cycles']:,}"] for r in measured]
    )
    for family in FAMILIES:
        yield ""
        yield from projection(family, measured)
    yield ""
    yield "Latency is one job alone; saturated is the cycles per job with every slot busy."
    yield "A projection counts the device's cycles and the bus. It excludes the host's work."
    yield "The ARM figures count every core. They are OpenSSL runs on other chips with the same"
    yield "cores, scaled by clock, and ~ marks an estimate."
    yield f"Sources: {BASELINES.relative_to(ROOT)}."


def run(algorithms: Sequence[str], seconds: int) -> None:
    device = os.environ.get("FPGAECC_DEVICE") or "/dev/fpgaecc0"
    for index, algorithm in enumerate(algorithms):
        openssl_speed(algorithm, seconds, show_banner=index == 0)
    if device.partition(":")[0] == "sim":
        print(
            "\nThe device is simulated. The wall-clock figures above are the simulator's speed on\n"
            "this computer, not an FPGA's. The cycle counts below are exact."
        )
    measured = bench([op for algorithm in algorithms for op in ALGORITHMS[algorithm]])
    print("", *report(device, measured), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="*", help="default: " + " ".join(ALGORITHMS))
    parser.add_argument("--seconds", type=int, default=2, help="for each timing; default: 2")
    args = parser.parse_args()
    if unknown := set(args.algorithms) - ALGORITHMS.keys():
        parser.error(f"no such algorithm: {', '.join(sorted(unknown))}")
    if args.seconds < 1:
        parser.error("--seconds must be at least 1")
    try:
        run(args.algorithms or list(ALGORITHMS), args.seconds)
    except (ReportError, OSError) as error:
        sys.exit(f"speed: {error}")
