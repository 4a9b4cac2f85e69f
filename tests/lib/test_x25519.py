# SPDX-License-Identifier: MIT
"""X25519 through the library and the RTL. The values in hex are those of RFC 7748."""

import ctypes
import random

import pytest

from lib.rig import SimBus, engine_register, refused
from lib.software import SoftwareKey
from model.reference import X25519_P as P
from model.reference import sqrt_mod, x25519
from spec.layout import EngineReg, Opcode
from support.binding import Device, check, library
from support.marks import slow

A = 486662


def string(value):
    return value.to_bytes(32, "little")


BASE = string(9)
KEY = random.Random(25519).randbytes(32)


@pytest.fixture(scope="module")
def device():
    with Device("sim:prime") as opened:
        yield opened


@pytest.mark.parametrize(
    ("private", "peer", "secret"),
    [
        (
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ),
        (
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ),
    ],
    ids=["first", "second"],
)
def test_the_rfcs_examples_give_its_results(device, private, peer, secret):
    inputs = bytes.fromhex(private), bytes.fromhex(peer)
    with device.expect_jobs(1):
        assert device.x25519(*inputs).hex() == x25519(*inputs).hex() == secret


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        (1, "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"),
        slow(1000, "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"),
    ],
)
def test_the_rfcs_iteration_gives_its_result(device, rounds, expected):
    k = u = BASE
    with device.expect_jobs(rounds):
        for _ in range(rounds):
            k, u = device.x25519(k, u), k
    assert k.hex() == expected


def test_the_rfcs_exchange_gives_its_secret(device):
    alice = bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
    bob = bytes.fromhex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb")
    publics = device.batch(device.submit.x25519_public(key) for key in (alice, bob))
    assert [public.hex() for public in publics] == [
        "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
        "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
    ]
    pairs = [(alice, publics[1]), (bob, publics[0])]
    secret = bytes.fromhex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742")
    assert device.batch(device.submit.x25519(*pair) for pair in pairs) == [secret, secret]


def test_generated_keys_agree_with_openssl(device, tmp_path):
    peer = SoftwareKey(tmp_path / "key", "X25519")
    with device.expect_jobs(4):
        private, public = device.x25519_keygen()
        other, other_public = device.submit.x25519_keygen().wait()
        assert device.x25519(private, peer.public) == peer.derive(public)
        assert device.x25519_public(peer.private) == peer.public
    assert other != private
    assert other_public == x25519(other, BASE)


def test_the_device_clamps_the_private_key(device):
    keys = [bytes(32), string(7 | 1 << 255), b"\xff" * 32, string(2**254 - 8)]
    results = device.batch(device.submit.x25519_public(key) for key in keys)
    assert results == [x25519(key, BASE) for key in keys]
    assert results[0] == results[1] != results[2] == results[3]


def test_non_canonical_and_twist_inputs_are_taken(device):
    assert sqrt_mod(2**3 + A * 2**2 + 2, P) is None  # so u = 2 is on the twist
    values = [2, P - 2, P + 2, P + 9, 2**255 - 1, 2**255 + 9, 2**256 - 1]
    results = device.batch(device.submit.x25519(KEY, string(u)) for u in values)
    assert results == [x25519(KEY, string(u % 2**255 % P)) for u in values]


def points_of_order_8():
    """Halve the point u = 1, of order 4: u + 1/u is then a root w of w^2 - 4w - 4A - 4."""
    root = sqrt_mod(A + 2, P)
    for w in (2 + 2 * root, 2 - 2 * root):
        if (spread := sqrt_mod(w * w - 4, P)) is not None:
            yield from ((w + sign * spread) * pow(2, -1, P) % P for sign in (1, -1))


def test_every_point_of_small_order_is_refused(device):
    values = [0, 1, P - 1, *points_of_order_8(), P, P + 1, 2**255, 2**255 + P + 1]
    assert len(set(values)) == 9
    assert all(x25519(KEY, string(u)) == bytes(32) for u in values)
    outcomes = device.batch(device.submit.x25519(KEY, string(u)) for u in values)
    assert outcomes == ["AT_INFINITY"] * len(values)


def test_the_time_hides_the_key_and_any_peer_but_the_base_point():
    def cycles(private, peer):
        with Device("sim:prime") as fresh:
            job = fresh.submit.x25519(private, peer)
            assert job.wait() == x25519(private, peer)
        return job.cycles, job.core_cycles

    keys, peers = (bytes(32), b"\xff" * 32, KEY), (b"\x0a" + bytes(31), KEY, b"\xff" * 32)
    first, *others = map(cycles, keys, peers)
    assert others == [first, first]
    [(key_generation, _)] = {cycles(key, BASE) for key in keys}
    assert 3 * key_generation < first[0]
    assert first[0] > first[1] == 0


def test_the_secret_may_overwrite_an_input(device):
    buffer = ctypes.create_string_buffer(KEY, 32)
    check(library().fpgaecc_x25519(device.handle, buffer, buffer, buffer, 0, None))
    assert buffer.raw == x25519(KEY, KEY)


def test_a_device_without_x25519_gets_no_job():
    operations = engine_register(EngineReg.OPERATIONS)
    with SimBus() as bus:
        bus.on_read = lambda offset, word: word & ~((offset == operations) << Opcode.X25519)
        with bus.open() as device, device.expect_jobs(0), refused("UNSUPPORTED"):
            device.x25519_keygen()
