# SPDX-License-Identifier: MIT
"""Rewrites the instruction set's SystemVerilog package and its page in the manual."""

from pathlib import Path

from . import emit, reference

PACKAGE = Path(__file__).resolve().parents[1] / "rtl/prime/fpgaecc_microcode_pkg.sv"

if __name__ == "__main__":
    for path, text in ((PACKAGE, emit.package()), (reference.PAGE, reference.page())):
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
