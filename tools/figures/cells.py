# SPDX-License-Identifier: MIT
"""Markdown tables and the figures in them. Bold marks a missed target or a lost comparison."""

from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> str:
    """The first `labels` columns are aligned to the left, and the others to the right."""
    rules = ["---"] * labels + ["--:"] * (len(headings) - labels)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, rules, *rows))


def code(text: str) -> str:
    return f"`{text}`"


def bold(text: str, wanted: bool) -> str:
    return f"**{text}**" if wanted else text


def number(value: float | None) -> str:
    """Whole from 100 up, and otherwise to three figures."""
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def against(value: float, most: float | None) -> list[str]:
    """A figure, and the target that it may not exceed."""
    return [bold(number(value), most is not None and value > most), number(most)]


def times(ratio: float, estimate: bool = False) -> str:
    """Has as many digits as it takes to tell a loss from a tie."""
    digits = 0 if ratio >= 10 else 1 if ratio >= 2 else 2
    return f"{'~' * estimate}{ratio:,.{digits}f}\N{MULTIPLICATION SIGN}"


def lead(ratio: float, estimate: bool = False) -> str:
    return bold(times(ratio, estimate), ratio < 1)
