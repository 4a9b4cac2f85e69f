# SPDX-License-Identifier: MIT
"""The targets, budgets and other designs' figures of references.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Accelerator:
    """Another design's published figure, and the operation of ours that answers to it."""

    design: str
    what: str
    op: str
    measure: str
    figure: float
    source: str
    masked: bool = False


_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

SCALING_TARGET: float = _DATA["scaling_target"]
LATENCY_TARGETS: dict[str, int] = _DATA["latency_targets"]
SATURATED_TARGETS: dict[str, int] = _DATA["saturated_targets"]
SMALL_SATURATED_TARGETS: dict[str, int] = _DATA["small_saturated_targets"]
BOARD_TARGETS: dict[str, dict[str, int]] = _DATA["board_targets"]
ACCESS_TARGETS: dict[str, int] = _DATA["access_targets"]
AREA_BUDGETS: dict[str, dict[str, float]] = _DATA["area_budgets"]
BOARD_BUDGET: float = _DATA["board_budget"]
PARTS: dict[str, dict[str, int]] = _DATA["parts"]
ACCELERATORS = [Accelerator(**entry) for entry in _DATA["accelerators"]]
