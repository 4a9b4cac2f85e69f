# SPDX-License-Identifier: MIT
"""`make bitstream` and `make ip`, against the stand-in for Vivado."""

import array
import json
import os
import re
import shutil
from pathlib import Path

import pytest

import configs
from dts.trees import accelerator, parse
from report import choose
from report.figures import store
from report.projection import ULTRASCALE, ZYNQ_7000
from spec import layout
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


def test_the_manual_lists_the_boards():
    text = (ROOT / "docs/guides/boards.md").read_text()
    assert sorted(re.findall(r"^\| `([\w-]+)` \|.*\| xc", text, re.M)) == BOARDS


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
    roms = flow.build / "vivado" / board / "roms"
    assert sources == {*configs.rtl_sources(), *(roms / name for name in ROM_FILES)}


def test_the_design_and_its_overlays_agree(board, flow, tmp_path):
    [(_, address, size)] = flow.recorded("address", "fpgaecc_0/s_axi")
    [mhz] = flow.clocks_mhz()
    succeed(tmp_path, "overlays", f"BOARD={board}", f"CLOCK_MHZ={mhz}")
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
    assert flow.clocks_mhz() == [pytest.approx(family.assumed_mhz, rel=2e-4)]


def test_the_bin_file_has_the_bitstreams_words_reversed_and_no_header(board, flow):
    output = flow.build / "vivado" / board
    bit = (output / "fpgaecc.bit").read_bytes()
    words = array.array("I", bit[bit.index(b"\xff" * 4) :])
    words.byteswap()
    converted = (output / "firmware/fpgaecc/fpgaecc.bit.bin").read_bytes()
    padding = converted.removeprefix(words.tobytes())
    assert padding == bytes.fromhex("00000020") * (len(padding) // 4)


def test_the_build_folders_name_need_not_suit_bootgen(tmp_path):
    flow = succeed(tmp_path / "a+b@c", "bitstream", "BOARD=kv260")
    assert "fpgaecc.bit.bin" in [path.name for path in delivered(flow)]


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
    flow = make(tmp_path, "bitstream", "BOARD=arty-z7-20", fault="no-board-files")
    assert "Clone https://github.com/Digilent/vivado-boards" in flow.output
    words = ("bitstream", "BOARD=ultra96", "BOARD_FILES=docs")
    flow = succeed(tmp_path, *words, fault="no-board-files")
    assert flow.recorded("command", "set_param") == [["board.repoPaths", str(ROOT / "docs")]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", f"BOARD must be one of {', '.join(BOARDS)}, not ''"),
        ("BOARD=zc706", "not 'zc706'. For another board, give its chip as PART"),
        ("BOARD=kv260 PART=xc7z020clg400-1", "give BOARD or PART, not both"),
        ("PART=xc7a35tcpg236-1", "PART must be a Zynq-7000 or Zynq UltraScale+ part"),
        ("PART=xc7z020/../x", "PART must be a Zynq-7000"),
        ("PART=xc7z020", "has no part xc7z020. The name needs the package"),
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
    name = re.search(r"\.Name\(\d+'h(\w+)", flow.wrapper().read_text())[1]
    family = "Zynq UltraScale+" if is_zynqmp(flow) else "Zynq-7000"
    text = (ROOT / "docs/guides/boards.md").read_text()
    assert re.search(rf"\| `{board}` \|.*\| {part} \| `{bytes.fromhex(name).decode()}` \|", text)
    text = (ROOT / "docs/reference/boards.md").read_text()
    assert f"| {family} | {address} | {flow.spi()} | {flow.clocks_mhz()[0]:.0f} MHz |" in text


@pytest.mark.parametrize(
    ("part", "ps", "room"),
    [
        ("xc7z010clg400-1", "processing_system7", (17_600, 80, 60, 0)),
        ("XCZU3EG-SBVA484-1-I", "zynq_ultra_ps_e", (70_560, 360, 216, 0)),
        ("xczu9eg-ffvb1156-2-e", "zynq_ultra_ps_e", (274_080, 2_520, 912, 0)),
    ],
)
def test_a_custom_board_needs_only_its_part(tmp_path, part, ps, room):
    flow = succeed(tmp_path, "bitstream", f"PART={part}", fault="no-board-files")
    assert any(f":{ps}:" in word for r in flow.recorded("command", "create_bd_cell") for word in r)
    output = tmp_path / "vivado" / part.lower()
    assert [name for name in DELIVERED if not (output / name).is_file()] == ["platform/fpgaecc.xsa"]
    [mhz], node = flow.clocks_mhz(), accelerator(parse(output / "fpgaecc.dtbo"))
    assert 0 <= node["fpgaecc,timed-clock-hz"][0] - mhz * 1e6 < 10_000

    area = store.load().board_area(re.search(r"that fits \S+ is (\S+)", flow.output)[1])
    assert all(area.get(k, 0) <= 0.8 * n for k, n in zip(choose.RESOURCES, room, strict=True))


@pytest.mark.parametrize(
    ("words", "config"),
    [
        ("BOARD=zybo-z7-10", "prime-small"),
        ("", "pynq-z2"),
        ("BOARD=zedboard CONFIG=cios", "cios"),
    ],
)
def test_an_overlay_is_timed_at_its_configuration_s_clock(tmp_path, words, config):
    succeed(tmp_path, "overlays", *words.split())
    board = "zybo-z7-10" if "zybo" in words else "zedboard"
    [hz] = accelerator(parse(tmp_path / f"dts/{board}.dtbo"))["fpgaecc,timed-clock-hz"]
    assert hz == pytest.approx(store.load().clock_hz(config, ZYNQ_7000), abs=10_000)


@pytest.mark.parametrize(
    ("word", "grade"),
    [
        ("BOARD=kv260", "xcup-2lv"),
        ("BOARD=ultra96", "xcup-1"),
        ("BOARD=zcu102", "xcup-2"),
        ("PART=XCZU3EG-SBVA484-1L-I", "xcup-2lv"),
    ],
)
def test_an_overlay_is_timed_at_its_part_s_speed_grade(tmp_path, word, grade):
    """cios is too slow for the assumed clock, so each grade gives another."""
    succeed(tmp_path, "overlays", word, "CONFIG=cios")
    [overlay] = tmp_path.glob("dts/*.dtbo")
    [hz] = accelerator(parse(overlay))["fpgaecc,timed-clock-hz"]
    period = store.load().area["cios"]["ultrascale_period_ns"][grade]
    assert hz == pytest.approx(ULTRASCALE.clock_hz(period), abs=10_000)
