# SPDX-License-Identifier: MIT
"""Run QEMU on a prepared folder, and judge how the run ended."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from board.devicetree import Fabric
from board.host import BoardError, tool
from board.kernel import Kernel

# The files of a run's folder. QEMU runs there, so no path needs its option syntax's escapes.
DEVICE = "device.so"
TREE = "board.dtb"
INITRAMFS = "root.cpio"
LOG = "kernel.log"
STATUS = "status"

PARAMETERS = (
    *("oops=panic", "panic=-1"),
    # The rest only spare the emulator work.
    *("nokaslr", "norandmaps", "mitigations=off", "ipv6.disable=1"),
    "initcall_blacklist=init_encrypted,crypto_kdf108_init,"
    "bpf_tcp_ca_kfunc_init,bpf_dummy_struct_ops_init",
)

CRASH = re.compile(
    r"^\[[ \d.]+\] (Kernel panic|Internal error|Unable to handle|(\w+: )?BUG[: ])", re.M
)
# These are never allowed. Lockdep rules off its heading, which tells it from a WARN.
REPORT = re.compile(
    r"^\[[ \d.]+\] (BUG: KASAN|UBSAN: |=+\n.*\] WARNING: |INFO: trying to register non-static"
    r"|(kmemleak: )?unreferenced object|kmemleak: \d+ new suspected|OF: .*memory leak)",
    re.M,
)
# The last words of guest/init on the debug kernel.
SCANNED = "board: kmemleak has scanned, and lockdep is still on"
WARNING = re.compile(r"^\[[ \d.]+\] (-+\[ cut here \]|WARNING: )", re.M)
EXCERPT_LINES = 40


class TimedOutError(BoardError):
    pass


@dataclass(frozen=True)
class Machine:
    kernel: Kernel
    fabric: Fabric
    simulator: Path
    folder: Path
    parameters: Sequence[str]
    count_instructions: bool = False

    def command(self, interactive: bool) -> list[str]:
        arch = self.kernel.arch
        level = 5 if interactive else 7
        console = f"stdio,signal=off,mux=on,logfile={LOG}" if interactive else f"file,path={LOG}"
        parameters = [f"console={arch.console}", f"loglevel={level}", *PARAMETERS, *self.parameters]
        return [
            tool(arch.qemu),
            *arch.machine,
            *("-smp", "2", "-m", "512M", "-nic", "none", "-no-reboot"),
            # An instruction then takes 2 ns of the guest's time, and idle time is skipped.
            *(("-icount", "shift=1,sleep=off") if self.count_instructions else ()),
            *("-display", "none", "-monitor", "none"),
            *("-chardev", f"{console},id=console", "-serial", "chardev:console"),
            *("-kernel", str(self.kernel.image), "-dtb", TREE, "-initrd", INITRAMFS),
            *("-append", " ".join(parameters)),
        ]

    def run_qemu(
        self, interactive: bool, timeout: float | None
    ) -> subprocess.CompletedProcess[str]:
        """QEMU warns of every unused peripheral, so its standard error is not the guest's."""
        with os.fdopen(os.dup(sys.stderr.fileno()), "w") as guest_errors:
            environment = {
                **os.environ,
                "LD_PRELOAD": f"./{DEVICE}",
                "QEMU_AUDIO_DRV": "none",
                "BOARD_SIMULATOR": str(self.simulator),
                "BOARD_DEVICES": str(self.fabric.devices),
                "BOARD_CLOCK_HZ": str(self.fabric.clock_hz),
                "BOARD_STATUS_FILE": STATUS,
                "BOARD_ERROR_FD": str(guest_errors.fileno()),
            }
            return subprocess.run(
                self.command(interactive),
                cwd=self.folder,
                env=environment,
                stdin=None if interactive else subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[guest_errors.fileno()],
                text=True,
                errors="replace",
                timeout=timeout,
            )

    def run(self, interactive: bool, timeout: float | None, allow_warnings: bool) -> int:
        """Returns the exit status of the guest's command. Any other ending is a BoardError."""
        (self.folder / LOG).touch()
        try:
            qemu = self.run_qemu(interactive, timeout)
        except subprocess.TimeoutExpired:
            message = f"timed out after {timeout:g} s{ending(self.log())}"
            raise TimedOutError(message) from None

        log = self.log()
        check_log(log, allow_warnings)
        if qemu.returncode:
            said = [line for line in qemu.stderr.splitlines() if "has no peer" not in line]
            raise BoardError("\n".join([f"QEMU ended with status {qemu.returncode}", *said]))
        status = self.folder / STATUS
        if not status.exists():
            raise BoardError(f"the guest stopped before its command had ended{ending(log)}")
        if self.kernel.debug and SCANNED not in log:
            raise BoardError(f"kmemleak or lockdep was not on to the end{ending(log)}")
        return int(status.read_text())

    def log(self) -> str:
        return (self.folder / LOG).read_bytes().decode(errors="replace").replace("\r", "")


def ending(log: str) -> str:
    lines = log.splitlines()[-EXCERPT_LINES:]
    return "\n".join([". The kernel's log ends:", *lines]) if lines else ""


def check_log(log: str, allow_warnings: bool) -> None:
    """Raise a BoardError if the kernel crashed or warned, or one of its detectors spoke."""
    crash, report = CRASH.search(log), REPORT.search(log)
    if report and not (crash and crash.start() < report.start()):
        found, problem = report, "found a bug"
    elif crash:
        found, problem = crash, "crashed"
    elif not allow_warnings and (warning := WARNING.search(log)):
        found, problem = warning, "warned"
    else:
        return
    # The line before often says why.
    before, after = log[: found.start()].splitlines(), log[found.start() :].splitlines()
    raise BoardError("\n".join([f"the kernel {problem}:", *before[-3:], *after[:EXCERPT_LINES]]))
