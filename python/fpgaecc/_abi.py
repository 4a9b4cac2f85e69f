# SPDX-License-Identifier: MIT
# Generated from lib/include/fpgaecc.h by `make generate`. Do not edit.
"""The constants, structures and functions of libfpgaecc."""

import ctypes as c
import enum
from typing import Any

# fmt: off

VERSION = "0.1.0"
MAX_MODULUS_BITS = 4096
MAX_CURVE_BITS = 1024
MAX_JOBS = 1024
PUBLIC_EXPONENT = 0x1
CHECK_SUBGROUP = 0x2
COFACTOR = 0x4
PEER_VALIDATED = 0x10
MASKED = 0x8
VERIFYING = 0x20
X25519_BYTES = 32
ED25519_KEY_BYTES = 32
ED25519_SIGNATURE_BYTES = 64
ED25519_MAX_CONTEXT_BYTES = 255
PREHASHED = 0x40
MLKEM_SEED_BYTES = 64
MLKEM_MESSAGE_BYTES = 32
MLKEM_SECRET_BYTES = 32
MAX_KEY_NAME = 63
KEY_RSA = 1
KEY_EC = 2
KEY_ED25519 = 3


class Field(enum.IntEnum):
    PRIME = 1
    BINARY = 2
    MLKEM = 3


class Held(enum.IntFlag):
    P_256 = 1 << 1
    P_384 = 1 << 2
    P_521 = 1 << 3


class Multiplier(enum.IntEnum):
    KARATSUBA = 1
    KARATSUBA_DFP = 2
    CIOS = 3
    CSA = 4
    HPECC = 5
    LLECC = 6
    LFSR = 7


class Operation(enum.IntFlag):
    MOD_MUL = 1 << 1
    MOD_ADD = 1 << 2
    MOD_SUB = 1 << 3
    MOD_EXP = 1 << 4
    RSA_PRIVATE = 1 << 5
    RSA_CRT = 1 << 6
    POLY_MUL = 1 << 7
    POINT_MUL = 1 << 8
    POINT_CHECK = 1 << 9
    ECDSA_SIGN = 1 << 10
    ECDSA_VERIFY = 1 << 11
    X25519 = 1 << 12
    ED25519_BASE_MUL = 1 << 13
    ED25519_VERIFY = 1 << 14
    FIELD_MUL = 1 << 16
    BINARY_POINT_MUL = 1 << 17
    BINARY_POINT_CHECK = 1 << 18
    BINARY_ECDSA_SIGN = 1 << 19
    BINARY_ECDSA_VERIFY = 1 << 20
    MLKEM_KEYGEN = 1 << 21
    MLKEM_ENCAPS = 1 << 22
    MLKEM_DECAPS = 1 << 23


class Use(enum.IntFlag):
    SIGN = 0x1
    DECRYPT = 0x2
    DERIVE = 0x4


class Status(enum.IntEnum):
    OK = 0
    PENDING = 1
    ARGUMENT = 10
    FLAGS = 11
    SHORT_BUFFER = 12
    NO_MEMORY = 13
    RANDOM = 14
    TOO_MANY_JOBS = 15
    CANCELLED = 16
    FORKED = 17
    NO_DEVICE = 30
    DEVICE_NAME = 31
    NOT_FPGAECC = 32
    VERSION = 33
    BUS = 34
    PROTOCOL = 35
    TIMEOUT = 36
    ABORTED = 37
    UNSUPPORTED = 38
    TOO_LARGE = 39
    CURVE_ID = 40
    PERMISSION = 41
    WRONG_FIELD = 42
    MODULUS = 50
    OPERAND_RANGE = 51
    UNKNOWN_CURVE = 52
    CURVE = 53
    NO_COFACTOR = 54
    COORDINATE_RANGE = 55
    NOT_ON_CURVE = 56
    NOT_IN_SUBGROUP = 57
    SCALAR_RANGE = 58
    NONCE_RANGE = 59
    SIGNATURE_RANGE = 60
    BAD_SIGNATURE = 61
    AT_INFINITY = 62
    RETRY = 63
    CHECK_FAILED = 64
    KEY = 65
    NO_PRIVATE_KEY = 66
    NO_PUBLIC_KEY = 67
    ZERO_X = 68
    SMALL_ORDER = 69
    CONTEXT_LENGTH = 70
    DIGEST_LENGTH = 71
    NO_SHA512 = 72
    PARAMETER_SET = 80
    KEY_LENGTH = 81
    CIPHERTEXT_LENGTH = 82
    KEY_RANGE = 83
    KEY_HASH = 84
    NO_SUCH_KEY = 86
    KEY_USE = 87
    KEY_PERMISSION = 88
    KEY_NAME = 89
    KEY_STORED = 90
    NO_DRIVER = 91


class Bytes(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("len", c.c_size_t),
    )


class Bus(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("context", c.c_void_p),
        ("read", c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_uint32, c.POINTER(c.c_uint32))),
        ("write", c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_uint32, c.c_uint32)),
        ("wait", c.CFUNCTYPE(None, c.c_void_p, c.c_uint32)),
    )


class DeviceInfo(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("name", c.c_char_p),
        ("configuration", c.c_char_p),
        ("version_major", c.c_uint32),
        ("version_minor", c.c_uint32),
        ("slots", c.c_uint32),
        ("engines", c.c_uint32),
        ("simulated", c.c_uint32),
        ("reserved", c.c_uint32),
    )


class EngineInfo(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("field", c.c_uint32),
        ("multiplier", c.c_uint32),
        ("contexts", c.c_uint32),
        ("operations", c.c_uint32),
        ("modulus_bits", c.c_uint32),
        ("curve_bits", c.c_uint32),
        ("crt_prime_bits", c.c_uint32),
        ("cycle_bound", c.c_uint32),
        ("polynomial", c.c_uint32 * 4),
        ("held_curves", c.c_uint32),
        ("reserved", c.c_uint32),
        ("kind", c.c_char_p),
    )


class Counters(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("submitted", c.c_uint64),
        ("succeeded", c.c_uint64),
        ("failed", c.c_uint64),
        ("job_cycles", c.c_uint64),
        ("resets", c.c_uint64),
        ("device_jobs", c.c_uint64),
        ("device_cycles", c.c_uint64),
        ("device_busy_cycles", c.c_uint64),
        ("device_accesses", c.c_uint64),
        ("multiplier_cycles", c.c_uint64),
        ("adder_cycles", c.c_uint64),
        ("inverter_cycles", c.c_uint64),
        ("transfer_cycles", c.c_uint64),
        ("waiting_cycles", c.c_uint64),
        ("repeats", c.c_uint64),
        ("overruled", c.c_uint64),
    )


class Stats(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("hardware", c.c_uint64),
        ("fallback", c.c_uint64),
        ("cycles", c.c_uint64),
    )


class RsaParams(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("n", Bytes),
        ("e", Bytes),
        ("d", Bytes),
        ("p", Bytes),
        ("q", Bytes),
        ("dp", Bytes),
        ("dq", Bytes),
        ("qinv", Bytes),
    )


class CurveParams(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("field", c.c_uint32),
        ("p", Bytes),
        ("a", Bytes),
        ("b", Bytes),
        ("gx", Bytes),
        ("gy", Bytes),
        ("n", Bytes),
        ("h", Bytes),
    )


class StoredKeyInfo(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("name", c.c_char_p),
        ("id", c.c_uint32),
        ("type", c.c_uint32),
        ("uses", c.c_uint32),
        ("bits", c.c_uint32),
        ("curve", c.c_char_p),
        ("n", Bytes),
        ("e", Bytes),
        ("point", Bytes),
        ("rsa", c.c_void_p),
        ("ec", c.c_void_p),
        ("ed25519", c.c_void_p),
    )


# The type of each function's result, then those of its parameters.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "fpgaecc_strerror": (
        c.c_char_p, c.c_int,
    ),
    "fpgaecc_status_name": (
        c.c_char_p, c.c_int,
    ),
    "fpgaecc_version": (
        c.c_char_p,
    ),
    "fpgaecc_open": (
        c.c_int, c.POINTER(c.c_void_p), c.c_char_p, c.c_uint32,
    ),
    "fpgaecc_open_detail": (
        c.c_char_p,
    ),
    "fpgaecc_default_device": (
        c.c_char_p,
    ),
    "fpgaecc_open_bus": (
        c.c_int, c.POINTER(c.c_void_p), c.POINTER(Bus), c.c_uint32,
    ),
    "fpgaecc_close": (
        None, c.c_void_p,
    ),
    "fpgaecc_get_device_info": (
        c.c_int, c.c_void_p, c.POINTER(DeviceInfo),
    ),
    "fpgaecc_get_engine_info": (
        c.c_int, c.c_void_p, c.POINTER(EngineInfo), c.c_uint32,
    ),
    "fpgaecc_get_counters": (
        c.c_int, c.c_void_p, c.POINTER(Counters),
    ),
    "fpgaecc_get_stats": (
        c.c_int, c.POINTER(Stats),
    ),
    "fpgaecc_count_fallback": (
        None,
    ),
    "fpgaecc_note_sandbox": (
        None,
    ),
    "fpgaecc_job_poll": (
        c.c_int, c.c_void_p,
    ),
    "fpgaecc_job_wait": (
        c.c_int, c.c_void_p,
    ),
    "fpgaecc_job_cancel": (
        None, c.c_void_p,
    ),
    "fpgaecc_job_cycles": (
        c.c_uint64, c.c_void_p,
    ),
    "fpgaecc_job_core_cycles": (
        c.c_uint64, c.c_void_p,
    ),
    "fpgaecc_job_free": (
        None, c.c_void_p,
    ),
    "fpgaecc_device_fd": (
        c.c_int, c.c_void_p, c.POINTER(c.c_int),
    ),
    "fpgaecc_job_notify": (
        c.c_int, c.c_void_p, c.c_int,
    ),
    "fpgaecc_mod_mul": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_mod_add": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_mod_sub": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_mod_exp": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_gf2m_mul": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_rsa_key_new": (
        c.c_int, c.POINTER(c.c_void_p), c.POINTER(RsaParams), c.c_uint32,
    ),
    "fpgaecc_rsa_key_free": (
        None, c.c_void_p,
    ),
    "fpgaecc_rsa_key_bits": (
        c.c_size_t, c.c_void_p,
    ),
    "fpgaecc_rsa_public": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_void_p, c.c_size_t, c.c_uint32,
        c.POINTER(c.c_void_p),
    ),
    "fpgaecc_rsa_private": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_void_p, c.c_size_t, c.c_uint32,
        c.POINTER(c.c_void_p),
    ),
    "fpgaecc_curve_by_name": (
        c.c_int, c.POINTER(c.c_void_p), c.c_char_p,
    ),
    "fpgaecc_curve_list": (
        c.c_char_p, c.c_size_t,
    ),
    "fpgaecc_curve_new": (
        c.c_int, c.POINTER(c.c_void_p), c.POINTER(CurveParams), c.c_uint32,
    ),
    "fpgaecc_curve_free": (
        None, c.c_void_p,
    ),
    "fpgaecc_curve_name": (
        c.c_char_p, c.c_void_p,
    ),
    "fpgaecc_curve_field_bits": (
        c.c_size_t, c.c_void_p,
    ),
    "fpgaecc_curve_order_bits": (
        c.c_size_t, c.c_void_p,
    ),
    "fpgaecc_curve_get_params": (
        c.c_int, c.c_void_p, c.POINTER(CurveParams),
    ),
    "fpgaecc_supports_curve": (
        c.c_int, c.c_void_p, c.c_void_p,
    ),
    "fpgaecc_point_mul": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_size_t, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_void_p, c.c_size_t, c.c_uint32,
        c.POINTER(c.c_void_p),
    ),
    "fpgaecc_point_check": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_void_p, c.c_size_t, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ec_key_new": (
        c.c_int, c.POINTER(c.c_void_p), c.c_void_p, c.c_void_p,
        c.c_size_t, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_uint32,
    ),
    "fpgaecc_ec_key_free": (
        None, c.c_void_p,
    ),
    "fpgaecc_ec_key_curve": (
        c.c_void_p, c.c_void_p,
    ),
    "fpgaecc_ec_key_get_private": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
    ),
    "fpgaecc_ec_key_get_public": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_size_t,
    ),
    "fpgaecc_ec_keygen": (
        c.c_int, c.c_void_p, c.POINTER(c.c_void_p), c.c_void_p,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ec_derive_public": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_size_t, c.c_void_p, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ecdh": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ecdsa_sign": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_size_t, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ecdsa_sign_with_nonce": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_size_t, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ecdsa_verify": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_size_t, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_x25519": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_void_p, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_x25519_derive_public": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_x25519_keygen": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ed25519_key_new": (
        c.c_int, c.c_void_p, c.POINTER(c.c_void_p), c.c_void_p,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ed25519_keygen": (
        c.c_int, c.c_void_p, c.POINTER(c.c_void_p), c.c_uint32,
        c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ed25519_key_free": (
        None, c.c_void_p,
    ),
    "fpgaecc_ed25519_key_get_private": (
        c.c_int, c.c_void_p, c.c_void_p,
    ),
    "fpgaecc_ed25519_key_get_public": (
        c.c_int, c.c_void_p, c.c_void_p,
    ),
    "fpgaecc_ed25519_sign": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_void_p, c.c_size_t, c.c_void_p, c.c_size_t,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_ed25519_verify": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_size_t, c.c_void_p, c.c_size_t, c.c_void_p,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_use_sha512": (
        None, c.CFUNCTYPE(c.c_int, c.c_void_p, c.POINTER(Bytes), c.c_size_t),
    ),
    "fpgaecc_mlkem_keygen": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.c_uint32, c.c_void_p,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_mlkem_encaps": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_size_t, c.c_uint32, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_mlkem_decaps": (
        c.c_int, c.c_void_p, c.c_void_p, c.c_uint32,
        c.c_void_p, c.c_size_t, c.c_void_p, c.c_size_t,
        c.c_uint32, c.POINTER(c.c_void_p),
    ),
    "fpgaecc_stored_key_open": (
        c.c_int, c.c_void_p, c.POINTER(c.c_void_p), c.c_char_p,
        c.c_uint32,
    ),
    "fpgaecc_stored_key_free": (
        None, c.c_void_p,
    ),
    "fpgaecc_stored_key_get_info": (
        c.c_int, c.c_void_p, c.POINTER(StoredKeyInfo),
    ),
    "fpgaecc_stored_key_list": (
        c.c_int, c.CFUNCTYPE(None, c.c_void_p, c.POINTER(StoredKeyInfo)), c.c_void_p,
    ),
}
