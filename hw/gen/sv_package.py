# SPDX-License-Identifier: MIT
"""Renders the SystemVerilog package."""

from gen.description import BLOCK_BYTES, IDS, KIND_NAME_BYTES, Device, Member, camel_case

# For each enumeration: the prefix of its names, and their bits (0 for a plain int).
ENUMS = {
    "opcode": ("Op", 8),
    "step": ("Step", 8),
    "curve": ("Curve", 5),
    "flag": ("Flag", 0),
    "status": ("Status", 8),
    "slot_state": ("State", 3),
    "engine_kind": ("Kind", 8),
    "multiplier": ("Multiplier", 8),
    "activity": ("Activity", 0),
}


def render(device: Device, notice: str) -> str:
    """Returns the text of fpgaecc_regs_pkg.sv."""
    sections = [
        _identity(device),
        _offsets(device),
        _fields(device),
        *(_members(device.enums[name], *style) for name, style in ENUMS.items()),
        _opcode_sets(device),
        [_int("BlockBytes", BLOCK_BYTES), *_members(device.blocks(), "Block", 0)],
        _lookup("first_result_of", "opcode", 6, _first_results(device), device.start("RESULT")),
        _lookup("name_of", "kind", 8 * KIND_NAME_BYTES, _kind_names(device), 0),
    ]
    body = "\n\n".join("\n".join(f"  {line}" for line in lines) for lines in sections)
    return (
        f"// SPDX-License-Identifier: MIT\n// {notice}\n\n"
        "// The register map and the job's encodings: see docs/reference/registers.md.\n"
        "package fpgaecc_regs_pkg;\n"
        f"  // verilator lint_off UNUSEDPARAM\n\n{body}\n\n  // verilator lint_on UNUSEDPARAM\n"
        "endpackage\n"
    )


def _int(name: str, value: int | str) -> str:
    return f"localparam int {name} = {value};"


def _vector(name: str, value: int, bits: int) -> str:
    return f"localparam logic [{bits - 1}:0] {name} = {bits}'h{value:02X};"


def _identity(device: Device) -> list[str]:
    lines = [_vector(camel_case(name), value, 32) for name, value in device.constants().items()]
    return [*lines, _int("WindowBytes", f"'h{device.window_bytes:X}")]


def _offsets(device: Device) -> list[str]:
    lines = ["// Byte offsets. Those of an engine's or a slot's registers are within its stride."]
    for name, register in device.named_registers():
        lines.append(_int(f"Reg{camel_case(name)}", f"'h{register.offset:02X}"))
    for group in device.groups:
        name = camel_case(group.name)
        lines.append(_int(f"{name}Base", f"'h{group.base:X}"))
        lines.append(_int(f"{name}Stride", f"'h{group.stride:X}"))
        lines.append(_int(f"{name}Count", group.count))
    return lines


def _fields(device: Device) -> list[str]:
    lines = []
    for name, register in device.named_registers():
        for field in register.parts:
            prefix = camel_case(f"{name}_{field.name}")
            lines += [_int(f"{prefix}Lsb", field.shift), _int(f"{prefix}Width", field.width)]
    return lines


def _opcode_sets(device: Device) -> list[str]:
    sets = {
        camel_case(kind.name): [op for op in device.operations if op.engine.upper() == kind.name]
        for kind in device.enums["engine_kind"]
    }
    sets["HeldCurve"] = [op for op in device.operations if op.held_curves]
    sets["Long"] = [op for op in device.operations if op.long]
    sets["Private"] = [op for op in device.operations if op.secret and op.results]
    return [
        "// A bit for each opcode: of one kind of engine; of those that take a curve's id, that",
        "// need a long slot, and that make a result from a secret; and of the steps.",
        *(
            _vector(f"{name}Operations", sum(1 << op.opcode for op in members), IDS)
            for name, members in sets.items()
        ),
        _vector("StepOpcodes", sum(1 << step.value for step in device.enums["step"]), IDS),
    ]


def _first_results(device: Device) -> dict[int, int]:
    return {op.opcode: device.first_result(op) for op in device.operations if op.long}


def _kind_names(device: Device) -> dict[int, int]:
    kinds = device.enums["engine_kind"]
    return {kind.value: int.from_bytes(kind.word.encode(), "little") for kind in kinds}


def _lookup(name: str, key: str, bits: int, table: dict[int, int], default: int) -> list[str]:
    return [
        f"function automatic logic [{bits - 1}:0] {name}(logic [7:0] {key});",
        f"  case ({key})",
        *(f"    8'd{index}: return {bits}'h{value:X};" for index, value in table.items()),
        f"    default: return {bits}'h{default:X};",
        "  endcase",
        "endfunction",
    ]


def _members(members: tuple[Member, ...], prefix: str, bits: int) -> list[str]:
    named = [(prefix + camel_case(member.name), member.value) for member in members]
    return [_vector(name, value, bits) if bits else _int(name, value) for name, value in named]
