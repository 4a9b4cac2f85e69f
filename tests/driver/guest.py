# SPDX-License-Identifier: MIT
"""A boot is dear, so each runs many named steps."""

import re
from pathlib import Path

import pytest

from board import kernel, modules
from board.targets import ARCHES, SERIES
from support.board import DEBUG_KERNEL, boot
from support.marks import slow
from support.paths import BUILD, ROOT

PROGRAMS = Path(__file__).parent / "programs"
LIBRARY_PROGRAMS = ROOT / "tests/lib/programs"

PREAMBLE = """
class=/sys/class/misc/fpgaecc0
driver=/sys/bus/platform/drivers/fpgaecc
device=a0000000.fpgaecc
fails() { if "$@"; then echo "should have failed: $*"; exit 1; fi; }
"""


def also_on_the_debug_kernel(series: str):
    """Gives a test the parameter `series`."""
    return pytest.mark.parametrize("series", [series, slow(DEBUG_KERNEL)])


def programs(*names: str) -> list[Path]:
    return [PROGRAMS / f"{name}.c" for name in names]


def run_steps(steps: dict[str, str], **options) -> dict[str, str]:
    """Run shell fragments in one boot; all must succeed. Returns each one's output, and "log"."""
    script = "".join(f"echo '@step {name}'\n{step}\n" for name, step in steps.items())
    run = boot(PREAMBLE + script, timeout=1800, **options)
    assert run.status == 0, f"{run.output}\n{run.log[-3000:]}"
    _, *parts = re.split(r"^@step (.*)\n", run.output, flags=re.M)
    outputs = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
    assert list(outputs) == list(steps)
    return outputs | {"log": run.log}


def scenarios(program: str) -> list[str]:
    """The names in a program's table of scenarios."""
    return re.findall(r'^\t\t\{ "([\w-]+)",', (PROGRAMS / f"{program}.c").read_text(), re.M)


def passed(names: list[str]) -> str:
    """What a program prints when these scenarios pass."""
    assert names
    return "\n".join(f"passed {name}" for name in names)


def check_no_warnings(arch: str, series: str) -> None:
    with modules.built(BUILD, kernel.fetch(ARCHES[arch], SERIES[series])) as (folder,):
        assert (folder / modules.WARNINGS).read_text() == ""
