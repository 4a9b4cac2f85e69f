# SPDX-License-Identifier: MIT
"""The RTL's assertions are live in the simulations that the tests use, and name what was broken."""

import os
import signal
import subprocess
import sys

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles

from support import paths
from support.hdl import run_cocotb

DEPTH = 4


@cocotb.test()
async def overfill(dut):
    cocotb.start_soon(Clock(dut.clk_i, 2, "ns").start())
    dut.rst_ni.value, dut.push_i.value, dut.pop_i.value = 0, 1, 0
    await ClockCycles(dut.clk_i, 2)
    dut.rst_ni.value = 1
    await ClockCycles(dut.clk_i, DEPTH + 2)


def test_a_broken_contract_stops_a_cocotb_test(capfd):
    with pytest.raises(AssertionError, match="cocotb on fpgaecc_fifo"):
        run_cocotb("fpgaecc_fifo", __file__, {"Depth": DEPTH})
    assert "push_has_room" in capfd.readouterr().out


STARTED_TWICE = """
from pathlib import Path
import sys
from report.papers.bench import Module, build
inputs = {"rst_ni": 1, "start_i": 1, "m_i": 8}
inverter = Module("fpgaecc_word_inverter", {"Bits": 8}, inputs, {"done_o": 1, "inverse_o": 8})
[device] = build([inverter], Path(sys.argv[1]))
device.reset()
device.set(start_i=1, m_i=3)
device.tick(2)
"""


def test_a_broken_contract_stops_a_module_s_bench():
    run = subprocess.run(
        [sys.executable, "-c", STARTED_TWICE, paths.BUILD / "bench/assertions"],
        env=os.environ | {"PYTHONPATH": f"{paths.ROOT}/hw:{paths.ROOT}/tools"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == -signal.SIGABRT, run.stderr
    assert "starts_only_when_idle" in run.stdout


def test_the_simulator_has_the_assertions_but_not_the_path_of_its_sources():
    simulator = paths.sim_library("prime").read_bytes()
    for name in (b"only_a_held_job_ends", b"capacity_is_kept", b"one_engine_holds_a_running_job"):
        assert name in simulator
    assert bytes(paths.ROOT / "hw/rtl") not in simulator
