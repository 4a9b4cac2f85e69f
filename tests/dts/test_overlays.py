# SPDX-License-Identifier: MIT
"""`make overlays` and `fpgaecc overlay`, against the kernel's own trees and the binding."""

import functools
import re
import sys
from pathlib import Path

import pytest

from board import source
from dts.trees import (
    KERNEL_TREES,
    accelerator,
    apply,
    cells,
    compile_tree,
    fpgaecc,
    kernel_source,
    output,
    parse,
)
from support.paths import ROOT
from vivado.flow import BOARDS, succeed

VENV = Path(sys.executable).parent

# What PYNQ adds to a tree for its own use.
PYNQ = """
&amba {{
    fabric@{0:x} {{
        compatible = "generic-uio";
        reg = <{1}>;
        interrupt-parent = <&{2}>;
        interrupts = <0 {3} 4>;
    }};
}};
"""
PYNQ_NODE = {
    "zynq": PYNQ.format(0x4000_0000, "0x40000000 0x10000", "intc", 29),
    "zynqmp": PYNQ.format(0xA000_0000, "0 0xa0000000 0 0x10000", "gic", 89),
}

OWN = {"--family": "zynqmp", "--address": "0xb0040000", "--clock": "187.5"}


def family(board):
    return "zynqmp" if "arm64" in KERNEL_TREES[board] else "zynq"


@pytest.fixture(scope="module")
def overlays(tmp_path_factory):
    return succeed(tmp_path_factory.mktemp("overlays"), "overlays").build / "dts"


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """Gives the kernel's tree for a board, with PYNQ's node."""
    folder = tmp_path_factory.mktemp("base")

    @functools.cache
    def make(board):
        text = kernel_source(board) + PYNQ_NODE[family(board)]
        return compile_tree(text, folder / f"{board}.dtb")

    return make


def write(target, **changes):
    """Runs `fpgaecc overlay` with the options OWN, as changed. None leaves one out."""
    options = OWN | {f"--{name.replace('_', '-')}": value for name, value in changes.items()}
    words = [f"{name}={value}" for name, value in options.items() if value is not None]
    return fpgaecc("overlay", *words, "-o", target)


def written(target, **changes):
    result = write(target, **changes)
    assert (result.returncode, result.stdout) == (0, "")
    return target


def phandle(tree, label):
    return cells(tree[tree["/__symbols__"][label][:-1].decode()]["phandle"])[0]


def fabric_clock(tree, board):
    """The specifier of the fabric's clock 0, by the kernel's own names."""
    if family(board) == "zynq":
        clkc = tree[tree["/__symbols__"]["clkc"][:-1].decode()]
        return [phandle(tree, "clkc"), clkc["clock-output-names"].split(b"\0").index(b"fclk0")]
    header = (source.fetch() / "include/dt-bindings/clock/xlnx-zynqmp-clk.h").read_text()
    return [phandle(tree, "zynqmp_clk"), int(re.search(r"#define PL0_REF\s+(\d+)", header)[1])]


@pytest.mark.parametrize("board", BOARDS)
def test_a_board_s_overlay_applies_beside_pynq(tmp_path, overlays, base, board):
    whole = apply(base(board), overlays / f"{board}.dtbo", tmp_path / "whole.dtb")
    tree = parse(whole)
    node = accelerator(tree)
    assert node["clocks"] == node["assigned-clocks"] == fabric_clock(tree, board)
    gic = phandle(tree, "intc" if family(board) == "zynq" else "gic")
    assert node["interrupt-parent"] == [gic]
    assert node["interrupts"][1] not in (29, 89)

    result = fpgaecc("doctor", "--tree", whole)
    assert result.returncode == 0, result.stdout
    assert f"on interrupt {node['interrupts'][1]}" in result.stdout


def test_the_overlays_pass_the_binding(tmp_path, overlays, base):
    wholes = [apply(base(b), overlays / f"{b}.dtbo", tmp_path / f"{b}.dtb") for b in BOARDS]
    wholes.append(apply(base("kv260"), written(tmp_path / "own.dtbo"), tmp_path / "own.dtb"))
    spoilt = tmp_path / "spoilt.dtb"
    spoilt.write_bytes(wholes[0].read_bytes().replace(b"timed-clock-hz", b"tamed-clock-hz"))

    # dt-validate complains on standard error, and succeeds all the same.
    validate = (VENV / "dt-validate", "-s", ROOT / "dts/bindings", "-l", "fpgaecc")
    complaints = output("sh", "-c", '"$@" 2>&1', "sh", *validate, *wholes, spoilt)
    assert set(re.findall(r"([\w-]+)\.dtb:", complaints)) == {"spoilt"}, complaints


@pytest.mark.parametrize("board", ["pynq-z2", "ultra96", "kv260"])
def test_the_tool_writes_what_the_build_does(tmp_path, base, board):
    flow = succeed(tmp_path, "bitstream", f"BOARD={board}", "CLOCK_MHZ=215")
    built = tmp_path / "vivado" / board / "firmware/fpgaecc/fpgaecc.dtbo"
    own = written(
        tmp_path / "own.dtbo",
        family=family(board),
        address=flow.recorded("address", "fpgaecc_0/s_axi")[0][1],
        clock=flow.clocks_mhz()[0],
        interrupt=flow.spi(),
        port_width=32,
        firmware="fpgaecc.bit.bin",
        base=base(board),
    )
    assert parse(own) == parse(built)
    whole = parse(apply(base(board), own, tmp_path / "whole.dtb"))
    assert whole["/fpga-full"]["firmware-name"] == b"fpgaecc.bit.bin\0"


def test_the_tool_takes_the_user_s_own_values(tmp_path, base):
    own = written(tmp_path / "own.dtbo", address="0x500040000", clock="142.857132", interrupt=96)
    node = accelerator(parse(apply(base("zcu104"), own, tmp_path / "whole.dtb")))
    assert node["reg"] == [5, 0x40000, 0, 0x40000]
    assert node["interrupts"] == [0, 96, 4]
    assert node["assigned-clock-rates"] == node["fpgaecc,timed-clock-hz"] == [142_860_000]


def test_what_is_not_given_is_left_out(tmp_path):
    blob = written(tmp_path / "own.dtbo").read_bytes()
    assert [word for word in (b"interrupt", b"gic", b"afi", b"firmware") if word in blob] == []


@pytest.mark.parametrize(
    ("address", "bits", "setting"),
    [
        ("0xa0000000", 128, [14, 0xA00]),
        ("0xb0000000", 64, [14, 0x500]),
        ("0x80000000", 128, [15, 0x200]),
    ],
)
def test_the_address_says_which_port_s_width_to_set(tmp_path, address, bits, setting):
    tree = parse(written(tmp_path / "own.dtbo", address=address, port_width=bits))
    assert cells(tree["/fragment@0/__overlay__/afi-fpgaecc"]["config-afi"]) == setting


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"clock": None}, "overlay needs --family, --address, --clock and --output"),
        ({"family": "versal"}, "--family takes zynq or zynqmp, not 'versal'"),
        ({"address": "0x43c00000"}, "0xa0000000 to 0xbfffffff"),
        ({"address": "a0000000"}, "--address takes an address in the FPGA"),
        ({"address": "0x10000000a0000000000"}, "--address takes an address in the FPGA"),
        ({"address": "0xa0010000"}, "--address must be a multiple of 0x40000"),
        ({"clock": "250000000"}, "--clock takes MHz from 1 to 400"),
        *(({"clock": text}, "--clock takes MHz") for text in ("", "0.5", "nan", "1e2", "1.2.3")),
        ({"interrupt": 121}, "takes 89 to 96 or 104 to 111 on zynqmp, not '121'"),
        *(({"interrupt": text}, "--interrupt takes") for text in (88, 97, 112, 0, -1, "")),
        ({"port_width": 16}, "--port-width takes 32, 64 or 128"),
        ({"family": "zynq", "port_width": 64}, "--port-width takes only 32 on zynq"),
        *(({"firmware": text}, "--firmware takes a name") for text in ("", "/a", "a" * 256)),
        ({"colour": "red"}, "unrecognized option '--colour=red'"),
    ],
)
def test_a_wrong_option_is_named(tmp_path, changes, message):
    result = write(tmp_path / "own.dtbo", **changes)
    assert result.returncode == 2
    assert message in result.stdout
    assert not (tmp_path / "own.dtbo").exists()


def test_the_longest_overlay_fits(tmp_path):
    changes = {"address": "0x7ffffc0000", "interrupt": 111, "port_width": 128}
    assert b"a" * 255 in written(tmp_path / "own.dtbo", firmware="a" * 255, **changes).read_bytes()


def test_an_overlay_that_does_not_suit_the_base_is_not_written(tmp_path, overlays, base):
    bare = compile_tree(kernel_source("kv260"), tmp_path / "bare.dtb", symbols=False)
    taken = apply(base("kv260"), overlays / "kv260.dtbo", tmp_path / "taken.dtb")
    for changes, message in [
        ({"address": "0xa0000000"}, "0xa0000000 of /axi/crypto@a0000000 clashes with /axi/fabric"),
        ({"interrupt": 89}, "interrupt 89 of /axi/crypto@b0040000 clashes with /axi/fabric"),
        ({"base": base("pynq-z2")}, "is not the tree of a zynqmp: it has no label 'zynqmp_clk'"),
        ({"base": bare}, "has no labels, so no overlay can be applied"),
        ({"base": taken, "address": "0xa0100000"}, "has a node crypto@a0100000 already"),
        ({"base": ROOT / "README.md"}, "is not a device-tree blob"),
    ]:
        result = write(tmp_path / "own.dtbo", **{"base": base("kv260"), **changes})
        assert result.returncode == 1
        assert message in result.stdout
        assert not (tmp_path / "own.dtbo").exists()


def test_a_file_that_cannot_be_written_is_named(tmp_path):
    result = write(tmp_path / "absent/own.dtbo")
    assert result.returncode == 1
    assert f"cannot write {tmp_path}/absent/own.dtbo: No such file" in result.stdout
