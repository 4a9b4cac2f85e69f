# SPDX-License-Identifier: MIT
"""Gives each register an address in the context. A subroutine's have the same in every call."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from .builder import Label, Routine, Statement, Storage


def allocate(routines: list[Routine]) -> None:
    """Places storages, largest first, so that no two that are live together overlap."""
    users = Counter(storage for routine in routines for storage in _storages(routine))
    shared = {storage for storage, count in users.items() if count > 1}
    rivals: dict[Storage, set[Storage]] = defaultdict(set)
    strictest_user: dict[Storage, Routine] = {}
    for routine in (routine for routine in routines if not routine.is_called):
        live: list[tuple[Storage, range]] = []
        for storage, life in _lifetimes(routine, shared):
            if routine.words < strictest_user.setdefault(storage, routine).words:
                strictest_user[storage] = routine
            live = [(other, span) for other, span in live if span.stop > life.start]
            for other, _ in live:
                rivals[storage].add(other)
                rivals[other].add(storage)
            live.append((storage, life))

    placed: set[Storage] = set()
    for storage, user in sorted(strictest_user.items(), key=lambda pair: -pair[0].words):
        taken = {
            word
            for other in rivals[storage] & placed
            for word in range(other.address, other.address + other.words)
        }
        for address in range(0, user.words - storage.words + 1, storage.words):
            if taken.isdisjoint(range(address, address + storage.words)):
                storage.address = address
                break
        else:
            raise ValueError(f"{user.entry.name} needs more than {user.words} words")
        placed.add(storage)


def _storages(routine: Routine) -> set[Storage]:
    statements = (item for item in routine.items if isinstance(item, Statement))
    return {register.storage for statement in statements for register in statement.registers()}


def _lifetimes(routine: Routine, shared: set[Storage]) -> Iterator[tuple[Storage, range]]:
    """In the order of their starts, with every call written out: from first to last mention, and
    to the end of any loop that a value enters from outside.

    A storage that only one subroutine mentions has a separate life in each call.
    """
    lives: dict[tuple[Storage, tuple[Statement, ...] | None], range] = {}
    labels: dict[tuple[Label | None, object], int] = {}
    for position, (item, calls) in enumerate(routine.expanded()):
        if isinstance(item, Label):
            labels[item, calls] = position
            continue
        for register in item.registers():
            value = register.storage, None if register.storage in shared else calls
            lives[value] = range(lives[value].start if value in lives else position, position + 1)
        if (top := labels.get((item.target or item.loops_to, calls))) is not None:
            for value, life in lives.items():
                if life.start < top < life.stop:
                    lives[value] = range(life.start, position + 1)
    return ((storage, life) for (storage, _), life in lives.items())
