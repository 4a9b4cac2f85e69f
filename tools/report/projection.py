# SPDX-License-Identifier: MIT
"""Operations a second, from measured counts and the assumptions of baselines.toml."""

import math
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from report import ROOT, ReportError

BASELINES = Path(__file__).with_name("baselines.toml")

Row = dict[str, Any]


@dataclass(frozen=True)
class Baseline:
    per_core: float
    estimate: bool


@dataclass(frozen=True)
class Rates:
    """What each part allows with all of it busy. A user gets the least."""

    device: float
    bus: float
    processor: float
    one_job: float
    """One job at a time, whose transfers overlap nothing. It leaves out the processor."""

    @property
    def limit(self) -> str:
        return min("device", "bus", "processor", key=lambda part: getattr(self, part))

    @property
    def saturated(self) -> float:
        return min(self.device, self.bus, self.processor)


@dataclass(frozen=True)
class Family:
    """A family of chips: the clock assumed for its fabric, and the processor beside it."""

    name: str
    assumed_mhz: int
    grade: str
    """Of the timing model."""
    model_pessimism: float
    access_ns: float
    cpu: str
    cpu_mhz: int
    cores: int
    cycles_per_instruction: float
    virtual_board: str
    baselines: dict[str, Baseline]
    boards: dict[str, Row] = field(default_factory=dict)

    @property
    def processor(self) -> str:
        return f"{self.cores} {self.cpu} at {self.cpu_mhz:,} MHz"

    @property
    def grades(self) -> list[str]:
        return sorted({self.board_of(config).grade for config in ("", *self.boards)})

    def board_of(self, config: str) -> "Family":
        """With the grade and the processor of the board that the configuration is named after."""
        board = replace(self, **self.boards.get(config, {}))
        scale = board.cpu_mhz / self.cpu_mhz
        scaled = {op: replace(b, per_core=b.per_core * scale) for op, b in self.baselines.items()}
        return replace(board, baselines=scaled)

    def clock_hz(self, period_ns: float = 0) -> float:
        """The fabric's clock, for a design with this period in the timing model."""
        return 1e9 / max(period_ns / self.model_pessimism, 1e3 / self.assumed_mhz)

    def core_seconds(self, instructions: float) -> float:
        """For code that is not big-number arithmetic."""
        return instructions * self.cycles_per_instruction / (1e6 * self.cpu_mhz)

    def rates(self, *jobs: Row, period_ns: float = 0, instructions: float = 0) -> Rates:
        """For work made of these rows of `fpgaecc bench --json`, and so many instructions."""

        def device_seconds(cycles: str) -> float:
            return float(sum(job[cycles] for job in jobs)) / self.clock_hz(period_ns)

        def bus_seconds(run: str) -> float:
            return float(sum(job[run]["accesses"] for job in jobs)) * self.access_ns * 1e-9

        # A core stands still for each access that it makes.
        core = self.core_seconds(instructions) + bus_seconds("saturated")
        return Rates(
            device=1 / device_seconds("saturated_cycles"),
            bus=1 / bus_seconds("saturated"),
            processor=self.cores / core if instructions else math.inf,
            one_job=1 / (device_seconds("latency_cycles") + bus_seconds("alone")),
        )


def load_families(path: Path = BASELINES) -> Sequence[Family]:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    clocks = dict(re.findall(r"#define (\w+) (\d+)", (ROOT / "dts/families.h").read_text()))
    families = []
    for family in data["family"]:
        baselines = {}
        for op, entry in family.pop("baselines").items():
            estimate = entry.get("estimate", False)
            if not estimate and entry.get("source") not in data["sources"]:
                raise ReportError(f"{path}: {op} on {family['cpu']} has no source")
            baselines[op] = Baseline(entry["per_core"], estimate)
        family["assumed_mhz"] = int(clocks[family.pop("clock")])
        families.append(Family(**data["assumptions"], **family, baselines=baselines))
    return families


FAMILIES = ZYNQ_7000, ULTRASCALE = load_families()
# As `fpgaecc overlay` and hw/vivado name them.
BY_SHORT_NAME = {"zynq": ZYNQ_7000, "zynqmp": ULTRASCALE}
