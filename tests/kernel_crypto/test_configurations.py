# SPDX-License-Identifier: MIT
"""What depends on the bitstream: the binary curves that it has, and the priorities."""

from errno import EKEYREJECTED

import pytest

from kernel_crypto import curve_cases
from kernel_crypto.curve_cases import coordinates, ecdh_secret
from kernel_crypto.guest import GENERIC_PRIORITY, KERNEL, Guest, names, our_algorithms
from model.reference import named_curve
from openssl_engine.der import padded
from support import nist

pytestmark = pytest.mark.slow

JOBS_PER_CURVE = 5


def start(folder):
    guest = Guest(folder)
    guest.section("load", "skip_self_tests Y; /sbin/modprobe crypto_compare; board-load")
    guest.section("registered", "cat /proc/crypto")
    return guest


def binary_algorithms(proc_crypto):
    return {name for name in our_algorithms(proc_crypto) if "-nist-k" in name or "-nist-b" in name}


def nist_steps(name, encoding):
    """Nothing but the two opens, unless FPGAECC_VECTORS is set."""
    curve = named_curve(name)
    agree, verify = curve_cases.open_ecdh(curve), curve_cases.open_ecdsa(curve, encoding)
    for case in nist.select("KAS_ECC_CDH_PrimitiveTest.txt", (name,)):
        label, peer = f"line {case.line}", coordinates(curve, case["QCAVSx"], case["QCAVSy"])
        agree.call(label, "secret", ecdh_secret(padded(case["dIUT"], curve.n)), value=0)
        agree.good(label, "generate", b"", coordinates(curve, case["QIUTx"], case["QIUTy"]))
        agree.good(label, "agree", peer, coordinates(curve, case["ZIUT"]))
    for case in nist.select("SigVer.rsp", (name,)):
        label = f"line {case.line}"
        signature = curve_cases.encode(encoding, curve, case["R"], case["S"])
        verify.call(label, "public", b"\4" + coordinates(curve, case["Qx"], case["Qy"]), value=0)
        verify.verify(label, signature, case.digest(), value=0 if case.passes else -EKEYREJECTED)
    agree += verify
    return agree


@pytest.mark.parametrize(
    ("config", "kernel", "encoding"),
    [
        ("hpecc-233", "7.3-arm64", "p1363"),
        ("hpecc-283", "6.1-armhf", "akcipher"),
        ("hpecc-409", "6.12-arm64", "akcipher"),
        ("hpecc-571", "7.3-arm64", "x962"),
        ("hpecc-571", "6.1-armhf", "akcipher"),
        ("hpecc-571", "6.12-debug-arm64", "akcipher"),
        ("llecc-163", "6.12-arm64", "akcipher"),
        ("lfsr-163", "6.12-arm64", "akcipher"),
    ],
)
def test_binary_curves_give_right_answers_and_a_wrong_one_fails_the_probe(
    config, kernel, encoding, tmp_path
):
    curves = [f"{kind}-{config.partition('-')[2]}" for kind in "KB"]
    comparisons = {}
    for name in curves:
        comparisons[f"ecdh-{name}"] = curve_cases.ecdh(name, thorough=True)
        comparisons[f"ecdsa-{name}"] = curve_cases.ecdsa(name, encoding, thorough=True)
        comparisons[f"nist-{name}"] = nist_steps(name, encoding)
    # The module's own tests are the last jobs of a probe. Spoil the first, and then only the last.
    spoilt = {f"{curves[0]} public key": 2 * JOBS_PER_CURVE, f"{curves[1]} signature": 1}

    guest = start(tmp_path)
    for name, steps in comparisons.items():
        guest.compare(name, steps)
    guest.section("probe", "count_probe_jobs; unbind")
    for name, jobs in spoilt.items():
        guest.section(name, f"board-fault -a $((probe - {jobs})) corrupt; bind || echo refused")
        guest.section("mended", "board-fault none")
    sections = guest.run(KERNEL[kernel], config=config)

    offered = binary_algorithms(sections["registered"])
    assert offered == names("ecdh", curves) | names("ecdsa", curves)
    for name, steps in comparisons.items():
        steps.check(sections[name])
    for name in spoilt:
        assert "refused" in sections[name]
        assert f"known-answer test failed: {name}" in sections[f"log of {name}"]


def test_slow_configuration_ranks_below_software(tmp_path):
    guest = start(tmp_path)
    guest.section("chosen", "/sbin/rmmod fpgaecc; /sbin/modprobe fpgaecc priority=123")
    guest.section("registered again", "cat /proc/crypto")
    guest.section("masked", "/sbin/rmmod fpgaecc; /sbin/modprobe fpgaecc masked=1")
    guest.section("registered for masking", "cat /proc/crypto")
    sections = guest.run(KERNEL["6.1-arm64"], config="csa")

    found = our_algorithms(sections["registered"])
    assert {"rsa", "ecdh-nist-p256"} <= set(found)
    assert not binary_algorithms(sections["registered"])
    assert max(int(entry["priority"]) for entry in found.values()) < GENERIC_PRIORITY
    assert {e["priority"] for e in our_algorithms(sections["registered again"]).values()} == {"123"}
    masked = our_algorithms(sections["registered for masking"])
    assert min(int(entry["priority"]) for entry in masked.values()) > GENERIC_PRIORITY
