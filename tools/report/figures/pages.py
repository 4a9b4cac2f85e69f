# SPDX-License-Identifier: MIT
"""Fills the marked blocks of the pages from the stored measurements, and keeps the prose."""

from collections.abc import Callable
from pathlib import Path

from report import ROOT
from report.markdown import filled

from . import comparison, measured, through_openssl
from .chart import chart
from .store import PATH, Store

PAGES = (ROOT / "docs/reference/performance.md", ROOT / "README.md")
CHART = PATH.with_name("chart.svg")
PROJECTIONS = ROOT / "hw/configs/projections.def"

BLOCKS: dict[str, Callable[[Store], str]] = {
    make.__name__: make
    for make in (
        *(measured.cycles, measured.profile, measured.scaling, measured.configurations),
        *(measured.masking, measured.area, measured.boards, measured.clocks),
        *(comparison.bus, comparison.zynq_7000, comparison.ultrascale, comparison.software),
        *(
            comparison.board_targets,
            comparison.accelerators,
            comparison.headlines,
            through_openssl.gains,
        ),
        *(through_openssl.openssl_zynq_7000, through_openssl.openssl_ultrascale),
    )
}


def generated_files(store: Store) -> dict[Path, str]:
    files = {page: filled(page, lambda name: BLOCKS[name](store)) for page in PAGES}
    return files | {CHART: chart(store), PROJECTIONS: comparison.projections(store)}


def write(store: Store) -> None:
    for path, text in generated_files(store).items():
        path.write_text(text, encoding="utf-8")
