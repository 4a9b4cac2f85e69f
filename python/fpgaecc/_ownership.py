# SPDX-License-Identifier: MIT
"""Owners of the library's handles and of descriptors, which no signal can make leak.

A signal handler may raise after any call that the main thread makes in Python. So an owner exists
before the thing that it owns, and its finaliser runs no Python code. A finaliser that did could be
cut short, and would swallow the KeyboardInterrupt too.
"""

import ctypes
import os
from collections.abc import Callable
from functools import partial
from typing import NoReturn


class Owner:
    """Calls a built-in or foreign function when nothing refers to the owner any more."""

    __slots__ = ("__del__",)

    def __init__(self, release: Callable[..., object], *arguments: object) -> None:
        self.__del__ = partial(release, *arguments)


class Handle(Owner):
    """Stands for a curve, key, job or device in calls. The library fills in `pointer`."""

    def __init__(self, free: Callable[[ctypes.c_void_p], object]) -> None:
        self.pointer = self._as_parameter_ = ctypes.c_void_p()
        self.needs: list[object] = []
        """What the library may use until the handle is freed."""
        super().__init__(free, self.pointer)

    def lend(self, address: int) -> "Handle":
        """A handle for something that this one owns."""
        part = Handle(id)  # It frees nothing.
        part.pointer.value = address
        part.needs.append(self)
        return part

    def __deepcopy__(self, _memo: object) -> "Handle":
        return self  # A curve or key never changes.

    def __reduce__(self) -> NoReturn:
        raise TypeError("a key cannot be pickled: pass its numbers instead")


class EventFd(Owner):
    def __init__(self) -> None:
        opened: list[int] = []
        super().__init__(list, map(os.close, opened))
        opened.extend(map(os.eventfd, [0]))  # One step, where append() would be two.
        self.fd = opened[0]
        self.pid = os.getpid()
