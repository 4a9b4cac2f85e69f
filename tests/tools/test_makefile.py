# SPDX-License-Identifier: MIT
"""The options that the Makefile's targets pass to CMake."""

import os
import re
import subprocess

import pytest

from support.paths import ROOT


@pytest.mark.parametrize(("target", "value"), [("all", "OFF"), ("test", "ON"), ("test-full", "ON")])
def test_warnings_are_errors_in_a_test_run_only(target, value):
    # A make that started the tests passes its variables on in the environment.
    environment = {"PATH": os.environ["PATH"]}
    commands = subprocess.check_output(
        ["make", "--dry-run", target], cwd=ROOT, env=environment, text=True
    )
    assert re.findall(r"-DFPGAECC_WERROR=(\w+)", commands) == [value]
