# SPDX-License-Identifier: MIT
"""Simulators with some C of the tests' own linked in front of them."""

import subprocess
from pathlib import Path

from support.paths import ROOT, sim_library

ALL_ONES = 0xFFFFFFFF
WRAPPED = "libfpgaecc-sim-wrapped.so"


def wrapped(source: Path, folder: Path, config: str = "prime") -> dict[str, str | Path]:
    """Build `source` in front of `config`'s simulator. Returns the environment to use it."""
    real = sim_library(config)
    command = ["cc", "-shared", "-fPIC", f"-I{ROOT / 'hw/sim'}", f"-I{ROOT / 'core'}"]
    command += ["-o", folder / WRAPPED, source]
    subprocess.run([*command, "-Wl,--no-as-needed", real, f"-Wl,-rpath,{real.parent}"], check=True)
    return {"FPGAECC_SIM_DIR": folder, "FPGAECC_DEVICE": "sim:wrapped"}


def faulty(folder: Path):
    """Gives a function for the environment in which one register reads with bits changed."""
    variables = wrapped(ROOT / "tests/lib/faulty_sim.c", folder)
    return lambda offset, keep, flip: {**variables, "FAULT": f"{ALL_ONES} {offset} {keep} {flip}"}
