# SPDX-License-Identifier: MIT
"""Loading the provider, its objects' lives, and the settings that it shares with the engine."""

import re
import subprocess

import pytest

from openssl_engine.installations import INSTALLATIONS
from support.paths import BUILD

KEYGEN = ("openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "group:secp112r1")
VALGRIND = ("valgrind", "--quiet", "--error-exitcode=99", "--leak-check=full")


def test_only_the_entry_point_is_exported():
    module = BUILD / "lib/ossl-modules/fpgaecc.so"
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", module], text=True)
    assert [line.split()[-1] for line in symbols.splitlines()] == ["OSSL_provider_init"]


def test_it_needs_no_symbol_that_openssl_3_0_0_lacks():
    table = subprocess.check_output(["objdump", "-T", BUILD / "lib/ossl-modules/fpgaecc.so"])
    assert set(re.findall(rb"OPENSSL_\d[\d.]*", table)) == {b"OPENSSL_3.0.0"}


def test_it_loads_by_name_and_needs_no_device_for_that(provider):
    listing = ("list", "-providers", "-key-managers", "-provider", "fpgaecc")
    text = provider.run("openssl", *listing, FPGAECC_DEVICE="sim:absent").output(hardware=0)
    mlkem_sets = 3 if provider.installation.version >= (3, 5) else 0
    assert b"status: active" in text and text.count(b"@ fpgaecc") == 7 + mlkem_sets


@pytest.mark.parametrize("order", [("fpgaecc", "default"), ("default", "fpgaecc")], ids="-".join)
def test_options_instead_of_the_file(provider, order):
    options = ("-provider", order[0], "-provider", order[1], "-propquery", "?provider=fpgaecc")
    assert b"PRIVATE KEY" in provider.run(*KEYGEN[:2], *options, *KEYGEN[2:]).output(hardware=1)


def test_without_the_default_provider_it_says_what_is_missing(provider):
    outcome = provider.run(*KEYGEN[:2], "-provider", "fpgaecc", *KEYGEN[2:])
    outcome.assert_refused("load the default provider")


def test_contexts_behave_as_the_default_providers(provider, program):
    calls = (program(provider.installation, "evp_calls"), "contexts")
    ours = provider.configured(*calls, FPGAECC_STRICT=1)
    assert ours.status == 0 and ours.total("hardware") > 30, ours
    assert ours.stdout.decode() == provider.run(*calls).output(hardware=0).decode()
    assert ours.stdout.endswith(b"EVP_PKEY_public_check(ctx): no\n")


def test_the_provider_can_be_unloaded(provider, program):
    provider.run(program(provider.installation, "evp_calls"), "load-and-unload").output(hardware=4)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["contexts", "load-and-unload"])
def test_no_memory_is_lost_or_misused(provider, program, scenario):
    calls = (program(provider.installation, "evp_calls"), scenario)
    config = {"OPENSSL_CONF": provider.config} if scenario == "contexts" else {}
    outcome = provider.run(*VALGRIND, *calls, FPGAECC_DEVICE="sim:absent", **config)
    assert outcome.status == 0 and outcome.total("fallback") > 0, outcome.stderr


@pytest.mark.slow
@pytest.mark.parametrize("installation", INSTALLATIONS[1:], ids=lambda each: each.name)
def test_the_engine_is_built_only_where_openssl_has_engines(installation):
    folder = installation.build_against_own_headers() / "lib"
    assert (folder / "ossl-modules/fpgaecc.so").exists()
    assert (folder / "engines-3/fpgaecc.so").exists() == (installation.version < (4, 0))


def with_setting(module, name, value):
    """The example configuration file, with one of its commented settings turned on."""
    text, count = re.subn(f"(?m)^# {name} = .*$", f"{name} = {value}", module.config.read_text())
    assert count == 1
    return {"OPENSSL_CONF": module.file(text.encode())}


def test_the_file_names_the_device_unless_the_environment_does(module):
    config = with_setting(module, "device", "sim:absent")
    module.run(*KEYGEN, **config).output(hardware=1)
    outcome = module.run("env", "-u", "FPGAECC_DEVICE", *KEYGEN, **config)
    assert outcome.counts == (0, 1) and "fpgaecc: sim:absent: " in outcome.stderr


def test_the_file_can_be_strict(module):
    config = with_setting(module, "strict", 1) | {"FPGAECC_DEVICE": "sim:absent"}
    module.run(*KEYGEN, **config).assert_refused("forbids falling back")
    module.run(*KEYGEN, FPGAECC_STRICT=0, **config).output(hardware=0, fallback=1)


def test_the_file_chooses_the_operations_unless_the_environment_does(module):
    config = with_setting(module, "offload", "rsa, ecdh")
    module.run(*KEYGEN, FPGAECC_STRICT=1, **config).output(hardware=0)
    module.run(*KEYGEN, FPGAECC_OFFLOAD="ec", **config).output(hardware=1)


def test_each_operation_can_be_chosen_alone_or_left_out(system_module):
    openssl = system_module

    def key(algorithm, *options):
        return openssl.file(openssl.software("genpkey", "-algorithm", algorithm, *options))

    def verify(private):
        signature = openssl.file(openssl.software("dgst", "-sign", private, private))
        return "dgst", "-prverify", private, "-signature", signature, private

    rsa, ec = key("RSA", "-pkeyopt", "bits:512"), key("EC", "-pkeyopt", "group:secp112r1")
    peer = openssl.file(openssl.software("pkey", "-in", ec, "-pubout"))
    commands = {
        "rsa-private": ("dgst", "-sign", rsa, rsa),
        "rsa-public": verify(rsa),
        "ecdsa-sign": ("dgst", "-sign", ec, ec),
        "ecdsa-verify": verify(ec),
        "ecdh": ("pkeyutl", "-derive", "-inkey", ec, "-peerkey", peer),
        "ec-keygen": KEYGEN[1:],
    }
    if openssl.module == "provider":
        commands["dh"] = ("genpkey", "-algorithm", "DHX", "-pkeyopt", "group:dh_1024_160")
        commands["x25519"] = ("genpkey", "-algorithm", "X25519")
        commands["ed25519"] = ("genpkey", "-algorithm", "ED25519")
    for name, command in commands.items():
        for choice, jobs in [(name, 1), (f"-{name}", 0)]:
            variables = {"FPGAECC_OFFLOAD": choice, "FPGAECC_STRICT": 1}
            openssl.configured("openssl", *command, **variables).output(hardware=jobs)
