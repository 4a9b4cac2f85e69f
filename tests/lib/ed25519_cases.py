# SPDX-License-Identifier: MIT
"""Signatures on which implementations of Ed25519 disagree, and OpenSSL's verdict on them."""

import ctypes
import itertools
import random
from collections.abc import Iterator
from ctypes import c_char_p, c_size_t, c_void_p

from model.ed25519 import expand, hashed, point_string, public_key, sign, string
from model.edwards import B, L, P, decode, encode, mul, neg, small_order_points

Case = tuple[bytes, bytes, bytes]
"""The public key, the message and the signature."""

NID_ED25519 = 1087


def openssl_accepts(public: bytes, message: bytes, signature: bytes) -> bool:
    crypto = ctypes.CDLL("libcrypto.so.3")
    crypto.EVP_PKEY_new_raw_public_key.restype = crypto.EVP_MD_CTX_new.restype = c_void_p
    key = c_void_p(crypto.EVP_PKEY_new_raw_public_key(NID_ED25519, None, public, c_size_t(32)))
    context = c_void_p(crypto.EVP_MD_CTX_new())
    assert crypto.EVP_DigestVerifyInit(context, None, None, None, key) == 1
    strings = (item for s in (signature, message) for item in (c_char_p(s), c_size_t(len(s))))
    verdict = crypto.EVP_DigestVerify(context, *strings)
    crypto.EVP_MD_CTX_free(context)
    crypto.EVP_PKEY_free(key)
    return verdict == 1


def _encodings(point: tuple[int, int]) -> list[int]:
    """The canonical one, then any with y + p, or with a sign on x = 0."""
    x, y = point
    signs = [x & 1] if x else [0, 1]
    return [v | sign << 255 for v in (y, y + P) if v < 2**255 for sign in signs]


def _search(public: bytes, r: bytes, remainder: int) -> tuple[bytes, int]:
    """A message whose challenge has this remainder modulo 8, and the challenge."""
    messages = (b"%d" % n for n in itertools.count())
    return next((m, k) for m in messages if (k := hashed(r + public + m)) % 8 == remainder)


def cases() -> Iterator[tuple[str, Case]]:
    rng, torsion = random.Random(8032), small_order_points()
    private, message = rng.randbytes(32), b"message"
    public, good, (a, _) = public_key(private), sign(private, message), expand(private)
    s, nonce = int.from_bytes(good[32:], "little"), rng.randrange(L)

    for value in (s, s + L, s + 8 * L, s | 1 << 255, 0, L - 1, L, 2**256 - 1):
        yield "S", (public, message, good[:32] + string(value))
    for value in (0, 2**256 - 1, 2, int.from_bytes(good[:32], "little") ^ 1 << 255):
        yield "R", (public, message, string(value) + good[32:])
    for y in range(2, 19):  # about half of them are on the curve
        yield "unreduced key" if decode(y) else "no point", (string(y + P), message, good)

    # S B - k A = R holds for every message whose challenge is a multiple of A's order.
    for encoding in (e for point in torsion for e in _encodings(point)):
        key, r = string(encoding), point_string(mul(nonce, B))
        for remainder in (0, 1):
            yield "small key", (key, _search(key, r, remainder)[0], r + string(nonce))

    # A key with a part of order 8. R = -k T is right, but only in its canonical encoding.
    mixed = point_string(mul(a, B, torsion[1]))
    for n, point in enumerate(torsion):
        for r in map(string, _encodings(neg(point))):
            found, k = _search(mixed, r, n)
            yield "small R", (mixed, found, r + string(k * a % L))

    # A verifier that multiplies by the cofactor accepts all of these.
    for key, n in itertools.product((public, mixed), (0, 3, 4)):
        r = string(encode(mul(nonce, B, neg(torsion[n]))))
        for remainder in (n, n + 1):
            found, k = _search(key, r, remainder)
            yield "mixed", (key, found, r + string((nonce + k * a) % L))
