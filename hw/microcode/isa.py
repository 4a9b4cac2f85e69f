# SPDX-License-Identifier: MIT
"""The sequencer's instruction set. The RTL's types are generated from this file."""

from dataclasses import dataclass, field, fields
from enum import IntEnum

from spec.layout import Block, Opcode, Step

# These three are fpgaecc_montgomery_pkg's.
WORD_BITS = 272
HEADROOM_BITS = 16
MAX_WORDS = 16

FOLDING_PRIME = 2**255 - 19

CONTEXT_WORDS = 256
ADDRESS_WORDS = 2  # a register address counts pairs of words
TAGS = 16
DIGIT_TAG = TAGS - 2  # digit 0 has this tag to itself while bits are on their way, and 1 the next
KEPT_WORDS = 2  # the longest number that the adder keeps for a context
ROM_DEPTH = 4096
CALL_DEPTH = 2  # the return addresses that a context holds
REGISTER_BITS = (CONTEXT_WORDS // ADDRESS_WORDS - 1).bit_length()

# Address 0 runs after reset, and a job starts at the address that is its opcode.
ABORT_ADDRESS = 32
DIGIT_BITS = 6

STATUS_CONTINUE = 0xC0  # fpgaecc_job_pkg's

# The jobs on a curve. They use, and so wipe, only the first words of a context.
CURVE_OPCODES = frozenset(
    {Opcode.POINT_MUL, Opcode.POINT_CHECK, Opcode.ECDSA_SIGN, Opcode.ECDSA_VERIFY, Opcode.X25519}
    | {Opcode.ED25519_BASE_MUL, Opcode.ED25519_VERIFY}
    | set(Step)
)
CURVE_JOB_WORDS = 96


class Op(IntEnum):
    """What an instruction does. Numbers have as many words as `length` needs."""

    NOP = 0
    DISPATCH = 1  # wait for a job and go to its opcode
    JUMP = 2  # to `immediate`, if Condition `choice` differs from `invert`
    CALL = 3  # go to `immediate`, and keep the next address for RETURN
    RETURN = 4  # with no CALL before it, the job ends with CHECK_FAILED
    STATUS = 5  # the job will end with `immediate`, and can no longer be aborted
    END = 6  # report the status, if there was a job, and forget its calls
    COUNT_SET = 7  # count = Source `choice`
    COUNT_ADD = 8
    COUNT_SUB = 9
    LENGTH = 10  # length = Source `choice`
    LOOP = 11  # the next instruction is a loop's first; see Round
    ADD = 12  # dst = Scale(a) + Term(b), in two's complement; with `keeps`, the adder keeps it too
    MULTIPLY = 13  # dst = a * b / R mod `modulus`; with `polynomial`, over GF(2)
    SET_MODULUS = 14  # `modulus` = b; with `erase` and b = 0, wipe the multiplier's RAMs too
    LOAD = 15  # dst = `count` bits, rounded up to 16, of the slot's block b
    POWER = 16  # dst = 2 ** count
    STORE = 17  # the slot's block b = `count` bits, rounded up to 16, of a
    # Shifts `choice` bits of the slot's block b into `digit`, which `erase` clears first. The first
    # is bit count + a, and each next one lies `step` further on.
    BITS = 18
    RAISE = 19  # dst = LOAD's `length` - a bits of block b, times 2 ** (count rounded down to 16)
    # dst = the entry that `digit` selects in column b of the comb's ROM; with `erase`, entry a.
    COMB = 20
    INVERT = 21  # dst = 1 / a mod b, below INVERSE_BOUND * b, for a < 2 b; 0 mod b if a is


INVERSE_BOUND = 1 << 11


class Scale(IntEnum):
    """What ADD takes of a."""

    ONE = 0
    TWO = 1
    ZERO = 2


class Term(IntEnum):
    """What ADD takes of b."""

    PLUS = 0
    MINUS = 1
    NONE = 2
    PLUS_IF_NEGATIVE = 3
    PLUS_IF_EQUAL = 4
    PLUS_IF_NEGATIVE_ELSE_MINUS = 5
    XOR_UNLESS_NEGATIVE = 6  # only in an engine whose multiplier takes polynomials
    KEPT_MINUS = 7  # the number that the adder keeps, less b


class Lookup(IntEnum):
    """Which entry of a table an operand is, by the instruction's digit.

    A digit has *started* once a 1 is older than its newest two bits.
    """

    NONE = 0
    BIT = 1  # the newest
    THREE_BITS = 2
    FOUR_BITS = 3
    CHANGED = 4  # 1 if the newest two bits differ
    EARLY = 5  # 2 if it has not started
    EARLY_CHANGED = 6  # the sum of those two
    EARLY_UNCHANGED = 7  # that with its low bit inverted


class Round(IntEnum):
    """What an instruction does besides, to go on to a loop's next round.

    It subtracts its Source from the count. Unless it is LOOP itself or the count was 0, the loop
    starts again after one more instruction. A scan also shifts digit 1's newest bit into digit 0,
    and then fetches bit count - 1 of a block into digit 1. A bit below bit 0 is 0.
    """

    NONE = 0
    COUNT = 1
    SCRATCH = 2  # scans SCRATCH_0
    CLAMPED_SCALAR = 3  # scans SCALAR, and takes its lowest CLAMPED_BITS as 0


CLAMPED_BITS = 3
SCANNED_BLOCKS: dict[int, Block] = {
    Round.SCRATCH: Block.SCRATCH_0,
    Round.CLAMPED_SCALAR: Block.SCALAR,
}


class Source(IntEnum):
    """A small public number."""

    SIZE0 = 0
    SIZE1 = 1
    SIZE2 = 2
    SIZE3 = 3
    IMMEDIATE = 4
    LENGTH = 5
    RADIX = 6  # log2(R) at this length
    RADIX_SIXTEENTH = 7
    MODULUS_LIMIT = 8  # the bits of the longest modulus that this engine declares
    PADDING = 9  # what rounds the length up to 16
    COUNT = 10  # for LENGTH
    ONE = 11


class Condition(IntEnum):
    """What JUMP tests."""

    ALWAYS = 0
    NEGATIVE = 1  # the last ADD that set the flags gave a negative number
    EQUAL = 2  # it subtracted equal numbers
    COUNT_NEGATIVE = 3
    BIT = 4  # the newest bit of digit 0
    FLAG0 = 5  # of the job
    FLAG1 = 6
    FLAG2 = 7
    FLAG3 = 8
    FLAG4 = 9
    HELD_CURVE = 10  # the job names a curve that the device holds
    COMB_CURVE = 11  # and that is the comb's
    STEP = 12  # the job came from a binary engine
    MASKED_OR_SUBGROUP = 13  # the job has either flag
    CURVE_JOB = 14  # there is a job, with one of CURVE_OPCODES


def _bits(width: int) -> int:
    return field(default=0, metadata={"width": width})


@dataclass
class Instruction:
    """One word of the ROM, most significant field first. A last bit makes its parity even.

    An instruction issues once every tag in `wait` has completed. One that takes more than a cycle
    then holds `tag` until it completes. That is the only hazard check: it sees no address.

    An operand is read at its address plus its Lookup's entry << `stride`.
    """

    op: int = _bits(5)
    dst: int = _bits(REGISTER_BITS)
    a: int = _bits(REGISTER_BITS)
    b: int = _bits(REGISTER_BITS)
    scale: int = _bits(2)
    term: int = _bits(3)
    sets_flags: int = _bits(1)
    keeps: int = _bits(1)
    round: int = _bits(2)
    choice: int = _bits(4)
    invert: int = _bits(1)
    modulus: int = _bits(1)
    erase: int = _bits(1)
    polynomial: int = _bits(1)
    fold: int = _bits(1)  # MULTIPLY gives a * b mod FOLDING_PRIME; needs one-pass reduction
    square: int = _bits(1)  # MULTIPLY's operands are the same
    lookup_a: int = _bits(3)
    lookup_b: int = _bits(3)
    digit: int = _bits(1)
    stride: int = _bits(2)
    tag: int = _bits((TAGS - 1).bit_length())
    wait: int = _bits(TAGS)

    @property
    def immediate(self) -> int:
        """A constant or an address of the ROM, in the place of `dst` and `a`."""
        return self.dst << REGISTER_BITS | self.a

    @immediate.setter
    def immediate(self, value: int) -> None:
        self.dst, self.a = divmod(value, 1 << REGISTER_BITS)

    @property
    def step(self) -> int:
        """Of BITS: a signed number in the place of `dst`."""
        return self.dst - (self.dst >> (REGISTER_BITS - 1) << REGISTER_BITS)

    @step.setter
    def step(self, value: int) -> None:
        self.dst = value % (1 << REGISTER_BITS)

    def encode(self) -> int:
        word = 0
        for name, width in FIELD_WIDTHS.items():
            value: int = getattr(self, name)
            if not 0 <= value < 1 << width:
                raise ValueError(f"{name} = {value} does not fit in {width} bits")
            word = word << width | value
        return word << 1 | word.bit_count() & 1


FIELD_WIDTHS: dict[str, int] = {f.name: f.metadata["width"] for f in fields(Instruction)}
INSTRUCTION_BITS = sum(FIELD_WIDTHS.values()) + 1

TAGGED = frozenset(op for op in Op if op >= Op.ADD)
# These read their operands after they issue.
READS_LATE = frozenset({Op.STORE, Op.INVERT})


def words_for(length: int) -> int:
    """How many words hold `length` bits and their headroom."""
    return -(-(length + HEADROOM_BITS) // WORD_BITS)


def length_of(words: int) -> int:
    """The longest length that has this many words."""
    return words * WORD_BITS - HEADROOM_BITS
