# SPDX-License-Identifier: MIT
"""Renders the tables of the reference page, between its markers."""

from collections.abc import Iterable, Sequence

from gen.description import BLOCK_BYTES, OPERAND_SUFFIX, Device, Field, Group, Member, Register
from gen.text import table
from spec.operations import Operation

BEGIN = "<!-- BEGIN TABLES -->"
END = "<!-- END TABLES -->"
OPERATIONS = (
    "Secret operands and results are in bold. The flags are those that have an effect, and"
    " *built-in* marks the operations that accept the id of a [built-in curve](#built-in-curves)."
    " Those marked *long* need a [long slot](#long-jobs)."
)

# For each enumeration: its heading, and the heading and format of its values.
ENUMS = {
    "step": ("Steps inside the device", "Opcode", "d"),
    "curve": ("Built-in curves", "Id", "d"),
    "flag": ("Flags", "Bit", "d"),
    "status": ("Status codes", "Code", "#04x"),
    "slot_state": ("Slot states", "Value", "d"),
    "engine_kind": ("Engine kinds", "Value", "d"),
    "multiplier": ("Multipliers", "Value", "d"),
    "activity": ("Activities", "Index", "d"),
}


def render(device: Device, notice: str) -> str:
    """Returns what the page has between its markers."""
    parts = [f"<!-- {notice} -->", "## Global registers", _registers(device.registers)]
    for group in device.groups:
        parts += _group(group)
    parts += ["## Operations", OPERATIONS, _operations(device.operations)]
    for name, (heading, column, style) in ENUMS.items():
        parts += [f"## {heading}", _members(device.enums[name], column, style)]
    parts += ["## Operands", f"Block b starts at byte {BLOCK_BYTES} * b of the slot's `DATA`."]
    for name, members in device.operands.items():
        parts += [f"### `{name.removesuffix(OPERAND_SUFFIX)}`", _members(members, "Block", "d")]
    return "\n\n".join(parts) + "\n"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return table(heading, rows, labels=len(heading))


def _members(members: Iterable[Member], column: str, style: str) -> str:
    rows = [(format(member.value, style), f"`{member.name}`", member.text) for member in members]
    return _table((column, "Name", "Meaning"), rows)


def _operations(operations: Iterable[Operation]) -> str:
    rows = []
    for op in operations:
        sizes = (f"size{index}: {size.text}." for index, size in enumerate(op.sizes))
        blocks = (
            ", ".join(f"**{name}**" if name in op.secret else name for name in names)
            for names in (op.operands, op.results)
        )
        flags = ", ".join([*op.flags, *["*built-in*"] * op.held_curves, *["*long*"] * op.long])
        meaning = " ".join([op.text, *sizes])
        rows.append((str(op.opcode), f"`{op.name}`", op.engine, meaning, *blocks, flags))
    return _table(("Opcode", "Name", "Engine", "Meaning", "Operands", "Results", "Flags"), rows)


def _group(group: Group) -> list[str]:
    place = f"At {group.base:#x} + {group.stride:#x} * n, for n below {group.count}. {group.text}"
    parts = [f"## `{group.name}[n]`", place.strip()]
    return [*parts, _registers(group.registers)] if group.registers else parts


def _field_text(field: Field) -> str:
    sentences = [field.text]
    if field.constant is not None:
        sentences.append(f"Always {field.constant:#x}.")
    if field.encoding:
        heading = ENUMS[field.encoding][0]
        sentences.append(f"See [{heading}](#{heading.lower().replace(' ', '-')}).")
    return " ".join(filter(None, sentences))


def _registers(registers: Iterable[Register]) -> str:
    rows = []
    for register in registers:
        name = register.name + (f"[{register.count}]" if register.count > 1 else "")
        text = register.text
        if not register.parts:
            text = f"{text} {_field_text(register.fields[0])}".strip()
        rows.append((f"{register.offset:#04x}", f"`{name}`", register.access, "", text))
        for field in register.parts:
            top = f"{field.shift + field.width - 1}:" if field.width > 1 else ""
            bits = f"{top}{field.shift} `{field.name.lower()}`"
            rows.append(("", "", "", bits, _field_text(field)))
    return _table(("Offset", "Register", "Access", "Bits", "Meaning"), rows)
