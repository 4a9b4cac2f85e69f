# SPDX-License-Identifier: MIT
"""Debian's kernels: an image, the generic crypto modules, and headers to build against."""

import lzma
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from board import debug_kernel
from board.archive import Archive, host_arch
from board.host import BoardError, cached, tool
from board.targets import Arch, Series

# Of Debian's thousands of modules, the folders that the guest gets.
MODULE_FOLDERS = ("crypto", "lib/crypto")


@dataclass(frozen=True)
class Kernel:
    arch: Arch
    release: str
    image: Path
    modules: Path
    """What goes in /lib/modules/RELEASE, before depmod."""
    headers: Path
    debug: bool


def fetch(arch: Arch, series: Series) -> Kernel:
    if series.debug:
        folder = debug_kernel.fetch(arch, series)
    else:
        folder = cached(f"linux-{series.name}-{arch.name}", lambda empty: fill(empty, arch, series))
    release = (folder / "release").read_text()
    headers = folder / ("objects" if series.debug else f"usr/src/linux-headers-{release}")
    return Kernel(arch, release, folder / "vmlinuz", folder / "modules", headers, series.debug)


def fill(folder: Path, arch: Arch, series: Series) -> None:
    archive = Archive(series.suite, arch.name)
    names = set(archive.query("pkgnames", "linux-").split())
    release = newest_release(names, arch, series)
    (folder / "release").write_text(release)
    fetch_image(folder, archive, names, release)
    fetch_headers(folder, archive, arch, series, release)


def newest_release(names: set[str], arch: Arch, series: Series) -> str:
    """Exact versions leave the archive, and meta-packages move on to the next series."""
    pattern = rf"linux-headers-({re.escape(series.name)}(\.\d+)?(-\d+|\+deb\d+)-{arch.flavour})"
    releases = [match[1] for name in names if (match := re.fullmatch(pattern, name))]
    if not releases:
        raise BoardError(f"Debian {series.suite} has no Linux {series.name} for {arch.name}")
    return max(releases, key=lambda release: [int(part) for part in re.findall(r"\d+", release)])


def fetch_image(folder: Path, archive: Archive, names: set[str], release: str) -> None:
    # Signed images, where they exist, come out later than the headers.
    if f"linux-modules-{release}" in names:
        packages = [f"linux-{part}-{release}" for part in ("base", "binary-unsigned", "modules")]
    elif f"linux-image-{release}-unsigned" in names:
        packages = [f"linux-image-{release}-unsigned"]
    else:
        packages = [f"linux-image-{release}"]
    unpacked = folder / "unpacked"
    archive.unpack(unpacked, *packages)

    installed = next(unpacked.glob(f"**/lib/modules/{release}"))
    next(path for path in unpacked.rglob("vmlinuz*") if path.is_file()).rename(folder / "vmlinuz")
    modules = folder / "modules"
    for name in MODULE_FOLDERS:
        shutil.copytree(installed / "kernel" / name, modules / "kernel" / name)
    for name in ("modules.builtin", "modules.builtin.modinfo", "modules.order"):
        shutil.copy(installed / name, modules)
    # Once here, rather than under emulation at every boot.
    for packed in list(modules.rglob("*.ko.xz")):
        packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
        packed.unlink()
    shutil.rmtree(unpacked)


def fetch_headers(folder: Path, archive: Archive, arch: Arch, series: Series, release: str) -> None:
    headers = f"linux-headers-{release}"
    needed = archive.dependencies(headers)
    common = next(name for name in needed if name.endswith("-common"))
    kbuild = next(name for name in needed if name.startswith("linux-kbuild-"))
    archive.unpack(folder, headers, common)
    makefile = folder / "usr/src" / headers / "Makefile"
    makefile.write_text(makefile.read_text().replace("/usr/src/", f"{folder}/usr/src/"))

    native = Archive(series.suite, host_arch())
    native.unpack(folder, kbuild)
    if series.suite not in ("bullseye", "bookworm"):
        native.unpack(folder / "libc", "libc6")
        run_with_libc(folder / "usr/lib" / kbuild, folder / "libc")
    if arch.name == "armhf":
        archive.unpack(folder / "target", kbuild, "libc6")
        emulate_modpost(folder / "target", folder, Path("usr/lib", kbuild, "scripts/mod"))


def emulate_modpost(target: Path, host: Path, scripts: Path) -> None:
    """A 64-bit Debian's modpost has its own structure sizes, and refuses 32-bit device tables."""
    real = target / scripts / "modpost.real-lsb-32"
    command = shlex.join([tool("qemu-arm"), "-L", str(target), str(real)])
    (host / scripts / "modpost").write_text(f'#!/bin/sh\nexec {command} "$@"\n')


def run_with_libc(programs: Path, libc: Path) -> None:
    """Wrap the programs of a Debian that may be newer than the host, to use its C library."""
    libraries = next(libc.rglob("libc.so.6")).parent
    loader = next(libraries.glob("ld*.so.*"))
    start = shlex.join([str(loader), "--library-path", str(libraries)])
    for path in list(programs.rglob("*")):
        if path.is_file() and not path.is_symlink() and path.read_bytes().startswith(b"\x7fELF"):
            real = path.rename(path.with_name(f"{path.name}.elf"))
            path.write_text(f'#!/bin/sh\nexec {start} --argv0 "$0" {shlex.quote(str(real))} "$@"\n')
            path.chmod(0o755)
