# SPDX-License-Identifier: MIT
"""Keys and curves, handled as other Python values are."""

import copy
import gc
import pickle

import pytest

from fpgaecc import Curve, EcKey, Error, RsaKey, stored_keys
from model import reference


def test_ecdh_takes_the_peers_key(device):
    curve = reference.named_curve("P-256")
    key, peer = EcKey("P-256", private=77), EcKey("prime256v1", public=curve.mul(5, curve.g))
    assert device.ecdh(key, peer) == curve.mul(5 * 77, curve.g)[0].to_bytes(32, "big")
    with pytest.raises(ValueError, match=r"the peer's key is on Curve\('secp256k1'\)"):
        device.ecdh(key, EcKey("secp256k1", public=peer.public))
    with pytest.raises(Error, match="NO_PUBLIC_KEY"):
        device.ecdh(key, key)


def test_an_rsa_key_gives_its_public_parts_and_names_what_it_lacks():
    key = RsaKey(3233, 17, 2753)
    assert (key.n, key.e, key.bits) == (3233, 17, 12)
    with pytest.raises(Error, match=r"CRT needs dp, dq, qinv too.*ERR_KEY"):
        RsaKey(3233, 17, 2753, p=61, q=53)


def test_a_copy_of_a_key_outlives_it():
    ec, rsa = copy.deepcopy([EcKey("P-256", private=77), RsaKey(3233, 17)])
    gc.collect()
    assert (ec.private, ec.curve.name, rsa.bits) == (77, "P-256", 12)


def test_curves_are_pickled_and_keys_are_not():
    for curve in (Curve("P-256"), Curve(Curve("K-163").parameters)):
        again = pickle.loads(pickle.dumps(curve))
        assert (again, again.name) == (curve, curve.name)
    for key in (EcKey("P-256", private=77), RsaKey(3233, 17)):
        with pytest.raises(TypeError, match="a key cannot be pickled"):
            pickle.dumps(key)


def test_no_stored_key_exists_without_the_driver(device):
    for call, status in (
        (stored_keys, "NO_DRIVER"),
        (lambda: device.open_key("name"), "NO_DRIVER"),
        (lambda: device.open_key("two words"), "KEY_NAME"),
    ):
        with pytest.raises(Error, match=status):
            call()
