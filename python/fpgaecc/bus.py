# SPDX-License-Identifier: MIT
"""Lets the library reach a device's registers through Python functions."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _abi
from ._library import sized, word


@dataclass(frozen=True)
class Bus:
    """Callbacks that access the device's registers.

    The functions are called one at a time, from any thread, and must not use this package's
    devices. An exception in one is a failed transfer, and becomes the cause of the `Error`.
    """

    read: Callable[[int], int]
    """Returns the 32-bit register at a byte offset."""
    write: Callable[[int, int], object]
    """Takes a byte offset and a value."""
    wait: Callable[[int], object] | None = None
    """Returns once the interrupt line is high or about the given number of cycles have passed."""


def callbacks(bus: Bus, failures: list[BaseException]) -> _abi.Bus:
    """Converts the bus for the library. The latest exception is left in `failures`."""

    def guarded(function: Callable[..., object]) -> Callable[..., int]:
        # ctypes would print an exception and hand the library an undefined result.
        def callback(_context: int | None, *arguments: Any) -> int:
            try:
                function(*arguments)
            except BaseException as error:
                failures[:] = [error]
                return -1
            return 0

        return callback

    def read(offset: int, value: "ctypes._Pointer[ctypes.c_uint32]") -> None:
        value[0] = word(bus.read(offset))

    functions = {"read": read, "write": bus.write, "wait": bus.wait}
    types: dict[str, Any] = {name: kind for name, kind, *_ in _abi.Bus._fields_}
    members: dict[str, Any] = {
        name: types[name](guarded(function)) for name, function in functions.items() if function
    }
    return sized(_abi.Bus, **members)
