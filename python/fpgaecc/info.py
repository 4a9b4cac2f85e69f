# SPDX-License-Identifier: MIT
"""A device's capabilities, and the counters of the device and the library."""

import ctypes
import dataclasses
from dataclasses import dataclass
from typing import Any

from . import _abi
from ._abi import Field, Held, Multiplier, Operation
from ._library import check, known, library, sized, text
from ._ownership import Handle


@dataclass(frozen=True)
class EngineInfo:
    field: Field | int
    multiplier: Multiplier | int
    contexts: int
    """Jobs that the engine interleaves."""
    operations: Operation
    modulus_bits: int
    curve_bits: int
    crt_prime_bits: int
    cycle_bound: int
    polynomial: int | None
    """A binary engine's polynomial, as `Device.gf2m_mul()` takes it."""
    held_curves: tuple[str, ...]
    """The built-in curves, whose parameters are in the device's ROM."""


@dataclass(frozen=True)
class DeviceInfo:
    name: str
    """A path, "sim:CONFIGURATION" or "bus"."""
    configuration: str
    version: tuple[int, int]
    """The major and minor version of the register interface."""
    slots: int
    simulated: bool
    engines: tuple[EngineInfo, ...]


@dataclass(frozen=True)
class Counters:
    """The library's counts for one `Device`, and the device's own, which do not start at 0."""

    submitted: int
    succeeded: int
    failed: int
    job_cycles: int
    resets: int
    device_jobs: int
    device_cycles: int
    device_busy_cycles: int
    device_accesses: int
    multiplier_cycles: int
    adder_cycles: int
    inverter_cycles: int
    transfer_cycles: int
    waiting_cycles: int
    repeats: int
    overruled: int


@dataclass(frozen=True)
class Stats:
    """Totals for this process, over all its devices."""

    hardware: int
    fallback: int
    cycles: int


def _members(structure: ctypes.Structure, kind: type) -> dict[str, Any]:
    return {field.name: getattr(structure, field.name) for field in dataclasses.fields(kind)}


def _engine_info(device: Handle, index: int) -> EngineInfo:
    found = sized(_abi.EngineInfo)
    check(library().fpgaecc_get_engine_info(device, found, index))
    terms = sum(1 << exponent for exponent in found.polynomial if exponent)
    members = _members(found, EngineInfo)
    members.update(
        field=known(Field, found.field),
        multiplier=known(Multiplier, found.multiplier),
        operations=Operation(found.operations),
        polynomial=terms + 1 if terms else None,
        held_curves=tuple(str(c.name).replace("_", "-") for c in Held if c & found.held_curves),
    )
    return EngineInfo(**members)


def device_info(device: Handle) -> DeviceInfo:
    found = sized(_abi.DeviceInfo)
    check(library().fpgaecc_get_device_info(device, found))
    return DeviceInfo(
        name=text(found.name),
        configuration=text(found.configuration),
        version=(found.version_major, found.version_minor),
        slots=found.slots,
        simulated=bool(found.simulated),
        engines=tuple(_engine_info(device, index) for index in range(found.engines)),
    )


def counters_from(found: _abi.Counters) -> Counters:
    return Counters(**_members(found, Counters))


def stats() -> Stats:
    """Returns the totals that are written to $FPGAECC_STATS at exit."""
    found = sized(_abi.Stats)
    check(library().fpgaecc_get_stats(found))
    return Stats(**_members(found, Stats))


def count_fallback() -> None:
    """Records that you did one operation in software instead."""
    library().fpgaecc_count_fallback()
