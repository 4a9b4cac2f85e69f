# SPDX-License-Identifier: MIT
"""The prime multipliers: Karatsuba (Khan et al.), CIOS (Mrabet et al.) and CSA (Sudhakar et al.).

Each `*_multiply` runs one operation on its module, checks it against Python integers, and returns
its cycles.
"""

from functools import partial
from random import Random

from model.reference import gf2m_mul

from .bench import Device, Module
from .point import Cycles, Point, check

# The paper's LUTs, flip-flops and DSP blocks on Virtex-7: of the product, then of the Montgomery
# multiplier.
_KARATSUBA = {
    ("karatsuba-fp", 7, 29): {
        192: ((4069, 2794, 110), (5157, 4901, 110)),
        224: ((5210, 2724, 120), (6566, 4745, 120)),
        256: ((5285, 3108, 120), (6688, 5163, 120)),
        384: ((11659, 4644, 300), (13784, 8489, 300)),
        512: ((20695, 6180, 560), (23511, 11307, 560)),
    },
    ("karatsuba-dfp", 10, 38): {
        192: ((4997, 2613, 130), (6085, 4540, 130)),
        224: ((5925, 3041, 136), (7186, 5288, 136)),
        256: ((6853, 3468, 136), (8287, 6035, 136)),
        384: ((15211, 5823, 260), (17336, 9659, 260)),
        512: ((23703, 8122, 492), (26519, 13249, 492)),
    },
}

_CIOS_CYCLES = {8: 33, 16: 66, 32: 132, 64: 264}
_CIOS_BITS = (256, 512, 1024, 2048)
# On Artix-7, by words and bits.
_CIOS_AREA = {
    (16, 256): {"dsp": 29},
    (16, 512): {"lut": 1789, "ff": 2164},
    (16, 1024): {"lut": 5242, "ff": 4208},
}

# The paper's tables of ECC and of RSA lengths, by slices and field.
_CSA_LENGTHS = {
    (256, "prime"): (256, 512, 1024, 2048),
    (512, "prime"): (256, 512, 1024, 2048),
    (576, "prime"): (192, 224, 256, 384, 521),
    (576, "binary"): (163, 233, 283, 409, 571),
    (1024, "prime"): (256, 512, 1024, 2048),
}
# On Virtex-E, without the RAMs and the queue.
_CSA_LUTS = {256: 1417, 1024: 5412}


def _mask(bits: int) -> int:
    return (1 << bits) - 1


def _negative_inverse(m: int, bits: int) -> int:
    return -pow(m, -1, 1 << bits) & _mask(bits)


def unreduced(x: int, y: int, m: int, bits: int) -> int:
    """Montgomery's product with R = 2 ** bits, before any subtraction."""
    return (x * y + (x * y * _negative_inverse(m, bits) & _mask(bits)) * m) >> bits


def karatsuba_product(bits: int, deep: bool, **parameters: int) -> Module:
    return Module(
        "fpgaecc_karatsuba_product",
        {"Bits": bits, "Deep": int(deep), **parameters},
        {"rst_ni": 1, "valid_i": 1, "x_i": bits, "y_i": bits},
        {"valid_o": 1, "z_o": 2 * bits},
    )


def karatsuba_montgomery(bits: int, deep: bool, **parameters: int) -> Module:
    return Module(
        "fpgaecc_karatsuba_standalone",
        {"Bits": bits, "Deep": int(deep), **parameters},
        {"rst_ni": 1, "start_i": 1, "x_i": bits, "y_i": bits, "m_i": bits, "m_inverse_i": bits},
        {"done_o": 1, "z_o": bits},
    )


def cios(words: int, bits: int) -> Module:
    operands = {"x_i": bits, "y_i": bits, "m_i": bits, "m_inverse_i": bits // words}
    return Module(
        "fpgaecc_cios_standalone",
        {"Bits": bits, "Words": words},
        {"rst_ni": 1, "start_i": 1, **operands},
        {"done_o": 1, "unreduced_o": bits + 1, "reduced_o": 1, "z_o": bits},
    )


def csa(slices: int, chunks: int = 8, digit: int = 32) -> Module:
    return Module(
        "fpgaecc_csa_standalone",
        {"Slices": slices, "MaxChunks": chunks, "DigitBits": digit},
        {
            **dict.fromkeys(("rst_ni", "write_i", "start_i", "prime_i", "reduce_i"), 1),
            **dict.fromkeys(("a1_i", "a2_i", "b1_i", "b2_i", "p_i"), slices),
            "chunk_i": (chunks - 1).bit_length(),
            "length_i": (chunks * slices).bit_length(),
            "index_i": (chunks * slices // digit - 1).bit_length(),
        },
        {
            **dict.fromkeys(("ready_o", "done_o", "top_o", "reduced_o"), 1),
            "r1_o": slices,
            "r2_o": slices,
            "z_o": digit,
        },
    )


def integer_multiply(device: Device, x: int, y: int) -> Cycles:
    device.set(x_i=x, y_i=y)
    cycles = device.time("valid_i", "valid_o")
    check(device, device.get("z_o"), x * y)
    return Cycles(cycles)


def full_word_multiply(device: Device, x: int, y: int, m: int) -> Cycles:
    """On a Karatsuba or a CIOS Montgomery multiplier."""
    bits, inverse_bits = (device.module.inputs[port] for port in ("m_i", "m_inverse_i"))
    device.set(x_i=x, y_i=y, m_i=m, m_inverse_i=_negative_inverse(m, inverse_bits))
    cycles, reduction = device.time("start_i", "done_o"), None
    if "reduced_o" in device.module.outputs:
        check(device, device.get("unreduced_o"), unreduced(x, y, m, bits))
        reduction = device.until("reduced_o")
    check(device, device.get("z_o"), x * y * pow(1 << bits, -1, m) % m)
    return Cycles(cycles, reduction)


def csa_multiply(device: Device, rng: Random, x: int, y: int, m: int, prime: bool) -> Cycles:
    """Splits x and y into carry-save form at random. R follows the size of m."""
    slices, digit = device.module.inputs["p_i"], device.module.outputs["z_o"]
    length = m.bit_length() if prime else m.bit_length() - 1
    chunks = -(-length // slices)
    x1, y1 = (rng.randint(0, value) if prime else rng.getrandbits(length) for value in (x, y))
    x2, y2 = (x - x1, y - y1) if prime else (x ^ x1, y ^ y1)
    operands = {"a1_i": x1, "a2_i": x2, "b1_i": y1, "b2_i": y2, "p_i": m}

    device.until("ready_o")
    for chunk in range(chunks):
        device.set(**{port: v >> chunk * slices & _mask(slices) for port, v in operands.items()})
        device.set(write_i=1, chunk_i=chunk)
        device.tick()
    device.set(write_i=0, length_i=length, prime_i=prime)
    cycles = device.time("start_i", "done_o")

    r1, r2 = (_gather(device, "chunk_i", chunks, port) for port in ("r1_o", "r2_o"))
    r2 += device.get("top_o") << chunks * slices
    if not prime:
        check(device, (r1 >> length, r2), (0, 0))
        check(device, gf2m_mul(r1, m ^ 1 << length, m), gf2m_mul(x, y, m))
        return Cycles(cycles)
    check(device, r1 + r2, unreduced(x, y, m, length))
    reduction = device.time("reduce_i", "reduced_o")
    z = _gather(device, "index_i", chunks * slices // digit, "z_o")
    check(device, z, x * y * pow(1 << length, -1, m) % m)
    return Cycles(cycles, reduction)


def _gather(device: Device, address: str, count: int, port: str) -> int:
    value = 0
    for n in range(count):
        device.set(**{address: n})
        device.settle()
        value |= device.get(port) << n * device.module.outputs[port]
    return value


def random_modulus(rng: Random, bits: int) -> int:
    return rng.getrandbits(bits) | 1 << (bits - 1) | 1


def _run_integer(bits: int, device: Device, rng: Random) -> Cycles:
    return integer_multiply(device, rng.getrandbits(bits), rng.getrandbits(bits))


def _run_full_word(bits: int, device: Device, rng: Random) -> Cycles:
    m = random_modulus(rng, bits)
    return full_word_multiply(device, rng.randrange(m), rng.randrange(m), m)


def _run_csa(bits: int, prime: bool, device: Device, rng: Random) -> Cycles:
    m = random_modulus(rng, bits if prime else bits + 1)
    x, y = (rng.randrange(min(m, 1 << bits)) for _ in range(2))
    return csa_multiply(device, rng, x, y, m, prime)


def _karatsuba_points() -> list[Point]:
    rows = []
    operations = (
        ("product", karatsuba_product, _run_integer),
        ("montgomery", karatsuba_montgomery, _run_full_word),
    )
    for (design, *cycles), sizes in _KARATSUBA.items():
        for n, (operation, module_of, run) in enumerate(operations):
            for bits, areas in sizes.items():
                params: dict[str, int | str] = {"operation": operation, "bits": bits}
                module = module_of(bits, design.endswith("dfp"))
                area = dict(zip(("lut", "ff", "dsp"), areas[n], strict=True))
                rows.append(Point(design, params, cycles[n], module, partial(run, bits), area))
    return rows


def points() -> list[Point]:
    rows = _karatsuba_points()
    for words, cycles in _CIOS_CYCLES.items():
        for bits in _CIOS_BITS:
            module, run = cios(words, bits), partial(_run_full_word, bits)
            area = _CIOS_AREA.get((words, bits), {})
            params: dict[str, int | str] = {"words": words, "bits": bits}
            size = 7 * bits + bits**2 // (8 * words)
            rows.append(Point("cios", params, cycles, module, run, area, size))
    for (slices, field), lengths in _CSA_LENGTHS.items():
        for bits in lengths:
            params = {"slices": slices, "field": field, "bits": bits}
            cycles, run = -(-bits // slices) * bits + 2, partial(_run_csa, bits, field == "prime")
            area = {"lut": _CSA_LUTS[slices]} if slices in _CSA_LUTS else {}
            rows.append(Point("csa", params, cycles, csa(slices), run, area, 12 * slices))
    return rows
