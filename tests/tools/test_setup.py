# SPDX-License-Identifier: MIT
"""tools/setup, in a copy of the tree whose PATH has only mock tools and a few basic ones."""

import shutil
import subprocess
from pathlib import Path

import pytest

from support.paths import ROOT

BASICS = ("bash", "cp", "cut", "dirname", "env", "grep", "mkdir", "paste", "rm", "sort")
MOCKS = {
    **dict.fromkeys(("make", "cc", "c++", "cmake", "ninja", "pkg-config", "ccache", "openssl"), ""),
    **dict.fromkeys(("qemu-system-aarch64", "qemu-arm", "dtc", "depmod", "xz", "cpio"), ""),
    **dict.fromkeys(("aarch64-linux-gnu-gcc", "arm-linux-gnueabihf-gcc"), ""),
    **dict.fromkeys(("clang-format", "clang-tidy", "shellcheck", "sparse", "valgrind"), ""),
    **dict.fromkeys(("bc", "bison", "curl", "fakeroot", "flex", "git", "perl", "zsh"), ""),
    **dict.fromkeys(("udevadm", "tclsh", "bootgen", "groff", "berkeley-abc", "z3"), ""),
    **dict.fromkeys(("dh", "dh_dkms", "dpkg-buildpackage", "clang", "llvm-symbolizer"), ""),
    **dict.fromkeys(("ip", "node", "php", "ssh", "strace", "systemd-analyze", "awk", "dpkg"), ""),
    "doxygen": "",
    "dpkg-query": "echo installed",
    "verilator": "echo Verilator 5.006 2023-01-22",
    "python3": '[ "$1" != --version ] || echo Python 3.11.2',
    "apt-cache": "echo '  Candidate: 5.006-3'",
    "sudo": 'exec "$@"',
    # Installing a package brings back the tool of that name.
    "apt-get": 'echo "$*" >>apt.log; for p; do [ ! -f "pool/$p" ] || cp "pool/$p" bin; done',
}


class Machine:
    def __init__(self, root: Path):
        self.root = root
        for folder in ("tools", "bin", "pool", ".venv/bin", ".venv/tclint/bin"):
            (root / folder).mkdir(parents=True)
        shutil.copy(ROOT / "tools/setup", root / "tools")
        (root / "requirements.txt").write_text("example==1\n")
        for name in BASICS:
            (root / "bin" / name).symlink_to(shutil.which(name))
        for name, body in MOCKS.items():
            self.script(f"bin/{name}", body)
        self.script(".venv/bin/python", "")
        self.script(".venv/tclint/bin/tclint", "")
        self.script(".venv/bin/pip", 'echo "$*" >>pip.log')

    def script(self, name: str, body: str) -> None:
        (self.root / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.root / name).chmod(0o755)

    def uninstall(self, *names: str) -> None:
        for name in names:
            (self.root / "bin" / name).rename(self.root / "pool" / name)

    def log(self, tool: str) -> list[str]:
        path = self.root / f"{tool}.log"
        return path.read_text().splitlines() if path.exists() else []

    def setup(self, what: str) -> subprocess.CompletedProcess[str]:
        command = [self.root / "tools/setup", what]
        environment = {"PATH": str(self.root / "bin")}
        return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_with_nothing_missing_it_does_and_says_nothing(machine):
    result = machine.setup("build")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert machine.log("apt") == machine.log("pip") == []


@pytest.mark.parametrize(
    ("what", "packages"),
    [("build", "verilator"), ("board", "verilator"), ("test", "verilator shellcheck")],
)
def test_it_names_and_installs_only_what_is_missing(machine, what, packages):
    machine.uninstall("verilator", "shellcheck")
    result = machine.setup(what)
    assert result.returncode == 0, result.stderr
    assert f"apt-get: {packages}\n" in result.stdout
    assert machine.log("apt")[1].endswith(f"--no-install-recommends {packages}")


def test_pip_runs_again_only_when_the_requirements_change(machine):
    assert "example==1" in machine.setup("test").stdout
    assert machine.setup("test").stdout == ""
    (machine.root / "requirements.txt").write_text("example==2\n")
    assert "example==2" in machine.setup("test").stdout
    assert len(machine.log("pip")) == 2


def test_a_failed_pip_is_tried_again(machine):
    machine.script(".venv/bin/pip", "exit 1")
    for _ in range(2):
        assert "pip could not install" in machine.setup("test").stderr


@pytest.mark.parametrize(
    ("tool", "body", "message"),
    [
        ("verilator", "echo Verilator 4.038 2020-07-11", "Verilator 4.038 is too old"),
        ("python3", "echo Python 3.10.12", "Python 3.10.12 is too old"),
        ("apt-cache", "echo '  Candidate: 1:4.038-1'", "Verilator 4.038 is too old"),
    ],
)
def test_an_old_tool_is_an_error_before_anything_is_installed(machine, tool, body, message):
    machine.uninstall("cmake", "verilator")
    machine.script(f"bin/{tool}", body)
    result = machine.setup("build")
    assert result.returncode == 1
    assert message in result.stderr
    assert [line for line in machine.log("apt") if "install" in line] == []


@pytest.mark.parametrize(
    ("apt", "message"),
    [(None, "has no apt-get"), ("exit 100", "could not install"), ("", "still not usable")],
)
def test_a_package_that_cannot_be_had_is_named(machine, apt, message):
    machine.uninstall("cmake", "apt-get")
    if apt is not None:
        machine.script("bin/apt-get", apt)
    result = machine.setup("build")
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.endswith(": cmake\n")
