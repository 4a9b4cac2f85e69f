# SPDX-License-Identifier: MIT
"""A device and its blocking operations."""

import ctypes
import functools
import inspect
import os
import threading
import typing
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from . import _abi
from ._abi import Status
from ._connection import Connection
from ._library import library, sized
from .bus import Bus
from .info import Counters, DeviceInfo, counters_from, device_info
from .job import Job
from .keys import Curve, EcKey, Ed25519Key, RsaKey, as_curve
from .operations import Submitter
from .stored import open_key

P = ParamSpec("P")
T = TypeVar("T")
DeviceT = TypeVar("DeviceT", bound="Device")


class _LastJob(threading.local):
    cycles = 0
    core_cycles = 0


def _blocking(
    operation: Callable[Concatenate[Submitter, P], Job[T]],
) -> Callable[Concatenate["Device", P], T]:
    """The method that submits an operation and waits for it."""

    def method(self: "Device", /, *args: P.args, **kwargs: P.kwargs) -> T:
        self._last.cycles = self._last.core_cycles = 0
        job = operation(self.submit, *args, **kwargs)
        try:
            return job.result()
        finally:
            job.cancel()  # if a signal has ended the wait
            self._last.cycles, self._last.core_cycles = job.cycles, job.core_cycles

    # For help() and the manual, which should show the result and not the job.
    functools.update_wrapper(method, operation)
    signature = inspect.signature(operation)
    (result,) = typing.get_args(signature.return_annotation)
    vars(method)["__signature__"] = signature.replace(return_annotation=result)
    method.__annotations__ = operation.__annotations__ | {"return": result}
    return method


class Device:
    """An accelerator. Threads may share it.

    `source` is a path such as "/dev/fpgaecc0", "sim", "sim:CONFIGURATION" or a `Bus`. The default
    is $FPGAECC_DEVICE, or else /dev/fpgaecc0.

    The operations block, take and return Python integers, and raise `Error` on failure. Those with
    a secret accept `masked`, which makes the device randomise the secret.
    """

    def __init__(self, source: str | os.PathLike[str] | Bus | None = None) -> None:
        self._use(Connection(source))

    def _use(self, connection: Connection) -> None:
        self._connection = connection
        self._last = _LastJob()

    def _connect(self) -> Connection:
        return self._connection

    @property
    def submit(self) -> Submitter:
        """The same operations without blocking: `device.submit.ecdh(key, peer)` returns a `Job`."""
        return Submitter(self._connect())

    @property
    def last_cycles(self) -> int:
        """The device cycles of this thread's last blocking operation."""
        return self._last.cycles

    @property
    def last_core_cycles(self) -> int:
        """`Job.core_cycles` of that operation."""
        return self._last.core_cycles

    @property
    def info(self) -> DeviceInfo:
        connection = self._connect()
        return connection.run(lambda: device_info(connection.device()))

    def counters(self) -> Counters:
        connection, found = self._connect(), sized(_abi.Counters)
        connection.check(connection.call(library().fpgaecc_get_counters, found))
        return counters_from(found)

    def supports(self, curve: Curve | str) -> bool:
        """Whether the device supports scalar multiplication on this curve. Runs no job."""
        status = self._connect().call(library().fpgaecc_supports_curve, as_curve(curve)._handle)
        return status == Status.OK

    def open_key(self, name: str) -> RsaKey | EcKey | Ed25519Key:
        """Opens a stored key. It works like any other key, but its private part cannot be read."""
        return open_key(self._connect(), name)

    def fileno(self) -> int:
        """Returns a file descriptor that is readable while a completed job has not been collected.

        The device owns it. The first call starts a background thread that advances jobs.
        """
        connection, descriptor = self._connect(), ctypes.c_int()
        connection.keep_open()
        connection.check(connection.call(library().fpgaecc_device_fd, descriptor))
        return descriptor.value

    def close(self) -> None:
        """Waits for other threads' calls, cancels the remaining jobs and wipes the device."""
        self._connection.close()

    def __enter__(self: DeviceT) -> DeviceT:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    mod_mul = _blocking(Submitter.mod_mul)
    mod_add = _blocking(Submitter.mod_add)
    mod_sub = _blocking(Submitter.mod_sub)
    mod_exp = _blocking(Submitter.mod_exp)
    gf2m_mul = _blocking(Submitter.gf2m_mul)
    rsa_public = _blocking(Submitter.rsa_public)
    rsa_private = _blocking(Submitter.rsa_private)
    point_mul = _blocking(Submitter.point_mul)
    point_check = _blocking(Submitter.point_check)
    ec_keygen = _blocking(Submitter.ec_keygen)
    ec_derive_public = _blocking(Submitter.ec_derive_public)
    ecdh = _blocking(Submitter.ecdh)
    ecdsa_sign = _blocking(Submitter.ecdsa_sign)
    ecdsa_verify = _blocking(Submitter.ecdsa_verify)
    x25519 = _blocking(Submitter.x25519)
    x25519_derive_public = _blocking(Submitter.x25519_derive_public)
    x25519_keygen = _blocking(Submitter.x25519_keygen)
    ed25519_key = _blocking(Submitter.ed25519_key)
    ed25519_keygen = _blocking(Submitter.ed25519_keygen)
    ed25519_sign = _blocking(Submitter.ed25519_sign)
    ed25519_verify = _blocking(Submitter.ed25519_verify)
    mlkem_keygen = _blocking(Submitter.mlkem_keygen)
    mlkem_encaps = _blocking(Submitter.mlkem_encaps)
    mlkem_decaps = _blocking(Submitter.mlkem_decaps)
