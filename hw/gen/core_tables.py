# SPDX-License-Identifier: MIT
"""Renders the job core's tables of operations and of curves."""

import textwrap
from collections.abc import Sequence

from gen.description import Device
from spec.curves import NUMBERS, NamedCurve

HEAD = """\
/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* {notice} */
#include "{header}"

/* clang-format off */
"""
CURVES = """\
#define INT(bytes) {{ (const uint8_t *)(bytes), sizeof(bytes) - 1 }}

static const struct fpgaecc_hw_curve curves[] = {{
{entries}}};

const struct fpgaecc_hw_curve *fpgaecc_hw_named_curve(size_t index)
{{
\treturn index < sizeof curves / sizeof curves[0] ? &curves[index] : NULL;
}}
"""
BYTES_PER_LINE = 17


def _entry(designator: str, members: dict[str, object]) -> str:
    lines = "".join(f"\t\t.{name} = {value},\n" for name, value in members.items() if value)
    return f"\t{designator}{{\n{lines}\t}},\n"


def render_operations(device: Device, notice: str) -> str:
    """Returns the text of operation_table.c."""
    binary_forms = {op.binary_of: f"FPGAECC_HW_OP_{op.name}" for op in device.operations}
    entries = []
    for op in device.operations:
        limits = "".join(f"\t\t\tFPGAECC_HW_LIMIT_{size.limit.upper()},\n" for size in op.sizes)
        members: dict[str, object] = {
            "first_result": op.long and device.first_result(op),
            "handovers": op.handovers,
            "binary_form": binary_forms.get(op.name),
            "limit": limits and f"{{\n{limits}\t\t}}",
        }
        entries.append(_entry(f"[FPGAECC_HW_OP_{op.name}] = ", members))
    return (
        HEAD.format(notice=notice, header="description.h")
        + "const struct fpgaecc_hw_operation fpgaecc_hw_operations[FPGAECC_HW_OPCODES] = {\n"
        + "".join(entries)
        + "};\n"
    )


def _integer(value: int, bits: int) -> str:
    escapes = "".join(f"\\x{byte:02x}" for byte in value.to_bytes((bits + 7) // 8, "big"))
    return 'INT("' + '"\n\t\t\t"'.join(textwrap.wrap(escapes, 4 * BYTES_PER_LINE)) + '")'


def _curve(curve: NamedCurve) -> str:
    bits = {name: curve.numbers[name].bit_length() for name in ("p", "n", "h")}
    members: dict[str, object] = {
        "names": "{ " + ", ".join(f'"{name}"' for name in (curve.name, *curve.aliases)) + " }",
        "binary": curve.binary and "true",
        "id": curve.id and f"FPGAECC_HW_CURVE_{curve.identifier}",
        "field_bits": curve.field_bits,
        "order_bits": bits["n"],
        "cofactor_bits": bits["h"],
    }
    for name in NUMBERS:
        members[name] = _integer(curve.numbers[name], bits.get(name, curve.field_bits))
    return _entry("", members)


def render_curves(curves: Sequence[NamedCurve], notice: str) -> str:
    """Returns the text of curve_table.c."""
    entries = "".join(map(_curve, curves))
    return HEAD.format(notice=notice, header="curve.h") + CURVES.format(entries=entries)
