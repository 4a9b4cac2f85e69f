# SPDX-License-Identifier: MIT
"""The guest's programs that are not ours: Debian 12's BusyBox, OpenSSL, keyutils and kmod."""

import shutil
import zlib
from dataclasses import dataclass
from pathlib import Path

from board.archive import Archive
from board.host import cached, run
from board.targets import Arch

PACKAGES = (
    *("busybox", "openssl", "libssl3", "keyutils", "libkeyutils1"),
    *("kmod", "liblzma5", "libzstd1", "libfdt1", "libmd0"),
)
# The C library is the cross compiler's, and only installation scripts need the others.
LEFT_OUT = (
    *("libc6", "libgcc-s1", "dpkg", "tar", "debconf"),
    *("perl", "perl-base", "perl-modules-5.36", "libperl5.36"),
)
C_LIBRARIES = (
    *("libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"),
    *("libresolv.so.2", "libutil.so.1", "libgcc_s.so.1"),
)


@dataclass(frozen=True)
class Userland:
    root: Path
    include_folders: tuple[Path, Path]
    """Headers: the common ones, and the architecture's."""
    libcrypto: Path


def fetch(arch: Arch) -> Userland:
    def fill(folder: Path) -> None:
        archive = Archive("bookworm", arch.name)
        archive.unpack(folder / "root", *PACKAGES)
        shutil.rmtree(folder / "root/usr/share")
        archive.unpack(folder / "dev", "libssl-dev", "libfdt-dev", "libmd-dev")
        # For a linker that is given the folder to search.
        libraries = folder / "root/usr/lib" / arch.triplet
        (libraries / "libfdt.so").symlink_to("libfdt.so.1")
        (libraries / "libmd.so").symlink_to("libmd.so.0")

    folder = cached(f"userland-{arch.name}-{zlib.crc32(repr(PACKAGES).encode()):08x}", fill)
    include = folder / "dev/usr/include"
    libcrypto = folder / "root/usr/lib" / arch.triplet / "libcrypto.so.3"
    return Userland(folder / "root", (include, include / arch.triplet), libcrypto)


def fetch_package(arch: Arch, name: str) -> Path:
    """A root with this package and what it needs. No installation script is run."""

    def fill(folder: Path) -> None:
        archive = Archive("bookworm", arch.name)
        needed = archive.with_dependencies(name) - {*PACKAGES, *LEFT_OUT}
        archive.unpack(folder / "root", *needed | {name})

    return cached(f"package-{name}-{arch.name}", fill) / "root"


def c_library(arch: Arch) -> dict[str, Path]:
    """The cross compiler's C library by file name. Debian 12's may be too old for its output."""
    return {
        name: Path(run(arch.gcc, f"-print-file-name={name}").strip()).resolve()
        for name in (arch.loader, *C_LIBRARIES)
    }
