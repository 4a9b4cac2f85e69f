# SPDX-License-Identifier: MIT
"""A short run of each libFuzzer target, from a fixed seed and for a fixed number of inputs."""

import re
import subprocess
from pathlib import Path

import pytest

from fuzz import campaign
from support.paths import full_run


def test_every_target_is_run():
    sources = Path(__file__).parent.glob("*.c")
    targets = {path.stem for path in sources if "LLVMFuzzerTestOneInput" in path.read_text()}
    assert targets == {target.name for target in campaign.TARGETS}


@pytest.mark.parametrize("target", campaign.TARGETS, ids=lambda target: target.name)
def test_the_parsers_are_reached_and_nothing_is_found(target, tmp_path):
    runs = target.runs * (5 if full_run() else 1)
    options = ("-seed=1", f"-runs={runs}", "-print_coverage=1", "-print_funcs=0")
    result = campaign.run(target, tmp_path, *options, stderr=subprocess.PIPE)
    assert result.returncode == 0, re.sub(r"(?m)^ *((UN)?COVERED_|#\d+\t).*\n", "", result.stderr)
    assert int(re.search(r"Done (\d+) runs", result.stderr)[1]) >= runs
    reached = re.findall(r"^COVERED_FUNC: .* edges: \S+ (\w+)", result.stderr, re.MULTILINE)
    assert set(target.parsers.split()) - set(reached) == set()
