# SPDX-License-Identifier: MIT
"""Fills the marked blocks of the pages from the stored measurements, and keeps the prose."""

import re
from collections.abc import Callable
from pathlib import Path

from . import comparison, measured
from .chart import chart
from .store import PATH, ROOT, Store

PAGES = (ROOT / "docs/performance.md", ROOT / "README.md")
CHART = PATH.with_name("chart.svg")

BLOCKS: dict[str, Callable[[Store], str]] = {
    make.__name__: make
    for make in (
        *(measured.cycles, measured.profile, measured.scaling, measured.configurations),
        *(measured.masking, measured.area, measured.ecp5),
        *(comparison.bus, comparison.zynq_7000, comparison.ultrascale, comparison.software),
        *(comparison.accelerators, comparison.headlines),
    )
}
BLOCK = re.compile(r"(<!-- figures: (\w+) -->).*?(<!-- end -->)", re.DOTALL)


def generated_files(store: Store) -> dict[Path, str]:
    def fill(match: re.Match[str]) -> str:
        return f"{match[1]}\n{BLOCKS[match[2]](store)}\n{match[3]}"

    files = {page: BLOCK.sub(fill, page.read_text(encoding="utf-8")) for page in PAGES}
    return files | {CHART: chart(store)}
