# SPDX-License-Identifier: MIT
"""Turns each operation into a call of the library."""

import ctypes
import operator
from collections.abc import Callable
from typing import Any

from . import _abi
from ._abi import Status
from ._connection import Connection
from ._library import integer, integer_pair, library, octets, optional_point, output, to_int
from .job import Job
from .keys import (
    Curve,
    EcKey,
    Ed25519Key,
    Encapsulation,
    MlkemKeyPair,
    Point,
    RsaKey,
    Signature,
    X25519KeyPair,
    as_curve,
)

Function = Callable[..., int]

_INVALID_SIGNATURE: dict[int, bool] = {Status.BAD_SIGNATURE: False, Status.SIGNATURE_RANGE: False}
_X25519_BITS = 8 * _abi.X25519_BYTES
_MLKEM_BYTES = {
    512: {"public": 800, "private": 1632, "ciphertext": 768},
    768: {"public": 1184, "private": 2400, "ciphertext": 1088},
    1024: {"public": 1568, "private": 3168, "ciphertext": 1568},
}


def _exactly(length: int, what: str, data: bytes) -> bytes:
    data = octets(data)
    if len(data) != length:
        raise ValueError(f"{what} has {length} bytes, not {len(data)}")
    return data


def _x25519_string(data: bytes) -> bytes:
    return _exactly(_abi.X25519_BYTES, "an X25519 key", data)


def _mlkem_set(kind: str, key: bytes) -> tuple[int, bytes, int]:
    """The parameter set that a key's length shows, the key and that length."""
    key, lengths = octets(key), {size: of[kind] for size, of in _MLKEM_BYTES.items()}
    for size, length in lengths.items():
        if len(key) == length:
            return size, key, length
    choices = "{}, {} or {}".format(*lengths.values())
    raise ValueError(f"an ML-KEM {kind} key has {choices} bytes, not {len(key)}")


def _ec_key(key: EcKey) -> EcKey:
    """ctypes cannot tell one kind of handle from another."""
    if not isinstance(key, EcKey):
        raise TypeError(f"an EcKey is needed, not {type(key).__name__}")
    return key


def _digest(digest: bytes) -> tuple[bytes, int]:
    digest = octets(digest)
    return digest, len(digest)


def _ed25519_message(message: bytes, context: bytes) -> tuple[bytes, int, bytes, int]:
    message, context = octets(message), octets(context)
    return message, len(message), context, len(context)


def _masking(masked: bool) -> int:
    return _abi.MASKED if masked else 0


class Submitter:
    """The operations of a device. Through `Device.submit`, each returns a `Job` immediately."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _for_integer(self, function: Function, bits: int, *inputs: Any) -> Job[int]:
        result = output(bits)
        arguments = (result, len(result), *inputs)
        return Job(self._connection, function, arguments, lambda: to_int(result))

    def _for_point(self, function: Function, curve: Curve, *inputs: Any) -> Job[Point]:
        x, y = output(curve.field_bits), output(curve.field_bits)
        arguments = (x, y, len(x), *inputs)
        return Job(self._connection, function, arguments, lambda: Point(to_int(x), to_int(y)))

    def _modular(self, function: Function, a: int, b: int, modulus: int) -> Job[int]:
        bits = operator.index(modulus).bit_length()
        inputs = (*integer(a, bits), *integer(b, bits), *integer(modulus))
        return self._for_integer(function, bits, *inputs, 0)

    def _rsa(self, function: Function, key: RsaKey, value: int, flags: int) -> Job[int]:
        if not isinstance(key, RsaKey):
            raise TypeError(f"an RsaKey is needed, not {type(key).__name__}")
        return self._for_integer(function, key.bits, key._handle, *integer(value, key.bits), flags)

    def mod_mul(self, a: int, b: int, modulus: int) -> Job[int]:
        """a * b mod modulus, which must be odd and greater than 1, a and b."""
        return self._modular(library().fpgaecc_mod_mul, a, b, modulus)

    def mod_add(self, a: int, b: int, modulus: int) -> Job[int]:
        """a + b mod modulus, which must be odd and greater than 1, a and b."""
        return self._modular(library().fpgaecc_mod_add, a, b, modulus)

    def mod_sub(self, a: int, b: int, modulus: int) -> Job[int]:
        """a - b mod modulus, which must be odd and greater than 1, a and b."""
        return self._modular(library().fpgaecc_mod_sub, a, b, modulus)

    def gf2m_mul(self, a: int, b: int, polynomial: int) -> Job[int]:
        """a * b mod a polynomial over GF(2). Bit i of each is the coefficient of x^i."""
        return self._modular(library().fpgaecc_gf2m_mul, a, b, polynomial)

    def mod_exp(
        self,
        base: int,
        exponent: int,
        modulus: int,
        *,
        exponent_bits: int | None = None,
        public_exponent: bool = False,
        masked: bool = False,
    ) -> Job[int]:
        """base ** exponent mod modulus, which must be odd and greater than 1 and base.

        The exponent is secret, and is padded to `exponent_bits`: by default the length of the
        modulus, or its own if that is more. The cycles depend only on that length. With
        `public_exponent` they depend on the value, and are fewer.
        """
        bits = operator.index(modulus).bit_length()
        if exponent_bits is None:
            exponent_bits = bits
        elif not operator.index(exponent).bit_length() <= exponent_bits <= _abi.MAX_MODULUS_BITS:
            raise ValueError(
                f"exponent_bits must hold the exponent and be at most {_abi.MAX_MODULUS_BITS}"
            )
        inputs = (*integer(base, bits), *integer(exponent, exponent_bits), *integer(modulus))
        flags = (_abi.PUBLIC_EXPONENT if public_exponent else 0) | _masking(masked)
        return self._for_integer(library().fpgaecc_mod_exp, bits, *inputs, flags)

    def rsa_public(self, key: RsaKey, value: int) -> Job[int]:
        """value ** e mod n, without padding."""
        return self._rsa(library().fpgaecc_rsa_public, key, value, 0)

    def rsa_private(self, key: RsaKey, value: int, *, masked: bool = False) -> Job[int]:
        """value ** d mod n, without padding. The device checks the result against e."""
        return self._rsa(library().fpgaecc_rsa_private, key, value, _masking(masked))

    def point_mul(
        self,
        curve: Curve | str,
        scalar: int,
        point: tuple[int, int] | None = None,
        *,
        cofactor: bool = False,
        masked: bool = False,
    ) -> Job[Point]:
        """scalar * point (by default the base point), for a secret scalar in [1, n)."""
        curve = as_curve(curve)
        inputs = (curve._handle, *integer(scalar, curve.order_bits), *optional_point(point))
        flags = (_abi.COFACTOR if cofactor else 0) | _masking(masked)
        return self._for_point(library().fpgaecc_point_mul, curve, *inputs, flags)

    def point_check(
        self, curve: Curve | str, point: tuple[int, int], *, subgroup: bool = False
    ) -> Job[None]:
        """Raises `Error` unless the point is on the curve, and with `subgroup` has order n."""
        flags = _abi.CHECK_SUBGROUP if subgroup else 0
        arguments = (as_curve(curve)._handle, *integer_pair(point), flags)
        return Job(self._connection, library().fpgaecc_point_check, arguments, lambda: None)

    def ec_keygen(self, curve: Curve | str, *, masked: bool = False) -> Job[EcKey]:
        """Generates a key pair from getrandom(). The private key stays inside the library."""
        curve, key = as_curve(curve), EcKey.__new__(EcKey)
        arguments = (ctypes.byref(key._prepare(curve)), curve._handle, _masking(masked))
        return Job(self._connection, library().fpgaecc_ec_keygen, arguments, lambda: key)

    def ec_derive_public(self, key: EcKey, *, masked: bool = False) -> Job[Point]:
        """The public key that belongs to the key's private part."""
        function = library().fpgaecc_ec_derive_public
        return self._for_point(function, _ec_key(key).curve, key._handle, _masking(masked))

    def ecdh(
        self,
        key: EcKey,
        peer: EcKey | tuple[int, int],
        *,
        cofactor: bool = False,
        masked: bool = False,
    ) -> Job[bytes]:
        """The x coordinate of private key * peer, padded to the length of the field.

        The peer is a point on the key's curve, or a key of that curve with a public part.
        Without `cofactor`, a first job checks its subgroup unless the curve's cofactor is 1.
        """
        secret = output(_ec_key(key).curve.field_bits)
        if isinstance(peer, EcKey):
            if peer.curve != key.curve:
                raise ValueError(f"the peer's key is on {peer.curve!r}, not {key.curve!r}")
            peer = peer.public
        flags = (_abi.COFACTOR if cofactor else 0) | _masking(masked)
        arguments = (secret, len(secret), key._handle, *integer_pair(peer), flags)
        return Job(self._connection, library().fpgaecc_ecdh, arguments, lambda: secret.raw)

    def ecdsa_sign(
        self, key: EcKey, digest: bytes, *, nonce: int | None = None, masked: bool = False
    ) -> Job[Signature]:
        """Signs a digest. A `nonce` of your own that is biased or reused reveals the key."""
        bits = _ec_key(key).curve.order_bits
        r, s = output(bits), output(bits)
        function, nonce_input = library().fpgaecc_ecdsa_sign, list[object]()
        if nonce is not None:
            function, nonce_input = library().fpgaecc_ecdsa_sign_with_nonce, [*integer(nonce, bits)]
        arguments = (r, s, len(r), key._handle, *_digest(digest), *nonce_input, _masking(masked))
        return Job(self._connection, function, arguments, lambda: Signature(to_int(r), to_int(s)))

    def ecdsa_verify(self, key: EcKey, digest: bytes, signature: tuple[int, int]) -> Job[bool]:
        """Whether the signature is valid. A bad key or a fault raises `Error`."""
        return Job(
            self._connection,
            library().fpgaecc_ecdsa_verify,
            (_ec_key(key)._handle, *_digest(digest), *integer_pair(signature), 0),
            lambda: True,
            answers=_INVALID_SIGNATURE,
        )

    def x25519(self, private: bytes, peer: bytes, *, masked: bool = False) -> Job[bytes]:
        """The shared secret of RFC 7748. A peer of small order raises `Error`."""
        secret = output(_X25519_BITS)
        arguments = (secret, _x25519_string(private), _x25519_string(peer), _masking(masked))
        return Job(self._connection, library().fpgaecc_x25519, arguments, lambda: secret.raw)

    def x25519_derive_public(self, private: bytes, *, masked: bool = False) -> Job[bytes]:
        """The public key of RFC 7748."""
        public = output(_X25519_BITS)
        function = library().fpgaecc_x25519_derive_public
        arguments = (public, _x25519_string(private), _masking(masked))
        return Job(self._connection, function, arguments, lambda: public.raw)

    def x25519_keygen(self, *, masked: bool = False) -> Job[X25519KeyPair]:
        """Generates a key pair. The private key comes from getrandom()."""
        private, public = output(_X25519_BITS), output(_X25519_BITS)
        return Job(
            self._connection,
            library().fpgaecc_x25519_keygen,
            (private, public, _masking(masked)),
            lambda: X25519KeyPair(private.raw, public.raw),
        )

    def ed25519_key(self, private: bytes, *, masked: bool = False) -> Job[Ed25519Key]:
        """The key pair for RFC 8032's 32-byte private key. The device derives the public key."""
        key, private = Ed25519Key(), _exactly(_abi.ED25519_KEY_BYTES, "an Ed25519 key", private)
        arguments = (ctypes.byref(key._handle.pointer), private, _masking(masked))
        return Job(self._connection, library().fpgaecc_ed25519_key_new, arguments, lambda: key)

    def ed25519_keygen(self, *, masked: bool = False) -> Job[Ed25519Key]:
        """A key pair. The private key comes from getrandom() and stays inside the library."""
        key = Ed25519Key()
        arguments = (ctypes.byref(key._handle.pointer), _masking(masked))
        return Job(self._connection, library().fpgaecc_ed25519_keygen, arguments, lambda: key)

    def ed25519_sign(
        self,
        key: Ed25519Key,
        message: bytes,
        *,
        context: bytes = b"",
        prehashed: bool = False,
        masked: bool = False,
    ) -> Job[bytes]:
        """Signs a message of any length.

        `prehashed` selects Ed25519ph, and `message` is then the message's SHA-512 digest.
        Otherwise a `context` that is not empty selects Ed25519ctx.
        """
        if not isinstance(key, Ed25519Key):
            raise TypeError(f"an Ed25519Key is needed, not {type(key).__name__}")
        signature = output(8 * _abi.ED25519_SIGNATURE_BYTES)
        flags = (_abi.PREHASHED if prehashed else 0) | _masking(masked)
        arguments = (signature, key._handle, *_ed25519_message(message, context), flags)
        function = library().fpgaecc_ed25519_sign
        return Job(self._connection, function, arguments, lambda: signature.raw)

    def ed25519_verify(
        self,
        public: bytes,
        message: bytes,
        signature: bytes,
        *,
        context: bytes = b"",
        prehashed: bool = False,
    ) -> Job[bool]:
        """Whether the signature is valid. A public key that encodes no point raises `Error`."""
        arguments = (
            _exactly(_abi.ED25519_KEY_BYTES, "an Ed25519 key", public),
            *_ed25519_message(message, context),
            _exactly(_abi.ED25519_SIGNATURE_BYTES, "an Ed25519 signature", signature),
            _abi.PREHASHED if prehashed else 0,
        )
        function = library().fpgaecc_ed25519_verify
        return Job(self._connection, function, arguments, lambda: True, answers=_INVALID_SIGNATURE)

    def mlkem_keygen(self, size: int = 768, *, seed: bytes | None = None) -> Job[MlkemKeyPair]:
        """Generates an ML-KEM-512, -768 or -1024 key pair. `seed` is d then z, or else random."""
        if (lengths := _MLKEM_BYTES.get(operator.index(size))) is None:
            raise ValueError(f"the parameter set is 512, 768 or 1024, not {size}")
        if seed is not None:
            seed = _exactly(_abi.MLKEM_SEED_BYTES, "an ML-KEM seed", seed)
        private, public = output(8 * lengths["private"]), output(8 * lengths["public"])
        return Job(
            self._connection,
            library().fpgaecc_mlkem_keygen,
            (private, len(private), public, len(public), size, seed, 0),
            lambda: MlkemKeyPair(private.raw, public.raw),
        )

    def mlkem_encaps(self, public: bytes, *, message: bytes | None = None) -> Job[Encapsulation]:
        """Generates a shared secret. If you pass `message`, anyone who knows it has the secret."""
        key = _mlkem_set("public", public)
        if message is not None:
            message = _exactly(_abi.MLKEM_MESSAGE_BYTES, "an ML-KEM message", message)
        secret = output(8 * _abi.MLKEM_SECRET_BYTES)
        ciphertext = output(8 * _MLKEM_BYTES[key[0]]["ciphertext"])
        return Job(
            self._connection,
            library().fpgaecc_mlkem_encaps,
            (secret, ciphertext, len(ciphertext), *key, message, 0),
            lambda: Encapsulation(secret.raw, ciphertext.raw),
        )

    def mlkem_decaps(self, private: bytes, ciphertext: bytes) -> Job[bytes]:
        """Recovers the shared secret. A tampered ciphertext gives a different one, not an error."""
        secret, ciphertext = output(8 * _abi.MLKEM_SECRET_BYTES), octets(ciphertext)
        arguments = (secret, *_mlkem_set("private", private), ciphertext, len(ciphertext), 0)
        return Job(self._connection, library().fpgaecc_mlkem_decaps, arguments, lambda: secret.raw)
