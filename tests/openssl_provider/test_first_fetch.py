# SPDX-License-Identifier: MIT
"""Threads that race for an algorithm's first use all get this provider's."""

import pytest

# The last line names a provider without activating it, for which OpenSSL takes a write lock.
BETWEEN = "default = fpgaecc_default_provider\ne = fpgaecc_default_provider\nbase = idle\n"
BY_HAND = "load:default load:e load:fpgaecc prefer"


@pytest.mark.parametrize(
    ("steps", "default_file"),
    [
        ("config", "ours"),
        ("file:{ours}", "ours"),
        ("file:{ours} digest", "other"),
        ("own-context file:{ours}", "other"),
        ("config load:null digest", "ours"),
        (f"own-context {BY_HAND}", "other"),
        (BY_HAND, "other"),
    ],
)
def test_a_thread_that_asks_at_the_worst_moment(provider, program, steps, default_file):
    text = provider.config.read_text().replace("default = fpgaecc_default_provider\n", BETWEEN)
    files = {
        "ours": provider.file(f"{text}\n[idle]\n".encode()),
        "other": provider.file(b"openssl_conf = a\n[a]\nproviders = b\n[b]\nnull = c\n[c]\n"),
    }
    command = (program(provider.installation, "first_fetch"), *steps.format(**files).split())
    outcome = provider.run("timeout", "60", *command, OPENSSL_CONF=files[default_file])
    assert outcome.output(hardware=0).split() == [b"fpgaecc"] * 10
