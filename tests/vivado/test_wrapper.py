# SPDX-License-Identifier: MIT
"""What `make rtl` exports is a working device, behind the wrapper that Vivado is given too."""

import ctypes
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hw.frontend.bench import BLOCK_WORDS, FREE, command_word, data_address, slot_register
from spec.layout import Block, Opcode, Reg, SlotReg
from support.marks import slow
from support.paths import ROOT
from vivado.flow import succeed

RENAMED = {"clk_i": "aclk", "rst_ni": "aresetn", "irq_o": "irq"}
SLOT = 7


@pytest.fixture(scope="module")
def wrapper(tmp_path_factory):
    return succeed(tmp_path_factory.mktemp("rtl"), "rtl", "CONFIG=prime").wrapper()


@pytest.fixture(scope="module")
def simulator(wrapper, tmp_path_factory):
    """The simulator's own harness around the wrapper. Any warning of the wrapper is an error."""
    folder = tmp_path_factory.mktemp("simulator")
    defines = [f"-D{inner}={outer}" for inner, outer in RENAMED.items()]
    subprocess.run(
        [
            *("verilator", "--cc", "--exe", "--build", "-Wall", "+1364-2001ext+v"),
            *("--top-module", "fpgaecc_axi", "--prefix", "Vfpgaecc", "--Mdir", folder),
            *("-CFLAGS", " ".join(["-fPIC", *defines]), "-LDFLAGS", "-shared", "-o", "sim.so"),
            # The job is short, so compiling is all of the cost.
            *("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"),
            *("-F", wrapper.with_name("files.f"), ROOT / "hw/sim/fpgaecc_sim.cpp"),
        ],
        check=True,
    )
    return ctypes.CDLL(str(folder / "sim.so"))


def test_each_port_goes_to_its_namesake(wrapper):
    top = (ROOT / "hw/rtl/fpgaecc_top.sv").read_text()
    ports = re.findall(r"^ +(?:input|output) +logic +(?:\[\d+:0\] +)?(\w+)", top, re.MULTILINE)
    connections = re.findall(r"\.([a-z]\w+) *\((\w+)\)", wrapper.read_text())
    assert connections == [(port, RENAMED.get(port, port)) for port in ports]


@pytest.mark.slow
def test_a_job_runs_through_the_wrapper(simulator):
    simulator.fpgaecc_sim_open.restype = ctypes.c_void_p
    device = ctypes.c_void_p(simulator.fpgaecc_sim_open())

    def read(offset):
        value = ctypes.c_uint32()
        assert simulator.fpgaecc_sim_read(device, offset, ctypes.byref(value)) == 0
        return value.value

    def write(offset, value):
        assert simulator.fpgaecc_sim_write(device, offset, ctypes.c_uint32(value)) == 0

    def interrupt_within(cycles):
        simulator.fpgaecc_sim_run(device, ctypes.c_uint64(cycles))
        return simulator.fpgaecc_sim_irq(device)

    assert read(Reg.NAME).to_bytes(4, "little") == b"prim"
    modulus, a, b = 0xFFFFFFFB, 0x12345678, 0x9ABCDEF0
    for block, value in {Block.MODULUS: modulus, Block.INPUT: a, Block.SECOND: b}.items():
        write(data_address(SLOT, block * BLOCK_WORDS), value)
    write(Reg.IRQ_ENABLE, 1 << SLOT)
    write(slot_register(SLOT, SlotReg.SIZES_LOW), 32)
    assert not interrupt_within(10)

    write(slot_register(SLOT, SlotReg.COMMAND), command_word(Opcode.MOD_MUL))
    assert interrupt_within(20_000)
    assert read(data_address(SLOT, Block.RESULT * BLOCK_WORDS)) == a * b % modulus
    write(slot_register(SLOT, SlotReg.CONTROL), FREE)
    read(Reg.DONE)
    assert not interrupt_within(10)
    simulator.fpgaecc_sim_close(device)


@pytest.mark.parametrize("stage", ["--setup", slow("--build")])
def test_fusesoc_takes_the_export_wherever_it_is_moved(wrapper, tmp_path, stage):
    """Its build stage has Verilator lint the design."""
    core = shutil.copytree(wrapper.parent, tmp_path / "core")
    fusesoc = (Path(sys.executable).with_name("fusesoc"), "--cores-root", core)
    command = [*fusesoc, "run", "--target=lint", stage, "fpgaecc:ip:prime"]
    subprocess.run(command, cwd=tmp_path, check=True)
    [options] = tmp_path.glob("build/*/lint/*.vc")
    given = re.findall(r"\w+\.s?v$", options.read_text(), re.M)
    assert given == (core / "files.f").read_text().split()
    assert sorted(given) == sorted(path.name for path in core.glob("*v"))
    assert "--top-module fpgaecc_axi" in options.read_text()
