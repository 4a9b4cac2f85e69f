# SPDX-License-Identifier: MIT
"""The committed measurements."""

import json
import re
from dataclasses import asdict, dataclass, field

from report import ROOT
from report.projection import Family, Rates, Row

from .plan import Run

PATH = ROOT / "docs/performance/measurements.json"


@dataclass
class Store:
    runs: dict[str, list[Row]] = field(default_factory=dict)
    """By the run's name, what `fpgaecc bench --json` printed."""
    area: dict[str, Row] = field(default_factory=dict)
    """By configuration, the area report with its `design` digest. `current` says whether that was
    the RTL's when this file was written."""
    software: Row = field(default_factory=dict)
    """`openssl` and `cpu` name what gave the `rates`, in operations a second."""
    ecp5: Row = field(default_factory=dict)
    """The report of `make ecp5`."""

    def rows(self, *runs: Run) -> list[tuple[Run, Row]]:
        return [(run, row) for run in runs for row in self.runs.get(run.name, [])]

    def row(self, run: Run, op: str) -> Row | None:
        return next((row for _, row in self.rows(run) if row["op"] == op), None)

    def cell_delay_ns(self, config: str) -> float:
        """The configuration's longest path, or 0 if it has not been synthesised."""
        return float(self.area.get(config, {}).get("cell_delay_ns", 0))

    def clock_hz(self, config: str, family: Family) -> float:
        return family.clock_hz(self.cell_delay_ns(config))

    def rates(self, config: str, family: Family, *jobs: Row, instructions: float = 0) -> Rates:
        delay = self.cell_delay_ns(config)
        return family.rates(*jobs, cell_delay_ns=delay, instructions=instructions)


def load() -> Store:
    return Store(**json.loads(PATH.read_text(encoding="utf-8")))


def save(store: Store) -> None:
    """Puts each row on one line, which makes a change easy to read."""
    text = json.dumps(asdict(store), indent=2, sort_keys=True)
    rows = re.sub(r"(?ms)^ {6}\{$.*?^ {6}\}", lambda m: 6 * " " + _one_line(m[0]), text)
    PATH.write_text(rows + "\n", encoding="utf-8")


def _one_line(text: str) -> str:
    row = json.loads(text)
    return json.dumps({"op": row["op"], **row})
