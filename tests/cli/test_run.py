# SPDX-License-Identifier: MIT
"""`fpgaecc run`."""

import functools
import shutil

import pytest

from lib.tool import TOOL
from openssl_engine.harness import OpenSSL
from support.paths import BUILD, sim_library

KEYGEN = ("openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "group:P-256")


@pytest.fixture
def shell(tmp_path):
    """Runs a command in an environment without OPENSSL_CONF, unless it is given one."""
    sim_library("prime")
    openssl = OpenSSL(tmp_path)

    def run(*command, **variables):
        unset = () if "OPENSSL_CONF" in variables else ("env", "-u", "OPENSSL_CONF")
        return openssl.run(*unset, *command, **variables)

    return run


def test_the_command_is_offloaded(shell):
    assert b"PRIVATE KEY" in shell(TOOL, "run", "--", *KEYGEN).output(hardware=1)
    assert b"PRIVATE KEY" in shell(*KEYGEN).output(hardware=0)


@pytest.mark.parametrize("words", ["-d sim:prime run", "run --device=sim:prime --", "-dsim RUN"])
def test_the_device_is_passed_on(shell, words):
    shell(TOOL, *words.split(), *KEYGEN, FPGAECC_DEVICE="sim:none").output(hardware=1)


def test_run_can_be_nested(shell):
    shell(TOOL, "run", TOOL, "run", *KEYGEN).output(hardware=1)


@pytest.mark.parametrize("separator", [["--"], []])
def test_arguments_reach_the_command_untouched(shell, separator):
    arguments = [" a ", "", "--help", "-d", "--", "$HOME", "\r"]
    printed = shell(TOOL, "run", *separator, "printf", "[%s]", *arguments).output(hardware=0)
    assert printed.decode() == "".join(f"[{argument}]" for argument in arguments)


@pytest.mark.parametrize(
    "command",
    [["sh", "-c", "exit 7"], ["sh", "-c", "kill $$"], ["absent"], ["/"], ["--frobnicate", "true"]],
)
def test_the_exit_status_is_that_of_env(shell, command):
    assert shell(TOOL, "run", *command).status == shell("env", *command).status != 0


def test_a_command_is_needed(shell):
    outcome = shell(TOOL, "run", "--")
    assert (outcome.status, "needs a command" in outcome.stderr) == (125, True)


def test_a_tool_in_a_build_tree_takes_that_trees_file(shell, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "openssl-provider.cnf").symlink_to(BUILD / "openssl-provider.cnf")
    tool = shutil.copy(TOOL, tmp_path / "bin")
    printed = shell(tool, "run", "printenv", "OPENSSL_CONF").output(hardware=0)
    assert printed.decode() == f"{tmp_path}/openssl-provider.cnf\n"


POLICY = """openssl_conf = {0}
[{0}]
ssl_conf = ssl
[ssl]
system_default = tls
[tls]
CipherString = AES128-SHA
Ciphersuites =
"""


@pytest.mark.parametrize("options", [[], ["--engine"]])
@pytest.mark.parametrize("section", ["openssl_init", "default_conf"])
def test_the_users_own_policy_stays_in_force(shell, tmp_path, options, section):
    (tmp_path / "own policy.cnf").write_text(POLICY.format(section))
    run = functools.partial(shell, TOOL, "run", *options, OPENSSL_CONF="own policy.cnf")
    assert run("openssl", "ciphers").output(hardware=0) == b"AES128-SHA\n"
    assert run(TOOL, "run", "openssl", "ciphers").output(hardware=0) == b"AES128-SHA\n"
    assert b"signed with P-256 on the device" in run(TOOL, "doctor", "-d", "sim:prime").stdout


def test_an_empty_variable_still_means_no_policy(shell):
    printed = shell(TOOL, "run", "printenv", "FPGAECC_SYSTEM_CONF", OPENSSL_CONF="")
    assert printed.output(hardware=0) == b"/dev/null\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (POLICY.format("mine"), "neither openssl_init nor default_conf"),
        ("[open", "has an error"),
        ("\ufeff[a]", "byte-order mark"),
        (f".include {BUILD}/openssl-engine.cnf", "loads the engine: pass --engine"),
    ],
)
def test_a_file_that_cannot_be_extended_is_named(shell, tmp_path, text, message):
    (tmp_path / "own.cnf").write_text(f"{text}\n")
    outcome = shell(TOOL, "run", "true", OPENSSL_CONF="own.cnf")
    assert (outcome.status, "own.cnf" in outcome.stderr, message in outcome.stderr) == (
        125,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("module", "old", "new"),
    [
        ("provider", "activate", "activte"),
        ("provider", "/fpgaecc.so", "/absent.so"),
        ("provider", "?provider=fpgaecc,?fpgaecc.offload=yes", "provider=default"),
        ("engine", "RSA,EC", "RSA,ECC"),
    ],
)
def test_a_file_that_would_leave_the_command_in_software_is_refused(
    shell, tmp_path, module, old, new
):
    (tmp_path / "own.cnf").write_text(
        (BUILD / f"openssl-{module}.cnf").read_text().replace(old, new)
    )
    options = ["--engine"] if module == "engine" else []
    outcome = shell(TOOL, "run", *options, "true", OPENSSL_CONF="own.cnf")
    assert (outcome.status, f"does not use the {module}" in outcome.stderr) == (125, True)


def test_a_missing_policy_is_named(shell):
    outcome = shell(TOOL, "run", "true", FPGAECC_SYSTEM_CONF="absent.cnf")
    assert (outcome.status, "cannot read absent.cnf" in outcome.stderr) == (125, True)


def test_the_engine_can_be_chosen(shell):
    printed = shell(TOOL, "run", "--engine", TOOL, "doctor", "-d", "sim:prime").stdout
    assert b"openssl-engine.cnf loads, with the engine" in printed
