# SPDX-License-Identifier: MIT
"""Turns routines into the ROM: schedules, places registers, links, and derives tags and waits."""

from collections import defaultdict
from dataclasses import dataclass, replace

from .allocator import allocate
from .builder import EXITS, Label, Program, Register, Routine, Statement
from .effects import is_fence, state_effects, state_held
from .isa import (
    ADDRESS_WORDS,
    DIGIT_TAG,
    READS_LATE,
    ROM_DEPTH,
    TAGGED,
    TAGS,
    Condition,
    Instruction,
    Lookup,
    Op,
    Source,
)
from .scheduler import schedule

# A word of the context, or the name of other state.
Resource = int | str
# What may be in flight: tags, each with something that it holds.
Pending = frozenset[tuple[int, Resource]]


@dataclass(frozen=True)
class Rom:
    instructions: list[Instruction]
    addresses: dict[Label, int]


def assemble(program: Program) -> Rom:
    """Lays the routines out in order from address 0."""
    statements: list[Statement] = []
    addresses: dict[Label, int] = {}
    for routine in program.routines:
        for item in routine.items:
            if isinstance(item, Statement):
                _encode_index(item)
        routine.items = _close_loops(schedule(routine.items))
        for item in routine.items:
            if isinstance(item, Label):
                addresses[item] = len(statements)
            else:
                statements.append(item)
    if len(statements) > ROM_DEPTH:
        raise ValueError(f"{len(statements)} instructions do not fit a ROM of {ROM_DEPTH}")

    _check_jumps(program.routines)
    allocate(program.routines)
    for statement in statements:
        _encode_addresses(statement, addresses)
    _assign_tags(program.routines)
    _derive_waits(statements, addresses)
    return Rom([statement.instruction for statement in statements], addresses)


def _close_loops(items: list[Statement | Label]) -> list[Statement | Label]:
    """Moves each loop's Round from the NOP that ends it to its last instruction but one. NOPs are
    added until that one can carry it, and the last one is not upset by its coming early."""
    closed: list[Statement | Label] = []
    for item in items:
        if isinstance(item, Label) or not item.loops_to:
            closed.append(item)
            continue
        changed = state_effects(item.instruction).writes
        while not (
            isinstance(carrier := closed[-2], Statement)
            and isinstance(last := closed[-1], Statement)
            and carrier.instruction.op in (Op.ADD, Op.MULTIPLY, Op.NOP)
            and not any(changed & each for each in state_effects(last.instruction))
        ):
            closed.append(Statement(Instruction(Op.NOP)))
        carrier.instruction.round, carrier.instruction.choice = item.instruction.round, Source.ONE
        last.loops_to = item.loops_to
    return closed


def _check_jumps(routines: list[Routine]) -> None:
    """Only a call enters a subroutine, and only its return or the job's end leaves it."""
    entries = {routine.entry for routine in routines if not routine.is_called}
    for routine in routines:
        allowed = {None, *routine.items, *EXITS.values(), *(() if routine.is_called else entries)}
        for item in routine.items:
            if isinstance(item, Statement) and not item.callee and item.target not in allowed:
                raise ValueError(f"{routine.entry.name} jumps into another routine")


def _encode_index(statement: Statement) -> None:
    choices = {(r.index.digit, r.words) for r in (statement.a, statement.b) if r and r.index}
    if len(choices) > 1 or (statement.dst and statement.dst.index):
        raise ValueError("an instruction has one digit and one stride, and only for what it reads")
    for digit, words in choices:
        a, b = (
            r.index.lookup if r and r.index else Lookup.NONE for r in (statement.a, statement.b)
        )
        stride = (words // ADDRESS_WORDS).bit_length() - 1
        statement.instruction = replace(
            statement.instruction, lookup_a=a, lookup_b=b, digit=digit, stride=stride
        )


def _encode_addresses(statement: Statement, addresses: dict[Label, int]) -> None:
    for name in ("dst", "a", "b"):
        register: Register | None = getattr(statement, name)
        if register:
            address = (register.storage.address + register.offset) // ADDRESS_WORDS
            setattr(statement.instruction, name, address)
    if statement.target:
        statement.instruction.immediate = addresses[statement.target]


def _words(*registers: Register | None) -> set[Resource]:
    return {r.storage.address + word for r in registers if r for word in r.reach()}


def _conflicts(statement: Statement, pending: Pending) -> set[int]:
    """The tags that hold something which the statement needs."""
    if statement.drains or is_fence(statement.instruction):
        return set(range(TAGS))
    effects = state_effects(statement.instruction)
    needed = _words(*statement.registers()) | effects.reads | effects.writes
    return {tag for tag, resource in pending if resource in needed}


def _issue(statement: Statement, pending: Pending) -> tuple[set[int], Pending]:
    """The tags that the statement waits for, and what may be in flight after it."""
    instruction = statement.instruction
    waits = _conflicts(statement, pending)
    held = state_held(instruction)
    waits |= {tag for tag, _ in pending if tag in held}
    late = statement.registers() if instruction.op in READS_LATE else [statement.dst]
    after = {entry for entry in pending if entry[0] not in waits}
    after |= {(tag, resource) for tag, state in held.items() for resource in state}
    return waits, frozenset(after | {(instruction.tag, word) for word in _words(*late)})


def _assign_tags(routines: list[Routine]) -> None:
    """Takes the least recently used tag that is free, reading the code from top to bottom and into
    every call. A subroutine keeps the tags that suited its first caller."""
    by_age = list(range(DIGIT_TAG))
    pending: Pending = frozenset()
    seen: set[Statement] = set()
    items = (
        item for routine in routines if not routine.is_called for item, _ in routine.expanded()
    )
    for statement in (item for item in items if isinstance(item, Statement)):
        instruction = statement.instruction
        if instruction.op in TAGGED and instruction.op != Op.BITS:
            if statement not in seen:
                busy = {tag for tag, _ in pending} - _conflicts(statement, pending)
                instruction.tag = min(by_age, key=busy.__contains__)
                seen.add(statement)
            by_age.remove(instruction.tag)
            by_age.append(instruction.tag)
        _, pending = _issue(statement, pending)


def _derive_waits(statements: list[Statement], addresses: dict[Label, int]) -> None:
    """Follows every path until what may be in flight at each address stops growing."""
    returns_to: dict[Statement | Label, list[int]] = defaultdict(list)
    for address, statement in enumerate(statements):
        if statement.callee:
            returns_to[statement.callee.items[-1]].append(address + 1)

    before: list[Pending] = [frozenset()] * len(statements)
    stale = set(range(len(statements)))
    while stale:
        address = min(stale)
        stale.remove(address)
        statement = statements[address]
        waits, after = _issue(statement, before[address])
        statement.instruction.wait = sum(1 << tag for tag in waits)
        successors = returns_to.get(statement) or _successors(address, statement.instruction)
        again = [addresses[statement.loops_to]] if statement.loops_to else []
        for successor in successors + again:
            if not after <= before[successor]:
                before[successor] |= after
                stale.add(successor)


def _successors(address: int, instruction: Instruction) -> list[int]:
    """Of anything but a RETURN."""
    if instruction.op == Op.DISPATCH:
        return []  # it follows END, so nothing is in flight
    if instruction.op not in (Op.JUMP, Op.CALL):
        return [address + 1]
    if instruction.choice == Condition.ALWAYS:
        return [instruction.immediate]
    return [address + 1, instruction.immediate]
