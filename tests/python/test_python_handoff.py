# SPDX-License-Identifier: MIT
"""The driver in .hwh files that Vivado wrote: the two that come with pynqmetadata.

They are other designs, so the accelerator is put in the place of one block of each. It gets the
wrapper's ports, and an interrupt that is wired as hw/vivado wires it.
"""

import re
import shutil
from operator import attrgetter
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

import pynq
import pynqmetadata
import pytest

from fpgaecc import FpgaeccIP, SimulatedBoard
from spec import layout
from support import paths

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

HANDOFFS = Path(pynqmetadata.__file__).parent / "tests" / "hwhs"
VIVADO = paths.ROOT / "hw" / "vivado"


def family_setting(family, name):
    return re.search(rf"\n +{name} (\w+)", (VIVADO / f"families/{family}.tcl").read_text())[1]


def add_port(module, name, direction, **attributes):
    return SubElement(module.find("PORTS"), "PORT", NAME=name, DIR=direction, **attributes)


def add_module(design, name, vlnv, path=""):
    names = {"INSTANCE": name, "FULLNAME": f"{path}/{name}", "MODTYPE": vlnv.split(":")[2]}
    module = SubElement(design.find("MODULES"), "MODULE", VLNV=vlnv, **names)
    SubElement(module, "PORTS")
    return module


def connect(*ends):
    for (module, port), (other, other_port) in (ends, ends[::-1]):
        wires = SubElement(module.find(f"PORTS/PORT[@NAME='{port}']"), "CONNECTIONS")
        SubElement(wires, "CONNECTION", INSTANCE=other.get("INSTANCE"), PORT=other_port)


def add_accelerator(design, vlnv, path):
    module = add_module(design, "fpgaecc_0", vlnv, path)
    block = {"INTERFACE": "s_axi", "NAME": "reg0", "USAGE": "register"}
    SubElement(SubElement(module, "ADDRESSBLOCKS"), "ADDRESSBLOCK", block)
    bus = {"NAME": "s_axi", "TYPE": "SLAVE", "VLNV": "xilinx.com:interface:aximm:1.0"}
    maps = SubElement(
        SubElement(SubElement(module, "BUSINTERFACES"), "BUSINTERFACE", bus), "PORTMAPS"
    )
    ports = r'INFO = "\S+ (\w+) (\w+)".*?(in|out)put wire (?:\S+ )?(\w+)'
    wrapper = (VIVADO / "fpgaecc_axi.v.in").read_text()
    for interface, logical, direction, name in re.findall(ports, wrapper, re.S):
        kind = {"CLK": "clk", "RST": "rst", "INTERRUPT": "INTERRUPT"}.get(logical, "undef")
        add_port(module, name, direction[0].upper(), SIGIS=kind)
        if interface == "s_axi":
            SubElement(maps, "PORTMAP", LOGICAL=logical, PHYSICAL=name)
    return module


def add_interrupt(design, source, ps, pin, line):
    add_port(ps, pin, "I", SIGIS="INTERRUPT")
    if line:
        lines = add_module(design, "irq_lines", "xilinx.com:ip:xlconcat:2.1")
        low = add_module(design, "low", "xilinx.com:ip:xlconstant:1.1")
        add_port(low, "dout", "O")
        add_port(lines, "dout", "O")
        for index in range(line + 1):
            add_port(lines, f"In{index}", "I")
            connect(source if index == line else (low, "dout"), (lines, f"In{index}"))
        source = (lines, "dout")
    connect(source, (ps, pin))


@pytest.mark.parametrize(
    ("family", "handoff", "vlnv", "name"),
    [
        ("zynq", "resizer.hwh", FpgaeccIP.bindto[0], "fpgaecc_0"),
        ("zynq", "resizer.hwh", FpgaeccIP.bindto[1], "crypto.fpgaecc_0"),
        ("zynqmp", "rfsoc_sam.hwh", FpgaeccIP.bindto[0], "fpgaecc_0"),
    ],
)
def test_the_driver_binds_in_a_design_from_vivado(tmp_path, family, handoff, vlnv, name):
    design = ElementTree.parse(HANDOFFS / handoff)
    assert design.getroot().get("VIVADOVERSION")
    ps = design.find(f"MODULES/MODULE[@MODTYPE='{family_setting(family, 'ps_ip')}']")
    address = int(family_setting(family, "address"), 16)

    hierarchy = "".join(f"/{level}" for level in name.split(".")[:-1])
    module = add_accelerator(design, vlnv, hierarchy)
    pin, line = family_setting(family, "irq_pin"), int(family_setting(family, "irq_line"))
    add_interrupt(design, (module, "irq"), ps, pin, line)
    port = family_setting(family, "port_pin")
    ps.findall(f"MEMORYMAP/MEMRANGE[@MASTERBUSINTERFACE='{port}']")[-1].attrib.update(
        INSTANCE="fpgaecc_0",
        SLAVEBUSINTERFACE="s_axi",
        ADDRESSBLOCK="reg0",
        BASEVALUE=f"0x{address:X}",
        HIGHVALUE=f"0x{address + layout.WINDOW_BYTES - 1:X}",
    )
    design.write(tmp_path / "fpgaecc.hwh")

    board = SimulatedBoard("prime")
    overlay = pynq.Overlay(str(shutil.copy(board.bitfile, tmp_path)), device=board)
    accelerator = attrgetter(name)(overlay)
    assert isinstance(accelerator, FpgaeccIP)
    assert (accelerator.mmio.base_addr, accelerator.mmio.length) == (address, layout.WINDOW_BYTES)
    assert accelerator.mod_mul(6, 7, 101) == 42
    assert accelerator.counters().device_jobs == 1
