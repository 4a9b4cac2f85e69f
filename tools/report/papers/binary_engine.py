# SPDX-License-Identifier: MIT
"""Runs jobs on fpgaecc_binary_engine standing alone, with a dictionary for its slot."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from model.reference import Curve, Point
from report import ReportError
from spec.layout import Block, Multiplier, Opcode

from .bench import Device, Module

SLOT = 19
_BLOCK_WORDS = 32
_READ_LATENCY = 3
_CYCLE_LIMIT = 4_000_000


def engine(kind: Multiplier, exponents: Sequence[int], width: int) -> Module:
    """The engine for the trinomial or pentanomial with these falling exponents."""
    m, k3, k2, k1 = (*exponents, 0)[:4]
    return Module(
        "fpgaecc_binary_engine",
        {"Kind": f"8'd{kind.value}", "M": m, "K3": k3, "K2": k2, "K1": k1, "Width": width},
        {"rst_ni": 1, "job_valid_i": 1, "job_i": 85, "abort_i": 32, "read_data_i": 32},
        {"job_ready_o": 1, "end_o": 14, "access_o": 50, "upset_o": 1},
    )


@dataclass(frozen=True)
class Job:
    opcode: int
    sizes: Sequence[int]
    operands: Mapping[int, int]
    """By block."""
    flags: int = 0


def curve_job(
    opcode: int, curve: Curve, cofactor: bool = False, flags: int = 0, **operands: int
) -> Job:
    sizes = [curve.field_bits, curve.n.bit_length(), curve.h.bit_length() if cofactor else 0]
    operands |= {f"CURVE_{name.upper()}": getattr(curve, name) for name in "pabn"}
    operands |= {"BASE_X": curve.g[0], "BASE_Y": curve.g[1], "COFACTOR": curve.h}
    return Job(opcode, sizes, {Block[name]: value for name, value in operands.items()}, flags)


def point_mul(curve: Curve, k: int, point: Point, cofactor: bool = False) -> Job:
    x, y = point
    return curve_job(Opcode.BINARY_POINT_MUL, curve, cofactor, SCALAR=k, POINT_X=x, POINT_Y=y)


@dataclass
class Run:
    """One job, from the cycle in which the engine takes it."""

    device: Device
    job: Job
    status: int | None = None
    """Set when the job ends."""
    upset: bool = False
    """Whether the engine has noticed a flipped bit."""
    written: dict[int, int] = field(default_factory=dict)
    """The number that the engine wrote to each block."""
    accesses: list[int] = field(default_factory=list)
    """For each cycle, the address and whether it is written."""

    def __post_init__(self) -> None:
        job, device = self.job, self.device
        self._reads = deque([0] * _READ_LATENCY)
        if not device.get("job_ready_o"):
            device.until("job_ready_o", limit=64)
        sizes = sum(size << 16 * n for n, size in enumerate(job.sizes))
        device.set(job_valid_i=1, job_i=SLOT << 80 | job.opcode << 72 | job.flags << 64 | sizes)
        device.tick()
        device.set(job_valid_i=0, job_i=0)

    @property
    def cycles(self) -> int:
        return len(self.accesses)

    def advance(self, cycles: int) -> "Run":
        """Runs that many cycles, or to the job's end."""
        device, operands = self.device, self.job.operands
        for _ in range(cycles):
            if self.status is not None:
                break
            access = device.get("access_o")
            block, word = divmod(access >> 34 & 0x7FF, _BLOCK_WORDS)
            if access >> 45 != SLOT:
                raise ReportError(f"an access to slot {access >> 45}")
            if access >> 32 & 3:
                self.written[block] = self.written.get(block, 0) | access % 2**32 << 32 * word
            self.accesses.append(access >> 32)
            number = self.written.get(block, operands.get(block, 0))
            self._reads.append(number >> 32 * word & 0xFFFFFFFF)
            device.set(read_data_i=self._reads.popleft())
            device.tick()
            self.upset |= bool(device.get("upset_o"))
            if (end := device.get("end_o")) >> 8 == 1 << 5 | SLOT:
                self.status = end & 0xFF
        return self


def run_job(device: Device, job: Job) -> Run:
    run = Run(device, job).advance(_CYCLE_LIMIT)
    if run.status is None:
        raise ReportError(f"{device.module.parameters}: the job did not end")
    if run.upset:
        raise ReportError(f"{device.module.parameters}: the engine saw a flip where none was")
    return run
