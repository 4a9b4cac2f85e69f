# SPDX-License-Identifier: MIT
"""Parameters that cannot work stop elaboration with a message."""

import subprocess
from itertools import combinations

import pytest

from model.reference import gf2m_mul
from report.papers.bench import sources_of

ENGINE, LFSR = "fpgaecc_binary_engine", "fpgaecc_gf2_lfsr_multiplier"


def _lint(top, *arguments):
    command = ["verilator", "--lint-only", "--top-module", top, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("top", "parameter", "message"),
    [
        (ENGINE, "Kind=8'd1", "Kind must be"),
        (ENGINE, "M=2", "M must be from 3 to 571"),
        (ENGINE, "M=572", "M must be from 3 to 571"),
        (ENGINE, "K3=163", "M > K3 > K2 > K1 > 0 must hold"),
        (ENGINE, "K1=0", "M > K3 > K2 > K1 > 0 must hold"),
        (ENGINE, "K1=2", "the polynomial must be irreducible"),
        (ENGINE, "Width=0", "Width must be from 1 to M"),
        (ENGINE, "Width=164", "Width must be from 1 to M"),
        (LFSR, "Digit=0", "Digit must be from 1 to M"),
        (LFSR, "Digit=234", "Digit must be from 1 to M"),
        (LFSR, "Polynomial=234'h3", "Polynomial must have the terms x^M and 1"),
    ],
)
def test_illegal_parameter_is_named(top, parameter, message):
    result = _lint(top, f"-G{parameter}", *sources_of([top]))
    assert result.returncode != 0
    assert message in result.stderr


def _irreducible(polynomial):
    divisors = range(2, 2 << (polynomial.bit_length() - 1) // 2)
    return all(gf2m_mul(polynomial, 1, divisor) for divisor in divisors)


@pytest.mark.parametrize("m", [6, 7, 9])
def test_exactly_the_reducible_polynomials_are_refused(m, tmp_path):
    """Of all trinomials and pentanomials of that degree."""
    terms = [(k, 0, 0) for k in range(1, m)] + list(combinations(range(m - 1, 0, -1), 3))
    checks = [f'if (!fpgaecc_gf2_pkg::irreducible{m, *ks}) $warning("no {ks}");' for ks in terms]
    (tmp_path / "top.sv").write_text("\n".join(["module top;", *checks, "endmodule"]))

    messages = _lint("top", *sources_of(["fpgaecc_gf2_pkg"]), tmp_path / "top.sv").stderr
    for exponents in terms:
        polynomial = sum({1, *(1 << k for k in (m, *exponents))})
        assert (f"no {exponents}" in messages) != _irreducible(polynomial), exponents
