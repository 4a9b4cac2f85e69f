# SPDX-License-Identifier: MIT
"""`make papers`: its command, its committed measurements, and the page made from them."""

import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from report import ReportError
from report.figures import store
from report.papers import page, stored
from report.papers.bench import Module, build
from report.papers.measure import all_points
from support.paths import BUILD, ROOT

DESIGNS = {"karatsuba-fp", "karatsuba-dfp", "cios", "csa", "lfsr", "hpecc", "llecc"}
ONE_ROW = "cios words=16 bits=256"


def papers(folder, *arguments):
    command = [sys.executable, "-m", "papers", "--build", folder, *arguments]
    environment = {**os.environ, "PYTHONPATH": "hw:tools"}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def written(folder, *arguments):
    run = papers(folder, *arguments)
    assert run.returncode == 0, run.stderr
    return json.loads((folder / "papers.json").read_text()), run


def test_the_page_and_its_plots_are_current():
    for path, text in page.generated_files().items():
        assert path.read_text() == text, f"{path.name} is stale: run `python -m papers --publish`"
        if path.suffix == ".svg":
            assert len(ElementTree.fromstring(text).findall(".//{*}use[@x]")) > 4


def test_every_row_of_every_paper_is_committed_and_takes_no_longer():
    rows = stored.load()
    assert [(row["design"], row["params"], row["paper_cycles"]) for row in rows] == [
        (point.design, point.params, point.paper_cycles) for point in all_points()
    ]
    assert {row["design"] for row in rows} == DESIGNS
    assert [row for row in rows if not 0 < row["cycles"] <= row["paper_cycles"]] == []


def test_the_page_has_the_area_of_every_row():
    tables = re.findall(r"<!-- figures: (.*?) -->", page.PAGE.read_text())
    assert {design for designs in tables for design in designs.split()} == DESIGNS
    assert [row for row in stored.load() if "lut" not in row] == []


def test_a_chosen_row_is_simulated_and_printed(tmp_path):
    [row], run = written(tmp_path, "--only", ONE_ROW)
    assert row["params"] == {"words": 16, "bits": 256}
    assert (row["cycles"], row["paper_cycles"], row["reduction_cycles"]) == (65, 66, 1)
    assert "lut" not in row
    assert "| cios   | words 16, bits 256 |     65 |    66 |         1 |" in run.stdout


@pytest.mark.parametrize(("only", "message"), [("rns", "no row matches"), ("(", "no regular")])
def test_a_bad_choice_of_rows(tmp_path, only, message):
    run = papers(tmp_path, "--only", only)
    assert run.returncode == 1
    assert message in run.stderr


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("fpgaecc_multiplier", {"Kind": 99}, "no such multiplier"),
        ("fpgaecc_multiplier", {"Kind": 3, "Size": 32}, "the words must be 4, 8"),
        ("fpgaecc_multiplier", {"Kind": 4, "Size": 256}, "the slices must be 17, 34"),
        ("fpgaecc_karatsuba_product", {"Bits": 64, "Cycles": 8}, "Stages must be from 4 to 6"),
        ("fpgaecc_cios_standalone", {"Bits": 100}, "Words must divide Bits"),
        ("fpgaecc_gf2_lfsr_multiplier", {"Digit": 0}, "Digit must be from 1 to M"),
    ],
)
def test_bad_parameters_are_refused_by_name(tmp_path, name, parameters, message):
    with pytest.raises(ReportError, match=message):
        build([Module(name, parameters, {}, {})], tmp_path)


@pytest.mark.slow
def test_the_committed_cycles_are_those_of_the_rtl():
    rows, _ = written(BUILD / "papers-test")
    assert [row for row, old in zip(rows, stored.load(), strict=True) if old | row != old] == []


@pytest.mark.slow
def test_area_is_added_and_cached(tmp_path):
    for cached in (False, True):
        [row], run = written(tmp_path, "--area", "--only", ONE_ROW)
        assert row["dsp"] == 13
        assert min(row["lut"], row["ff"], row["cell_delay_ns"]) > 0
        assert "area 1 of 1" in run.stderr
        assert ("synthesising" not in run.stderr) == cached


@pytest.mark.slow
def test_fp_256_takes_the_dsp_blocks_of_its_paper():
    [row], _ = written(BUILD / "papers-fp", "--area", "--only", "a-fp .*product bits=256")
    assert row["dsp"] == 120


@pytest.mark.slow
@pytest.mark.parametrize(("config", "dsp"), [("cios", 13), ("csa", 0), ("prime-dfp", 113)])
def test_a_configuration_has_the_area_that_the_manual_gives(config, dsp):
    subprocess.run([ROOT / "tools/area", "--build", BUILD, config], check=True)
    report = json.loads((BUILD / "area" / f"{config}.json").read_text())
    # Fewer would mean that synthesis has thrown part of the multiplier away.
    assert report["dsp"] == dsp
    assert report["lut"] == pytest.approx(store.load().area[config]["lut"], rel=0.05)
