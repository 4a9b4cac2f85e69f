# SPDX-License-Identifier: MIT
"""Count this machine's instructions in each operation with callgrind, and keep the profiles.

A count has OpenSSL, the provider, the library and its code for each register access. It leaves out
the kernel, the simulator, and the library's polling: a job waits once, until its interrupt.
"""

import argparse
import ctypes
import os
import re
import socket
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from report import ROOT, ReportError
from report.instructions import workload
from report.instructions.workload import COUNTED, OPERATIONS
from report.offload import hardware_jobs
from report.process import run

# The messages of remote_sim.c.
_REQUEST, _REPLY = struct.Struct("III"), struct.Struct("iI")
_READ, _WRITE, _RUN_TO_INTERRUPT = range(3)
_LONGEST_WAIT_CYCLES = 1_000_000


def _serve(connection: socket.socket, simulator: Path) -> None:
    """Answer remote_sim.c from the real simulator, until the workload ends."""
    rtl = ctypes.CDLL(str(simulator))
    rtl.fpgaecc_sim_open.restype = ctypes.c_void_p
    sim = ctypes.c_void_p(rtl.fpgaecc_sim_open())
    while request := connection.recv(_REQUEST.size):
        call, offset, operand = _REQUEST.unpack(request)
        status, value = 0, ctypes.c_uint32(operand)
        if call == _READ:
            status = rtl.fpgaecc_sim_read(sim, offset, ctypes.byref(value))
        elif call == _WRITE:
            status = rtl.fpgaecc_sim_write(sim, offset, value)
        else:
            rtl.fpgaecc_sim_run(sim, ctypes.c_uint64(_LONGEST_WAIT_CYCLES))
            value.value = rtl.fpgaecc_sim_irq(sim)
        connection.send(_REPLY.pack(status, value.value))
    rtl.fpgaecc_sim_close(sim)


@dataclass(frozen=True)
class Callgrind:
    """Counts with the provider of `build` on `simulator`, and leaves its files in `folder`."""

    build: Path
    simulator: Path
    folder: Path

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        workload.write_keys(self.folder)
        remote = workload.SOURCE.with_name("remote_sim.c")
        for arguments in (
            [workload.SOURCE, "-DUNDER_CALLGRIND", "-o", "workload", "-lssl", "-lcrypto"],
            [remote, f"-I{ROOT}/hw/sim", "-shared", "-fPIC", "-o", "libfpgaecc-sim-remote.so"],
        ):
            run("cc", "-O2", "-g", *map(str, arguments), cwd=self.folder)

    def profile(self, name: str, offloaded: bool) -> Path:
        """The file for `callgrind_annotate`. It covers all the counted operations."""
        return self.folder / f"{name}.{'offloaded' if offloaded else 'software'}.out"

    def count(self, name: str, offloaded: bool) -> int:
        """The mean instructions of one of OPERATIONS. Offloaded, the device must do every job."""
        operation, profile = OPERATIONS[name], self.profile(name, offloaded)
        stats = self.folder / "stats.json"
        stats.write_text("")
        environment = {
            "PATH": os.environ["PATH"],
            "OPENSSL_CONF": f"{self.build}/openssl-provider.cnf" if offloaded else os.devnull,
            "FPGAECC_SYSTEM_CONF": os.devnull,
            "FPGAECC_DEVICE": "sim:remote",
            "FPGAECC_SIM_DIR": str(self.folder),
            "FPGAECC_STATS": str(stats),
        }
        command = [f"{self.build}/run", "valgrind", "--quiet", "--tool=callgrind"]
        command += ["--instr-atstart=no", "--toggle-collect=fpgaecc_sim_*", "--collect-atstart=yes"]
        command += [f"--callgrind-out-file={profile}", "./workload", *operation.command_line]

        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=theirs.fileno()
            )
        with process, ours:
            _serve(ours, self.simulator)
        if process.returncode != 0:
            raise ReportError(f"the workload {name} failed")
        if offloaded:
            hardware_jobs(name, stats.read_text(), operation.least_jobs)
        (total,) = re.findall(r"^totals: (\d+)$", profile.read_text(), re.MULTILINE)
        return round(int(total) / COUNTED)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make callgrind", description=__doc__)
    parser.add_argument("operations", nargs="*", help="default: " + " ".join(OPERATIONS))
    parser.add_argument("--build", type=Path, default=Path("build"), help="default: build")
    args = parser.parse_args()
    if unknown := set(args.operations) - OPERATIONS.keys():
        parser.error(f"no such operation: {', '.join(sorted(unknown))}")
    build = args.build.resolve()
    try:
        tool = Callgrind(build, build / "lib/fpgaecc/libfpgaecc-sim-prime.so", build / "callgrind")
        print(f"{'instructions':12}{'software':>12}{'offloaded':>12}")
        for name in args.operations or OPERATIONS:
            print(f"{name:12}{tool.count(name, False):12,}{tool.count(name, True):12,}", flush=True)
    except (ReportError, OSError) as error:
        sys.exit(f"callgrind: {error}")
    print(f"Profiles of {COUNTED} operations each, for callgrind_annotate: {tool.folder}/*.out")


if __name__ == "__main__":
    main()
