# SPDX-License-Identifier: MIT
"""The LFSR multiplier of Morales-Sandoval et al., and HPECC and LLECC of Khan and Benaissa."""

from collections.abc import Iterable
from functools import partial
from random import Random

import configs
from model.reference import gf2m_mul, named_curve
from spec.layout import Block, Multiplier, Status

from .bench import Device, Module
from .binary_engine import engine, point_mul, run_job
from .point import Cycles, Point, check

DIGITS = (2, 4, 8, 16, 32, 64)

# The paper's polynomials, and its LUTs and flip-flops on Virtex-6 for each digit.
LFSR_FIELDS = {
    (193, 15, 0): ((590, 785, 1173, 1954, 2494, 3395), (590, 588, 588, 590, 533, 512)),
    (233, 74, 0): ((710, 945, 1413, 2352, 2995, 4123), (710, 708, 708, 710, 635, 629)),
    (239, 36, 0): ((728, 969, 1449, 2412, 3069, 4233), (728, 726, 726, 728, 658, 643)),
    (277, 12, 6, 3, 0): ((846, 1130, 1693, 2847, 3676, 5293), (841, 840, 840, 844, 762, 849)),
    (409, 87, 0): ((1238, 1649, 2469, 4112, 5094, 6986), (1238, 1236, 1236, 1238, 1112, 1067)),
    (571, 10, 5, 2, 0): (
        (1728, 2304, 3957, 5075, 6428, 10983),
        (1723, 1722, 1723, 1727, 1546, 1727),
    ),
}

# The paper's cycles, and its LUTs and flip-flops on Virtex-7.
_PROCESSORS = {
    "hpecc-163": (1119, 14202, 3747),
    "hpecc-571": (3783, 141078, 29217),
    "llecc-163": (450, 41090, 7969),
}


def polynomial_of(exponents: Iterable[int]) -> int:
    return sum(1 << exponent for exponent in exponents)


def lfsr_multiplier(polynomial: int, digit: int) -> Module:
    m = polynomial.bit_length() - 1
    return Module(
        "fpgaecc_gf2_lfsr_multiplier",
        {"M": m, "Polynomial": f"{m + 1}'h{polynomial:x}", "Digit": digit},
        {"clear_i": 1, "start_i": 1, "a_i": m, "b_i": m},
        {"busy_o": 1, "product_o": m},
    )


def lfsr_multiply(device: Device, polynomial: int, a: int, b: int) -> int:
    """Checks one product. Returns the cycles that it took once the operands were loaded."""
    m = polynomial.bit_length() - 1
    device.set(start_i=1, a_i=a, b_i=b)
    device.tick()
    device.set(start_i=0, a_i=0, b_i=0)
    cycles = 0
    while device.get("busy_o") and cycles <= m:
        device.tick()
        cycles += 1
    check(device, gf2m_mul(device.get("product_o"), 1 << m, polynomial), gf2m_mul(a, b, polynomial))
    return cycles


def _run_lfsr(polynomial: int, device: Device, rng: Random) -> Cycles:
    m = polynomial.bit_length() - 1
    return Cycles(lfsr_multiply(device, polynomial, rng.getrandbits(m), rng.getrandbits(m)))


def _run_processor(m: int, device: Device, rng: Random) -> Cycles:
    curve = named_curve(f"B-{m}")
    k = rng.randrange(1, curve.n)
    run = run_job(device, point_mul(curve, k, curve.g))
    check(device, run.status, Status.OK)
    check(device, (run.written[Block.RESULT_X], run.written[Block.RESULT_Y]), curve.mul(k, curve.g))
    return Cycles(run.written[Block.CORE_CYCLES])


def configured_engine(name: str) -> Module:
    """The binary engine of a configuration."""
    binary = configs.load(name).binary
    if binary is None:
        raise configs.ConfigError(f"'{name}' has no binary engine")
    return engine(Multiplier[binary.kind.upper()], binary.polynomial, binary.width)


def points() -> list[Point]:
    rows = []
    for exponents, (luts, flip_flops) in LFSR_FIELDS.items():
        m, polynomial = exponents[0], polynomial_of(exponents)
        for digit, lut, ff in zip(DIGITS, luts, flip_flops, strict=True):
            module, run = lfsr_multiplier(polynomial, digit), partial(_run_lfsr, polynomial)
            params = {"m": m, "digit": digit}
            rows.append(Point("lfsr", params, -(-m // digit), module, run, {"lut": lut, "ff": ff}))
    for name, (cycles, lut, ff) in _PROCESSORS.items():
        design, m = name.split("-")[0], int(name.split("-")[1])
        module, run = configured_engine(name), partial(_run_processor, m)
        rows.append(Point(design, {"m": m}, cycles, module, run, {"lut": lut, "ff": ff}))
    return rows
