# SPDX-License-Identifier: MIT
"""Debian's kernel source, for its scripts and device trees, and to build kernels from."""

import shutil
from pathlib import Path

from board.archive import Archive, host_arch
from board.host import cached, run


def fetch(series: str = "6.1") -> Path:
    """The top of the unpacked tree. It is shared, so build elsewhere and change nothing."""
    package = f"linux-source-{series}"

    def fill(folder: Path) -> None:
        Archive("bookworm", host_arch()).unpack(folder, package)
        run("tar", "-xf", f"usr/src/{package}.tar.xz", "--no-same-owner", cwd=folder)
        shutil.rmtree(folder / "usr")

    return cached(package, fill) / package
