# SPDX-License-Identifier: MIT
"""Device trees for the tests: the kernel's own, small ones from source, and a way to read them."""

import os
import struct
import subprocess
from pathlib import Path

import libfdt

from board import source
from support.paths import BUILD

# Where the kernel has no tree for a board, that of another with the same chip stands for it.
KERNEL_TREES = {
    "pynq-z2": "arch/arm/boot/dts/zynq-zed.dts",
    "zedboard": "arch/arm/boot/dts/zynq-zed.dts",
    "zybo-z7-10": "arch/arm/boot/dts/zynq-zybo-z7.dts",
    "zybo-z7-20": "arch/arm/boot/dts/zynq-zybo-z7.dts",
    "arty-z7-20": "arch/arm/boot/dts/zynq-zybo-z7.dts",
    "kr260": "arch/arm64/boot/dts/xilinx/zynqmp-smk-k26-revA.dts",
    "zcu102": "arch/arm64/boot/dts/xilinx/zynqmp-zcu102-rev1.1.dts",
    "ultra96": "arch/arm64/boot/dts/xilinx/avnet-ultra96-rev1.dts",
    "kv260": "arch/arm64/boot/dts/xilinx/zynqmp-smk-k26-revA.dts",
    "zcu104": "arch/arm64/boot/dts/xilinx/zynqmp-zcu104-revC.dts",
}


def output(*command, text=None) -> str:
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def compile_tree(text: str, target: Path, symbols: bool = True) -> Path:
    output("dtc", *["-@"] * symbols, "-I", "dts", "-O", "dtb", "-o", target, text=text)
    return target


def kernel_source(board: str) -> str:
    """The kernel's tree for a board, preprocessed as the kernel's build does it."""
    linux = source.fetch()
    flags = ("-nostdinc", "-undef", "-D__DTS__", "-x", "assembler-with-cpp", "-P")
    return output("cpp", *flags, "-I", linux / "include", linux / KERNEL_TREES[board])


def apply(base: Path, overlay: Path, target: Path) -> Path:
    output("fdtoverlay", "-i", base, "-o", target, overlay)
    return target


def parse(path: Path) -> dict[str, dict[str, bytes]]:
    """Every node's properties, by the node's path."""
    tree = libfdt.Fdt(path.read_bytes())
    nodes = {}

    def visit(node, name):
        properties = nodes[name or "/"] = {}
        offset = tree.first_property_offset(node, libfdt.QUIET_NOTFOUND)
        while offset >= 0:
            value = tree.get_property_by_offset(offset)
            properties[value.name] = bytes(value)
            offset = tree.next_property_offset(offset, libfdt.QUIET_NOTFOUND)
        child = tree.first_subnode(node, libfdt.QUIET_NOTFOUND)
        while child >= 0:
            visit(child, f"{name}/{tree.get_name(child)}")
            child = tree.next_subnode(child, libfdt.QUIET_NOTFOUND)

    visit(0, "")
    return nodes


def cells(value: bytes) -> list[int]:
    return [cell for (cell,) in struct.iter_unpack(">I", value)]


def accelerator(tree) -> dict[str, list[int]]:
    """The numeric properties of a parsed tree's one fpgaecc."""
    [node] = [node for node in tree.values() if node.get("compatible", b"").startswith(b"fpgaecc,")]
    return {name: cells(value) for name, value in node.items() if name != "compatible"}


def fpgaecc(*arguments, **environment) -> subprocess.CompletedProcess[str]:
    """Runs the tool, with its standard error in its standard output."""
    ours = ("FPGAECC_", "OPENSSL_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return subprocess.run(
        [BUILD / "run", "env", *map("=".join, environment.items()), "fpgaecc", *arguments],
        env=inherited,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=300,
    )
