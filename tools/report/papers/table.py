# SPDX-License-Identifier: MIT
"""Rows of measurements as a table."""

from collections.abc import Sequence

from report import markdown
from report.projection import Row

_HEADINGS = {
    "cycles": "Cycles",
    "paper_cycles": "Paper",
    "reduction_cycles": "Reduction",
    "lut": "LUT",
    "paper_lut": "Paper",
    "ff": "FF",
    "dsp": "DSP",
    "paper_dsp": "Paper",
    "cell_delay_ns": "Delay, ns",
}


def table(rows: Sequence[Row], padded: bool = False) -> str:
    """Leaves out a column with no figure, and the papers' areas unless some were measured."""
    keys = [
        key
        for key in _HEADINGS
        if any(key in row for row in rows)
        and any(key.removeprefix("paper_") in row for row in rows)
    ]
    lines = [[row["design"], _parameters(row), *(_figure(row, k) for k in keys)] for row in rows]
    headings = ["Design", "Parameters", *(_HEADINGS[key] for key in keys)]
    return markdown.table(headings, lines, labels=2, padded=padded)


def _parameters(row: Row) -> str:
    return ", ".join(v if isinstance(v, str) else f"{k} {v}" for k, v in row["params"].items())


def _figure(row: Row, key: str) -> str:
    value = row.get(key)
    if value is None:
        return "not run" if key == "lut" else ""
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}"
