# SPDX-License-Identifier: MIT
"""Loads libfpgaecc, and converts values on their way to it and back."""

import ctypes
import enum
import functools
import operator
import os
from pathlib import Path
from typing import Any, TypeVar

from . import _abi
from ._abi import Status

SONAME = "libfpgaecc.so.0"

EnumT = TypeVar("EnumT", bound=enum.IntEnum)
StructureT = TypeVar("StructureT", bound=ctypes.Structure)


@functools.cache
def library() -> ctypes.CDLL:
    """The wheel's own copy, or in a source tree the one that the dynamic linker finds."""
    bundled = Path(__file__).resolve().parent / "lib" / SONAME
    try:
        loaded = ctypes.CDLL(str(bundled) if bundled.exists() else SONAME)
        for name, (result, *parameters) in _abi.FUNCTIONS.items():
            function = getattr(loaded, name)
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as error:
        raise ImportError(
            f"fpgaecc needs libfpgaecc {_abi.VERSION} or later ({error}). "
            "Install the package with pip, or run Python through build/run."
        ) from error
    return loaded


def library_version() -> str:
    """The version of the libfpgaecc that is loaded."""
    return text(library().fpgaecc_version())


def known(kind: type[EnumT], value: int) -> EnumT | int:
    """The member with this value, or the plain value if a newer library or device gave it."""
    try:
        return kind(value)
    except ValueError:
        return value


class Error(Exception):
    """The library or the device refused an operation, or failed. `status` says why."""

    def __init__(self, status: int, context: str = "") -> None:
        super().__init__(status, context)
        self.status = known(Status, status)
        self._context = context

    def __str__(self) -> str:
        reason = text(library().fpgaecc_strerror(self.status))
        name = text(library().fpgaecc_status_name(self.status))
        return f"{self._context}{': ' if self._context else ''}{reason} ({name})"


def check(status: int, context: str = "") -> None:
    if status != Status.OK:
        raise Error(status, context)


def sized(kind: type[StructureT], **members: Any) -> StructureT:
    return kind(size=ctypes.sizeof(kind), **members)


def text(string: bytes) -> str:
    return os.fsdecode(string)


def c_string(string: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(string)
    if b"\0" in encoded:
        raise ValueError(f"the name {string!r} contains a null character")
    return encoded


def byte_length(bits: int) -> int:
    return (bits + 7) // 8


def integer(value: int, bits: int = 0) -> tuple[bytes, int]:
    """The buffer and the length for an integer, which is padded to at least `bits`."""
    value = operator.index(value)
    if value < 0:
        raise ValueError("integers must not be negative")
    length = byte_length(max(bits, value.bit_length()))
    return value.to_bytes(length, "big"), length


def integer_pair(pair: tuple[int, int]) -> tuple[bytes, bytes, int]:
    """Two buffers and their one length, for a point or a signature."""
    first, second = map(operator.index, pair)
    bits = max(1, first.bit_length(), second.bit_length())
    return integer(first, bits)[0], *integer(second, bits)


def optional_point(point: tuple[int, int] | None) -> tuple[bytes | None, bytes | None, int]:
    return (None, None, 0) if point is None else integer_pair(point)


def word(value: int) -> int:
    """ctypes would silently cut a value down to 32 bits."""
    if not 0 <= value < 1 << 32:
        raise ValueError(f"{value} does not fit in 32 bits")
    return value


def octets(data: bytes) -> bytes:
    """Takes anything bytes-like, but not an integer or a list as `bytes()` would."""
    return memoryview(data).tobytes()


def integer_member(value: int | None) -> _abi.Bytes:
    """An integer inside a structure, which keeps the buffer alive."""
    if value is None:
        return _abi.Bytes()
    data, length = integer(value)
    return _abi.Bytes(ctypes.cast(ctypes.create_string_buffer(data), ctypes.c_void_p), length)


def output(bits: int) -> ctypes.Array[ctypes.c_char]:
    return ctypes.create_string_buffer(byte_length(bits))


def to_int(buffer: ctypes.Array[ctypes.c_char]) -> int:
    return int.from_bytes(buffer.raw, "big")
