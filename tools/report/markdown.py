# SPDX-License-Identifier: MIT
"""The generated parts of the pages. Bold marks a missed target or a lost comparison."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

BLOCK = re.compile(r"(<!-- figures: ([^>]+) -->).*?(<!-- end -->)", re.DOTALL)


def filled(page: Path, render: Callable[[str], str]) -> str:
    """The page's text, with `render(name)` in each marked block. The prose stays."""
    text = page.read_text(encoding="utf-8")
    return BLOCK.sub(lambda block: f"{block[1]}\n{render(block[2])}\n{block[3]}", text)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1, padded: bool = False
) -> str:
    """The first `labels` columns go to the left, and the others right. Pad it for a terminal."""
    lines = [headings, *rows]
    widths = [max(map(len, column)) if padded else 0 for column in zip(*lines, strict=True)]
    rules = [("---" if n < labels else "--:").rjust(w, "-") for n, w in enumerate(widths)]
    lines.insert(1, rules)

    def cell(n: int, text: str) -> str:
        return text.ljust(widths[n]) if n < labels else text.rjust(widths[n])

    return "\n".join(f"| {' | '.join(map(cell, range(len(line)), line))} |" for line in lines)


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
