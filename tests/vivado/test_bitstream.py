# SPDX-License-Identifier: MIT
"""`make bitstream` and `make ip`, against the stand-in for Vivado."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import configs
from dts.trees import accelerator, parse
from regmap import layout
from report.projection import ULTRASCALE, ZYNQ_7000
from support.paths import ROOT
from vivado.flow import BOARDS, STAND_IN, make, succeed

ROM_FILES = {f"fpgaecc_{name}.sv" for name in ("rom_pkg", "microcode_rom", "comb_rom", "curve_rom")}
DELIVERED = [
    *("fpgaecc.bit", "fpgaecc.hwh", "fpgaecc.dtbo", "platform/fpgaecc.xsa"),
    *(f"firmware/fpgaecc/{name}" for name in ("fpgaecc.bit.bin", "fpgaecc.dtbo", "shell.json")),
]


@pytest.fixture(scope="module", params=BOARDS)
def board(request):
    return request.param


@pytest.fixture(scope="module")
def flow(board, tmp_path_factory):
    return succeed(tmp_path_factory.mktemp(board), "bitstream", f"BOARD={board}")


def is_zynqmp(flow):
    return any("zynq_ultra_ps_e" in word for r in flow.recorded("command") for word in r)


def delivered(flow):
    suffixes = (".bit", ".bin", ".xsa", ".dtbo")
    return [path for path in flow.build.rglob("*") if path.suffix in suffixes]


def test_there_are_four_boards():
    assert BOARDS == ["kv260", "pynq-z2", "ultra96", "zcu104"]


def test_every_file_is_delivered(board, flow):
    output = flow.build / "vivado" / board
    wanted = [*DELIVERED, "reports/timing.rpt", "reports/utilization.rpt"]
    assert [name for name in wanted if not (output / name).is_file()] == []
    shell = json.loads((output / "firmware/fpgaecc/shell.json").read_text())
    assert shell == {"shell_type": "XRT_FLAT", "num_slots": "1"}


def test_only_the_firmware_overlay_loads_the_bitstream(board, flow):
    output = flow.build / "vivado" / board
    with_firmware = parse(output / "firmware/fpgaecc/fpgaecc.dtbo")
    assert with_firmware["/fragment@1/__overlay__"] == {"firmware-name": b"fpgaecc.bit.bin\0"}
    assert b"firmware-name" not in (output / "fpgaecc.dtbo").read_bytes()


def test_the_project_has_all_the_rtl(board, flow):
    sources = {Path(path) for (path,) in flow.recorded("source") if path.endswith(".sv")}
    roms = flow.build / "vivado" / board / "project/roms"
    assert sources == {*configs.rtl_sources(), *(roms / name for name in ROM_FILES)}


def test_the_design_and_its_overlays_agree(board, flow, tmp_path):
    [(_, address, size)] = flow.recorded("address", "fpgaecc_0/s_axi")
    [mhz] = flow.clocks_mhz()
    succeed(tmp_path, "overlays")
    overlays = [*(flow.build / "vivado" / board).rglob("*.dtbo"), tmp_path / f"dts/{board}.dtbo"]
    assert len(overlays) == 3

    for overlay in overlays:
        tree = parse(overlay)
        node = accelerator(tree)
        reg = [int(address, 0), int(size, 0)]
        assert node["reg"] == ([0, reg[0], 0, reg[1]] if is_zynqmp(flow) else reg)
        assert node["interrupts"] == [0, flow.spi(), 4]
        assert node["assigned-clock-rates"] == node["fpgaecc,timed-clock-hz"]
        assert 0 <= node["assigned-clock-rates"][0] - mhz * 1e6 < 10_000
        if is_zynqmp(flow):
            afi = tree["/fragment@0/__overlay__/afi-fpgaecc"]["config-afi"]
            register, widths = int.from_bytes(afi[:4]), int.from_bytes(afi[4:])
            bits = flow.setting("cell:ps", "CONFIG.PSU__MAXIGP0__DATA_WIDTH")
            assert (register, 32 << (widths >> 8 & 3)) == (14, int(bits))


def test_the_design_and_the_driver_agree(board, flow):
    [(_, _, size)] = flow.recorded("address", "fpgaecc_0/s_axi")
    assert int(size, 0) == layout.WINDOW_BYTES
    overlay = parse(flow.build / "vivado" / board / "fpgaecc.dtbo")
    [compatible] = [node["compatible"] for path, node in overlay.items() if "/crypto@" in path]
    assert f'.compatible = "{compatible[:-1].decode()}"' in (ROOT / "driver/main.c").read_text()


def test_the_clock_is_the_one_that_projections_assume(flow):
    family = ULTRASCALE if is_zynqmp(flow) else ZYNQ_7000
    assert flow.clocks_mhz() == [pytest.approx(family.assumed_mhz, rel=1e-4)]


def test_the_bin_file_is_what_bootgen_makes(board, flow, tmp_path):
    output = flow.build / "vivado" / board
    shutil.copy(output / "fpgaecc.bit", tmp_path)
    attribute, arch = ("[destination_device = pl]", "zynqmp") if is_zynqmp(flow) else ("", "zynq")
    (tmp_path / "image.bif").write_text(f"all: {{ {attribute} fpgaecc.bit }}\n")
    subprocess.run(
        ["bootgen", "-arch", arch, "-image", "image.bif", "-process_bitstream", "bin"],
        cwd=tmp_path,
        check=True,
    )
    ours = (output / "firmware/fpgaecc/fpgaecc.bit.bin").read_bytes()
    assert ours == (tmp_path / "fpgaecc.bit.bin").read_bytes()
    assert bytes.fromhex("665599aa") in ours[:64]


@pytest.mark.parametrize(
    ("version", "ip"), [("2020.2", "3.3"), ("2022.1", "3.4"), ("2025.2", "3.5")]
)
def test_versions_are_looked_up(tmp_path, version, ip):
    flow = succeed(tmp_path, "bitstream", "BOARD=kv260", version=version)
    vlnv = f"xilinx.com:ip:zynq_ultra_ps_e:{ip}"
    assert flow.recorded("command", "create_bd_cell", "-type", "ip", "-vlnv", vlnv) == [["ps"]]
    assert flow.setting("project:", "board_part") == "xilinx.com:kv260_som:part0:1.4"


@pytest.mark.parametrize(("fault", "cells"), [("", 0), ("only-inline", 2)])
def test_inline_blocks_are_used_once_the_old_ones_are_gone(tmp_path, fault, cells):
    flow = succeed(tmp_path, "bitstream", "BOARD=pynq-z2", version="2025.2", fault=fault)
    assert len(flow.recorded("command", "create_bd_cell", "-type", "inline_hdl")) == cells
    assert flow.spi() == 30


@pytest.mark.parametrize(
    ("name", "path_ns", "second_hz"),
    [
        ("pynq-z2", 8.5, 111_120_000),
        # Vivado would round a request for what the slack allows up to the clock that failed.
        ("pynq-z2", 8.001, 111_120_000),
        ("ultra96", 5.0, 187_500_000),
        ("kv260", 4.2, 200_000_000),
    ],
)
def test_a_timing_failure_is_built_again_at_a_lower_clock(tmp_path, name, path_ns, second_hz):
    flow = succeed(tmp_path, "bitstream", f"BOARD={name}", path_ns=f"{path_ns} {path_ns}")
    first, second = flow.clocks_mhz()
    assert second == pytest.approx(second_hz / 1e6, rel=1e-4)
    assert second < 1000 / path_ns < first
    assert f"timing is met at {second:.2f} MHz, after failing at {first:.2f} MHz" in flow.output

    output = tmp_path / "vivado" / name
    assert f"{second:.6f}" in (output / "fpgaecc.hwh").read_text()
    for overlay in output.rglob("*.dtbo"):
        assert accelerator(parse(overlay))["assigned-clock-rates"] == [second_hz]
    assert "not met" in (output / "reports-first-run/timing.rpt").read_text()
    assert len(flow.recorded("command", "launch_runs", "impl_1", "-to_step")) == 1


@pytest.mark.parametrize(
    ("scene", "designs", "message"),
    [
        ({"path_ns": "9 11 1"}, 2, "timing failed twice"),
        ({"path_ns": "200"}, 1, "the board has no clock from 10 MHz to 4.8 MHz"),
        ({"fault": "hold"}, 1, "no slower clock mends"),
        ({"fault": "no-clock"}, 1, "did not time the design at 125.00 MHz"),
        ({"fault": "slow-clock"}, 1, "did not time the design at 125.00 MHz"),
        ({"fault": "synthesis"}, 1, "synth_1 did not finish: synth_design ERROR"),
    ],
)
def test_a_failure_leaves_no_bitstream_not_even_an_old_one(tmp_path, scene, designs, message):
    assert delivered(succeed(tmp_path, "bitstream", "BOARD=pynq-z2"))
    flow = make(tmp_path, "bitstream", "BOARD=pynq-z2", **scene)
    assert flow.status != 0
    assert message in flow.output
    assert len(flow.clocks_mhz()) == designs
    assert delivered(flow) == []


def test_a_truncated_bitstream_is_not_delivered(tmp_path):
    flow = make(tmp_path, "bitstream", "BOARD=pynq-z2", fault="short-bitstream")
    assert "is not a whole bitstream" in flow.output
    assert [path.name for path in delivered(flow)] == ["system_wrapper.bit"]


@pytest.mark.parametrize(("wanted", "mhz"), [("100", 100), ("140", 125), ("142.86", 1000 / 7)])
def test_the_clock_is_never_above_the_one_asked_for(tmp_path, wanted, mhz):
    flow = succeed(tmp_path, "bitstream", "BOARD=pynq-z2", f"CLOCK_MHZ={wanted}")
    assert flow.clocks_mhz() == [pytest.approx(mhz)]


def test_board_files_can_come_from_a_folder(tmp_path):
    flow = make(tmp_path, "bitstream", "BOARD=ultra96", fault="no-board-files")
    assert "no board files for avnet.com:ultra96v2" in flow.output
    words = ("bitstream", "BOARD=ultra96", "BOARD_FILES=docs")
    flow = succeed(tmp_path, *words, fault="no-board-files")
    assert flow.recorded("command", "set_param") == [["board.repoPaths", str(ROOT / "docs")]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "BOARD must be one of kv260, pynq-z2, ultra96, zcu104, not ''"),
        ("BOARD=zcu102", "not 'zcu102'"),
        ("BOARD=kv260 CONFIG=absent", "CONFIG must be one of"),
        ("BOARD=kv260 CONFIG=prime ENGINES=17", "ENGINES must be an integer from 1 to 16"),
        ("BOARD=kv260 CONFIG=hpecc-163 ENGINES=16", "from 1 to 15, not '16'"),
        ("BOARD=kv260 ENGINES=0", "not '0'"),
        ("BOARD=kv260 ENGINES=two", "not 'two'"),
        ("BOARD=pynq-z2 CLOCK_MHZ=251", "CLOCK_MHZ must be a number from 10 to 250"),
        ("BOARD=kv260 CLOCK_MHZ=375", "from 10 to 333.34, not '375'"),
        ("BOARD=kv260 CLOCK_MHZ=fast", "not 'fast'"),
        ("BOARD=kv260 BOARD_FILES=README.md", "BOARD_FILES must be a folder"),
    ],
)
def test_a_wrong_setting_is_named_before_anything_is_built(tmp_path, words, message):
    flow = make(tmp_path, "bitstream", *words.split())
    assert flow.status != 0
    assert message in flow.output
    assert flow.recorded("command", "create_project") == []


def test_an_old_vivado_is_refused(tmp_path):
    flow = make(tmp_path, "bitstream", "BOARD=kv260", version="2019.2")
    assert "Vivado 2019.2 is too old: use 2020.2 or later" in flow.output


@pytest.mark.parametrize(("goal", "missing"), [("bitstream", "vivado"), ("overlays", "dtc")])
def test_a_missing_tool_is_named(tmp_path, goal, missing):
    for tool in ("make", "dirname", "tclsh"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    flow = make(tmp_path, goal, "BOARD=kv260", PATH=str(tmp_path))
    assert flow.status != 0
    assert f"fpgaecc: {missing} is not on the PATH. Install" in flow.output


def test_an_old_python_is_refused(tmp_path):
    (tmp_path / "python3").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "python3").chmod(0o755)
    path = f"{tmp_path}:{STAND_IN}:{os.environ['PATH']}"
    flow = make(tmp_path, "bitstream", "BOARD=kv260", PATH=path)
    assert flow.status != 0
    assert "python3 is too old. Put Python 3.11 or later first" in flow.output


def test_the_ip_is_packaged_with_its_sources(tmp_path):
    succeed(tmp_path, "ip", "BOARD=kv260", "CONFIG=prime")
    [folder] = (tmp_path / "ip").iterdir()
    assert folder.name == "prime"
    assert (folder / "component.xml").read_text() == "fpgaecc:ip:fpgaecc:1.0"
    names = {path.name for path in configs.rtl_sources()} | ROM_FILES | {"fpgaecc_axi.v"}
    assert {path.name for path in (folder / "src").iterdir()} == names


def test_the_manual_has_the_board_s_facts(board, flow):
    [(_, address, _)] = flow.recorded("address", "fpgaecc_0/s_axi")
    [(*_, part)] = flow.recorded("command", "create_project")
    facts = f"| {part} | {address} | {flow.spi()} | {flow.clocks_mhz()[0]:.0f} MHz |"
    lines = (ROOT / "docs/boards.md").read_text().splitlines()
    assert any(line.startswith(f"| `{board}` |") and line.endswith(facts) for line in lines)
