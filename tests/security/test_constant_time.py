# SPDX-License-Identifier: MIT
"""The RTL's cycle counts and control state do not depend on a secret, on any kind of engine."""

from dataclasses import replace

import pytest

from model.reference import named_curve
from security import data_registers, secret_jobs
from security.secret_jobs import BINARY, FULL_SIZE, HELD, MLKEM, MODULUS, PRIME, cases_of
from security.traces import twins
from spec import operations
from spec.layout import Opcode
from support import jobs, mlkem_jobs
from support.marks import slow_unless
from support.paths import full_run

# A configuration that has each kind.
PRIME_KINDS = {
    "karatsuba": "pynq-z2",
    "narrow": "prime-small",
    "dfp": "prime-dfp",
    "cios": "cios",
    "csa": "lfsr-163",
}
BINARY_KINDS = {"hpecc": "hpecc-163", "llecc": "llecc-163", "lfsr": "pynq-z2"}
LEAKY_KINDS = PRIME_KINDS | BINARY_KINDS  # Each can be given a job that leaks.
KINDS = LEAKY_KINDS | {"mlkem": "mlkem"}


def on(kinds, *cases):
    """Each case on each kind. Those that need another simulator are left to the full run."""
    return [
        slow_unless(KINDS[kind] == "pynq-z2", kind, *case)
        for kind in kinds
        for case in (zip(*cases, strict=True) if cases else [()])
    ]


def compare(kind, first, second):
    return twins(KINDS[kind]).compare(first, second)


def assert_same(comparison):
    assert comparison.difference is None, "control state differs, or see data_registers.py"
    assert comparison.cycles[0] == comparison.cycles[1]


@pytest.mark.parametrize(
    ("kind", "operation"),
    [
        *on(PRIME_KINDS, [name for name in PRIME if name != "poly-mul"]),
        *on(["csa"], ["poly-mul"]),
        *on(["karatsuba"], HELD),
        *on(BINARY_KINDS, BINARY),
        *on(["mlkem"], MLKEM),
    ],
)
def test_no_secret_changes_the_cycles_or_the_control_state(kind, operation):
    drawn, *extremes = cases_of(operation)
    # Where simulation is slow, only the least and the greatest.
    for extreme in extremes if full_run() and KINDS[kind] == "pynq-z2" else extremes[:2]:
        assert_same(compare(kind, [drawn], [extreme]))


@pytest.mark.slow
@pytest.mark.parametrize("operation", FULL_SIZE)
def test_no_secret_of_full_size_changes_the_control_state(operation):
    drawn, _, extreme, *_ = cases_of(operation)
    assert_same(compare("karatsuba", [drawn], [extreme]))


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        *on(PRIME_KINDS, ["point-mul", "rsa-crt-masked"], ["rsa-crt", "mod-exp"]),
        *on(BINARY_KINDS, ["binary-mul-masked", "p384-mul"], ["binary-mul", "binary-sign"]),
    ],
)
def test_neither_of_two_jobs_feels_the_others_secret(kind, first, second):
    a, b = cases_of(first), cases_of(second)
    (alone,), _ = compare(kind, [b[0]], [b[0]]).cycles
    for changed in ([a[2], b[0]], [a[0], b[2]]):
        comparison = compare(kind, [a[0], b[0]], changed)
        assert_same(comparison)
        assert comparison.cycles[0][1] > alone, "the jobs did not compete"


def leaky_power(exponent):
    """Square and multiply, with a secret passed off as a public exponent."""
    return jobs.power(3, exponent, MODULUS, 24, public=True)


def leaky_multiple(cofactor):
    """A binary engine takes a short cut if the cofactor is a power of two."""
    curve = replace(named_curve("K-163"), h=cofactor)
    return secret_jobs.on_its_engine(curve, jobs.point_mul(curve, 5, curve.g, cofactor=True))


def leaky_pair(kind):
    if kind in PRIME_KINDS:
        return leaky_power(0x800000), leaky_power(0xFFFFFF)
    return leaky_multiple(2), leaky_multiple(3)


@pytest.mark.parametrize("kind", on(LEAKY_KINDS))
def test_a_leak_shows_in_the_cycles_and_in_the_control_state(kind):
    first, second = leaky_pair(kind)
    comparison = compare(kind, [first], [second])
    assert comparison.cycles[0] != comparison.cycles[1]
    assert comparison.difference is not None


@pytest.mark.parametrize("kind", on(PRIME_KINDS))
def test_a_leak_that_keeps_the_cycles_shows_in_the_control_state(kind):
    comparison = compare(kind, [leaky_power(0x801000)], [leaky_power(0x800100)])
    assert comparison.cycles[0] == comparison.cycles[1]
    assert comparison.difference is not None


@pytest.mark.parametrize("kind", on(LEAKY_KINDS))
def test_a_leak_shows_in_the_cycles_of_a_neighbour(kind):
    neighbour = cases_of("mod-exp" if kind in PRIME_KINDS else "binary-mul")[0]
    first, second = ([leaky, neighbour] for leaky in leaky_pair(kind))
    (_, with_first), (_, with_second) = compare(kind, first, second).cycles
    assert with_first != with_second


@pytest.mark.slow
def test_another_matrix_shows_in_the_control_state_of_mlkem():
    first, second = ([mlkem_jobs.keygen(512, bytes([d]) * 64)] for d in (1, 2))
    assert compare("mlkem", first, second).difference is not None


def test_every_operation_of_the_device_is_compared_or_takes_no_secret():
    compared = {cases_of(name)[0].job.opcode for name in PRIME | BINARY | MLKEM}
    public = {op.opcode for op in operations.table() if not op.secret}
    assert compared | public == set(Opcode)


@pytest.mark.slow
def test_every_data_register_exists():
    names = {name for config in KINDS.values() for name in twins(config).devices[0].state}
    unused = [
        p for p in data_registers.DATA if not any(data_registers.matches(p, n) for n in names)
    ]
    assert unused == []
