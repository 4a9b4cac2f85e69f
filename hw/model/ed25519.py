# SPDX-License-Identifier: MIT
"""RFC 8032's signatures on Python integers: what the host's half of Ed25519 is compared with."""

import hashlib

from .edwards import B, L, Point, encode, mul


def string(number: int) -> bytes:
    return number.to_bytes(32, "little")


def point_string(point: Point) -> bytes:
    return string(encode(point))


def hashed(data: bytes, context: bytes = b"", prehashed: bool = False) -> int:
    """SHA-512 modulo the order, with the prefix of Ed25519ctx or Ed25519ph if there is one."""
    if context or prehashed:
        data = b"SigEd25519 no Ed25519 collisions%c%c%b%b" % (
            prehashed,
            len(context),
            context,
            data,
        )
    return int.from_bytes(hashlib.sha512(data).digest(), "little") % L


def expand(private: bytes) -> tuple[int, bytes]:
    """The secret scalar, and the prefix from which nonces are made."""
    digest = hashlib.sha512(private).digest()
    return int.from_bytes(digest[:32], "little") & (2**254 - 8) | 2**254, digest[32:]


def public_key(private: bytes) -> bytes:
    return point_string(mul(expand(private)[0], B))


def sign(private: bytes, message: bytes, context: bytes = b"", prehashed: bool = False) -> bytes:
    """With `prehashed`, the message is its SHA-512 digest already."""
    scalar, prefix = expand(private)
    nonce = hashed(prefix + message, context, prehashed)
    r = point_string(mul(nonce, B))
    challenge = hashed(r + public_key(private) + message, context, prehashed)
    return r + string((nonce + challenge * scalar) % L)
