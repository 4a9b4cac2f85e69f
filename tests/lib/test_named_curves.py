# SPDX-License-Identifier: MIT
"""The table of named curves, against software OpenSSL."""

import dataclasses

import pytest

from model import reference
from support import binding
from support.binding import library

ALIASES = {
    "P-192": ("prime192v1", "secp192r1", "nistp192"),
    "P-224": ("secp224r1", "nistp224"),
    "P-256": ("prime256v1", "secp256r1", "nistp256"),
    "P-384": ("secp384r1", "nistp384"),
    "P-521": ("secp521r1", "nistp521"),
}
BRAINPOOL = [f"brainpoolP{n}{kind}1" for n in (160, 192, 224, 256, 320, 384, 512) for kind in "rt"]
BINARY_ALIASES = {
    f"{kind}-{m}": (f"sect{m}{sec}", f"nist{kind.lower()}{m}")
    for m in (163, 233, 283, 409, 571)
    for kind, sec in (("K", "k1"), ("B", "r2" if m == 163 else "r1"))
}
OTHER_BINARY = ["sect163r1", "sect193r1", "sect193r2", "sect239k1"]
NAMES = [*ALIASES, "secp256k1", *BRAINPOOL, *BINARY_ALIASES, *OTHER_BINARY]


def test_the_list_has_every_curve_in_order():
    assert binding.curve_names() == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_the_parameters_are_openssls(name):
    expected = dataclasses.replace(reference.named_curve(name), name=name)
    assert binding.curve_params(name) == expected
    with binding.curve_handle(name) as curve:
        assert library().fpgaecc_curve_field_bits(curve) == expected.field_bits
        assert library().fpgaecc_curve_order_bits(curve) == expected.n.bit_length()


def test_aliases_are_taken_in_any_letter_case():
    for name in NAMES:
        for alias in (name, *(ALIASES | BINARY_ALIASES).get(name, ())):
            for spelling in (alias.lower(), alias.upper()):
                with binding.curve_handle(spelling) as curve:
                    assert library().fpgaecc_curve_name(curve).decode() == name


def test_explicit_parameters_have_no_name():
    with binding.curve_handle(reference.named_curve("P-256")) as curve:
        assert library().fpgaecc_curve_name(curve) is None
