# SPDX-License-Identifier: MIT
"""Runs cocotb tests on one RTL module under Verilator."""

import fcntl
import functools
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock
from xml.etree import ElementTree

from cocotb.runner import Verilator

import configs
from support.paths import BUILD

SEED = 1

# `make lint` judges the warnings. Registers start with random values, to show a missing reset.
_BUILD_ARGS = [
    *("--assert", "--timescale", "1ns/1ps", "--x-initial", "unique"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "-Werror-USERFATAL", "-Werror-USERERROR"),
]
_PLUSARGS = ["+verilator+rand+reset+2", f"+verilator+seed+{SEED}"]


class _Runner(Verilator):
    """Verilator spells a generate block's index `[0]` in some scopes, those with assertions among
    them, and `__BRA__0__KET__` in others. cocotb takes all arrays whose paths have brackets for one
    and the same, so this gives every scope the second spelling."""

    def _build_command(self) -> list[list[str]]:
        verilate, make = super()._build_command()
        respell = r"/\.configure\(/ s/\[([0-9]+)\]/__BRA__\1__KET__/g"
        return [verilate, ["sed", "-E", "-i", respell, "Vtop__Syms.cpp"], make]


@functools.cache
def default_design() -> list[Path]:
    """All the RTL, with the ROMs of the default configuration."""
    return configs.design_sources(configs.load(configs.DEFAULT), BUILD / "roms" / configs.DEFAULT)


def run_cocotb(
    toplevel: str,
    module: str | Path,
    parameters: Mapping[str, object] | None = None,
    sources: Sequence[Path] | None = None,
    testcase: str | Sequence[str] | None = None,
) -> None:
    """Build `toplevel` and run the cocotb tests of `module`; fail unless some ran and all passed.

    `module` is a Python file, usually the caller's `__file__`, or a name that can be imported.
    `sources` defaults to `default_design()`. `testcase` names the tests to run; by default, all.
    """
    parameters = dict(parameters or {})
    sources = list(default_design() if sources is None else sources)
    design = repr((sorted(parameters.items()), list(map(str, sources))))
    folder = BUILD / "cocotb" / f"{toplevel}-{hashlib.sha256(design.encode()).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)

    runner = _Runner()
    with _locked(folder), mock.patch.dict(os.environ, MAKEFLAGS=_make_flags()):
        runner.build(
            hdl_toplevel=toplevel,
            sources=sources,
            parameters=parameters,
            build_args=_BUILD_ARGS,
            build_dir=folder,
        )

    with _importable(module) as name, TemporaryDirectory(dir=folder) as test_dir:
        try:
            results = runner.test(
                hdl_toplevel=toplevel,
                test_module=name,
                testcase=testcase,
                seed=SEED,
                plusargs=_PLUSARGS,
                test_dir=test_dir,
            )
        except SystemExit as error:
            raise AssertionError(f"cocotb on {toplevel}: {error}") from None
        _check_results(results)


def _make_flags() -> str:
    cache = "ccache" if shutil.which("ccache") else ""
    return f"-s -j{os.cpu_count() or 1} OBJCACHE={cache}"


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep other pytest workers from building in the same folder."""
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def _importable(module: str | Path) -> Iterator[str]:
    """Give the name under which the simulator, which inherits sys.path, can import `module`."""
    path = Path(module)
    if path.suffix == ".py":
        with mock.patch.object(sys, "path", [str(path.resolve().parent), *sys.path]):
            yield path.stem
    else:
        yield str(module)


def _check_results(results: Path) -> None:
    cases = ElementTree.parse(results).iter("testcase")
    ran = [case for case in cases if case.find("skipped") is None]
    failed = [case.get("name") for case in ran if case.find("failure") is not None]
    assert ran, "no cocotb test ran"
    assert not failed, f"cocotb tests failed: {failed}"
