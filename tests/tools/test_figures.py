# SPDX-License-Identifier: MIT
"""The stored figures are the RTL's, the pages are the stored figures', and their arithmetic."""

import dataclasses
import json
import subprocess
import sys

import pytest

import configs
from report import ReportError, area, markdown, references
from report.figures import comparison, measure, measured, pages, plan, store
from report.projection import ULTRASCALE, ZYNQ_7000
from support import paths
from support.marks import slow_unless

STORED = store.load()


def row(op, latency, saturated, accesses=40):
    profile = {"accesses": accesses, **dict.fromkeys(measured.ACTIVITIES, 0.5)}
    cycles = {"latency_cycles": latency, "saturated_cycles": saturated}
    return {"op": op, **cycles, "alone": profile, "saturated": profile}


def periods(zynq, ultrascale=0, low_voltage=0):
    grades = {"xcup-1": ultrascale, "xcup-2": ultrascale, "xcup-2lv": low_voltage}
    return {"period_ns": zynq, "ultrascale_period_ns": grades}


def cells(table, start):
    (line,) = (line for line in table.splitlines() if line.startswith(f"| {start}"))
    return line.strip("| ").split(" | ")


@pytest.mark.parametrize(
    "run",
    [
        slow_unless(run == plan.PRIME, run, id=run.name)
        for run in plan.RUNS
        if run == plan.PRIME or run.name in STORED.runs
    ],
)
def test_the_stored_cycles_are_what_the_rtl_gives(run):
    paths.sim_library(run.config)
    found = measure.bench(run, paths.BUILD)
    assert found == STORED.runs[run.name], f"if that is meant: make figures CONFIGS={run.config}"


def test_four_engines_give_nearly_four_times_one():
    """The test above holds both runs' stored figures to the RTL."""
    one, four = map(configs.load, (plan.PRIME.config, plan.QUAD.config))
    assert four == dataclasses.replace(one, name=four.name, prime_engines=4, slots=four.slots)
    for op in ("ecdhp256", "rsa2048-sign"):
        ratio = measured.speed_up(STORED.row(plan.PRIME, op), STORED.row(plan.QUAD, op))
        assert references.SCALING_TARGET <= ratio < 4.1, op


def test_the_small_engine_meets_its_targets():
    for op, target in references.SMALL_SATURATED_TARGETS.items():
        assert STORED.row(plan.SMALL, op)["saturated_cycles"] <= target, op


def test_the_pages_are_current():
    files = pages.generated_files(STORED)
    stale = [path.name for path, text in files.items() if path.read_text() != text]
    assert not stale, "run `make figures CONFIGS=none`"
    used = [match[2] for page in pages.PAGES for match in markdown.BLOCK.finditer(files[page])]
    assert sorted(used) == sorted(pages.BLOCKS)


def test_every_configuration_has_a_run_and_every_stored_run_a_plan():
    assert {run.config for run in plan.RUNS} == set(configs.names())
    planned = {run.name: list(run.ops) for run in plan.RUNS}
    assert len(planned) == len(plan.RUNS)
    for name, rows in STORED.runs.items():
        assert [row["op"] for row in rows] == planned[name]


def test_a_missed_target_is_marked():
    table = measured.cycles(store.Store({"prime": [row("ecdhp256", 18_001, 6_000)]}))
    assert cells(table, "`ecdhp256`")[1:5] == ["**18,001**", "18,000", "6,000", "6,000"]


def test_the_bus_is_counted():
    rates = ZYNQ_7000.rates(row("any", 1_250, 625, accesses=100))
    assert (rates.device, rates.saturated) == pytest.approx((200_000, 62_500))
    assert rates.one_job == pytest.approx(1 / (10e-6 + 16e-6))


def test_a_long_path_lowers_the_clock_and_a_short_one_does_not_raise_it():
    area = {"pynq-z2": periods(11.5), "prime": periods(8), "cios": periods(23)}
    stored, job = store.Store(area=area), row("any", 1, 1)
    clocks = [stored.rates(name, ZYNQ_7000, job).device for name in (*area, "prime-quad", "csa")]
    assert clocks == pytest.approx([100e6, 125e6, 50e6, 100e6, 50e6])


def test_a_binary_engine_with_a_longer_path_lowers_the_clock(monkeypatch):
    measurements = [
        {"design": "hpecc", "params": {"m": 163}, **periods(7)},
        {"design": "hpecc", "params": {"m": 409}, **periods(11)},
        {"design": "hpecc", "params": {"m": 571}},
        {"design": "llecc", "params": {"m": 163}, **periods(13)},
        {"design": "lfsr", "params": {"m": 163, "digit": 64}, **periods(20)},
    ]
    monkeypatch.setattr("report.papers.stored.load", lambda: measurements)
    stored = store.Store(area={"prime": periods(8), "csa": periods(6)})
    expected = {"hpecc-163": 8, "hpecc-233": 11, "hpecc-571": 11, "llecc-163": 13, "lfsr-163": 6}
    assert {name: stored.period_ns(name, ZYNQ_7000) for name in expected} == expected


def test_a_board_has_its_own_grade_and_processor():
    jobs = [row("ecdhp256", 1, 10_000)]
    stored = store.Store({"ultra96": jobs, "kv260": jobs}, {"prime": periods(9, 5, 5.75)})
    ultra96, kv260 = comparison.contests(stored, ULTRASCALE, *plan.ULTRASCALE_BOARDS)
    assert (ultra96.ours.device, kv260.ours.device) == pytest.approx((23_000, 20_000))
    assert (ultra96.arm, kv260.arm) == pytest.approx((8_900, 8_900 * 1_333 / 1_200))


def test_every_core_counts_and_a_loss_is_marked():
    table = comparison.ultrascale(store.Store({"prime": [row("ecdhp256", 48_400, 12_500)]}))
    assert cells(table, "`prime`")[2:] == ["5,000", "20,000", "8,900", "**0.56×**", "2.2×"]  # noqa: RUF001


def test_less_time_and_more_throughput_are_both_a_lead():
    rows = [row(op, 12_875, 15_625) for op in plan.PRIME.ops]
    stored = store.Store(
        {"prime": rows, "prime masked": rows}, {"prime": periods(0) | {"dsp": 100}}
    )
    table = comparison.accelerators(stored)
    assert cells(table, "Awaludin")[-3:] == ["0.206", "0.103", "2.0×"]  # noqa: RUF001
    assert cells(table, "Sasdrich")[-3:] == ["32,000", "8,000", "**0.25×**"]  # noqa: RUF001
    assert cells(table, "Noyez")[-2] == "160"


def test_an_area_is_marked_once_the_rtl_has_changed(tmp_path):
    def leave(design, lut):
        (tmp_path / "area").mkdir(exist_ok=True)
        (tmp_path / "area/csa.json").write_text(json.dumps({"lut": lut, **periods(3)}))
        (tmp_path / "area/csa.sha256").write_text(f"{design}\nYosys 0.69\n")
        measure.take_reports(stored, tmp_path)
        return cells(measured.area(stored), "`csa`")[:2]

    stored = store.Store()
    assert leave("of older RTL", 1) == ["`csa` \N{DAGGER}", "1"]
    assert leave(area.digest(area.whole_device("csa", tmp_path)), 2) == ["`csa`", "2"]
    assert leave("of older RTL", 3) == ["`csa`", "2"]


def test_software_rates_come_from_openssl():
    rates = measure.software(["ecdsap256-sign", "ecdsap256-verify"])["rates"]
    assert list(rates) == ["ecdsap256-sign", "ecdsap256-verify"]
    assert min(rates.values()) > 0
    assert measure.software_rates("ecdhp256", "+F5:3:256:900.2:0.001\n") == {"ecdhp256": 900}
    with pytest.raises(ReportError, match="no figure for rsa2048"):
        measure.software_rates("rsa2048", "")


def test_an_unknown_configuration_is_named():
    environment = {"PYTHONPATH": f"{paths.ROOT}/hw:{paths.ROOT}/tools"}
    command = [sys.executable, "-m", "report.figures", "absent"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 2
    assert "no run is planned for absent" in result.stderr
