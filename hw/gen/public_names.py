# SPDX-License-Identifier: MIT
"""Renders the lists that users see: the public header's constants, and the tool's names."""

from collections.abc import Iterator
from typing import NamedTuple

from gen.description import Device

BEGIN = "/* BEGIN LISTS */"
END = "/* END LISTS */"


class Names(NamedTuple):
    enum: str
    prefix: str
    is_mask: bool
    array: str
    comment: str


LISTS = (
    Names("engine_kind", "FIELD", False, "field_names", "Kinds of field, for engines and curves."),
    Names("multiplier", "MULTIPLIER", False, "multiplier_names", "Kinds of multiplier."),
    Names(
        "opcode",
        "OP",
        True,
        "operation_names",
        "Bits of fpgaecc_engine_info.operations. Bit n is the device's opcode n.",
    ),
    Names("curve", "HELD", True, "held_curve_names", "Bits of fpgaecc_engine_info.held_curves."),
)


def _constants(device: Device, names: Names) -> Iterator[tuple[str, str, str]]:
    """Each one's macro, its value, and the tool's word for it."""
    for member in device.enums[names.enum]:
        word = member.word.upper() if names.enum == "curve" else member.word
        value = f"(1U << {member.value})" if names.is_mask else f"{member.value}U"
        if member.value:
            yield f"FPGAECC_{names.prefix}_{member.name}", value, word


def render_header(device: Device, notice: str) -> str:
    """Returns what fpgaecc.h has between its markers."""
    parts = [f"/* {notice} */\n"]
    for names in LISTS:
        lines = (f"#define {macro} {value}\n" for macro, value, _ in _constants(device, names))
        parts.append(f"/* {names.comment} */\n{''.join(lines)}")
    return "\n".join(parts)


def render_words(device: Device, notice: str) -> str:
    """Returns the text of the tool's names.h."""
    parts = [
        f"/* SPDX-License-Identifier: MIT */\n/* {notice} */\n"
        '#ifndef FPGAECC_CLI_NAMES_H\n#define FPGAECC_CLI_NAMES_H\n\n#include "fpgaecc.h"\n\n'
        "struct named {\n\tuint32_t value;\n\tconst char *name;\n};\n"
    ]
    for names in LISTS:
        lines = (f'\t{{ {macro}, "{word}" }},\n' for macro, _, word in _constants(device, names))
        parts.append(f"static const struct named {names.array}[] = {{\n{''.join(lines)}}};\n")
    return "\n".join([*parts, "#endif\n"])
