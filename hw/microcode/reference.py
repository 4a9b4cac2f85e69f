# SPDX-License-Identifier: MIT
"""Writes the manual's instruction reference from the docstrings in isa.py."""

import ast
import inspect
import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from pathlib import Path

from gen.text import fill, table

from . import isa

PAGE = Path(__file__).resolve().parents[2] / "docs/internals/microcode.md"
ENUMS = (isa.Op, isa.Scale, isa.Term, isa.Source, isa.Condition, isa.Lookup, isa.Round)


def page() -> str:
    """The page's text, with fresh tables. A member without a docstring is a KeyError."""
    parts = ["<!-- Generated from hw/microcode/isa.py by `make generate`. Do not edit. -->"]
    parts += ["## Encoding", _prose(inspect.getdoc(isa.Instruction))]
    parts.append(table(("Bits", "Field", "Meaning"), _fields(), labels=3))
    for enum in ENUMS:
        parts += [f"## {enum.__name__}", _prose(inspect.getdoc(enum)), _members(enum)]
    old = PAGE.read_text(encoding="utf-8")
    return fill(old, "<!-- BEGIN TABLES -->", "<!-- END TABLES -->", "\n\n".join(parts) + "\n")


def _fields() -> Iterator[tuple[str, str, str]]:
    texts, top = _docstrings(isa.Instruction), isa.INSTRUCTION_BITS - 1
    for name, width in isa.FIELD_WIDTHS.items():
        yield f"{top}:{top - width + 1}" if width > 1 else str(top), f"`{name}`", texts[name]
        top -= width


def _members(enum: type[IntEnum]) -> str:
    texts = _docstrings(enum)
    if enum is isa.Op:
        texts |= {op.name: f"{texts[op.name]} *Tagged.*" for op in isa.TAGGED}
    rows = ((str(member.value), f"`{member.name}`", texts[member.name]) for member in enum)
    return table(("Value", "Name", "Meaning"), rows, labels=3)


def _docstrings(cls: type) -> dict[str, str]:
    """By name, the string after each assignment in a class. Python itself discards those."""
    texts = {}
    for statement, after in pairwise(
        ast.iter_child_nodes(ast.parse(inspect.getsource(cls)).body[0])
    ):
        match statement, after:
            case (
                ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)),
                ast.Expr(value=ast.Constant(value=str(text))),
            ):
                texts[name] = _prose(" ".join(text.split()))
    return texts


def _prose(text: str | None) -> str:
    """Links the name of each enumeration, and replaces that of a number with its value."""
    names = "|".join(enum.__name__ for enum in ENUMS)
    text = re.sub(rf"\b({names})\b", lambda name: f"[{name[0]}](#{name[0].lower()})", text or "")
    numbers = {name: str(value) for name, value in vars(isa).items() if isinstance(value, int)}
    return re.sub(r"\b[A-Z_]+\b", lambda name: numbers.get(name[0], name[0]), text)
