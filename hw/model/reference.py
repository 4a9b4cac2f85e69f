# SPDX-License-Identifier: MIT
"""Textbook curve, X25519 and RSA arithmetic on Python integers: what the device is compared with.

Nothing here shares code or constants with the product. It is not constant time.
"""

import functools
import math
import random
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace

Point = tuple[int, int]

_SMALL_PRIMES = [n for n in range(2, 2000) if all(n % d for d in range(2, math.isqrt(n) + 1))]
_PRIMORIAL = math.prod(_SMALL_PRIMES)


def is_prime(n: int) -> bool:
    """Miller-Rabin on fixed bases: exact below 2^78, and enough for random candidates."""
    if n <= _SMALL_PRIMES[-1]:
        return n in _SMALL_PRIMES
    if math.gcd(n, _PRIMORIAL) != 1:
        return False
    odd, twos = _split_twos(n - 1)
    for base in _SMALL_PRIMES[:12]:
        x = pow(base, odd, n)
        if x != 1 and all(pow(x, 1 << i, n) != n - 1 for i in range(twos)):
            return False
    return True


def _split_twos(n: int) -> tuple[int, int]:
    """Return (odd, twos) with n = odd * 2^twos."""
    twos = (n & -n).bit_length() - 1
    return n >> twos, twos


def sqrt_mod(value: int, p: int) -> int | None:
    """Return a square root modulo an odd prime by Tonelli-Shanks, or None if there is none."""
    value %= p
    if value == 0:
        return 0
    if pow(value, (p - 1) // 2, p) != 1:
        return None
    odd, twos = _split_twos(p - 1)
    non_residue = next(z for z in range(2, p) if pow(z, (p - 1) // 2, p) != 1)
    step, error, root = pow(non_residue, odd, p), pow(value, odd, p), pow(value, (odd + 1) // 2, p)
    while error != 1:
        order = next(i for i in range(1, twos) if pow(error, 1 << i, p) == 1)
        factor = pow(step, 1 << (twos - order - 1), p)
        twos, step = order, factor * factor % p
        error, root = error * step % p, root * factor % p
    return root


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + ax + b modulo p, with n * h points and g of prime order n.

    A point is (x, y), and None is the point at infinity.
    """

    name: str
    p: int
    a: int
    b: int
    n: int
    h: int
    g: Point

    @property
    def field_bits(self) -> int:
        return self.p.bit_length()

    def contains(self, point: Point) -> bool:
        x, y = point
        in_range = 0 <= x < self.p and 0 <= y < self.p
        return in_range and (y * y - x**3 - self.a * x - self.b) % self.p == 0

    def neg(self, point: Point | None) -> Point | None:
        return None if point is None else (point[0], -point[1] % self.p)

    def add(self, first: Point | None, second: Point | None) -> Point | None:
        if first is None or second is None:
            return second if first is None else first
        if first == self.neg(second):
            return None
        (x1, y1), (x2, y2) = first, second
        if x1 == x2:
            slope = (3 * x1 * x1 + self.a) * pow(2 * y1, -1, self.p)
        else:
            slope = (y2 - y1) * pow(x2 - x1, -1, self.p)
        x3 = (slope * slope - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p

    def mul(self, k: int, point: Point | None) -> Point | None:
        """Return k * point for k >= 0. The point may have any order."""
        result = None
        for bit in reversed(range(k.bit_length())):
            result = self.add(result, result)
            if k >> bit & 1:
                result = self.add(result, point)
        return result

    def lift_x(self, x: int) -> Point | None:
        """Return the point with this x and an even y, or None if the curve has no such x."""
        y = sqrt_mod(x**3 + self.a * x + self.b, self.p)
        if y is None:
            return None
        return x, self.p - y if y % 2 else y

    def points(self) -> Iterator[Point]:
        """Yield every finite point, by rising x."""
        for x in range(self.p):
            if (point := self.lift_x(x)) is not None:
                yield point
                if point[1]:
                    yield x, self.p - point[1]

    def truncate(self, digest: bytes) -> int:
        """Return ECDSA's z: the digest's leftmost bits, as many as n has."""
        return int.from_bytes(digest, "big") >> max(0, 8 * len(digest) - self.n.bit_length())

    def digest_for(self, z: int) -> bytes:
        """Return a digest that `truncate` turns into z."""
        bits = self.n.bit_length()
        return (z << -bits % 8).to_bytes((bits + 7) // 8, "big")

    def sign(self, d: int, k: int, z: int) -> tuple[int, int]:
        """Return ECDSA's (r, s) for the key d and the nonce k, even if one of them is 0."""
        point = self.mul(k, self.g)
        if point is None:
            raise ValueError("the nonce is a multiple of the order")
        r = point[0] % self.n
        return r, pow(k, -1, self.n) * (z + r * d) % self.n

    def verify(self, public: Point, z: int, r: int, s: int) -> bool:
        if not (0 < r < self.n and 0 < s < self.n):
            return False
        w = pow(s, -1, self.n)
        point = self.add(self.mul(z * w % self.n, self.g), self.mul(r * w % self.n, public))
        return point is not None and point[0] % self.n == r


def gf2m_mul(a: int, b: int, polynomial: int) -> int:
    """Multiply polynomials over GF(2), modulo a third. Bit i is the coefficient of x^i."""
    product = 0
    for bit in bin(b)[2:]:
        product = product << 1 ^ (a if bit == "1" else 0)
    while (surplus := product.bit_length() - polynomial.bit_length()) >= 0:
        product ^= polynomial << surplus
    return product


def gf2m_inverse(value: int, polynomial: int) -> int:
    """Invert by Euclid's algorithm. Each pair is a remainder and its quotient by `value`."""
    (u, u_factor), (v, v_factor) = (value, 1), (polynomial, 0)
    while u != 1:
        if u == 0:
            raise ValueError("the value has no inverse")
        if u.bit_length() < v.bit_length():
            (u, u_factor), (v, v_factor) = (v, v_factor), (u, u_factor)
        shift = u.bit_length() - v.bit_length()
        u, u_factor = u ^ v << shift, u_factor ^ v_factor << shift
    return u_factor


class BinaryCurve(Curve):
    """y^2 + xy = x^3 + ax^2 + b over GF(2^m), whose polynomial is p."""

    @property
    def field_bits(self) -> int:
        return self.p.bit_length() - 1

    def _times(self, a: int, b: int) -> int:
        return gf2m_mul(a, b, self.p)

    def _over(self, a: int, b: int) -> int:
        return self._times(a, gf2m_inverse(b, self.p))

    def _cubic(self, x: int) -> int:
        return self._times(self._times(x, x), x ^ self.a) ^ self.b

    def contains(self, point: Point) -> bool:
        x, y = point
        return (x | y) >> self.field_bits == 0 and self._times(y, x ^ y) == self._cubic(x)

    def neg(self, point: Point | None) -> Point | None:
        return None if point is None else (point[0], point[0] ^ point[1])

    def add(self, first: Point | None, second: Point | None) -> Point | None:
        if first is None or second is None:
            return second if first is None else first
        if first == self.neg(second):
            return None
        (x1, y1), (x2, y2) = first, second
        slope = x1 ^ self._over(y1, x1) if x1 == x2 else self._over(y1 ^ y2, x1 ^ x2)
        x3 = self._times(slope, slope ^ 1) ^ x1 ^ x2 ^ self.a
        return x3, self._times(slope, x1 ^ x3) ^ x3 ^ y1

    def sqrt(self, value: int) -> int:
        for _ in range(self.field_bits - 1):
            value = self._times(value, value)
        return value

    def lift_x(self, x: int) -> Point | None:
        """Return a point with this x, or None if the curve has none. m must be odd."""
        if x == 0:
            return 0, self.sqrt(self.b)
        # With y = xz the equation is z^2 + z = c, which c's half-trace solves if anything does.
        z = c = self._over(self._cubic(x), self._times(x, x))
        for _ in range(self.field_bits // 2):
            z = self._times(z, z)
            z = self._times(z, z) ^ c
        point = x, self._times(x, z)
        return point if self.contains(point) else None

    def points(self) -> Iterator[Point]:
        for x in range(1 << self.field_bits):
            if (point := self.lift_x(x)) is not None:
                yield point
                if x:
                    yield x, x ^ point[1]


X25519_P = 2**255 - 19


def x25519(private: bytes, peer: bytes) -> bytes:
    """RFC 7748's function, by Montgomery's ladder. A peer of small order gives zeros."""
    p = X25519_P
    k = int.from_bytes(private, "little") & (2**254 - 8) | 2**254
    u = int.from_bytes(peer, "little") % 2**255

    def double(x: int, z: int) -> tuple[int, int]:
        return (x * x - z * z) ** 2 % p, 4 * x * z * (x * x + 486662 * x * z + z * z) % p

    low, high = (1, 0), (u, 1)
    for bit in bin(k)[2:]:
        (x1, z1), (x2, z2) = low, high
        total = (x1 * x2 - z1 * z2) ** 2 % p, u * (x1 * z2 - z1 * x2) ** 2 % p
        low, high = (total, double(*high)) if bit == "1" else (double(*low), total)
    return (low[0] * pow(low[1], p - 2, p) % p).to_bytes(32, "little")


def _openssl(*arguments: str) -> str:
    return subprocess.run(
        ["openssl", *arguments], check=True, capture_output=True, text=True
    ).stdout


@functools.cache
def openssl_prime_curves() -> tuple[str, ...]:
    """Return the name of every curve over a prime field that OpenSSL knows."""
    listing = _openssl("ecparam", "-list_curves")
    return tuple(re.findall(r"^\s*(\S+?)\s*:.*prime field", listing, re.MULTILINE))


@functools.cache
def openssl_binary_curves() -> tuple[str, ...]:
    """The same for binary fields, without the two IPsec curves, which are not fit for ECDSA."""
    listing = _openssl("ecparam", "-list_curves")
    return tuple(re.findall(r"^\s*(\S+?)\s*: \S.*binary field$", listing, re.MULTILINE))


@functools.cache
def named_curve(name: str) -> Curve:
    """Read a curve from software OpenSSL, by its OpenSSL or NIST ("P-256") name."""
    text = _openssl("ecparam", "-name", name, "-param_enc", "explicit", "-text", "-noout")

    def number(label: str) -> int:
        # OpenSSL prints a short number in decimal after its label, a long one in hex below it.
        match = re.search(
            rf"^{label}(?: [^:\n]*)?: *(\d*).*\n((?: +[0-9a-f:]+\n)*)", text, re.MULTILINE
        )
        if match is None:
            raise ValueError(f"OpenSSL's parameters for {name} have no {label}")
        return int(match[1]) if match[1] else int(re.sub(r"[\s:]", "", match[2]), 16)

    binary = "characteristic-two-field" in text
    p = number("Polynomial" if binary else "Prime")
    width = 8 * ((p.bit_length() - binary + 7) // 8)
    base = divmod(number("Generator") - (4 << 2 * width), 1 << width)
    kind = BinaryCurve if binary else Curve
    return kind(name, p, number("A"), number("B"), number("Order"), number("Cofactor"), base)


@functools.cache
def small_curve(p: int, a: int, b: int) -> Curve:
    """Count a curve's points, and take as n the largest prime that divides their number."""
    if (4 * a**3 + 27 * b * b) % p == 0:
        raise ValueError("the curve is singular")
    name = f"p{p}-a{a}-b{b}"
    group = Curve(name, p, a, b, n=0, h=0, g=(0, 0))
    points = list(group.points())
    count = len(points) + 1
    n = max(d for d in range(2, count + 1) if count % d == 0 and is_prime(d))
    for point in points:
        if (base := group.mul(count // n, point)) is not None:
            return Curve(name, p, a, b, n, count // n, base)
    raise ValueError(f"the cofactor sends every point of {name} to infinity")


def random_prime(rng: random.Random, bits: int) -> int:
    """Return an odd prime of exactly this length.

    Its top two bits are set, so the lengths of two such primes add up to the length of their
    product.
    """
    while True:
        candidate = rng.getrandbits(bits) | 3 << (bits - 2) | 1
        if is_prime(candidate):
            return candidate


def supersingular_curve(bits: int) -> Curve:
    """Return a curve over a field of any length. y^2 = x^3 + ax has p + 1 points if p % 4 == 3."""
    rng = random.Random(bits)
    while True:
        n = random_prime(rng, bits - 10)
        for h in range(4, 2**11, 4):
            if (p := n * h - 1).bit_length() == bits and is_prime(p):
                curve = Curve(f"supersingular-{bits}", p, rng.randrange(1, p), 0, n, h, (0, 0))
                multiples = (curve.mul(h, point) for point in curve.points())
                return replace(curve, g=next(filter(None, multiples)))


@dataclass(frozen=True)
class RsaKey:
    n: int
    e: int
    d: int
    p: int
    q: int
    dp: int
    dq: int
    qinv: int

    @classmethod
    def from_primes(cls, p: int, q: int, e: int = 65537) -> "RsaKey":
        d = pow(e, -1, math.lcm(p - 1, q - 1))
        return cls(p * q, e, d, p, q, d % (p - 1), d % (q - 1), pow(q, -1, p))


def rsa_key(rng: random.Random, p_bits: int, q_bits: int, e: int = 65537) -> RsaKey:
    """Return a key whose modulus has p_bits + q_bits bits. Either prime may be the larger."""

    def prime(bits: int, other: int = 0) -> int:
        while True:
            candidate = random_prime(rng, bits)
            if candidate != other and math.gcd(e, candidate - 1) == 1:
                return candidate

    p = prime(p_bits)
    return RsaKey.from_primes(p, prime(q_bits, p), e)
