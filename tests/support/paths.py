# SPDX-License-Identifier: MIT
"""Where the tests find the sources and what was built from them."""

import fcntl
import functools
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FPGAECC_BUILD") or ROOT / "build").resolve()
SERVERS = ROOT / ".venv" / "servers"


def full_run() -> bool:
    """Whether tests that take a sample of their cases should run them all."""
    return os.environ.get("FPGAECC_FULL") == "1"


def sim_library(config: str) -> Path:
    """A configuration's simulator, built or brought up to date on first use.

    A symbolic link to one that was built elsewhere is taken as it is.
    """
    return _built(BUILD / "lib" / "fpgaecc", f"sim-{config}")


def probe_library(config: str) -> Path:
    """Likewise, the simulator whose state can be inspected."""
    return _built(BUILD / "probes", f"probe-{config}")


@functools.cache
def _built(folder: Path, target: str) -> Path:
    path = folder / f"libfpgaecc-{target}.so"
    if not path.is_symlink():
        with (BUILD / "simulators.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            subprocess.run(["cmake", "--build", BUILD, "--target", target], check=True)
    return path
