# SPDX-License-Identifier: MIT
# Generated from hw/spec by `make generate`. Do not edit.
"""The register map and the job's encodings: see docs/reference/registers.md."""

from enum import IntEnum
from typing import NamedTuple


class Field(NamedTuple):
    """Some bits of a register."""

    shift: int
    width: int

    def get(self, word: int) -> int:
        """Takes the field out of a register's value."""
        return (word >> self.shift) & ((1 << self.width) - 1)

    def put(self, value: int) -> int:
        """Moves a value to the field's place."""
        if not 0 <= value < 1 << self.width:
            raise ValueError(f"{value} does not fit in {self.width} bits")
        return value << self.shift


class Opcode(IntEnum):
    """The operations."""

    MOD_MUL = 1
    MOD_ADD = 2
    MOD_SUB = 3
    MOD_EXP = 4
    RSA_PRIVATE = 5
    RSA_CRT = 6
    POLY_MUL = 7
    POINT_MUL = 8
    POINT_CHECK = 9
    ECDSA_SIGN = 10
    ECDSA_VERIFY = 11
    X25519 = 12
    ED25519_BASE_MUL = 13
    ED25519_VERIFY = 14
    FIELD_MUL = 16
    BINARY_POINT_MUL = 17
    BINARY_POINT_CHECK = 18
    BINARY_ECDSA_SIGN = 19
    BINARY_ECDSA_VERIFY = 20
    MLKEM_KEYGEN = 21
    MLKEM_ENCAPS = 22
    MLKEM_DECAPS = 23


class Step(IntEnum):
    """The opcodes under which one engine passes a job to another."""

    SIGN_FINISH = 24
    VERIFY_SCALARS = 25
    VERIFY_POINTS = 26
    VERIFY_FINISH = 27


class Curve(IntEnum):
    """The ids of the curves that a device may hold."""

    EXPLICIT = 0
    P_256 = 1
    P_384 = 2
    P_521 = 3


class Flag(IntEnum):
    """Bit numbers within a command's flags."""

    PUBLIC_EXPONENT = 0
    SUBGROUP = 1
    MASKED = 2
    KNOWN_PRIMES = 3
    VERIFYING = 4


class Status(IntEnum):
    """How a job ended."""

    NONE = 0
    BAD_OPCODE = 1
    BAD_FLAGS = 2
    BAD_CURVE_ID = 3
    BAD_SIZE = 4
    BAD_MODULUS = 5
    OPERAND_RANGE = 6
    BAD_CURVE = 7
    COORDINATE_RANGE = 8
    NOT_ON_CURVE = 9
    NOT_IN_SUBGROUP = 10
    SCALAR_RANGE = 11
    NONCE_RANGE = 12
    SIGNATURE_RANGE = 13
    AT_INFINITY = 14
    RETRY = 15
    CHECK_FAILED = 16
    ABORTED = 17
    WRONG_FIELD = 18
    ZERO_X = 19
    SMALL_ORDER = 20
    KEY_RANGE = 21
    KEY_HASH = 22
    OK = 165


class SlotState(IntEnum):
    """Where a slot is in a job's life."""

    FREE = 1
    QUEUED = 2
    RUNNING = 3
    WIPING = 4
    DONE = 5
    UPSET = 7


class EngineKind(IntEnum):
    """What an engine computes in."""

    PRIME = 1
    BINARY = 2
    MLKEM = 3


class Multiplier(IntEnum):
    """Which multiplier an engine has."""

    KARATSUBA = 1
    KARATSUBA_DFP = 2
    CIOS = 3
    CSA = 4
    HPECC = 5
    LLECC = 6
    LFSR = 7


class Activity(IntEnum):
    """Indices of the register ACTIVITY."""

    MULTIPLIER = 0
    ADDER = 1
    INVERTER = 2
    TRANSFER = 3
    WAITING = 4


class Block(IntEnum):
    """Where each operand starts, in blocks."""

    MODULUS = 0
    INPUT = 4
    SECOND = 8
    RESULT = 28
    EXPONENT = 8
    PRIVATE_EXPONENT = 12
    CRT_P = 12
    CRT_Q = 15
    CRT_DP = 18
    CRT_DQ = 21
    CRT_QINV = 24
    CURVE_P = 0
    CURVE_A = 1
    CURVE_B = 2
    CURVE_N = 3
    COFACTOR = 4
    BASE_X = 5
    BASE_Y = 6
    POINT_X = 7
    POINT_Y = 8
    SCALAR = 9
    NONCE = 10
    DIGEST = 11
    SIGNATURE_R = 12
    SIGNATURE_S = 13
    SCRATCH_0 = 25
    SCRATCH_1 = 26
    RESULT_X = 28
    RESULT_Y = 29
    CORE_CYCLES = 30
    KEM_SEED = 0
    NEW_PRIVATE_KEY = 39
    PUBLIC_KEY = 1
    SHARED_SECRET = 39
    NEW_CIPHERTEXT = 40
    PRIVATE_KEY = 1
    CIPHERTEXT = 26
    RANDOM = 27


class Reg(IntEnum):
    """Byte offsets of the global registers."""

    MAGIC = 0x00
    VERSION = 0x04
    TOPOLOGY = 0x08
    SCRATCH = 0x0C
    CONTROL = 0x10
    IRQ_ENABLE = 0x14
    DONE = 0x18
    JOBS = 0x1C
    CYCLES = 0x20
    BUSY_CYCLES = 0x28
    ACCESSES = 0x30
    IRQ_DELAY = 0x34
    NAME = 0x40
    ACTIVITY = 0x60


class EngineReg(IntEnum):
    """Byte offsets from ENGINE_BASE + n * ENGINE_STRIDE."""

    IDENTITY = 0x00
    OPERATIONS = 0x04
    FLAGS = 0x08
    LIMITS = 0x0C
    CRT_LIMITS = 0x10
    FIELD_HIGH = 0x14
    FIELD_LOW = 0x18
    CYCLE_BOUND = 0x1C
    CURVES = 0x20
    KIND_NAME = 0x24


class SlotReg(IntEnum):
    """Byte offsets from SLOT_BASE + n * SLOT_STRIDE."""

    SIZES_LOW = 0x00
    SIZES_HIGH = 0x04
    COMMAND = 0x08
    STATUS = 0x0C
    CYCLES = 0x10
    CONTROL = 0x14
    FIRST_RESULT = 0x18
    PAGE = 0x1C


MAGIC = 0x46454343
VERSION_MINOR = 0x0
VERSION_MAJOR = 0x1
WINDOW_BYTES = 0x40000
BLOCK_BYTES = 128

ENGINE_BASE = 0x400
ENGINE_STRIDE = 0x40
ENGINE_COUNT = 16
SLOT_BASE = 0x1000
SLOT_STRIDE = 0x40
SLOT_COUNT = 32
DATA_BASE = 0x20000
DATA_STRIDE = 0x1000
DATA_COUNT = 32

VERSION_MINOR_FIELD = Field(0, 16)
VERSION_MAJOR_FIELD = Field(16, 16)
TOPOLOGY_SLOTS_FIELD = Field(0, 8)
TOPOLOGY_ENGINES_FIELD = Field(8, 8)
TOPOLOGY_LONG_SLOTS_FIELD = Field(16, 1)
CONTROL_RESET_FIELD = Field(0, 1)
IRQ_DELAY_CYCLES_FIELD = Field(0, 16)
ENGINE_IDENTITY_KIND_FIELD = Field(0, 8)
ENGINE_IDENTITY_MULTIPLIER_FIELD = Field(8, 8)
ENGINE_IDENTITY_CONTEXTS_FIELD = Field(16, 8)
ENGINE_FLAGS_FLAGS_FIELD = Field(0, 8)
ENGINE_LIMITS_MODULUS_BITS_FIELD = Field(0, 16)
ENGINE_LIMITS_CURVE_BITS_FIELD = Field(16, 16)
ENGINE_CRT_LIMITS_PRIME_BITS_FIELD = Field(0, 16)
ENGINE_FIELD_HIGH_M_FIELD = Field(0, 16)
ENGINE_FIELD_HIGH_K3_FIELD = Field(16, 16)
ENGINE_FIELD_LOW_K2_FIELD = Field(0, 16)
ENGINE_FIELD_LOW_K1_FIELD = Field(16, 16)
SLOT_SIZES_LOW_SIZE0_FIELD = Field(0, 16)
SLOT_SIZES_LOW_SIZE1_FIELD = Field(16, 16)
SLOT_SIZES_HIGH_SIZE2_FIELD = Field(0, 16)
SLOT_SIZES_HIGH_SIZE3_FIELD = Field(16, 16)
SLOT_COMMAND_OPCODE_FIELD = Field(0, 8)
SLOT_COMMAND_FLAGS_FIELD = Field(8, 8)
SLOT_COMMAND_CURVE_FIELD = Field(16, 8)
SLOT_COMMAND_TAG_FIELD = Field(24, 8)
SLOT_STATUS_CODE_FIELD = Field(0, 8)
SLOT_STATUS_STATE_FIELD = Field(8, 3)
SLOT_STATUS_TAG_FIELD = Field(24, 8)
SLOT_CONTROL_ABORT_FIELD = Field(0, 1)
SLOT_CONTROL_FREE_FIELD = Field(1, 1)
SLOT_FIRST_RESULT_BLOCK_FIELD = Field(0, 6)
SLOT_PAGE_UPPER_FIELD = Field(0, 1)
