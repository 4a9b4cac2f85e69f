# SPDX-License-Identifier: MIT
"""A whole device with one operation on a curve, whose contexts have half of the registers."""

import random

import cocotb
import pytest

import configs
from hw.frontend.bench import PERIOD_NS, RESULT_WORD, Bench, data_address, engine_register
from hw.frontend.test_top import engine_words_in_use, submit
from model.reference import x25519
from spec.layout import Block, EngineReg, Opcode, Status
from support.hdl import run_cocotb
from support.paths import BUILD

CONTEXTS = 3
CONFIG = f"""
prime_engines = 1
contexts = {CONTEXTS}
slots = {CONTEXTS + 1}
operations = ["x25519"]
"""


@cocotb.test(timeout_time=40_000 * PERIOD_NS, timeout_unit="ns")
async def runs_it_in_every_context_and_rejects_the_others(dut):
    bench = Bench(dut, "u_frontend.", False)
    await bench.reset()
    assert await bench.read(engine_register(0, EngineReg.OPERATIONS)) == 1 << Opcode.X25519
    pairs = [(random.getrandbits(256), random.getrandbits(255)) for _ in range(CONTEXTS)]
    for slot, (scalar, u) in enumerate(pairs):
        await submit(bench, slot, Opcode.X25519, (), {Block.SCALAR: scalar, Block.POINT_X: u})
    await submit(bench, CONTEXTS, Opcode.MOD_ADD, (3,), {Block.MODULUS: 7})
    assert (await bench.wait_for(CONTEXTS)).code == Status.BAD_OPCODE

    for slot, pair in enumerate(pairs):
        assert (await bench.wait_for(slot)).code == Status.OK
        result = await bench.read_bytes(data_address(slot, RESULT_WORD), 32)
        assert result == x25519(*(number.to_bytes(32, "little") for number in pair))
    assert engine_words_in_use(bench) == []


@pytest.mark.slow
def test_a_device_with_one_operation(tmp_path):
    (tmp_path / "few.toml").write_text(CONFIG)
    config = configs.load("few", tmp_path)
    sources = configs.design_sources(config, BUILD / "roms/few")
    run_cocotb("fpgaecc_top", __file__, {"Contexts": CONTEXTS, "Slots": config.slots}, sources)
