# SPDX-License-Identifier: MIT
"""Renders the C header that the library and the kernel driver share."""

from gen.description import BLOCK_BYTES, WORD_BYTES, Device

# The HW_ keeps these apart from the names in the library's public header.
ENUM_PREFIXES = {
    "opcode": "HW_OP",
    "curve": "HW_CURVE",
    "flag": "HW_FLAG",
    "status": "HW_STATUS",
    "slot_state": "HW_STATE",
    "engine_kind": "HW_KIND",
    "multiplier": "HW_MULTIPLIER",
    "activity": "HW_ACTIVITY",
}
ENUM_COMMENTS = {"flag": "Bit numbers within a command's flags."}


def render(device: Device, notice: str) -> str:
    """Returns the text of fpgaecc_regs.h."""
    sections = [
        _identity(device),
        _offsets(device),
        _fields(device),
        *(_enum(device, name) for name in ENUM_PREFIXES),
        _blocks(device),
    ]
    body = "\n\n".join("\n".join(lines) for lines in sections)
    return (
        "/* SPDX-License-Identifier: GPL-2.0 OR MIT */\n"
        f"/*\n * {notice}\n * See docs/reference/registers.md.\n */\n"
        f"#ifndef FPGAECC_REGS_H\n#define FPGAECC_REGS_H\n\n{body}\n\n#endif /* FPGAECC_REGS_H */\n"
    )


def _define(name: str, value: int | str) -> str:
    return f"#define FPGAECC_{name} {value}"


def _array(name: str, base: int, stride: int) -> str:
    return _define(f"REG_{name}(n)", f"({base:#x} + {stride:#x} * (n))")


def _identity(device: Device) -> list[str]:
    lines = [_define(f"HW_{name}", f"{value:#x}U") for name, value in device.constants().items()]
    return [*lines, _define("WINDOW_BYTES", f"{device.window_bytes:#x}")]


def _offsets(device: Device) -> list[str]:
    lines = ["/* Byte offsets in the window. */"]
    for register in device.registers:
        if register.count > 1:
            lines.append(_array(register.name, register.offset, WORD_BYTES))
            lines.append(_define(f"REG_{register.name}_COUNT", register.count))
        else:
            lines.append(_define(f"REG_{register.name}", f"{register.offset:#x}"))
    for group in device.groups:
        lines += ["", _array(group.name, group.base, group.stride)]
        lines.append(_define(f"REG_{group.name}_COUNT", group.count))
        lines += [
            _array(f"{group.name}_{register.name}", group.base + register.offset, group.stride)
            for register in group.registers
        ]
    return lines


def _fields(device: Device) -> list[str]:
    lines = ["/* A field is (word & MASK) >> SHIFT. */"]
    for name, register in device.named_registers():
        for field in register.parts:
            lines.append(_define(f"{name}_{field.name}_SHIFT", field.shift))
            lines.append(_define(f"{name}_{field.name}_MASK", f"{field.mask:#010x}U"))
    return lines


def _enum(device: Device, name: str) -> list[str]:
    lines = [f"/* {ENUM_COMMENTS[name]} */"] if name in ENUM_COMMENTS else []
    for member in device.enums[name]:
        lines.append(_define(f"{ENUM_PREFIXES[name]}_{member.name}", member.value))
    return lines


def _blocks(device: Device) -> list[str]:
    return [
        "/* Where each operand starts in a slot's data, in blocks. */",
        _define("BLOCK_BYTES", BLOCK_BYTES),
        *(_define(f"BLOCK_{member.name}", member.value) for member in device.blocks()),
    ]
