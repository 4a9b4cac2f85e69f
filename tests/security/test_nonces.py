# SPDX-License-Identifier: MIT
"""The nonces of the engine and the provider. The library's are in tests/lib/test_secrets.py."""

import collections
import subprocess
from pathlib import Path

import pytest

from lib.rig import run_program
from model.reference import named_curve
from support.paths import BUILD, ROOT


@pytest.fixture(scope="module")
def nonces(tmp_path_factory):
    program = tmp_path_factory.mktemp("nonces") / "nonces"
    libraries = [BUILD / "lib" / name for name in ("libfpgaecc-offload.a", "libfpgaecc.a")]
    command = ["cc", f"-I{ROOT / 'lib/include'}", Path(__file__).with_name("nonces.c"), *libraries]
    subprocess.run([*command, "-lcrypto", "-pthread", "-ldl", "-lmd", "-o", program], check=True)
    return lambda *arguments: run_program(program, *arguments)


# The orders are 2/3 of a power of two, longer than one hash, and just above a power of two.
@pytest.mark.parametrize("name", ["brainpoolP256r1", "secp521r1", "sect163k1"])
def test_nonces_are_uniform(nonces, name):
    n, count = named_curve(name).n, 8000
    drawn = [int(word, 16) for word in nonces(name, count, 1, "digest", "good")]
    assert len(set(drawn)) == count
    assert 0 < min(drawn) < max(drawn) < n
    # With 15 degrees of freedom, chance passes 90 once in 10^12 runs.
    for bin_of in (lambda k: 16 * k // n, lambda k: k % 16):
        bins = collections.Counter(map(bin_of, drawn))
        assert sum((bins[index] - count / 16) ** 2 for index in range(16)) < 90 * count / 16


def test_a_stuck_generator_gives_each_key_and_digest_its_own_nonce(nonces):
    pairs = [(1, "a"), (1, "b"), (2, "a"), (1, "a")]
    drawn = [int(*nonces("secp521r1", 1, *pair, "stuck"), 16) for pair in pairs]
    assert len(set(drawn)) == 3
    assert drawn[0] == drawn[-1]


def test_a_failing_generator_is_an_error(nonces):
    assert nonces("prime256v1", 1, 1, "a", "failing") == ["FPGAECC_ERR_RANDOM"]
