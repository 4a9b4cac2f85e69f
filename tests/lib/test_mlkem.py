# SPDX-License-Identifier: MIT
"""ML-KEM on the whole device, through the library, Python, the tool and the driver."""

import ctypes
import json
import random

import pytest

import fpgaecc
from lib.rig import SimBus, open_sim, refused
from lib.tool import on
from model.mlkem import SETS, Q
from support import mlkem_jobs as jobs
from support import nist, paths
from support.binding import MASKED, Error, library
from support.board import boot

each_set = pytest.mark.parametrize("size", SETS)


@pytest.fixture(scope="module")
def device():
    with open_sim("mlkem") as opened:
        yield opened


@each_set
def test_the_results_are_the_references(device, size):
    rng, kem = random.Random(size), SETS[size]
    seed, m = rng.randbytes(64), rng.randbytes(32)
    with device.expect_jobs(2):
        dk, ek = device.mlkem_keygen(size, seed)
        secret, c = device.mlkem_encaps(size, ek, m)
    assert (dk, ek, (secret, c)) == (kem.keygen(seed), kem.public_key(dk), kem.encaps(ek, m))

    cycles = set()
    for sent in (c, jobs.flipped(c, 0), jobs.flipped(c, 8 * len(c) - 1)):
        job = device.submit.mlkem_decaps(size, dk, sent)
        assert job.wait() == kem.decaps(dk, sent)
        cycles.add(job.cycles)
    assert len(cycles) == 1 and 3 * cycles.pop() < 2 * device.engine_info(1).cycle_bound


@pytest.mark.skipif(nist.folder() is None, reason="FPGAECC_VECTORS does not name NIST's files")
def test_nist_files(device):
    """One case of each group and verdict, or all in the full run."""
    cases = [*nist.acvp("ML-KEM-keyGen-FIPS203"), *nist.acvp("ML-KEM-encapDecap-FIPS203")]
    sample = {(c["parameterSet"], c.get("function"), c.get("reason")): c for c in cases}
    for case in cases if paths.full_run() else sample.values():
        size = int(case["parameterSet"].removeprefix("ML-KEM-"))
        d, z, ek, dk, m, c, k = nist.strings(case, "d z ek dk m c k")
        match case.get("function"):
            case None:
                assert device.mlkem_keygen(size, d + z) == (dk, ek)
            case "encapsulation":
                assert device.mlkem_encaps(size, ek, m) == (k, c)
            case "decapsulation":
                assert device.mlkem_decaps(size, dk, c) == k
            case "encapsulationKeyCheck":
                outcome = device.submit.mlkem_encaps(size, ek).outcome()
                assert isinstance(outcome, tuple) if case["testPassed"] else outcome == "KEY_RANGE"
            case _:
                c = bytes(SETS[size].ciphertext_bytes)
                expected = SETS[size].decaps(dk, c) if case["testPassed"] else "KEY_HASH"
                assert device.submit.mlkem_decaps(size, dk, c).outcome() == expected


def test_seeds_and_messages_are_drawn_afresh(device):
    (dk, ek), (other_dk, other_ek) = (device.mlkem_keygen(512) for _ in range(2))
    assert ek != other_ek and dk[-32:] != other_dk[-32:]
    first, second = (device.mlkem_encaps(512, ek) for _ in range(2))
    assert first != second
    assert [SETS[512].decaps(dk, c) for _, c in (first, second)] == [first[0], second[0]]


def test_more_jobs_than_slots_run_beside_the_prime_engines(device):
    rng = random.Random(1)
    dk, ek, m, c = jobs.exchange(512, rng)
    calls = [
        (device.submit.mlkem_decaps, (512, dk, c), SETS[512].decaps(dk, c)),
        (device.submit.mod_exp, (3, 2**64 - 1, 2**127 - 1), pow(3, 2**64 - 1, 2**127 - 1)),
        (device.submit.mlkem_decaps, (512, jobs.flipped(dk, 8 * 800), c), "KEY_HASH"),
        (device.submit.mlkem_encaps, (512, ek, m), SETS[512].encaps(ek, m)),
    ] * 3
    outcomes = device.batch(submit(*arguments) for submit, arguments, _ in calls)
    assert outcomes == [expected for *_, expected in calls]


def test_bad_input_is_refused_by_name(device):
    dk, ek, _, c = jobs.exchange(768, random.Random(1))
    with device.expect_refusal("KEY_RANGE"):
        device.mlkem_encaps(768, jobs.with_coefficient(ek, 767, Q))
    with device.expect_refusal("KEY_HASH"):
        device.mlkem_decaps(768, jobs.flipped(dk, 8 * (len(dk) - 33)), c)

    calls = [(device.mlkem_keygen,), (device.mlkem_encaps, ek), (device.mlkem_decaps, dk, c)]
    wrong = [("PARAMETER_SET", f, n, *rest) for f, *rest in calls for n in (0, 3, 769, 0x10300)]
    wrong += [("KEY_LENGTH", f, n, *rest) for f, *rest in calls[1:] for n in (512, 1024)]
    for spoil in (lambda s: s[:-1], lambda s: s + b"\0", lambda s: b""):
        wrong.append(("KEY_LENGTH", device.mlkem_encaps, 768, spoil(ek)))
        wrong.append(("KEY_LENGTH", device.mlkem_decaps, 768, spoil(dk), c))
        wrong.append(("CIPHERTEXT_LENGTH", device.mlkem_decaps, 768, dk, spoil(c)))
    with device.expect_jobs(0):
        for name, call, *arguments in wrong:
            with refused(name):
                call(*arguments)

    with open_sim("prime") as other:
        for call, *arguments in calls:
            with refused("UNSUPPORTED"):
                getattr(other, call.__name__)(768, *arguments)


def test_buffers_and_flags_are_checked_and_a_long_buffer_keeps_its_end(device):
    dk, ek, m, c = jobs.exchange(512, random.Random(1))
    blank = b"\xee" * 2000
    first, second = (ctypes.create_string_buffer(blank, len(blank)) for _ in range(2))
    # The arguments, and the places of the pointers that are needed and of the outputs' lengths.
    calls = {
        "keygen": ([first, len(dk), second, len(ek), 512, None], [0, 2], [1, 3]),
        "encaps": ([first, second, len(c), 512, ek, len(ek), m], [0, 1, 4], [2]),
        "decaps": ([first, 512, dk, len(dk), c, len(c)], [0, 2, 4], []),
    }

    def call(name, changes, flags=0):
        arguments = [changes.get(i, each) for i, each in enumerate(calls[name][0])]
        function = getattr(library(), f"fpgaecc_mlkem_{name}")
        return Error(function(device.handle, *arguments, flags, None)).name

    for name, (arguments, pointers, lengths) in calls.items():
        assert call(name, {}, MASKED) == "FLAGS"
        assert {call(name, {i: None}) for i in pointers} == {"ARGUMENT"}
        assert {call(name, {i: arguments[i] - 1}) for i in lengths} <= {"SHORT_BUFFER"}
    assert first.raw == second.raw == blank

    assert call("encaps", {2: len(blank)}) == "FPGAECC_OK"
    assert (first.raw[32:], second.raw) == (blank[32:], c + blank[len(c) :])


def test_the_transfers_do_not_depend_on_a_secret():
    dk, ek, _, c = jobs.exchange(512, random.Random(1))
    zeros, seen = jobs.private_key(bytes(768), ek, bytes(32)), []
    for key, message in ((dk, b"\xff" * 32), (zeros, bytes(32))):
        with SimBus("mlkem") as bus, bus.open() as device:
            device.mlkem_encaps(512, ek, message)
            device.mlkem_decaps(512, key, c)
            seen.append((bus.reads, [offset for offset, _ in bus.writes]))
    assert seen[0] == seen[1]


@each_set
def test_python_takes_the_parameter_set_from_a_keys_length(device, size):
    seed, m = bytes(range(64)), bytes(range(32))
    with fpgaecc.Device("sim:mlkem") as python:
        pair = python.mlkem_keygen(size, seed=bytearray(seed))
        sent = python.mlkem_encaps(pair.public, message=m)
        assert pair.private == SETS[size].keygen(seed)
        assert (sent.secret, sent.ciphertext) == SETS[size].encaps(pair.public, m)
        assert python.submit.mlkem_decaps(pair.private, sent.ciphertext).result() == sent.secret
        assert python.counters().succeeded == 3
    assert "private" not in repr(pair) and "secret" not in repr(sent)


def test_python_names_what_is_wrong(device):
    with fpgaecc.Device("sim:mlkem") as python:
        pair = python.mlkem_keygen()
        for call, complaint in (
            (lambda: python.mlkem_keygen(3), "512, 768 or 1024, not 3"),
            (lambda: python.mlkem_keygen(seed=bytes(32)), "seed has 64 bytes, not 32"),
            (lambda: python.mlkem_encaps(pair.private), "800, 1184 or 1568 bytes, not 2400"),
            (lambda: python.mlkem_encaps(pair.public, message=b""), "has 32 bytes, not 0"),
            (lambda: python.mlkem_decaps(pair.public, b""), "1632, 2400 or 3168 bytes, not 1184"),
        ):
            with pytest.raises(ValueError, match=complaint):
                call()
        with pytest.raises(fpgaecc.Error, match="ciphertext length"):
            python.mlkem_decaps(pair.private, bytes(768))


def test_the_tool_describes_tests_and_measures_the_engine():
    engine = on("mlkem", "info").split("engine 1\n")[1]
    assert engine.split()[:2] == ["field:", "mlkem"] and "multiplier" not in engine
    assert engine.endswith(" mlkem-keygen mlkem-encaps mlkem-decaps\n")

    verdicts = [line.split() for line in on("mlkem", "selftest").splitlines() if "ML-KEM" in line]
    assert verdicts == [[f"ML-KEM-{size}", "ok"] for size in SETS]

    # Each job runs twice, so it has twice the budget of one run.
    budgets = {"mlkem768-keygen": 8_000, "mlkem768-encap": 9_500, "mlkem768-decap": 12_000}
    rows = json.loads(on("mlkem", "bench", "--json", "--masked", "--jobs=1", *budgets))
    assert [row["op"] for row in rows] == list(budgets)
    for row in rows:
        assert budgets[row["op"]] < row["latency_cycles"] <= 2 * budgets[row["op"]], row


@pytest.mark.slow
@pytest.mark.parametrize("arch", ["arm64", "armhf"])
def test_the_known_answers_pass_through_the_driver(arch):
    run = boot("fpgaecc selftest | grep ML-KEM", arch=arch, config="mlkem")
    assert (run.status, run.output.split()[1::2]) == (0, ["ok"] * 3), run.output + run.log[-3000:]
