# SPDX-License-Identifier: MIT
"""The OpenSSLs under test: the system's, and those that `tools/setup test` put in .venv."""

import fcntl
import functools
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support.paths import BUILD, ROOT


@dataclass(frozen=True)
class Installation:
    name: str
    prefix: Path | None = None  # None for the system's

    @property
    def search_path(self) -> str:
        if self.prefix is None:
            return os.environ["PATH"]
        assert self.prefix.is_dir(), f"{self.prefix} is missing: run `tools/setup test`"
        return f"{self.prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"

    def ask(self, *arguments: str) -> str:
        environment = {"PATH": self.search_path, "OPENSSL_CONF": os.devnull}
        return subprocess.check_output(["openssl", *arguments], env=environment, text=True)

    @functools.cached_property
    def version(self) -> tuple[int, int]:
        major, minor, _ = self.ask("version").split()[1].split(".", 2)
        return int(major), int(minor)

    @functools.cached_property
    def ciphers(self) -> list[str]:
        return self.ask("ciphers", "ALL").strip().split(":")

    @functools.cached_property
    def build(self) -> Path:
        """The folder with its modules. One build serves every version of one major number."""
        return BUILD if self.version[0] == SYSTEM.version[0] else self.build_against_own_headers()

    def build_against_own_headers(self) -> Path:
        folder = BUILD / f"openssl-{self.name}"
        options = ["-DFPGAECC_SIMULATORS=OFF", "-DFPGAECC_CLI=OFF", "-DFPGAECC_WERROR=ON"]
        options += [f"-DOPENSSL_ROOT_DIR={self.prefix}", "--log-level=ERROR", "-GNinja"]
        folder.mkdir(exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            subprocess.run(["cmake", "-S", ROOT, "-B", folder, *options], check=True)
            subprocess.run(["cmake", "--build", folder], check=True)
        return folder

    def compile(self, source: Path, folder: Path, *libraries: str | Path) -> Path:
        program = folder / source.stem
        flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-pthread"]
        flags += [f"-I{ROOT / 'lib/include'}", f"-L{BUILD / 'lib'}"]
        if self.prefix is not None:
            own = self.prefix / "lib"
            flags += [f"-I{self.prefix / 'include'}", f"-L{own}", f"-Wl,-rpath,{own}"]
        compiler = os.environ.get("CC", "cc").split()
        subprocess.run([*compiler, *flags, source, "-o", program, *libraries], check=True)
        return program


def others() -> list[Installation]:
    """Those that are there, and those that FPGAECC_OPENSSL_VERSIONS says must be."""
    venv = ROOT / ".venv"
    names = {path.name.removeprefix("openssl-") for path in venv.glob("openssl-*")}
    names.update(os.environ.get("FPGAECC_OPENSSL_VERSIONS", "").split())
    return [Installation(name, venv / f"openssl-{name}") for name in sorted(names)]


SYSTEM = Installation("system")
INSTALLATIONS = [SYSTEM, *others()]
