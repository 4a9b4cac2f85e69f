# SPDX-License-Identifier: MIT
"""The curves that the device holds: their numbers stay off the bus, and nothing else changes."""

import dataclasses

import pytest

from lib.rig import (
    COMMAND_REGISTERS,
    SimBus,
    engine_register,
    operand_offset,
    refused,
    slot_register,
    with_command,
)
from model import reference
from spec import layout
from spec.layout import Block, EngineReg, SlotReg
from support.marks import slow

P256 = reference.named_curve("P-256")
CURVE_OPERANDS = range(operand_offset(Block.CURVE_P), operand_offset(Block.POINT_X))


@pytest.fixture
def bus():
    with SimBus() as bus:
        yield bus


def sent(bus):
    """The curve id of the last command, and whether any of a curve's numbers was written."""
    commands = [word for offset, word in bus.writes if offset in COMMAND_REGISTERS]
    numbers = any(offset in CURVE_OPERANDS for offset, _ in bus.writes)
    return layout.SLOT_COMMAND_CURVE_FIELD.get(commands[-1]), numbers


@pytest.mark.parametrize("name", ["P-256", "P-384", "P-521"])
def test_a_held_curve_is_not_sent_by_name_or_by_numbers(bus, name):
    curve = reference.named_curve(name)
    with bus.open() as device:
        for given in (name, curve, dataclasses.replace(curve, h=0)):
            device.point_check(given, curve.g)
            assert sent(bus) == (layout.Curve[name.replace("-", "_")], False)


@pytest.mark.parametrize("name", ["P-256", slow("P-384"), slow("P-521")])
def test_the_rom_has_the_order_and_the_base_point(bus, name):
    curve = reference.named_curve(name)
    d, k, z = curve.n - 2, curve.n // 3, 12345
    with bus.open() as device:
        assert device.sign(name, d, curve.digest_for(z), nonce=k) == curve.sign(d, k, z)
    assert not sent(bus)[1]


@pytest.mark.parametrize(
    "change", [{"g": P256.neg(P256.g)}, {"n": P256.n - 2}, {"h": 2}], ids=lambda c: next(iter(c))
)
def test_a_curve_that_differs_in_one_number_is_sent(bus, change):
    with bus.open() as device:
        device.point_check(dataclasses.replace(P256, **change), P256.g)
    assert sent(bus) == (0, True)


def test_a_device_that_holds_no_curve_gets_the_numbers(bus):
    bus.on_read = lambda offset, value: 0 if offset == engine_register(EngineReg.CURVES) else value
    with bus.open() as device:
        device.point_check("P-256", P256.g)
    assert sent(bus) == (0, True)


def vouched(bus):
    commands = [word for offset, word in bus.writes if offset in COMMAND_REGISTERS]
    return bool(layout.SLOT_COMMAND_FLAGS_FIELD.get(commands[-1]) >> layout.Flag.KNOWN_PRIMES & 1)


def test_the_library_vouches_for_the_primes_of_its_own_table_only(bus):
    known, unknown = map(reference.named_curve, ("brainpoolP160r1", "secp160r1"))
    with bus.open() as device:
        for curve, expected in ((P256, True), (known, True), (unknown, False)):
            device.point_check(curve, curve.g)
            assert vouched(bus) == expected


def test_a_device_without_that_flag_does_not_get_it(bus):
    bus.on_read = lambda offset, value: 0 if offset == engine_register(EngineReg.FLAGS) else value
    with bus.open() as device:
        device.point_check("P-256", P256.g)
    assert not vouched(bus)


def test_the_id_overrides_the_slot_for_one_job_only(bus):
    other = reference.named_curve("brainpoolP256r1")
    with bus.open() as device:
        bus.on_write = with_command(layout.SLOT_COMMAND_CURVE_FIELD, layout.Curve.P_256)
        device.point_check(other, P256.g)
        bus.mend()
        device.point_check(other, other.g)


# The low 256 bits of P-521's p and n would pass for a field and an order of their own.
@pytest.mark.parametrize("sizes", [(256, 256), (521, 520), (520, 521), (0, 0)], ids=str)
def test_sizes_other_than_the_curves_own_are_refused(bus, sizes):
    register = slot_register(SlotReg.SIZES_LOW, 0)
    held = with_command(layout.SLOT_COMMAND_CURVE_FIELD, layout.Curve.P_521)
    bus.on_write = lambda offset, value: (
        sizes[1] << 16 | sizes[0] if offset == register else held(offset, value)
    )
    with bus.open() as device, refused("TOO_LARGE"):
        device.point_check("P-521", reference.named_curve("P-521").g)


def test_other_operations_refuse_an_id(bus):
    bus.on_write = with_command(layout.SLOT_COMMAND_CURVE_FIELD, layout.Curve.P_256)
    with bus.open() as device:
        with refused("CURVE_ID"):
            device.mod_mul(2, 3, 7)
        with refused("CURVE_ID"):
            device.x25519_public(bytes(32))
