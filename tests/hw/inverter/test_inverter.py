# SPDX-License-Identifier: MIT
"""The modular inverter standing alone: its results, its timing and its wipe."""

import functools
import math
import random
import subprocess

import pytest

from report.papers.bench import Module, build, sources_of
from support.paths import BUILD

NAME = "fpgaecc_inverter"
MAX_BITS = 572
INPUTS = {"rst_ni": 1, "start_i": 1, "bits_i": 10, "piece_valid_i": 1, "piece_i": 16, "take_i": 1}
OUTPUTS = {"done_o": 1, "piece_o": 16, "idle_o": 1}
STAGES = {"fast": 16, "small": 2}
FAST = {"fast": "1'b1", "small": "1'b0"}
WIPE_CYCLES = 100


class Inverter:
    def __init__(self, device, kind):
        self.device, self.kind = device, kind

    def reset(self):
        self.device.reset()
        assert not self.device.get("idle_o") and not self.device.get("done_o")
        self.device.until("idle_o", limit=WIPE_CYCLES)

    def load(self, bits, modulus, x, gap=lambda: 0):
        device = self.device
        device.set(start_i=1, bits_i=bits)
        device.tick()
        device.set(start_i=0, bits_i=0)
        for number in (modulus, x):
            for shift in shifts(bits):
                if cycles := gap():
                    device.set(piece_valid_i=0, piece_i=0xA5A5)
                    device.tick(cycles)
                device.set(piece_valid_i=1, piece_i=number >> shift & 0xFFFF)
                device.tick()
        device.set(piece_valid_i=0, piece_i=0)

    def take(self, bits, gap=lambda: 0):
        device, result = self.device, 0
        for shift in shifts(bits):
            if cycles := gap():
                device.set(take_i=0)
                device.tick(cycles)
            assert device.get("done_o")
            result |= device.get("piece_o") << shift
            device.set(take_i=1)
            device.tick()
        device.set(take_i=0)
        assert not device.get("done_o")
        return result

    def run(self, bits, modulus, x, gap=lambda: 0):
        """The result, the cycles from the last piece to done_o, and those of the wipe."""
        self.load(bits, modulus, x, gap)
        cycles = self.device.until("done_o")
        result = self.take(bits, gap)
        return result, cycles, self.device.until("idle_o", limit=WIPE_CYCLES)

    def check(self, bits, cases, gap=lambda: 0):
        """Checks the results that are specified, and that all take equally long. Says how long."""
        timings = set()
        for modulus, x in cases:
            result, *timing = self.run(bits, modulus, x, gap)
            timings.add(tuple(timing))
            if modulus % 2 and (x % modulus == 0 or math.gcd(x, modulus) == 1):
                expected = pow(x, -1, modulus) if x % modulus else 0
                assert result % modulus == expected, (bits, modulus, x)
                assert result < modulus << 11, (bits, modulus, x)
        ((cycles, _),) = timings
        return cycles


def shifts(bits):
    return range(0, bits + 16, 16)


def proven_steps(bits):
    return -(-(9437 * bits + 1) // 4096)


def steps_needed(f, g):
    twice_delta, steps = 1, 0
    while g:
        if g % 2 and twice_delta > 0:
            twice_delta, f, g = -twice_delta, g, -f
        twice_delta, g, steps = twice_delta + 2, (g + g % 2 * f) // 2, steps + 1
    return steps


@functools.cache
def slow_case(bits):
    """A modulus and an x that need nearly the proven number of steps. Random ones need 12% fewer.

    It works back from the last step, and keeps the smallest (f, g) for each delta and direction.
    """
    states, slowest = [(twice_delta, 1, 0) for twice_delta in range(-5, 7, 2)], None
    while states:
        earlier = [(twice_delta - 2, f, 2 * g) for twice_delta, f, g in states]
        for twice_delta, f, g in states:
            if twice_delta < 2:
                earlier += [(twice_delta - 2, f, 2 * g - f), (2 - twice_delta, f - 2 * g, f)]
        smallest = {}
        for twice_delta, f, g in sorted(earlier, key=lambda state: -math.hypot(*state[1:])):
            if g and abs(twice_delta) < 7 and math.hypot(f, g) < 8 << bits:
                smallest[twice_delta, round(40 * math.atan(g / f))] = twice_delta, f, g
                if twice_delta == 1 and 0 < g / f < 1 and abs(f) < 1 << bits:
                    slowest = abs(f), abs(g)
        states = list(smallest.values())
    return slowest


def random_case(rng, bits):
    modulus = rng.getrandbits(bits) | 1 << bits - 1 | 1
    while math.gcd(x := rng.randrange(2 * modulus), modulus) != 1:
        pass
    return modulus, x


def extremes(rng, bits):
    for m in (2**bits - 1, 2 ** (bits - 1) + 1, random_case(rng, bits)[0], 3):
        powers = (2 ** (m.bit_length() - 1), 2 ** (m.bit_length() // 2))
        yield from ((m, x) for x in (0, 1, 2, m // 2, m - 1, m, m + 1, 2 * m - 1, *powers))


@pytest.fixture(scope="module")
def devices():
    modules = [Module(NAME, {"Fast": fast}, INPUTS, OUTPUTS) for fast in FAST.values()]
    return dict(zip(FAST, build(modules, BUILD / "bench/inverter", "-O1"), strict=True))


@pytest.fixture(params=FAST)
def inverter(request, devices):
    inverter = Inverter(devices[request.param], request.param)
    inverter.reset()
    return inverter


def test_every_value_of_every_tiny_modulus_is_inverted(inverter):
    for bits in range(2, 7):
        inverter.check(bits, [(m, x) for m in range(1, 2**bits, 2) for x in range(2 * m)])


def test_extreme_values_are_inverted(inverter):
    rng = random.Random(1)
    for bits in (15, 16, 17, 31, 32, 33, 255, 256, 257, 272, 273, 384, 521, MAX_BITS):
        inverter.check(bits, extremes(rng, bits))


def test_every_length_gets_the_proven_number_of_steps(inverter):
    rng, stages = random.Random(2), STAGES[inverter.kind]
    for bits in range(2, MAX_BITS + 1):
        cycles = inverter.check(bits, [random_case(rng, bits)])
        passes, rest = divmod(cycles - 2, max(len(shifts(bits)), stages + 2))
        assert rest == 0 and passes * stages >= proven_steps(bits), bits


@pytest.mark.parametrize("bits", [20, 62, 256])
def test_inputs_that_need_nearly_all_the_steps_are_inverted(inverter, bits):
    modulus, x = slow_case(bits)
    assert steps_needed(modulus, x) >= proven_steps(bits) - 1
    inverter.check(bits, [(modulus, x), (modulus, x + modulus)])


def test_cycles_depend_on_the_length_alone(inverter):
    expected = {
        "fast": {256: 668, 384: 1402, 521: 2586, MAX_BITS: 3073},
        "small": {256: 5034, 384: 11102, 521: 20504, MAX_BITS: 24496},
    }
    rng = random.Random(3)
    for bits, cycles in expected[inverter.kind].items():
        unspecified = [(0, 0), (2**bits - 2, 5), (2**bits - 2, 6), (3 * 5**90, 5**80)]
        cases = [*unspecified, (1, 0), *(random_case(rng, bits) for _ in range(10))]
        assert inverter.check(bits, cases) == cycles


def test_gaps_between_pieces_change_no_result(inverter):
    rng = random.Random(4)
    for bits in (2, 16, 100, 256, 300):
        cases = [random_case(rng, bits) for _ in range(10)]
        inverter.check(bits, cases, gap=lambda: rng.choice((0, 0, 1, 2, 50)))


def test_strobes_at_other_times_are_ignored(inverter):
    device, (modulus, x) = inverter.device, random_case(random.Random(5), 100)
    expected = inverter.run(100, modulus, x)
    device.set(piece_valid_i=1, piece_i=0xFFFF, take_i=1)
    device.tick(3)
    inverter.load(100, modulus, x)
    device.set(start_i=1, bits_i=7, piece_valid_i=1, piece_i=0xFFFF)
    cycles = device.until("done_o")
    result = inverter.take(100)
    device.set(take_i=1)
    assert (result, cycles, device.until("idle_o")) == expected
    device.set(start_i=0)
    assert inverter.run(100, modulus, x) == expected


@pytest.mark.parametrize("bits", [9, 256, MAX_BITS])
def test_nothing_is_left_when_idle(inverter, bits):
    """The whole model is the same, whatever the numbers were."""
    rng, device = random.Random(6), inverter.device
    start, busy, idle = device.snapshot(), set(), set()
    cases = [(0, 0), (2**bits - 2, 2**bits - 1), *(random_case(rng, bits) for _ in range(6))]
    for case in cases:
        device.restore(start)
        inverter.load(bits, *case)
        device.until("done_o")
        busy.add(device.snapshot())
        inverter.take(bits)
        device.until("idle_o")
        idle.add(device.snapshot())
    assert (len(busy), len(idle)) == (len(set(cases)), 1)


def test_reset_wipes_at_any_time(inverter):
    rng, device, bits = random.Random(7), inverter.device, 40
    start = device.snapshot()
    _, cycles, wipe = inverter.run(bits, 1, 0)
    for moment in range(cycles + len(shifts(bits)) + wipe):
        idle = set()
        for case in ((0, 0), random_case(rng, bits)):
            device.restore(start)
            inverter.load(bits, *case)
            device.set(take_i=1)
            device.tick(moment)
            inverter.reset()
            idle.add(device.snapshot())
        assert len(idle) == 1, moment
        inverter.check(bits, [random_case(rng, bits)])


def test_reset_wipes_the_longest_numbers(inverter):
    device = inverter.device
    start, idle = device.snapshot(), set()
    for case in ((0, 0), random_case(random.Random(8), MAX_BITS)):
        device.restore(start)
        inverter.load(MAX_BITS, *case)
        device.tick(500)
        inverter.reset()
        idle.add(device.snapshot())
    assert len(idle) == 1


@pytest.mark.parametrize("kind", FAST)
def test_both_sizes_lint_clean(kind):
    command = ["verilator", "--lint-only", "-Wall", "--top-module", NAME, f"-GFast={FAST[kind]}"]
    run = subprocess.run([*command, *sources_of([NAME])], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
