# SPDX-License-Identifier: MIT
"""Which generated file goes where."""

from pathlib import Path

from regmap import c_header, markdown, python_module, sv_package
from regmap.description import load

ROOT = Path(__file__).resolve().parents[2]
COMMAND = "PYTHONPATH=hw python -m regmap"
NOTICE = f"Generated from hw/regmap/fpgaecc.rdl by `{COMMAND}`. Do not edit."


def generate() -> dict[Path, str]:
    """Returns the text that each generated file should have."""
    device = load(ROOT / "hw/regmap/fpgaecc.rdl")
    page = ROOT / "docs/registers.md"
    return {
        ROOT / "hw/rtl/common/fpgaecc_regs_pkg.sv": sv_package.render(device, NOTICE),
        ROOT / "core/fpgaecc_regs.h": c_header.render(device, NOTICE),
        ROOT / "hw/regmap/layout.py": python_module.render(device, NOTICE),
        page: markdown.render(device, NOTICE, page.read_text()),
    }
