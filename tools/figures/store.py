# SPDX-License-Identifier: MIT
"""The committed measurements."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .plan import Run

ROOT = Path(__file__).resolve().parents[2]
PATH = ROOT / "docs/performance/measurements.json"

Row = dict[str, Any]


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
