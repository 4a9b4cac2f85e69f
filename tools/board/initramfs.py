# SPDX-License-Identifier: MIT
"""Write the archive that the kernel unpacks as its root."""

from collections.abc import Iterable
from pathlib import Path

from board.host import run, tool


def write(layers: Iterable[Path], target: Path) -> None:
    """Everything belongs to root. A file of a later folder replaces one of an earlier folder."""
    # The kernel unpacks archives that follow one another.
    script = 'find . -print0 | "$1" --create --null --format=newc --owner=0:0 --quiet >>"$2"'
    for layer in layers:
        run("sh", "-c", script, "sh", tool("cpio"), target, cwd=layer)
