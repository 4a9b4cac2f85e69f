# SPDX-License-Identifier: MIT
"""DER for keys and signatures with chosen values, wrong ones included."""

import subprocess

from model.reference import Curve, Point, RsaKey

EC_PUBLIC_KEY = bytes.fromhex("06072a8648ce3d0201")
PRIME_FIELD = bytes.fromhex("06072a8648ce3d0101")
DH_KEY_AGREEMENT = bytes.fromhex("06092a864886f70d010301")


def byte_length(value: int) -> int:
    return (value.bit_length() + 7) // 8


def padded(value: int, modulus: int) -> bytes:
    return value.to_bytes(byte_length(modulus), "big")


def tagged(tag: int, body: bytes) -> bytes:
    if len(body) < 0x80:
        return bytes([tag, len(body)]) + body
    length = padded(len(body), len(body))
    return bytes([tag, 0x80 | len(length)]) + length + body


def sequence(*members: int | bytes) -> bytes:
    return tagged(0x30, b"".join(integer(m) if isinstance(m, int) else m for m in members))


def integer(value: int) -> bytes:
    return tagged(0x02, value.to_bytes(value.bit_length() // 8 + 1, "big"))


def octets(body: bytes) -> bytes:
    return tagged(0x04, body)


def bits(body: bytes) -> bytes:
    return tagged(0x03, b"\0" + body)


def split(data: bytes) -> list[bytes]:
    """The bodies of the values that follow one another in `data`."""
    bodies = []
    while data:
        length, start = data[1], 2
        if length & 0x80:
            start += length & 0x7F
            length = int.from_bytes(data[2:start], "big")
        bodies.append(data[start : start + length])
        data = data[start + length :]
    return bodies


def members(data: bytes) -> list[bytes]:
    """The bodies of a SEQUENCE's members."""
    (body,) = split(data)
    return split(body)


def integers(data: bytes) -> list[int]:
    return [int.from_bytes(body, "big") for body in members(data)]


def point(curve: Curve, value: Point, compressed: bool = False) -> bytes:
    x, y = value
    if compressed:
        return bytes([2 + y % 2]) + padded(x, curve.p)
    return b"\4" + padded(x, curve.p) + padded(y, curve.p)


def curve_parameters(curve: Curve, explicit: bool) -> bytes:
    if not explicit:
        command = ["openssl", "ecparam", "-name", curve.name, "-outform", "DER"]
        return subprocess.check_output(command)
    coefficients = sequence(octets(padded(curve.a, curve.p)), octets(padded(curve.b, curve.p)))
    base = octets(point(curve, curve.g))
    return sequence(1, sequence(PRIME_FIELD, curve.p), coefficients, base, curve.n, curve.h)


def ec_private_key(curve: Curve, d: int, explicit: bool = False) -> bytes:
    """SEC 1's form, without the optional public key."""
    return sequence(1, octets(padded(d, curve.n)), tagged(0xA0, curve_parameters(curve, explicit)))


def ec_public_key(
    curve: Curve, value: Point, explicit: bool = False, compressed: bool = False
) -> bytes:
    algorithm = sequence(EC_PUBLIC_KEY, curve_parameters(curve, explicit))
    return sequence(algorithm, bits(point(curve, value, compressed)))


def rsa_private_key(key: RsaKey) -> bytes:
    return sequence(0, key.n, key.e, key.d, key.p, key.q, key.dp, key.dq, key.qinv)


def dh_private_key(p: int, g: int, x: int) -> bytes:
    return sequence(0, sequence(DH_KEY_AGREEMENT, sequence(p, g)), octets(integer(x)))


def dh_public_key(p: int, g: int, y: int) -> bytes:
    return sequence(sequence(DH_KEY_AGREEMENT, sequence(p, g)), bits(integer(y)))


def ed25519_private_key(private: bytes) -> bytes:
    """RFC 8410's PrivateKeyInfo."""
    return bytes.fromhex("302e020100300506032b657004220420") + private
