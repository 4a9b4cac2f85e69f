# SPDX-License-Identifier: MIT
"""An open fpgaecc_device, made safe against what Python programs do: threads, signals, forks, GC.

Python runs signal handlers on the main thread, where one may raise after any call, or use the
device itself. So the only locks are re-entrant ones in `with` statements, and every change of state
is either one step or safe to repeat.
"""

import _thread
import atexit
import os
import queue
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from ._abi import Status
from ._library import Error, c_string, library, text
from ._ownership import Handle, Owner
from .bus import Bus, callbacks

T = TypeVar("T")

# Python misses a signal that arrives just before a wait, or on another thread, until the wait ends.
_SIGNAL_SECONDS = 0.1
# A job that ends this soon is not worth a thread.
_POLL_SECONDS = 0.001

# Each connection's jobs. Held from here, they are never finalised along with a garbage cycle, in
# which the collector might close a descriptor before it frees the job that writes to it.
_open: "dict[weakref.ref[Connection], set[JobHandle]]" = {}
# The library's own thread calls Python for these. A collection there must not close them.
_served: "set[Connection]" = set()


def _on_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident


def _on_new_thread(calls: Callable[[], T]) -> T:
    """Gives the function's result. A signal handler can end the wait, but not the function."""
    outcome: queue.SimpleQueue[T | BaseException] = queue.SimpleQueue()

    def work() -> None:
        try:
            outcome.put(calls())
        except BaseException as error:
            outcome.put(error)

    try:
        _thread.start_new_thread(work, ())  # Thread.start() is not one step.
    except RuntimeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise  # It comes from a signal handler.
        return calls()  # Python is exiting, or may have no more threads.
    while True:
        with suppress(queue.Empty):
            result = outcome.get(timeout=_SIGNAL_SECONDS)
            break
    if isinstance(result, BaseException):
        raise result
    return result


class JobHandle(Handle):
    main_thread_waits = False


class Lease(Owner):
    """Keeps a job alive. The device's next call frees it: a finaliser may be in a bus callback."""

    def __init__(self, connection: "Connection") -> None:
        self.handle = JobHandle(library().fpgaecc_job_free)
        super().__init__(connection.dropped_jobs.add, self.handle)
        connection.jobs.add(self.handle)


class Connection:
    def __init__(self, source: str | os.PathLike[str] | Bus | None) -> None:
        self._handle = Handle(library().fpgaecc_close)
        self._reset_locks()
        self.closed = False
        self.jobs: set[JobHandle] = set()
        self.dropped_jobs: set[JobHandle] = set()
        self._bus_failures: list[BaseException] = []
        self._has_bus = isinstance(source, Bus)
        _open[weakref.ref(self, _open.pop)] = self.jobs

        if isinstance(source, Bus):
            bus = callbacks(source, self._bus_failures)
            self._handle.needs.append(bus)
            status = self.run(lambda: library().fpgaecc_open_bus(self._handle.pointer, bus, 0))
            self.check(status, "cannot open the bus")
        else:
            name = library().fpgaecc_default_device() if source is None else c_string(source)
            status = library().fpgaecc_open(self._handle.pointer, name, 0)
            detail = text(library().fpgaecc_open_detail())
            self.check(status, f"cannot open '{text(name)}'" + (detail and f" ({detail})"))

    def _reset_locks(self) -> None:
        # A thread holds its own lock during a call, so that `close()` can wait for it.
        self._calling: dict[int, threading.RLock] = {}
        self._closing = threading.RLock()

    def run(self, calls: Callable[[], T]) -> T:
        """Runs a function that may move jobs. `close()` waits for it.

        A signal handler could end a bus callback before that can report a failure, so the main
        thread leaves a bus to other threads.
        """
        if self._has_bus and _on_main_thread():
            return _on_new_thread(lambda: self._run_here(calls))
        return self._run_here(calls)

    def _run_here(self, calls: Callable[[], T]) -> T:
        with self._calling.setdefault(threading.get_ident(), threading.RLock()):
            if not self.closed:
                self._free_dropped_jobs()
                return calls()
        self._finish_closing()
        self._free_dropped_jobs()
        return calls()

    def _free_dropped_jobs(self) -> None:
        for job in self.dropped_jobs.copy():
            library().fpgaecc_job_cancel(job)  # An interrupted wait may still hold it.
            self.jobs.discard(job)
            self.dropped_jobs.discard(job)

    def wait(self, job: JobHandle) -> int:
        """Gives the job's outcome. The library's wait ignores signals, so Ctrl-C needs a thread."""

        def wait() -> int:
            return self._run_here(lambda: int(library().fpgaecc_job_wait(job)))

        if not _on_main_thread():
            return wait()
        deadline = time.monotonic() + _POLL_SECONDS
        while not self._has_bus and time.monotonic() < deadline:
            status: int = self._run_here(lambda: library().fpgaecc_job_poll(job))
            if status != Status.PENDING:
                return status
        job.main_thread_waits = True
        return _on_new_thread(wait)

    def device(self) -> Handle:
        """The handle, which is good until the function that `run()` was given returns."""
        if self.closed:
            raise ValueError("the device is closed")
        return self._handle

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        """Calls a function of the library that takes the device first."""
        return self.run(lambda: function(self.device(), *arguments))

    def check(self, status: int, context: str = "") -> None:
        if status != Status.OK:
            failures = self._bus_failures[:] if status == Status.BUS else []
            raise Error(status, context) from (failures[0] if failures else None)

    def keep_open(self) -> None:
        """To be called before the library's thread is started. Lasts until `close()`."""
        if self._has_bus and not self.closed:
            _served.add(self)

    def close(self) -> None:
        # If the main thread is here, a signal has interrupted its waits.
        if _on_main_thread():
            self.dropped_jobs.update([job for job in self.jobs.copy() if job.main_thread_waits])
            self.run(lambda: None)
        self.closed = True
        self.run(lambda: None)

    def _finish_closing(self) -> None:
        for calling in self._calling.copy().values():
            with calling:
                pass
        close, pointer = library().fpgaecc_close, self._handle.pointer
        with self._closing:
            # No call comes between these two lines, so no signal handler can.
            device, pointer.value = pointer.value, None
            close(device)
        _served.discard(self)


def _connections() -> list[Connection]:
    return [connection for reference in _open.copy() if (connection := reference())]


@atexit.register
def _close_all() -> None:
    """Wipes the devices, and stops the library's threads while their callbacks can still run."""
    for connection in _connections():
        connection.close()


def _forget_threads() -> None:
    for connection in _connections():
        connection._reset_locks()


os.register_at_fork(after_in_child=_forget_threads)
