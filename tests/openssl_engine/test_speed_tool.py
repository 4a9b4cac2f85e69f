# SPDX-License-Identifier: MIT
"""tools/speed.py: its arithmetic, its refusals, and one run from end to end."""

import json
import re
import sys

import pytest

import speed
from support.paths import ROOT

TOOL = (sys.executable, ROOT / "tools" / "speed.py", "--seconds", 1)


def rows(lines, op):
    return [line.split()[1:] for line in lines if line.split()[:1] == [op]]


def test_the_table_projects_cycles_and_counts_every_core():
    measured = [speed.Cycles("ecdhp256", 50_000, 25_000), speed.Cycles("rsa2048-sign", 1e6, 1e5)]
    lines = list(speed.report("sim:prime", measured, speed.load_families()))
    assert rows(lines, "ecdhp256") == [
        ["50,000", "25,000"],
        ["2,500", "5,000", "1,080", "2.31x", "4.63x"],
        ["5,000", "10,000", "8,900", "0.56x", "1.12x"],
    ]
    assert rows(lines, "rsa2048-sign")[1:] == [
        ["125", "1,250", "~52", "~2.40x", "~24.04x"],
        ["250", "2,500", "444", "0.56x", "5.63x"],
    ]
    text = "\n".join(lines)
    assert re.findall(r"^Projected .* an assumed (\d+) MHz", text, re.MULTILINE) == ["125", "250"]
    assert re.findall(r"\d x Cortex-A\d+", text) == ["2 x Cortex-A9", "4 x Cortex-A53"]
    assert "other chips" in text


def test_every_operation_has_its_baselines():
    operations = {op for ops in speed.ALGORITHMS.values() for op in ops}
    zynq, ultrascale = speed.load_families()
    assert operations <= zynq.baselines.keys() == ultrascale.baselines.keys()


def test_a_baseline_needs_a_source_or_to_be_called_an_estimate(tmp_path):
    path = tmp_path / "baselines.toml"
    path.write_text(speed.BASELINES.read_text().replace(', source = "mt7622"', ""))
    with pytest.raises(speed.SpeedError, match="ecdhp256 on Cortex-A53 has no source"):
        speed.load_families(path)


@pytest.mark.parametrize("counts", [[], [(0, 0)], [(5, 1)], [(5, 0), (0, 1)]])
def test_figures_that_are_not_the_devices_are_refused(tmp_path, counts):
    stats = tmp_path / "stats.json"
    for hardware, fallback in counts:
        with stats.open("a") as file:
            print(json.dumps({"hardware": hardware, "fallback": fallback}), file=file)
    with pytest.raises(speed.SpeedError, match="did not run on the device alone"):
        speed.check_offloaded("ecdhp256", stats)


def test_it_fails_without_a_device(openssl):
    outcome = openssl.run(*TOOL, FPGAECC_DEVICE="sim:absent")
    assert outcome.status == 1
    assert b"FPGAECC_ERR_NO_DEVICE" in outcome.stdout
    assert b"Projected" not in outcome.stdout


@pytest.mark.parametrize(
    "algorithms", [["ecdhp256"], pytest.param([], marks=pytest.mark.slow)], ids=["one", "all"]
)
def test_end_to_end(openssl, algorithms):
    outcome = openssl.run(*TOOL, *algorithms)
    assert outcome.status == 0, outcome
    text = outcome.stdout.decode()
    assert "256 bits ecdh (nistp256)" in text
    assert "are the simulator's speed" in text
    lines = text.splitlines()
    for algorithm in algorithms or speed.ALGORITHMS:
        for op in speed.ALGORITHMS[algorithm]:
            cycles, zynq, _ = rows(lines, op)
            latency, rate = (int(row[0].replace(",", "")) for row in (cycles, zynq))
            assert rate == pytest.approx(125e6 / latency, abs=1)
