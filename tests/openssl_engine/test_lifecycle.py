# SPDX-License-Identifier: MIT
"""Loading, threads, fork and exit. lifecycle.c compares each result with software's."""

import subprocess

from openssl_engine.harness import ENGINE, EXAMPLE_CONFIG

KEYGEN = ("genpkey", "-algorithm", "EC", "-pkeyopt", "group:secp112r1")


def test_the_engine_lists_key_methods_only_and_needs_no_device_to_load(openssl):
    listing = openssl.run("openssl", "engine", "-c", "-t", "fpgaecc", FPGAECC_DEVICE="sim:absent")
    _, methods, availability = listing.output(hardware=0).decode().splitlines()
    assert methods.strip() in ("[RSA, EC]", "[RSA]")  # OpenSSL 3.0 does not list EC
    assert availability.strip() == "[ available ]"


def test_only_the_entry_points_are_exported():
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", ENGINE], text=True)
    assert {line.split()[-1] for line in symbols.splitlines()} == {"bind_engine", "v_check"}


def test_the_example_configuration_loads_it(openssl):
    key = openssl.file(openssl.configured("openssl", *KEYGEN).output(hardware=1))
    assert openssl.software("pkey", "-in", key, "-check", "-noout") == b"Key is valid\n"


def test_the_example_configuration_fails_without_it(openssl):
    outcome = openssl.configured("env", f"OPENSSL_ENGINES={openssl.folder}", "openssl", *KEYGEN)
    outcome.assert_refused("fpgaecc.so")


def test_it_loads_by_path(openssl):
    command = ("env", "-u", "OPENSSL_ENGINES", "openssl", *KEYGEN, "-engine", ENGINE)
    assert b"PRIVATE KEY" in openssl.run(*command).output(hardware=1)


def test_the_configuration_and_the_option_together(openssl):
    outcome = openssl.configured("openssl", *KEYGEN, "-engine", "fpgaecc")
    assert b"PRIVATE KEY" in outcome.output(hardware=1)


def test_unloading_and_loading_again(openssl, lifecycle):
    outcome = openssl.run(lifecycle, "reload")
    outcome.output(hardware=3)
    assert len(outcome.processes) == 1


def test_a_configuration_that_asks_for_dh_gets_it_in_software(openssl):
    text = EXAMPLE_CONFIG.read_text().replace("= RSA,EC", "= RSA,EC,DH")
    variables = {"OPENSSL_CONF": openssl.file(text.encode())}
    openssl.run("openssl", *KEYGEN, **variables).output(hardware=1)
    dh = ("genpkey", "-algorithm", "DHX", "-pkeyopt", "group:dh_1024_160")
    assert b"PRIVATE KEY" in openssl.run("openssl", *dh, **variables).output(hardware=0)


def test_threads_share_the_device(openssl, lifecycle):
    openssl.run(lifecycle, "threads").output(hardware=8 * 3)


def test_children_and_grandchildren_use_the_device(openssl, lifecycle):
    outcome = openssl.run(lifecycle, "forks")
    outcome.output(hardware=7)
    assert [process["hardware"] for process in outcome.processes] == [1, 1, 2, 3]


def test_fork_and_exit_while_a_thread_is_in_the_device(openssl, lifecycle):
    outcome = openssl.run(lifecycle, "busy")
    *children, parent = outcome.processes
    assert (outcome.status, outcome.total("fallback")) == (0, 0), outcome
    assert [child["hardware"] for child in children] == [1, 1, 1]
    assert parent["hardware"] >= 3


def test_a_device_that_appears_later_is_used(openssl, lifecycle):
    openssl.run(lifecycle, "late-device").output(hardware=1, fallback=1)
