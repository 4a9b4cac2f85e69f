# SPDX-License-Identifier: MIT
"""What an instruction reads and writes besides registers."""

from typing import NamedTuple

from .isa import DIGIT_TAG, SCANNED_BLOCKS, TAGGED, Condition, Instruction, Op, Source, Term

_TERMS_ON_FLAGS = frozenset(Term) - {Term.PLUS, Term.MINUS, Term.NONE, Term.KEPT_MINUS}
_DIGITS = frozenset({"digit0", "digit1"})
_SOURCES_ON_LENGTH = (Source.LENGTH, Source.RADIX, Source.RADIX_SIXTEENTH, Source.PADDING)


class Effects(NamedTuple):
    reads: set[str]
    writes: set[str]


def state_effects(instruction: Instruction) -> Effects:
    reads: set[str] = set()
    writes: set[str] = set()
    digit = f"digit{instruction.digit}"
    modulus = f"modulus{instruction.modulus}"
    # No instruction names a block in the middle of an operand.
    block = f"block{instruction.b}"
    if instruction.lookup_a or instruction.lookup_b:
        reads.add(digit)
    if instruction.round:
        writes.add("count")
    if instruction.round in SCANNED_BLOCKS:
        reads.add(f"block{SCANNED_BLOCKS[instruction.round]}")
        writes |= _DIGITS
    match instruction.op:
        case Op.JUMP if instruction.choice in (Condition.NEGATIVE, Condition.EQUAL):
            reads.add("flags")
        case Op.JUMP if instruction.choice == Condition.BIT:
            reads.add(digit)
        case Op.JUMP if instruction.choice == Condition.COUNT_NEGATIVE:
            reads.add("count")
        case Op.COUNT_SET | Op.COUNT_ADD | Op.COUNT_SUB | Op.LENGTH:
            writes.add("length" if instruction.op == Op.LENGTH else "count")
            if instruction.choice in _SOURCES_ON_LENGTH:
                reads.add("length")
            if instruction.choice == Source.COUNT:
                reads.add("count")
        case Op.ADD:
            reads.add("length")
            if instruction.term in _TERMS_ON_FLAGS:
                reads.add("flags")
            if instruction.sets_flags:
                writes.add("flags")
            if instruction.term == Term.KEPT_MINUS:
                reads.add("kept")
            if instruction.keeps:
                writes.add("kept")
        case Op.MULTIPLY:
            reads |= {"length", modulus}
        case Op.SET_MODULUS:
            reads.add("length")
            writes.add(modulus)
        case Op.LOAD | Op.RAISE:
            reads |= {"length", "count", block}
        case Op.POWER:
            reads |= {"length", "count"}
        case Op.COMB:
            reads |= {"length"} if instruction.erase else {"length", digit}
        case Op.INVERT:
            reads.add("length")
        case Op.STORE:
            # It must not overtake bits that are on their way from its block.
            reads |= {"length", "count", *_DIGITS}
            writes.add(block)
        case Op.BITS:
            reads |= {"count", block}
            writes.add(digit)
    return Effects(reads, writes)


def state_held(instruction: Instruction) -> dict[int, set[str]]:
    """The tags that it takes, each with the state that is not ready until that completes."""
    held = {}
    if instruction.op in TAGGED:
        at_once = {"count", *_DIGITS} if instruction.round else set()
        held[instruction.tag] = state_effects(instruction).writes - at_once
    if instruction.round in SCANNED_BLOCKS:
        held[DIGIT_TAG + 1] = {"digit1"}
    return held


def is_fence(instruction: Instruction) -> bool:
    """Whether it must wait for everything in flight.

    A multiplication uses its modulus until it completes, and an abort reaches STATUS from anywhere.
    """
    return instruction.op in (Op.STATUS, Op.END, Op.SET_MODULUS)
