# SPDX-License-Identifier: MIT
"""A PYNQ board whose FPGA is the accelerator's RTL under Verilator."""

import struct
from pathlib import Path
from typing import Any

import pynq  # type: ignore[import-untyped]
from pynq.metadata.runtime_metadata_parser import (  # type: ignore[import-untyped]
    RuntimeMetadataParser,
)
from pynqmetadata.frontends import Metadata  # type: ignore[import-untyped]

from .pynq_driver import FpgaeccIP
from .simulator import Simulator

_WORD = struct.Struct("<I")


class SimulatedBoard(pynq.Device):  # type: ignore[misc]
    """A `pynq.Device` that runs one configuration, whatever bitstream it is given.

    For example::

        board = SimulatedBoard("prime")
        accelerator = pynq.Overlay(board.bitfile, device=board).fpgaecc_0

    The .hwh file beside the bitstream says where the accelerator is. The design's other blocks,
    its clocks, its interrupts and its device-tree overlay are not simulated.
    """

    bitfile = str(Path(__file__).resolve().parent / "simulated" / "fpgaecc.bit")
    """A placeholder, with a .hwh file that has the names of the PYNQ-Z2 design."""

    def __init__(self, configuration: str = "pynq-z2") -> None:
        self.name = f"fpgaecc-sim-{configuration}"
        super().__init__(self.name)
        self.capabilities = {"REGISTER_RW": True, "FPGAECC_SIMULATED": True}
        self.configuration = configuration
        self.timestamp = ""
        self._simulator = Simulator(configuration)
        self._window = range(0)

    def get_bitfile_metadata(self, bitfile_name: str, partial: bool = False) -> Any:
        handoff = Path(bitfile_name).with_suffix(".hwh")
        if not handoff.is_file():
            raise FileNotFoundError(f"{handoff} must lie beside the bitstream")
        parser = RuntimeMetadataParser(Metadata(input=str(handoff)))
        parser.clock_dict = {}
        return parser

    def download(self, bitstream: Any, parser: Any = None) -> None:
        """Starts a fresh instance of the RTL."""
        parser = parser or self.get_bitfile_metadata(bitstream.bitfile_name)
        blocks = [block for block in parser.ip_dict.values() if block["type"] in FpgaeccIP.bindto]
        if len(blocks) != 1:
            raise ValueError(f"{bitstream.bitfile_name} has {len(blocks)} accelerators, not one")
        start = blocks[0]["phys_addr"]
        self._simulator = Simulator(self.configuration)
        self._window = range(start, start + blocks[0]["addr_range"], _WORD.size)
        self.post_download(bitstream, parser)

    def insert_device_tree(self, abs_dtbo: str) -> None:
        """Does nothing: the board has no kernel, and this machine's is not to be changed."""

    def remove_device_tree(self, abs_dtbo: str) -> None:
        """Does nothing."""

    def _offsets(self, address: int, length: int) -> range:
        if not self._window:
            raise RuntimeError("no overlay has been downloaded")
        if address not in self._window or address + length - _WORD.size not in self._window:
            raise ValueError(f"{length} bytes at {address:#x} are not registers of the accelerator")
        offset = address - self._window.start
        return range(offset, offset + length, _WORD.size)

    def read_registers(self, address: int, length: int) -> bytes:
        offsets = self._offsets(address, length)
        return b"".join(_WORD.pack(self._simulator.read(offset)) for offset in offsets)

    def write_registers(self, address: int, data: bytes) -> None:
        offsets = self._offsets(address, len(data))
        for offset, (value,) in zip(offsets, _WORD.iter_unpack(data), strict=True):
            self._simulator.write(offset, value)

    def run(self, max_cycles: int) -> int:
        """Runs the clock until the interrupt line is high or `max_cycles` have passed."""
        return self._simulator.run(max_cycles)
