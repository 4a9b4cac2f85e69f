# SPDX-License-Identifier: MIT
"""Wakes the tasks that await jobs, through one descriptor for each event loop."""

import asyncio
import os
import weakref
from collections.abc import Callable

from ._ownership import EventFd


class Watcher:
    """Whoever makes a condition true adds 1 to `event`."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.event = EventFd()
        self._loop = loop
        self._waiting: dict[Callable[[], bool], asyncio.Event] = {}

    async def until(self, condition: Callable[[], bool]) -> None:
        if not self._waiting:
            self._loop.add_reader(self.event.fd, self._wake)
        await self._waiting.setdefault(condition, asyncio.Event()).wait()

    def _wake(self) -> None:
        try:
            # Jobs end roughly in the order of their awaits, so the count ends the search early.
            count = os.eventfd_read(self.event.fd)
            for condition, event in list(self._waiting.items()):
                if count and condition():
                    event.set()
                    del self._waiting[condition]
                    count -= 1
        except BaseException:  # from a signal handler: search again
            os.eventfd_write(self.event.fd, len(self._waiting))
            raise
        if not self._waiting:
            self._loop.remove_reader(self.event.fd)


_watchers: "weakref.WeakValueDictionary[asyncio.AbstractEventLoop, Watcher]"
_watchers = weakref.WeakValueDictionary()


def running_watcher() -> Watcher:
    loop = asyncio.get_running_loop()
    return _watchers.get(loop) or _watchers.setdefault(loop, Watcher(loop))


async def readable(fd: int) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    fd = os.dup(fd)  # A loop takes one reader for each descriptor.
    try:
        loop.add_reader(fd, ready.set)
        await ready.wait()
    finally:
        loop.remove_reader(fd)
        os.close(fd)
