# SPDX-License-Identifier: MIT
"""/dev/fpgaeccN and its users, on each kernel. The C programs check every result."""

import json
import re
import subprocess

import pytest

import configs
from board.targets import ARCHES
from driver.guest import (
    LIBRARY_PROGRAMS,
    PROGRAMS,
    also_on_the_debug_kernel,
    check_no_warnings,
    passed,
    programs,
    run_steps,
    scenarios,
)
from lib.test_load import MOST_CYCLES
from lib.tool import check_accesses
from report.references import ACCESS_TARGETS
from spec.layout import Opcode
from support.marks import slow
from support.paths import ROOT, full_run

# These wait out a deadline, or bind the device often.
LONG_FAULTS = ("overrun-is-aborted", "stuck-job-fails-alone", "unbind-races-with-users")
FORKS = ("pending-jobs", "busy-threads", "descriptor", "exit-early")
PROCESSES = 16
JOBS_OF_WORK = {"power": 12, "rsa": 4, "curve": 4}
EVERY_OPERATION = (
    "crowd 1 power modular rsa fields x25519 ed25519 P-192 B-163; cat $class/operations"
)


def check_every_operation(output):
    """tests/lib/test_mlkem.py takes ML-KEM through the driver."""
    _, used, declared = output.split()
    mlkem = sum(1 << opcode for opcode in Opcode if opcode.name.startswith("MLKEM"))
    assert int(used, 16) | mlkem == int(declared, 16)


def jobs_of(crowd_output):
    return int(crowd_output.split()[0])


def speed_step(options):
    return (
        "before=$(cat $class/counters/user_jobs)\n"
        "FPGAECC_STRICT=1 FPGAECC_STATS=/tmp/stats "
        f"openssl speed -elapsed -engine fpgaecc -seconds 1 {options} >/tmp/speed 2>&1 "
        "|| { cat /tmp/speed; exit 1; }\n"
        "cat /tmp/speed; echo @jobs $(($(cat $class/counters/user_jobs) - before))\n"
        "cat /tmp/stats; rm /tmp/stats"
    )


def check_speed(output, row):
    """The library's totals, from every process that wrote some, agree with the driver's."""
    table, rest = output.split("@jobs ")
    jobs, *lines = rest.splitlines()
    stats = [json.loads(line) for line in lines]
    assert re.search(rf"^ *{re.escape(row)}.* [\d.]+$", table, re.M), table
    assert sum(each["hardware"] for each in stats) == int(jobs) > 0
    assert all(each["fallback"] == 0 for each in stats)
    return stats


@also_on_the_debug_kernel("6.12")
def test_the_node_checks_requests_survives_faults_and_wipes_jobs(series, tmp_path):
    compat = tmp_path / "uapi32"
    includes = [f"-I{ROOT / folder}" for folder in ("lib/include", "core", "core/uapi")]
    compiler = ARCHES["armhf"].gcc
    subprocess.run([compiler, "-static", *includes, PROGRAMS / "uapi.c", "-o", compat], check=True)
    names = ("uapi", "faults", "wiping", "backend")

    outputs = run_steps(
        {name: name for name in names} | {"32-bit process": "./uapi32", "unload": "rmmod fpgaecc"},
        kernel=series,
        programs=programs(*names),
        files=[compat],
    )
    for name in names:
        assert outputs[name] == passed(scenarios(name))
    assert outputs["32-bit process"] == outputs["uapi"]
    assert "a job is stuck: resetting" in outputs["log"]
    check_no_warnings("arm64", series)


@also_on_the_debug_kernel("6.12")
def test_the_library_and_the_engine_work_from_many_processes(series):
    binary = configs.load("pynq-z2").binary
    outputs = run_steps(
        {
            "selftest": "fpgaecc selftest",
            "threads": "for w in with without; do threads /dev/fpgaecc0 $w-worker; done",
            "forks": f"for s in {' '.join(FORKS)}; do TEST_DEVICE=/dev/fpgaecc0 process $s; done",
            "crowd": f"crowd {PROCESSES} power rsa P-192",
            "binary": f"crowd 2 B-{binary.polynomial[0]} K-{binary.polynomial[0]}",
            "operations": EVERY_OPERATION,
            "speed": speed_step("ecdhp256"),
            "bench": f"fpgaecc bench --quiet --json --jobs=1 {' '.join(ACCESS_TARGETS)}",
            "load": "load",
            "counters": "cd $class/counters; cat failed_jobs resets pending_jobs",
        },
        kernel=series,
        programs=[
            *programs("crowd", "load"),
            LIBRARY_PROGRAMS / "threads.c",
            LIBRARY_PROGRAMS / "process.c",
        ],
        # A second of `openssl speed` is this many cycles to simulate.
        clock=1_000_000,
    )
    assert re.search(r"^[1-9]\d* passed, 0 failed", outputs["selftest"], re.M)
    assert outputs["threads"].split() == ["ok"] * 2
    assert outputs["forks"].split() == ["ok"] * len(FORKS)
    assert jobs_of(outputs["crowd"]) == PROCESSES * sum(JOBS_OF_WORK.values())
    assert jobs_of(outputs["binary"]) == 2 * 2 * JOBS_OF_WORK["curve"]
    check_every_operation(outputs["operations"])
    check_speed(outputs["speed"], "256 bits ecdh (nistp256)")
    check_accesses(json.loads(outputs["bench"]))
    cycles, pending = map(int, outputs["load"].split())
    assert cycles <= MOST_CYCLES and pending == configs.load("pynq-z2").slots + 1
    assert outputs["counters"].split() == ["0"] * 3


@pytest.mark.slow
def test_openssl_speed_runs_in_many_processes_at_once():
    outputs = run_steps({"speed": speed_step(f"-multi {PROCESSES} ecdsap256")}, clock=1_000_000)
    stats = check_speed(outputs["speed"], "256 bits ecdsa (nistp256)")
    assert sum(each["hardware"] > 0 for each in stats) == PROCESSES


@pytest.mark.parametrize(
    ("arch", "series", "self_tests"),
    [
        ("armhf", "6.1", False),
        slow("arm64", "7.3", False),
        # tests/kernel_crypto leaves these out, so the kernel's own tests run here.
        slow("arm64", "5.10", True),
        slow("armhf", "5.10", True),
        slow("arm64", "7.2", True),
    ],
)
def test_the_node_behaves_the_same_on_other_kernels(arch, series, self_tests):
    faults = [name for name in scenarios("faults") if full_run() or name not in LONG_FAULTS]
    outputs = run_steps(
        {
            "algorithms": "cat $class/counters/kernel_jobs; grep -E '^(driv|self)' /proc/crypto",
            "uapi": "uapi",
            "faults": f"faults {' '.join(faults)}",
            "backend": "backend",
            "operations": EVERY_OPERATION,
            "unload": "rmmod fpgaecc",
        },
        arch=arch,
        kernel=series,
        programs=programs("uapi", "faults", "backend", "crowd"),
        self_tests=self_tests,
    )
    if self_tests:
        verdicts = re.findall(
            r"(?s)driver +: (\S+)-fpgaecc\n.*?selftest +: (\w+)", outputs["algorithms"]
        )
        assert {"rsa", "dh"} <= dict(verdicts).keys()
        assert set(dict(verdicts).values()) == {"passed"}
        assert int(outputs["algorithms"].split()[0]) > 20
    assert outputs["uapi"] == passed(scenarios("uapi"))
    assert outputs["faults"] == passed(faults)
    assert outputs["backend"] == passed(scenarios("backend"))
    check_every_operation(outputs["operations"])
    check_no_warnings(arch, series)
