# SPDX-License-Identifier: MIT
"""Finds out whether the kernel driver owns a device, and takes devices from it."""

import contextlib
import subprocess
from pathlib import Path

SYSFS = Path("/sys")
DEV = Path("/dev")
_UDEV_SECONDS = 10
_DRIVER = "bus/platform/drivers/fpgaecc"
_LONGEST_OVERLAY = 1 << 20


def _platform_devices(address: int) -> list[Path]:
    return list((SYSFS / "bus/platform/devices").glob(f"{address:x}.*"))


def _is_refused(platform_device: Path) -> bool:
    """For a device without a node: whether the driver is loaded and should have taken it."""
    driver, bound = SYSFS / _DRIVER, platform_device / "driver"
    if not driver.is_dir() or (bound.exists() and not bound.samefile(driver)):
        return False
    return "Cfpgaecc," in (platform_device / "modalias").read_text()


def kernel_node(address: int) -> Path | None:
    """The node of the kernel driver that owns the registers at a physical address, if any.

    Raises `RuntimeError` if the driver has let go of them. It has then stopped their clock, so an
    access would hang the board.
    """
    for platform_device in _platform_devices(address):
        # An overlay has just added it, so udev may still be loading the module.
        with contextlib.suppress(FileNotFoundError):
            subprocess.run(["udevadm", "settle", f"--timeout={_UDEV_SECONDS}"], check=False)
        for node in platform_device.glob("misc/fpgaecc*"):
            return DEV / node.name
        if _is_refused(platform_device):
            raise RuntimeError(
                f"the kernel driver is loaded but is not bound to {platform_device.name}: "
                "`fpgaecc doctor` says why"
            )
    return None


def release_devices() -> None:
    """Removes the overlays that have an accelerator, and unbinds the driver from any other one.

    The driver wipes each device as it lets go, so call this while the design is still loaded.
    """
    for blob in list(SYSFS.glob("kernel/config/device-tree/overlays/*/dtbo")):
        # The kernel gives a blob only to a single read.
        with blob.open("rb", buffering=0) as file:
            is_ours = b"fpgaecc,fpgaecc-" in file.read(_LONGEST_OVERLAY)
        if is_ours:
            blob.parent.rmdir()
    for platform_device in list((SYSFS / _DRIVER).glob("*.*")):
        (SYSFS / _DRIVER / "unbind").write_text(platform_device.name)


def offer_device(address: int) -> None:
    """Has the driver probe an accelerator that has stayed in the device tree without it."""
    for platform_device in _platform_devices(address):
        if _is_refused(platform_device) and not (platform_device / "driver").exists():
            # If it refuses, kernel_node() says so.
            with contextlib.suppress(OSError):
                (SYSFS / _DRIVER / "bind").write_text(platform_device.name)
