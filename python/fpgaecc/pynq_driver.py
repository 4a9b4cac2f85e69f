# SPDX-License-Identifier: MIT
"""The PYNQ driver. An entry point makes every `pynq.Overlay` import it."""

import contextlib
import dataclasses
import functools
import hashlib
import os
import threading
import weakref
from pathlib import Path
from typing import Any

import pynq  # type: ignore[import-untyped]

from ._connection import Connection
from ._kernel import kernel_node, offer_device, release_devices
from .bus import Bus
from .device import Device
from .info import DeviceInfo

# Only one handle may drive the registers, but a notebook often has several overlay objects.
_shared: "weakref.WeakValueDictionary[tuple[int, int, str], Connection]"
_shared = weakref.WeakValueDictionary()
_opening = threading.RLock()


def _forget_threads() -> None:
    global _opening
    _opening = threading.RLock()


os.register_at_fork(after_in_child=_forget_threads)


def _bitstream(board: Any) -> tuple[str, bytes | None]:
    """The path of the board's bitstream, and a hash of that file: a rebuild keeps the path."""
    name = getattr(board, "bitfile_name", None) or ""
    try:
        return name, hashlib.sha256(Path(name).read_bytes()).digest()
    except OSError:
        return name, None


def _download_time(board: Any) -> str:
    return getattr(board, "timestamp", "")


def _is_simulated(board: Any) -> bool:
    return bool(board.has_capability("FPGAECC_SIMULATED"))


def _is_this_kernels(board: Any) -> bool:
    """Only a board that is mapped into this process is; a remote or simulated one is not."""
    return bool(board.has_capability("MEMORY_MAPPED"))


def _accelerators(design: Any) -> list[int]:
    blocks = design.ip_dict.values()
    return [block["phys_addr"] for block in blocks if block["type"] in FpgaeccIP.bindto]


def _bus(board: Any, mmio: Any) -> Bus:
    downloaded = _download_time(board)

    def require_design() -> None:
        # An access to an address that the new design does not answer can hang the board.
        if _download_time(board) != downloaded:
            raise RuntimeError("the FPGA has been programmed again")

    def read(offset: int) -> int:
        require_design()
        return int(mmio.read(offset))

    def write(offset: int, value: int) -> None:
        require_design()
        mmio.write(offset, value)

    return Bus(read, write, board.run if _is_simulated(board) else None)


class FpgaeccIP(Device, pynq.DefaultIP):  # type: ignore[misc]
    """The accelerator in an overlay, with all the methods of `fpgaecc.Device`.

    If the kernel driver owns it, jobs go through its node and there is no `mmio`. Otherwise they go
    through `mmio`, and no other process may use the registers.

    An overlay caches this object, so using it after `close()` opens the device again.
    """

    bindto = ("xilinx.com:module_ref:fpgaecc_axi:1.0", "fpgaecc:ip:fpgaecc:1.0")

    def __init__(self, description: dict[str, Any]) -> None:
        # The interrupt is the kernel driver's: it is not on the line that PYNQ can wait for.
        self._description = {**description, "interrupts": {}}
        self.device = description.get("device") or pynq.Device.active_device
        self._bitstream = _bitstream(self.device)
        with _opening:
            self._open()

    def _open(self) -> None:
        address, board = self._description["phys_addr"], self.device
        node = kernel_node(address) if _is_this_kernels(board) else None
        if node is not None:
            with contextlib.suppress(AttributeError):
                del self.mmio
            connection = Connection(node)
        else:
            pynq.DefaultIP.__init__(self, self._description)
            key = (id(board), address, _download_time(board))
            other = _shared.get(key)
            if other and other.closed:
                other.close()  # Another thread may not have finished closing it.
            connection = other if other and not other.closed else Connection(_bus(board, self.mmio))
            _shared[key] = connection
        self._use(connection)
        self._downloaded = _download_time(board)

    def _is_loaded(self) -> bool:
        """The file may have been rebuilt before it was first hashed, so the address counts too."""
        same_place = self._description["phys_addr"] in _accelerators(self.device)
        return same_place and _bitstream(self.device) == self._bitstream

    def _connect(self) -> Connection:
        """Opens the device afresh after `close()`, or after its bitstream is downloaded again."""
        with _opening:
            programmed = _download_time(self.device) != self._downloaded
            if programmed and not self._is_loaded():
                raise RuntimeError(f"{self.device.bitfile_name} has replaced this overlay")
            if programmed or self._connection.closed:
                self._open()
            return self._connection

    @property
    def info(self) -> DeviceInfo:
        return dataclasses.replace(super().info, simulated=_is_simulated(self.device))


def _guard_downloads(cls: Any) -> None:
    """PYNQ would leave the kernel driver bound to a design that has gone, and has no hook."""
    download = cls.download

    @functools.wraps(download)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> None:
        replaces_design = _is_this_kernels(self.device) and not self.partial
        if replaces_design:
            release_devices()
        download(self, *args, **kwargs)
        if replaces_design and cls is pynq.Overlay:
            for address in _accelerators(self):
                offer_device(address)

    cls.download = guarded


# An Overlay starts its clocks before it calls Bitstream.download(). That would be too late, since
# the driver stops its clock as it lets go.
_guard_downloads(pynq.Overlay)
_guard_downloads(pynq.Bitstream)
