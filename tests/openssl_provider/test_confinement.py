# SPDX-License-Identifier: MIT
"""Processes that enter a seccomp sandbox or a chroot, or drop their privileges."""

import os
import subprocess
from pathlib import Path

import pytest

from openssl_engine.harness import OpenSSL
from openssl_engine.installations import SYSTEM
from support.paths import BUILD

AS_ROOT = () if os.geteuid() == 0 else ("unshare", "--map-root-user")


def counts(outcome):
    assert (outcome.status, outcome.stderr) == (0, ""), outcome
    return tuple(map(int, outcome.stdout.split()))


@pytest.mark.parametrize(
    ("steps", "hardware", "fallback"),
    [
        ("load sandbox work", 0, 2),
        ("load work sandbox work", 2, 2),
        ("load work fork sandbox work", 0, 2),
        ("load clone sandbox work", 0, 2),
        ("load replace-descriptors work sandbox work", 2, 2),
        ("load work deny-list fork work", 0, 2),
        ("load work filtered-thread", 2, 2),
        ("mild-filter load work", 2, 0),
        ("mild-filter load sandbox work", 0, 2),
        ("load confine work", 2, 0),
        ("load fork confine work", 2, 0),
        ("load confine fork work", 2, 0),
    ],
)
def test_only_a_sandbox_keeps_a_process_from_the_device(
    system_module, program, steps, hardware, fallback
):
    command = (*AS_ROOT, program(SYSTEM, "sandboxed"), *steps.split())
    assert counts(system_module.configured(*command)) == (hardware, fallback)


def test_strict_mode_refuses_in_a_sandbox(system_module, program):
    command = (program(SYSTEM, "sandboxed"), "load", "sandbox", "work")
    outcome = system_module.configured(*command, FPGAECC_STRICT=1)
    outcome.assert_refused("this process is in a seccomp sandbox")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("load work", (2, 0)),
        ("mild-filter load work", (0, 2)),
        ("load replace-descriptors sandbox work", (0, 2)),
    ],
)
def test_the_systems_file_offloads_only_processes_without_a_filter(
    tmp_path, program, steps, expected
):
    openssl = OpenSSL(tmp_path, module="provider")
    folder = subprocess.check_output(["openssl", "version", "-d"], text=True).split('"')[1]
    system = Path(folder, "openssl.cnf")
    extended = openssl.file(f".include {BUILD}/openssl-system.cnf\n{system.read_text()}".encode())
    script = 'mount --bind "$1" "$2" && shift 2 && exec env -u OPENSSL_CONF "$@"'
    mounted = ("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", extended, system)
    assert counts(openssl.run(*mounted, program(SYSTEM, "sandboxed"), *steps.split())) == expected
