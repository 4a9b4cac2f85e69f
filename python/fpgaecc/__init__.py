# SPDX-License-Identifier: MIT
"""Modular arithmetic, RSA and elliptic curves on the fpgaecc accelerator.

For example::

    with fpgaecc.Device("sim") as device:
        key = device.ec_keygen("P-256")
        signature = device.ecdsa_sign(key, digest)
        print(device.last_cycles)

`FpgaeccIP` and `SimulatedBoard` need the pynq package, which is imported when they are first used.
"""

import importlib
from typing import TYPE_CHECKING

from ._abi import VERSION, Field, Multiplier, Operation, Status, Use
from ._library import Error, library_version
from .bus import Bus
from .device import Device
from .info import Counters, DeviceInfo, EngineInfo, Stats, count_fallback, stats
from .job import Job
from .keys import (
    Curve,
    CurveParameters,
    EcKey,
    Ed25519Key,
    Encapsulation,
    MlkemKeyPair,
    Point,
    RsaKey,
    Signature,
    X25519KeyPair,
    curves,
)
from .operations import Submitter
from .simulator import Simulator, simulators
from .stored import StoredKeyInfo, stored_keys

__version__ = VERSION

__all__ = [
    "Bus",
    "Counters",
    "Curve",
    "CurveParameters",
    "Device",
    "DeviceInfo",
    "EcKey",
    "Ed25519Key",
    "Encapsulation",
    "EngineInfo",
    "Error",
    "Field",
    "Job",
    "MlkemKeyPair",
    "Multiplier",
    "Operation",
    "Point",
    "RsaKey",
    "Signature",
    "Simulator",
    "Stats",
    "Status",
    "StoredKeyInfo",
    "Submitter",
    "Use",
    "X25519KeyPair",
    "count_fallback",
    "curves",
    "library_version",
    "simulators",
    "stats",
    "stored_keys",
]

if TYPE_CHECKING:
    from .pynq_board import SimulatedBoard as SimulatedBoard
    from .pynq_driver import FpgaeccIP as FpgaeccIP
else:

    def __getattr__(name: str) -> type:
        module = {"FpgaeccIP": ".pynq_driver", "SimulatedBoard": ".pynq_board"}.get(name)
        if module is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(module, __name__), name)
