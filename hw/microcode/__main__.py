# SPDX-License-Identifier: MIT
"""Rewrites the instruction set's SystemVerilog package."""

from pathlib import Path

from . import emit

PACKAGE = Path(__file__).resolve().parents[1] / "rtl/prime/fpgaecc_microcode_pkg.sv"

if __name__ == "__main__":
    text = emit.package()
    if not PACKAGE.exists() or PACKAGE.read_text() != text:
        PACKAGE.write_text(text)
