# SPDX-License-Identifier: MIT
"""Handshakes between a side that offloads and a stock one."""

import itertools

import pytest

from openssl_engine.harness import OpenSSL
from openssl_engine.installations import INSTALLATIONS
from openssl_provider.tls import handshake, identity

DHE_SUITE = "DHE-RSA-AES128-GCM-SHA256"
GROUPS = ["P-256", "P-384", "X25519", "ffdhe2048"]
# How s_client reports each.
REPORTS = {
    "P-256": "ECDH, prime256v1",
    "P-384": "ECDH, secp384r1",
    "X25519": "X25519",
    "ffdhe2048": "DH, 2048 bits",
}
# TLS 1.2 has no suite that joins ECDSA to finite-field DH.
CASES = [
    case
    for case in itertools.product(["1.2", "1.3"], ["rsa", "ecdsa"], GROUPS)
    if case != ("1.2", "ecdsa", "ffdhe2048")
]


def with_dhe(openssl):
    """Some builds of libssl leave out TLS 1.2's DHE suites. Another OpenSSL then stands in."""
    for installation in [openssl.installation, *INSTALLATIONS]:
        has_module = openssl.module == "provider" or installation.version < (4, 0)
        if has_module and DHE_SUITE in installation.ciphers:
            return OpenSSL(openssl.folder, installation, openssl.module)
    pytest.fail(f"no installed OpenSSL has both the {openssl.module} and {DHE_SUITE}")


def check(openssl, version, kind, group, side="s_server", extra=()):
    protocol = "-tls" + version.replace(".", "_")
    if (version, group) == ("1.2", "ffdhe2048"):
        openssl = with_dhe(openssl)
        options = ("-genparam", "-algorithm", "DH", "-pkeyopt", f"group:{group}")
        server = ("-dhparam", openssl.file(openssl.software("genpkey", *options)))
        client = ("-cipher", DHE_SUITE)
    else:
        # A TLS 1.2 client must also list the curve of the certificate.
        listed = group if version == "1.3" or group == "P-256" else f"{group}:P-256"
        server, client = ("-groups", listed), ("-groups", listed)
    server, client = (protocol, *server, *extra), (protocol, *client, *extra)
    outcomes = handshake(
        openssl, identity(openssl, kind), server, client, (side,), FPGAECC_STRICT=1
    )

    report = outcomes["s_client"].stderr
    assert f"TLSv{version}" in report and (REPORTS[group] in report or group in report), report
    exchange = 0 if openssl.module == "engine" and group in ("X25519", "ffdhe2048") else 2
    assert outcomes[side].counts == (exchange + 1, 0)


@pytest.mark.parametrize(("version", "kind", "group"), CASES)
def test_a_server(module, version, kind, group):
    check(module, version, kind, group)


@pytest.mark.parametrize(
    ("version", "kind", "group"),
    [
        ("1.3", "ecdsa", "X25519"),
        ("1.3", "rsa", "ffdhe2048"),
        ("1.2", "rsa", "P-256"),
        ("1.2", "rsa", "ffdhe2048"),
    ],
)
def test_a_client(module, version, kind, group):
    check(module, version, kind, group, side="s_client")


@pytest.mark.parametrize(("kind", "group"), [("ecdsa", "P-256"), ("rsa", "X25519")])
def test_an_asynchronous_server(module, kind, group):
    check(module, "1.3", kind, group, extra=("-async",))


def test_the_default_groups_are_offloaded(provider):
    """From OpenSSL 3.5 the default is X25519MLKEM768. This device has only the X25519 half."""
    outcomes = handshake(provider, identity(provider, "ecdsa"), (), (), FPGAECC_STRICT=1)
    hybrid = provider.installation.version >= (3, 5)
    assert ("X25519MLKEM768" if hybrid else "X25519") in outcomes["s_client"].stderr
    assert outcomes["s_server"].counts == (3, 0)


def test_no_group_is_lost(provider):
    """Both sides prefer the provider and have no device, so that large groups cost little."""
    groups = ["P-256", "P-384", "P-521", "X25519", "X448"]
    groups += [f"ffdhe{bits}" for bits in (2048, 3072, 4096, 6144, 8192)]
    if provider.installation.version >= (3, 5):
        listing = ("list", "-tls-groups", "-tls1_3")
        groups = provider.software(*listing).decode().strip().split(":")
        ours = provider.configured("openssl", *listing).output(hardware=0).decode()
        assert set(ours.strip().split(":")) == set(groups) > {"X25519MLKEM768"}

    server, both = identity(provider, "ecdsa"), ("s_server", "s_client")
    cases = [("-tls1_3", "-groups", group) for group in groups]
    cases.append(("-tls1_2", "-groups", "brainpoolP384r1:P-256"))
    for options in cases:
        outcomes = handshake(provider, server, options, options, both, FPGAECC_DEVICE="sim:absent")
        assert outcomes["s_server"].total("fallback") >= 1


def test_rsa_key_exchange(provider):
    options = ("-tls1_2", "-cipher", "AES128-GCM-SHA256")
    both = ("s_server", "s_client")
    outcomes = handshake(provider, identity(provider, "rsa"), options, options, both)
    assert (outcomes["s_server"].counts, outcomes["s_client"].counts) == ((1, 0), (1, 0))


def test_paused_connections_may_be_freed(module, program):
    server = identity(module, "ecdsa")
    connections = program(module.installation, "connections")
    outcome = module.configured(connections, server.key, server.certificate, FPGAECC_STRICT=1)
    assert (outcome.status, outcome.stdout) == (0, b"paused 10, freed 7, connected 3\n"), outcome
    # Each side of a finished handshake has three jobs. The clients of the rest made a key each.
    assert outcome.total("hardware") >= 3 * 6 + 7 and outcome.total("fallback") == 0
