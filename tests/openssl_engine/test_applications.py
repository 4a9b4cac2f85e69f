# SPDX-License-Identifier: MIT
"""Whole uses of the engine: `openssl speed` and certificates. TLS is in openssl_provider/."""

import re

import pytest

from model.reference import named_curve, rsa_key
from openssl_engine import der
from support.paths import sim_library

EC_KEY = ("-newkey", "ec", "-pkeyopt", "group:P-256")
RSA_KEY = ("-newkey", "rsa:2048")


@pytest.mark.parametrize("algorithm", ["rsa1024", "ecdsap160", "ecdhp160"])
def test_speed_times_the_device(openssl, algorithm):
    outcome = openssl.engine("speed", "-elapsed", "-mr", "-seconds", 1, algorithm, FPGAECC_STRICT=1)
    timed = [int(count) for count in re.findall(r"^\+R\d+:(\d+):", outcome.stderr, re.MULTILINE)]
    assert (outcome.status, outcome.total("fallback")) == (0, 0), outcome
    assert ":error:" not in outcome.stderr
    assert len(timed) >= (1 if "dh" in algorithm else 2)
    # It also tries each operation before it starts the clock.
    assert outcome.total("hardware") > sum(timed)


def test_speed_in_several_processes(openssl):
    outcome = openssl.engine("speed", "-elapsed", "-seconds", 1, "-multi", 2, "ecdhp160")
    assert (outcome.status, outcome.total("fallback")) == (0, 0), outcome
    assert sum(process["hardware"] > 0 for process in outcome.processes) == 2


def self_signed(openssl, new_key):
    key, certificate = openssl.path(), openssl.path()
    files = ("-keyout", key, "-out", certificate)
    return ("req", "-x509", *new_key, "-noenc", "-subj", "/CN=test", *files), key, certificate


# An EC key is the device's work too.
@pytest.mark.parametrize(("new_key", "jobs"), [(EC_KEY, 2), (RSA_KEY, 1)], ids=["ec", "rsa"])
def test_req_makes_a_certificate(openssl, new_key, jobs):
    command, _, certificate = self_signed(openssl, new_key)
    openssl.engine(*command, FPGAECC_STRICT=1).output(jobs)
    verify = ("verify", "-check_ss_sig", "-CAfile", certificate, certificate)
    assert openssl.software(*verify).endswith(b": OK\n")
    assert openssl.engine(*verify).output(hardware=1).endswith(b": OK\n")


def test_req_signs_with_an_encrypted_key_from_a_file(openssl):
    options = ("-pkeyopt", "group:P-256", "-aes128", "-pass", "pass:secret")
    key = openssl.file(openssl.software("genpkey", "-algorithm", "EC", *options))
    outcome = openssl.engine("req", "-new", "-key", key, "-passin", "pass:secret", "-subj", "/CN=a")
    request = openssl.file(outcome.output(hardware=1))
    checked = openssl.run("openssl", "req", "-in", request, "-verify", "-noout")
    assert "verify OK" in checked.stderr + checked.stdout.decode()


def test_genpkey_from_a_parameter_file(openssl):
    options = ("-genparam", "-algorithm", "EC", "-pkeyopt", "group:secp128r1")
    parameters = openssl.file(openssl.software("genpkey", *options))
    # With -paramfile, OpenSSL refuses the -engine option.
    command = ("openssl", "genpkey", "-paramfile", parameters)
    key = openssl.file(openssl.configured(*command).output(1))
    assert openssl.software("pkey", "-in", key, "-check", "-noout") == b"Key is valid\n"


@pytest.mark.slow
@pytest.mark.parametrize("config", ["cios", "csa"])
def test_the_other_multipliers(openssl, rng, config):
    sim_library(config)
    variables = {"FPGAECC_DEVICE": f"sim:{config}", "FPGAECC_STRICT": 1}
    curve, message = named_curve("P-256"), openssl.file(b"message")
    d, peer = rng.randrange(1, curve.n), curve.mul(rng.randrange(1, curve.n), curve.g)
    ec = openssl.file(der.ec_private_key(curve, d))
    rsa = openssl.file(der.rsa_private_key(rsa_key(rng, 512, 512)))

    derive = ("-derive", "-inkey", ec, "-peerkey", openssl.file(der.ec_public_key(curve, peer)))
    secret = openssl.engine("pkeyutl", *derive, **variables).output(hardware=1)
    assert secret == der.padded(curve.mul(d, peer)[0], curve.p)
    for key in (ec, rsa):
        signature = openssl.engine("dgst", "-sign", key, message, **variables).output(hardware=1)
        verify = ("dgst", "-prverify", key, "-signature", openssl.file(signature), message)
        assert openssl.software(*verify) == b"Verified OK\n"
        assert openssl.engine(*verify, **variables).output(hardware=1) == b"Verified OK\n"
