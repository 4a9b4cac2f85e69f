# SPDX-License-Identifier: MIT
"""The papers' multipliers standing alone: results on the corner cases, and cycle counts.

`make test` takes a few small members of each family, and `make test-full` every size of the papers.
"""

import random
import subprocess

import pytest

from hw.montgomery.operands import awkward, cases
from report.papers import prime
from report.papers.bench import build, sources_of
from report.papers.measure import distinct_modules
from support.paths import BUILD

SMALL = [
    prime.karatsuba_montgomery(256, deep=False),
    prime.karatsuba_montgomery(96, deep=True, ProductCycles=8),
    prime.karatsuba_product(160, deep=False, Cycles=5),
    prime.karatsuba_product(64, deep=False, Cycles=6),
    # The chains of cells end differently for each remainder of the words by 3.
    *(prime.cios(words, bits) for words, bits in ((8, 256), (16, 256), (3, 24), (2, 16))),
    prime.csa(64),
    prime.csa(2, chunks=4, digit=2),
]


def check_product(device, rng, bits, cycles):
    extremes = [0, 1, 2**bits - 1, 2 ** (bits // 2) - 1, 2**bits - 2 ** (bits // 2)]
    pairs = [(x, y) for x in extremes for y in extremes]
    cuts = (17, 24, bits // 16, bits // 8, bits // 4)
    pairs += [(awkward(rng, bits, cuts), awkward(rng, bits, cuts)) for _ in range(200)]
    assert prime.integer_multiply(device, *pairs[-1]).counted == cycles

    products = []
    for pair in [*pairs, *[None] * cycles]:
        x, y = pair or (0, 0)
        device.set(valid_i=pair is not None, x_i=x, y_i=y)
        device.tick()
        if device.get("valid_o"):
            products.append(device.get("z_o"))
    assert products == [x * y for x, y in pairs], "a product enters every cycle"


def check_csa(device, rng, slices, chunks):
    lengths = {2, 5, slices - 1, slices, slices + 1, 2 * slices, 3 * slices - 1, chunks * slices}
    for n in sorted(length for length in lengths if 1 < length <= 2048):
        expected = -(-n // slices) * n + 2
        for x, y, m in list(cases(rng, n, randoms=2))[:: 1 if n <= 576 else 7]:
            assert prime.csa_multiply(device, rng, x, y, m, prime=True).counted == expected
            assert prime.csa_multiply(device, rng, x, y, m | 2**n, prime=False).counted == expected


def check(device):
    name, parameters, rng = device.module.name, device.module.parameters, random.Random(1)
    device.reset()
    if name == "fpgaecc_csa_standalone":
        check_csa(device, rng, parameters["Slices"], parameters["MaxChunks"])
        return

    bits, paper_product = parameters["Bits"], 10 if parameters.get("Deep") else 7
    if name == "fpgaecc_karatsuba_product":
        check_product(device, rng, bits, parameters.get("Cycles", paper_product))
        return

    if name == "fpgaecc_cios_standalone":
        expected = (4 * parameters["Words"] + 1, 1)
    else:
        expected = (3 * parameters.get("ProductCycles", paper_product) + 5, None)
    assert {prime.full_word_multiply(device, *case) for case in cases(rng, bits)} == {expected}


@pytest.fixture(scope="module")
def small_devices():
    return build(SMALL, BUILD / "bench/standalone")


def name_of(module):
    return "-".join(map(str, [module.name.removeprefix("fpgaecc_"), *module.parameters.values()]))


@pytest.mark.parametrize("n", range(len(SMALL)), ids=map(name_of, SMALL))
def test_small_multipliers_give_right_products(small_devices, n):
    check(small_devices[n])


@pytest.mark.parametrize("module", SMALL, ids=name_of)
def test_standalone_multipliers_lint_clean(module):
    """No configuration holds these modules, so `make lint` does not see them."""
    literals = {"Deep": "1'b{}"}
    parameters = [f"-G{k}={literals.get(k, '{}').format(v)}" for k, v in module.parameters.items()]
    command = ["verilator", "--lint-only", "-Wall", "--top-module", module.name, *parameters]
    run = subprocess.run([*command, *sources_of([module.name])], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.slow
def test_every_size_of_the_papers_gives_right_products():
    for device in build(distinct_modules(prime.points()), BUILD / "bench/standalone-full"):
        check(device)
