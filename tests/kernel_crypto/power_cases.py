# SPDX-License-Identifier: MIT
"""RSA and Diffie-Hellman requests. Small sizes carry most cases, to spare the simulator."""

import dataclasses
import functools
import random
import struct
from errno import EINVAL, EOVERFLOW

from kernel_crypto.steps import DEVICE, FILL, IN_PLACE, PRIVATE_VERBS, SOFTWARE, Steps
from model.reference import rsa_key
from openssl_engine.der import padded, rsa_private_key, sequence

SECRET_TYPE_DH = 1


def minimal(value):
    return padded(value, value)


def odd_number(rng, bits):
    return rng.getrandbits(bits) | 1 << (bits - 1) | 1


def power_layouts(steps, verb, n, exponent, rng):
    """Requests for x ** exponent % n, in every shape."""
    size = len(minimal(n))

    def result(x):
        return padded(pow(x, exponent, n), n)

    for piece in (0, 1, 7, size - 1):
        x = rng.randrange(n)
        steps.good(f"pieces of {piece}", verb, padded(x, n), result(x), piece=piece)
    for length in (1, 3, size - 1):
        short = odd_number(rng, 8 * length)
        steps.good(f"input of {length} bytes", verb, minimal(short), result(short))

    data, output = padded(x, n), result(x)
    steps.good("in place", verb, data, output, piece=5, room=IN_PLACE)
    steps.good("leading zeros", verb, bytes(9) + data, output, piece=4)
    steps.good("more zeros than a job holds", verb, bytes(1800) + data, output, piece=77)
    steps.good("list longer than src_len", verb, data + b"\1", output, src_len=size)
    steps.good("long destination", verb, data, bytes(13) + output, piece=6)
    steps.call(
        "list longer than dst_len", verb, data, size, room=size + 9, output=output + 9 * FILL
    )
    steps.call("short destination", verb, data, 8, value=-EOVERFLOW, output=8 * FILL)
    steps.call("no destination", verb, data, 0, value=-EOVERFLOW)
    steps.call("list shorter than dst_len", verb, data, size, room=size - 1, value=-EINVAL)

    bad = steps.refused if verb in PRIVATE_VERBS else functools.partial(steps.call, place=SOFTWARE)
    bad("list shorter than src_len", verb, data[1:], size, src_len=size)
    bad("empty input", verb, b"", size)
    bad("more than a job holds", verb, b"\1" + bytes(1200) + data, size)
    for name, x in {"0": 0, "1": 1, "n - 1": n - 1, "n": n, "n + 2": n + 2, "long": n << 8}.items():
        bad(f"input {name}", verb, minimal(x).rjust(size, b"\0"), size)


def rsa_round_trip(steps, name, key, rng, **decryption):
    m = rng.randrange(key.n)
    size = -(-key.n.bit_length() // 64) * 8
    plain, cipher = m.to_bytes(size, "big"), pow(m, key.e, key.n).to_bytes(size, "big")
    steps.call(name, "private", rsa_private_key(key), value=0)
    steps.call(name, "size", value=size)
    steps.good(name, "encrypt", plain, cipher)
    steps.good(name, "decrypt", cipher, plain, piece=33, **decryption)


@functools.cache
def rsa():
    rng = random.Random("rsa")
    key = rsa_key(rng, 256, 256)
    steps = Steps().open("akcipher", "rsa")
    for verb in ("encrypt", "decrypt"):
        steps.call("no key", verb, b"\2", 64, value=-EINVAL)

    rsa_round_trip(steps, "512 bits", key, rng)
    power_layouts(steps, "encrypt", key.n, key.e, rng)
    power_layouts(steps, "decrypt", key.n, key.d, rng)
    steps.good("small result", "decrypt", padded(pow(7, key.e, key.n), key.n), padded(7, key.n))

    rsa_round_trip(steps, "p longer than q", rsa_key(rng, 312, 200), rng)
    rsa_round_trip(steps, "q longer than p", rsa_key(rng, 200, 312), rng)
    rsa_round_trip(steps, "505 bits, e = 3", rsa_key(rng, 253, 252, 3), rng)
    rsa_round_trip(steps, "1024 bits", rsa_key(rng, 512, 512), rng)

    for name, wrong in {"dp": key.dp ^ 2, "qinv": key.qinv + (key.p << 8)}.items():
        der = rsa_private_key(dataclasses.replace(key, **{name: wrong}))
        steps.call(f"odd {name}", "private", der, value=0)
        steps.call(f"odd {name}", "decrypt", b"\7" * 63, 64, value=0, place=SOFTWARE)

    for bits in (1536, 3072, 4096):
        n, x = odd_number(rng, bits), rng.getrandbits(bits - 1)
        steps.call(f"{bits} bits", "public", sequence(n, 17), value=0)
        steps.good(f"{bits} bits", "encrypt", padded(x, n), padded(pow(x, 17, n), n), piece=100)
    steps.call("after a public key", "decrypt", b"\2", 512, value=-EINVAL)

    steps.call("e = 0", "public", sequence(key.n, 0))
    steps.call("e = 0", "encrypt", b"\5", 64)
    for name, (n, e) in {"even n": (key.n + 1, 3), "e longer than n": (key.n, key.n << 8)}.items():
        steps.call(name, "public", sequence(n, e))
        steps.call(name, "encrypt", b"\5", 64, place=SOFTWARE)

    bad_keys = {
        "768 bits": sequence(odd_number(rng, 768), 3),
        "8192 bits": sequence(odd_number(rng, 8192), 3),
        "cut short": sequence(key.n, key.e)[:-2],
        "empty": b"",
    }
    for name, der in bad_keys.items():
        steps.call("a good key", "private", rsa_private_key(key), value=0)
        steps.call(name, "public", der)
        steps.call(f"key {name}", "encrypt", b"\2", 64, value=-EINVAL)
        steps.call(f"key {name}", "decrypt", b"\2", 64, value=-EINVAL)
    return steps


def dh_secret(key, p, g):
    """As crypto_dh_encode_key() packs it since Linux 5.18."""
    body = struct.pack("<III", len(key), len(p), len(g)) + key + p + g
    return struct.pack("<HH", SECRET_TYPE_DH, 4 + len(body)) + body


@functools.cache
def dh():
    rng = random.Random("dh")
    p = odd_number(rng, 1536)
    steps = Steps().open("kpp", "dh")
    steps.call("no key", "generate", b"", 192, value=-EINVAL)

    def exchange(name, x, p, g, zeros=0, **where):
        size = -(-p.bit_length() // 64) * 8
        secret = dh_secret(bytes(zeros) + minimal(x), bytes(zeros) + minimal(p), minimal(g))
        steps.call(name, "secret", secret, value=0)
        steps.call(name, "size", value=size)
        steps.good(name, "generate", b"", pow(g, x, p).to_bytes(size, "big"), piece=9, **where)

    exchange("1536 bits", 0xB5, p, 2)
    power_layouts(steps, "agree", p, 0xB5, rng)
    exchange("g of full size", rng.getrandbits(64), p, rng.randrange(p))
    exchange("leading zeros", 0x1234, p, 5, zeros=2)
    exchange("4096 bits", 0xC3, odd_number(rng, 4096), rng.getrandbits(4095))
    exchange("past the device's limit", 0xC3, odd_number(rng, 4160), 3, place=SOFTWARE)
    exchange("even p", 0xC3, p + 1, 3, place=SOFTWARE)
    steps.good("even p", "agree", b"\5", padded(pow(5, 0xC3, p + 1), p), place=SOFTWARE)
    # This is how keyctl passes a peer's value.
    for name, g in {"g above p": p + 2, "g longer than p": p << 8}.items():
        steps.call(name, "secret", dh_secret(b"\xc3", b"\0" + minimal(p), minimal(g)), value=0)
        steps.refused(name, "generate", b"", 192)
        steps.good(name, "agree", b"\5", padded(pow(5, 0xC3, p), p))
    for name, (x, g, place) in {
        "no x": (b"", b"\2", SOFTWARE),
        "x = 0": (b"\0", b"\2", DEVICE),
        "no g": (b"\3", b"", DEVICE),
    }.items():
        steps.call(name, "secret", dh_secret(x, minimal(p), g))
        steps.call(name, "generate", b"", 192, place=place)

    bad_secrets = {
        "1024 bits": dh_secret(b"\3", minimal(odd_number(rng, 1024)), b"\2"),
        "p of 0": dh_secret(b"\3", bytes(192), b"\2"),
        "key longer than p": dh_secret(b"\3" * 193, minimal(p), b"\2"),
        "another type": b"\2" + dh_secret(b"\3", minimal(p), b"\2")[1:],
        "empty": b"",
    }
    for name, secret in bad_secrets.items():
        steps.call("a good key", "secret", dh_secret(b"\3", minimal(p), b"\2"), value=0)
        steps.call(name, "secret", secret, value=-EINVAL)
        steps.call(f"secret {name}", "generate", b"", 192, value=-EINVAL)
    return steps


def ffdhe():
    """The kernel's template supplies the group, so the generic result is the only reference."""
    rng = random.Random("ffdhe")
    steps = Steps().open("kpp", "dh", "ffdhe2048({})")
    steps.call("valid", "secret", dh_secret(rng.randbytes(8), b"", b""), value=0)
    steps.call("valid", "generate", b"", 256, value=0, place=DEVICE)
    steps.call("valid", "agree", rng.randbytes(255), 256, piece=11, value=0, place=DEVICE)
    return steps
