# SPDX-License-Identifier: MIT
"""The sequencer's instruction set. The RTL's types and the manual's reference come from here."""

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
    """The opcode. Register operands have as many words as `length` needs."""

    NOP = 0
    """Does nothing, apart from waiting for its tags."""
    DISPATCH = 1
    """Waits for a job, then jumps to the address that equals the job's opcode."""
    JUMP = 2
    """Jumps to `immediate` if the Condition in `choice` is true, or with `invert` if it is false.
    """
    CALL = 3
    """Pushes the next address and jumps to `immediate`."""
    RETURN = 4
    """Pops an address and jumps to it. Without a matching CALL, the job fails with CHECK_FAILED."""
    STATUS = 5
    """Sets the job's status to `immediate`. From then on the job cannot be aborted."""
    END = 6
    """Reports the status, if there is a job, and clears the return addresses."""
    COUNT_SET = 7
    """`count` = the Source in `choice`."""
    COUNT_ADD = 8
    """Adds the Source in `choice` to `count`."""
    COUNT_SUB = 9
    """Subtracts the Source in `choice` from `count`."""
    LENGTH = 10
    """`length` = the Source in `choice`."""
    LOOP = 11
    """Marks the next instruction as the start of a loop. See Round."""
    ADD = 12
    """`dst` = Scale(`a`) + Term(`b`), in two's complement."""
    MULTIPLY = 13
    """`dst` = `a` * `b` / R modulo the selected `modulus`, not fully reduced."""
    SET_MODULUS = 14
    """Sets the selected `modulus` to `b`. With `erase` and `b` = 0, also wipes the multiplier's
    RAMs.
    """
    LOAD = 15
    """Loads `count` bits, rounded up to a multiple of 16, from slot block `b` into `dst`."""
    POWER = 16
    """`dst` = 2 ^ `count`."""
    STORE = 17
    """Stores `count` bits of `a`, rounded up to a multiple of 16, in slot block `b`."""
    BITS = 18
    """Shifts `choice` bits of slot block `b` into the selected `digit`, which `erase` clears first.
    The first is bit `count` + `a`, and each later one is `step` bits further on.
    """
    RAISE = 19
    """Like LOAD, but loads `length` - `a` bits, and shifts them left by `count` rounded down to a
    multiple of 16.
    """
    COMB = 20
    """`dst` = the entry that the selected `digit` chooses in column `b` of the fixed-base ROM. With
    `erase`, it is entry `a` instead. With `invert`, a digit whose newest bit is 0 reads column
    `b` XOR 1.
    """
    INVERT = 21
    """`dst` = 1 / `a` mod `b`, for `a` < 2 `b`. The result is below INVERSE_BOUND * `b`, and is 0
    mod `b` if `a` is.
    """


INVERSE_BOUND = 1 << 11


class Scale(IntEnum):
    """The first term of ADD, in the field `scale`."""

    ONE = 0
    """`a`."""
    TWO = 1
    """2 `a`."""
    ZERO = 2
    """0."""


class Term(IntEnum):
    """The second term of ADD, in the field `term`. No flag affects its timing."""

    PLUS = 0
    """Adds `b`."""
    MINUS = 1
    """Subtracts `b`."""
    NONE = 2
    """Adds nothing."""
    PLUS_IF_NEGATIVE = 3
    """Adds `b` if the negative flag is set."""
    PLUS_IF_EQUAL = 4
    """Adds `b` if the equal flag is set."""
    PLUS_IF_NEGATIVE_ELSE_MINUS = 5
    """Adds `b` if the negative flag is set, and subtracts it otherwise."""
    XOR_UNLESS_NEGATIVE = 6
    """XORs `b` unless the negative flag is set. It needs a multiplier that supports polynomials."""
    KEPT_MINUS = 7
    """Adds the value that was saved with `keeps`, and subtracts `b`."""


class Lookup(IntEnum):
    """A table index for an operand, computed from the selected `digit`.

    It goes in the field `lookup_a` or `lookup_b`. A digit has *started* once any bit older than its
    newest two is 1.
    """

    NONE = 0
    """0: the operand is not in a table."""
    BIT = 1
    """The digit's newest bit."""
    THREE_BITS = 2
    """Its newest three bits."""
    FOUR_BITS = 3
    """Its newest four bits."""
    CHANGED = 4
    """1 if its newest two bits differ, and 0 otherwise."""
    EARLY = 5
    """2 if it has not started, and 0 otherwise."""
    EARLY_CHANGED = 6
    """EARLY + CHANGED."""
    EARLY_UNCHANGED = 7
    """EARLY + 1 - CHANGED."""


class Round(IntEnum):
    """Loop control that an instruction does in addition to its opcode, in the field `round`.

    Any value but NONE subtracts the Source in `choice` from `count`. One more instruction then
    runs, and the loop restarts, unless `count` was 0 or the opcode is LOOP itself.

    A *scan* also shifts the newest bit of digit 1 into digit 0, and then fetches bit `count` - 1 of
    a slot block into digit 1. Bits below bit 0 read as 0.
    """

    NONE = 0
    """No loop control."""
    COUNT = 1
    """Only counts."""
    SCRATCH = 2
    """Counts, and scans the block SCRATCH_0."""
    CLAMPED_SCALAR = 3
    """Counts, and scans the block SCALAR, reading its lowest CLAMPED_BITS bits as 0."""


CLAMPED_BITS = 3
SCANNED_BLOCKS: dict[int, Block] = {
    Round.SCRATCH: Block.SCRATCH_0,
    Round.CLAMPED_SCALAR: Block.SCALAR,
}


class Source(IntEnum):
    """A small public number, in the field `choice`."""

    SIZE0 = 0
    """The job's size0."""
    SIZE1 = 1
    """The job's size1."""
    SIZE2 = 2
    """The job's size2."""
    SIZE3 = 3
    """The job's size3."""
    IMMEDIATE = 4
    """The instruction's `immediate`."""
    LENGTH = 5
    """The current `length`."""
    RADIX = 6
    """log2(R) at the current `length`."""
    RADIX_SIXTEENTH = 7
    """RADIX / 16."""
    MODULUS_LIMIT = 8
    """The bit length of the longest modulus that this engine declares."""
    PADDING = 9
    """The number of bits that round `length` up to a multiple of 16."""
    COUNT = 10
    """The current `count`, for the opcode LENGTH."""
    ONE = 11
    """1."""


class Condition(IntEnum):
    """The condition of a JUMP, in the field `choice`."""

    ALWAYS = 0
    """True."""
    NEGATIVE = 1
    """The negative flag: the last ADD with `sets_flags` had a negative result."""
    EQUAL = 2
    """The equal flag: the last ADD with `sets_flags` subtracted equal numbers."""
    COUNT_NEGATIVE = 3
    """`count` < 0."""
    BIT = 4
    """The newest bit of digit 0 is 1."""
    FLAG0 = 5
    """Bit 0 of the job's flags is set."""
    FLAG1 = 6
    """Bit 1 of the job's flags is set."""
    FLAG2 = 7
    """Bit 2 of the job's flags is set."""
    FLAG3 = 8
    """Bit 3 of the job's flags is set."""
    FLAG4 = 9
    """Bit 4 of the job's flags is set."""
    HELD_CURVE = 10
    """The job uses a built-in curve."""
    COMB_CURVE = 11
    """The job uses the built-in P-256, which has a fixed-base table."""
    STEP = 12
    """The job was handed over by a binary engine."""
    MASKED_OR_SUBGROUP = 13
    """The job has the flag MASKED or SUBGROUP."""
    CURVE_JOB = 14
    """There is a job, and its opcode is in CURVE_OPCODES."""


def _bits(width: int) -> int:
    return field(default=0, metadata={"width": width})


@dataclass
class Instruction:
    """One word of the ROM, most significant field first. A final bit makes its parity even.

    Two values reuse other fields: `immediate` is `dst` and `a` concatenated, and `step` is `dst`
    read as a signed number.
    """

    op: int = _bits(5)
    """The Op."""
    dst: int = _bits(REGISTER_BITS)
    """The destination register."""
    a: int = _bits(REGISTER_BITS)
    """The first source register, or a small constant."""
    b: int = _bits(REGISTER_BITS)
    """The second source register, or a slot block or ROM column."""
    scale: int = _bits(2)
    """The Scale of ADD."""
    term: int = _bits(3)
    """The Term of ADD."""
    sets_flags: int = _bits(1)
    """ADD updates the negative and equal flags."""
    keeps: int = _bits(1)
    """ADD saves its result, of up to KEPT_WORDS words, for the Term KEPT_MINUS."""
    round: int = _bits(2)
    """The Round, for loop control."""
    choice: int = _bits(4)
    """A Source, a Condition, or the number of bits for BITS."""
    invert: int = _bits(1)
    """JUMP negates its Condition."""
    modulus: int = _bits(1)
    """Selects one of the context's two moduli."""
    erase: int = _bits(1)
    """Modifies SET_MODULUS, BITS and COMB, as described there."""
    polynomial: int = _bits(1)
    """MULTIPLY works on polynomials over GF(2)."""
    fold: int = _bits(1)
    """MULTIPLY computes `a` * `b` mod 2^255 - 19 instead. It needs one-pass reduction."""
    square: int = _bits(1)
    """MULTIPLY's operands are equal, which allows a faster squaring."""
    lookup_a: int = _bits(3)
    """The Lookup for `a`."""
    lookup_b: int = _bits(3)
    """The Lookup for `b`."""
    digit: int = _bits(1)
    """Selects one of the context's two digits."""
    stride: int = _bits(2)
    """A Lookup's index is shifted left by this much, and added to the register number."""
    tag: int = _bits((TAGS - 1).bit_length())
    """The tag that a multi-cycle instruction holds until it completes."""
    wait: int = _bits(TAGS)
    """A mask of the tags that must complete before this instruction issues."""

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
