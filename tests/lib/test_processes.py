# SPDX-License-Identifier: MIT
"""Threads, fork and exit. The C programs check every result and fail on the first wrong one."""

import json

import pytest

from lib.rig import compile_program, run_program
from support import paths


@pytest.fixture(scope="module")
def threads(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("threads"), "threads.c")


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("process"), "process.c")


@pytest.fixture(scope="module")
def exclusive(tmp_path_factory):
    """Give the environment in which a configuration's simulator aborts on overlapping calls."""
    folder = tmp_path_factory.mktemp("exclusive")
    wrapper = compile_program(folder, "exclusive_sim.c", flags=("-shared", "-fPIC"))
    wrapper.rename(folder / "libfpgaecc-sim-prime.so")
    return lambda config: {
        "FPGAECC_SIM_DIR": str(folder),
        "WRAPPED_SIMULATOR": str(paths.sim_library(config)),
    }


@pytest.mark.parametrize("config", ["prime", "prime-dual"])
@pytest.mark.parametrize("worker", ["with-worker", "without-worker"])
def test_threads_share_a_device(threads, exclusive, config, worker):
    assert run_program(threads, "sim:prime", worker, **exclusive(config)) == ["ok"]


@pytest.mark.parametrize("worker", ["with-worker", "without-worker"])
def test_a_job_wakes_few_threads_however_many_wait(tmp_path, worker):
    """Waking them all makes hundreds of switches a job."""
    switches, _ = run_program(compile_program(tmp_path, "waiters.c"), "sim:prime", worker)
    assert int(switches) < 20


@pytest.mark.parametrize("scenario", ["pending-jobs", "busy-threads", "descriptor"])
def test_a_child_goes_on_with_a_simulated_device(process, exclusive, scenario):
    assert run_program(process, scenario, **exclusive("prime")) == ["ok"]


def test_a_child_never_touches_the_callers_bus(process):
    assert run_program(process, "callers-bus", paths.sim_library("prime")) == ["ok"]


def test_exit_with_jobs_in_flight(process):
    assert run_program(process, "exit-early") == ["ok"]


@pytest.mark.parametrize(
    ("folder_mode", "file_mode", "error"),
    [(0o755, 0o666, "NOT_FPGAECC"), (0o755, 0, "PERMISSION"), (0o600, 0o666, "PERMISSION")],
)
def test_a_path_that_the_user_may_not_open(
    process, tmp_path, monkeypatch, folder_mode, file_mode, error
):
    node = tmp_path / "folder" / "node"
    node.parent.mkdir()
    node.touch()
    node.chmod(file_mode)
    node.parent.chmod(folder_mode)
    # The folders above are private, so the path is a relative one.
    tmp_path.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    outcome = run_program(process, "open-unprivileged", FPGAECC_DEVICE="folder/node")
    node.parent.chmod(0o755)
    assert outcome == [f"FPGAECC_ERR_{error}", "ok"]


def test_each_process_appends_its_own_totals(process, tmp_path):
    file = tmp_path / "stats"
    file.write_text('{"earlier": 1}\n')
    cycles, _ = run_program(process, "stats", FPGAECC_STATS=str(file))

    earlier, child, parent = (json.loads(line) for line in file.read_text().splitlines())
    assert earlier == {"earlier": 1}
    assert (parent["hardware"], parent["fallback"], parent["cycles"]) == (2, 1, int(cycles))
    assert (child["hardware"], child["fallback"]) == (1, 0)
    assert 0 < child["cycles"] < parent["cycles"]


def test_fallbacks_count_with_no_device(process, tmp_path):
    run_program(process, "fallback-only", FPGAECC_STATS=str(tmp_path / "stats"))
    stats = json.loads((tmp_path / "stats").read_text())
    assert (stats["hardware"], stats["fallback"], stats["cycles"]) == (0, 1, 0)


def test_an_unwritable_stats_file_is_reported(process, tmp_path, capfd):
    run_program(process, "fallback-only", FPGAECC_STATS=str(tmp_path / "missing" / "stats"))
    assert "cannot append to FPGAECC_STATS" in capfd.readouterr().err
