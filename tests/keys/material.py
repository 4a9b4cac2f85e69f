# SPDX-License-Identifier: MIT
"""Seeded private keys, as numbers and as the files that OpenSSL makes of them."""

import dataclasses
import functools
import random
import struct
import subprocess

from model.reference import RsaKey, named_curve, rsa_key

PASSPHRASE = "correct horse "
P256, K163 = named_curve("P-256"), named_curve("K-163")
SCALAR = random.Random(1).randrange(K163.n)
SEED = random.Random(2).randbytes(32)
CURVE_IDS = {"P-256": "2a8648ce3d030107", "K-163": "2b81040001"}


def openssl(arguments: str, data: bytes = b"", cwd=None) -> bytes:
    command = ["openssl", *arguments.split()]
    command = [word.replace("PASSPHRASE", f"pass:{PASSPHRASE}") for word in command]
    return subprocess.run(command, input=data, capture_output=True, check=True, cwd=cwd).stdout


def octets(number: int, length: int = 0) -> bytes:
    return number.to_bytes(length or (number.bit_length() + 7) // 8)


def der(tag: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    length = octets(len(body), 1) if len(body) < 128 else octets(len(body))
    return bytes([tag] if len(body) < 128 else [tag, 128 + len(length)]) + length + body


def integer(number: int) -> bytes:
    return der(2, octets(number, number.bit_length() // 8 + 1))


@functools.cache
def rsa(bits: int = 2048) -> RsaKey:
    return rsa_key(random.Random(bits), bits - bits // 2, bits // 2)


def rsa_der(key: RsaKey) -> bytes:
    return der(0x30, *map(integer, (0, *dataclasses.astuple(key))))


def point(curve, scalar: int) -> bytes:
    return b"".join(octets(xy, (curve.field_bits + 7) // 8) for xy in curve.mul(scalar, curve.g))


def ec_der(curve, public: bytes = b"") -> bytes:
    """SEC 1, in which the public key is optional."""
    parts = [integer(1), der(4, octets(SCALAR, len(octets(curve.n))))]
    parts += [der(0xA0, der(6, bytes.fromhex(CURVE_IDS[curve.name])))]
    return der(0x30, *parts, der(0xA1, der(3, b"\0\4", public)) if public else b"")


def pem(key: bytes) -> bytes:
    return openssl("pkey -inform DER", key)


@functools.cache
def pems() -> dict[str, bytes]:
    return {
        "rsa.pem": pem(rsa_der(rsa())),
        "ec.pem": pem(ec_der(P256, point(P256, SCALAR))),
        "binary.pem": pem(ec_der(K163, point(K163, SCALAR))),
        "ed.pem": pem(bytes.fromhex("302e020100300506032b657004220420") + SEED),
    }


def certificate(folder, key: str = "ec.pem") -> bytes:
    (folder / key).write_bytes(pems()[key])
    return openssl(f"req -x509 -subj /CN=test -key {key}", cwd=folder)


def payload(kind: int, uses: int, *parts: bytes, curve: str = "") -> bytes:
    """A struct fpgaecc_ioc_key, for `keyctl padd`."""
    lengths = [*map(len, parts), *[0] * 8][:8]
    return struct.pack("=HH28s8H", kind, uses, curve.encode(), *lengths) + b"".join(parts)


def rsa_payload(key: RsaKey, uses: int = 3) -> bytes:
    return payload(1, uses, *map(octets, dataclasses.astuple(key)))
