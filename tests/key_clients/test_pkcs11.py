# SPDX-License-Identifier: MIT
"""The PKCS#11 module on the simulator. test_board.py has its real clients."""

import subprocess
from pathlib import Path

from openssl_engine.harness import OpenSSL
from openssl_engine.installations import SYSTEM
from support.paths import BUILD

MODULE = BUILD / "lib/pkcs11/fpgaecc-pkcs11.so"


def test_the_standards_rules_hold(tmp_path, stored):
    openssl = OpenSSL(tmp_path)
    (tmp_path / "replacement").write_bytes((tmp_path / "stored/P-521").read_bytes())
    program = SYSTEM.compile(Path(__file__).with_name("pkcs11_calls.c"), tmp_path)
    expected = openssl.software("dgst", "-sha256", "-sign", "rsa.der", openssl.file(bytes(32)))
    assert openssl.run(program, MODULE, **stored, FPGAECC_OFFLOAD="rssa").status == 0
    # Three RSA signatures, an ECDH, seven ECDSA signatures, and the stand-in's Ed25519 key.
    assert openssl.run(program, MODULE, **stored).output(hardware=12) == expected * 2


def test_it_exports_only_its_entry_point():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", "-j", MODULE], text=True)
    assert listing.split() == ["C_GetFunctionList"]
