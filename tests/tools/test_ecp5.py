# SPDX-License-Identifier: MIT
"""tools/ecp5: placing and routing a small array, and what it refuses."""

import json
import subprocess

import pytest

from report import ReportError
from report.ecp5 import summarise
from support.paths import ROOT


def ecp5(build, bits):
    command = [ROOT / "tools/ecp5", "--build", build, "--bits", str(bits)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("bits", [0, 18, 208])
def test_a_width_that_cannot_be_built_is_refused(tmp_path, bits):
    result = ecp5(tmp_path, bits)
    assert result.returncode != 0
    assert "a multiple of 4 from 16 to 204" in result.stderr


def test_a_report_without_a_clock_is_refused():
    with pytest.raises(ReportError, match="one clock"):
        summarise({"fmax": {}, "critical_paths": [], "utilization": {}})


@pytest.mark.slow
def test_a_small_array_is_routed(tmp_path):
    result = ecp5(tmp_path, 16)
    assert result.returncode == 0, result.stderr
    report = json.loads((tmp_path / "ecp5.json").read_text())
    assert (report["piece"], report["bits"]) == ("fpgaecc_karatsuba", 16)
    # Fewer than the ten products of parts would mean that the harness let synthesis drop some.
    assert report["cells"]["MULT18X18D"] == {"used": 10, "available": 156}
    assert report["routing_delay_ns"] > 0
    period_ns = report["cell_delay_ns"] + report["routing_delay_ns"]
    assert report["mhz"] == pytest.approx(1000 / period_ns, rel=0.02)
