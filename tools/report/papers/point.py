# SPDX-License-Identifier: MIT
"""One row of a paper's table: what to simulate, and what the paper reports for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from report import ReportError

from .bench import Device, Module


class Cycles(NamedTuple):
    counted: int
    """For the work that the paper counts."""
    reduction: int | None = None
    """For a final reduction that the paper leaves out."""


@dataclass(frozen=True)
class Point:
    design: str
    params: Mapping[str, int | str]
    paper_cycles: int
    module: Module
    """Simulated and synthesised. Points with equal modules share one."""
    run: Callable[[Device, Random], Cycles]
    """Runs one random operation on the module, after a reset, and `check`s the result."""
    paper_area: Mapping[str, int] = field(default_factory=dict)
    """The paper's `lut`, `ff` and `dsp`, as far as it gives them."""
    size: int = 0
    """Roughly how long it takes to synthesise, in LUTs. Needed if the paper gives none."""

    def label(self) -> str:
        return " ".join([self.design, *(f"{key}={value}" for key, value in self.params.items())])

    def effort(self) -> int:
        return self.size or self.paper_area["lut"]


def check(device: Device, got: object, expected: object) -> None:
    if got != expected:
        module = device.module
        raise ReportError(f"{module.name} {module.parameters} gave {got}, not {expected}")
