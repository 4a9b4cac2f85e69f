# SPDX-License-Identifier: MIT
"""The files that are generated from the register description."""

import subprocess

import pytest

from regmap import layout, markdown, outputs
from regmap.description import load
from support.paths import ROOT

DEVICE = load(ROOT / "hw/regmap/fpgaecc.rdl")

# Hosts in the field depend on these, whatever the description and the generator come to say.
PINNED_MACROS = {
    "HW_MAGIC": 0x46454343,
    "HW_VERSION_MAJOR": 1,
    "WINDOW_BYTES": 0x40000,
    "REG_CYCLES(1)": 0x24,
    "REG_ENGINE_CYCLE_BOUND(1 + 1)": 0x49C,
    "REG_SLOT_STATUS(31)": 0x17CC,
    "REG_DATA(31)": 0x3F000,
    "SLOT_STATUS_STATE_SHIFT": 8,
    "SLOT_STATUS_STATE_MASK": 0x700,
    "SLOT_COMMAND_TAG_MASK": 0xFF000000,
    "HW_OP_ECDSA_VERIFY": 11,
    "HW_FLAG_SUBGROUP": 1,
    "HW_STATUS_OK": 0xA5,
    "HW_STATE_DONE": 5,
    "BLOCK_RESULT": 28,
    "BLOCK_BYTES": 128,
}


def test_generated_files_are_current():
    stale = [path.name for path, text in outputs.generate().items() if path.read_text() != text]
    assert not stale, f"run `{outputs.COMMAND}`"


def test_c_header_stands_alone_and_keeps_its_values():
    source = '#include "fpgaecc_regs.h"\n' + "".join(
        f'_Static_assert(FPGAECC_{macro} == {value:#x}, "{macro}");\n'
        for macro, value in PINNED_MACROS.items()
    )
    flags = ["-std=c11", "-Wall", "-Werror", "-nostdinc", "-fsyntax-only", f"-I{ROOT}/core"]
    subprocess.run(["cc", *flags, "-xc", "-"], input=source, text=True, check=True)


def test_operands_have_distinct_names_and_lie_in_the_slot():
    names = [member.name for member in DEVICE.blocks()]
    assert len(set(names)) == len(names)
    assert max(layout.Block) * layout.BLOCK_BYTES < layout.DATA_STRIDE


def test_field_moves_values_and_refuses_what_does_not_fit():
    state = layout.SLOT_STATUS_STATE_FIELD
    assert state.get(0xFFFFFDFF) == 5
    assert state.put(7) == 0x700
    for value in (-1, 8):
        with pytest.raises(ValueError, match="3 bits"):
            state.put(value)


def test_page_keeps_the_text_around_its_tables():
    page = markdown.render(DEVICE, "", f"before\n{markdown.BEGIN}stale{markdown.END}\nafter\n")
    assert page.startswith(f"before\n{markdown.BEGIN}")
    assert page.endswith(f"{markdown.END}\nafter\n")
    assert "stale" not in page


def test_page_without_markers_is_refused():
    with pytest.raises(ValueError, match="BEGIN TABLES"):
        markdown.render(DEVICE, "", "# Registers\n")
