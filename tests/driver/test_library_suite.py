# SPDX-License-Identifier: MIT
"""The library's Python tests, unchanged, inside the guest."""

import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from driver.guest import run_steps
from support.paths import ROOT

# These need nothing of a device but its results. test_operations_mixed.py also takes the device's
# clock to stand still while the host works, which only the library's own simulator does.
FILES = ("test_operations.py", "test_operations_rsa.py")


@pytest.mark.slow
def test_the_librarys_tests_pass_on_the_node(tmp_path):
    packages = tmp_path / "packages"
    subprocess.run(
        [
            *(sys.executable, "-m", "pip", "install", "--quiet", "--target", packages),
            *("--platform=manylinux2014_aarch64", "--python-version=3.11", "--only-binary=:all:"),
            *(f"{name}=={version(name)}" for name in ("pytest", "hypothesis")),
        ],
        check=True,
    )
    outputs = run_steps(
        {
            "pytest": (
                "mkdir -p build/lib; ln -s /usr/lib/*/libfpgaecc.so build/lib\n"
                "PYTHONPATH=packages:tests:hw:python python3 -m pytest -q -m 'not slow' "
                "--assert=plain -p driver.on_the_node "
                + " ".join(f"tests/lib/{name}" for name in FILES)
            ),
            "counters": "cd $class/counters; cat user_jobs failed_jobs",
        },
        files=[packages, *(ROOT / name for name in ("tests", "hw", "python", "pyproject.toml"))],
        extra=["--package=python3"],
    )
    tests = int(re.search(r"^(\d+) passed", outputs["pytest"], re.M)[1])
    jobs, failed = map(int, outputs["counters"].split())
    assert jobs > tests > 0 and failed == 0
