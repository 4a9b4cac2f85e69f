# SPDX-License-Identifier: MIT
"""Run a shell script on the virtual board, through `build/board`."""

import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from support.paths import BUILD

# The statuses that are the board's own and not the script's.
TIMED_OUT = 124
FAILED = 125

# It has KASAN, UBSAN, lockdep and kmemleak. Building it takes minutes, so only slow tests use it.
DEBUG_KERNEL = "6.12-debug"


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    """The script's standard output and error, then the board's complaint if it has one."""
    log: str
    """The kernel's messages, from boot to power-off."""


def boot(
    script: str,
    kernel: str | None = None,
    arch: str = "arm64",
    programs: Iterable[Path] = (),
    modules: Iterable[Path] = (),
    files: Iterable[Path] = (),
    load: bool = True,
    interrupt: bool = True,
    devices: int = 1,
    fault: str | None = None,
    timeout: float = 300,
    allow_warnings: bool = False,
    config: str = "pynq-z2",
    clock: int | None = None,
    trees: Iterable[Path] = (),
    self_tests: bool = False,
    extra: Iterable[str] = (),
) -> Run:
    """Boot, run `script` as root with BusyBox's `sh -e` in /root, and power off.

    The guest has `fpgaecc`, `openssl` with the engine, `keyctl`, kmod's `modprobe` and the
    kernel's generic crypto modules. The devices are /sys/bus/platform/devices/*.fpgaecc.

    programs   C files. Each is linked with libfpgaecc and libcrypto, and is on the PATH under its
               stem. It may include headers from its own folder, lib/include, core, core/uapi
               and hw/sim.
    modules    Folders with a Kbuild file. Their modules are there for `modprobe`, not loaded.
    files      Files or folders, copied to /root under their own names.
    load       False leaves fpgaecc.ko and the generic modules for the script to load: all of
               them with `board-load`, or one by one with `modprobe`.
    interrupt  False leaves the interrupt out of the device's node.
    fault      The arguments of a `board-fault` to run before the module is loaded.
    timeout    Seconds on the host, building apart. Past it the status is TIMED_OUT.
    clock      The device's clock in Hz; by default 10 MHz. The guest's time waits for the
               simulator, so the device keeps that rate however loaded the host is.
    trees      Device tree source to append to the board's, whose labels are fpgaecc0 to fpgaecc3,
               pl_clock and gic; .dtbo files to apply before the boot; or a whole .dtb.
    self_tests True has the kernel test each algorithm as it is registered, which takes long.
    extra      More options for build/board.

    An oops, a panic or a WARN makes the status FAILED. A failed crypto self-test is a WARN:
    pass `allow_warnings` if you expect one. Nothing allows a report of DEBUG_KERNEL's detectors.

    The script switches faults with `board-fault`: see docs/reference/virtual-board.md.
    """
    options = ["--arch", arch, "--config", config, *extra]
    options += ["--kernel", kernel] if kernel else []
    options += ["--devices", str(devices), "--timeout", str(timeout)]
    options += [f"--program={path}" for path in programs]
    options += [f"--module={path}" for path in modules]
    options += [f"--file={path}" for path in files]
    options += [f"--tree={path}" for path in trees]
    options += [f"--fault={fault}"] if fault else []
    options += [f"--clock={clock}"] if clock else []
    options += [] if self_tests else ["--no-self-tests"]
    options += [] if load else ["--no-load"]
    options += [] if interrupt else ["--no-interrupt"]
    options += ["--allow-warnings"] if allow_warnings else []

    with tempfile.NamedTemporaryFile("r", errors="replace") as log:
        result = subprocess.run(
            [BUILD / "board", *options, "--log", log.name, "--", "sh", "-ec", script],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        return Run(result.returncode, result.stdout, log.read())
