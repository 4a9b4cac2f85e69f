# SPDX-License-Identifier: MIT
"""Joins the registers, operations and curves into the plain records that the renderers share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddressableNode, FieldNode, MemNode, RegfileNode, RegNode
from systemrdl.rdltypes.user_enum import UserEnum

from spec.curves import NamedCurve
from spec.operations import Operation

WORD_BYTES = 4
# The unit of the operand enumerations, which SystemRDL cannot attach to them.
BLOCK_BYTES = 128
OPERAND_SUFFIX = "_operand"
# A slot has one page of blocks, or two if it is long.
PAGE_BLOCKS = 32
# Opcodes and curve ids each have a bit in one register.
IDS = 8 * WORD_BYTES
KIND_NAME_BYTES = 8


@dataclass(frozen=True)
class Member:
    """One value of an enumeration."""

    name: str
    value: int
    text: str

    @property
    def word(self) -> str:
        """The name as the tool prints it, such as mod-mul."""
        return self.name.lower().replace("_", "-")


@dataclass(frozen=True)
class Field:
    """Some bits of a register. `constant` is set if they read the same in every device."""

    name: str
    shift: int
    width: int
    text: str
    encoding: str | None
    constant: int | None

    @property
    def mask(self) -> int:
        """The field's bits, in place."""
        return ((1 << self.width) - 1) << self.shift


@dataclass(frozen=True)
class Register:
    """A register, or `count` of them in consecutive words. The offset is within its group."""

    name: str
    offset: int
    count: int
    access: str
    text: str
    fields: tuple[Field, ...]

    @property
    def parts(self) -> tuple[Field, ...]:
        """The fields that need a shift and a mask: none if one fills the word."""
        return tuple(field for field in self.fields if field.width < 8 * WORD_BYTES)


@dataclass(frozen=True)
class Group:
    """Registers or memory, repeated for each engine or each slot."""

    name: str
    base: int
    stride: int
    count: int
    text: str
    registers: tuple[Register, ...]


@dataclass(frozen=True)
class Device:
    """The whole description. `operands` holds the operand enumerations, `enums` the others."""

    window_bytes: int
    registers: tuple[Register, ...]
    groups: tuple[Group, ...]
    enums: dict[str, tuple[Member, ...]]
    operands: dict[str, tuple[Member, ...]]
    operations: Sequence[Operation]

    def blocks(self) -> tuple[Member, ...]:
        """Every operand of every operation."""
        return tuple(member for members in self.operands.values() for member in members)

    def start(self, operand: str) -> int:
        """The operand's first block."""
        return next(member.value for member in self.blocks() if member.name == operand)

    def first_result(self, operation: Operation) -> int:
        """The block at which the operation's operands end."""
        own = operation.results if operation.long else ()
        return min(map(self.start, own or ["RESULT"]))

    def constants(self) -> dict[str, int]:
        """The values that identify the interface, such as MAGIC and VERSION_MAJOR."""
        return {
            f"{register.name}_{field.name}" if register.parts else register.name: field.constant
            for register in self.registers
            for field in register.fields
            if field.constant is not None
        }

    def named_registers(self) -> list[tuple[str, Register]]:
        """Every register under its full name, such as SLOT_STATUS."""
        named = [(register.name, register) for register in self.registers]
        for group in self.groups:
            named += [(f"{group.name}_{register.name}", register) for register in group.registers]
        return named


def camel_case(name: str) -> str:
    """Turns MOD_MUL or mod_mul into ModMul."""
    return "".join(word.capitalize() for word in name.split("_"))


def load(path: Path, operations: Sequence[Operation], held: Sequence[NamedCurve]) -> Device:
    """Compiles the registers. The compiler prints any error in them, then raises."""
    compiler = RDLCompiler()
    compiler.compile_file(str(path))
    # Enumerations that no field encodes are reachable only through the root scope.
    enums = {
        name: _members(definition)
        for name, (definition, _) in compiler.namespace.type_ns_stack[0].items()
        if isinstance(definition, type) and issubclass(definition, UserEnum)
    }
    enums["opcode"] = tuple(Member(op.name, op.opcode, op.text) for op in operations)
    enums["curve"] = (
        Member("EXPLICIT", 0, "The curve, if any, is among the operands."),
        *(Member(curve.identifier, curve.id, f"{curve.name}.") for curve in held),
    )
    top = compiler.elaborate().top
    device = Device(
        window_bytes=top.size,
        registers=tuple(_register(node) for node in top.registers()),
        groups=tuple(
            _group(node) for node in top.children() if isinstance(node, RegfileNode | MemNode)
        ),
        enums={name: enum for name, enum in enums.items() if not name.endswith(OPERAND_SUFFIX)},
        operands={name: enum for name, enum in enums.items() if name.endswith(OPERAND_SUFFIX)},
        operations=operations,
    )
    for operation in operations:
        _check(operation, device)
    if len({curve.id for curve in held} & set(range(1, IDS))) < len(held):
        raise ValueError(f"each held curve needs an id of its own, from 1 to {IDS - 1}")
    if any(len(kind.name) >= KIND_NAME_BYTES for kind in enums["engine_kind"]):
        raise ValueError(f"an engine kind's name has at most {KIND_NAME_BYTES - 1} characters")
    return device


def _check(operation: Operation, device: Device) -> None:
    """Raises ValueError unless the operation agrees with the rest of the description."""
    starts = {member.name: member.value for member in device.blocks()}
    used = [*operation.operands, *operation.results, *["RANDOM"] * ("MASKED" in operation.flags)]
    sizes = sum(f.name.startswith("SIZE") for _, r in device.named_registers() for f in r.fields)

    def names(enum: str) -> set[str]:
        return {member.name for member in device.enums[enum]}

    if unknown := set(used) - starts.keys():
        raise ValueError(f"{operation.name}: job.rdl has no operand {min(unknown)}")
    rules = {
        "its opcode is taken": sum(o.opcode == operation.opcode for o in device.operations) == 1,
        f"its opcode is 0, above {IDS - 1} or among the steps": (
            operation.opcode in set(range(1, IDS)) - {step.value for step in device.enums["step"]}
        ),
        "no engine is of its kind": operation.engine.upper() in names("engine_kind"),
        "it has an unknown flag": set(operation.flags) <= names("flag"),
        "it has more sizes than a command": len(operation.sizes) <= sizes,
        "a secret is neither an operand nor a result": set(operation.secret) <= set(used),
        "two of its operands start in one block": len({starts[n] for n in used}) == len(used),
        "it does not fit its slot": all(starts[n] < PAGE_BLOCKS << operation.long for n in used),
        "the device would wipe a result, or keep an operand": all(
            (starts[name] >= device.first_result(operation)) == (name in operation.results)
            for name in used
        ),
    }
    for complaint, holds in rules.items():
        if not holds:
            raise ValueError(f"{operation.name}: {complaint}")


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def _count(node: AddressableNode) -> int:
    return node.array_dimensions[0] if node.array_dimensions else 1


def _members(enum: type[UserEnum]) -> tuple[Member, ...]:
    return tuple(
        Member(member.name, member.value, _one_line(member.rdl_desc))
        for member in enum.members.values()
    )


def _field(node: FieldNode) -> Field:
    encoding = node.get_property("encode")
    fixed = not node.is_sw_writable and not node.is_hw_writable
    return Field(
        name=node.inst_name.upper(),
        shift=node.low,
        width=node.width,
        text=_one_line(node.get_property("desc")),
        encoding=encoding.type_name if encoding else None,
        constant=cast(int, node.get_property("reset")) if fixed else None,
    )


def _register(node: RegNode) -> Register:
    return Register(
        name=node.inst_name,
        offset=node.raw_address_offset,
        count=_count(node),
        access=("R" if node.has_sw_readable else "") + ("W" if node.has_sw_writable else ""),
        text=_one_line(node.get_property("desc")),
        fields=tuple(_field(field) for field in node.fields()),
    )


def _group(node: RegfileNode | MemNode) -> Group:
    return Group(
        name=node.inst_name,
        base=node.raw_address_offset,
        stride=node.array_stride or node.size,
        count=_count(node),
        text=_one_line(node.get_property("desc")),
        registers=tuple(_register(register) for register in node.registers()),
    )
