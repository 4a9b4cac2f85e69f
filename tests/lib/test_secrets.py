# SPDX-License-Identifier: MIT
"""Where keys and nonces come from, and what the host does with secrets."""

import collections
import hashlib
import random

import pytest

from lib.rig import (
    SimBus,
    compile_program,
    operand_offset,
    refused,
    run_program,
    with_code,
    with_command,
)
from model import ed25519, reference
from model.edwards import L
from spec import layout
from spec.layout import Block, Status
from support import binding

NAME = "brainpoolP256r1"  # Its order is two thirds of 2^256, so a bias would be at its worst.
CURVE = reference.named_curve(NAME)


@pytest.fixture(scope="module")
def draw(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("draw"), "draw.c")


@pytest.fixture(scope="module")
def fed(tmp_path_factory):
    """Run the same program with a getrandom() that gives the chosen values, and then fails."""
    program = compile_program(tmp_path_factory.mktemp("fed"), "draw.c", "fed_getrandom.c")

    def run(*arguments, values, length=32):
        stdin = b"".join(binding.encode(value, length) for value in values)
        words = run_program(program, *arguments, stdin=stdin)
        return [word if word.startswith("FPGAECC") else int(word, 16) for word in words]

    return run


def chi_squared(values, bins=16):
    counts = collections.Counter(value * bins // CURVE.n for value in values)
    expected = len(values) / bins
    return sum((counts[index] - expected) ** 2 / expected for index in range(bins))


def test_scalars_are_uniform(draw):
    # With 15 degrees of freedom, chance passes 90 once in 10^12 runs.
    limit, count = 90, 20_000
    scalars = [int(word, 16) for word in run_program(draw, "sample", NAME, count)]
    assert len(set(scalars)) == count
    assert 0 < min(scalars) < max(scalars) < CURVE.n
    assert chi_squared(scalars) < limit

    rng = random.Random(1)
    reduced = [rng.getrandbits(256) % CURVE.n for _ in range(count)]
    assert chi_squared(reduced) > 10 * limit


@pytest.mark.parametrize("name", [NAME, "P-521"])
def test_the_sampler_rejects_and_never_reduces(fed, name):
    n, rng = reference.named_curve(name).n, random.Random(2)
    length = (n.bit_length() + 7) // 8
    values = [0, n, n + 1, 256**length - 1, 1, n - 1]
    values += [rng.getrandbits(8 * length) for _ in range(2000)]
    masked = (value % 2 ** n.bit_length() for value in values)
    accepted = [value for value in masked if 0 < value < n]
    assert fed("sample", name, len(accepted), values=values, length=length) == accepted


@pytest.mark.parametrize("values", [[], [0] * 1000 + [1], [2**256 - 1] * 1000 + [1]])
def test_a_broken_source_is_an_error(fed, values):
    assert fed("keygen", NAME, values=values) == ["FPGAECC_ERR_RANDOM"]
    assert fed("sign", NAME, "01", "02", values=values) == ["FPGAECC_ERR_RANDOM"]


def test_keys_come_from_the_sampler(fed):
    d = CURVE.n // 3
    assert fed("keygen", NAME, values=[CURVE.n + 5, 0, d]) == [d, *CURVE.mul(d, CURVE.g)]


def test_x25519_keys_come_from_getrandom(fed):
    private = random.Random(5).randbytes(32)
    public = reference.x25519(private, b"\x09" + bytes(31))
    assert fed("x25519", values=[private]) == [int.from_bytes(key) for key in (private, public)]
    assert fed("x25519", values=[]) == ["FPGAECC_ERR_RANDOM"]


def test_nonces_come_from_the_sampler_and_a_retry_draws_anew(fed):
    d, unlucky, k = CURVE.n // 3, CURVE.n // 5, CURVE.n // 7
    z = -CURVE.mul(unlucky, CURVE.g)[0] * d % CURVE.n
    assert CURVE.sign(d, unlucky, z)[1] == 0
    arguments = ("sign", NAME, f"{d:064x}", f"{z:064x}")

    values = [CURVE.n + 5, unlucky, CURVE.n, k]
    assert fed(*arguments, values=values) == list(CURVE.sign(d, k, z))
    assert fed(*arguments, values=[unlucky]) == ["FPGAECC_ERR_RANDOM"]


def test_retries_are_bounded_and_never_repeat_a_nonce():
    first_word = operand_offset(Block.NONCE)
    with SimBus() as bus, bus.open() as device:
        # An unknown opcode ends each attempt at once.
        bus.on_write = with_command(layout.SLOT_COMMAND_OPCODE_FIELD, 0x7F)
        bus.on_read = with_code(Status.RETRY)
        with device.expect_jobs(1), refused("RETRY"):
            device.sign(NAME, 1, b"digest", nonce=2)

        bus.writes.clear()
        with device.expect_jobs(32), refused("RETRY"):
            device.sign(NAME, 1, b"digest")
        words = [value for offset, value in bus.writes if 0 <= offset - first_word < 32]
        assert len({tuple(words[at : at + 8]) for at in range(0, len(words), 8)}) == 32


def test_the_transfers_do_not_depend_on_a_secret():
    def transfers(operation, secret):
        with SimBus() as bus, bus.open() as device:
            operation(device, binding.encode(secret, 20))
            return bus.reads, [offset for offset, _ in bus.writes]

    name = "brainpoolP160r1"
    curve = reference.named_curve(name)
    for operation in (
        lambda device, secret: device.mod_exp(2, secret, curve.p),
        lambda device, secret: device.ecdh(name, secret, curve.g),
        lambda device, secret: device.sign(name, secret, b"digest", nonce=secret),
    ):
        assert transfers(operation, 1) == transfers(operation, curve.n - 2)


def test_freed_memory_holds_no_secret(tmp_path):
    wrap = "-Wl,--wrap=fpgaecc_secret_free,--wrap=getrandom"
    assert run_program(compile_program(tmp_path, "wipe.c", flags=(wrap,))) == ["ok"]


def test_ed25519_leaves_no_secret_in_freed_memory_or_on_the_stack(tmp_path):
    flags = ("-Wl,--wrap=fpgaecc_secret_free,-z,now",)
    program = compile_program(tmp_path, "ed25519_leftovers.c", flags=flags)
    private = random.Random(6).randbytes(32)
    scalar, prefix = ed25519.expand(private)
    digests = [hashlib.sha512(data).digest() for data in (private, prefix + b"abc")]
    numbers = (scalar % L, ed25519.hashed(prefix + b"abc"))
    forms = [ed25519.string(number + multiple) for number in numbers for multiple in (0, 14 * L)]
    words = {
        secret[at : at + 8][::order].hex()
        for secret in (private, *digests, *forms)
        for at in range(0, len(secret), 8)
        for order in (1, -1)
    }

    def found(*arguments):
        memory = " ".join(run_program(program, *arguments, stdin=private))
        return {word for word in words if word in memory}

    assert found() == set()
    assert len(found("with the key")) >= 8


def test_keys_and_jobs_stay_out_of_swap_and_core_dumps(tmp_path):
    assert run_program(compile_program(tmp_path, "locked.c", flags=("-Wl,--wrap=mmap",))) == ["ok"]


@pytest.mark.parametrize("scenario", ["freed", "cancelled", "cancelled-late", "forked"])
def test_a_job_that_nobody_will_collect_holds_no_secret(tmp_path, scenario):
    wrap = "-Wl,--wrap=fpgaecc_secret_alloc,--wrap=fpgaecc_secret_free,--wrap=sem_wait"
    assert run_program(compile_program(tmp_path, "held.c", flags=(wrap,)), scenario) == ["ok"]
