# SPDX-License-Identifier: MIT
"""The area and delay of HPECC-163, front end included."""

import pytest

from report.area import Design, measure
from report.papers.bench import sources_of
from report.papers.binary import configured_engine
from support.paths import BUILD


@pytest.mark.slow
def test_hpecc_163_is_within_its_budget():
    module = configured_engine("hpecc-163")
    parameters = {name: str(value) for name, value in module.parameters.items()}
    design = Design("hpecc-163-engine", module.name, parameters, sources_of([module.name]))
    report = measure(design, BUILD / "area")
    assert report.lut <= 19_000
    assert report.period_ns <= 9.0
    assert (report.dsp, report.bram36) == (0, 0)
