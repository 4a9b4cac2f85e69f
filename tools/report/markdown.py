# SPDX-License-Identifier: MIT
"""The generated parts of the pages. Bold marks a missed target or a lost comparison."""

import re
from collections.abc import Callable
from pathlib import Path

from gen.text import fill
from gen.text import table as table

BLOCK = re.compile(r"(<!-- figures: ([^>]+) -->)")


def filled(page: Path, render: Callable[[str], str]) -> str:
    """The page's text, with `render(name)` in each marked block. The prose stays."""
    text = page.read_text(encoding="utf-8")
    for begin, name in BLOCK.findall(text):
        text = fill(text, begin, "<!-- end -->", render(name))
    return text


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
