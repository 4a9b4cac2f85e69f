# SPDX-License-Identifier: MIT
"""Reorders straight-line code so that the longest chain of results issues first.

The order only affects speed. The latencies are those of one-word numbers on the Karatsuba
multiplier, reduced in one pass; the tags keep the code right on any other.
"""

from collections.abc import Hashable
from itertools import groupby

from .builder import Label, Register, Statement
from .effects import is_fence, state_effects
from .isa import Op

ISSUE_CYCLES = 1
BIT_CYCLES = 2
FLAGS_CYCLES = 2  # more, for an ADD that sets them
LATENCY: dict[int, int] = {
    Op.LENGTH: 3,
    Op.ADD: 3,
    Op.MULTIPLY: 11,
    Op.BITS: 10,  # and BIT_CYCLES more for each bit after the first
    Op.LOAD: 24,
    Op.RAISE: 24,
    Op.POWER: 21,
    Op.STORE: 22,
    Op.COMB: 7,
    Op.INVERT: 730,
}


_TRANSFERS = (Op.LOAD, Op.RAISE, Op.POWER, Op.STORE, Op.COMB)


def schedule(items: list[Statement | Label]) -> list[Statement | Label]:
    scheduled: list[Statement | Label] = []
    for movable, run in groupby(items, _is_movable):
        if movable:
            scheduled += _schedule_block([item for item in run if isinstance(item, Statement)])
        else:
            scheduled += run
    return scheduled


def _is_movable(item: Statement | Label) -> bool:
    if isinstance(item, Label) or item.pinned or item.loops_to or is_fence(item.instruction):
        return False
    return item.instruction.op not in (Op.JUMP, Op.CALL, Op.RETURN, Op.DISPATCH)


def _words(*registers: Register | None) -> set[Hashable]:
    return {(r.storage, word) for r in registers if r for word in r.reach()}


def _latency(statement: Statement) -> int:
    instruction = statement.instruction
    more_bits = instruction.choice - 1 if instruction.op == Op.BITS else 0
    extra = FLAGS_CYCLES * instruction.sets_flags + BIT_CYCLES * more_bits
    return LATENCY.get(instruction.op, ISSUE_CYCLES) + extra


def _delays(block: list[Statement]) -> list[dict[int, int]]:
    """For each statement, the earlier ones that it must follow, and by how many cycles."""
    reads = [_words(s.a, s.b).union(state_effects(s.instruction).reads) for s in block]
    writes = [_words(s.dst).union(state_effects(s.instruction).writes) for s in block]
    delays: list[dict[int, int]] = [{} for _ in block]
    for later in range(len(block)):
        for earlier in range(later):
            if writes[earlier] & (reads[later] | writes[later]):
                delays[later][earlier] = _latency(block[earlier])
            elif reads[earlier] & writes[later]:
                delays[later][earlier] = ISSUE_CYCLES
    return delays


def _schedule_block(block: list[Statement]) -> list[Statement]:
    delays = _delays(block)
    remaining_path = [_latency(statement) for statement in block]
    for later in reversed(range(len(block))):
        for earlier, delay in delays[later].items():
            remaining_path[earlier] = max(remaining_path[earlier], delay + remaining_path[later])

    issued: dict[int, int] = {}
    now = transfer_free = 0
    while len(issued) < len(block):
        earliest = [
            max(now, transfer_free) if s.instruction.op in _TRANSFERS else now for s in block
        ]
        start, _, chosen = min(
            (
                max([earliest[n], *(issued[i] + delay for i, delay in after.items())]),
                -remaining_path[n],
                n,
            )
            for n, after in enumerate(delays)
            if n not in issued and after.keys() <= issued.keys()
        )
        issued[chosen] = start
        now = start + ISSUE_CYCLES
        if block[chosen].instruction.op in _TRANSFERS:
            transfer_free = start + _latency(block[chosen]) - 1
    return [block[n] for n in issued]
