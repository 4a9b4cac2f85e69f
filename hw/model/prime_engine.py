# SPDX-License-Identifier: MIT
"""One context of the prime engine on plain integers: the meaning of each instruction.

It has no notion of time, but refuses code that could depend on it: an instruction that touches
what an unawaited one holds, or that reads a word which the job has not written.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from math import gcd

from microcode import comb_rom, comb_table
from microcode.effects import Effects, state_effects, state_held
from microcode.isa import (
    ADDRESS_WORDS,
    CALL_DEPTH,
    CLAMPED_BITS,
    CURVE_OPCODES,
    DIGIT_BITS,
    FOLDING_PRIME,
    HEADROOM_BITS,
    INVERSE_BOUND,
    KEPT_WORDS,
    READS_LATE,
    SCANNED_BLOCKS,
    WORD_BITS,
    Condition,
    Instruction,
    Lookup,
    Op,
    Round,
    Scale,
    Source,
    Term,
    words_for,
)
from microcode.routines.limits import MODULUS_BITS
from spec.layout import BLOCK_BYTES, Status, Step

_BLOCK_BITS = 8 * BLOCK_BYTES


class MicrocodeError(Exception):
    """The program broke a rule of the engine."""


@dataclass(frozen=True)
class Job:
    opcode: int
    sizes: Sequence[int]
    operands: Mapping[int, int]  # by block
    flags: int = 0
    curve: int = 0  # the id of a held curve, which must be among the operands all the same

    def slot(self) -> int:
        """The slot's data as one integer."""
        return sum(value << block * _BLOCK_BITS for block, value in self.operands.items())


@dataclass
class Outcome:
    status: int = Status.NONE  # or a step, with STATUS_CONTINUE
    slot: int = 0
    path: list[int] = field(default_factory=list)  # the address of each instruction run
    writes: list[tuple[int, int]] = field(default_factory=list)  # each word's address and value

    def result(self, block: int, bits: int = _BLOCK_BITS) -> int:
        return _low(self.slot >> block * _BLOCK_BITS, bits)


def whole_words(length: int) -> int:
    """log2(R) of the Karatsuba and CIOS multipliers."""
    return words_for(length) * WORD_BITS


def smallest_radix(length: int) -> int:
    """log2(R) of the carry-save multiplier: the least that the interface allows."""
    return -(-length // 16) * 16 + HEADROOM_BITS


def largest_inverse(value: int, modulus: int) -> int:
    """The greatest answer that INVERT may give. It may give any if there is no inverse."""
    least = pow(value, -1, modulus) if gcd(value, modulus) == 1 else 0
    return least + (INVERSE_BOUND - 1) * modulus


def run(
    rom: Sequence[Instruction],
    job: Job,
    radix: Callable[[int], int] = whole_words,
    modulus_limit: int = MODULUS_BITS,
    inverse: Callable[[int, int], int] = largest_inverse,
) -> Outcome:
    """Runs a job to its END, on a multiplier with R = 2 ** radix(length)."""
    context = _Context(job, radix, modulus_limit, inverse)
    effects_at = cache(lambda address: (state_effects(rom[address]), state_held(rom[address])))
    address = job.opcode
    while True:
        instruction = rom[address]
        context.outcome.path.append(address)
        try:
            context.step(instruction, *effects_at(address))
            address = context.next_address(instruction, address)
        except MicrocodeError as error:
            raise MicrocodeError(f"at address {address}: {error}") from None
        if instruction.op == Op.END:
            return context.outcome


def _low(value: int, bits: int) -> int:
    return value & ((1 << bits) - 1)


def _whole_pieces(bits: int) -> int:
    return -(-bits // 16) * 16


@lru_cache
def _inverse(modulus: int, radix: int) -> int:
    return pow(modulus, -1, 1 << radix)


def _polynomial_product(a: int, b: int, modulus: int, radix: int) -> int:
    """a * b / x ** radix over GF(2)."""
    total = 0
    for bit in range(radix):
        total ^= b * (a >> bit & 1)
        total = (total ^ modulus * (total & 1)) >> 1
    return total


def folded(product: int) -> int:
    """Modulo FOLDING_PRIME, and below twice that, as fpgaecc_reducer.sv does it."""
    if product >> 527:
        raise MicrocodeError("a product is too large to fold")
    upper, lower = divmod(product, 1 << 255)
    excess = ((lower >> 238) + 19 * (upper >> 238)) >> 17
    return lower + 19 * upper - excess * FOLDING_PRIME


def _entry(lookup: Lookup, digit: int) -> int:
    changed, early = (digit ^ digit >> 1) & 1, 0 if digit >> 2 else 2
    return {
        Lookup.BIT: _low(digit, 1),
        Lookup.THREE_BITS: _low(digit, 3),
        Lookup.FOUR_BITS: _low(digit, 4),
        Lookup.CHANGED: changed,
        Lookup.EARLY: early,
        Lookup.EARLY_CHANGED: early + changed,
        Lookup.EARLY_UNCHANGED: early + 1 - changed,
    }[lookup]


class _Context:
    def __init__(
        self,
        job: Job,
        radix: Callable[[int], int],
        modulus_limit: int,
        inverse: Callable[[int, int], int],
    ) -> None:
        self.inverse = inverse
        self.job = job
        self.radix = radix
        self.modulus_limit = modulus_limit
        self.outcome = Outcome(slot=job.slot())
        self.words: dict[int, int] = {}
        self.moduli = [0, 0]
        self.digits = [0, 0]  # every bit since each was cleared
        self.return_addresses: list[int] = []
        self.count = self.length = self.loop = 0
        self.loop_end: int | None = None  # if there is another round
        self.kept: int | None = None
        self.negative = self.equal = False
        self.in_flight: dict[int, set[int | str]] = {}
        self.holding: set[int | str] = set()

    def step(self, i: Instruction, effects: Effects, held: Mapping[int, set[str]]) -> None:
        if i.wait:
            self.in_flight = {t: each for t, each in self.in_flight.items() if not i.wait >> t & 1}
        self.touch(effects.reads | effects.writes)
        self.holding = set()
        self.execute(i)
        if i.op in READS_LATE:
            self.holding |= {*self.span(i.a), *(self.span(i.b) if i.op == Op.INVERT else ())}
        for tag, state in held.items():
            if tag in self.in_flight:
                raise MicrocodeError(f"tag {tag} is in use")
            self.in_flight[tag] = {*state, *(self.holding if tag == i.tag else ())}
        if i.round:
            self.next_round(i)

    def next_round(self, i: Instruction) -> None:
        self.count -= self.source(i)
        if i.round in SCANNED_BLOCKS:
            self.digits[0] = self.digits[0] << 1 | self.digits[1] & 1
            position = SCANNED_BLOCKS[i.round] * _BLOCK_BITS + self.count - 1
            is_read = self.count > (CLAMPED_BITS if i.round == Round.CLAMPED_SCALAR else 0)
            self.digits[1] = self.digits[1] << 1 | (is_read and self.outcome.slot >> position & 1)

    def next_address(self, i: Instruction, address: int) -> int:
        if address == self.loop_end:
            self.loop_end = None
            return self.loop
        if i.op == Op.LOOP:
            self.loop = address + 1
        elif i.round and self.count >= 0:
            self.loop_end = address + 1
        match i.op:
            case Op.JUMP if self.test(i) != bool(i.invert):
                return i.immediate
            case Op.CALL:
                if len(self.return_addresses) == CALL_DEPTH:
                    raise MicrocodeError("the calls are too deep")
                self.return_addresses.append(address + 1)
                return i.immediate
            case Op.RETURN:
                if not self.return_addresses:
                    raise MicrocodeError("a return has no call")
                return self.return_addresses.pop()
        return address + 1

    def execute(self, i: Instruction) -> None:
        match i.op:
            case Op.STATUS:
                self.outcome.status = i.immediate
            case Op.COUNT_SET:
                self.count = self.source(i)
            case Op.COUNT_ADD:
                self.count += self.source(i)
            case Op.COUNT_SUB:
                self.count -= self.source(i)
            case Op.LENGTH:
                self.length = self.source(i)
            case Op.ADD:
                self.add(i)
            case Op.MULTIPLY:
                self.multiply(i)
            case Op.SET_MODULUS:
                self.moduli[i.modulus] = self.read(i, i.b, i.lookup_b)
            case Op.INVERT:
                self.invert(i)
            case _:
                self.transfer(i)

    def transfer(self, i: Instruction) -> None:
        position = i.b * _BLOCK_BITS
        moved_bits = min(_whole_pieces(self.count), whole_words(self.length))
        match i.op:
            case Op.LOAD:
                self.write(i.dst, _low(self.outcome.slot >> position, moved_bits))
            case Op.RAISE:
                value = _low(self.outcome.slot >> position, _whole_pieces(self.length - i.a))
                self.write(i.dst, value << self.count // 16 * 16)
            case Op.POWER:
                self.write(i.dst, 1 << self.count)
            case Op.COMB:
                digit = _low(self.digits[i.digit], DIGIT_BITS)
                column = comb_rom.columns()[i.b ^ (i.invert & ~digit)]
                self.write(i.dst, column[i.a if i.erase else comb_table.entry_of(digit)])
            case Op.STORE:
                old = _low(self.outcome.slot >> position, moved_bits)
                new = _low(self.read(i, i.a, i.lookup_a), moved_bits)
                self.outcome.slot ^= (old ^ new) << position
            case Op.BITS:
                digit = 0 if i.erase else self.digits[i.digit]
                for n in range(i.choice):
                    bit = position + self.count + i.a + n * i.step
                    digit = digit << 1 | self.outcome.slot >> bit & 1
                self.digits[i.digit] = digit

    def invert(self, i: Instruction) -> None:
        value, modulus = self.read(i, i.a, Lookup.NONE), self.read(i, i.b, Lookup.NONE)
        if value >= 2 * modulus or modulus.bit_length() > self.length:
            raise MicrocodeError("an operand is too large for the inverter")
        self.write(i.dst, self.inverse(value, modulus))

    def add(self, i: Instruction) -> None:
        a = 0 if i.scale == Scale.ZERO else self.read(i, i.a, i.lookup_a) << (i.scale == Scale.TWO)
        b = 0 if i.term == Term.NONE else self.read(i, i.b, i.lookup_b)
        sign = {
            Term.PLUS: 1,
            Term.MINUS: -1,
            Term.NONE: 0,
            Term.PLUS_IF_NEGATIVE: self.negative,
            Term.PLUS_IF_EQUAL: self.equal,
            Term.PLUS_IF_NEGATIVE_ELSE_MINUS: 1 if self.negative else -1,
            Term.XOR_UNLESS_NEGATIVE: 0,
            Term.KEPT_MINUS: -1,
        }[Term(i.term)]
        if i.term == Term.KEPT_MINUS:
            if self.kept is None or words_for(self.length) > KEPT_WORDS:
                raise MicrocodeError("the adder keeps no number of this length")
            a += self.kept
        if i.term == Term.XOR_UNLESS_NEGATIVE and not self.negative:
            a ^= b
        bits = whole_words(self.length)
        total = _low(a + sign * b, bits)
        self.write(i.dst, total)
        if i.keeps:
            self.kept = total
        if i.sets_flags:
            self.negative = bool(total >> (bits - 1))
            self.equal = total == (0 if sign < 0 else _low(-1, bits))

    def multiply(self, i: Instruction) -> None:
        modulus, radix = self.moduli[i.modulus], self.radix(self.length)
        a, b = self.read(i, i.a, i.lookup_a), self.read(i, i.b, i.lookup_b)
        if i.square and a != b:
            raise MicrocodeError("a square's factors differ")
        if (a | b) >> radix:
            raise MicrocodeError("a factor is not below R")
        product = a * b
        if i.fold:
            self.write(i.dst, folded(product))
            return
        if product == 0:  # the wipe's, whose modulus is zero too
            self.write(i.dst, 0)
            return
        if modulus.bit_length() - i.polynomial > self.length or radix < self.length + HEADROOM_BITS:
            raise MicrocodeError("the modulus is too long for the length")
        if i.polynomial:
            self.write(i.dst, _polynomial_product(a, b, modulus, radix))
            return
        quotient = _low(-product * _inverse(modulus, radix), radix)
        result = (product + quotient * modulus) >> radix
        if result >= 2 * modulus and not (i.square and result < a):
            raise MicrocodeError("a product is neither below twice its modulus nor on its way down")
        self.write(i.dst, result)

    def source(self, i: Instruction) -> int:
        radix = self.radix(self.length)
        sizes = [*self.job.sizes, 0, 0, 0, 0][: Source.SIZE3 + 1]
        others = [self.length, radix, radix // 16, self.modulus_limit, -self.length % 16]
        return [*sizes, i.immediate, *others, self.count, 1][i.choice]

    def test(self, i: Instruction) -> bool:
        return {
            Condition.ALWAYS: True,
            Condition.NEGATIVE: self.negative,
            Condition.EQUAL: self.equal,
            Condition.COUNT_NEGATIVE: self.count < 0,
            Condition.BIT: bool(self.digits[i.digit] & 1),
            Condition.FLAG0: bool(self.job.flags & 1),
            Condition.FLAG1: bool(self.job.flags & 2),
            Condition.FLAG2: bool(self.job.flags & 4),
            Condition.FLAG3: bool(self.job.flags & 8),
            Condition.FLAG4: bool(self.job.flags & 16),
            Condition.MASKED_OR_SUBGROUP: bool(self.job.flags & 6),
            Condition.STEP: self.job.opcode >= min(Step),
            Condition.CURVE_JOB: self.job.opcode in CURVE_OPCODES,
            Condition.HELD_CURVE: self.job.curve != 0,
            Condition.COMB_CURVE: self.job.curve == comb_table.CURVE,
        }[Condition(i.choice)]

    def span(self, register: int) -> range:
        start, words = register * ADDRESS_WORDS, words_for(self.length)
        if start % (1 << (words - 1).bit_length()):
            raise MicrocodeError(f"register {register} is too short for {words} words")
        return range(start, start + words)

    def touch(self, resources: set[str] | range) -> None:
        for tag, held in self.in_flight.items():
            if not held.isdisjoint(resources):
                raise MicrocodeError(f"no wait for tag {tag}")

    def read(self, i: Instruction, register: int, lookup: int) -> int:
        if lookup:
            register += _entry(Lookup(lookup), self.digits[i.digit]) << i.stride
        span = self.span(register)
        self.touch(span)
        if not all(address in self.words for address in span):
            raise MicrocodeError(f"register {register} has not been written")
        return sum(self.words[address] << n * WORD_BITS for n, address in enumerate(span))

    def write(self, register: int, value: int) -> None:
        span = self.span(register)
        self.touch(span)
        self.holding |= set(span)
        for n, address in enumerate(span):
            self.words[address] = _low(value >> n * WORD_BITS, WORD_BITS)
            self.outcome.writes.append((address, self.words[address]))
