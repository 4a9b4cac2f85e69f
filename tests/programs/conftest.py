# SPDX-License-Identifier: MIT
"""A host for Debian's programs, with processes and a loopback network of its own."""

import contextlib
import json
import os
import subprocess
import time

import pytest

from lib.tool import TOOL
from support.paths import BUILD, SERVERS, sim_library

WATCHDOG_SECONDS = 900
IS_ROOT = os.geteuid() == 0

SET_UP = """
ip link set lo up
mount -t overlay overlay -o "lowerdir=$1/usr:/usr" /usr
mount -t tmpfs tmpfs /run
printf '%s\\n' root:x:0:0::/:/bin/sh nobody:x:65534:65534::/:/bin/sh >/run/passwd
mount --bind /run/passwd /etc/passwd
echo ready
exec cat
"""
SEARCH_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


class Host:
    """Commands run in the test's folder, which has key.pem and cert.pem for localhost."""

    port = 4433
    # For a server that would otherwise change to a user which a user namespace does not have.
    unprivileged = ("unshare", "--map-user=65534", "--map-group=65534")

    def __init__(self, stack, folder):
        self.stack, self.folder = stack, folder
        spaces = ["--pid", "--mount-proc", "--net", *([] if IS_ROOT else ["--map-root-user"])]
        self.first = stack.enter_context(
            subprocess.Popen(
                ["unshare", *spaces, "--kill-child", "sh", "-ec", SET_UP, "sh", SERVERS.resolve()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={"PATH": SEARCH_PATH},
            )
        )
        assert self.first.stdout.readline() == b"ready\n", "run `tools/setup test`"
        key = ("-newkey", "ec", "-pkeyopt", "group:P-256", "-noenc", "-keyout", "key.pem")
        name = ("-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost")
        self.run("openssl", "req", "-x509", *key, *name, "-out", "cert.pem")

    def inside(self, command, variables):
        spaces = {"mount": "mnt", "net": "net", "pid": "pid_for_children"}
        spaces |= {} if IS_ROOT else {"user": "user"}
        enter = [f"--{kind}=/proc/{self.first.pid}/ns/{name}" for kind, name in spaces.items()]
        variables = {"PATH": SEARCH_PATH, "FPGAECC_DEVICE": "sim:prime"} | variables
        settings = [f"{name}={value}" for name, value in variables.items()]
        environment = ["env", "-i", "-C", self.folder, *settings, BUILD / "run"]
        return ["nsenter", "--preserve-credentials", *enter, *environment, *map(str, command)]

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def log(self):
        path = self.folder / "log"
        return path.read_text() if path.exists() else ""

    def run(self, *command, stdin="", **variables):
        result = subprocess.run(
            self.inside(command, variables),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=WATCHDOG_SECONDS,
        )
        assert result.returncode == 0, result.stdout + result.stderr + self.log()
        return result.stdout

    def start(self, *command, **variables):
        """Leaves a program running until the test ends."""
        with (self.folder / "log").open("a") as log:
            line = self.inside(command, variables)
            process = subprocess.Popen(line, stdin=subprocess.PIPE, stdout=log, stderr=log)
        self.stack.enter_context(process)
        self.stack.callback(self.first.stdin.close)
        return process

    def wait_until(self, condition, process):
        deadline = time.monotonic() + WATCHDOG_SECONDS
        while not condition():
            assert process.poll() in (None, 0) and time.monotonic() < deadline, self.log()
            time.sleep(0.05)

    def serve(self, *command, **variables):
        """Starts a server, and waits until it listens on the port."""
        process = self.start(*command, **variables)
        self.wait_until(lambda: self.run("ss", "-Hltun", f"sport = {self.port}"), process)

    def counts(self):
        """(hardware, fallback) of the processes that are running."""
        stats = json.loads(self.run(TOOL, "stats", "--json", "--interval=0.01"))
        return tuple(
            sum(each[key] for each in stats["processes"]) for key in ("hardware", "fallback")
        )

    def counted(self, *command, **variables):
        """Runs a program to its end. Gives its output, its hardware jobs and its fallbacks."""
        path = self.write("stats", "")
        output = self.run(*command, FPGAECC_STATS=path, **variables)
        lines = [json.loads(line) for line in path.read_text().splitlines()]
        return output, *(sum(line[key] for line in lines) for key in ("hardware", "fallback"))


@pytest.fixture
def host(tmp_path):
    sim_library("prime")
    with contextlib.ExitStack() as stack:
        yield Host(stack, tmp_path)


@pytest.fixture(params=["provider", "engine"])
def module(request):
    return request.param


@pytest.fixture
def offloaded(module):
    """The words that put a command under the module."""
    return (TOOL, "run", *(["--engine"] if module == "engine" else []), "--")
