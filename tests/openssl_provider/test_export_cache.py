# SPDX-License-Identifier: MIT
"""A key that has been used and then changed. OpenSSL would go on with its old copy of one."""

import pytest

from openssl_engine.installations import INSTALLATIONS

REFUSAL = "OpenSSL would use a copy from before the key was changed"
OURS, SOFTWARE = "?provider=fpgaecc", "provider=default"
KINDS = {
    "EC": ("EC", "-pkeyopt", "group:secp112r1"),
    "DH": ("DHX", "-pkeyopt", "group:dh_1024_160"),
    "X25519": ("X25519",),
}


@pytest.fixture(params=KINDS)
def agreements(request, provider, program):
    """Gives a function that runs the program, and the lines that software prints."""
    generate = ("genpkey", "-algorithm", *KINDS[request.param])
    keys = [provider.file(provider.software(*generate)) for _ in range(3)]
    command = program(provider.installation, "changed_keys")
    expected = provider.run(command, "", "", "", *keys).output(hardware=0).decode().splitlines()
    assert expected[0] == expected[3] != expected[1] == expected[5]

    def run(queries, jobs, preferred=True):
        text = provider.config.read_text()
        config = text if preferred else text.replace("default_properties", "# default_properties")
        outcome = provider.run(
            command, *queries, *keys, OPENSSL_CONF=provider.file(config.encode())
        )
        return outcome.output(jobs).decode().splitlines()

    return run, expected


def test_keys_from_files(agreements):
    run, expected = agreements
    assert run(("", "", ""), jobs=4) == expected


def test_a_peer_that_the_program_keeps_in_software(agreements):
    run, expected = agreements
    assert run(("", SOFTWARE, ""), jobs=4) == expected


def test_a_provider_that_is_asked_for_in_one_call(agreements):
    run, expected = agreements
    assert run(("", "", OURS), jobs=4, preferred=False) == expected


def test_a_provider_that_is_loaded_and_never_asked_for(agreements):
    run, expected = agreements
    assert run(("", "", ""), jobs=0, preferred=False) == expected


def test_software_is_never_left_with_an_old_copy_of_our_key(agreements):
    run, expected = agreements
    assert run((SOFTWARE, OURS, SOFTWARE), jobs=0) == [expected[0], *[REFUSAL, "equal: 1 1"] * 3]


@pytest.mark.parametrize(("scenario", "jobs"), [("unused-copy", 3), ("unused-object", 2)])
def test_a_copy_that_is_freed_unused_changes_no_other_key(provider, program, scenario, jobs):
    command = (program(provider.installation, "key_lives"), scenario)
    assert provider.configured(*command).output(jobs) == provider.run(*command).output(0)


def test_a_changed_key_never_verifies_with_its_old_value(provider, program):
    outcome = provider.configured(program(provider.installation, "key_lives"), "changed-verifier")
    assert outcome.output(hardware=1).decode() == f"old signature: -1 {REFUSAL}\n"


@pytest.mark.parametrize(
    "provider",
    [each for each in INSTALLATIONS if each.version >= (3, 2)],
    ids=lambda each: each.name,
    indirect=True,
)
def test_hpke_never_authenticates_a_changed_sender_by_its_old_value(provider, program):
    outcome = provider.configured(program(provider.installation, "key_lives"), "changed-sender")
    lines = outcome.output(hardware=0).decode().splitlines()
    assert lines == ["start: 1 ", *[f"start: 0 {REFUSAL}"] * 2]
