# SPDX-License-Identifier: MIT
"""The calling conventions, and what the library refuses before the device sees it."""

import ctypes
import dataclasses
import random
from contextlib import ExitStack
from ctypes import byref, c_void_p

import pytest

from fpgaecc import _abi
from fpgaecc._library import sized
from lib.rig import (
    COMMAND_REGISTERS,
    SimBus,
    assert_works,
    compile_program,
    engine_register,
    open_sim,
    refused,
    run_program,
)
from model import reference
from spec import layout
from spec.layout import EngineReg, Flag, Opcode
from support import binding
from support.binding import check, library

CURVE = reference.small_curve(1009, 2, 3)
KEY = reference.rsa_key(random.Random(1), 40, 40)
OUT = object()


@pytest.fixture(scope="module")
def device():
    with open_sim("pynq-z2") as opened:
        yield opened


@pytest.fixture(scope="module")
def calls():
    """Good arguments for each operation, between the device and the flags.

    OUT stands for an output buffer. Its length is the next integer, and is the least allowed.
    """
    p256 = reference.named_curve("P-256")
    point = (*(binding.encode(value, 32) for value in p256.g), 32)
    one = (b"\1", 1)
    modular = (OUT, 2, *one, *one, b"\0\x27\x17", 3)
    with ExitStack() as stack:
        curve = stack.enter_context(binding.curve_handle("P-256"))
        ec = stack.enter_context(binding.ec_key_handle("P-256", 1, p256.g))
        rsa = stack.enter_context(binding.rsa_key_handle(**vars(KEY)))
        yield {
            "mod_mul": modular,
            "mod_add": modular,
            "mod_sub": modular,
            "mod_exp": modular,
            "gf2m_mul": (OUT, 21, *one, *one, binding.encode(reference.named_curve("K-163").p), 21),
            "rsa_public": (OUT, 10, rsa, *one),
            "rsa_private": (OUT, 10, rsa, *one),
            "point_mul": (OUT, OUT, 32, curve, *one, *point),
            "point_check": (curve, *point),
            "ec_keygen": (byref(c_void_p()), curve),
            "ec_derive_public": (OUT, OUT, 32, ec),
            "ecdh": (OUT, 32, ec, *point),
            "ecdsa_sign": (OUT, OUT, 32, ec, *one),
            "ecdsa_sign_with_nonce": (OUT, OUT, 32, ec, *one, *one),
            "ecdsa_verify": (ec, *one, b"\1", *one),
            "x25519": (OUT, point[0], point[1]),
            "x25519_derive_public": (OUT, point[0]),
            "x25519_keygen": (OUT, OUT),
        }


def assert_refused(error, name, device_handle, arguments, flags=0):
    """Both forms of the call fail, write nothing and give no job."""
    blank = b"\xee" * 32
    buffer = ctypes.create_string_buffer(blank, len(blank))
    arguments = [buffer if argument is OUT else argument for argument in arguments]
    job = c_void_p(1)
    for job_argument in (None, byref(job)):
        status = getattr(library(), f"fpgaecc_{name}")(
            device_handle, *arguments, flags, job_argument
        )
        assert binding.Error(status).name == error, name
    assert (buffer.raw, job.value) == (blank, None), name


def test_every_null_pointer_is_refused(device, calls):
    with device.expect_jobs(0):
        for name, arguments in calls.items():
            assert_refused("ARGUMENT", name, None, arguments)
            for index, argument in enumerate(arguments):
                if not isinstance(argument, int):
                    spoilt = (*arguments[:index], None, *arguments[index + 1 :])
                    assert_refused("ARGUMENT", name, device.handle, spoilt)


def test_no_function_follows_a_null_pointer():
    for name, (result, *parameters) in _abi.FUNCTIONS.items():
        nulls = [kind() for kind in parameters]
        if set(parameters) - {ctypes.c_size_t, ctypes.c_uint32, ctypes.c_int}:
            expected = _abi.Status.ARGUMENT if result is ctypes.c_int else 0
            assert (getattr(library(), name)(*nulls) or 0) == expected, name


def test_a_status_of_a_later_version_has_a_name():
    for status in (2, 1000, -1):
        assert library().fpgaecc_status_name(status) == b"FPGAECC_ERR_UNKNOWN"


def test_every_unknown_flag_is_refused(device, calls):
    known = {
        "mod_exp": binding.PUBLIC_EXPONENT,
        "rsa_public": _abi.VERIFYING,
        "point_check": binding.CHECK_SUBGROUP,
        "point_mul": binding.COFACTOR,
        "ecdh": binding.COFACTOR,
    }
    public = {"mod_mul", "mod_add", "mod_sub", "gf2m_mul", "rsa_public"}
    public |= {"point_check", "ecdsa_verify"}
    with device.expect_jobs(0):
        for name, arguments in calls.items():
            allowed = {known.get(name), None if name in public else binding.MASKED}
            allowed |= {binding.PEER_VALIDATED} if name == "ecdh" else set()
            for flag in {1 << bit for bit in range(32)} - allowed:
                assert_refused("FLAGS", name, device.handle, arguments, flag)


def test_constructors_refuse_flags(calls):
    lib, handle = library(), byref(c_void_p())
    for status in (
        lib.fpgaecc_open(handle, b"sim:prime", 1),
        lib.fpgaecc_open_bus(handle, byref(sized(_abi.Bus)), 1),
        lib.fpgaecc_rsa_key_new(handle, byref(sized(_abi.RsaParams)), 1),
        lib.fpgaecc_curve_new(handle, byref(sized(_abi.CurveParams)), 1),
        lib.fpgaecc_ec_key_new(handle, calls["point_check"][0], b"\1", 1, None, None, 0, 1),
    ):
        assert binding.Error(status).name == "FLAGS"


def test_every_short_buffer_is_refused(device, calls):
    with device.expect_jobs(0):
        for name, arguments in calls.items():
            if (outputs := arguments.count(OUT)) and not name.startswith("x25519"):
                short = (*arguments[:outputs], arguments[outputs] - 1, *arguments[outputs + 1 :])
                assert_refused("SHORT_BUFFER", name, device.handle, short)
    key, buffer = calls["ecdh"][2], ctypes.create_string_buffer(32)
    with refused("SHORT_BUFFER"):
        check(library().fpgaecc_ec_key_get_private(key, buffer, 31))
    with refused("SHORT_BUFFER"):
        check(library().fpgaecc_ec_key_get_public(key, buffer, buffer, 31))


def test_a_long_output_is_padded_and_may_be_an_input(device):
    buffer = ctypes.create_string_buffer(binding.encode(1234, 700), 700)
    modulus = binding.encode(10007, 900)
    arguments = (buffer, 700, buffer, 700, buffer, 700, modulus, 900)
    check(library().fpgaecc_mod_mul(device.handle, *arguments, 0, None))
    assert buffer.raw == binding.encode(1234 * 1234 % 10007, 700)


@pytest.mark.parametrize(
    ("error", "call"),
    [
        ("MODULUS", lambda d: d.mod_mul(0, 0, 0)),
        ("MODULUS", lambda d: d.mod_add(0, 0, 1)),
        ("MODULUS", lambda d: d.mod_exp(1, 1, 2**256)),
        ("TOO_LARGE", lambda d: d.mod_mul(1, 1, 2**4096 + 1)),
        ("TOO_LARGE", lambda d: d.mod_mul(1, 1, 2**65540 + 1)),
        ("TOO_LARGE", lambda d: d.mod_exp(1, 2**4096, 7)),
        ("TOO_LARGE", lambda d: d.mod_exp(1, 2**4096, 7, public=True)),
        # The device reads only as many bits as the modulus has, so these would pass as 1.
        ("OPERAND_RANGE", lambda d: d.mod_mul(2**32 + 1, 1, 10007)),
        ("OPERAND_RANGE", lambda d: d.mod_sub(1, 2**16 + 1, 10007)),
        ("OPERAND_RANGE", lambda d: d.rsa_private(KEY, 2**80 + 1)),
        ("SCALAR_RANGE", lambda d: d.point_mul("P-256", 2**256 + 1)),
        ("NONCE_RANGE", lambda d: d.sign("P-256", 1, b"", nonce=2**256 + 1)),
        ("SIGNATURE_RANGE", lambda d: d.verify(CURVE, CURVE.g, b"", 1, 2**32 + 1)),
        ("COORDINATE_RANGE", lambda d: d.point_check(CURVE, (CURVE.g[0] + 2**32, CURVE.g[1]))),
        ("SCALAR_RANGE", lambda d: d.derive_public(CURVE, 0)),
        ("SCALAR_RANGE", lambda d: d.derive_public(CURVE, CURVE.n)),
        ("COORDINATE_RANGE", lambda d: d.verify(CURVE, (1, CURVE.p), b"", 1, 1)),
        ("NO_PRIVATE_KEY", lambda d: d._rsa("rsa_private", 1, {"n": KEY.n, "e": KEY.e})),
        ("NO_COFACTOR", lambda d: d.point_mul(dataclasses.replace(CURVE, h=0), 1, cofactor=True)),
        ("UNKNOWN_CURVE", lambda d: d.keygen("P-25")),
        ("UNKNOWN_CURVE", lambda d: d.keygen("P-2566")),
        ("TOO_LARGE", lambda d: d.keygen(dataclasses.replace(CURVE, p=2**607 - 1))),
    ],
)
def test_what_the_library_refuses_never_reaches_the_device(device, error, call):
    with device.expect_refusal(error, jobs=0):
        call(device)


@pytest.mark.parametrize(
    ("error", "change"),
    [
        ("MODULUS", {"p": 1010}),
        ("MODULUS", {"n": 0}),
        ("TOO_LARGE", {"p": 2**1279 - 1}),
        ("CURVE", {"a": CURVE.p}),
        ("CURVE", {"b": CURVE.p}),
        ("CURVE", {"n": 4099, "h": 0}),
        ("CURVE", {"h": 4096}),
        ("COORDINATE_RANGE", {"g": (CURVE.p, 0)}),
    ],
)
def test_a_curve_with_a_parameter_out_of_range_is_refused(error, change):
    with refused(error), binding.curve_handle(dataclasses.replace(CURVE, **change)):
        pass


def test_an_unknown_kind_of_field_is_refused():
    with refused("UNSUPPORTED"):
        check(library().fpgaecc_curve_new(byref(c_void_p()), sized(_abi.CurveParams, field=9), 0))


@pytest.mark.parametrize(
    ("error", "change"),
    [
        ("MODULUS", {"n": KEY.n + 1}),
        ("MODULUS", {"q": KEY.q + 1}),
        ("TOO_LARGE", {"n": 2**4096 + 1}),
        ("KEY", {"e": 0}),
        ("KEY", {"qinv": b""}),
        ("KEY", {"d": 2**80}),
        ("KEY", {"dp": 2**40}),
        ("KEY", {"p": 2**5000 + 1}),
    ],
)
def test_an_rsa_key_with_a_bad_part_is_refused(error, change):
    with refused(error), binding.rsa_key_handle(**vars(KEY) | change):
        pass


def test_a_key_has_only_the_parts_it_was_given(device):
    lib, buffer = library(), ctypes.create_string_buffer(2)
    with refused("KEY"), binding.ec_key_handle(CURVE):
        pass
    with binding.ec_key_handle(CURVE, public=CURVE.g) as key:
        assert_refused("NO_PRIVATE_KEY", "ecdsa_sign", device.handle, (OUT, OUT, 2, key, b"", 0))
        assert_refused("NO_PRIVATE_KEY", "ecdh", device.handle, (OUT, 2, key, b"\1", b"\1", 1))
        with refused("NO_PRIVATE_KEY"):
            check(lib.fpgaecc_ec_key_get_private(key, buffer, 2))
    with binding.ec_key_handle(CURVE, 1) as key:
        arguments = (key, b"", 0, b"\1", b"\1", 1)
        assert_refused("NO_PUBLIC_KEY", "ecdsa_verify", device.handle, arguments)
        with refused("NO_PUBLIC_KEY"):
            check(lib.fpgaecc_ec_key_get_public(key, buffer, buffer, 2))


def test_a_larger_structure_is_taken_only_if_its_new_members_are_zero(device):
    class LaterInfo(_abi.DeviceInfo):
        _fields_ = (("later", ctypes.c_uint64),)

    class LaterParams(_abi.RsaParams):
        _fields_ = (("later", ctypes.c_uint64),)

    lib, info, key = library(), sized(LaterInfo, later=7), c_void_p()
    check(lib.fpgaecc_get_device_info(device.handle, byref(info)))
    assert (info.size, info.configuration, info.later) == (ctypes.sizeof(info), b"pynq-z2", 0)
    with refused("ARGUMENT"):
        check(lib.fpgaecc_get_device_info(device.handle, byref(_abi.DeviceInfo(size=0))))

    parts = {"n": binding.member(KEY.n), "e": binding.member(KEY.e)}
    check(lib.fpgaecc_rsa_key_new(byref(key), sized(LaterParams, **parts), 0))
    lib.fpgaecc_rsa_key_free(key)
    with refused("ARGUMENT"):
        check(lib.fpgaecc_rsa_key_new(byref(key), sized(LaterParams, later=1, **parts), 0))
    assert key.value is None


def test_a_bit_length_does_not_wrap_round(tmp_path):
    assert run_program(compile_program(tmp_path, "bit_length.c")) == ["ok"]


def test_the_limits_are_the_devices_own():
    smaller = {
        engine_register(EngineReg.LIMITS): layout.ENGINE_LIMITS_CURVE_BITS_FIELD.put(192) | 128,
        engine_register(EngineReg.CRT_LIMITS): 32,
        engine_register(EngineReg.FLAGS): 1 << Flag.PUBLIC_EXPONENT,
    }

    def describe(offset, value):
        if offset == engine_register(EngineReg.OPERATIONS):
            return value & ~(1 << Opcode.MOD_SUB)
        return smaller.get(offset, value)

    with SimBus() as bus:
        bus.on_read = describe
        with bus.open() as device:
            for error, call in (
                ("TOO_LARGE", lambda: device.mod_mul(1, 1, 2**128 + 1)),
                ("TOO_LARGE", lambda: device.keygen("P-224")),
                ("TOO_LARGE", lambda: device.rsa_private(KEY, 2, with_d=False)),
                ("UNSUPPORTED", lambda: device.mod_sub(1, 1, 7)),
                ("FLAGS", lambda: device.point_check(CURVE, CURVE.g, subgroup=True)),
            ):
                with device.expect_refusal(error, jobs=0):
                    call()
            # Padding past the limit is harmless.
            assert device.mod_exp(3, binding.encode(5, 600), 10007) == 243

            assert device.rsa_private(KEY, 2) == pow(2, KEY.d, KEY.n)
            commands = [value for offset, value in bus.writes if offset in COMMAND_REGISTERS]
            assert layout.SLOT_COMMAND_OPCODE_FIELD.get(commands[-1]) == Opcode.RSA_PRIVATE
            assert_works(device)


def test_a_key_keeps_its_curve_after_the_caller_has_freed_that():
    lib, key, curve = library(), c_void_p(), reference.named_curve("P-192")
    with binding.curve_handle(curve) as handle:
        check(lib.fpgaecc_ec_key_new(byref(key), handle, b"\1", 1, None, None, 0, 0))
    # This one would get the first one's memory, had that been released.
    with binding.curve_handle(reference.named_curve("P-384")):
        assert lib.fpgaecc_curve_field_bits(lib.fpgaecc_ec_key_curve(key)) == 192
    lib.fpgaecc_ec_key_free(key)
