# SPDX-License-Identifier: MIT
"""Runs other programs for their output."""

import os
import subprocess
from pathlib import Path

from report import ReportError

TIMEOUT_SECONDS = 3600


def run(*command: str | Path, cwd: Path | None = None, **environment: str) -> str:
    """The standard output of a command that must succeed, with these variables added."""
    shown = " ".join(map(str, command))
    try:
        result = subprocess.run(
            command,
            cwd=cwd,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise ReportError(f"`{shown}` took more than {TIMEOUT_SECONDS} seconds") from error
    if result.returncode != 0:
        raise ReportError(f"`{shown}` failed:\n{(result.stdout + result.stderr).strip()}")
    return result.stdout
