# SPDX-License-Identifier: MIT
"""The source form: instructions on named registers, with structured control flow."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar, TypeVarTuple, cast

from spec.layout import Block, Status, Step

from .isa import (
    ADDRESS_WORDS,
    CALL_DEPTH,
    CONTEXT_WORDS,
    DIGIT_TAG,
    MAX_WORDS,
    SCANNED_BLOCKS,
    STATUS_CONTINUE,
    Condition,
    Instruction,
    Lookup,
    Op,
    Round,
    Scale,
    Source,
    Term,
)


@dataclass(eq=False)
class Storage:
    """An aligned run of words in a context, which the assembler places."""

    words: int
    address: int = 0


@dataclass(frozen=True)
class Index:
    """Chooses a table's entry by a digit."""

    lookup: Lookup
    digit: int = 0


@dataclass(frozen=True)
class Register:
    """Room for one number: all of a storage, or one entry of a table."""

    storage: Storage
    words: int
    offset: int = 0
    index: Index | None = None

    def __getitem__(self, entry: int | Index) -> "Register":
        if isinstance(entry, Index):
            return replace(self, index=entry)
        if not 0 <= entry * self.words < self.storage.words:
            raise IndexError(f"the table has no entry {entry}")
        return replace(self, offset=entry * self.words)

    def reach(self) -> range:
        """The words of the storage that an access may touch."""
        if self.index:
            return range(self.storage.words)
        return range(self.offset, self.offset + self.words)


def register(words: int, entries: int = 1) -> Register:
    """A new register, or a table of them. Both numbers are powers of two."""
    if words < ADDRESS_WORDS or (words * entries) & (words * entries - 1):
        raise ValueError(f"{entries} entries of {words} words cannot be aligned")
    return Register(Storage(words * entries), words)


@dataclass(eq=False)
class Label:
    name: str = ""


@dataclass(eq=False)
class Statement:
    """An instruction whose registers and target have no addresses yet."""

    instruction: Instruction
    dst: Register | None = None
    a: Register | None = None
    b: Register | None = None
    target: Label | None = None
    callee: "Routine | None" = None
    drains: bool = False  # waits for everything in flight
    pinned: bool = False  # the scheduler leaves it where it is
    loops_to: Label | None = None  # of a loop's last instruction

    def registers(self) -> list[Register]:
        return [r for r in (self.dst, self.a, self.b) if r]


class Routine:
    """A run of the ROM: straight-line code, forward jumps and loops."""

    def __init__(self, name: str, *, is_called: bool = False, words: int = CONTEXT_WORDS) -> None:
        self.words = words  # that it may use, with its subroutines
        self.entry = Label(name)
        self.items: list[Statement | Label] = [self.entry]
        self.is_called = is_called

    def expanded(
        self, calls: tuple[Statement, ...] = ()
    ) -> Iterator[tuple[Statement | Label, tuple[Statement, ...]]]:
        """The items, with a subroutine's after each call of it, and the calls that led to each."""
        if len(calls) > CALL_DEPTH:
            raise ValueError(f"{self.entry.name} is more than {CALL_DEPTH} calls deep")
        for item in self.items:
            yield item, calls
            if isinstance(item, Statement) and item.callee:
                yield from item.callee.expanded((*calls, item))


@dataclass(frozen=True)
class Test:
    """A jump's condition; `~test` is its opposite. Only a public fact may be tested."""

    condition: Condition
    invert: bool = False
    again: Callable[[], object] | None = field(default=None, compare=False)  # sets the flags anew

    def __invert__(self) -> "Test":
        return replace(self, invert=not self.invert)


ALWAYS = Test(Condition.ALWAYS)
NEGATIVE = Test(Condition.NEGATIVE)
EQUAL = Test(Condition.EQUAL)
COUNT_NEGATIVE = Test(Condition.COUNT_NEGATIVE)
BIT_SET = Test(Condition.BIT)  # in digit 0
HELD_CURVE = Test(Condition.HELD_CURVE)
COMB_CURVE = Test(Condition.COMB_CURVE)
MASKED_OR_SUBGROUP = Test(Condition.MASKED_OR_SUBGROUP)
CURVE_JOB = Test(Condition.CURVE_JOB)
IS_STEP = Test(Condition.STEP)

# Where the program goes to end a job with each status.
PASS_TO_BINARY_ENGINE = Label("continue with VERIFY_POINTS")
EXITS: dict[int, Label] = {
    **{status: Label(f"exit with {status.name}") for status in Status if status != Status.NONE},
    STATUS_CONTINUE | Step.VERIFY_POINTS: PASS_TO_BINARY_ENGINE,
}

Amount = Source | int
_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


def job_flag(bit: int) -> Test:
    return Test(Condition(Condition.FLAG0 + bit))


def name_of(body: Callable[..., object]) -> str:
    return f"{body.__module__.rpartition('.')[2]}.{body.__name__}"


def _is_straight(items: list[Statement | Label]) -> bool:
    return all(isinstance(item, Statement) and not item.target for item in items)


class Program:
    """Collects routines. Each instruction goes to the one that is being written."""

    def __init__(
        self, name: str, one_pass: bool = False, max_words: int = MAX_WORDS, has_comb: bool = True
    ) -> None:
        """Begins the routine at address 0. `one_pass` says that the multiplier can fold, no number
        has more than `max_words`, and `has_comb` says that the comb's curve is built in."""
        self.one_pass, self.max_words, self.has_comb = one_pass, max_words, has_comb
        self.routines = [Routine(name)]
        self.items = self.routines[0].items
        self._subroutines: dict[Hashable, tuple[Routine, object]] = {}

    def begin(self, routine: Routine) -> None:
        """No register keeps its value across a jump to another routine."""
        self.routines.append(routine)
        self.items = routine.items

    def emit(self, statement: Statement) -> None:
        self.items.append(statement)

    # Control flow.

    def call(self, body: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """Like `body(*arguments)`, but its code is in the ROM once for each set of arguments.

        Every call returns the same registers, and so overwrites what the last one returned. The
        count, the length, the flags and the digits pass in and out. The body may exit, but may not
        jump to a label of its caller.
        """
        # With the types, since a Source equals the number that encodes it.
        key = body, arguments, tuple(map(type, arguments))
        if key not in self._subroutines:
            caller, callee = self.items, Routine(name_of(body), is_called=True)
            self.begin(callee)
            self._subroutines[key] = callee, body(*arguments)
            self.emit(Statement(Instruction(Op.RETURN)))
            self.items = caller
        callee, result = self._subroutines[key]
        self.emit(Statement(Instruction(Op.CALL), target=callee.entry, callee=callee))
        return cast(_Result, result)

    def place(self, label: Label) -> None:
        self.items.append(label)

    def jump(self, target: Label, test: Test = ALWAYS) -> None:
        instruction = Instruction(Op.JUMP, choice=test.condition, invert=test.invert)
        self.emit(Statement(instruction, target=target))

    def exit(self, status: Status, test: Test = ALWAYS) -> None:
        """A refusal that rests on the flags is tested twice, so that no one flip can prevent it."""
        last = self.items[-1]
        self.jump(EXITS[status], test)
        on_flags = test.condition in (Condition.NEGATIVE, Condition.EQUAL)
        if not on_flags or status in (Status.OK, Status.CHECK_FAILED):
            return
        if test.again:
            test.again()
        elif (
            isinstance(last, Statement)
            and last.instruction.sets_flags
            and last.dst not in (last.a, last.b)
        ):
            self.emit(replace(last, instruction=replace(last.instruction)))
        else:
            raise ValueError(
                f"an exit with {status.name} must follow a comparison that can be repeated"
            )
        self.jump(EXITS[status], test)

    def drain(self, then: Label | None = None) -> None:
        """Waits for everything in flight, and goes on here or at `then`. A loop that follows then
        waits only for its own results, and not for a tag that meant something else before it."""
        after = Label()
        self.emit(Statement(Instruction(Op.JUMP), target=then or after, drains=True))
        self.place(after)

    @contextmanager
    def when(self, test: Test) -> Iterator[None]:
        after = Label()
        self.jump(after, ~test)
        yield
        self.place(after)

    @contextmanager
    def as_written(self) -> Iterator[None]:
        """For a loop whose best order depends on what its last round left in flight."""
        start = len(self.items)
        yield
        for item in self.items[start:]:
            if isinstance(item, Statement):
                item.pinned = True

    @contextmanager
    def count_down(self) -> Iterator[None]:
        """Runs the body with the count at count - 1, ... 1, 0; not at all from 0.

        The rounds take no instructions of their own if the body is straight-line code.
        """
        body = Label()
        self.count_sub(1)
        with self.when(~COUNT_NEGATIVE):
            start = len(self.items)
            self.place(body)
            yield
            if _is_straight(self.items[start + 1 :]):
                self.items.insert(start, Statement(Instruction(Op.LOOP), pinned=True))
                self.emit(Statement(Instruction(Op.NOP, round=Round.COUNT), loops_to=body))
            else:
                self.count_sub(1)
                self.jump(body, ~COUNT_NEGATIVE)

    @contextmanager
    def scan(self, block: Block) -> Iterator[None]:
        """Like `count_down` with straight-line code that begins with `shift_in(0, block)`.

        It uses digit 1, and at the end shifts one more 0 into digit 0. SCANNED_BLOCKS has the
        blocks that it can scan. SCALAR's top bit must lie above the clamped ones.
        """
        body, [kind] = Label(), (kind for kind, each in SCANNED_BLOCKS.items() if each == block)
        self.count_sub(1)
        with self.when(~COUNT_NEGATIVE):
            self.shift_in(1, block)
            self.count_add(1)
            self.emit(Statement(Instruction(Op.LOOP, round=kind, choice=Source.ONE), pinned=True))
            self.place(body)
            start = len(self.items)
            yield
            if not _is_straight(self.items[start:]):
                raise ValueError("a scan's body must be straight-line code")
            self.emit(Statement(Instruction(Op.NOP, round=kind), loops_to=body))

    # The count and the length.

    def scalar(self, op: Op, amount: Amount = 0) -> None:
        if isinstance(amount, Source):
            instruction = Instruction(op, choice=amount)
        else:
            instruction = Instruction(op, choice=Source.IMMEDIATE)
            instruction.immediate = amount
        self.emit(Statement(instruction))

    def count_set(self, amount: Amount) -> None:
        self.scalar(Op.COUNT_SET, amount)

    def count_add(self, amount: Amount) -> None:
        self.scalar(Op.COUNT_ADD, amount)

    def count_sub(self, amount: Amount) -> None:
        self.scalar(Op.COUNT_SUB, amount)

    def length(self, amount: Amount) -> None:
        self.scalar(Op.LENGTH, amount)

    def for_longer(self, first: Amount, second: Amount, action: Callable[[Amount], None]) -> None:
        """Runs `action` on the greater of two sizes. Changes the count before that."""
        done = Label()
        self.count_set(first)
        self.count_sub(second)
        with self.when(COUNT_NEGATIVE):
            action(second)
            self.jump(done)
        action(first)
        self.place(done)

    def length_of_longer(self, first: Amount, second: Amount) -> None:
        """Changes the count too."""
        self.for_longer(first, second, self.length)

    def require_at_most(self, amount: Amount, limit: Amount, status: Status) -> None:
        self.count_set(limit)
        self.count_sub(amount)
        self.exit(status, COUNT_NEGATIVE)

    # Numbers.

    def add(
        self,
        dst: Register,
        a: Register | None,
        b: Register | None,
        term: Term = Term.PLUS,
        *,
        double: bool = False,
        flags: bool = False,
        keep: bool = False,
    ) -> Register:
        """dst = a (doubled) + term(b), where None stands for zero."""
        scale = Scale.ZERO if a is None else Scale.TWO if double else Scale.ONE
        term = Term.NONE if b is None else term
        instruction = Instruction(Op.ADD, scale=scale, term=term, sets_flags=flags, keeps=keep)
        self.emit(Statement(instruction, dst, a, b))
        return dst

    def compare(self, a: Register | None, b: Register) -> Register:
        """Sets the flags from a - b, and returns that difference."""
        return self.add(register(b.words), a, b, Term.MINUS, flags=True)

    def multiply(
        self, dst: Register, a: Register, b: Register, modulus: int, *, polynomial: bool = False
    ) -> Register:
        instruction = Instruction(
            Op.MULTIPLY, modulus=modulus, polynomial=polynomial, square=a == b
        )
        self.emit(Statement(instruction, dst, a, b))
        return dst

    def fold(self, dst: Register, a: Register, b: Register) -> Register:
        """a * b mod FOLDING_PRIME, below twice that. Only if `one_pass`."""
        self.emit(Statement(Instruction(Op.MULTIPLY, fold=True, square=a == b), dst, a, b))
        return dst

    def set_modulus(self, modulus: int, value: Register, *, erase: bool = False) -> None:
        self.emit(Statement(Instruction(Op.SET_MODULUS, modulus=modulus, erase=erase), b=value))

    def invert(self, value: Register, modulus: Register) -> Register:
        dst = register(value.words)
        self.emit(Statement(Instruction(Op.INVERT), dst, value, modulus))
        return dst

    def comb_entry(
        self, dst: Register, column: int, digit: int, *, swaps: bool = False
    ) -> Register:
        self.emit(Statement(Instruction(Op.COMB, b=column, digit=digit, invert=swaps), dst))
        return dst

    def fixed_entry(self, words: int, column: int, entry: int) -> Register:
        dst = register(words)
        self.emit(Statement(Instruction(Op.COMB, a=entry, b=column, erase=True), dst))
        return dst

    def power_of_two(self, words: int) -> Register:
        """2 ** count."""
        dst = register(words)
        self.emit(Statement(Instruction(Op.POWER), dst))
        return dst

    def constant(self, words: int, value: int) -> Register:
        """A positive number, as a sum and difference of few powers of two. Changes the count."""
        total: Register | None = None
        while value:
            exponent = (abs(value) * 4 // 3).bit_length() - 1  # of the nearest power
            self.count_set(exponent)
            power = self.power_of_two(words)
            term = Term.PLUS if value > 0 else Term.MINUS
            total = self.add(total, total, power, term) if total else power
            value += -(1 << exponent) if value > 0 else 1 << exponent
        if total is None:
            raise ValueError("a constant must be positive")
        return total

    # The slot.

    def load(
        self, words: int, block: Block, size: Amount | None, into: Register | None = None
    ) -> Register:
        """Sets the count to `size`, unless that is None, and loads as many bits."""
        dst = into or register(words)
        if size is not None:
            self.count_set(size)
        self.emit(Statement(Instruction(Op.LOAD, b=block), dst))
        return dst

    def load_raised(self, words: int, block: Block, shorter_by: int = 0) -> Register:
        """A number of the current length or `shorter_by` bits less, times 2 ** (count rounded down
        to 16)."""
        dst = register(words)
        self.emit(Statement(Instruction(Op.RAISE, a=shorter_by, b=block), dst))
        return dst

    def store(self, block: Block, value: Register, size: Amount | None) -> None:
        """Stores `size` bits, or for None as many as the count says."""
        if size is not None:
            self.count_set(size)
        self.emit(Statement(Instruction(Op.STORE, b=block), a=value))

    def shift_in(
        self,
        digit: int,
        block: Block,
        bits: int = 1,
        *,
        offset: int = 0,
        step: int = 1,
        restart: bool = False,
    ) -> None:
        """Appends the block's bits count + offset, count + offset + step, ... to a digit."""
        instruction = Instruction(
            Op.BITS,
            a=offset,
            b=block,
            choice=bits,
            digit=digit,
            erase=restart,
            tag=DIGIT_TAG + digit,
        )
        instruction.step = step
        self.emit(Statement(instruction))
