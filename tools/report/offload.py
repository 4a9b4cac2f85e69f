# SPDX-License-Identifier: MIT
"""The proof that a figure is the device's."""

import json

from report import ReportError


def hardware_jobs(what: str, stats: str, at_least: int = 1) -> int:
    """Sum the lines of an FPGAECC_STATS file. Raise if too few jobs ran, or anything fell back."""
    records = [json.loads(line) for line in stats.splitlines()]
    hardware: int = sum(record["hardware"] for record in records)
    fallback: int = sum(record["fallback"] for record in records)
    if hardware < at_least or fallback != 0:
        raise ReportError(
            f"{what} did not run on the device alone: "
            f"{hardware} operations there, {fallback} fell back to software"
        )
    return hardware
