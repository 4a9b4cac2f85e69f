# SPDX-License-Identifier: MIT
"""Reads curves.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

NUMBERS = ("p", "a", "b", "gx", "gy", "n", "h")


@dataclass(frozen=True)
class NamedCurve:
    name: str
    numbers: dict[str, int]
    """By the names in NUMBERS."""
    aliases: tuple[str, ...] = ()
    binary: bool = False
    id: int = 0
    """0 unless the device holds the curve."""

    @property
    def identifier(self) -> str:
        """The name as the generated sources spell it, such as P_256."""
        return self.name.upper().replace("-", "_")

    @property
    def field_bits(self) -> int:
        """The length of a coordinate."""
        return self.numbers["p"].bit_length() - self.binary


@cache
def named() -> tuple[NamedCurve, ...]:
    """In the file's order. A key that is missing or unknown raises an exception."""
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    curves = []
    for name, keys in table.items():
        numbers = {key: int("".join(keys.pop(key).split()), 16) for key in NUMBERS}
        curves.append(NamedCurve(name, numbers, tuple(keys.pop("aliases", ())), **keys))
    return tuple(curves)


def held() -> tuple[NamedCurve, ...]:
    """Those with an id."""
    return tuple(curve for curve in named() if curve.id)
