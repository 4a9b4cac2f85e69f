# SPDX-License-Identifier: MIT
"""What `make bitstream` does when the stand-in for Vivado says that timing has failed."""

from itertools import pairwise

import pytest

from dts.trees import accelerator, parse
from vivado.flow import make, succeed


def overlays(flow):
    return list(flow.build.rglob("*.dtbo"))


def test_the_clock_steps_down_until_timing_is_met(tmp_path):
    # Each run routes worse than the last one's slack promised.
    words = ("bitstream", "BOARD=pynq-z2", "CLOCK_MHZ=125")
    flow = succeed(tmp_path, *words, path_ns="8.5 9.5 11.5 14 13")
    assert flow.clocks_mhz() == pytest.approx([1000 / n for n in (8, 9, 11, 13, 16)])
    assert "timing is met at 62.50 MHz, in run 5, after failing at 125.00 MHz" in flow.output

    clocks = [accelerator(parse(path))["fpgaecc,timed-clock-hz"] for path in overlays(flow)]
    assert clocks == [[62_500_000]] * 2
    output = tmp_path / "vivado/pynq-z2"
    assert (output / "fpgaecc.hwh").read_text().endswith("62.500000")
    assert "are not met" in (output / "reports-first-run/timing.rpt").read_text()
    assert "are met" in (output / "reports/timing.rpt").read_text()


def test_a_design_that_always_just_fails_ends_at_the_slowest_clock(tmp_path):
    flow = make(tmp_path, "bitstream", "BOARD=zcu104", "CLOCK_MHZ=333.34", fault="just-misses")
    clocks = flow.clocks_mhz()
    assert all(faster > slower for faster, slower in pairwise(clocks))
    assert 2 < len(clocks) <= 16
    assert clocks[-1] == pytest.approx(10, abs=0.01)
    assert flow.status != 0
    assert "timing failed even at 10 MHz" in flow.output
    assert overlays(flow) == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("hold", "no slower clock mends"),
        ("no-clock", "did not time the design"),
        ("slow-clock", "did not time the design"),
        ("synthesis", "synth_1 did not finish"),
    ],
)
def test_what_a_slower_clock_cannot_mend_ends_the_build(tmp_path, fault, message):
    flow = make(tmp_path, "bitstream", "BOARD=pynq-z2", fault=fault)
    assert flow.status != 0
    assert message in flow.output
    assert (len(flow.clocks_mhz()), overlays(flow)) == (1, [])


def test_the_clock_steps_down_when_routing_fails(tmp_path):
    flow = succeed(tmp_path, "bitstream", "BOARD=pynq-z2", path_ns="route 10.5 route 9")
    assert flow.clocks_mhz() == pytest.approx([1000 / n for n in (8, 10, 12, 15)])
    assert "timing is met at 66.67 MHz, in run 4, after failing at 125.00 MHz" in flow.output


@pytest.mark.parametrize(
    ("step", "runs", "message"),
    [("route", 3, "routing failed even at"), ("place", 1, "did not finish: place_design ERROR")],
)
def test_a_design_that_does_not_fit_ends_the_build_soon(tmp_path, step, runs, message):
    flow = make(tmp_path, "bitstream", "BOARD=pynq-z2", path_ns=step)
    assert flow.status != 0
    assert message in flow.output
    assert (len(flow.clocks_mhz()), overlays(flow)) == (runs, [])
