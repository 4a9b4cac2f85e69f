# SPDX-License-Identifier: MIT
"""The setting `masked`, in the engine and the provider, as the device's bus sees it."""

from pathlib import Path

import pytest

from model.reference import random_prime, rsa_key
from openssl_engine import der, simulators
from openssl_provider.test_loading import KEYGEN, with_setting
from spec import layout
from spec.layout import Opcode
from support import recording

FORBIDDEN = "FPGAECC_MASKED forbids using a private key unmasked"


@pytest.fixture(scope="module")
def recorder(tmp_path_factory):
    return simulators.wrapped(recording.SOURCE, tmp_path_factory.mktemp("recorder"), "pynq-z2")


@pytest.fixture(scope="module")
def cannot_mask(tmp_path_factory):
    """A device whose engine does not declare the flag."""
    fault = simulators.faulty(tmp_path_factory.mktemp("faulty"))
    flags = layout.ENGINE_BASE + layout.EngineReg.FLAGS
    return fault(flags, simulators.ALL_ONES ^ 1 << layout.Flag.MASKED, 0)


@pytest.fixture
def masked(system_module, recorder):
    """Runs a command plain and masked, and checks the jobs. Gives the masked run's output."""

    def run(opcode, *command):
        outcomes, jobs = [], []
        for setting in (0, 1):
            log = system_module.path()
            variables = {"FPGAECC_MASKED": setting, "RECORD": log, **recorder}
            outcomes.append(system_module.configured("openssl", *command, **variables))
            jobs.append(recording.parse(log.read_text()))
        assert not any(job.masked or any(job.random) for job in jobs[0])
        assert all(job.masked == job.has_secret for job in jobs[1])
        secret = [job for job in jobs[1] if job.masked]
        assert {job.opcode for job in secret} == {opcode}
        recording.assert_fresh(secret)
        assert outcomes[1].total("cycles") > outcomes[0].total("cycles")
        return outcomes[1].output(hardware=len(jobs[0]))

    return run


def check_agreement(openssl, masked, opcode, *generate):
    """Returns the key that was generated."""
    key = openssl.file(masked(opcode, "genpkey", *generate))
    assert openssl.software("pkey", "-in", key, "-check", "-noout") == b"Key is valid\n"
    other = openssl.file(openssl.software("genpkey", *generate))
    peer = openssl.file(openssl.software("pkey", "-in", other, "-pubout"))
    derive = ("pkeyutl", "-derive", "-inkey", key, "-peerkey", peer)
    assert masked(opcode, *derive) == openssl.software(*derive)
    return key


@pytest.mark.parametrize(
    ("curve", "multiply", "sign"),
    [
        ("secp112r2", Opcode.POINT_MUL, Opcode.ECDSA_SIGN),
        ("sect163k1", Opcode.BINARY_POINT_MUL, Opcode.BINARY_ECDSA_SIGN),
    ],
)
def test_curves(system_module, masked, curve, multiply, sign):
    openssl = system_module
    key = check_agreement(
        openssl, masked, multiply, "-algorithm", "EC", "-pkeyopt", f"group:{curve}"
    )
    signature = openssl.file(masked(sign, "dgst", "-sign", key, key))
    verify = ("dgst", "-prverify", key, "-signature", signature, key)
    assert openssl.software(*verify) == b"Verified OK\n"
    openssl.configured("openssl", *verify, FPGAECC_MASKED=1, FPGAECC_DEVICE="sim:absent").output(
        0, 1
    )


def test_rsa(system_module, masked, rng):
    key = system_module.file(der.rsa_private_key(rsa_key(rng, 256, 256)))
    sign = ("dgst", "-sign", key, key)
    assert masked(Opcode.RSA_CRT, *sign) == system_module.software(*sign)


@pytest.mark.parametrize("setting", [0, 1])
def test_rsa_is_one_checked_job_whose_input_masking_blinds(system_module, rng, setting):
    """A factor from the device would be a second job, unchecked. The engine always blinds."""
    openssl, key = system_module, rsa_key(rng, 256, 256)
    ciphertext = rng.randrange(key.n)
    files = ("-inkey", openssl.file(der.rsa_private_key(key)))
    files += ("-in", openssl.file(der.padded(ciphertext, key.n)))
    command = ("pkeyutl", "-decrypt", *files, "-pkeyopt", "rsa_padding_mode:none")
    echo = simulators.wrapped(Path(__file__).with_name("echoing_sim.c"), openssl.folder)
    outcome = openssl.configured("openssl", *command, FPGAECC_MASKED=setting, **echo)
    assert int.from_bytes(outcome.output(hardware=1)) == pow(ciphertext, key.d, key.n)
    blinded = f"{ciphertext & 0xFFFFFFFF:08x}" not in outcome.stderr.split()
    assert blinded == (setting == 1 or openssl.module == "engine")


@pytest.mark.parametrize("system_module", ["provider"], indirect=True)
def test_dh(system_module, masked, rng):
    p, x, y = random_prime(rng, 512), rng.getrandbits(100), rng.getrandbits(500)
    key = system_module.file(der.dh_private_key(p, 2, x))
    peer = system_module.file(der.dh_public_key(p, 2, y))
    secret = masked(Opcode.MOD_EXP, "pkeyutl", "-derive", "-inkey", key, "-peerkey", peer)
    assert int.from_bytes(secret, "big") == pow(y, x, p)


@pytest.mark.parametrize("system_module", ["provider"], indirect=True)
def test_x25519(system_module, masked):
    check_agreement(system_module, masked, Opcode.X25519, "-algorithm", "X25519")


def test_the_file_can_ask_for_it_and_no_key_then_goes_to_software(module):
    config = with_setting(module, "masked", "yes") | {"FPGAECC_DEVICE": "sim:absent"}
    module.run(*KEYGEN, **config).assert_refused(FORBIDDEN)
    module.run(*KEYGEN, FPGAECC_MASKED=0, **config).output(hardware=0, fallback=1)
    module.run(*KEYGEN, FPGAECC_OFFLOAD="rsa", **config).output(hardware=0)


def test_a_device_that_cannot_mask_gets_no_key(system_module, cannot_mask):
    system_module.configured(*KEYGEN, **cannot_mask).output(hardware=1)
    outcome = system_module.configured(*KEYGEN, FPGAECC_MASKED=1, **cannot_mask)
    outcome.assert_refused(FORBIDDEN)
    assert "FPGAECC_ERR_FLAGS" in outcome.stderr and outcome.counts == (0, 0)


@pytest.mark.parametrize("system_module", ["provider"], indirect=True)
def test_what_is_never_offloaded_is_refused(system_module, rng):
    key = system_module.file(der.rsa_private_key(rsa_key(rng, 256, 256)))
    sign = ("dgst", "-sign", key, "-sigopt", "rsa_padding_mode:x931", key)
    system_module.configured("openssl", *sign, FPGAECC_MASKED=1).assert_refused(FORBIDDEN)


@pytest.mark.parametrize("ciphertext", [b"", b"\xff" * 64], ids=["empty", "too-large"])
def test_bad_input_does_not_take_a_key_to_software(provider, rng, ciphertext):
    key = provider.file(der.rsa_private_key(rsa_key(rng, 256, 256)))
    decrypt = ("pkeyutl", "-decrypt", "-inkey", key, "-in", provider.file(ciphertext))
    provider.configured("openssl", *decrypt, FPGAECC_MASKED=1).assert_refused(FORBIDDEN)
