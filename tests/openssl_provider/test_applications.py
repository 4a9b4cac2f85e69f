# SPDX-License-Identifier: MIT
"""Which of OpenSSL's ways to sign and verify come to the provider."""

import pytest

from openssl_provider.tls import identity


@pytest.mark.parametrize("kind", ["rsa", "ecdsa"])
def test_ordinary_commands_do_not_go_round_it(provider, kind):
    """Without a device, strict mode refuses whatever comes to the provider and nothing else."""
    signer, message = identity(provider, kind), provider.file(b"message")
    key, certificate = signer.key, signer.certificate
    raw = ("pkeyutl", "-rawin", "-digest", "sha256", "-inkey", key, "-in", message)
    cms = ("cms", "-sign", "-in", message, "-signer", certificate, "-inkey", key)
    for command in [
        ("verify", "-check_ss_sig", "-CAfile", certificate, certificate),
        (*raw, "-sign"),
        (*raw, "-verify", "-sigfile", provider.file(provider.software(*raw, "-sign"))),
        # OpenSSL 3.0.2's `cms` reports success whatever became of the signature.
        ("smime", *cms[1:], "-outform", "DER"),
        ("cms", "-verify", "-noverify", "-in", provider.file(provider.software(*cms))),
    ]:
        outcome = provider.configured(
            "openssl", *command, FPGAECC_DEVICE="sim:absent", FPGAECC_STRICT=1
        )
        assert outcome.status != 0 and "forbids falling back" in outcome.stderr, command


def test_combined_names_such_as_rsa_sha256_are_offloaded(provider, program):
    calls = (program(provider.installation, "evp_calls"), "combined-names")
    # One EC key is generated, and each of the two signatures is verified.
    jobs = 5 if provider.installation.version >= (3, 4) else 0
    provider.configured(*calls, FPGAECC_STRICT=1).output(hardware=jobs)
