# SPDX-License-Identifier: MIT
"""The machines and kernels that the board can be."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Arch:
    name: str
    """Debian's name."""
    triplet: str
    flavour: str
    """The end of the kernel's release."""
    linux: str
    """The kernel's name."""
    loader: str
    qemu: str
    machine: tuple[str, ...]
    tree: str
    console: str

    @property
    def gcc(self) -> str:
        return f"{self.triplet}-gcc"

    @property
    def kbuild_variables(self) -> tuple[str, ...]:
        return (f"ARCH={self.linux}", f"CROSS_COMPILE={self.triplet}-", f"CC=ccache {self.gcc}")


@dataclass(frozen=True)
class Series:
    name: str
    suite: str
    """The Debian release that has it."""
    arches: tuple[str, ...]

    @property
    def version(self) -> str:
        return self.name.removesuffix("-debug")

    @property
    def debug(self) -> bool:
        """Whether it is built here, with debug.config, and not by Debian."""
        return self.name != self.version


ARCHES = {
    "arm64": Arch(
        name="arm64",
        triplet="aarch64-linux-gnu",
        flavour="arm64",
        linux="arm64",
        loader="ld-linux-aarch64.so.1",
        qemu="qemu-system-aarch64",
        machine=("-M", "xlnx-zcu102"),
        tree="zynqmp.dts",
        console="ttyPS0",
    ),
    # Debian's 32-bit kernels are built without Zynq-7000 support.
    "armhf": Arch(
        name="armhf",
        triplet="arm-linux-gnueabihf",
        flavour="armmp",
        linux="arm",
        loader="ld-linux-armhf.so.3",
        qemu="qemu-system-arm",
        machine=("-M", "virt,highmem=off", "-cpu", "cortex-a15"),
        tree="virt.dts",
        console="ttyAMA0",
    ),
}
# The Zynq-7000's core, which `virt` refuses.
ARCHES["armhf-a9"] = replace(ARCHES["armhf"], machine=("-M", "highbank"), tree="highbank.dts")

SERIES = {
    "5.10": Series("5.10", "bullseye", ("arm64", "armhf")),
    "6.1": Series("6.1", "bookworm", ("arm64", "armhf")),
    "6.12": Series("6.12", "bookworm", ("arm64",)),
    "6.12-debug": Series("6.12-debug", "bookworm", ("arm64",)),
    "7.2": Series("7.2", "trixie", ("arm64",)),
    "7.3": Series("7.3", "trixie", ("arm64",)),
}

DEFAULT_SERIES = {"arm64": "6.12", "armhf": "6.1"}
