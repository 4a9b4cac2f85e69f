# SPDX-License-Identifier: MIT
"""Forks, reloads, abandoned jobs and failing devices. server_life.c checks results and counters."""

import pytest

from openssl_engine import simulators
from openssl_provider.stories import STORIES
from openssl_provider.watching import Watch
from spec import layout
from support.paths import sim_library

WARNING = "using software whenever the device fails"


@pytest.fixture
def live(module, program):
    def run(*steps, **variables):
        outcome = module.configured(
            program(module.installation, "server_life"), *steps, **variables
        )
        assert (outcome.status, outcome.stdout.count(b"\n") >= len(steps)) == (0, True), outcome
        return outcome

    return run


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return simulators.faulty(tmp_path_factory.mktemp("faulty"))


@pytest.mark.parametrize("name", STORIES)
def test_story(live, name):
    steps = STORIES[name].split()
    # A process that has dropped its privileges could not write its counters to the test's folder.
    assert live(*steps, FPGAECC_STRICT=1, FPGAECC_STATS="").stderr == ""


def late_device(module):
    """The step that makes sim:late appear, and the environment."""
    step = f"sh:ln -s '{sim_library('prime')}' libfpgaecc-sim-late.so"
    return step, {"FPGAECC_DEVICE": "sim:late", "FPGAECC_SIM_DIR": module.folder}


def test_a_device_that_is_missing_and_then_there(module, live):
    appear, variables = late_device(module)
    outcome = live("software", "fork", "troubled-burst", appear, "device", "burst", **variables)
    (message,) = outcome.stderr.splitlines()
    assert message.startswith("fpgaecc: sim:late: ") and "FPGAECC_ERR_NO_DEVICE" in message
    assert WARNING in message


def test_strict_mode_refuses_until_it_is_there(module, live):
    appear, variables = late_device(module)
    assert live("refused", appear, "device", FPGAECC_STRICT=1, **variables).stderr == ""


def test_completions_that_are_never_announced(live, faulty):
    assert live("device", "burst", **faulty(layout.Reg.DONE, 0, 0)).stderr == ""


def test_jobs_that_never_end_in_time(live, faulty):
    bound = layout.ENGINE_BASE + layout.EngineReg.CYCLE_BOUND
    (message,) = live("software", "troubled-burst", **faulty(bound, 0, 1)).stderr.splitlines()
    assert "FPGAECC_ERR_TIMEOUT" in message and message.endswith(WARNING)


@pytest.mark.parametrize("steps", [["burst"], ["threads"], ["device"] * 12], ids=lambda s: s[0])
def test_work_spreads_over_several_devices(module, live, steps):
    watch = Watch(module.folder)
    devices = {"FPGAECC_DEVICE": "sim:wrapped,sim:absent, sim:wrapped"}
    assert live(*steps, **{**watch.variables, **devices}).stderr == ""
    jobs = [max(device) for device in watch.devices()]
    assert len(jobs) == 2 and sum(jobs) == 12


def test_another_device_takes_over_from_one_that_fails(live, faulty):
    bound = layout.ENGINE_BASE + layout.EngineReg.CYCLE_BOUND
    variables = faulty(bound, 0, 1)
    good = variables["FPGAECC_SIM_DIR"] / "libfpgaecc-sim-good.so"
    if not good.exists():
        good.symlink_to(sim_library("prime"))
    variables |= {"FPGAECC_DEVICE": "sim:wrapped,sim:good", "FPGAECC_STRICT": 1}
    assert live("device", "device", "device", "impatient-burst", **variables).stderr == ""
