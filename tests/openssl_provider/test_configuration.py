# SPDX-License-Identifier: MIT
"""The shipped configuration files: they extend the system's, and a mistake in them refuses."""

import pytest

from openssl_engine.installations import SYSTEM
from openssl_provider.test_loading import KEYGEN, with_setting

POLICY = """
openssl_conf = {first}
[{first}]
ssl_conf = ssl
providers = providers
[providers]
default = on
base = on
[on]
activate = 1
[ssl]
system_default = tls
[tls]
CipherString = AES128-SHA
Ciphersuites = TLS_AES_256_GCM_SHA384
[req]
distinguished_name = name
prompt = no
[name]
CN = from the system
"""


@pytest.mark.parametrize("first", ["openssl_init", "default_conf"])
def test_the_systems_policy_and_sections_stay(module, first):
    system = {"FPGAECC_SYSTEM_CONF": module.file(POLICY.format(first=first).encode())}

    def run(*command, jobs=0):
        return module.configured("openssl", *command, **system).output(jobs)

    key = module.file(run(*KEYGEN[1:], jobs=1))
    assert b"from the system" in run("req", "-new", "-key", key, "-text", jobs=1)
    assert b"Base Provider" in run("list", "-providers")
    assert run("ciphers") == b"TLS_AES_256_GCM_SHA384:AES128-SHA\n"


def test_the_systems_own_choice_of_providers_stands(provider):
    policy = b"[openssl_init]\nalg_section = own\n[own]\ndefault_properties = provider=default\n"
    provider.configured(*KEYGEN, FPGAECC_SYSTEM_CONF=provider.file(policy)).output(hardware=0)


def test_a_system_without_a_file_needs_none(module):
    module.configured(*KEYGEN, FPGAECC_SYSTEM_CONF=module.path()).output(hardware=1)


@pytest.mark.parametrize(
    ("variable", "key", "value", "reason"),
    [
        ("FPGAECC_OFFLOAD", "offload", "rsa,ecdhe", 'unknown operation "ecdhe"'),
        ("FPGAECC_DEVICE", "device", "sim:prime,,sim:prime", "expected 1 to 8 device names"),
        ("FPGAECC_DEVICE", "device", ",".join(["sim:prime"] * 9), "expected 1 to 8 device names"),
    ],
    ids=["operation", "empty-device", "nine-devices"],
)
def test_a_malformed_value_refuses_every_operation(module, variable, key, value, reason):
    module.configured(*KEYGEN, **{variable: value}).assert_refused(reason)
    module.run(*KEYGEN, **with_setting(module, key, value)).assert_refused(reason)


def test_a_setting_can_be_appended_to_the_file(module):
    config = module.file(module.config.read_bytes() + b"strict = 1\n")
    outcome = module.run(*KEYGEN, OPENSSL_CONF=config, FPGAECC_DEVICE="sim:absent")
    outcome.assert_refused("forbids falling back")


def with_line(module, line):
    text = module.config.read_text().replace("# strict = 1", line)
    return {"OPENSSL_CONF": module.file(text.encode())}


@pytest.mark.parametrize("key", ["stict", "mask", "MASK", "devices"])
def test_a_misspelt_key_refuses_even_what_is_left_to_software(module, key):
    outcome = module.run(*KEYGEN, FPGAECC_OFFLOAD="none", **with_line(module, f"{key} = 1"))
    outcome.assert_refused(f'unknown setting "{key}"')
    assert outcome.counts == (0, 0)


@pytest.mark.parametrize("module", [(SYSTEM, "engine")], indirect=True)
def test_an_engine_whose_algorithms_are_misspelt_refuses_them(module):
    text = module.config.read_text().replace("default_algorithms", "default_algorithm")
    outcome = module.run(*KEYGEN, OPENSSL_CONF=module.file(text.encode()))
    outcome.assert_refused('unknown setting "default_algorithm"')


def test_the_list_of_providers_shows_the_mistake(provider):
    listing = ("openssl", "list", "-providers", "-verbose")
    text = provider.run(*listing, **with_line(provider, "stict = 1")).output(hardware=0)
    assert b'status: inactive\n    build info: unknown setting "stict"' in text
