# SPDX-License-Identifier: MIT
"""Reads operations.toml, which explains the members."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

_INHERITED = ("operands", "results", "secret", "flags")


class Size(NamedTuple):
    limit: str
    text: str


@dataclass(frozen=True)
class Operation:
    name: str
    sizes: Sequence[Size]
    opcode: int
    engine: str
    text: str
    operands: Sequence[str]
    results: Sequence[str] = ()
    secret: Sequence[str] = ()
    flags: Sequence[str] = ()
    held_curves: bool = False
    binary_of: str | None = None
    long: bool = False
    handovers: int = 0


def parse(text: str) -> tuple[Operation, ...]:
    """In the text's order. A key that is missing or unknown raises an exception."""
    table = tomllib.loads(text)
    operations = []
    for name, keys in table.items():
        prime_form = table[keys["binary_of"]] if "binary_of" in keys else {}
        inherited = {key: prime_form[key] for key in _INHERITED if key in prime_form}
        sizes = [Size(*size) for size in keys.pop("sizes", ())]
        operations.append(Operation(name, sizes, **inherited | keys))
    return tuple(operations)


@cache
def table() -> tuple[Operation, ...]:
    return parse(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
