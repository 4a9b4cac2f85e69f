# SPDX-License-Identifier: MIT
"""An operation that has been submitted."""

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

from ._abi import Status
from ._connection import Connection, Lease
from ._library import check, library
from ._ownership import EventFd

if TYPE_CHECKING:
    from ._watcher import Watcher

T = TypeVar("T")


class Job(Generic[T]):
    """A job from `Device.submit`. Call `result()` or await it. Dropping it cancels the job."""

    cycles: int = 0
    """Device cycles from command to completion; 0 until the job has been collected."""
    core_cycles: int = 0
    """For a scalar multiplication on a binary curve, the cycles of that alone; otherwise 0."""

    def __init__(
        self,
        connection: Connection,
        function: Callable[..., int],
        arguments: Sequence[Any],
        decode: Callable[[], T],
        answers: Mapping[int, T] | None = None,
    ) -> None:
        """`decode` reads the outputs. `answers` has the statuses that are results, not errors."""
        self._connection = connection
        self._decode: Callable[[], T] | None = decode
        self._results = dict(answers or {})
        self._status: int = Status.PENDING
        self._event: EventFd | None = None
        self._watcher: Watcher | None = None
        # None once the outcome is recorded. A thread keeps its own reference while it uses the job.
        self._lease: Lease | None = Lease(connection)
        handle = self._lease.handle
        handle.needs.append(decode)  # and so the output buffers

        def submit() -> None:
            self._status = function(connection.device(), *arguments, handle.pointer)

        connection.run(submit)
        if self._status != Status.PENDING:
            self._lease = None
            if self._status not in self._results:
                connection.check(self._status)

    def _record(self, lease: Lease, status: int) -> None:
        """Any number of threads may do this at once, and again after an interruption."""
        if status == Status.PENDING:
            return
        self.cycles = library().fpgaecc_job_cycles(lease.handle)
        self.core_cycles = library().fpgaecc_job_core_cycles(lease.handle)
        if status == Status.OK and (decode := self._decode):
            self._results.setdefault(status, decode())
        self._status, self._lease, self._decode = status, None, None

    def done(self) -> bool:
        """Whether the job has completed. Advances the device's jobs, but does not block."""
        if lease := self._lease:
            poll = library().fpgaecc_job_poll
            self._record(lease, self._connection.run(lambda: poll(lease.handle)))
        return self._status != Status.PENDING

    def result(self) -> T:
        """Waits until the job completes or times out. Returns its result or raises `Error`."""
        if lease := self._lease:
            self._record(lease, self._connection.wait(lease.handle))
        del lease  # A traceback would keep it.
        if self._status not in self._results:
            self._connection.check(self._status)
        return self._results[self._status]

    def cancel(self) -> None:
        """Cancels the job with `Status.CANCELLED`, unless it has already been collected."""
        if lease := self._lease:
            self._connection.run(lambda: library().fpgaecc_job_cancel(lease.handle))
            self.done()

    def _notify(self, event: EventFd) -> None:
        """Adds 1 to this event, and no other, when the job completes."""
        if lease := self._lease:
            if event not in lease.handle.needs:
                lease.handle.needs.append(event)
            self._connection.keep_open()
            check(
                self._connection.run(lambda: library().fpgaecc_job_notify(lease.handle, event.fd))
            )
        else:
            os.eventfd_write(event.fd, 1)

    def fileno(self) -> int:
        """Returns a file descriptor that is readable once the job completes. Do not read it."""
        if self._event and self._event.pid != os.getpid():
            self._event = None  # The parent process still waits on that one.
        event = self._event or EventFd()
        event = self._event = self._event or event  # Another thread may have come first.
        self._notify(event)
        if (watcher := self._watcher) and watcher.event.pid == event.pid:
            os.eventfd_write(watcher.event.fd, 1)
        return event.fd

    def _needs_no_watcher(self) -> bool:
        return self._event is not None or self.done()

    async def _ended(self) -> None:
        """The library signals one descriptor: the loop's, unless the job has or needs its own."""
        from ._watcher import readable, running_watcher  # asyncio is slow to import on a board

        watcher = running_watcher()
        self._watcher = self._watcher or watcher
        if self._watcher is watcher and not self._event:
            self._notify(watcher.event)
            await watcher.until(self._needs_no_watcher)
        if not self.done():
            await readable(self.fileno())

    def __await__(self) -> Generator[Any, None, T]:
        from asyncio import CancelledError

        try:
            yield from self._ended().__await__()
        except CancelledError:
            self.cancel()
            raise
        finally:
            if not self._lease:
                self._watcher = None
        return self.result()

    def __bool__(self) -> NoReturn:
        # Otherwise `if device.submit.ecdsa_verify(...)` would accept every signature.
        raise TypeError("a job is neither true nor false: use its result()")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a job cannot be copied")
