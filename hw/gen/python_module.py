# SPDX-License-Identifier: MIT
"""Renders layout.py, for Python code that should not need the SystemRDL compiler."""

from collections.abc import Iterable

from gen.description import BLOCK_BYTES, Device, Member, Register, camel_case

ENUM_DOCS = {
    "opcode": "The operations.",
    "step": "The opcodes under which one engine passes a job to another.",
    "curve": "The ids of the curves that a device may hold.",
    "flag": "Bit numbers within a command's flags.",
    "status": "How a job ended.",
    "slot_state": "Where a slot is in a job's life.",
    "engine_kind": "What an engine computes in.",
    "multiplier": "Which multiplier an engine has.",
    "activity": "Indices of the register ACTIVITY.",
}

PREAMBLE = '''\
"""The register map and the job's encodings: see docs/reference/registers.md."""

from enum import IntEnum
from typing import NamedTuple


class Field(NamedTuple):
    """Some bits of a register."""

    shift: int
    width: int

    def get(self, word: int) -> int:
        """Takes the field out of a register's value."""
        return (word >> self.shift) & ((1 << self.width) - 1)

    def put(self, value: int) -> int:
        """Moves a value to the field's place."""
        if not 0 <= value < 1 << self.width:
            raise ValueError(f"{value} does not fit in {self.width} bits")
        return value << self.shift'''


def render(device: Device, notice: str) -> str:
    """Returns the text of layout.py."""
    sections = [
        f"# SPDX-License-Identifier: MIT\n# {notice}\n{PREAMBLE}",
        *(
            _enum(camel_case(name), doc, _values(device.enums[name]))
            for name, doc in ENUM_DOCS.items()
        ),
        _enum("Block", "Where each operand starts, in blocks.", _values(device.blocks())),
        _enum("Reg", "Byte offsets of the global registers.", _offsets(device.registers)),
        *(
            _enum(
                f"{camel_case(group.name)}Reg",
                f"Byte offsets from {group.name}_BASE + n * {group.name}_STRIDE.",
                _offsets(group.registers),
            )
            for group in device.groups
            if group.registers
        ),
        _constants(device),
    ]
    return "\n\n\n".join(sections) + "\n"


def _values(members: Iterable[Member]) -> list[str]:
    return [f"{member.name} = {member.value}" for member in members]


def _offsets(registers: Iterable[Register]) -> list[str]:
    return [f"{register.name} = 0x{register.offset:02X}" for register in registers]


def _enum(name: str, doc: str, lines: list[str]) -> str:
    body = "\n".join(f"    {line}" for line in lines)
    return f'class {name}(IntEnum):\n    """{doc}"""\n\n{body}'


def _constants(device: Device) -> str:
    lines = [f"{name} = 0x{value:X}" for name, value in device.constants().items()]
    lines += [f"WINDOW_BYTES = 0x{device.window_bytes:X}", f"BLOCK_BYTES = {BLOCK_BYTES}", ""]
    for group in device.groups:
        lines.append(f"{group.name}_BASE = 0x{group.base:X}")
        lines.append(f"{group.name}_STRIDE = 0x{group.stride:X}")
        lines.append(f"{group.name}_COUNT = {group.count}")
    lines.append("")
    for name, register in device.named_registers():
        for field in register.parts:
            lines.append(f"{name}_{field.name}_FIELD = Field({field.shift}, {field.width})")
    return "\n".join(lines)
