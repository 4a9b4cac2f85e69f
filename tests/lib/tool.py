# SPDX-License-Identifier: MIT
"""Runs the fpgaecc tool."""

import os
import subprocess

from report.references import ACCESS_TARGETS
from support import paths

TOOL = paths.BUILD / "bin" / "fpgaecc"


def fpgaecc(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **environment):
    environment = os.environ | {"FPGAECC_DEVICE": "sim:prime"} | environment
    command = [TOOL, *arguments]
    return subprocess.run(command, env=environment, stdout=stdout, stderr=stderr, text=True)


def succeeds(*arguments, **options):
    result = fpgaecc(*arguments, **options)
    assert result.returncode == 0, f"{result.stdout}{result.stderr}"
    return result


def on(config, *arguments, **options):
    """Give the output of a command that must succeed on a configuration's simulator."""
    paths.sim_library(config)
    return succeeds("-d", f"sim:{config}", *arguments, **options).stdout


def check_accesses(results):
    """`results` is what bench gave for the operations of ACCESS_TARGETS."""
    assert [result["op"] for result in results] == list(ACCESS_TARGETS)
    for result in results:
        # A host's deadline timer may fire during one of the two runs, and read a register or two.
        accesses = min(result[run]["accesses"] for run in ("alone", "saturated"))
        assert 32 < accesses <= ACCESS_TARGETS[result["op"]], result
