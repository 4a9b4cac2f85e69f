# SPDX-License-Identifier: MIT
"""What an offloaded operation may cost the processor, in instructions as callgrind counts them."""

import pytest

from report.instructions.callgrind import Callgrind
from support.marks import slow
from support.paths import BUILD, sim_library

BUDGETS = {
    "ecdsa": 60_000,
    "rsa-pss": 120_000,
    "rsa-pkcs1": 120_000,
    "x25519": 110_000,
    "p256": 150_000,
}


@pytest.mark.parametrize(
    "operation", [slow(name) if name.startswith("rsa") else name for name in BUDGETS]
)
def test_an_operation_keeps_to_its_budget(tmp_path, operation):
    callgrind = Callgrind(BUILD, sim_library("prime"), tmp_path)
    assert callgrind.count(operation, offloaded=True) <= BUDGETS[operation]
