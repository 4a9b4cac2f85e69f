# SPDX-License-Identifier: MIT
"""The driver and the simulated board, under the real pynq package."""

import os
import random
import re
import shutil
from pathlib import Path
from unittest import mock

import pynq
import pytest

import fpgaecc
from dts.trees import compile_tree
from fpgaecc import Error, FpgaeccIP, SimulatedBoard, _kernel, pynq_driver
from model import reference
from spec import layout
from support import paths

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

MODULUS = 2**255 - 19
ADDRESS = 0x43C00000


@pytest.fixture
def board():
    return SimulatedBoard("prime")


@pytest.fixture
def overlay(board):
    return pynq.Overlay(board.bitfile, device=board)


def design(folder, *replacements):
    """A copy of the placeholder design, with changes to its .hwh file."""
    text = Path(SimulatedBoard.bitfile).with_suffix(".hwh").read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    (folder / "fpgaecc.hwh").write_text(text)
    return str(shutil.copy(SimulatedBoard.bitfile, folder))


def test_an_overlay_does_ecdh_ecdsa_rsa_and_field_multiplication(overlay):
    accelerator = overlay.fpgaecc_0
    assert isinstance(accelerator, FpgaeccIP)
    assert isinstance(accelerator, pynq.DefaultIP)
    assert (accelerator.info.configuration, accelerator.info.simulated) == ("prime", True)

    curve, rsa = reference.named_curve("P-256"), reference.rsa_key(random.Random(1), 512, 512)
    peer, key = curve.mul(5, curve.g), fpgaecc.EcKey("P-256", private=77)
    assert accelerator.ecdh(key, peer) == curve.mul(77, peer)[0].to_bytes(32, "big")
    assert accelerator.ecdsa_sign(key, b"\1", nonce=9) == curve.sign(77, 9, 1)
    assert accelerator.rsa_private(fpgaecc.RsaKey(**vars(rsa)), 2) == pow(2, rsa.d, rsa.n)
    assert accelerator.mod_mul(3**150, 5**100, MODULUS) == 3**150 * 5**100 % MODULUS
    assert accelerator.counters().device_jobs == 4

    with fpgaecc.Device("sim:prime") as direct:
        for _ in range(2):  # The first job may wait for the end of the reset.
            direct.mod_mul(3**150, 5**100, MODULUS)
        assert accelerator.last_cycles == direct.last_cycles > 0


def test_the_names_are_those_of_the_vivado_scripts(overlay):
    def setting(script, pattern):
        return re.search(pattern, (paths.ROOT / "hw" / "vivado" / script).read_text(), re.S)[1]

    wrapper = setting("project.tcl", r"variable wrapper (\w+)")
    packaged = [
        setting("ip.tcl", rf"{key} ([\w.]+)")
        for key in ("-vendor", "-library", "set_property name", "set_property version")
    ]
    assert FpgaeccIP.bindto == (f"xilinx.com:module_ref:{wrapper}:1.0", ":".join(packaged))
    block = overlay.ip_dict[setting("accelerator.tcl", r"-reference \$wrapper (\w+)")]
    assert block["phys_addr"] == int(setting("families/zynq.tcl", r"\n +address (0x\w+)"), 16)


@pytest.mark.parametrize("vlnv", FpgaeccIP.bindto)
def test_a_users_design_on_the_active_device(board, tmp_path, monkeypatch, vlnv):
    design(tmp_path, (FpgaeccIP.bindto[0], vlnv), ("0x43C", "0x7AA"), ("fpgaecc_0", "crypto"))
    (tmp_path / "fpgaecc.dtbo").write_text("The simulated board must not apply this.")
    monkeypatch.setattr(pynq.Device, "_active_device", board, raising=False)
    monkeypatch.chdir(tmp_path)
    overlay = pynq.Overlay("fpgaecc.bit")
    assert overlay.crypto.mmio.base_addr == 0x7AA00000
    assert overlay.crypto.mod_mul(6, 7, MODULUS) == 42
    overlay.remove_dtbo()


def test_downloading_again_opens_the_device_again(overlay):
    accelerator = overlay.fpgaecc_0
    lost = accelerator.submit.mod_mul(2, 2, MODULUS)
    overlay.download()
    with pytest.raises(Error, match="ERR_BUS") as caught:
        lost.result()
    assert "programmed again" in str(caught.value.__cause__)
    assert accelerator.mod_mul(6, 7, MODULUS) == 42
    assert accelerator.counters().device_jobs == 1


def test_two_overlay_objects_do_not_fight_over_the_slots(board, overlay):
    first = overlay.fpgaecc_0
    second = pynq.Overlay(board.bitfile, device=board).fpgaecc_0
    jobs = [each.submit.mod_mul(n, n, MODULUS) for n, each in enumerate([first, second] * 3)]
    assert [job.result() for job in jobs] == [n * n for n in range(6)]
    assert first.counters().resets == 0


def test_a_with_block_can_be_run_again(board, overlay):
    other = pynq.Overlay(board.bitfile, device=board, download=False).fpgaecc_0
    for n in range(2):
        with overlay.fpgaecc_0 as accelerator:
            assert accelerator.mod_mul(n, 7, MODULUS) == 7 * n
            lost = accelerator.submit.mod_mul(2, 2, MODULUS)
        with pytest.raises(Error, match="ERR_CANCELLED"):
            lost.result()
        assert other.mod_mul(6, 7, MODULUS) == 42


def test_a_replaced_overlay_leaves_the_registers_alone(board, overlay, tmp_path):
    accelerator = overlay.fpgaecc_0
    other = pynq.Overlay(design(tmp_path), device=board)
    with pytest.raises(RuntimeError, match="has replaced this overlay"):
        accelerator.mod_mul(6, 7, MODULUS)
    assert other.fpgaecc_0.counters().device_jobs == 0


@pytest.mark.parametrize("change", ["address", "bitstream"])
def test_a_design_rebuilt_at_the_same_path_replaces_the_overlay(board, tmp_path, change):
    bitfile = design(tmp_path)
    accelerator = pynq.Overlay(bitfile, device=board).fpgaecc_0
    if change == "address":
        design(tmp_path, ("0x43C", "0x7AA"))
    else:
        Path(bitfile).write_text("rebuilt")
    rebuilt = pynq.Overlay(bitfile, device=board)
    with pytest.raises(RuntimeError, match="has replaced this overlay"):
        accelerator.mod_mul(6, 7, MODULUS)
    assert rebuilt.fpgaecc_0.counters().device_jobs == 0


def test_the_board_has_only_the_accelerator(board, tmp_path):
    with pytest.raises(RuntimeError, match="no overlay has been downloaded"):
        pynq.MMIO(ADDRESS, device=board).read()
    with pytest.raises(ValueError, match="0 accelerators"):
        pynq.Overlay(design(tmp_path, ("fpgaecc_axi", "other")), device=board)
    (tmp_path / "fpgaecc.hwh").unlink()
    with pytest.raises(FileNotFoundError, match="beside the bitstream"):
        pynq.Overlay(str(tmp_path / "fpgaecc.bit"), device=board)

    block = pynq.Overlay(board.bitfile, device=board).ip_dict["fpgaecc_0"]
    assert block["addr_range"] == layout.WINDOW_BYTES
    for address in (ADDRESS - 4, ADDRESS + layout.WINDOW_BYTES):
        with pytest.raises(ValueError, match="not registers of the accelerator"):
            pynq.MMIO(address, device=board).read()


class MappedBoard(SimulatedBoard):
    """Has the capability of a real board, whose MMIO indexes an array."""

    def __init__(self):
        super().__init__("prime")
        self.capabilities = {"MEMORY_MAPPED": True}
        self.mappings = 0

    def mmap(self, base_addr, length):
        self.mappings += 1
        return self

    def __getitem__(self, index):
        return self._simulator.read(4 * index)

    def __setitem__(self, index, value):
        self._simulator.write(4 * index, int(value))


@pytest.fixture
def system(tmp_path, monkeypatch):
    """A sysfs with another accelerator in it, and a udevadm that runs the script `settle`."""
    devices = tmp_path / "sys/bus/platform/devices"
    (devices / "43c40000.crypto/misc/fpgaecc0").mkdir(parents=True)
    (tmp_path / "udevadm").write_text(f"#!/bin/sh\ncd {devices} && . {tmp_path}/$1\n")
    (tmp_path / "udevadm").chmod(0o755)
    (tmp_path / "settle").touch()
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(_kernel, "SYSFS", tmp_path / "sys")
    monkeypatch.setattr(_kernel, "DEV", tmp_path / "dev")
    return devices


@pytest.mark.parametrize("in_the_tree", [False, True])
def test_without_the_kernel_driver_the_registers_are_mapped_and_polled(system, in_the_tree):
    if in_the_tree:
        (system / "43c00000.crypto").mkdir()
    board = MappedBoard()
    accelerator = pynq.Overlay(board.bitfile, device=board).fpgaecc_0
    assert accelerator.mod_mul(6, 7, MODULUS) == 42
    assert (accelerator.info.name, board.mappings) == ("bus", 1)


@pytest.mark.parametrize(
    ("compatible", "bound", "refused"),
    [
        ("fpgaecc,fpgaecc-1.0", None, True),
        ("fpgaecc,fpgaecc-1.0", "fpgaecc", True),  # It is still probing.
        ("fpgaecc,fpgaecc-1.0", "uio_pdrv_genirq", False),
        ("generic-uio", None, False),
    ],
)
def test_what_the_kernel_driver_refused_is_left_alone(system, compatible, bound, refused):
    drivers, device = system.parent / "drivers", system / "43c00000.crypto"
    for folder in (drivers / "fpgaecc", drivers / "uio_pdrv_genirq", device):
        folder.mkdir(parents=True)
    (device / "modalias").write_text(f"of:NcryptoT(null)C{compatible}\n")
    if bound:
        (device / "driver").symlink_to(drivers / bound)
    board = MappedBoard()
    overlay = pynq.Overlay(board.bitfile, device=board)
    if refused:
        with pytest.raises(RuntimeError, match=r"is not bound to 43c00000\.crypto.*doctor"):
            overlay.fpgaecc_0  # noqa: B018
        assert board.mappings == 0
    else:
        assert overlay.fpgaecc_0.mod_mul(6, 7, MODULUS) == 42


def test_the_kernel_driver_gets_the_jobs_even_if_it_is_still_loading(system, tmp_path, monkeypatch):
    (system / "43c00000.crypto").mkdir()
    (tmp_path / "settle").write_text("mkdir -p 43c00000.crypto/misc/fpgaecc1")
    board = MappedBoard()
    overlay = pynq.Overlay(board.bitfile, device=board)
    # A node that cannot be opened is no reason to go behind the driver's back.
    with pytest.raises(Error, match=r"cannot open '.*/dev/fpgaecc1'"):
        overlay.fpgaecc_0  # noqa: B018

    monkeypatch.setattr(pynq_driver, "kernel_node", {ADDRESS: "sim:prime"}.get)
    assert overlay.fpgaecc_0.mod_mul(6, 7, MODULUS) == 42
    assert (overlay.fpgaecc_0.info.name, board.mappings) == ("sim:prime", 0)
    assert not hasattr(overlay.fpgaecc_0, "mmio")


class BoardWithOverlays(MappedBoard):
    """Applies overlays with PYNQ's own code, and notes what was in place at each step."""

    insert_device_tree = pynq.Device.insert_device_tree
    remove_device_tree = pynq.Device.remove_device_tree

    def __init__(self, sysfs):
        super().__init__()
        self.overlays = sysfs / "kernel/config/device-tree/overlays"
        self.driver = sysfs / "bus/platform/drivers/fpgaecc"
        self.driver.mkdir(parents=True, exist_ok=True)
        self.steps = []

    def applied(self):
        return sorted(path.name for path in self.overlays.glob("*"))

    def note(self, step):
        unbound = self.driver / "unbind"
        self.steps.append((step, self.applied(), unbound.exists() and unbound.read_text()))

    def get_bitfile_metadata(self, bitfile_name, partial=False):
        parser = super().get_bitfile_metadata(bitfile_name)
        parser.clock_dict = {0: {"enable": 0, "divisor0": 1, "divisor1": 1}}
        return parser

    def download(self, bitstream, parser=None):
        self.note("program")
        self.post_download(bitstream, parser or self.get_bitfile_metadata(bitstream.bitfile_name))


@pytest.fixture
def configfs(system, tmp_path, monkeypatch):
    """Gives boards as new processes would have them, on a folder that behaves as configfs."""
    overlays, rmdir = tmp_path / "sys/kernel/config/device-tree/overlays", os.rmdir

    def remove_with_attributes(folder, **options):
        for attribute in Path(folder).glob("dtbo"):
            attribute.unlink()
        rmdir(folder, **options)

    def new_board():
        board = BoardWithOverlays(tmp_path / "sys")
        clocks = mock.Mock(set_pl_clk=lambda *_: board.note("clock"))
        monkeypatch.setattr(pynq.overlay, "Clocks", clocks)
        return board

    monkeypatch.setattr(os, "rmdir", remove_with_attributes)
    monkeypatch.setattr(pynq.devicetree, "SYSTEM_DEVICE_TREE_PATH", str(overlays))
    monkeypatch.setattr(pynq.devicetree.DeviceTreeSegment, "is_dtbo_applied", lambda _: True)
    (tmp_path / "other").mkdir()
    return new_board


def foreign_design(tmp_path):
    return design(tmp_path / "other", ("fpgaecc_axi", "other"))


@pytest.mark.parametrize("how", ["overlay", "bitstream", "partial", "simulated"])
def test_our_overlay_goes_before_the_fpga_is_touched(configfs, tmp_path, how):
    for name, compatible in {"fpgaecc": "fpgaecc,fpgaecc-1.0", "sensor": "ti,tmp102"}.items():
        text = f'/dts-v1/; /plugin/; &amba {{ node {{ compatible = "{compatible}"; }}; }};'
        compile_tree(text, tmp_path / f"{name}.dtbo")
    first = configfs()
    ours = pynq.Overlay(design(tmp_path), device=first)
    first.insert_device_tree(str(tmp_path / "sensor.dtbo"))
    assert first.applied() == ["fpgaecc", "sensor"]

    board, bitfile = configfs(), foreign_design(tmp_path)
    if how == "overlay":
        pynq.Overlay(bitfile, device=board)
        assert board.steps == [("clock", ["sensor"], False), ("program", ["sensor"], False)]
    elif how == "simulated":
        pynq.Overlay(SimulatedBoard.bitfile, device=SimulatedBoard("prime"))
    else:
        pynq.Bitstream(bitfile, partial=how == "partial", device=board).download()
        assert board.steps == [("program", board.applied(), False)]
    assert ("fpgaecc" in board.applied()) == (how in ("partial", "simulated"))
    ours.remove_dtbo()
    assert board.applied() == ["sensor"]


def test_a_node_of_the_board_s_own_tree_is_bound_only_to_our_design(configfs, system, tmp_path):
    board, device = configfs(), system / "43c00000.crypto"
    device.mkdir()
    (device / "modalias").write_text("of:NcryptoT(null)Cfpgaecc,fpgaecc-1.0\n")
    (board.driver / device.name).symlink_to(device)
    pynq.Overlay(foreign_design(tmp_path), device=board)
    assert board.steps[0] == ("clock", [], device.name)
    assert not (board.driver / "bind").exists()

    (board.driver / device.name).unlink()
    pynq.Overlay(design(tmp_path), device=board)
    assert (board.driver / "bind").read_text() == device.name
