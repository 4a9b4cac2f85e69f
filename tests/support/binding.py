# SPDX-License-Identifier: MIT
"""Calls libfpgaecc as a C program would, through the Python package's declarations.

    with Device("sim:prime") as device:
        product = device.mod_mul(2, 3, 7)          # blocks
        job = device.submit.ecdh("P-256", d, peer)  # gives a Job
        secret = job.wait()

A failure raises Error, after a check that the library left the outputs alone. A curve is a name,
or a reference.Curve for explicit parameters. Where an integer goes, bytes are passed on as they
are. library() has every C function under its own name, for calls that this layer cannot make.

The package's own Device cannot test the library: it never makes a blocking call, pads every
integer, and hides the buffers of a call that fails.
"""

import collections
import contextlib
import ctypes
import functools
from collections.abc import Callable, Iterable, Iterator
from ctypes import byref, c_int, c_void_p
from typing import Any

import fpgaecc
from fpgaecc import Field, Status, _abi, _library
from fpgaecc._abi import CHECK_SUBGROUP, COFACTOR, PEER_VALIDATED, PUBLIC_EXPONENT, X25519_BYTES
from fpgaecc._library import sized
from model.reference import BinaryCurve, Curve, Point, RsaKey

from . import paths

OK, PENDING, MASKED = Status.OK, Status.PENDING, _abi.MASKED

Number = int | bytes
AnyCurve = str | Curve

_UNWRITTEN = b"\xee"
_BATCH_WINDOW = 64


@functools.cache
def library() -> ctypes.CDLL:
    # The package asks for the library by its soname, and so gets the copy that is loaded.
    ctypes.CDLL(str(paths.BUILD / "lib" / "libfpgaecc.so"))
    return _library.library()


class Error(Exception):
    """A failed call. `name` is the status without its prefix, such as "NOT_ON_CURVE"."""

    def __init__(self, status: int) -> None:
        self.status = status
        self.name = library().fpgaecc_status_name(status).decode().removeprefix("FPGAECC_ERR_")
        super().__init__(f"{self.name}: {library().fpgaecc_strerror(status).decode()}")


def check(status: int) -> None:
    if status != OK:
        raise Error(status)


def encode(value: Number, length: int = 0) -> bytes:
    """Return an integer big-endian, in at least `length` bytes."""
    if isinstance(value, bytes):
        return value.rjust(length, b"\0")
    return value.to_bytes(max(length, (value.bit_length() + 7) // 8), "big")


def member(value: Number) -> _abi.Bytes:
    """Return an integer as a member of a structure, which keeps the buffer alive."""
    data = encode(value)
    return _abi.Bytes(ctypes.cast(ctypes.create_string_buffer(data), c_void_p), len(data))


def _inputs(*values: Number) -> tuple[Any, ...]:
    """Return the arguments for integers that share one length, which is never 0."""
    length = max(1, *(len(encode(value)) for value in values))
    return *(encode(value, length) for value in values), length


class _Outputs:
    """Buffers of one length, filled with a pattern that shows whether the library wrote them."""

    def __init__(self, count: int, bits: int) -> None:
        self._blank = _UNWRITTEN * ((bits + 7) // 8)
        self._buffers = [
            ctypes.create_string_buffer(self._blank, len(self._blank)) for _ in range(count)
        ]
        self.arguments = (*self._buffers, len(self._blank))

    def _decode(self, raw: bytes) -> Any:
        return int.from_bytes(raw, "big")

    def collect(self, status: int) -> Any:
        """Return None, one value or a pair, or raise the status."""
        if status != OK:
            assert all(b.raw == self._blank for b in self._buffers), "a failed call gave output"
            raise Error(status)
        values = tuple(self._decode(buffer.raw) for buffer in self._buffers)
        return values[0] if len(values) == 1 else values or None


class _Strings(_Outputs):
    """X25519's outputs, which stay bytes and have no length argument."""

    def __init__(self, count: int) -> None:
        super().__init__(count, 8 * X25519_BYTES)
        self.arguments = self.arguments[:-1]

    def _decode(self, raw: bytes) -> Any:
        return raw


class _Prefixes(_Outputs):
    """ML-KEM's outputs: strings of these lengths, each at the start of a longer buffer."""

    def __init__(self, *lengths: int) -> None:
        super().__init__(len(lengths), 8 * 4096)
        self._lengths = lengths

    def collect(self, status: int) -> Any:
        super().collect(status)
        strings = tuple(b.raw[:n] for b, n in zip(self._buffers, self._lengths, strict=True))
        return strings[0] if len(strings) == 1 else strings


@contextlib.contextmanager
def _handle(make: Callable[..., int], free: Callable[..., None], *arguments: Any) -> Iterator[Any]:
    handle = c_void_p()
    check(make(byref(handle), *arguments))
    try:
        yield handle
    finally:
        free(handle)


def curve_handle(curve: AnyCurve) -> contextlib.AbstractContextManager[Any]:
    lib = library()
    if isinstance(curve, str):
        return _handle(lib.fpgaecc_curve_by_name, lib.fpgaecc_curve_free, curve.encode())
    parts = {name: getattr(curve, name) for name in "pabnh"} | {"gx": curve.g[0], "gy": curve.g[1]}
    field = Field.BINARY if isinstance(curve, BinaryCurve) else Field.PRIME
    params = sized(_abi.CurveParams, field=field, **{name: member(v) for name, v in parts.items()})
    return _handle(lib.fpgaecc_curve_new, lib.fpgaecc_curve_free, byref(params), 0)


@contextlib.contextmanager
def ec_key_handle(
    curve: AnyCurve, private: Number | None = None, public: Point | None = None
) -> Iterator[Any]:
    lib = library()
    scalar = (None, 0) if private is None else _inputs(private)
    point = (None, None, 0) if public is None else _inputs(*public)
    with (
        curve_handle(curve) as handle,
        _handle(lib.fpgaecc_ec_key_new, lib.fpgaecc_ec_key_free, handle, *scalar, *point, 0) as key,
    ):
        yield key


def rsa_key_handle(**parts: Number) -> contextlib.AbstractContextManager[Any]:
    lib = library()
    params = sized(_abi.RsaParams, **{name: member(value) for name, value in parts.items()})
    return _handle(lib.fpgaecc_rsa_key_new, lib.fpgaecc_rsa_key_free, byref(params), 0)


def curve_names() -> list[str]:
    """Return the main name of each of the library's curves."""
    library()
    return fpgaecc.curves()


def curve_params(name: str) -> Curve:
    """Return the library's parameters for a named curve."""
    library()
    found = fpgaecc.Curve(name).parameters
    kind = {Field.PRIME: Curve, Field.BINARY: BinaryCurve}[found.field]
    return kind(name, *(getattr(found, part) for part in "pabnh"), g=(found.gx, found.gy))


def _field_bits(key: Any) -> int:
    return library().fpgaecc_curve_field_bits(library().fpgaecc_ec_key_curve(key))


def _order_bits(key: Any) -> int:
    return library().fpgaecc_curve_order_bits(library().fpgaecc_ec_key_curve(key))


Collector = Callable[[int], Any]


class _Operations:
    """The operations. A subclass says whether they block."""

    def _run(self, function: str, collect: Collector, *arguments: Any) -> Any:
        raise NotImplementedError

    def _modular(self, function: str, a: Number, b: Number, modulus: Number, flags: int = 0) -> Any:
        out = _Outputs(1, 8 * max(1, len(encode(modulus))))
        inputs = (*_inputs(a), encode(b), len(encode(b)), *_inputs(modulus))
        return self._run(function, out.collect, *out.arguments, *inputs, flags)

    def mod_mul(self, a: Number, b: Number, modulus: Number) -> Any:
        return self._modular("mod_mul", a, b, modulus)

    def mod_add(self, a: Number, b: Number, modulus: Number) -> Any:
        return self._modular("mod_add", a, b, modulus)

    def mod_sub(self, a: Number, b: Number, modulus: Number) -> Any:
        return self._modular("mod_sub", a, b, modulus)

    def mod_exp(self, base: Number, exponent: Number, modulus: Number, public: bool = False) -> Any:
        """A secret exponent's length shows in the time; pass bytes to choose it."""
        return self._modular("mod_exp", base, exponent, modulus, PUBLIC_EXPONENT * public)

    def gf2m_mul(self, a: Number, b: Number, polynomial: Number) -> Any:
        return self._modular("gf2m_mul", a, b, polynomial)

    def _rsa(self, function: str, value: Number, parts: dict[str, int]) -> Any:
        with rsa_key_handle(**parts) as key:
            out = _Outputs(1, library().fpgaecc_rsa_key_bits(key))
            return self._run(function, out.collect, *out.arguments, key, *_inputs(value), 0)

    def rsa_public(self, n: int, e: int, value: Number) -> Any:
        return self._rsa("rsa_public", value, {"n": n, "e": e})

    def rsa_plain(self, n: int, e: int, d: int, value: Number) -> Any:
        """The private operation with a key that has no CRT parts."""
        return self._rsa("rsa_private", value, {"n": n, "e": e, "d": d})

    def rsa_private(self, key: RsaKey, value: Number, with_d: bool = True) -> Any:
        """The private operation with the CRT parts. Without d, nothing but CRT can succeed."""
        parts = {name: part for name, part in vars(key).items() if with_d or name != "d"}
        return self._rsa("rsa_private", value, parts)

    def point_mul(
        self, curve: AnyCurve, scalar: Number, point: Point | None = None, cofactor: bool = False
    ) -> Any:
        """Multiply `point`, or the base point if it is None."""
        with curve_handle(curve) as handle:
            out = _Outputs(2, library().fpgaecc_curve_field_bits(handle))
            coordinates = (None, None, 0) if point is None else _inputs(*point)
            inputs = (handle, *_inputs(scalar), *coordinates, COFACTOR * cofactor)
            return self._run("point_mul", out.collect, *out.arguments, *inputs)

    def point_check(self, curve: AnyCurve, point: Point, subgroup: bool = False) -> Any:
        with curve_handle(curve) as handle:
            inputs = (handle, *_inputs(*point), CHECK_SUBGROUP * subgroup)
            return self._run("point_check", _Outputs(0, 0).collect, *inputs)

    def keygen(self, curve: AnyCurve) -> Any:
        """Give (private, public)."""
        lib, key = library(), c_void_p()

        def collect(status: int) -> tuple[int, Point]:
            check(status)
            try:
                scalar, point = _Outputs(1, _order_bits(key)), _Outputs(2, _field_bits(key))
                return (
                    scalar.collect(lib.fpgaecc_ec_key_get_private(key, *scalar.arguments)),
                    point.collect(lib.fpgaecc_ec_key_get_public(key, *point.arguments)),
                )
            finally:
                lib.fpgaecc_ec_key_free(key)

        with curve_handle(curve) as handle:
            return self._run("ec_keygen", collect, byref(key), handle, 0)

    def derive_public(self, curve: AnyCurve, private: Number) -> Any:
        with ec_key_handle(curve, private) as key:
            out = _Outputs(2, _field_bits(key))
            return self._run("ec_derive_public", out.collect, *out.arguments, key, 0)

    def ecdh(
        self,
        curve: AnyCurve,
        private: Number,
        peer: Point,
        cofactor: bool = False,
        validated: bool = False,
    ) -> Any:
        with ec_key_handle(curve, private) as key:
            out = _Outputs(1, _field_bits(key))
            inputs = (key, *_inputs(*peer), COFACTOR * cofactor | PEER_VALIDATED * validated)
            return self._run("ecdh", out.collect, *out.arguments, *inputs)

    def sign(
        self, curve: AnyCurve, private: Number, digest: bytes, nonce: Number | None = None
    ) -> Any:
        """Give (r, s). Without a nonce the library draws one."""
        with ec_key_handle(curve, private) as key:
            out = _Outputs(2, _order_bits(key))
            arguments = (*out.arguments, key, digest, len(digest))
            if nonce is None:
                return self._run("ecdsa_sign", out.collect, *arguments, 0)
            return self._run("ecdsa_sign_with_nonce", out.collect, *arguments, *_inputs(nonce), 0)

    def verify(self, curve: AnyCurve, public: Point, digest: bytes, r: Number, s: Number) -> Any:
        """Give None for a good signature, and raise for any other."""
        with ec_key_handle(curve, public=public) as key:
            inputs = (key, digest, len(digest), *_inputs(r, s), 0)
            return self._run("ecdsa_verify", _Outputs(0, 0).collect, *inputs)

    def x25519(self, private: bytes, peer: bytes) -> Any:
        assert len(private) == len(peer) == X25519_BYTES
        out = _Strings(1)
        return self._run("x25519", out.collect, *out.arguments, private, peer, 0)

    def x25519_public(self, private: bytes) -> Any:
        assert len(private) == X25519_BYTES
        out = _Strings(1)
        return self._run("x25519_derive_public", out.collect, *out.arguments, private, 0)

    def x25519_keygen(self) -> Any:
        """Give (private, public)."""
        out = _Strings(2)
        return self._run("x25519_keygen", out.collect, *out.arguments, 0)

    def ed25519_public(self, private: bytes) -> Any:
        key = c_void_p()

        def collect(status: int) -> bytes:
            assert (status == OK) == bool(key)
            check(status)
            out = _Strings(1)
            status = library().fpgaecc_ed25519_key_get_public(key, *out.arguments)
            library().fpgaecc_ed25519_key_free(key)
            return out.collect(status)

        return self._run("ed25519_key_new", collect, byref(key), private, 0)

    def ed25519_sign(self, key: Any, message: bytes, context: bytes = b"", flags: int = 0) -> Any:
        """`key` is from Device.ed25519_key()."""
        out, inputs = _Prefixes(64), (key, message, len(message), context, len(context), flags)
        return self._run("ed25519_sign", out.collect, out.arguments[0], *inputs)

    def ed25519_verify(
        self, public: bytes, message: bytes, signature: bytes, context: bytes = b"", flags: int = 0
    ) -> Any:
        inputs = (public, message, len(message), context, len(context), signature, flags)
        return self._run("ed25519_verify", _Outputs(0, 0).collect, *inputs)

    def mlkem_keygen(self, size: int, seed: bytes | None = None) -> Any:
        """Give (private, public)."""
        out = _Prefixes(3 * size + 96, 3 * size // 2 + 32)
        private, public, room = out.arguments
        return self._run("mlkem_keygen", out.collect, private, room, public, room, size, seed, 0)

    def mlkem_encaps(self, size: int, public: bytes, message: bytes | None = None) -> Any:
        """Give (secret, ciphertext)."""
        out = _Prefixes(32, {512: 768, 768: 1088}.get(size, 1568))
        inputs = (size, public, len(public), message)
        return self._run("mlkem_encaps", out.collect, *out.arguments, *inputs, 0)

    def mlkem_decaps(self, size: int, private: bytes, ciphertext: bytes) -> Any:
        out, inputs = _Prefixes(32), (size, private, len(private), ciphertext, len(ciphertext))
        return self._run("mlkem_decaps", out.collect, out.arguments[0], *inputs, 0)


class Job:
    """A submitted operation. wait() sets `cycles` and `core_cycles` to the device's counts."""

    def __init__(self, handle: Any, collect: Collector) -> None:
        self.handle = handle
        self.cycles = self.core_cycles = 0
        self._collect = collect

    def done(self) -> bool:
        return library().fpgaecc_job_poll(self.handle) != PENDING

    def notify(self, event_fd: int) -> None:
        check(library().fpgaecc_job_notify(self.handle, event_fd))

    def cancel(self) -> None:
        library().fpgaecc_job_cancel(self.handle)

    def wait(self) -> Any:
        """Give the result or raise, and free the handle. Call it once."""
        status = library().fpgaecc_job_wait(self.handle)
        self.cycles = library().fpgaecc_job_cycles(self.handle)
        self.core_cycles = library().fpgaecc_job_core_cycles(self.handle)
        self.free()
        return self._collect(status)

    def outcome(self) -> Any:
        """Like wait(), but give an error's name instead of raising it."""
        try:
            return self.wait()
        except Error as error:
            return error.name

    def free(self) -> None:
        library().fpgaecc_job_free(self.handle)
        self.handle = None

    def __del__(self) -> None:
        self.free()


class _Submitter(_Operations):
    def __init__(self, device: "Device") -> None:
        self._device = device

    def _run(self, function: str, collect: Collector, *arguments: Any) -> Job:
        handle = c_void_p()
        call = getattr(library(), f"fpgaecc_{function}")
        status = call(self._device.handle, *arguments, byref(handle))
        if status != PENDING:
            collect(status)
            raise AssertionError(f"fpgaecc_{function}() gave no job")
        return Job(handle, collect)


class Masked(_Submitter):
    """Submits each operation with the flag MASKED added."""

    def _run(self, function: str, collect: Collector, *arguments: Any) -> Job:
        *inputs, flags = arguments
        return super()._run(function, collect, *inputs, flags | MASKED)


class Device(_Operations):
    """An open device, by name or by bus. Its operations block; those of `submit` give a Job."""

    def __init__(self, where: str | _abi.Bus | None = "sim:prime") -> None:
        self.handle = c_void_p()
        self._where = where  # Keeps a bus's callbacks alive.
        if isinstance(where, _abi.Bus):
            check(library().fpgaecc_open_bus(byref(self.handle), byref(where), 0))
        else:
            name = None if where is None else where.encode()
            check(library().fpgaecc_open(byref(self.handle), name, 0))
        self.submit = _Submitter(self)

    def _run(self, function: str, collect: Collector, *arguments: Any) -> Any:
        return collect(getattr(library(), f"fpgaecc_{function}")(self.handle, *arguments, None))

    def close(self) -> None:
        library().fpgaecc_close(self.handle)
        self.handle = c_void_p()

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def ed25519_key(self, private: bytes) -> contextlib.AbstractContextManager[Any]:
        """A key's handle, which costs one job."""
        make = functools.partial(library().fpgaecc_ed25519_key_new, self.handle)
        return _handle(make, library().fpgaecc_ed25519_key_free, private, 0, None)

    def info(self) -> _abi.DeviceInfo:
        info = sized(_abi.DeviceInfo)
        check(library().fpgaecc_get_device_info(self.handle, byref(info)))
        return info

    def engine_info(self, index: int = 0) -> _abi.EngineInfo:
        info = sized(_abi.EngineInfo)
        check(library().fpgaecc_get_engine_info(self.handle, byref(info), index))
        return info

    def supports(self, curve: AnyCurve) -> str:
        """Give "OK", or the name of the error."""
        with curve_handle(curve) as handle:
            status = library().fpgaecc_supports_curve(self.handle, handle)
        return "OK" if status == OK else Error(status).name

    def counters(self) -> _abi.Counters:
        counters = sized(_abi.Counters)
        check(library().fpgaecc_get_counters(self.handle, byref(counters)))
        return counters

    def fd(self) -> int:
        descriptor = c_int(-1)
        check(library().fpgaecc_device_fd(self.handle, byref(descriptor)))
        return descriptor.value

    def _jobs_since(self, before: _abi.Counters) -> int:
        """By the device's own counter, without second opinions. All of those must have agreed."""
        after = self.counters()
        assert after.overruled == before.overruled
        return (after.device_jobs - before.device_jobs) % 2**32 - (after.repeats - before.repeats)

    @contextlib.contextmanager
    def expect_jobs(self, count: int) -> Iterator[None]:
        """Assert that exactly `count` jobs end in the device inside the block."""
        before = self.counters()
        yield
        ended = self._jobs_since(before)
        assert ended == count, f"the device ran {ended} jobs, not {count}"

    @contextlib.contextmanager
    def expect_refusal(self, name: str, jobs: int = 1) -> Iterator[None]:
        """Assert that the block raises the error `name`, and that the next job succeeds.

        `jobs` is 1 for a refusal by the device, and 0 for one by the library.
        """
        with self.expect_jobs(jobs):
            try:
                yield
            except Error as error:
                assert error.name == name, f"{error.name} instead of {name}"
            else:
                raise AssertionError(f"success instead of {name}")
        with self.expect_jobs(1):
            assert self.mod_mul(1234, 5678, 10007) == 1234 * 5678 % 10007

    def batch(self, jobs: Iterable[Job]) -> list[Any]:
        """Give the outcome() of each job, and assert that the device ran them all.

        Pass a generator that submits the jobs, so that they start after the counter is read.
        """
        before = self.counters()
        outcomes, running = [], collections.deque[Job]()
        for job in jobs:
            running.append(job)
            if len(running) > _BATCH_WINDOW:
                outcomes.append(running.popleft().outcome())
        outcomes += [job.outcome() for job in running]
        ended = self._jobs_since(before)
        assert ended == len(outcomes), f"the device ran {ended} jobs, not {len(outcomes)}"
        return outcomes
