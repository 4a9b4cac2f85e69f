# SPDX-License-Identifier: MIT
"""Private keys that the kernel driver stores: see `fpgaecc key`."""

import ctypes
from dataclasses import dataclass
from typing import Any

from . import _abi
from ._abi import Use
from ._connection import Connection
from ._library import c_string, check, library, sized, text
from ._ownership import Handle
from .keys import Curve, EcKey, Ed25519Key, RsaKey

_TYPES = {_abi.KEY_RSA: "RSA", _abi.KEY_EC: "EC", _abi.KEY_ED25519: "Ed25519"}


@dataclass(frozen=True)
class StoredKeyInfo:
    name: str
    type: str | None
    """One of "RSA", "EC" and "Ed25519"; None if the caller may not use the key."""
    bits: int
    curve: str | None
    uses: Use


def stored_keys() -> list[StoredKeyInfo]:
    """Root's stored keys, and then the calling user's. It needs the driver, but no device."""
    found: list[StoredKeyInfo] = []

    def visit(_context: int, pointer: Any) -> None:
        key = pointer.contents
        curve = key.curve and text(key.curve)
        found.append(
            StoredKeyInfo(text(key.name), _TYPES.get(key.type), key.bits, curve, Use(key.uses))
        )

    function = library().fpgaecc_stored_key_list
    check(function(function.argtypes[0](visit), None))
    return found


def _integer(member: _abi.Bytes) -> int:
    return int.from_bytes(ctypes.string_at(member.data, member.len), "big")


def open_key(connection: Connection, name: str) -> RsaKey | EcKey | Ed25519Key:
    owner, info = Handle(library().fpgaecc_stored_key_free), sized(_abi.StoredKeyInfo)
    status = connection.call(library().fpgaecc_stored_key_open, owner.pointer, c_string(name), 0)
    check(status, repr(name))
    check(library().fpgaecc_stored_key_get_info(owner, info))

    key: RsaKey | EcKey | Ed25519Key
    if info.rsa:
        key = RsaKey.__new__(RsaKey)
        key._n, key._e = _integer(info.n), _integer(info.e)
    elif info.ec:
        key = EcKey.__new__(EcKey)
        key._curve = Curve(text(info.curve))
    else:
        key = Ed25519Key()
    key._handle = owner.lend(info.rsa or info.ec or info.ed25519)
    return key
