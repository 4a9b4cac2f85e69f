# SPDX-License-Identifier: MIT
"""The driver's code that reads the bytes of a secret, compiled for user space, under Valgrind."""

import random
import re

import pytest

from model import reference
from openssl_engine.der import padded
from security import memcheck
from spec.layout import Block
from support.paths import ROOT

DRIVER = ROOT / "driver"
SOURCES = [
    *(DRIVER / f"crypto/{name}.c" for name in ("curve", "power", "work")),
    *ROOT.glob("core/*.c"),
]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Each of the kernel's headers is an empty file here, and kernel.h stands for them all."""
    folder = tmp_path_factory.mktemp("driver")
    for source in DRIVER.rglob("*.[ch]"):
        for name in re.findall(r"#include <(\w+/.*)>", source.read_text()):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch()
    flags = ["-std=gnu11", "-Wno-sign-compare", "-Wno-unused-parameter"]
    flags += ["-include", memcheck.HERE / "kernel.h", "-idirafter", folder, "-iquote", DRIVER]
    return memcheck.build(folder, "driver", *flags, *SOURCES)


def test_no_branch_or_address_of_the_drivers_conversions_depends_on_a_secret(program):
    rng = random.Random(10)
    p, base, exponent = 2**127 - 1, rng.getrandbits(126), rng.getrandbits(127)
    requests = [("power", bytes(2) + padded(base, p), bytes(2) + padded(exponent, p), p)]
    expected = [({Block.MODULUS, Block.INPUT, Block.EXPONENT}, [pow(base, exponent, p)])]
    for name in ("P-192", "K-163"):
        curve = reference.named_curve(name)
        d, point = rng.randrange(1, curve.n), b"".join(padded(c, curve.p) for c in curve.g)
        requests.append(("ecdh", name, padded(d, curve.n), point))
        expected.append(({Block.SCALAR}, [curve.mul(d * curve.h, curve.g)[0]]))

    answers, findings = memcheck.run([program], requests, "pynq-z2")
    assert findings == set()
    assert [(answer.secret_blocks, answer.numbers) for answer in answers] == expected
    assert all(answer.secret == [True] for answer in answers)


def test_valgrind_finds_a_deliberate_leak_in_the_driver(program):
    _, findings = memcheck.run([program], [("leaky_length", 12345)])
    assert "fpgaecc_hw_int_bits" in {finding.function for finding in findings}
