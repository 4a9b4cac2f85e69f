# SPDX-License-Identifier: MIT
"""A clone of the working tree, and the checks that every way of installing must pass."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess

import pytest

from model.reference import named_curve
from support import paths

TIMEOUT = 3600  # Seconds after which a command counts as hung.


@pytest.fixture(scope="session")
def output():
    """Runs a command that must succeed, with nothing of the build folder in its environment."""
    hidden = ("FPGAECC_", "OPENSSL_", "LD_LIBRARY_PATH", "PYTHONPATH", "MAKE", "MFLAGS", "BUILD")
    hidden += ("GIT_", "PREFIX", "DESTDIR")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}

    def run(*command, cwd=None, **environment):
        result = subprocess.run(
            command,
            cwd=cwd,
            env=inherited | environment,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )
        assert result.returncode == 0, f"{command}\n{result.stdout[-5000:]}{result.stderr[-5000:]}"
        return result.stdout

    return run


@pytest.fixture(scope="session")
def git_url(tmp_path_factory, output):
    """A repository with the working tree as it is, committed or not."""
    repository = tmp_path_factory.mktemp("repository")
    output("git", "init", "--quiet", repository)
    git = ("git", f"--git-dir={repository}/.git", f"--work-tree={paths.ROOT}")
    if paths.BUILD.is_relative_to(paths.ROOT):
        exclude = repository / ".git" / "info" / "exclude"
        exclude.parent.mkdir(exist_ok=True)
        exclude.write_text(f"/{paths.BUILD.relative_to(paths.ROOT)}\n/.venv\n")
    output(*git, "add", "--all", cwd=paths.ROOT)
    author = ("-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=0")
    output(*git, *author, "commit", "--quiet", "--no-verify", "--message=Test", cwd=paths.ROOT)
    return repository.as_uri()


class Installation:
    """Files under a prefix that is not the system's, with a simulator among them."""

    def __init__(self, output, prefix, device):
        self.output, self.prefix, self.device = output, prefix, device
        (package,) = prefix.rglob("fpgaecc.pc")
        self.libdir = package.parents[1]

    def check_openssl_speed(self, folder, options, **environment):
        stats = folder / "stats"
        printed = self.output(
            *("openssl", "speed", "-elapsed", "-seconds", "1", *options, "ecdhp256"),
            cwd=folder,
            OPENSSL_ENGINES=self.libdir / "engines-3",
            OPENSSL_MODULES=self.libdir / "ossl-modules",
            FPGAECC_DEVICE=self.device,
            FPGAECC_STRICT="1",
            FPGAECC_STATS=stats,
            **environment,
        )
        assert "256 bits ecdh (nistp256)" in printed
        counts = json.loads(stats.read_text())
        assert counts["fallback"] == 0 < counts["hardware"] < counts["cycles"]

    def check_example(self, folder):
        flags = self.output(
            *("pkg-config", f"--define-variable=prefix={self.prefix}", "--cflags", "--libs"),
            "fpgaecc",
            PKG_CONFIG_LIBDIR=self.libdir / "pkgconfig",
        )
        source = self.prefix / "share/doc/fpgaecc/examples/sign.c"
        self.output("cc", source, "-o", folder / "sign", *shlex.split(flags))
        printed = self.output(
            folder / "sign", LD_LIBRARY_PATH=self.libdir, FPGAECC_DEVICE=self.device
        )
        x, y, r, s = (int(re.search(rf"^{name} = (\w+)$", printed, re.M)[1], 16) for name in "xyrs")
        curve = named_curve("P-256")
        assert curve.verify((x, y), curve.truncate(hashlib.sha256(b"abc").digest()), r, s)


@pytest.fixture(scope="session")
def installation(output):
    return lambda prefix, device: Installation(output, prefix, device)


@pytest.fixture(scope="session")
def installed(tmp_path_factory, output, git_url, installation):
    """`make install` in a clone, which is then deleted. Its simulator is the tests' own."""
    clone, prefix = tmp_path_factory.mktemp("clone"), tmp_path_factory.mktemp("prefix")
    output("git", "clone", "--quiet", git_url, clone)
    (clone / "build/lib/fpgaecc").mkdir(parents=True)
    shutil.copy(paths.sim_library("prime"), clone / "build/lib/fpgaecc")
    output("make", "install", f"PREFIX={prefix}", cwd=clone)
    shutil.rmtree(clone)
    return installation(prefix, "sim:prime")


@pytest.fixture(params=["engine", "provider"])
def module_options(request):
    """What makes the openssl command use one of the modules."""
    if request.param == "engine":
        return ("-engine", "fpgaecc")
    return ("-provider", "fpgaecc", "-provider", "default", "-propquery", "?provider=fpgaecc")
