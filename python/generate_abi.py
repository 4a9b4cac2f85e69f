# SPDX-License-Identifier: MIT
"""Write fpgaecc/_abi.py: what fpgaecc.h declares, as enumerations and ctypes declarations."""

import re
from collections.abc import Iterator
from pathlib import Path

HEADER = Path(__file__).resolve().parents[1] / "lib" / "include" / "fpgaecc.h"
OUTPUT = Path(__file__).resolve().parent / "fpgaecc" / "_abi.py"

PREAMBLE = '''\
# SPDX-License-Identifier: MIT
# Generated from lib/include/fpgaecc.h by `make generate`. Do not edit.
"""The constants, structures and functions of libfpgaecc."""

import ctypes as c
import enum
from typing import Any

# fmt: off
'''

# Macros with these prefixes are gathered into enumerations.
ENUMERATIONS = {
    "FIELD_": "Field(enum.IntEnum)",
    "HELD_": "Held(enum.IntFlag)",
    "MULTIPLIER_": "Multiplier(enum.IntEnum)",
    "OP_": "Operation(enum.IntFlag)",
}

SCALARS = {
    "void": "None",
    "int": "c.c_int",
    "size_t": "c.c_size_t",
    "uint32_t": "c.c_uint32",
    "uint64_t": "c.c_uint64",
    "fpgaecc_status": "c.c_int",
}


def class_name(structure: str) -> str:
    return structure.removeprefix("fpgaecc_").title().replace("_", "")


def split(declaration: str) -> tuple[str, str]:
    """The type and the name of a parameter. An array is a pointer."""
    match = re.fullmatch(r"(.*?)(\w+)(\[\w+\])?", declaration.strip())
    if match is None:
        raise ValueError(f"cannot read the declaration '{declaration}'")
    return match[1] + ("*" if match[3] else ""), match[2]


class Header:
    def __init__(self, source: str) -> None:
        source = re.sub(r"/\*.*?\*/", "", source, flags=re.DOTALL)
        self.macros = dict(re.findall(r'^#define FPGAECC_(\w+) +([\d("].*?)\s*$', source, re.M))
        self.code = " ".join(re.sub(r"^#.*", "", source, flags=re.M).split())
        self.bodies = dict(re.findall(r"typedef struct (\w+) \{(.*?)\}", self.code))

    def ctype(self, text: str) -> str:
        base = text.replace("const", "").replace("*", "").strip()
        depth = text.count("*")
        if base in self.bodies:
            name = class_name(base)
        elif depth > 0 and base == "char":
            name, depth = "c.c_char_p", depth - 1
        elif depth > 0 and (base == "void" or base not in SCALARS):
            name, depth = "c.c_void_p", depth - 1  # a buffer or a handle
        else:
            name = SCALARS[base]
        return "c.POINTER(" * depth + name + ")" * depth

    def signature(self, result: str, parameters: str) -> list[str]:
        types = [] if parameters == "void" else [split(p)[0] for p in parameters.split(",")]
        return [self.ctype(text) for text in (result, *types)]

    def constants(self) -> Iterator[str]:
        values = {
            name: re.sub(r"(?<=[\dA-Fa-f])U\b", "", value).strip("()")
            for name, value in self.macros.items()
        }
        for name, value in values.items():
            if not name.startswith(tuple(ENUMERATIONS)):
                yield f"{name} = {value}"
        for prefix, declaration in ENUMERATIONS.items():
            yield f"\n\nclass {declaration}:"
            for name, value in values.items():
                if name.startswith(prefix):
                    yield f"    {name.removeprefix(prefix)} = {value}"
        yield "\n\nclass Status(enum.IntEnum):"
        for name, value in re.findall(r"FPGAECC_(?:ERR_)?(\w+) = (\d+)", self.code):
            yield f"    {name} = {value}"

    def members(self, body: str) -> Iterator[tuple[str, str]]:
        for member in filter(None, map(str.strip, body.split(";"))):
            if function := re.fullmatch(r"(.*)\(\*(\w+)\)\((.*)\)", member):
                types = ", ".join(self.signature(function[1], function[3]))
                yield function[2], f"c.CFUNCTYPE({types})"
            elif array := re.fullmatch(r"(.*) (\w+)\[(\d+)\]", member):
                yield array[2], f"{self.ctype(array[1])} * {array[3]}"
            else:
                first, *others = member.split(", ")
                text, name = split(first)
                yield from ((each, self.ctype(text)) for each in (name, *others))

    def structures(self) -> Iterator[str]:
        for structure, body in self.bodies.items():
            yield f"\n\nclass {class_name(structure)}(c.Structure):\n    _fields_ = ("
            yield from (f'        ("{name}", {ctype}),' for name, ctype in self.members(body))
            yield "    )"

    def functions(self) -> Iterator[str]:
        yield "\n\n# The type of each function's result, then those of its parameters."
        yield "FUNCTIONS: dict[str, tuple[Any, ...]] = {"
        pattern = r"FPGAECC_API (?:FPGAECC_NODISCARD )?([\w *]*?)(\w+)\( ?([^)]*)\);"
        for result, name, parameters in re.findall(pattern, self.code):
            yield f'    "{name}": ('
            types = self.signature(result, parameters)
            yield from (f"        {', '.join(types[i : i + 4])}," for i in range(0, len(types), 4))
            yield "    ),"
        yield "}"


def generate() -> str:
    header = Header(HEADER.read_text(encoding="utf-8"))
    lines = [PREAMBLE, *header.constants(), *header.structures(), *header.functions()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    OUTPUT.write_text(generate(), encoding="utf-8")
