# SPDX-License-Identifier: MIT
"""POLY_MUL, X25519, Ed25519 and the steps of binary ECDSA as jobs, with their outcomes."""

from dataclasses import replace

from microcode.isa import STATUS_CONTINUE
from model import edwards
from model.prime_engine import Job
from model.reference import gf2m_mul
from spec.layout import Block, Flag, Opcode, Status, Step
from support.jobs import Case

P25519 = 2**255 - 19


def poly_mul(a, b, f):
    operands = {Block.MODULUS: f, Block.INPUT: a, Block.SECOND: b}
    job = Job(Opcode.POLY_MUL, [f.bit_length() - 1], operands)
    return Case(job, results={Block.RESULT: gf2m_mul(a, b, f)})


def poly_mul_refusals():
    good, wide = poly_mul(0x57, 0x83, 0x11B), poly_mul(1, 1, 2**256 + 3)
    return [
        good.broken(Status.BAD_MODULUS, MODULUS=0x11A),
        good.broken(Status.BAD_MODULUS, [0], MODULUS=1),
        *(good.broken(Status.BAD_SIZE, [degree]) for degree in (7, 9, 4096, 65535)),
        *(wide.broken(Status.BAD_SIZE, MODULUS=2**top + 2**256 + 3) for top in (257, 271)),
        good.broken(Status.OPERAND_RANGE, INPUT=0x100),
        good.broken(Status.OPERAND_RANGE, SECOND=0xFFFF),
    ]


def x25519(k, u):
    """The expected value is by double-and-add on (x : z), with the curve's own A."""
    scalar, x = k & (2**254 - 8) | 2**254, u % 2**255

    def double(a, b):
        return (a * a - b * b) ** 2 % P25519, 4 * a * b * (a * a + 486662 * a * b + b * b) % P25519

    low, high = (1, 0), (x, 1)
    for bit in f"{scalar:b}":
        (a, b), (c, d) = low, high
        total = (a * c - b * d) ** 2 % P25519, x * (a * d - b * c) ** 2 % P25519
        low, high = (total, double(*high)) if bit == "1" else (double(*low), total)
    result = low[0] * pow(low[1], P25519 - 2, P25519) % P25519
    job = Job(Opcode.X25519, [], {Block.SCALAR: k, Block.POINT_X: u})
    return Case(job, results={Block.RESULT_X: result}) if result else Case(job, Status.AT_INFINITY)


def ed25519_base_mul(first, second):
    job = Job(Opcode.ED25519_BASE_MUL, [], {Block.SCALAR: first, Block.NONCE: second})
    x, y = (edwards.encode(edwards.mul(scalar, edwards.B)) for scalar in (first, second))
    return Case(job, results={Block.RESULT_X: x, Block.RESULT_Y: y})


def ed25519_verify(key, k, s):
    job = Job(
        Opcode.ED25519_VERIFY, [], {Block.POINT_Y: key, Block.DIGEST: k, Block.SIGNATURE_S: s}
    )
    if (point := edwards.decode(key)) is None:
        return Case(job, Status.NOT_ON_CURVE)
    total = edwards.mul(k, edwards.neg(point), edwards.mul(s, edwards.B))
    return Case(job, results={Block.RESULT_X: edwards.encode(total)})


def masked(case, random):
    """The same job with the flag MASKED, which must have the same outcome."""
    job, sizes = case.job, list(case.job.sizes)
    if job.opcode == Opcode.POINT_MUL:
        sizes.append(job.operands[Block.COFACTOR].bit_length())
    operands = {**job.operands, Block.RANDOM: random}
    flags = job.flags | 1 << Flag.MASKED
    return replace(case, job=replace(job, sizes=sizes, operands=operands, flags=flags))


def _step(step, m, n, **operands):
    blocks = {Block[name]: value for name, value in operands.items()}
    return Job(step, [m, n.bit_length()], {Block.CURVE_P: 2**m + 3, Block.CURVE_N: n, **blocks})


def sign_finish(m, n, x, d, k, z):
    job = _step(Step.SIGN_FINISH, m, n, SCRATCH_0=x, SCALAR=d, NONCE=k, DIGEST=z)
    r = x % n
    s = pow(k, -1, n) * (z + r * d) % n
    if not (r and s):
        return Case(job, Status.RETRY)
    return Case(job, results={Block.RESULT_X: r, Block.RESULT_Y: s})


def verify_scalars(m, n, z, r, s):
    job = _step(Step.VERIFY_SCALARS, m, n, DIGEST=z, SIGNATURE_R=r, SIGNATURE_S=s)
    return Case(job, STATUS_CONTINUE | Step.VERIFY_POINTS)


def verify_finish(m, n, x):
    return Case(_step(Step.VERIFY_FINISH, m, n, SCRATCH_0=x), results={Block.RESULT_X: x % n})
