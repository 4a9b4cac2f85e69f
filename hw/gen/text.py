# SPDX-License-Identifier: MIT
"""Marked blocks and Markdown tables, for the generators and for the reports."""

from collections.abc import Iterable, Sequence


def fill(text: str, begin: str, end: str, body: str) -> str:
    """Returns `text` with `body` between the two markers, in place of what was there."""
    before, _, rest = text.partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise ValueError(f"the file needs {begin} and then {end}")
    return f"{before}{begin}\n{body}\n{end}{after}"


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
