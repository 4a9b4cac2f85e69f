# SPDX-License-Identifier: MIT
"""Makes the package in the source tree use the build folder's library and simulators."""

import pytest

import fpgaecc
from support import binding, paths


@pytest.fixture(autouse=True, scope="session")
def built_library():
    return binding.library()


@pytest.fixture(autouse=True)
def built_simulators(monkeypatch):
    monkeypatch.setenv("FPGAECC_SIM_DIR", str(paths.sim_library("prime").parent))
    monkeypatch.delenv("FPGAECC_DEVICE", raising=False)


@pytest.fixture
def source_tree_environment(monkeypatch):
    """Lets child processes import the package too."""
    monkeypatch.setenv("LD_LIBRARY_PATH", str(paths.BUILD / "lib"))
    monkeypatch.setenv("PYTHONPATH", str(paths.ROOT / "python"))


@pytest.fixture
def device():
    with fpgaecc.Device("sim:prime") as opened:
        yield opened
