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


SCANNER = """
from pathlib import Path
import sys
from report.papers.bench import Module, build
inputs = {"wipe_i": 1, "start_i": 1, "bits_i": 10, "zeros_i": 10, "take_i": 1, "word_i": 32}
[device] = build([Module("fpgaecc_binary_scanner", {}, inputs, {"bit_o": 1})], Path(sys.argv[1]))
for strobe in sys.argv[2:]:
    device.set(bits_i=8, **{name: name == strobe for name in ("wipe_i", "start_i", "take_i")})
    device.tick()
"""


def test_a_broken_contract_stops_a_module_s_bench_and_names_the_consequence():
    def scan(*strobes):
        return subprocess.run(
            [sys.executable, "-c", SCANNER, paths.BUILD / "bench/assertions", *strobes],
            env=os.environ | {"PYTHONPATH": f"{paths.ROOT}/hw:{paths.ROOT}/tools"},
            capture_output=True,
            text=True,
        )

    in_time = scan("wipe_i", "start_i", "none", "take_i")
    assert in_time.returncode == 0, in_time.stdout + in_time.stderr
    too_soon = scan("wipe_i", "start_i", "take_i")
    assert too_soon.returncode == -signal.SIGABRT, too_soon.stderr
    assert "bits_are_two_cycles_apart: the ladder would get the bit before" in too_soon.stdout


def test_the_simulator_has_the_assertions_but_not_the_path_of_its_sources():
    simulator = paths.sim_library("prime").read_bytes()
    for name in (b"only_a_held_job_ends", b"capacity_is_kept", b"one_engine_holds_a_running_job"):
        assert name in simulator
    assert bytes(paths.ROOT / "hw/rtl") not in simulator
