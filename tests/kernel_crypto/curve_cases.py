# SPDX-License-Identifier: MIT
"""ECDH, ECDSA and X25519 requests."""

import functools
import random
import struct
from errno import EBADMSG, EINVAL, EKEYREJECTED

from kernel_crypto.steps import DEVICE, FILL, IN_PLACE, SOFTWARE, Steps
from model.reference import X25519_P, BinaryCurve, named_curve, x25519
from openssl_engine.der import integer, padded, sequence, tagged

SECRET_TYPE_ECDH = 2
RAW_SIGNATURE_HALF = 72
DRAWN_PEER_KEY = 0xC0FFEE
X25519_KEY = random.Random("curve25519").randbytes(32)


def kernel_name(kind, curve_name):
    return f"{kind}-nist-{curve_name.replace('-', '').lower()}"


def is_binary(curve):
    return isinstance(curve, BinaryCurve)


def coordinates(curve, *values):
    return b"".join(value.to_bytes((curve.field_bits + 7) // 8, "big") for value in values)


def ecdh_secret(key):
    """As crypto_ecdh_encode_key() packs it."""
    return struct.pack("<HHH", SECRET_TYPE_ECDH, 6 + len(key), len(key)) + key


def shared_secret(curve, d, point):
    return coordinates(curve, curve.mul(curve.h * d, point)[0])


def bad_points(curve):
    x, y = curve.g
    points = {"off the curve": (x, y ^ 1), "all zeros": (0, 0)}
    if is_binary(curve):
        points |= {"x of degree m": (x ^ curve.p, y), "order 2": curve.lift_x(0)}
        if curve.h == 4:
            points["order 4"] = curve.lift_x(1)
    else:
        points["x = p"] = (curve.p, y)
    return {name: coordinates(curve, *point) for name, point in points.items()}


def open_ecdh(curve):
    return Steps().open("kpp", kernel_name("ecdh", curve.name), generic=not is_binary(curve))


@functools.cache
def ecdh(name, thorough):
    curve, rng = named_curve(name), random.Random(name)
    d, peer = rng.randrange(2, curve.n - 2), curve.mul(rng.getrandbits(32), curve.g)
    secret, point = ecdh_secret(padded(d, curve.n)), coordinates(curve, *peer)
    public, shared = coordinates(curve, *curve.mul(d, curve.g)), shared_secret(curve, d, peer)
    size = len(shared)
    refused = {"value": -EINVAL, "output": size * FILL}

    steps = open_ecdh(curve)
    steps.call("valid", "secret", secret, value=0)
    steps.call("", "size", value=2 * size)
    steps.good("bytes apart", "generate", b"", public, piece=1)
    steps.good("in pieces", "agree", point, shared, piece=size - 1)
    for label, bad in bad_points(curve).items():
        steps.call(label, "agree", bad, size, **refused)
    steps.call("short point", "agree", point[:-1], size, **refused)
    steps.call("long point", "agree", point + b"\0", size, **refused)
    steps.call("list shorter than src_len", "agree", point[1:], size, src_len=2 * size, **refused)
    if not thorough:
        return steps

    steps.good("short destination", "generate", b"", public[: size + 3])
    steps.call("long destination", "agree", point, size + 5, value=0, output=shared + 5 * FILL)
    steps.call("in place", "agree", point, size, room=IN_PLACE, output=shared + point[size:])
    steps.call("no destination", "agree", point, 0, value=0)
    cut = {"room": size - 1, "may_differ": True, "output": (size - 1) * FILL}
    steps.call("list shorter than dst_len", "agree", point, size, value=-EINVAL, **cut)
    if is_binary(curve):
        stray = coordinates(curve, *curve.add(peer, curve.lift_x(0)))
        steps.good("the cofactor cancels a part of order 2", "agree", stray, shared)
        for k in (1, curve.n - 1):
            steps.call("end of the range", "secret", ecdh_secret(padded(k, curve.n)), value=0)
            steps.good(
                "end of the range", "generate", b"", coordinates(curve, *curve.mul(k, curve.g))
            )

    length = len(padded(d, curve.n))
    bad_secrets = {
        "0": ecdh_secret(bytes(length)),
        "all ones": ecdh_secret(b"\xff" * length),
        "short": ecdh_secret(b"\1" * (length - 1)),
        "long": ecdh_secret(b"\0" + padded(d, curve.n)),
        "another type": b"\1" + secret[1:],
        "cut short": secret[:-1],
    }
    if is_binary(curve):
        bad_secrets["n"] = ecdh_secret(padded(curve.n, curve.n))
    for label, bad in bad_secrets.items():
        steps.call("valid", "secret", secret, value=0)
        steps.call(label, "secret", bad, value=-EINVAL)
        if is_binary(curve):
            steps.call(f"secret {label}", "agree", point, size, **refused)
    steps.call("replaced", "secret", ecdh_secret(padded(5, curve.n)), value=0)
    steps.good("replaced", "agree", point, shared_secret(curve, 5, peer))
    return steps


def ecdh_drawn(name):
    """Has two keys drawn. check_ecdh_drawn() judges the replies."""
    curve = named_curve(name)
    point = coordinates(curve, *curve.mul(DRAWN_PEER_KEY, curve.g))
    steps = open_ecdh(curve)
    for _ in range(2):
        steps.call("drawn", "secret", ecdh_secret(b""), value=0)
        steps.call("drawn", "generate", b"", len(point), may_differ=True, value=0, place=DEVICE)
    steps.call("drawn", "agree", point, len(point) // 2, may_differ=True, value=0, place=DEVICE)
    return steps


def check_ecdh_drawn(name, replies):
    curve = named_curve(name)
    first, second, shared = (reply.output for reply in replies if reply.output)
    public = divmod(int.from_bytes(second, "big"), 1 << 8 * len(shared))
    assert first != second
    assert curve.contains(public)
    assert shared == shared_secret(curve, DRAWN_PEER_KEY, public)


def encode(encoding, curve, r, s):
    if encoding == "raw":
        return b"".join(value.to_bytes(RAW_SIGNATURE_HALF, "little") for value in (r, s))
    return padded(r, curve.n) + padded(s, curve.n) if encoding == "p1363" else sequence(r, s)


def open_ecdsa(curve, encoding):
    """`encoding` is "akcipher" up to Linux 6.12, and then "raw" or a template's name."""
    kind = "akcipher" if encoding == "akcipher" else "sig"
    template = "{}" if encoding in ("akcipher", "raw") else f"{encoding}({{}})"
    return Steps().open(kind, kernel_name("ecdsa", curve.name), template, not is_binary(curve))


@functools.cache
def ecdsa(name, encoding, thorough):
    curve, rng = named_curve(name), random.Random(name)
    n, binary = curve.n, is_binary(curve)
    d, k = rng.randrange(1, n), rng.randrange(1, n)
    key = b"\4" + coordinates(curve, *curve.mul(d, curve.g))
    steps = open_ecdsa(curve, encoding)

    def valid(label, digest, **layout):
        r, s = curve.sign(d, k, curve.truncate(digest))
        steps.verify(label, encode(encoding, curve, r, s), digest, value=0, place=DEVICE, **layout)
        return r, s

    digest = rng.randbytes(64)
    steps.verify("no key", encode(encoding, curve, 1, 1), digest, value=-EINVAL)
    steps.call("valid", "public", key, value=0, place=DEVICE)
    steps.call("", "size", value=len(padded(n, n)) if encoding == "akcipher" else n.bit_length())
    r, s = valid("64-byte digest", digest, piece=3)
    signature = encode(encoding, curve, r, s)
    for label, pair in {"r = 0": (0, s), "s = 0": (r, 0), "r = n": (n, s), "s = n": (r, n)}.items():
        steps.verify(label, encode(encoding, curve, *pair), digest, value=-EBADMSG)
    if not thorough:
        return steps

    rejected = {"value": -EKEYREJECTED, "jobs": 2, "place": DEVICE if binary else SOFTWARE}
    steps.verify("wrong digest", signature, bytes([digest[0] ^ 1]) + digest[1:], **rejected)
    steps.verify("wrong s", encode(encoding, curve, r, s ^ 1), digest, **rejected)
    valid("short digest", rng.randbytes(20), piece=1)
    valid("digest above n", b"\xff" * 64)
    valid("digest of 0", bytes(32))
    at_infinity = curve.digest_for(-r * d % n)
    steps.verify("sum at infinity", signature, at_infinity, value=-EKEYREJECTED)
    steps.verify("no digest", signature, b"", value=-EINVAL if binary else None)

    def malformed(label, bad):
        """The generic decoder tolerates some of these. The module's own is strict."""
        strict = -EBADMSG if binary and encoding == "akcipher" else None
        steps.verify(label, bad, digest, value=strict)

    malformed("empty", b"")
    malformed("cut short", signature[:-1])
    malformed("trailing byte", signature + b"\0")
    if encoding in ("akcipher", "x962"):
        malformed("r + 256 n", sequence(r + 256 * n, s))
        malformed("padded r", sequence(tagged(2, b"\0\0" + padded(r, n)), s))
        malformed("negative r", sequence(tagged(2, b"\x80"), s))
        malformed("empty r", sequence(tagged(2, b""), s))
        malformed("one integer", sequence(r))
        malformed("three integers", sequence(r, s, 1))
        malformed("a set", b"\x31" + signature[1:])
        malformed("indefinite length", b"\x30\x80" + integer(r) + integer(s) + b"\0\0")

    bad_keys = {label: b"\4" + point for label, point in bad_points(curve).items()}
    bad_keys |= {"compressed": b"\2" + key[1:], "short": key[:-1], "empty": b""}
    if binary:
        bad_keys["order 2n"] = b"\4" + coordinates(curve, *curve.add(curve.g, curve.lift_x(0)))
    for label, bad in bad_keys.items():
        steps.call("valid", "public", key, value=0)
        steps.call(label, "public", bad, value=-EINVAL)
        steps.verify(f"key {label}", signature, digest, value=-EINVAL)
    steps.call("valid", "private", key)
    return steps


def curve25519():
    """Ends with a drawn key's public key, and its secret shared with X25519_KEY."""
    key, peer = X25519_KEY, random.Random("peer").randbytes(31) + b"\x42"
    shared = x25519(key, peer)

    def string(u):
        return u.to_bytes(32, "little")

    steps = Steps().open("kpp", "curve25519")
    steps.call("valid", "secret", key, value=0)
    steps.call("", "size", value=32)
    steps.good("bytes apart", "generate", b"", x25519(key, string(9)), piece=1)
    steps.good("in place", "agree", peer, shared, piece=7, room=IN_PLACE)
    steps.good("bit 255 set", "agree", peer[:-1] + b"\xc2", shared)
    steps.good("above p", "agree", string(X25519_P + 9), x25519(key, string(9)))
    order_8 = (
        325606250916557431795983626356110631294008115727848805560023387167927233504,
        39382357235489614581723060781553021112529911719440698176882885853963445705823,
    )
    for u in (0, 1, X25519_P - 1, X25519_P, X25519_P + 1, 2**255 + 1, *order_8):
        steps.good(f"small order {u % 1000}", "agree", string(u), bytes(32))
    steps.good("short destination", "agree", peer + b"\1", shared[:10])
    steps.call("long destination", "agree", peer, 40, value=0, output=shared + 8 * FILL)
    steps.call("short point", "agree", peer[1:], 32, value=-EINVAL)
    for label, bad in {"0": bytes(32), "short": key[1:], "long": key + b"\0"}.items():
        steps.call(label, "secret", bad, value=-EINVAL)
        steps.call(f"secret {label}", "agree", peer, 32, value=0)
    steps.call("drawn", "secret", b"", value=0)
    steps.call("drawn", "generate", b"", 32, may_differ=True, value=0, place=DEVICE)
    steps.call("drawn", "agree", x25519(key, string(9)), 32, may_differ=True, value=0, place=DEVICE)
    return steps
