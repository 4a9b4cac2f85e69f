# SPDX-License-Identifier: MIT
"""A small kernel with the detectors of debug.config, built from Debian's source."""

import shutil
from pathlib import Path

from board import source
from board.host import HERE, BoardError, cache_root, locked, run, say
from board.targets import Arch, Series

CONFIG = HERE / "debug.config"


def settings(config: str) -> set[str]:
    return {line for line in config.splitlines() if line.startswith(("CONFIG_", "# CONFIG_"))}


def check_config(wanted: str, result: str) -> None:
    """Kconfig silently drops a setting whose dependencies are not met."""
    if dropped := sorted(settings(wanted) - settings(result)):
        raise BoardError(f"the debug kernel cannot have: {', '.join(dropped)}")


def build(folder: Path, arch: Arch, linux: Path) -> None:
    """Leaves the files that kernel.py expects of a cache entry. Compiles only what has changed."""
    objects, modules = folder / "objects", folder / "modules"
    options = ("-s", "-j2", "-C", str(linux), f"O={objects}", *arch.kbuild_variables)
    run("make", *options, f"KCONFIG_ALLCONFIG={CONFIG}", "allnoconfig")
    check_config(CONFIG.read_text(), (objects / ".config").read_text())
    run("make", *options, "Image", "modules")

    shutil.copy(objects / f"arch/{arch.linux}/boot/Image", folder / "vmlinuz")
    modules.mkdir(exist_ok=True)
    for name in ("modules.builtin", "modules.builtin.modinfo", "modules.order"):
        shutil.copy(objects / name, modules)
    (folder / "release").write_text((objects / "include/config/kernel.release").read_text().strip())


def fetch(arch: Arch, series: Series) -> Path:
    """The cache's folder for this kernel, brought up to date with debug.config."""
    linux = source.fetch(series.version)
    with locked(cache_root() / f"linux-{series.name}-{arch.name}") as folder:
        unpacked = linux.with_name("complete").stat().st_mtime_ns
        state = "\n".join([f"{linux} {unpacked}", *sorted(settings(CONFIG.read_text()))])
        stamp = folder / "built-from"
        if not stamp.exists() or stamp.read_text() != state:
            say(f"building Linux {series.name} in {folder}, which takes several minutes")
            stamp.unlink(missing_ok=True)
            build(folder, arch, linux)
            stamp.write_text(state)
    return folder
