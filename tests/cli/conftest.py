# SPDX-License-Identifier: MIT
"""A machine for the test: it has its own processes, /dev/log, /etc/systemd and /run."""

import contextlib
import json
import os
import socket
import subprocess
from pathlib import Path

import pytest

from lib.tool import TOOL
from support.paths import BUILD, sim_library

WATCHDOG_SECONDS = 300
SUBJECT = Path(__file__).with_name("subject.c")

SET_UP = """
mount -t tmpfs tmpfs "$1/dev"
for node in null full urandom; do
    touch "$1/dev/$node"
    mount --bind /dev/$node "$1/dev/$node"
done
ln -s "$1/log" "$1/dev/log"
mount --rbind "$1/dev" /dev
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /etc/systemd
echo ready
exec cat
"""


class Subject:
    """subject.c, running."""

    def __init__(self, process):
        self.process = process
        self.tell("pid")

    def tell(self, *lines):
        """Returns the number of the process that did the last line."""
        for line in lines:
            self.process.stdin.write(f"{line}\n".encode())
            self.process.stdin.flush()
            self.pid = int(self.process.stdout.readline())
        return self.pid


class Machine:
    def __init__(self, stack, folder, program):
        self.stack, self.folder, self.program = stack, folder, program
        (folder / "dev").mkdir()
        self.log = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        # The folder's own path may be too long for a socket's address.
        opened = os.open(folder, os.O_PATH)
        self.log.bind(f"/proc/self/fd/{opened}/log")
        os.close(opened)
        self.log.setblocking(False)
        unshare = ["unshare", "--map-root-user", "--pid", "--mount-proc", "--kill-child"]
        self.first = self.start([*unshare, "sh", "-ec", SET_UP, "sh", folder])
        assert self.first.stdout.readline() == b"ready\n"

    def start(self, command):
        pipe = subprocess.PIPE
        return self.stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe))

    def inside(self, *command, **variables):
        """The command line that runs a command on this machine."""
        spaces = {"user": "user", "mount": "mnt", "pid": "pid_for_children"}
        enter = [f"--{kind}=/proc/{self.first.pid}/ns/{name}" for kind, name in spaces.items()]
        variables = {"PATH": os.environ["PATH"], "FPGAECC_DEVICE": "sim:prime"} | variables
        settings = [f"{name}={value}" for name, value in variables.items()]
        environment = ["env", "-i", "-C", self.folder, *settings, BUILD / "run"]
        return ["nsenter", "--preserve-credentials", *enter, *environment, *map(str, command)]

    def run(self, *command, **variables):
        line = self.inside(*command, **variables)
        return subprocess.run(line, capture_output=True, text=True, timeout=WATCHDOG_SECONDS)

    def output(self, *command, **variables):
        result = self.run(*command, **variables)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def subject(self, *wrapper, **variables):
        """Starts subject.c, by default with the provider."""
        wrapper = wrapper or (TOOL, "run")
        return Subject(self.start(self.inside(*wrapper, self.program, **variables)))

    def stats(self):
        return json.loads(self.output(TOOL, "stats", "--json", "--interval=0.01"))

    def processes(self):
        return {process["pid"]: process for process in self.stats()["processes"]}

    def syslog(self):
        """The messages that have come since the last call."""
        messages = []
        with contextlib.suppress(BlockingIOError):
            while True:
                messages.append(self.log.recv(4096).decode())
        return messages


@pytest.fixture(scope="session")
def subject_program(tmp_path_factory):
    program = tmp_path_factory.mktemp("subject") / "subject"
    subprocess.run(["cc", SUBJECT, "-o", program, "-lcrypto", "-pthread"], check=True)
    return program


@pytest.fixture
def machine(tmp_path, subject_program):
    sim_library("prime")
    with contextlib.ExitStack() as stack:
        yield Machine(stack, tmp_path, subject_program)
