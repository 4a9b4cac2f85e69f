# SPDX-License-Identifier: MIT
"""Runs OpenSSL programs with or without a module, and collects the library's counters."""

import contextlib
import itertools
import json
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from openssl_engine.installations import SYSTEM, Installation
from support.paths import BUILD, ROOT

ENGINE = BUILD / "lib" / "engines-3" / "fpgaecc.so"
EXAMPLE_CONFIG = ROOT / "openssl-engine" / "engine.cnf"

# Only there to turn a hang into a failure.
WATCHDOG_SECONDS = 900

Argument = str | int | Path


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: bytes
    stderr: str
    processes: list[dict[str, int]]

    @property
    def counts(self) -> tuple[int, int]:
        """(hardware, fallback), summed over the processes."""
        return self.total("hardware"), self.total("fallback")

    def total(self, counter: str) -> int:
        return sum(process[counter] for process in self.processes)

    def output(self, hardware: int, fallback: int = 0) -> bytes:
        """The output of a run that succeeded with exactly these counts."""
        assert (self.status, self.counts) == (0, (hardware, fallback)), self
        return self.stdout

    def assert_refused(self, reason: str) -> None:
        """The run failed for this reason, wrote nothing, and did not turn to software."""
        assert (self.status, self.stdout, self.total("fallback")) == (1, b"", 0), self
        assert reason in self.stderr, self


class Running:
    def __init__(self, process: subprocess.Popen[bytes], stats: Path) -> None:
        self._process, self._stats = process, stats

    @property
    def pid(self) -> int:
        return self._process.pid

    def read_until(self, start: bytes) -> None:
        """Wait for a line of output that begins this way."""
        assert any(line.startswith(start) for line in self._process.stdout), self.wait()

    def wait(self) -> Outcome:
        stdout, stderr = self._process.communicate(timeout=WATCHDOG_SECONDS)
        lines = self._stats.read_text().splitlines() if self._stats.exists() else []
        processes = [json.loads(line) for line in lines]
        return Outcome(self._process.returncode, stdout, stderr.decode(), processes)


class OpenSSL:
    """Keyword arguments of the methods that run something are environment variables.

    `module` is what the configuration file loads: "engine" or "provider".
    """

    def __init__(
        self, folder: Path, installation: Installation = SYSTEM, module: str = "engine"
    ) -> None:
        self.folder, self.installation, self.module = folder, installation, module
        self._numbers = itertools.count()

    @property
    def config(self) -> Path:
        if self.module == "engine":
            return EXAMPLE_CONFIG
        return self.installation.build / "openssl-provider.cnf"

    def path(self) -> Path:
        return self.folder / f"file{next(self._numbers)}"

    def file(self, content: bytes) -> Path:
        path = self.path()
        path.write_bytes(content)
        return path

    @contextlib.contextmanager
    def start(self, *command: Argument, **variables: Argument) -> Iterator[Running]:
        """Start any program under build/run, on the smallest simulator, with no configuration."""
        stats = self.path()
        environment = {
            "PATH": self.installation.search_path,
            "OPENSSL_CONF": os.devnull,
            "FPGAECC_SYSTEM_CONF": os.devnull,
            "FPGAECC_DEVICE": "sim:prime",
            "FPGAECC_SIM_DIR": BUILD / "lib" / "fpgaecc",
            "FPGAECC_STATS": stats,
            **variables,
        }
        with subprocess.Popen(
            [self.installation.build / "run", *map(str, command)],
            cwd=self.folder,
            env={name: str(value) for name, value in environment.items()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as process:
            try:
                yield Running(process, stats)
            finally:
                process.kill()

    def run(self, *command: Argument, **variables: Argument) -> Outcome:
        with self.start(*command, **variables) as program:
            return program.wait()

    def engine(self, command: str, *arguments: Argument, **variables: Argument) -> Outcome:
        """Run `openssl COMMAND -engine fpgaecc ...`."""
        return self.run("openssl", command, "-engine", "fpgaecc", *arguments, **variables)

    def configured(self, *command: Argument, **variables: Argument) -> Outcome:
        """Run a program that gets the module from the example configuration file."""
        return self.run(*command, OPENSSL_CONF=self.config, **variables)

    def software(self, *arguments: Argument) -> bytes:
        """The output of `openssl ...` without the module, which must succeed."""
        return self.run("openssl", *arguments).output(hardware=0)
