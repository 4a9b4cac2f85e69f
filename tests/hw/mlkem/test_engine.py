# SPDX-License-Identifier: MIT
"""The ML-KEM engine alone, against NIST's files, OpenSSL 3.5 and the reference."""

import ctypes
import os
import random
import subprocess
from dataclasses import replace
from hashlib import shake_128
from pathlib import Path

import pytest

import configs
from model.mlkem import SETS, Q, encode
from openssl_engine.installations import Installation
from spec.layout import BLOCK_BYTES, Block, Status
from support import mlkem_jobs as jobs
from support import nist
from support.paths import BUILD, ROOT

# tests/lib/test_mlkem.py is the quick test, through the whole device.
pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
SLOT_BYTES = 64 * BLOCK_BYTES
CYCLE_BOUND = 50_000
WIPE_CYCLES = 320
OPENSSL = Installation("3.5", ROOT / ".venv/openssl-3.5")

each_set = pytest.mark.parametrize("size", SETS)


class Outcome(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_uint32) for name in ("code", "cycles", "last_write"))


class Engine:
    def __init__(self):
        folder = BUILD / "mlkem-bench" / os.environ.get("PYTEST_XDIST_WORKER", "alone")
        folder.mkdir(parents=True, exist_ok=True)
        wanted = ("mlkem", "regs_pkg", "job_pkg", "job_checker", "guarded_register")
        rtl = [path for path in configs.rtl_sources() if any(w in path.name for w in wanted)]
        command = ["verilator", "--cc", "--exe", "--build", "--assert", "-Wno-lint", "-Wno-style"]
        command += ["--x-initial", "unique", "--top-module", "bench", "--Mdir", folder]
        command += ["-MAKEFLAGS", "OBJCACHE=ccache", "-CFLAGS", "-fPIC", "-o", "bench.so"]
        command += ["-LDFLAGS", "-shared -Wl,-z,nodelete"]
        command += [*rtl, HERE / "bench.sv", HERE / "bench.cpp"]
        subprocess.run(command, env=os.environ | {"MAKEFLAGS": ""}, check=True)
        self._library = ctypes.CDLL(str(folder / "bench.so"))
        self._library.bench_open.restype = ctypes.c_void_p
        self._top = ctypes.c_void_p(self._library.bench_open())

    def check(self, case, abort_at=CYCLE_BOUND):
        """Runs a job, which must change nothing in the slot but its results."""
        job, outcome = case.job, Outcome()
        slot = ctypes.create_string_buffer(job.slot().to_bytes(SLOT_BYTES, "little"), SLOT_BYTES)
        arguments = (int(job.opcode), job.sizes[0], abort_at, CYCLE_BOUND)
        self._library.bench_run(self._top, ctypes.byref(outcome), slot, *arguments)
        assert outcome.code == case.status
        expected = replace(job, operands={**job.operands, **case.results}).slot()
        end = None if case.status == Status.OK else Block.NEW_PRIVATE_KEY * BLOCK_BYTES
        assert slot.raw[:end] == expected.to_bytes(SLOT_BYTES, "little")[:end]
        return outcome


@pytest.fixture(scope="module")
def engine():
    return Engine()


def nist_case(case):
    """The job of one of NIST's cases, once the reference has agreed with its answer."""
    size = int(case["parameterSet"].removeprefix("ML-KEM-"))
    d, z, ek, dk, m, c, k = nist.strings(case, "d z ek dk m c k")
    match case.get("function"):
        case None:
            assert SETS[size].public_key(dk) == ek
            theirs, ours = jobs.keygen(size, d + z, dk), jobs.keygen(size, d + z)
        case "encapsulation":
            theirs, ours = jobs.encaps(size, ek, m, (k, c)), jobs.encaps(size, ek, m)
        case "decapsulation":
            theirs, ours = jobs.decaps(size, dk, c, k), jobs.decaps(size, dk, c)
        case "encapsulationKeyCheck":
            ours = jobs.encaps(size, ek, bytes(32))
            return ours if case["testPassed"] else ours.broken(Status.KEY_RANGE)
        case "decapsulationKeyCheck":
            ours = jobs.decaps(size, dk, bytes(SETS[size].ciphertext_bytes))
            return ours if case["testPassed"] else ours.broken(Status.KEY_HASH)
    assert ours == theirs, case["tcId"]
    return theirs


@pytest.mark.skipif(nist.folder() is None, reason="FPGAECC_VECTORS does not name NIST's files")
@pytest.mark.parametrize(("name", "count"), [("keyGen", 75), ("encapDecap", 165)])
def test_nist_files(engine, name, count):
    cases = nist.acvp(f"ML-KEM-{name}-FIPS203")
    assert len(cases) >= count
    for case in cases:
        engine.check(nist_case(case))


@each_set
def test_openssl_agrees_in_both_directions(engine, size, tmp_path):
    rng = random.Random(size)
    key, c, secret = (tmp_path / name for name in ("key", "c", "secret"))
    for _ in range(8):
        seed, m = rng.randbytes(64), rng.randbytes(32)
        OPENSSL.ask(
            *("genpkey", "-algorithm", f"ML-KEM-{size}", "-pkeyopt", f"hexseed:{seed.hex()}"),
            *("-provparam", "ml-kem.output_formats=bare-priv", "-outform", "DER", "-out", key),
        )
        dk = key.read_bytes()[-(768 * SETS[size].k + 96) :]
        engine.check(jobs.keygen(size, seed, dk))

        OPENSSL.ask("pkeyutl", "-encap", "-inkey", key, "-out", c, "-secret", secret)
        engine.check(jobs.decaps(size, dk, c.read_bytes(), secret.read_bytes()))

        ek = SETS[size].public_key(dk)
        ours = SETS[size].encaps(ek, m)[1]
        for sent in (jobs.flipped(ours, rng.randrange(8 * len(ours))), ours):
            c.write_bytes(sent)
            OPENSSL.ask("pkeyutl", "-decap", "-inkey", key, "-in", c, "-secret", secret)
            engine.check(jobs.decaps(size, dk, sent, secret.read_bytes()))
        engine.check(jobs.encaps(size, ek, m, (secret.read_bytes(), ours)))


def test_a_change_in_any_word_of_a_ciphertext_is_rejected_in_the_same_time(engine):
    size = 512
    dk, _, _, c = jobs.exchange(size, random.Random(size))
    good = jobs.decaps(size, dk, c)
    cycles = engine.check(good).cycles
    for word in range(len(c) // 4):
        wrong = jobs.decaps(size, dk, jobs.flipped(c, 32 * word + word % 32))
        assert wrong.results != good.results
        assert engine.check(wrong).cycles == cycles


@each_set
def test_keys_are_checked_as_the_standard_says(engine, size):
    dk, ek, m, c = jobs.exchange(size, random.Random(size))
    s, z, last = dk[: len(ek) - 32], dk[-32:], 256 * SETS[size].k - 1
    for index in (0, 1, 255, 256, last - 1, last):
        engine.check(jobs.encaps(size, jobs.with_coefficient(ek, index, Q - 1), m))
        for value in (Q, 4095):
            unreduced = jobs.with_coefficient(ek, index, value)
            engine.check(jobs.encaps(size, unreduced, m).broken(Status.KEY_RANGE))
            # Decapsulation has only the hash check, and reduces what it decodes.
            key = jobs.private_key(jobs.with_coefficient(s, index, value), unreduced, z)
            engine.check(jobs.decaps(size, key, c))
    for byte in (len(s), len(dk) - 65, *range(len(dk) - 64, len(dk) - 32, 4), len(dk) - 33):
        engine.check(jobs.decaps(size, jobs.flipped(dk, 8 * byte), c).broken(Status.KEY_HASH))
    engine.check(jobs.decaps(size, jobs.flipped(dk, 8 * (len(dk) - 32)), bytes(len(c))))


@each_set
def test_extreme_operands(engine, size):
    k, length = SETS[size].k, SETS[size].ciphertext_bytes
    for vector in (bytes(384 * k), encode([Q - 1] * 256, 12) * k, b"\xff" * 384 * k):
        for byte in (b"\0", b"\xff"):
            ek = vector + byte * 32
            engine.check(jobs.decaps(size, jobs.private_key(vector, ek, byte * 32), byte * length))
            if vector[-1] != 0xFF:
                engine.check(jobs.encaps(size, ek, byte * 32))


def test_matrix_entries_that_end_near_the_end_of_a_block(engine):
    """The third block of SHAKE128 ends with candidate 336."""
    rng, wanted = random.Random(1), set(range(326, 346))
    while wanted:
        rho = rng.randbytes(32)
        bits = int.from_bytes(shake_128(rho + bytes(2)).digest(672), "little")
        needed = [n + 1 for n in range(448) if bits >> 12 * n & 0xFFF < Q][255]
        if needed in wanted:
            wanted.remove(needed)
            engine.check(jobs.encaps(512, encode([1] * 256, 12) * 2 + rho, rho))


def test_other_sizes_are_refused(engine):
    case = jobs.keygen(512, bytes(64))
    for size in (0, 2, 3, 256, 511, 513, 769, 1280, 1536, 0x8300, 0xFFFF):
        assert engine.check(case.broken(Status.BAD_SIZE, [size])).last_write == 0
    engine.check(case)


def test_an_abort_at_any_time_is_prompt_and_leaves_the_engine_fit(engine):
    rng = random.Random(1)
    dk, ek, m, c = jobs.exchange(512, rng)
    cases = [jobs.keygen(512, m + m), jobs.encaps(512, ek, m), jobs.decaps(512, dk, c)]
    for case in cases:
        length = engine.check(case).cycles - WIPE_CYCLES - 2
        for cycle in (1, 2, length // 2, length - 1, *rng.sample(range(1, length), 40)):
            aborted = engine.check(case.broken(Status.ABORTED), abort_at=cycle)
            assert aborted.cycles <= cycle + WIPE_CYCLES + 2
            engine.check(rng.choice(cases))


def test_one_run_and_the_wipe_keep_to_the_budget(engine):
    """The second run is the check against faults, and takes as long as the first."""
    rng = random.Random(1)
    for _ in range(10):
        dk, ek, m, c = jobs.exchange(768, rng)
        for case, budget in (
            (jobs.keygen(768, rng.randbytes(64)), 8_000),
            (jobs.encaps(768, ek, m), 9_500),
            (jobs.decaps(768, dk, c), 12_000),
        ):
            outcome = engine.check(case)
            assert outcome.last_write + WIPE_CYCLES <= budget
            assert outcome.cycles <= 2 * outcome.last_write + WIPE_CYCLES + 64
