# SPDX-License-Identifier: MIT
"""Takes the measurements: runs bench and software OpenSSL, and picks up the synthesis reports."""

import json
import os
import platform
import re
from collections.abc import Iterable
from pathlib import Path

import configs
from report import ReportError, area, process
from report.projection import Row

from .plan import Run
from .store import Store


def bench(run: Run, build: Path) -> list[Row]:
    rows: list[Row] = json.loads(process.run(build / "run", *run.command()))
    return rows


def software_rates(algorithm: str, output: str) -> dict[str, float]:
    """Reads what `openssl speed -mr` printed for one algorithm."""
    found = re.search(r"^\+F\d:\d+:\d+:(?:Ed25519:)?([\d.]+):([\d.]+)", output, re.MULTILINE)
    if not found:
        raise ReportError(f"`openssl speed` gave no figure for {algorithm}")
    if algorithm.startswith("ecdh"):
        return {algorithm: round(float(found[1]))}
    return {
        f"{algorithm}-{op}": round(float(found[n])) for n, op in enumerate(("sign", "verify"), 1)
    }


def software(ops: Iterable[str]) -> Row:
    """Times one core by its user time. No configuration file is read, so nothing is offloaded."""
    rates: dict[str, float] = {}
    for algorithm in dict.fromkeys(op.partition("-")[0] for op in ops):
        command = ["openssl", "speed", "-mr", "-seconds", "1", algorithm]
        rates |= software_rates(algorithm, process.run(*command, OPENSSL_CONF=os.devnull))
    cpu = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "openssl": " ".join(process.run("openssl", "version").split()[:2]),
        "cpu": cpu[1] if cpu else platform.machine(),
        "rates": rates,
    }


def take_reports(store: Store, build: Path) -> None:
    """Takes what the area reports have left, but never an old design for today's."""
    for reports, suffix in ((store.area, ""), (store.ultrascale_area, ".ultrascale")):
        for name in configs.names():
            stored, found = reports.get(name, {}), area.last_report(name + suffix, build / "area")
            if stored or found:
                today = area.digest(area.whole_device(name, build, uram=bool(suffix)))
                if found and (found["design"] == today or stored.get("design") != today):
                    stored = found
                reports[name] = stored | {"current": stored.get("design") == today}
