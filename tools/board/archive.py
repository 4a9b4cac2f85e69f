# SPDX-License-Identifier: MIT
"""Download Debian's packages with a private apt state, which needs no root."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from board.host import BoardError, cache_root, locked, run

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
FRESH_SECONDS = 3600


def configured_mirror(label: str, folder: str) -> str | None:
    """The source of the host's apt that has this label; before any update, that folder name."""
    for line in run("apt-get", "indextargets", "--format", "$(LABEL) $(REPO_URI)").splitlines():
        if line.startswith(f"{label} ") and len(line.split()) == 2:
            return line.split()[1].rstrip("/")
    uris = run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)").split()
    return next(
        (uri.rstrip("/") for uri in uris if re.match(rf"\w+://[^/]+/{folder}/$", uri)), None
    )


def sources(suite: str) -> list[tuple[str, str]]:
    """The mirrors and their suites that make up a Debian release."""
    chosen = os.environ.get("FPGAECC_DEBIAN_MIRROR", "").rstrip("/")
    mirror = chosen or configured_mirror("Debian", "debian")
    if not mirror:
        raise BoardError("apt has no Debian mirror here: set FPGAECC_DEBIAN_MIRROR to one's URL")
    if suite == "bullseye":  # Its security updates have ended, and are no longer served.
        return [(mirror, suite)]
    if suite == "trixie":
        return [(mirror, suite), (mirror, f"{suite}-backports")]
    security = None if chosen else configured_mirror("Debian-Security", "debian-security")
    return [(mirror, suite), (security or f"{mirror}-security", f"{suite}-security")]


def host_arch() -> str:
    return run("dpkg", "--print-architecture").strip()


class Archive:
    """One Debian release, for one architecture. apt checks every signature and checksum."""

    def __init__(self, suite: str, arch: str):
        self.state = cache_root() / "apt" / f"{suite}-{arch}"
        settings = {
            "APT::Architecture": arch,
            "APT::Architectures": arch,
            "Acquire::Languages": "none",
            "Acquire::Retries": 3,
            "Dir::Cache": self.state,
            "Dir::Cache::pkgcache": "pkgcache.bin",
            "Dir::Etc::SourceList": self.state / "sources.list",
            "Dir::Etc::SourceParts": "/dev/null",
            "Dir::State::Lists": self.state / "lists",
            "Dir::State::status": "/dev/null",
        }
        self.options = [f"-o{name}={value}" for name, value in settings.items()]
        entries = "".join(
            f"deb [arch={arch} signed-by={KEYRING} target=Packages] {mirror} {name} main\n"
            for mirror, name in sources(suite)
        )
        with locked(self.state):
            self.update(entries)

    def update(self, entries: str) -> None:
        """An update takes seconds even if nothing has changed, so a recent one is enough."""
        stamp = self.state / "updated"
        fresh = stamp.exists() and 0 <= time.time() - stamp.stat().st_mtime < FRESH_SECONDS
        if fresh and stamp.read_text() == entries:
            return
        stamp.unlink(missing_ok=True)
        (self.state / "lists/partial").mkdir(parents=True, exist_ok=True)
        (self.state / "sources.list").write_text(entries)
        # The host's hooks are for the host's own lists.
        hooks = self.state / "no-hooks.conf"
        hooks.write_text(
            "#clear APT::Update::Pre-Invoke;\n#clear APT::Update::Post-Invoke;\n"
            "#clear APT::Update::Post-Invoke-Success;\n"
        )
        run("apt-get", "-c", hooks, *self.options, "-qq", "--error-on=any", "update")
        stamp.write_text(entries)

    def query(self, *arguments: str) -> str:
        with locked(self.state):
            return run("apt-cache", *self.options, *arguments)

    def dependencies(self, package: str) -> list[str]:
        return re.findall(r"Depends: (\S+)", self.query("depends", package))

    def with_dependencies(self, *packages: str) -> set[str]:
        """All that apt would install on an empty system."""
        with locked(self.state):
            plan = run(
                "apt-get", *self.options, "-s", "--no-install-recommends", "install", *packages
            )
        return set(re.findall(r"^Inst (\S+)", plan, re.M))

    @contextmanager
    def downloaded(self, *packages: str) -> Iterator[list[Path]]:
        with tempfile.TemporaryDirectory(dir=self.state.parent) as name:
            with locked(self.state):
                run("apt-get", *self.options, "-qq", "download", *packages, cwd=Path(name))
            yield sorted(Path(name).glob("*.deb"))

    def unpack(self, folder: Path, *packages: str) -> None:
        with self.downloaded(*packages) as files:
            for file in files:
                run("dpkg-deb", "--extract", file, folder)
        shutil.rmtree(folder / "usr/share/doc", ignore_errors=True)
