# SPDX-License-Identifier: MIT
"""Runs the same jobs with different secrets on two devices, and compares them in every cycle.

Every bit of every register and RAM counts as control, unless data_registers.py says otherwise.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from security.data_registers import data_bits
from spec.layout import Reg, SlotState
from support.jobs import Case
from support.probe import FREE, Probe

STRIDES = (2048, 45, 1)  # A difference is looked for in these steps, each within the one before.
GAP = 150  # Cycles from one job's command to the next job's first operand.
LIMIT = 20_000_000


@dataclass(frozen=True)
class Difference:
    cycle: int  # Not counting those of bus transfers.
    bits: dict[str, str]


@dataclass(frozen=True)
class Comparison:
    cycles: list[list[int]]  # On each device, of each job.
    difference: Difference | None  # The first in the control state.


class Twins:
    def __init__(self, config: str) -> None:
        self.devices = Probe(config), Probe(config)
        self._fresh = self.devices[0].snapshot()
        bits = {
            name: (1 << element.width) - 1 & ~data_bits(name)
            for name, element in self.devices[0].state.items()
            if not element.is_rom
        }
        self.control = {name: mask for name, mask in bits.items() if mask}
        self._cycle = 0
        self._difference: Difference | None = None

    def restore(self) -> None:
        self._cycle, self._difference = 0, None
        for device in self.devices:
            device.restore(self._fresh)

    def differing(self, cycles: int) -> dict[str, str]:
        found = self.devices[0].lockstep(self.devices[1], cycles, self.control)
        masked = {name: bits & self.control[name] for name, bits in found.items()}
        return {name: hex(bits) for name, bits in masked.items() if bits}

    def _advance(self, cycles: int, strides: Sequence[int] = STRIDES) -> None:
        """Stops at the first difference."""
        while cycles > 0 and not self._difference:
            step = min(cycles, strides[0])
            before = [device.snapshot() for device in self.devices]
            if not (bits := self.differing(step)):
                self._cycle += step
                cycles -= step
            elif step == 1:
                self._difference = Difference(self._cycle + 1, bits)
            else:
                for device, snapshot in zip(self.devices, before, strict=True):
                    device.restore(snapshot)
                self._advance(step, strides[1:])
                assert self._difference, "a difference did not come again"

    def _start(self, slot: int, cases: Sequence[Case]) -> None:
        def bits(block: int) -> int:
            return max(case.job.operands[block].bit_length() for case in cases)

        for device, case in zip(self.devices, cases, strict=True):
            device.load(slot, case.job, bits)
            device.command(slot, case.job, curve=case.job.curve)

    def _finish(self, device: Probe, slot: int, case: Case) -> int:
        ending = device.wait(slot, LIMIT)
        assert (ending.state, ending.code) == (SlotState.DONE, case.status), case
        for block, expected in case.results.items():
            bits = max(256, *case.job.sizes[:2], expected.bit_length())
            assert device.result(slot, block, bits) == expected, case
        device.control(slot, FREE)
        return ending.cycles

    def compare(self, first: Sequence[Case], second: Sequence[Case]) -> Comparison:
        """Each device gets its jobs in the same cycles as the other. Checks the results too."""
        self.restore()
        for slot, cases in enumerate(zip(first, second, strict=True)):
            self._start(slot, cases)
            self._advance(GAP)

        all_done = (1 << len(first)) - 1
        while not self._difference and {d.read(Reg.DONE) for d in self.devices} != {all_done}:
            assert self._cycle < LIMIT
            self._advance(STRIDES[0])
        cycles = [
            [self._finish(device, slot, case) for slot, case in enumerate(cases)]
            for device, cases in zip(self.devices, (first, second), strict=True)
        ]
        self._advance(STRIDES[0])  # The wipe of the results.
        return Comparison(cycles, self._difference)


@functools.cache
def twins(config: str) -> Twins:
    return Twins(config)
