# SPDX-License-Identifier: MIT
"""The tables and plots of docs/internals/multipliers.md, made from the committed measurements."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from report import ROOT
from report.markdown import filled
from report.projection import Row

from . import stored
from .plot import Mark, plot
from .table import table

_FOLDER = ROOT / "docs" / "multipliers"
PAGE = ROOT / "docs/internals/multipliers.md"

_TIME = "cycles times cell delay, ns (no routing)"


def publish(rows: Sequence[Row]) -> None:
    """Updates the committed measurements with these. A figure that they lack stays as it was."""
    merged = {(row["design"], repr(row["params"])): row for row in stored.load()}
    for row in rows:
        key = (row["design"], repr(row["params"]))
        merged[key] = merged.get(key, {}) | row
    stored.PATH.write_text(stored.as_json(merged.values()), encoding="utf-8")
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")


def generated_files() -> dict[Path, str]:
    rows = stored.load()

    def tabulate(designs: str) -> str:
        return table([row for row in rows if row["design"] in designs.split()])

    timed = [row for row in rows if "cell_delay_ns" in row]
    lfsr = [row for row in timed if row["design"] == "lfsr"]

    def digit_on_one_line(row: Row) -> str:
        return str(row["params"]["digit"]) if row["params"]["m"] == lfsr[0]["params"]["m"] else ""

    return {
        PAGE: filled(PAGE, tabulate),
        _FOLDER / "prime.svg": _prime_plot(timed, 256),
        _FOLDER / "lfsr.svg": plot(
            "LFSR multiplier: area and time, labelled with the digit D",
            _TIME,
            "LUTs",
            _by_field(lfsr, lambda row: Mark(_time(row), row["lut"], digit_on_one_line(row))),
        ),
        _FOLDER / "lfsr-product.svg": plot(
            "LFSR multiplier: area times time",
            "digit D",
            "LUTs times microseconds",
            _by_field(
                lfsr, lambda row: Mark(row["params"]["digit"], row["lut"] * _time(row) / 1e3)
            ),
            x_ticks=sorted({row["params"]["digit"] for row in lfsr}),
        ),
    }


def _time(row: Row) -> float:
    return float((row["cycles"] + row.get("reduction_cycles", 0)) * row["cell_delay_ns"])


def _by_field(rows: Iterable[Row], mark: Callable[[Row], Mark]) -> dict[str, list[Mark]]:
    series: dict[str, list[Mark]] = {}
    for row in rows:
        series.setdefault(f"m = {row['params']['m']}", []).append(mark(row))
    return series


def _prime_plot(rows: Iterable[Row], bits: int) -> str:
    series: dict[str, list[Mark]] = {}
    for row in rows:
        params = row["params"]
        if params.get("bits") == bits and params.get("operation") != "product":
            sizes = [
                f"{s} = {params[k]}" for k, s in (("words", "s"), ("slices", "N")) if k in params
            ]
            label = ", ".join([*sizes, f"{row['dsp']} DSP"])
            series.setdefault(row["design"], []).append(Mark(_time(row), row["lut"], label))
    return plot(
        f"One fully reduced Montgomery multiplication of {bits} bits", _TIME, "LUTs", series
    )
