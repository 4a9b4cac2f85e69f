# SPDX-License-Identifier: MIT
"""Rewrites the SystemVerilog that is generated from the microcode."""

from pathlib import Path

from . import emit
from .routines import build_rom

_RTL = Path(__file__).resolve().parents[1] / "rtl" / "prime"


def generated_files() -> dict[Path, str]:
    return {
        _RTL / "fpgaecc_microcode_pkg.sv": emit.package(),
        _RTL / "fpgaecc_microcode_rom.sv": emit.rom_module(build_rom()),
        _RTL / "fpgaecc_comb_rom.sv": emit.comb_module(),
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
