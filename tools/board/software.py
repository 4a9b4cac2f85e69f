# SPDX-License-Identifier: MIT
"""Build what runs outside the kernel. Results are copied out while their folder is locked."""

import fcntl
import shutil
from collections.abc import Sequence
from pathlib import Path

from board.host import HERE, ROOT, locked, run, say
from board.targets import Arch
from board.userland import Userland

C_FLAGS = ("-std=gnu11", "-O2", "-Wall", "-Wextra", "-pthread")
BOARD_HEADERS = (
    *HERE.rglob("*.h"),
    ROOT / "hw/sim/fpgaecc_sim.h",
    ROOT / "core/fpgaecc_regs.h",
)
PROGRAM_INCLUDES = ("lib/include", "core", "core/uapi", "hw/sim")


def work_folder(build: Path) -> Path:
    return build / "virtual-board"


def simulator(build: Path, config: str) -> Path:
    """Bring a simulator up to date. A link to one that was built elsewhere is taken as it is."""
    library = build / "lib/fpgaecc" / f"libfpgaecc-sim-{config}.so"
    if not library.exists():
        say(f"building the simulator of {config}")
    if not library.is_symlink():
        with (build / "simulators.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            run("cmake", "--build", build, "--target", f"sim-{config}")
    return library


def compile_own(compiler: str, source: Path, folder: Path, target: Path, *flags: str) -> None:
    """Compile one of the board's C files in `folder`, unless that is up to date, to `target`."""
    with locked(folder):
        built = folder / target.name
        changed = max(path.stat().st_mtime for path in (source, *BOARD_HEADERS))
        if not built.exists() or built.stat().st_mtime < changed:
            includes = [f"-I{header.parent}" for header in BOARD_HEADERS]
            run(compiler, *C_FLAGS, *includes, source, *flags, "-o", built)
        shutil.copy(built, target)


def qemu_device(build: Path, target: Path) -> None:
    folder = work_folder(build) / "qemu"
    compile_own("cc", HERE / "qemu_device.c", folder, target, "-shared", "-fPIC", "-ldl")


def install_guest_tools(build: Path, arch: Arch, root: Path) -> None:
    folder = work_folder(build) / f"tools-{arch.name}"
    (root / "usr/bin").mkdir(parents=True, exist_ok=True)
    for source in HERE.glob("guest/*.c"):
        compile_own(arch.gcc, source, folder, root / "usr/bin" / source.stem)
    shutil.copy(HERE / "guest/board-load", root / "usr/bin")
    shutil.copy(HERE / "guest/init", root)


def install_product(build: Path, arch: Arch, userland: Userland, root: Path) -> None:
    """Cross-build the library, the CLI and the engine, and install them under `root`."""
    settings = {
        "CMAKE_SYSTEM_NAME": "Linux",
        "CMAKE_SYSTEM_PROCESSOR": arch.triplet.split("-")[0],
        "CMAKE_C_COMPILER": arch.gcc,
        "CMAKE_C_COMPILER_LAUNCHER": "ccache",
        "CMAKE_C_FLAGS": f"-isystem {userland.include_folders[1]}",
        # Without -g, since the guest gets stripped files.
        "CMAKE_C_FLAGS_RELWITHDEBINFO": "-O2 -DNDEBUG",
        "CMAKE_INSTALL_PREFIX": "/usr",
        "CMAKE_INSTALL_LIBDIR": f"lib/{arch.triplet}",
        "CMAKE_INCLUDE_PATH": userland.include_folders[0],
        "CMAKE_LIBRARY_PATH": userland.libcrypto.parent,
        "FPGAECC_SIMULATORS": "OFF",
        "OPENSSL_INCLUDE_DIR": userland.include_folders[0],
        "OPENSSL_CRYPTO_LIBRARY": userland.libcrypto,
    }
    options = [f"-D{name}={value}" for name, value in settings.items()]
    with locked(work_folder(build) / f"software-{arch.name}") as folder:
        configured = folder / "options"
        if not configured.exists() or configured.read_text() != str(options):
            say(f"building the software for {arch.name}")
            run("cmake", "--fresh", "-S", ROOT, "-B", folder, "-G", "Ninja", *options)
            configured.write_text(str(options))
        run("cmake", "--build", folder)
        run("cmake", "-E", "env", f"DESTDIR={root}", "cmake", "--install", folder, "--strip")


def install_programs(sources: Sequence[Path], arch: Arch, userland: Userland, root: Path) -> None:
    """Compile the user's C files against OpenSSL and the library that is under `root`."""
    includes = [f"-I{ROOT / folder}" for folder in PROGRAM_INCLUDES]
    includes += [f"-I{HERE}", f"-I{HERE}/guest"]
    includes += [f"-isystem{folder}" for folder in userland.include_folders]
    libraries = ["-Wl,--as-needed", f"-L{root}/usr/lib/{arch.triplet}", "-lfpgaecc"]
    libraries += [str(userland.libcrypto.with_name("libssl.so.3")), str(userland.libcrypto)]
    libraries += [f"-Wl,-rpath-link={userland.libcrypto.parent}"]
    for source in sources:
        run(arch.gcc, *C_FLAGS, *includes, source, *libraries, "-o", root / "usr/bin" / source.stem)
