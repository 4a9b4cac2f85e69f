# SPDX-License-Identifier: MIT
"""The manual's timing diagrams show what the RTL does."""

import pytest

from hw.diagrams import DIAGRAMS, FOLDER


@pytest.mark.parametrize("name", DIAGRAMS)
def test_the_diagram_is_current(name):
    is_current = (FOLDER / name).read_text() == DIAGRAMS[name]()
    assert is_current, "run `make diagrams`, and check the text beside the diagram"
