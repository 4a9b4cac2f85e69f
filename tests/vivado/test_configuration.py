# SPDX-License-Identifier: MIT
"""The scripts build the configuration that was asked for, and each board's fills its budget."""

import math
import re
from dataclasses import replace

import pytest

import configs
from report.figures import store
from spec.layout import Opcode
from support.paths import ROOT
from vivado.flow import succeed

# LUTs, DSP blocks and BRAM36, from AMD's data sheets.
PARTS = {
    "ultra96": (70_560, 360, 216),
    "kv260": (117_120, 1_248, 144),
    "zcu104": (230_400, 1_728, 312),
}
BUDGET = 0.8

# The same by Yosys. A prime engine is all of `prime` except the block RAM of its slots.
PRIME = store.load().area["prime"]
PRIME_ENGINE = (
    PRIME["lut"],
    PRIME["dsp"],
    math.ceil(PRIME["bram36"] - configs.load("prime").slots),
)
BINARY_ENGINE = (15_629, 0, 0)
SLOT = (0, 0, 1)


def built_in(flow):
    """The parameters in the wrapper."""
    return dict(re.findall(r"\.([A-Z]\w+)\((.*)\)", flow.wrapper().read_text()))


@pytest.mark.parametrize("name", ["cios", "lfsr-233", "zcu104"])
def test_the_wrapper_has_the_parameters_of_the_configuration(tmp_path, name):
    flow = succeed(tmp_path, "ip", "BOARD=zcu104", f"CONFIG={name}")
    assert built_in(flow) == configs.load(name).parameters()


def test_a_board_has_its_own_configuration_and_engines_overrides_it(tmp_path):
    flow = succeed(tmp_path, "bitstream", "BOARD=kv260", "ENGINES=1")
    assert built_in(flow) == replace(configs.load("kv260"), prime_engines=1).parameters()


def test_the_project_has_the_rom_of_the_configuration(tmp_path):
    def declares_poly_mul(config):
        flow = succeed(tmp_path / config, "bitstream", "BOARD=kv260", f"CONFIG={config}")
        [package] = flow.build.rglob("fpgaecc_rom_pkg.sv")
        assert [str(package)] in flow.recorded("source")
        return int(re.search(r"32'h(\w+)", package.read_text())[1], 16) >> Opcode.POLY_MUL & 1

    assert declares_poly_mul("csa") and not declares_poly_mul("prime")


def cost(prime_engines, binary_engines, slots):
    return [
        prime_engines * prime + binary_engines * binary + slots * slot
        for prime, binary, slot in zip(PRIME_ENGINE, BINARY_ENGINE, SLOT, strict=True)
    ]


def fits(part, *contents):
    return all(used <= BUDGET * total for used, total in zip(cost(*contents), part, strict=True))


@pytest.mark.parametrize("board", PARTS)
def test_a_board_has_as_many_engines_as_fit(board):
    config, measured = configs.load(board), configs.load("prime")
    prime, binary = config.prime_engines, config.binary.engines

    def fewest_slots(prime, binary):
        return prime * config.contexts + binary

    # The figures hold only for the engines that were measured, and for their share of the slots.
    assert (config.contexts, config.multiplier) == (measured.contexts, measured.multiplier)
    assert replace(config.binary, engines=1) == configs.load("hpecc-163").binary
    assert fewest_slots(prime, binary) <= config.slots <= prime * measured.slots

    assert fits(PARTS[board], prime, binary, config.slots)
    for more in [(prime + 1, 1), (prime, binary + 1)]:
        assert not fits(PARTS[board], *more, fewest_slots(*more))


@pytest.mark.parametrize("board", PARTS)
def test_the_manual_has_the_scaled_figures(board):
    config = configs.load(board)
    contents = (config.prime_engines, config.binary.engines, config.slots)
    shares = [f"{n:,} of {total:,}" for n, total in zip(cost(*contents), PARTS[board], strict=True)]
    row = " | ".join([f"| `{board}`", *map(str, contents), *shares])
    assert row in (ROOT / "docs/boards.md").read_text()
