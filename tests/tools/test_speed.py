# SPDX-License-Identifier: MIT
"""tools/speed.py: its arithmetic, its refusals, and one run from end to end."""

import json
import re
import sys

import pytest

from openssl_engine.harness import OpenSSL
from report import ReportError, projection, speed
from report.offload import hardware_jobs
from support.marks import slow
from support.paths import ROOT

# -S leaves out every installed package, as `tools/setup build` does.
TOOL = (sys.executable, "-S", ROOT / "tools" / "speed.py", "--seconds", 1)


def rows(lines, op):
    return [line.split()[1:] for line in lines if line.split()[:1] == [op]]


def measured(op, latency, saturated):
    accesses = {"alone": {"accesses": 625}, "saturated": {"accesses": 1000}}
    return {"op": op, "latency_cycles": latency, "saturated_cycles": saturated, **accesses}


def test_the_table_projects_cycles_and_accesses_and_counts_every_core():
    jobs = [measured("ecdhp256", 50_000, 25_000), measured("rsa2048-sign", 987_500, 100_000)]
    lines = list(speed.report("sim:prime", jobs))
    assert rows(lines, "ecdhp256") == [
        ["50,000", "25,000"],
        ["2,000", "5,000", "1,080", "1.85x", "4.63x"],
        ["3,333", "6,250", "8,900", "0.37x", "0.70x"],
    ]
    assert rows(lines, "rsa2048-sign")[1:] == [
        ["125", "1,250", "~52", "~2.40x", "~24.04x"],
        ["247", "2,500", "444", "0.56x", "5.63x"],
    ]
    text = "\n".join(lines)
    assert re.findall(r"^Projected .* an assumed (\d+) MHz", text, re.MULTILINE) == ["125", "250"]
    assert re.findall(r"\d x Cortex-A\d+", text) == ["2 x Cortex-A9", "4 x Cortex-A53"]
    assert "other chips" in text


def test_every_operation_has_its_baselines():
    operations = {op for ops in speed.ALGORITHMS.values() for op in ops}
    zynq, ultrascale = projection.load_families()
    assert operations <= zynq.baselines.keys() == ultrascale.baselines.keys()


def test_a_baseline_needs_a_source_or_to_be_called_an_estimate(tmp_path):
    path = tmp_path / "baselines.toml"
    path.write_text(projection.BASELINES.read_text().replace(', source = "mt7622"', ""))
    with pytest.raises(ReportError, match="ecdhp256 on Cortex-A53 has no source"):
        projection.load_families(path)


@pytest.mark.parametrize("counts", [[], [(4, 0)], [(5, 1)], [(5, 0), (0, 1)]])
def test_figures_that_are_not_the_devices_are_refused(counts):
    lines = [json.dumps({"hardware": h, "fallback": f}) for h, f in counts]
    with pytest.raises(ReportError, match="did not run on the device alone"):
        hardware_jobs("ecdhp256", "\n".join(lines), at_least=5)


def test_it_fails_without_a_device(tmp_path):
    outcome = OpenSSL(tmp_path).run(*TOOL, FPGAECC_DEVICE="sim:absent")
    assert outcome.status == 1
    assert b"FPGAECC_ERR_NO_DEVICE" in outcome.stdout
    assert b"Projected" not in outcome.stdout


def test_without_the_engine_it_uses_the_provider(tmp_path):
    outcome = OpenSSL(tmp_path).run("env", f"OPENSSL_ENGINES={tmp_path}", *TOOL, "ecdhp256")
    assert outcome.status == 0, outcome
    assert b"$ FPGAECC_STRICT=1 fpgaecc run -- openssl speed" in outcome.stdout
    assert re.search(rb"Counters: [1-9]\d* operations on the device", outcome.stdout)


@pytest.mark.parametrize("algorithms", [["ecdhp256"], slow([])], ids=["one", "all"])
def test_end_to_end(tmp_path, algorithms):
    outcome = OpenSSL(tmp_path).run(*TOOL, *algorithms)
    assert outcome.status == 0, outcome
    text = outcome.stdout.decode()
    assert "256 bits ecdh (nistp256)" in text
    assert "are the simulator's speed" in text
    lines = text.splitlines()
    for algorithm in algorithms or speed.ALGORITHMS:
        for op in speed.ALGORITHMS[algorithm]:
            cycles, zynq, _ = rows(lines, op)
            saturated, rate = (int(row[1].replace(",", "")) for row in (cycles, zynq))
            # Only RSA's verification is short enough for the bus to limit it.
            assert (abs(rate - 125e6 / saturated) <= 1) == (op != "rsa2048-verify")
