# SPDX-License-Identifier: MIT
"""Boots are slow, so each runs a script of many named sections, and tests read those."""

import fcntl
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from kernel_crypto.curve_cases import kernel_name
from support.board import DEBUG_KERNEL, boot

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Kernel:
    """One of the board's kernels, and what its configuration has."""

    series: str
    arch: str
    ecdsa: tuple[str, ...]
    """The curves of its generic ECDSA."""
    sig: bool = False
    curve25519: bool = True
    ffdhe: bool = False

    def __str__(self):
        return f"{self.series}-{self.arch}"


GENERIC_PRIORITY = 100
ECDH_CURVES = ("P-192", "P-256", "P-384")
KERNELS = (
    Kernel("6.12", "arm64", (*ECDH_CURVES, "P-521"), ffdhe=True),
    Kernel("7.3", "arm64", (*ECDH_CURVES, "P-521"), sig=True, curve25519=False, ffdhe=True),
    Kernel("6.1", "arm64", ()),
    Kernel("6.1", "armhf", ()),
    Kernel(DEBUG_KERNEL, "arm64", (*ECDH_CURVES, "P-521"), ffdhe=True),
)
KERNEL = {str(kernel): kernel for kernel in KERNELS}


class Guest:
    """A script in the making. It can call the functions of functions.sh."""

    def __init__(self, folder):
        self.files = folder / "files"
        self.files.mkdir()
        self.script = [". ./functions.sh", "cd files"]

    def section(self, name, commands):
        self.script += [f"section '{name}'", commands]

    def write_steps(self, name, steps):
        (self.files / name).write_text(steps.text())

    def compare(self, name, steps):
        self.write_steps(name, steps)
        self.section(name, f"compare {name}")

    def run(self, kernel, **options):
        """Returns each section's output. The driver is left for the script to load."""
        run = boot(
            "\n".join(self.script),
            kernel=kernel.series,
            arch=kernel.arch,
            modules=[HERE / "compare"],
            files=[self.files, HERE / "functions.sh"],
            load=False,
            timeout=1800,
            **options,
        )
        assert run.status == 0, f"{run.output[-2000:]}\n{run.log[-4000:]}"
        sections = split_sections(run.output, r"^== (.*)\n")
        logs = split_sections(run.log, r"^.*section: (.*?)\r?\n")
        return sections | {f"log of {name}": text for name, text in logs.items()}


def split_sections(text, heading):
    parts = re.split(heading, text, flags=re.MULTILINE)
    return dict(zip(["boot", *parts[1::2]], parts[::2], strict=True))


def once(tmp_path_factory, name, run):
    """Call run(folder) in only one of pytest-xdist's workers, and share its sections."""
    base = tmp_path_factory.getbasetemp()
    path = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / f"{name}.json"
    with path.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if not path.stat().st_size:
            json.dump(run(tmp_path_factory.mktemp(name)), file)
        file.seek(0)
        return json.load(file)


def names(kind, curves):
    return {kernel_name(kind, curve) for curve in curves}


def our_algorithms(proc_crypto):
    """This driver's entries of /proc/crypto, by name."""
    entries = [
        dict(re.findall(r"^(\w+) *: (.*)$", entry, re.MULTILINE))
        for entry in proc_crypto.split("\n\n")
    ]
    return {e["name"]: e for e in entries if e.get("driver", "").endswith("-fpgaecc")}
