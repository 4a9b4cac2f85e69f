# SPDX-License-Identifier: MIT
"""ML-KEM as FIPS 203 writes it, with its names. For tests and known answers: not constant time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha3_256, sha3_512, shake_128, shake_256

Q = 3329
Polynomial = list[int]

_REVERSED = [int(f"{i:07b}"[::-1], 2) for i in range(128)]
_ZETAS = [pow(17, i, Q) for i in _REVERSED]
_GAMMAS = [pow(17, 2 * i + 1, Q) for i in _REVERSED]


def encode(f: Polynomial, d: int) -> bytes:
    """ByteEncode, after Compress if d is below 12."""
    values = f if d == 12 else [((x << d) + Q // 2) // Q % (1 << d) for x in f]
    return sum(value << d * i for i, value in enumerate(values)).to_bytes(32 * d, "little")


def _fields(data: bytes, d: int) -> list[int]:
    number = int.from_bytes(data, "little")
    return [number >> i & (1 << d) - 1 for i in range(0, 8 * len(data), d)]


def decode(data: bytes, d: int) -> list[Polynomial]:
    """ByteDecode, and Decompress if d is below 12, of as many polynomials as there are."""
    values = [y % Q if d == 12 else (y * Q + (1 << d - 1)) >> d for y in _fields(data, d)]
    return [values[i : i + 256] for i in range(0, len(values), 256)]


def _sample_ntt(rho: bytes, j: int, i: int) -> Polynomial:
    return [x for x in _fields(shake_128(rho + bytes([j, i])).digest(840), 12) if x < Q][:256]


def _noise(seed: bytes, n: int, eta: int) -> Polynomial:
    ones = [x.bit_count() for x in _fields(shake_256(seed + bytes([n])).digest(64 * eta), eta)]
    return [(x - y) % Q for x, y in zip(ones[::2], ones[1::2], strict=True)]


def _ntt(f: Polynomial) -> Polynomial:
    f, zetas = list(f), iter(_ZETAS[1:])
    for length in (128, 64, 32, 16, 8, 4, 2):
        for start in range(0, 256, 2 * length):
            zeta = next(zetas)
            for j in range(start, start + length):
                t = zeta * f[j + length]
                f[j], f[j + length] = (f[j] + t) % Q, (f[j] - t) % Q
    return f


def _inverse_ntt(f: Polynomial) -> Polynomial:
    f, zetas = list(f), reversed(_ZETAS)
    for length in (2, 4, 8, 16, 32, 64, 128):
        for start in range(0, 256, 2 * length):
            zeta = next(zetas)
            for j in range(start, start + length):
                f[j], f[j + length] = f[j] + f[j + length], zeta * (f[j + length] - f[j]) % Q
    return [x * 3303 % Q for x in f]


def _add(*terms: Polynomial) -> Polynomial:
    return [sum(column) % Q for column in zip(*terms, strict=True)]


def _multiply(f: Polynomial, g: Polynomial) -> Polynomial:
    h = []
    for a0, a1, b0, b1, gamma in zip(f[::2], f[1::2], g[::2], g[1::2], _GAMMAS, strict=True):
        h += [a0 * b0 + a1 * b1 * gamma, a0 * b1 + a1 * b0]
    return h


def _dot(left: Iterable[Polynomial], right: Sequence[Polynomial]) -> Polynomial:
    return _add(*(_multiply(f, g) for f, g in zip(left, right, strict=True)))


@dataclass(frozen=True)
class Parameters:
    """A parameter set. Its operations are the standard's internal ones, without input checks."""

    k: int
    eta1: int
    du: int
    dv: int

    @property
    def ciphertext_bytes(self) -> int:
        return 32 * (self.du * self.k + self.dv)

    def public_key(self, dk: bytes) -> bytes:
        return dk[384 * self.k : -64]

    def keygen(self, seed: bytes) -> bytes:
        """The decapsulation key of d and z."""
        k, hashed = self.k, sha3_512(seed[:32] + bytes([self.k])).digest()
        rho, sigma = hashed[:32], hashed[32:]
        noise = [_ntt(_noise(sigma, n, self.eta1)) for n in range(2 * k)]
        s, e = noise[:k], noise[k:]
        t = [_add(_dot((_sample_ntt(rho, j, i) for j in range(k)), s), e[i]) for i in range(k)]
        ek = b"".join(encode(f, 12) for f in t) + rho
        return b"".join(encode(f, 12) for f in s) + ek + sha3_256(ek).digest() + seed[32:]

    def encaps(self, ek: bytes, m: bytes) -> tuple[bytes, bytes]:
        """The shared secret and the ciphertext."""
        k, hashed = self.k, sha3_512(m + sha3_256(ek).digest()).digest()
        t, rho, r = decode(ek[:-32], 12), ek[-32:], hashed[32:]
        y = [_ntt(_noise(r, n, self.eta1)) for n in range(k)]
        columns = [[_sample_ntt(rho, i, j) for j in range(k)] for i in range(k)]
        *u, v = (
            _add(_inverse_ntt(_dot(column, y)), _noise(r, k + i, 2))
            for i, column in enumerate([*columns, t])
        )
        c1 = b"".join(encode(f, self.du) for f in u)
        return hashed[:32], c1 + encode(_add(v, *decode(m, 1)), self.dv)

    def decaps(self, dk: bytes, c: bytes) -> bytes:
        u, (v,) = decode(c[: -32 * self.dv], self.du), decode(c[-32 * self.dv :], self.dv)
        w = _inverse_ntt(_dot(decode(dk[: 384 * self.k], 12), [_ntt(f) for f in u]))
        secret, again = self.encaps(self.public_key(dk), encode(_add(v, [-x for x in w]), 1))
        return secret if again == c else shake_256(dk[-32:] + c).digest(32)


SETS = {512: Parameters(2, 3, 10, 4), 768: Parameters(3, 2, 10, 4), 1024: Parameters(4, 2, 11, 5)}
