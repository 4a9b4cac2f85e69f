# SPDX-License-Identifier: MIT
"""The ROM of held curves has room for more curves, under any id that a command can give."""

import dataclasses

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge

from gen import curve_rom
from spec import curves
from spec.layout import Block
from support.hdl import run_cocotb
from support.paths import BUILD, ROOT

PRIME_CURVES = [curve for curve in curves.named() if not curve.binary]
HELD = [dataclasses.replace(curve, id=31 - 3 * i) for i, curve in enumerate(PRIME_CURVES[:10])]
SLOT, FROM_THE_SLOT = 5, 0x51075107


@cocotb.test()
async def each_id_gives_its_own_curve(dut):
    cocotb.start_soon(Clock(dut.clk_i, 2, "ns").start())
    dut.slot_data_i.value = FROM_THE_SLOT
    dut.rst_ni.value = 0
    await ClockCycles(dut.clk_i, 2)
    dut.rst_ni.value = 1

    async def read(block, word):
        dut.access_i.value = SLOT << 45 | (32 * block + word) << 34
        await ClockCycles(dut.clk_i, 3)
        await FallingEdge(dut.clk_i)
        return int(dut.read_data_o.value)

    for curve in HELD:
        job = curve.id << 85 | SLOT << 80 | curve.numbers["n"].bit_length() << 16 | curve.field_bits
        dut.job_i.value, dut.taken_i.value = job, 1
        await ClockCycles(dut.clk_i, 2)
        assert dut.job_o.value == job
        for operand, member in curve_rom.MEMBERS.items():
            words = [await read(Block[operand], word) << 32 * word for word in range(18)]
            assert sum(words) == curve.numbers[member], (curve.name, operand)
        assert await read(Block.POINT_X, 0) == await read(32, 0) == FROM_THE_SLOT


def test_ten_curves_are_held_under_ids_up_to_31():
    assert len(HELD) == 10
    rom = BUILD / "roms/ten_curves.sv"
    rom.parent.mkdir(exist_ok=True)
    rom.write_text(curve_rom.render(HELD))
    names = ("regs_pkg", "job_pkg", "guarded_register", "rom_repair", "held_curves")
    sources = [ROOT / f"hw/rtl/common/fpgaecc_{name}.sv" for name in names]
    run_cocotb("fpgaecc_held_curves", __file__, sources=[*sources, rom])
