# SPDX-License-Identifier: MIT
"""Build kernel modules. Kbuild writes beside its sources, so it is given a tree of links."""

import hashlib
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from board.host import ROOT, BoardError, locked, run, say
from board.kernel import Kernel
from board.software import work_folder

DRIVER = ROOT / "driver"
# The driver includes these by a relative path.
SHARED_SOURCES = ROOT / "core"
# The file in a built folder that keeps what the compiler said.
WARNINGS = "warnings"
TOOLS_DIFFER = re.compile(r"^warning: .* differs from the one used to build .*\n.*\n.*\n", re.M)


def link_sources(source: Path, tree: Path) -> Path:
    """Mirror a folder in `tree`. Those of this project keep their places relative to each other."""
    if source.is_relative_to(ROOT):
        mirror = tree / source.relative_to(ROOT)
    else:
        mirror = tree / "external" / hashlib.sha256(bytes(source)).hexdigest()[:16]
    for link in list(mirror.rglob("*")):
        if link.is_symlink() and not link.exists():
            link.unlink()
    for path in source_files(source):
        link = mirror / path.relative_to(source)
        if not link.is_symlink():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(path)
    return mirror


def source_files(folder: Path) -> list[Path]:
    """Without what a build in the folder has left, which Kbuild would overwrite through a link."""
    products = (".o", ".ko", ".mod", ".mod.c", ".cmd", ".d", ".order", ".symvers")
    return sorted(
        path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(products)
    )


def kbuild(kernel: Kernel, folder: Path, *arguments: str) -> str:
    """Run the kernel's make on external modules, with its extra warnings. Returns them."""
    said = run(
        "make",
        *("-s", "-j2", "-C", kernel.headers, f"M={folder}"),
        *kernel.arch.kbuild_variables,
        "W=1",
        # Line numbers are enough for a trace, and much quicker to compile.
        "KCFLAGS=-g1",
        # These need pahole, and the compiler that Debian used.
        "CONFIG_DEBUG_INFO_BTF_MODULES=",
        "CONFIG_CC_HAS_MIN_FUNCTION_ALIGNMENT=",
        *arguments,
        "modules",
        merge=True,
    )
    return TOOLS_DIFFER.sub("", said)


def build_folder(kernel: Kernel, source: Path, tree: Path) -> Path:
    mirror = link_sources(source, tree)
    # Kbuild takes seconds to find that there is nothing to do.
    inputs = [path for folder in (source, DRIVER, SHARED_SOURCES) for path in source_files(folder)]
    inputs.append(kernel.headers / ".config")
    state = str([(path, path.stat().st_mtime_ns) for path in inputs])
    stamp = mirror / "built-from"
    if not stamp.exists() or stamp.read_text() != state:
        say(f"building {source} for Linux {kernel.release}")
        # Kbuild repeats a warning only if it compiles the file again.
        if (mirror / WARNINGS).exists() and (mirror / WARNINGS).read_text():
            for stale in mirror.rglob("*.o"):
                stale.unlink()
        (mirror / WARNINGS).write_text(kbuild(kernel, mirror))
        stamp.write_text(state)
    return mirror


@contextmanager
def built(build: Path, kernel: Kernel, extra: Sequence[Path] = ()) -> Iterator[list[Path]]:
    """Build the driver and `extra`. Gives their folders, locked."""
    with locked(work_folder(build) / f"modules-{kernel.release}") as tree:
        link_sources(SHARED_SOURCES, tree)
        yield [build_folder(kernel, source, tree) for source in (DRIVER, *extra)]


def install(build: Path, kernel: Kernel, extra: Sequence[Path], root: Path) -> None:
    """Put the generic modules, the driver and the `extra` ones under `root`, for modprobe."""
    installed = root / "lib/modules" / kernel.release
    shutil.copytree(kernel.modules, installed)
    (installed / "extra").mkdir()
    with built(build, kernel, extra) as folders:
        for folder in folders:
            names = (folder / "modules.order").read_text().split()
            if not names:
                raise BoardError(f"{folder.name} builds no module: its Kbuild file needs an obj-m")
            for name in names:
                shutil.copy((folder / name).with_suffix(".ko"), installed / "extra")
    run("depmod", "--basedir", root, kernel.release)
