# SPDX-License-Identifier: MIT
"""The scripts read configurations as the other tools do, and each board's fills its budget."""

import math
import re
import subprocess
from dataclasses import replace

import pytest

import configs
from report.figures import store
from support.paths import ROOT
from vivado.flow import BOARDS, succeed

GOOD = """\
prime_engines = 2  # a comment
contexts=3
slots = 5
multiplier = "karatsuba-dfp"
multiplier_size = 7

[binary]
kind = "lfsr"
engines = 4
polynomial = [233,74, 0]
width = 8
"""

# LUTs, DSP blocks and BRAM36, from AMD's data sheets.
PARTS = {
    "pynq-z2": (53_200, 220, 140),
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


def read_with_tcl(path):
    script = f"""
        set here {{{ROOT / "hw/vivado"}}}
        source $here/files.tcl
        source $here/config.tcl
        catch {{read_parameters {{{path}}}}} result
        puts $result
    """
    return subprocess.run(["tclsh"], input=script, capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", configs.names())
def test_the_wrapper_has_the_parameters_of_the_configuration(tmp_path, name):
    flow = succeed(tmp_path, "ip", "BOARD=zcu104", f"CONFIG={name}")
    assert built_in(flow) == configs.load(name).parameters()


def test_a_board_has_its_own_configuration_and_engines_overrides_it(tmp_path):
    flow = succeed(tmp_path, "bitstream", "BOARD=kv260", "ENGINES=1")
    assert built_in(flow) == replace(configs.load("kv260"), prime_engines=1).parameters()


@pytest.mark.parametrize("text", [GOOD, "\ufeff" + GOOD.replace("\n", "\r\n")])
def test_every_key_is_read(tmp_path, text):
    (tmp_path / "own.toml").write_text(text)
    words = read_with_tcl(tmp_path / "own.toml").split()
    parameters = dict(zip(words[::2], words[1::2], strict=True))
    assert parameters == configs.load("own", tmp_path).parameters()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("slots = 5", "", "slots is missing or wrong"),
        ("slots = 5", "slots = 0", "slots is missing or wrong"),
        ("slots = 5", "slots = five", "cannot read line 3"),
        ("slots = 5", "slots = 5\nslots = 6", "cannot read line 4"),
        ("width = 8", "width = 8\ndepth = 1", "unknown key binary.depth"),
        ('"lfsr"', '"cios"', "binary.kind is missing or wrong"),
        ("74, 0", "74, 3, 0", "binary.polynomial is missing or wrong"),
    ],
)
def test_a_bad_configuration_is_refused(tmp_path, right, wrong, message):
    (tmp_path / "own.toml").write_text(GOOD.replace(right, wrong))
    assert read_with_tcl(tmp_path / "own.toml") == f"{tmp_path}/own.toml: {message}\n"


def cost(prime_engines, binary_engines, slots):
    return [
        prime_engines * prime + binary_engines * binary + slots * slot
        for prime, binary, slot in zip(PRIME_ENGINE, BINARY_ENGINE, SLOT, strict=True)
    ]


def fits(part, *contents):
    return all(used <= BUDGET * total for used, total in zip(cost(*contents), part, strict=True))


@pytest.mark.parametrize("board", BOARDS)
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


@pytest.mark.parametrize("board", BOARDS)
def test_the_manual_has_the_scaled_figures(board):
    config = configs.load(board)
    contents = (config.prime_engines, config.binary.engines, config.slots)
    shares = [f"{n:,} of {total:,}" for n, total in zip(cost(*contents), PARTS[board], strict=True)]
    row = " | ".join([f"| `{board}`", *map(str, contents), *shares])
    assert row in (ROOT / "docs/boards.md").read_text()
