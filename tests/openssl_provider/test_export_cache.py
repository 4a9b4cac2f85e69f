# SPDX-License-Identifier: MIT
"""A key that has been used and then changed. OpenSSL would go on with its old copy of one."""

import pytest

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
    refusal = "OpenSSL would use a copy from before the key was changed"
    assert run((SOFTWARE, OURS, SOFTWARE), jobs=0) == [expected[0], *[refusal, "equal: 1 1"] * 3]
