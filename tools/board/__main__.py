# SPDX-License-Identifier: MIT
"""Put the guest together in a temporary folder, and boot it."""

import os
import shlex
import shutil
import signal
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path

from board import devicetree, initramfs, kernel, machine, modules, software, userland
from board.host import BoardError, run
from board.options import FAILED, TIMED_OUT, parse
from board.targets import ARCHES, SERIES


def guest_settings(options: Namespace) -> str:
    """The shell fragment that tells guest/init what to do."""
    merged = os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    settings = {
        "now": str(int(time.time())),
        "fault": " ".join(options.fault or ["none"]),
        "load": "false" if options.no_load else "true",
        "streams": "merged" if merged else "apart",
    }
    lines = [f"{name}={shlex.quote(value)}" for name, value in settings.items()]
    return "\n".join([*lines, f"set -- {shlex.join(options.command)}", ""])


def write_root(options: Namespace, linux: kernel.Kernel, folder: Path) -> None:
    arch, ours = linux.arch, folder / "root"
    debian = userland.fetch(arch)
    software.install_guest_tools(options.build, arch, ours)
    software.install_product(options.build, arch, debian, ours)
    software.install_programs(options.program, arch, debian, ours)
    modules.install(options.build, linux, options.module, ours)

    for name in ("lib", "root", "etc"):
        (ours / name).mkdir(exist_ok=True)
    for name, library in userland.c_library(arch).items():
        shutil.copy(library, ours / "lib" / name)
    for path in options.file:
        copy = ours / "root" / Path(os.path.normpath(path)).name
        run("cp", "--recursive", "--no-target-directory", "-H", path, copy)
    (ours / "etc/board").write_text(guest_settings(options), errors="surrogateescape")
    # Whatever the host's umask, the guest's other users can run what root can.
    run("chmod", "--recursive", "u+w,go+rX", ours)

    packages = [userland.fetch_package(arch, name) for name in options.package]
    initramfs.write([debian.root, *packages, ours], folder / machine.INITRAMFS)


def boot(options: Namespace, folder: Path) -> int:
    arch = ARCHES[options.arch]
    fabric = devicetree.Fabric(options.devices, options.clock, not options.no_interrupt)
    linux = kernel.fetch(arch, SERIES[options.kernel])
    devicetree.write(arch, fabric, options.tree, folder / machine.TREE)
    write_root(options, linux, folder)
    software.qemu_device(options.build, folder / machine.DEVICE)
    simulator = options.simulator or software.simulator(options.build, options.config)

    board = machine.Machine(
        linux, fabric, simulator.absolute(), folder, options.append, options.count_instructions
    )
    try:
        return board.run(not options.command, options.timeout, options.allow_warnings)
    finally:
        if options.log:
            options.log.write_text(board.log())


def main() -> int:
    options = parse(sys.argv[1:])
    # An exception, unlike the default action, ends QEMU and removes the folder.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        if options.log:
            options.log.write_text("")
        with tempfile.TemporaryDirectory(prefix="fpgaecc-board-") as folder:
            return boot(options, Path(folder))
    except (BoardError, OSError) as error:
        print(f"board: {error}", file=sys.stderr)
        return TIMED_OUT if isinstance(error, machine.TimedOutError) else FAILED
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
