# SPDX-License-Identifier: MIT
"""Stored keys on the host, with stand_in.c in place of the driver."""

import random
import subprocess
from pathlib import Path

import pytest

from model.reference import named_curve, rsa_key
from openssl_engine import der
from support.paths import BUILD, ROOT

RSA, EC, ED25519 = 1, 2, 3
SIGN, DECRYPT, DERIVE = 1, 2, 4


@pytest.fixture(scope="session")
def stand_in(tmp_path_factory):
    library = tmp_path_factory.mktemp("stand-in") / "stand_in.so"
    source = Path(__file__).with_name("stand_in.c")
    options = ["-shared", "-fPIC", "-Wall", "-Werror", f"-I{ROOT}/lib/include", f"-L{BUILD}/lib"]
    options += [f"-Wl,-rpath,{BUILD}/lib"]
    subprocess.run(["cc", *options, source, "-o", library, "-lfpgaecc"], check=True)
    return library


def ec_key(openssl_name, name):
    curve, d = named_curve(openssl_name), 0xC0FFEE << 200
    parts = [der.padded(d, curve.n), der.point(curve, curve.mul(d, curve.g)), name.encode() + b"\0"]
    return EC, SIGN | DERIVE, parts, der.ec_private_key(curve, d)


@pytest.fixture(scope="session")
def key_files():
    """By name: the type, the uses, the stand-in's parts, and the key as an ordinary DER file."""
    rsa = rsa_key(random.Random(1), 512, 512)
    numbers = (rsa.n, rsa.e, rsa.p, rsa.q, rsa.dp, rsa.dq, rsa.qinv)
    secret = bytes(range(32))
    edwards = der.sequence(
        0, der.sequence(der.tagged(6, b"\x2b\x65\x70")), der.octets(der.octets(secret))
    )
    public = subprocess.check_output(
        ["openssl", "pkey", "-pubout", "-outform", "DER"], input=edwards
    )
    return {
        "ed": (ED25519, SIGN, [secret, public[-32:]], edwards),
        "rsa": (RSA, SIGN | DECRYPT, [der.padded(n, n) for n in numbers], der.rsa_private_key(rsa)),
        "ec": ec_key("prime256v1", "P-256"),
        "P-521": ec_key("secp521r1", "P-521"),
        "brainpoolP256r1": ec_key("brainpoolP256r1", "brainpoolP256r1"),
    }


@pytest.fixture
def stored(tmp_path, key_files, stand_in):
    """Stores each key, writes it as NAME.der too, and gives the variables that programs need."""
    (tmp_path / "stored").mkdir()
    for name, (kind, uses, parts, ordinary) in key_files.items():
        body = b"".join(len(part).to_bytes(2) + part for part in parts)
        (tmp_path / "stored" / name).write_bytes(bytes([kind, uses]) + body)
        (tmp_path / f"{name}.der").write_bytes(ordinary)
    return {"LD_PRELOAD": stand_in}
