# SPDX-License-Identifier: MIT
"""Where the provider keeps private keys, and what it leaves behind."""


def test_freed_memory_holds_no_private_key(provider, program):
    outcome = provider.configured(program(provider.installation, "key_lives"), "freed-memory")
    assert outcome.output(hardware=3) == b"RSA: 0\nDH: 0\n"


def test_a_private_key_is_in_the_secure_heap(provider, program):
    outcome = provider.configured(program(provider.installation, "key_lives"), "secure-heap")
    assert outcome.output(hardware=2) == b"a key takes 32 bytes\nand leaves 0\n"
