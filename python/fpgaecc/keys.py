# SPDX-License-Identifier: MIT
"""Curves, keys, points and signatures. All are immutable and belong to no device."""

import ctypes
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from typing import NamedTuple

from . import _abi
from ._abi import Field, Status
from ._library import (
    Error,
    c_string,
    check,
    integer,
    integer_member,
    library,
    optional_point,
    output,
    sized,
    text,
    to_int,
)
from ._ownership import Handle


class Point(NamedTuple):
    x: int
    y: int


class Signature(NamedTuple):
    r: int
    s: int


@dataclass(frozen=True)
class X25519KeyPair:
    """A private and a public key of 32 bytes each, as in RFC 7748."""

    private: bytes = dataclass_field(repr=False)
    public: bytes


@dataclass(frozen=True)
class MlkemKeyPair:
    """The decapsulation key and the encapsulation key of FIPS 203."""

    private: bytes = dataclass_field(repr=False)
    public: bytes


@dataclass(frozen=True)
class Encapsulation:
    """A shared secret, and the ciphertext that carries it to the owner of the private key."""

    secret: bytes = dataclass_field(repr=False)
    ciphertext: bytes


@dataclass(frozen=True)
class CurveParameters:
    """y² = x³ + ax + b modulo p, or y² + xy = x³ + ax² + b over GF(2^m) with the polynomial p."""

    p: int
    a: int
    b: int
    gx: int
    gy: int
    n: int
    """The prime order of the base point (gx, gy)."""
    h: int = 0
    """The cofactor; 0 if unknown."""
    field: Field = Field.PRIME


_CURVE_INTEGERS = ("p", "a", "b", "gx", "gy", "n", "h")


def curves() -> list[str]:
    """The canonical name of each named curve."""
    names = map(library().fpgaecc_curve_list, itertools.count())
    return [text(name) for name in itertools.takewhile(bool, names)]


class Curve:
    """A curve by name, such as "P-256" or "sect163k1", or by its parameters.

    Nothing checks that explicit parameters make a strong curve.
    """

    def __init__(self, curve: str | CurveParameters) -> None:
        self._handle = Handle(library().fpgaecc_curve_free)
        pointer = self._handle.pointer
        if isinstance(curve, CurveParameters):
            members = {name: integer_member(getattr(curve, name)) for name in _CURVE_INTEGERS}
            parameters = sized(_abi.CurveParams, field=Field(curve.field), **members)
            check(library().fpgaecc_curve_new(pointer, parameters, 0))
        else:
            check(library().fpgaecc_curve_by_name(pointer, c_string(curve)), repr(curve))

    @property
    def name(self) -> str | None:
        """The canonical name; None for explicit parameters."""
        name = library().fpgaecc_curve_name(self._handle)
        return text(name) if name else None

    @property
    def field_bits(self) -> int:
        return int(library().fpgaecc_curve_field_bits(self._handle))

    @property
    def order_bits(self) -> int:
        return int(library().fpgaecc_curve_order_bits(self._handle))

    @property
    def parameters(self) -> CurveParameters:
        found = sized(_abi.CurveParams)
        check(library().fpgaecc_curve_get_params(self._handle, found))
        members = {name: getattr(found, name) for name in _CURVE_INTEGERS}
        integers = {
            name: int.from_bytes(ctypes.string_at(member.data, member.len), "big")
            for name, member in members.items()
        }
        return CurveParameters(field=Field(found.field), **integers)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and self.parameters == other.parameters

    def __hash__(self) -> int:
        return hash(self.parameters)

    def __reduce__(self) -> tuple[type["Curve"], tuple[str | CurveParameters]]:
        return Curve, (self.name or self.parameters,)

    def __repr__(self) -> str:
        return f"Curve({self.name or self.parameters!r})"


def as_curve(curve: Curve | str) -> Curve:
    return curve if isinstance(curve, Curve) else Curve(curve)


class EcKey:
    """A private key in [1, n), a public key, or both. Nothing checks that the two match."""

    def __init__(
        self,
        curve: Curve | str,
        *,
        private: int | None = None,
        public: tuple[int, int] | None = None,
    ) -> None:
        curve = as_curve(curve)
        scalar = (None, 0) if private is None else integer(private, curve.order_bits)
        pointer = self._prepare(curve)
        check(
            library().fpgaecc_ec_key_new(
                pointer, curve._handle, *scalar, *optional_point(public), 0
            )
        )

    def _prepare(self, curve: Curve) -> ctypes.c_void_p:
        """Returns the pointer in which the library will store the key."""
        self._handle = Handle(library().fpgaecc_ec_key_free)
        self._curve = curve
        return self._handle.pointer

    @property
    def curve(self) -> Curve:
        return self._curve

    @property
    def private(self) -> int | None:
        """A copy of the private key, which Python will not wipe."""
        scalar = output(self.curve.order_bits)
        status = library().fpgaecc_ec_key_get_private(self._handle, scalar, len(scalar))
        if status == Status.NO_PRIVATE_KEY:
            return None
        check(status)
        return to_int(scalar)

    @property
    def public(self) -> Point:
        """Raises `Error` if the key was made without one: see `Device.ec_derive_public()`."""
        x, y = output(self.curve.field_bits), output(self.curve.field_bits)
        check(library().fpgaecc_ec_key_get_public(self._handle, x, y, len(x)))
        return Point(to_int(x), to_int(y))

    def __repr__(self) -> str:
        return f"<EcKey on {self.curve!r}>"


class Ed25519Key:
    """A private key and the public key derived from it. `Device.ed25519_key()` makes one."""

    def __init__(self) -> None:
        self._handle = Handle(library().fpgaecc_ed25519_key_free)

    def _part(self, get: Callable[..., int]) -> bytes:
        part = output(8 * _abi.ED25519_KEY_BYTES)
        check(get(self._handle, part))
        return part.raw

    @property
    def private(self) -> bytes:
        """A copy of the private key, which Python will not wipe."""
        return self._part(library().fpgaecc_ed25519_key_get_private)

    @property
    def public(self) -> bytes:
        return self._part(library().fpgaecc_ed25519_key_get_public)

    def __repr__(self) -> str:
        return "<Ed25519Key>"


class RsaKey:
    """A public key, or a private key with d, all five CRT components or (preferably) both."""

    def __init__(
        self,
        n: int,
        e: int,
        d: int | None = None,
        *,
        p: int | None = None,
        q: int | None = None,
        dp: int | None = None,
        dq: int | None = None,
        qinv: int | None = None,
    ) -> None:
        crt = {"p": p, "q": q, "dp": dp, "dq": dq, "qinv": qinv}
        missing = [name for name, part in crt.items() if part is None]
        if 0 < len(missing) < len(crt):
            raise Error(Status.KEY, f"CRT needs {', '.join(missing)} too")
        parts = {"n": n, "e": e, "d": d, **crt}
        parameters = sized(_abi.RsaParams, **{k: integer_member(v) for k, v in parts.items()})
        self._handle = Handle(library().fpgaecc_rsa_key_free)
        check(library().fpgaecc_rsa_key_new(self._handle.pointer, parameters, 0))
        self._n, self._e = int(n), int(e)

    @property
    def n(self) -> int:
        return self._n

    @property
    def e(self) -> int:
        return self._e

    @property
    def bits(self) -> int:
        return int(library().fpgaecc_rsa_key_bits(self._handle))

    def __repr__(self) -> str:
        return f"<RsaKey of {self.bits} bits>"
