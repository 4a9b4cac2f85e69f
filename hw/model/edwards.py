# SPDX-License-Identifier: MIT
"""Ed25519's curve on Python integers, from RFC 8032: what the device is compared with."""

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P

Point = tuple[int, int]
IDENTITY = (0, 1)


def mul(scalar: int, point: Point, start: Point = IDENTITY) -> Point:
    """start + scalar * point, in projective coordinates to spare the inversions."""

    def add(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
        (x1, y1, z1), (x2, y2, z2) = first, second
        zz, cross = z1 * z2 % P, D * x1 * x2 * y1 * y2 % P
        below_x, below_y = zz * zz + cross, zz * zz - cross
        x, y = zz * (x1 * y2 + y1 * x2) * below_y, zz * (y1 * y2 + x1 * x2) * below_x
        return x % P, y % P, below_x * below_y % P

    total: tuple[int, ...] = (*start, 1)
    power: tuple[int, ...] = (*point, 1)
    for bit in reversed(f"{scalar:b}"):
        if bit == "1":
            total = add(total, power)
        power = add(power, power)
    inverse = pow(total[2], -1, P)
    return total[0] * inverse % P, total[1] * inverse % P


def neg(point: Point) -> Point:
    return -point[0] % P, point[1]


def encode(point: Point) -> int:
    """The 32 bytes of RFC 8032, as a little-endian number."""
    return point[1] | (point[0] & 1) << 255


def decode(encoding: int) -> Point | None:
    """As OpenSSL does: y need not be reduced, and an x of 0 may have either sign."""
    sign, y = divmod(encoding, 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    for x in (root, root * pow(2, (P - 1) // 4, P) % P):
        if x * x % P == square:
            return x if x & 1 == sign else -x % P, y % P
    return None


B = decode(4 * pow(5, -1, P) % P) or IDENTITY


def small_order_points() -> list[Point]:
    """The multiples 0 to 7 of a point of order 8."""
    candidates = (mul(L, point) for point in map(decode, range(2, 100)) if point)
    generator = next(point for point in candidates if mul(4, point) != IDENTITY)
    return [mul(n, generator) for n in range(8)]
