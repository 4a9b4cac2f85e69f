# SPDX-License-Identifier: MIT
"""The core and its example, built without a C library, and run against the RTL."""

import ctypes
import subprocess
from ctypes import CFUNCTYPE, POINTER, c_int, c_size_t, c_uint32, c_void_p

import pytest

from lib.rig import ALL_ONES, SimBus
from model import reference
from spec.layout import Status
from support.paths import ROOT

CURVE = reference.named_curve("P-256")
KEY, NONCE, DIGEST = CURVE.n // 3, CURVE.n // 7, bytes(range(32))
SOURCES = [*sorted(ROOT.glob("core/*.c")), ROOT / "core/examples/bare_metal.c"]
UNTOUCHED = b"?" * 64

Read = CFUNCTYPE(c_int, c_void_p, c_uint32, POINTER(c_uint32))
Write = CFUNCTYPE(c_int, c_void_p, c_uint32, c_uint32)
Fill = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)


class Bus(ctypes.Structure):
    _fields_ = (("context", c_void_p), ("read", Read), ("write", Write))


class Random(ctypes.Structure):
    _fields_ = (("context", c_void_p), ("fill", Fill))


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(prefix, target, *flags):
    """Link the sources into one file, with only the compiler's own headers and no library."""
    headers = output(f"{prefix}gcc", "-print-file-name=include").strip()
    flags += ("-std=c11", "-O2", "-Wall", "-Wextra", "-Werror", "-fno-stack-protector")
    flags += ("-ffreestanding", "-nostdinc", "-nostdlib", f"-I{headers}", f"-I{ROOT}")
    output(f"{prefix}gcc", *flags, *SOURCES, "-o", target)
    return target


@pytest.mark.parametrize("prefix", ["arm-linux-gnueabihf-", "aarch64-linux-gnu-"])
def test_firmware_has_to_supply_only_memcpy_and_memset(prefix, tmp_path):
    linked = build(prefix, tmp_path / "firmware.o", "-r", "-fno-pic")
    assert "accelerator_sign" in output(f"{prefix}nm", "-j", "--defined-only", linked).split()
    assert set(output(f"{prefix}nm", "-ju", linked).split()) <= {"memcpy", "memset"}


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    target = tmp_path_factory.mktemp("firmware") / "firmware.so"
    return ctypes.CDLL(str(build("", target, "-shared", "-fPIC")))


@pytest.fixture
def device(firmware):
    with SimBus() as simulated:
        bus = Bus(None, Read(simulated.read), Write(simulated.write))
        assert firmware.accelerator_init(ctypes.byref(bus)) == Status.OK
        yield simulated


def sign(firmware, candidates, digest=DIGEST):
    """Return r and s or None, with a random source that gives the candidates and then fails."""
    left = [candidate.to_bytes(32) for candidate in candidates]

    def fill(context, out, length):
        if not left:
            return -1
        ctypes.memmove(out, left.pop(0), length)
        return 0

    signature, random = ctypes.create_string_buffer(UNTOUCHED, 64), Random(None, Fill(fill))
    status = firmware.accelerator_sign(signature, KEY.to_bytes(32), digest, ctypes.byref(random))
    if status != Status.OK:
        assert signature.raw == UNTOUCHED
        return None
    return int.from_bytes(signature.raw[:32]), int.from_bytes(signature.raw[32:])


def test_it_signs_with_a_nonce_from_the_callers_source(firmware, device):
    assert sign(firmware, [CURVE.n, 0, NONCE]) == CURVE.sign(KEY, NONCE, int.from_bytes(DIGEST))


def test_a_nonce_that_gives_s_of_zero_is_replaced(firmware, device):
    unlucky = CURVE.n // 5
    z = -CURVE.mul(unlucky, CURVE.g)[0] * KEY % CURVE.n
    assert sign(firmware, [unlucky, NONCE], z.to_bytes(32)) == CURVE.sign(KEY, NONCE, z)


def test_without_randomness_no_key_reaches_the_bus(firmware, device):
    device.writes.clear()
    assert sign(firmware, []) is None
    assert device.writes == []


@pytest.mark.parametrize("level", [0, ALL_ONES])
def test_a_dead_bus_ends_the_wait_and_the_next_job_works(firmware, device, level):
    device.kill(level)
    assert sign(firmware, [NONCE]) is None
    device.mend()
    assert sign(firmware, [NONCE]) == CURVE.sign(KEY, NONCE, int.from_bytes(DIGEST))
