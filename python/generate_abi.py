# SPDX-License-Identifier: MIT
"""Write fpgaecc/_abi.py: what fpgaecc.h declares, as enumerations and ctypes declarations.

cffi reads the C. The package itself uses ctypes, so that it runs on a Python with nothing added.
"""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cffi import FFI  # type: ignore[import-untyped]

CType = Any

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
    "USE_": "Use(enum.IntFlag)",
}


def _preprocessed() -> str:
    """The header with its macros' definitions, and each function as a type of the same name."""
    source = re.sub(r"^#include.*", "", HEADER.read_text(encoding="utf-8"), flags=re.M)
    source = re.sub(r"^FPGAECC_API", "typedef", source, flags=re.M)
    command = ["cc", "-E", "-P", "-dD", "-undef", "-nostdinc", "-"]
    return subprocess.check_output(command, input=source, text=True)


def _class_name(structure: CType) -> str:
    return str(structure.cname).split("fpgaecc_")[1].title().replace("_", "")


def _ctype(kind: CType) -> str:
    match kind.kind:
        case "void":
            return "None"
        case "enum":
            return "c.c_int"
        case "primitive":
            return "c.c_" + re.sub(r"(?<=\d)_t$", "", kind.cname)
        case "struct":
            return _class_name(kind)
        case "array":
            return f"{_ctype(kind.item)} * {kind.length}"
        case "function":
            return f"c.CFUNCTYPE({', '.join(_signature(kind))})"
    if kind.item.cname == "char":
        return "c.c_char_p"
    is_handle = kind.item.kind == "struct" and kind.item.fields is None
    is_buffer = kind.item.cname in ("void", "uint8_t")
    return "c.c_void_p" if is_handle or is_buffer else f"c.POINTER({_ctype(kind.item)})"


def _signature(function: CType) -> list[str]:
    return [_ctype(kind) for kind in (function.result, *function.args)]


def _constants(source: str, status: CType) -> Iterator[str]:
    macros = re.findall(r'^#define FPGAECC_(\w+) ([\d("].*)', source, re.M)
    values = {name: re.sub(r"(?<=[\dA-Fa-f])U\b", "", text).strip("()") for name, text in macros}
    for name, value in values.items():
        if not name.startswith(tuple(ENUMERATIONS)):
            yield f"{name} = {value}"
    for prefix, declaration in ENUMERATIONS.items():
        yield f"\n\nclass {declaration}:"
        for name, value in values.items():
            if name.startswith(prefix):
                yield f"    {name.removeprefix(prefix)} = {value}"
    yield "\n\nclass Status(enum.IntEnum):"
    for number, name in sorted(status.elements.items()):
        yield f"    {re.sub('^FPGAECC_(ERR_)?', '', name)} = {number}"


def _declarations(source: str, ffi: FFI) -> Iterator[str]:
    # In the header's order, in which a structure comes before its uses.
    names = sorted(ffi.list_types()[0], key=lambda name: len(re.split(rf"\b{name}\b", source)[0]))
    pointers = {name: ffi.typeof(f"{name} *") for name in names}
    for pointer in pointers.values():
        if pointer.kind == "pointer" and pointer.item.kind == "struct" and pointer.item.fields:
            yield f"\n\nclass {_class_name(pointer.item)}(c.Structure):\n    _fields_ = ("
            yield from (
                f'        ("{n}", {_ctype(field.type)}),' for n, field in pointer.item.fields
            )
            yield "    )"

    yield "\n\n# The type of each function's result, then those of its parameters."
    yield "FUNCTIONS: dict[str, tuple[Any, ...]] = {"
    for name, pointer in pointers.items():
        if pointer.kind == "function":
            types = _signature(pointer)
            yield f'    "{name}": ('
            yield from (f"        {', '.join(types[i : i + 4])}," for i in range(0, len(types), 4))
            yield "    ),"
    yield "}"


def generate() -> str:
    source, ffi = _preprocessed(), FFI()
    ffi.cdef(re.sub(r"^#.*", "", source, flags=re.M))
    lines = [PREAMBLE, *_constants(source, ffi.typeof("fpgaecc_status"))]
    lines += _declarations(source, ffi)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    OUTPUT.write_text(generate(), encoding="utf-8")
