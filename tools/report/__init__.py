# SPDX-License-Identifier: MIT
"""Everything that measures the product, and the tables and plots made from the measurements."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class ReportError(Exception):
    """A step failed, or its figures would not mean what they claim."""
