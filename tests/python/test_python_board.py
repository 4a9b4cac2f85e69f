# SPDX-License-Identifier: MIT
"""The package over the real kernel driver, on the virtual board of PYNQ-Z2's 32-bit processor."""

import pytest

from model import reference
from support import board, paths

PROGRAM = """
import asyncio, pathlib, fpgaecc
from fpgaecc._kernel import kernel_node

for path in sorted(pathlib.Path("/sys/bus/platform/devices").glob("*.fpgaecc")):
    address = int(path.stem, 16)
    assert kernel_node(address + 4) is None
    with fpgaecc.Device(kernel_node(address)) as device:
        async def main():
            return await device.submit.point_mul("P-256", 77)
        point = asyncio.run(main())
        print("result", device.info.name, *point, device.counters().job_cycles > 0)
"""


@pytest.mark.slow
def test_the_drivers_node_is_found_by_address_and_used():
    run = board.boot(
        f"python3.11 -c '{PROGRAM}'\ncat /sys/class/misc/fpgaecc?/counters/user_jobs",
        arch="armhf",
        config="prime",
        devices=2,
        files=[paths.ROOT / "python" / "fpgaecc"],
        extra=["--package=python3.11"],
        timeout=1800,
    )
    assert run.status == 0, run.output
    curve = reference.named_curve("P-256")
    x, y = curve.mul(77, curve.g)
    *results, first_jobs, second_jobs = run.output.splitlines()
    assert sorted(results) == [f"result /dev/fpgaecc{index} {x} {y} True" for index in (0, 1)]
    assert (first_jobs, second_jobs) == ("1", "1")
