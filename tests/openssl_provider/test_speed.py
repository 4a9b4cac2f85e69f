# SPDX-License-Identifier: MIT
"""`openssl speed`, and how full its asynchronous jobs keep the device."""

import json
import re

import pytest

from openssl_provider.watching import Watch
from support.marks import slow


def speed(openssl, *arguments, **variables):
    """Returns how many operations each timed loop did, and the process's count of jobs."""
    command = ("openssl", "speed", "-elapsed", "-mr", "-seconds", 1, *arguments)
    outcome = openssl.configured(*command, FPGAECC_STRICT=1, **variables)
    assert (outcome.status, outcome.total("fallback")) == (0, 0), outcome
    assert ":error:" not in outcome.stderr
    counts = re.findall(r"^\+R\d+:(\d+):", outcome.stderr, re.MULTILINE)
    return [int(count) for count in counts], outcome.total("hardware")


@pytest.mark.parametrize(
    ("algorithm", "loops"),
    [
        ("rsa1024", 2),
        ("ecdsap192", 2),
        ("ecdhp192", 1),
        ("ffdh2048", 1),
        ("ecdhx25519", 1),
        ("ed25519", 2),
    ],
)
def test_speed_times_the_device(provider, algorithm, loops):
    # Later versions follow these loops with others, such as RSA key generation.
    timed, jobs = speed(provider, algorithm)
    assert len(timed) >= loops and jobs > sum(timed[:loops]) > 0


@pytest.mark.parametrize(
    ("algorithm", "operation", "bench_name"),
    [
        ("ecdhp256", "ecdh", "ecdhp256"),
        slow("rsa1024", "rsa-private", "rsa1024-sign"),
        slow("ecdsap256", "ecdsa-sign", "ecdsap256-sign"),
        slow("rsa2048", "rsa-private", "rsa2048-sign"),
    ],
)
def test_asynchronous_jobs_saturate_the_device(system_module, algorithm, operation, bench_name):
    """Only one operation is offloaded, so the device's last jobs are those of its timed loop."""
    watch = Watch(system_module.folder)
    variables = {"FPGAECC_OFFLOAD": operation, **watch.variables}
    timed, _ = speed(system_module, "-async_jobs", 8, algorithm, **variables)
    bench = system_module.run("fpgaecc", "bench", "--json", bench_name)
    (figures,) = json.loads(bench.stdout)
    measured = watch.busy_cycles_per_job(last=timed[0])
    print(f"{bench_name}: {measured:.0f} busy cycles a job over {timed[0]} jobs; {figures}")
    assert measured == pytest.approx(figures["saturated_cycles"], rel=0.2)


def test_asynchronous_x25519(provider):
    timed, jobs = speed(provider, "-async_jobs", 2, "ecdhx25519")
    assert jobs > timed[0] >= 2
