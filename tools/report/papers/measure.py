# SPDX-License-Identifier: MIT
"""Turns points into rows of measurements: cycles by Verilator, and area by Yosys."""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from random import Random

from report import ReportError, area
from report.projection import Row

from . import binary, prime
from .bench import Module, build, sources_of
from .point import Point

_SAMPLES = 2


def all_points() -> list[Point]:
    return [*prime.points(), *binary.points()]


def distinct_modules(points: Sequence[Point]) -> list[Module]:
    return list({repr(point.module): point.module for point in points}.values())


def simulate(points: Sequence[Point], folder: Path) -> list[Row]:
    """Builds one model for each design, which bounds Verilator's memory, and runs its points."""
    rows = []
    for design, group in groupby(points, key=lambda point: point.design):
        print(f"papers: building and simulating {design}", file=sys.stderr)
        rows += _simulate(list(group), folder / design)
    return rows


def _simulate(points: Sequence[Point], folder: Path) -> list[Row]:
    """Runs each point on several random inputs, which must all take the same cycles."""
    modules = distinct_modules(points)
    devices = build(modules, folder)
    rows = []
    for point in points:
        device, rng = devices[modules.index(point.module)], Random(point.label())
        device.reset()
        samples = {point.run(device, rng) for _ in range(_SAMPLES)}
        if len(samples) != 1:
            raise ReportError(f"{point.label()}: the cycles depend on the operands: {samples}")
        [cycles] = samples
        row: Row = {"design": point.design, "params": dict(point.params)}
        row |= {"cycles": cycles.counted, "paper_cycles": point.paper_cycles}
        if cycles.reduction is not None:
            row["reduction_cycles"] = cycles.reduction
        rows.append(row | {f"paper_{key}": value for key, value in point.paper_area.items()})
    return rows


def synthesise(module: Module, folder: Path) -> Row:
    """The keys that a row gains. Nothing runs again unless the module's own sources change."""
    parameters = {key: str(value) for key, value in module.parameters.items()}
    name = f"{module.name}-{hashlib.sha256(repr(parameters).encode()).hexdigest()[:8]}"
    design = area.Design(name, module.name, parameters, sources_of([module.name]), slow_wires=False)
    return asdict(area.measure(design, folder))
