# SPDX-License-Identifier: MIT
"""Random sequences of EVP calls give the same output with the provider as without, under ASan."""

import functools
import re
from pathlib import Path

import pytest

from openssl_engine.harness import OpenSSL
from openssl_engine.installations import INSTALLATIONS, SYSTEM, Installation
from security.builds import fixed_layout, sanitised
from support.marks import slow_unless
from support.paths import sim_library

SOURCES = sorted(Path(__file__).with_name("differential").glob("*.c"))
SANITISERS = "address,undefined"
STEPS = 150
MOST_SKIPPED = STEPS // 4

# Sixteen seeds go through every way of loading and of asking for the provider.
QUICK_SEEDS = [0, 5, 10, 15]
SEEDS = [slow_unless(seed in QUICK_SEEDS, seed) for seed in range(16)]


class SanitisedInstallation(Installation):
    @functools.cached_property
    def build(self) -> Path:
        if self.version[0] == SYSTEM.version[0]:
            return sanitised("address", SANITISERS)
        return sanitised(f"openssl-{self.name}", SANITISERS, "gcc", "fpgaecc-provider", self.prefix)


@pytest.fixture(scope="session")
def differential(tmp_path_factory):
    @functools.cache
    def compiled(installation):
        folder = tmp_path_factory.mktemp("differential")
        options = ("-g1", "-fsanitize=address", "-rdynamic", "-lcrypto")
        return installation.compile(SOURCES[0], folder, *SOURCES[1:], *options)

    return compiled


def leaks(stderr):
    return re.findall(r"leaked in \d+ allocation", stderr)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_program_cannot_tell_the_provider_from_software(provider, differential, seed):
    compare(provider.folder, provider.installation, differential, seed, "prime")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize(
    "installation", [i for i in INSTALLATIONS if i.version >= (3, 5)], ids=lambda i: i.name
)
def test_nor_can_it_with_mlkem(tmp_path, installation, differential, seed):
    compare(tmp_path, installation, differential, seed, "mlkem", ONLY_MLKEM=1)


@pytest.mark.parametrize(
    ("installation", "seed"),
    [
        slow_unless((each.version, seed) == ((3, 5), 13), each, seed, id=f"{each.name}-{seed}")
        for each in INSTALLATIONS
        for seed in (2, 7, 8, 13)
    ],
)
def test_nor_can_it_with_ed25519(tmp_path, installation, differential, seed):
    compare(tmp_path, installation, differential, seed, "prime", ONLY_ED25519=1)


def compare(folder, installation, differential, seed, config, **variables):
    sim_library(config)
    program, variables["FPGAECC_DEVICE"] = differential(installation), f"sim:{config}"
    openssl = OpenSSL(folder, SanitisedInstallation(installation.name, installation.prefix))
    skipped = []

    def run(mode):
        # Keys that are freed after OpenSSL's exit handler leak, with or without the provider.
        options = f"exitcode=99:log_path={openssl.folder / mode}:detect_leaks={seed % 2}"
        command = (*fixed_layout(), program, mode, seed, STEPS, *skipped)
        outcome = openssl.run(*command, ASAN_OPTIONS=options, **variables)
        findings = ""
        for log in openssl.folder.glob(f"{mode}.*"):
            findings += log.read_text()
            log.unlink()
        return outcome, outcome.stdout.decode(errors="replace").splitlines(), findings

    # Some sequences crash OpenSSL by itself.
    while (plain := run("plain"))[1][-1] != "the end":
        skipped.append(re.findall(r"^step (\d+)", "\n".join(plain[1]), re.MULTILINE)[-1])
        assert len(skipped) <= MOST_SKIPPED, plain[2]
    ours, lines, findings = run("provider")

    for number, (expected, got) in enumerate(zip(plain[1], [*lines, findings], strict=False)):
        assert got == expected, "\n".join(plain[1][max(number - 20, 0) : number])
    assert "AddressSanitizer:" not in findings.partition("SUMMARY")[0], findings
    assert "fpgaecc.so" not in findings or leaks(findings) == leaks(plain[2]), findings
    assert ours.status == plain[0].status and "runtime error" not in ours.stderr, ours.stderr
    assert ours.total("hardware") >= 10
