# SPDX-License-Identifier: MIT
"""Parameter sets that `make test` leaves to `make test-full`."""

import pytest


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def slow_unless(is_quick, *values, id=None):
    return pytest.param(*values, id=id, marks=() if is_quick else pytest.mark.slow)
