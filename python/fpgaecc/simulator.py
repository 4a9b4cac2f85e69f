# SPDX-License-Identifier: MIT
"""A configuration's RTL under Verilator, at the level of its registers: see fpgaecc_sim.h."""

import ctypes
import os
import sysconfig
import threading
import weakref
from contextlib import ExitStack
from pathlib import Path

from ._abi import Status
from ._library import Error, library, text, word
from ._ownership import Handle

_PREFIX = "libfpgaecc-sim-"
# The longest call into the model, and so how long a signal or a fork can be held up.
_STEP_CYCLES = 8192

# Held from here, a model outlives the finalisers of a garbage cycle, which may close its device.
_models: "dict[weakref.ref[Simulator], tuple[Handle, threading.RLock]]" = {}
_held_for_fork = threading.local()


def _before_fork() -> None:
    """A fork copies the models, so each has to be between calls."""
    _held_for_fork.locks = ExitStack()
    for _, lock in _models.copy().values():
        _held_for_fork.locks.enter_context(lock)


def _after_fork() -> None:
    _held_for_fork.locks.close()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)


class _DlInfo(ctypes.Structure):
    _fields_ = (("file_name", ctypes.c_char_p), ("rest", ctypes.c_void_p * 3))


def _folders() -> list[Path]:
    """Where the library looks for simulators, in its order."""
    if folder := os.environ.get("FPGAECC_SIM_DIR", "").lstrip("\ufeff").strip():
        return [Path(folder)]
    info = _DlInfo()
    library().dladdr(library().fpgaecc_version, ctypes.byref(info))
    system = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "")
    return [Path(text(info.file_name)).parent / "fpgaecc", system / "fpgaecc"]


def _files() -> dict[str, Path]:
    return {
        path.stem.removeprefix(_PREFIX): path
        for folder in reversed(_folders())
        for path in folder.glob(f"{_PREFIX}*.so")
    }


def simulators() -> list[str]:
    """The configurations that can be simulated here."""
    return sorted(_files())


def _word(value: int) -> ctypes.c_uint32:
    return ctypes.c_uint32(word(value))


class Simulator:
    """A device just out of reset. Its clock runs only inside these calls."""

    def __init__(self, configuration: str) -> None:
        files = _files()
        if configuration not in files:
            raise Error(
                Status.NO_DEVICE,
                f"cannot simulate '{configuration}' (found: {', '.join(sorted(files)) or 'none'}; "
                f"looked in {' and '.join(map(str, _folders()))}; "
                "build it with `make sim` and set FPGAECC_SIM_DIR)",
            )
        self._code = ctypes.CDLL(str(files[configuration].absolute()))
        self._code.fpgaecc_sim_open.restype = ctypes.c_void_p
        self._code.fpgaecc_sim_run.restype = ctypes.c_uint64
        self._instance = Handle(self._code.fpgaecc_sim_close)
        self._instance.pointer.value = self._code.fpgaecc_sim_open()
        if not self._instance.pointer:
            raise MemoryError
        self._lock = threading.RLock()
        _models[weakref.ref(self, _models.pop)] = self._instance, self._lock

    def read(self, offset: int) -> int:
        value = ctypes.c_uint32()
        with self._lock:
            if self._code.fpgaecc_sim_read(self._instance, _word(offset), ctypes.byref(value)):
                raise OSError(f"the device refused a read at {offset:#x}")
        return value.value

    def write(self, offset: int, value: int) -> None:
        with self._lock:
            if self._code.fpgaecc_sim_write(self._instance, _word(offset), _word(value)):
                raise OSError(f"the device refused a write at {offset:#x}")

    def run(self, max_cycles: int) -> int:
        """Runs until the interrupt line is high or `max_cycles` have passed. Returns the cycles."""
        cycles = 0
        while cycles < word(max_cycles) and not self.irq:
            step = ctypes.c_uint64(min(max_cycles - cycles, _STEP_CYCLES))
            with self._lock:
                cycles += self._code.fpgaecc_sim_run(self._instance, step)
        return cycles

    @property
    def irq(self) -> bool:
        with self._lock:
            return bool(self._code.fpgaecc_sim_irq(self._instance))
