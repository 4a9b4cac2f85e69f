# SPDX-License-Identifier: MIT
"""The scripts build the configuration that was asked for, and each board's fills its budget."""

import re
from dataclasses import replace

import pytest

import configs
from report.figures import store
from report.references import BOARD_BUDGET, PARTS
from spec.layout import Opcode
from vivado.flow import succeed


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


@pytest.mark.parametrize("board", [name for name in PARTS if store.load().board_area(name)])
def test_a_board_has_as_many_engines_as_fit(board):
    stored, config = store.load(), configs.load(board)
    used, engine = stored.board_area(board), stored.area["prime"]
    room = {key: BOARD_BUDGET * total - used.get(key, 0) for key, total in PARTS[board].items()}
    assert min(room.values()) >= 0
    assert room["lut"] < 1.5 * engine["lut"], "another prime engine might fit"
    assert config.slots > config.prime_engines * config.contexts
