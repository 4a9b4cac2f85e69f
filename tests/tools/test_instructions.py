# SPDX-License-Identifier: MIT
"""The counts of the processor's instructions."""

import pytest

from report import ReportError
from report.instructions.callgrind import Callgrind
from support.paths import BUILD, sim_library


def test_callgrind_counts_the_provider_but_not_the_simulator(tmp_path):
    callgrind = Callgrind(BUILD, sim_library("prime"), tmp_path)
    software, offloaded = (callgrind.count("x25519", offloaded) for offloaded in (False, True))
    assert 10_000 < offloaded < software / 3
    assert "fpgaecc.so" in callgrind.profile("x25519", offloaded=True).read_text()
    assert "fpgaecc.so" not in callgrind.profile("x25519", offloaded=False).read_text()


def test_a_count_without_the_provider_is_not_called_offloaded(tmp_path):
    (tmp_path / "run").symlink_to(BUILD / "run")
    (tmp_path / "openssl-provider.cnf").touch()
    callgrind = Callgrind(tmp_path, sim_library("prime"), tmp_path)
    with pytest.raises(ReportError, match="ecdsa did not run on the device alone"):
        callgrind.count("ecdsa", offloaded=True)
