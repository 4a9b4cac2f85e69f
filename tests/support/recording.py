# SPDX-License-Identifier: MIT
"""The jobs that reach a simulated device in another process, through recording_sim.c."""

from dataclasses import dataclass
from pathlib import Path

from spec.layout import SLOT_COMMAND_FLAGS_FIELD, SLOT_COMMAND_OPCODE_FIELD, Flag, Opcode

SOURCE = Path(__file__).with_name("recording_sim.c")


@dataclass(frozen=True)
class Started:
    opcode: int
    flags: int
    random: tuple[int, ...]

    @property
    def masked(self) -> bool:
        return bool(self.flags >> Flag.MASKED & 1)

    @property
    def has_secret(self) -> bool:
        public = self.opcode == Opcode.MOD_EXP and self.flags >> Flag.PUBLIC_EXPONENT & 1
        return not public and not Opcode(self.opcode).name.endswith(("_VERIFY", "_CHECK"))


def started(command: int, *random: int) -> Started:
    opcode, flags = SLOT_COMMAND_OPCODE_FIELD.get(command), SLOT_COMMAND_FLAGS_FIELD.get(command)
    return Started(opcode, flags, random)


def parse(record: str) -> list[Started]:
    return [started(*(int(word, 16) for word in line.split())) for line in record.splitlines()]


def assert_fresh(jobs: list[Started]) -> None:
    """Every job had a whole block of randomness, and no 64 bits of any came twice."""
    pieces = [job.random[n : n + 2] for job in jobs for n in range(0, len(job.random), 2)]
    assert jobs and len({(0, 0), *pieces}) == len(pieces) + 1
