# SPDX-License-Identifier: MIT
"""Which generated file goes where."""

from collections.abc import Callable
from pathlib import Path

from gen import (
    c_header,
    cli_tables,
    core_tables,
    driver_answers,
    markdown,
    probe_answers,
    public_names,
    python_module,
    sv_package,
)
from gen.description import load
from gen.text import fill
from spec import curves, operations

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "Generated from hw/spec by `make generate`. Do not edit."

# Test keys and their answers, which follow from hw/model.
ANSWERS: dict[str, Callable[[], str]] = {
    "cli/known_answers.c": lambda: cli_tables.render("known_answers"),
    "cli/bench_keys.c": lambda: cli_tables.render("bench_keys"),
    "driver/crypto/binary_answers.c": driver_answers.render,
    "driver/known_answers.c": probe_answers.render,
}
# Its primes take a minute to find, and depend on no source. It is made only if it is missing.
SLOW = "cli/bench_keys.c"


def read(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")


def from_spec(spec: Path = ROOT / "hw/spec") -> dict[str, str]:
    """Returns the text that each file which follows from hw/spec should have."""
    table = operations.parse((spec / "operations.toml").read_text(encoding="utf-8"))
    device = load(spec / "registers.rdl", table, curves.held())
    page, header = "docs/reference/registers.md", "lib/include/fpgaecc.h"
    tables, lists = markdown.render(device, NOTICE), public_names.render_header(device, NOTICE)
    return {
        "hw/rtl/common/fpgaecc_regs_pkg.sv": sv_package.render(device, NOTICE),
        "hw/spec/layout.py": python_module.render(device, NOTICE),
        "core/fpgaecc_regs.h": c_header.render(device, NOTICE),
        "core/operation_table.c": core_tables.render_operations(device, NOTICE),
        "core/curve_table.c": core_tables.render_curves(curves.named(), NOTICE),
        "cli/names.h": public_names.render_words(device, NOTICE),
        header: fill(read(header), public_names.BEGIN, public_names.END, lists),
        page: fill(read(page), markdown.BEGIN, markdown.END, tables),
    }
