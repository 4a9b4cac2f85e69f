# SPDX-License-Identifier: MIT
"""Takes the measurements: runs bench and software OpenSSL, and picks up the synthesis reports."""

import json
import os
import platform
import re
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

import area_report
import configs

from .plan import Run
from .store import Row, Store

TIMEOUT_SECONDS = 3600


class FiguresError(Exception):
    """A measurement failed."""


def _output(command: Sequence[str | Path], **environment: str) -> str:
    shown = " ".join(map(str, command))
    try:
        result = subprocess.run(
            command,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise FiguresError(f"`{shown}` took more than {TIMEOUT_SECONDS} seconds") from error
    if result.returncode != 0:
        raise FiguresError(f"`{shown}` failed:\n{(result.stdout + result.stderr).strip()}")
    return result.stdout


def build_simulator(config: str, build: Path) -> None:
    """A symbolic link to one that was built elsewhere is taken as it is."""
    if not (build / "lib/fpgaecc" / f"libfpgaecc-sim-{config}.so").is_symlink():
        _output(["cmake", "--build", build, "--target", f"sim-{config}"])


def bench(run: Run, build: Path) -> list[Row]:
    rows: list[Row] = json.loads(_output([build / "run", *run.command()]))
    return rows


def software_rates(algorithm: str, output: str) -> dict[str, float]:
    """Reads what `openssl speed -mr` printed for one algorithm."""
    found = re.search(r"^\+F\d:\d+:\d+:([\d.]+):([\d.]+)", output, re.MULTILINE)
    if not found:
        raise FiguresError(f"`openssl speed` gave no figure for {algorithm}")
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
        rates |= software_rates(algorithm, _output(command, OPENSSL_CONF=os.devnull))
    cpu = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "openssl": " ".join(_output(["openssl", "version"]).split()[:2]),
        "cpu": cpu[1] if cpu else platform.machine(),
        "rates": rates,
    }


def take_reports(store: Store, build: Path) -> None:
    """Takes what `make area` and `make ecp5` have left, but never an old design for today's."""
    for name in configs.names():
        today = area_report.digest(area_report.whole_device(name))
        stored = store.area.get(name)
        found = area_report.last_report(name, build / "area")
        if found and (found["design"] == today or not stored or stored.get("design") != today):
            store.area[name] = stored = found
        if stored:
            stored["current"] = stored.get("design") == today
    if (routed := build / "ecp5.json").is_file():
        store.ecp5 = json.loads(routed.read_text(encoding="utf-8"))
