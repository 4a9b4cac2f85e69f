# SPDX-License-Identifier: MIT
"""Every multiplier at the interface of fpgaecc_montgomery_pkg, against Python integers.

A new multiplier needs only its line in MULTIPLIERS.
"""

import random
from dataclasses import dataclass

import pytest

from hw.montgomery.operands import awkward, cases, z_equals_m
from lib.rig import open_sim
from microcode.isa import FOLDING_PRIME, HEADROOM_BITS, MAX_WORDS, WORD_BITS, length_of, words_for
from microcode.routines.limits import MULTIPLICATIONS
from model.prime_engine import folded
from model.reference import gf2m_mul, named_curve
from report.papers.bench import Module, build
from report.papers.prime import random_modulus, unreduced
from spec.layout import Multiplier
from support.marks import slow
from support.paths import BUILD

# Kind, size, and whether it reduces in one pass.
MULTIPLIERS = {
    "karatsuba": (Multiplier.KARATSUBA, 0, True),
    "karatsuba-dfp": (Multiplier.KARATSUBA_DFP, 0, True),
    "karatsuba-136": (Multiplier.KARATSUBA, 136),
    "cios": (Multiplier.CIOS, 0),
    "cios-8": (Multiplier.CIOS, 8),
    "csa": (Multiplier.CSA, 0),
    "csa-68": (Multiplier.CSA, 68),
}
# The other sizes that a configuration may choose, for `make test-full`.
OTHER_SIZES = {
    "karatsuba-three-passes": (Multiplier.KARATSUBA, 0),
    **{f"cios-{words}": (Multiplier.CIOS, words) for words in (4, 17, 34, 68)},
    **{f"csa-{slices}": (Multiplier.CSA, slices) for slices in (17, 34, 136)},
}
P256 = named_curve("prime256v1").p
WORD_MASK = 2**WORD_BITS - 1
FOLD, POLYNOMIAL = 1, 2  # a request's bits
RESPONSE_VALID = ("response_o", 20)
LONGEST_WAIT = 2_000_000  # cycles; the narrowest CSA takes over a million for its longest numbers


def module(kind, size, one_pass=False):
    words = {"a_i": WORD_BITS, "b_i": WORD_BITS}
    return Module(
        "fpgaecc_multiplier",
        {"Kind": kind.value, "Size": size, "OnePass": f"1'b{one_pass:d}"},
        {"rst_ni": 1, "length_i": 13, "request_i": 46, **words},
        {
            "capacity_o": 5,
            "radix_o": 13,
            "response_o": 21,
            "product_o": WORD_BITS,
            "modulus_ready_o": 1,
            "modulus_tag_o": 15,
            "busy_o": 1,
        },
    )


def built(choices, folder):
    modules = [module(*choice) for choice in choices.values()]
    return dict(zip(choices, build(modules, BUILD / "bench" / folder, "-O1"), strict=True))


@pytest.fixture(scope="module")
def devices():
    return built(MULTIPLIERS, "conformance")


@pytest.fixture(scope="module")
def other_devices():
    return built(OTHER_SIZES, "conformance-sizes")


@pytest.fixture(params=[*MULTIPLIERS, *(slow(name) for name in OTHER_SIZES)])
def caller(request):
    group = "devices" if request.param in MULTIPLIERS else "other_devices"
    return Caller(request.getfixturevalue(group)[request.param])


@dataclass(frozen=True)
class Modulus:
    number: int
    value: int
    length: int
    radix: int


class Caller:
    """Plays the prime engine: sends requests as fast as the contract allows, and checks answers."""

    def __init__(self, device):
        self.device = device
        self.squares = True  # whether to say that equal factors are equal
        self.reset()

    def reset(self):
        self.device.reset()
        self.cycle = self.tag = self.unanswered = 0
        self.checks = {}  # by tag
        self.announced = [0, 0]  # the responses whose words are still to come
        self.words = []  # of the response under way
        self.answer_cycles = []
        self.modulus_tag = None

    def run(self, *flags):
        """Runs one cycle, or until one of the flags."""
        device = self.device
        if flags and not any(self.announced):
            self.cycle += device.until(*flags, limit=LONGEST_WAIT)
        else:
            device.tick()
            self.cycle += 1
        if device.get("modulus_ready_o"):
            assert device.get("modulus_tag_o") == self.modulus_tag
            self.modulus_tag = None
            self.answer_cycles.append(self.cycle)
        response = device.get("response_o")
        self.announced.append(response if response >> 20 else 0)
        self.unanswered -= self.announced[-2] >> 19 == 3
        response = self.announced.pop(0)
        if response >> 20:
            assert response & 15 == len(self.words)
            self.words.append(device.get("product_o"))
            if response >> 19 & 1:
                check, words = self.checks.pop(response >> 4 & 0x7FFF)
                assert len(self.words) == words
                check(sum(word << n * WORD_BITS for n, word in enumerate(self.words)))
                self.words = []
                self.answer_cycles.append(self.cycle)
        else:
            assert not self.words, "a number's words come on consecutive cycles"

    def wait(self, done):
        for _ in range(20_000):
            if done():
                return
            self.run(*([RESPONSE_VALID, "modulus_ready_o"] if self.checks else []))
        raise AssertionError("no answer")

    def drain(self):
        self.wait(lambda: not self.checks and self.modulus_tag is None)

    def send(self, number, length, a, b, *, sets_modulus=False, erase=False, mode=0):
        words, square = words_for(length), a == b and self.squares and not sets_modulus
        kind = 32 | sets_modulus << 4 | erase << 3 | mode << 1 | square
        head = ((kind << 15 | self.tag) << 4 | number) << 13 | length
        for index in range(words):
            shift, request = index * WORD_BITS, (head << 4 | index) << 4 | words - 1
            self.device.set(request_i=request)
            self.run()
            self.device.set(request_i=0, a_i=a >> shift & WORD_MASK, b_i=b >> shift & WORD_MASK)

    def radix(self, length):
        self.device.set(length_i=length)
        self.run()
        return self.device.get("radix_o")

    def start_modulus(self, number, value, length, erase):
        self.tag = self.modulus_tag = (self.tag + 1) % 2**15
        self.send(number, length, 0, value, sets_modulus=True, erase=erase)

    def set_modulus(self, number, value, length=None, erase=False):
        length = value.bit_length() if length is None else length
        self.start_modulus(number, value, length, erase)
        self.wait(lambda: self.modulus_tag is None)
        return Modulus(number, value, length, self.radix(length))

    def request(self, modulus, a, b, check, mode=0):
        self.wait(lambda: self.unanswered < self.device.get("capacity_o"))
        self.unanswered += 1
        self.tag = (self.tag + 1) % 2**15
        self.checks[self.tag] = (check, words_for(modulus.length))
        self.send(modulus.number, modulus.length, a, b, mode=mode)

    def multiply(self, modulus, a, b):
        def check(product):
            """The contract lets a multiplier subtract M, but not add it."""
            if a * b == 0:
                assert product == 0
            else:
                greatest = unreduced(a, b, modulus.value, modulus.radix)
                assert product in range(greatest, -1, -modulus.value)

        self.request(modulus, a, b, check)

    def fold(self, a, b):
        def check(product):
            assert product in range(a * b % FOLDING_PRIME, 2 * FOLDING_PRIME, FOLDING_PRIME)
            assert product == folded(a * b)

        self.request(Modulus(0, FOLDING_PRIME, 255, 0), a, b, check, FOLD)

    def wipe(self):
        """What the microcode does at the end of every job."""
        self.drain()
        self.set_modulus(0, 0, length_of(MAX_WORDS))
        self.multiply(Modulus(0, 0, 0, 0), 0, 0)
        self.drain()
        self.set_modulus(1, 0, length_of(MAX_WORDS), erase=True)


def test_the_radix_is_within_the_contract(caller):
    for length in range(length_of(MAX_WORDS) + 1):
        radix = caller.radix(length)
        assert radix % 16 == 0
        assert length + HEADROOM_BITS <= radix <= WORD_BITS * words_for(length)


@pytest.mark.parametrize("bits", [2, 17, 255, 256, 257, slow(544)])
def test_products_of_extreme_factors_are_right(caller, bits):
    modulus = None
    for x, y, m in cases(random.Random(bits), bits):
        if modulus is None or m != modulus.value:
            caller.drain()
            modulus = caller.set_modulus(0, m)
        caller.multiply(modulus, x, y)
    caller.drain()


def test_a_product_may_equal_the_modulus(caller):
    x, y, m = z_equals_m(528)
    modulus = caller.set_modulus(0, m)
    assert unreduced(x, y, m, modulus.radix) == m
    caller.multiply(modulus, x, y)
    caller.drain()


def test_interleaved_products_of_every_length_are_right(caller):
    """The factors fill their headroom, and moduli are set while others are in use."""
    rng, moduli = random.Random(1), []

    def multiply(modulus):
        caller.multiply(modulus, awkward(rng, modulus.radix), awkward(rng, modulus.radix - 1))
        if not slow:
            caller.multiply(modulus, *[awkward(rng, modulus.radix - 1)] * 2)

    slow = caller.device.module.parameters["Kind"] == Multiplier.CSA
    for words in (1, 2, 3, 4, 5, MAX_WORDS) if slow else range(1, MAX_WORDS + 1):
        length = length_of(words) - rng.choice([0, 0, rng.randrange(255)])
        moduli.append(caller.set_modulus(words - 1, awkward(rng, length) | 1, length))
        multiply(moduli[-1])
    count = 40 if slow else 200
    for modulus in rng.choices(moduli[:4], weights=[3, 2, 1, 1], k=count):
        multiply(modulus)
    caller.drain()


def test_a_modulus_serves_shorter_lengths(caller):
    caller.set_modulus(3, 2**200 - 75, 1000)
    for length in (200, 300):
        caller.multiply(Modulus(3, 2**200 - 75, length, caller.radix(length)), 3**120, 5**80)
    caller.drain()


def test_extremes_overflow_nothing(caller):
    slow = caller.device.module.parameters["Kind"] == Multiplier.CSA
    part = 2**68 - 1
    for words in (1, 2, 3 if slow else MAX_WORDS):
        every_word = (2 ** (words * WORD_BITS) - 1) // WORD_MASK
        # All ones give the largest sums; opposite halves give the most negative limbs.
        patterns = [WORD_MASK, 2**136 - 1, part << 136 | part, (part << 136 | part) << 68]
        for m in (2 ** length_of(words) - 1, 3):
            modulus = caller.set_modulus(0, m, length_of(words))
            for a in (pattern * every_word % 2**modulus.radix for pattern in patterns):
                caller.multiply(modulus, a, a % 2 ** (modulus.radix - 1))
                caller.multiply(modulus, a % 2 ** (modulus.radix - 1), a)
                caller.multiply(modulus, *[a % 2 ** (modulus.radix - 1)] * 2)
            caller.drain()


@pytest.mark.parametrize(
    ("name", "multiplier"),
    [
        ("prime", "karatsuba"),
        slow("prime-dfp", "karatsuba-dfp"),
        slow("prime-small", "karatsuba-136"),
        slow("cios", "cios"),
        slow("csa", "csa"),
    ],
)
def test_the_cycle_bound_covers_the_longest_multiplications(devices, name, multiplier):
    with open_sim(name) as device:
        engine = device.engine_info()
    caller = Caller(devices[multiplier])
    modulus = caller.set_modulus(0, 2**engine.modulus_bits - 1)
    start = caller.cycle
    caller.multiply(modulus, 2, 3)
    caller.drain()
    assert engine.modulus_bits == 4096
    assert engine.contexts * MULTIPLICATIONS * (caller.cycle - start) < engine.cycle_bound


def secret_work(caller, seed, lengths):
    """The same public sizes and arrival times, with other numbers for each seed."""
    rng = random.Random(seed)
    caller.reset()
    caller.squares = False
    for length in lengths:
        caller.drain()
        moduli = [caller.set_modulus(n, awkward(rng, length) | 1, length) for n in range(2)]
        for n in range(max(2, caller.device.get("capacity_o"))):
            caller.multiply(moduli[n % 2], *(awkward(rng, length) if seed else 0 for _ in "ab"))
    if caller.device.module.parameters["OnePass"] == "1'b1":
        one_pass_work(caller, seed)


def one_pass_work(caller, seed):
    """Both primes, among products that need the answer port at other times."""
    rng, order = random.Random(seed), random.Random(0)
    moduli = [caller.set_modulus(2, P256), caller.set_modulus(3, P256 - 2)]
    for modulus in order.choices([None, *moduli], k=30):
        a, b = (awkward(rng, 256) if seed else 0 for _ in "ab")
        caller.multiply(modulus, a, b) if modulus else caller.fold(a, b)


def test_no_cycle_count_depends_on_a_number(caller):
    timings = set()
    for seed in range(4):
        secret_work(caller, seed, (256, 600))
        caller.drain()
        timings.add(tuple(caller.answer_cycles))
    assert len(timings) == 1


@pytest.mark.parametrize("interrupted", [False, True], ids=["job", "reset"])
def test_the_wipe_leaves_no_trace_in_any_register_or_ram(caller, interrupted):
    # The other multipliers would take minutes for the longest numbers.
    is_quick = caller.device.module.parameters["Kind"] == Multiplier.KARATSUBA
    longest = length_of(MAX_WORDS) if is_quick else 1100

    def states(seed):
        secret_work(caller, seed, (200, longest, 500))
        before = caller.device.snapshot()
        if interrupted:
            caller.device.tick(60)
            caller.reset()
        caller.wipe()
        return before, caller.device.snapshot()

    states(1)  # overwrites what earlier tests left of their public sizes and tags
    (first_before, first_after), (second_before, second_after) = states(2), states(3)
    assert first_before != second_before
    assert first_after == second_after


@pytest.mark.parametrize("name", ["csa", "csa-68"])
def test_polynomial_products_are_right(devices, name):
    caller, rng = Caller(devices[name]), random.Random(3)
    for degree in (1, 2, 16, 163, 256, 257, 571):
        for f in (2 ** (degree + 1) - 1, 2**degree + 1, random_modulus(rng, degree + 1)):
            modulus = caller.set_modulus(0, f, degree)
            r = 1
            for _ in range(modulus.radix):
                r = min(r << 1, r << 1 ^ f)
            for a, b in ((2**degree - 1,) * 2, (rng.getrandbits(degree), rng.getrandbits(degree))):
                products = []
                caller.request(modulus, a, b, products.append, POLYNOMIAL)
                caller.drain()
                assert products[0] >> degree == 0
                assert gf2m_mul(products[0], r, f) == gf2m_mul(a, b, f)


ONE_PASS_KARATSUBAS = ["karatsuba", "karatsuba-dfp"]
KARATSUBAS = [*ONE_PASS_KARATSUBAS, "karatsuba-136"]


def digit_bits(name):
    return MULTIPLIERS[name][1] or WORD_BITS


@pytest.mark.parametrize("name", KARATSUBAS)
def test_the_carry_out_of_the_skipped_columns_is_exact(devices, name):
    """It is estimated from the top bits of T, q and M: these digits make the largest errors."""
    caller, rng = Caller(devices[name]), random.Random(4)
    bits = digit_bits(name)
    ones = 2**bits - 1
    patterns = [ones, ones >> 8, ones >> 1, 1 << bits - 1, 0]
    for words in (1, 2, 3, MAX_WORDS):
        r = 2 ** (words * WORD_BITS)
        numbers = [pattern * (r // ones) for pattern in patterns]
        for m in (number % 2 ** length_of(words) | 1 for number in numbers):
            modulus = caller.set_modulus(0, m, length_of(words))
            for q in numbers:
                b = rng.getrandbits(length_of(words)) | 1
                caller.multiply(modulus, -q * m * pow(b, -1, r) % r, b)
                caller.multiply(modulus, q, 1)
            caller.drain()


@pytest.mark.parametrize("name", KARATSUBAS)
def test_moduli_are_set_and_erased_beside_a_full_array(devices, name):
    caller, rng = Caller(devices[name]), random.Random(5)

    def random_work(modulus):
        a = awkward(rng, modulus.length)
        caller.multiply(modulus, a, rng.choice([a, awkward(rng, modulus.length)]))

    steady = [caller.set_modulus(n, random_modulus(rng, length_of(n))) for n in (1, 2, 3, 5)]
    for turn in range(40):
        length, erase = length_of(rng.choice([1, 1, 2, 3, 4, 7])), turn % 2 == 1
        m, start = 0 if erase else random_modulus(rng, length), caller.cycle
        caller.start_modulus(8 + turn % 8, m, length, erase)
        neighbours = steady[: rng.choice([1, 1, 2, 4])]
        while caller.modulus_tag is not None:
            random_work(rng.choice(neighbours))
            assert caller.cycle - start < 10_000
        if not erase:
            random_work(Modulus(8 + turn % 8, m, length, WORD_BITS * words_for(length)))
    caller.drain()


def test_no_state_from_power_up_reaches_a_product():
    """The half-width array's pipeline carries whatever an empty queue holds."""
    rng, narrow = random.Random(8), module(*MULTIPLIERS["karatsuba-136"])
    for seed in range(1, 25):
        caller = Caller(*build([narrow], BUILD / "bench/power-up", seed=seed))
        for number, length in enumerate(map(length_of, (1, 2, 1))):
            modulus = caller.set_modulus(number, random_modulus(rng, length))
            caller.multiply(modulus, rng.getrandbits(length), rng.getrandbits(length))
            caller.drain()


def cycles_of(caller, modulus, factors):
    """From the first word at a_i to the last at product_o, for multiplications sent together."""
    start = caller.cycle + 1
    for a, b in factors:
        caller.multiply(modulus, a, b)
    caller.drain()
    return caller.answer_cycles[-1] - start


@pytest.mark.parametrize(
    ("words", "setting", "multiplying", "squaring", "four"),
    [
        (1, 97, 21, 21, 24),
        (2, 120, 34, 34, 51),
        (4, 151, 52, 49, 155),
        (8, 234, 148, 120, 555),
        (16, 524, 539, 419, 2123),
    ],
)
def test_the_manual_gives_the_karatsuba_latencies(
    devices, words, setting, multiplying, squaring, four
):
    """The table in docs/internals/prime-engine.md."""
    caller = Caller(devices["karatsuba"])
    modulus = caller.set_modulus(0, 2 ** length_of(words) - 1)
    measured = [caller.answer_cycles[-1] - 1]
    measured += [cycles_of(caller, modulus, f) for f in ([(2, 3)], [(3, 3)], [(2, 3)] * 4)]
    assert measured == [setting, multiplying, squaring, four]


def runs_of_ones(rng, bits):
    """Their ends lie near those of limbs and of the primes' terms, to make long carries."""
    ends = [rng.choice([16, 17, 34]) * rng.randrange(18) + rng.choice([0, 0, 1]) for _ in range(4)]
    return sum(rng.choice([-1, 1]) << end for end in ends[: rng.randrange(5)]) % 2**bits


@pytest.mark.parametrize("name", ONE_PASS_KARATSUBAS)
def test_one_pass_products_are_exact(devices, name):
    caller, rng = Caller(devices[name]), random.Random(6)
    modulus, r = caller.set_modulus(5, P256), 2**WORD_BITS

    def montgomery(a, b):
        expected = unreduced(a, b, P256, WORD_BITS)
        caller.request(modulus, a, b, lambda product: results.append(product == expected))

    results = []
    for _ in range(400):
        number = rng.choice([awkward, runs_of_ones])
        a, b, odd = number(rng, 272), number(rng, 271), rng.getrandbits(200) | 1
        montgomery(a, b)
        montgomery(-a * P256 * pow(odd, -1, r) % r, odd)  # q = a
        montgomery(number(rng, 256) * r * pow(odd, -1, P256) % P256, odd)  # the answer is chosen
        caller.fold(a, b >> 16)
        caller.fold(number(rng, 255) * pow(odd, -1, FOLDING_PRIME) % FOLDING_PRIME, odd)
    caller.fold(2**272 - 1, 2**255 - 1)
    caller.drain()
    assert results == [True] * 1200


@pytest.mark.parametrize("name", ONE_PASS_KARATSUBAS)
def test_one_pass_products_mix_with_others_and_starve_none(devices, name):
    caller, rng = Caller(devices[name]), random.Random(7)
    near = [P256, P256 ^ 2, P256 ^ 2**255, P256 + 2**272, P256 << 272 | 1]
    moduli = [caller.set_modulus(n, m) for n, m in enumerate(near)]
    for modulus in rng.choices([None, *moduli], weights=[6, 6, 3, 3, 1, 1], k=1500):
        a, b = (awkward(rng, modulus.length if modulus else 263) for _ in "ab")
        caller.multiply(modulus, a, b) if modulus else caller.fold(a, b)
        for _ in range(rng.choice([0, 0, 0, 1, 5])):
            caller.run()
    caller.drain()
    answers = []
    caller.request(moduli[1], 2, 3, answers.append)
    for _ in range(50):
        caller.fold(2, 3)
    assert answers
    caller.drain()
    caller.multiply(caller.set_modulus(0, P256 - 2), P256 - 3, P256 - 4)
    caller.drain()


def test_a_one_pass_product_takes_ten_cycles_and_one_enters_every_cycle(devices):
    """As docs/internals/prime-engine.md says."""
    caller = Caller(devices["karatsuba"])
    modulus = caller.set_modulus(0, P256)
    assert [cycles_of(caller, modulus, [(2, 3)] * count) for count in (1, 100)] == [10, 109]


def test_two_chains_of_four_words_nearly_fill_the_array(devices):
    """Like the halves of RSA-2048: each repeats four squarings and a multiplication."""
    caller, length = Caller(devices["karatsuba"]), 50
    modulus = caller.set_modulus(0, 2 ** length_of(4) - 1)
    start, ready = caller.cycle, [0, 0]
    for _ in range(2 * length):
        while not ready:
            caller.run()
        done = ready.pop(0)
        caller.request(modulus, 3, 2 if done % 5 == 4 else 3, lambda _, n=done: ready.append(n + 1))
    caller.drain()
    assert (caller.cycle - start) / length < 67


@pytest.mark.parametrize("name", KARATSUBAS)
@pytest.mark.parametrize("square", [False, True], ids=["multiply", "square"])
def test_one_karatsuba_product_enters_every_cycle(devices, name, square):
    caller, rng = Caller(devices[name]), random.Random(2)
    for words, count in ((1, 320), (2, 160), (4, 64), (8, 16)):
        digits = words * WORD_BITS // digit_bits(name)
        triangle = digits * (digits + 1) // 2
        products = 2 * triangle + (triangle if square and name != "karatsuba-dfp" else digits**2)
        modulus = caller.set_modulus(0, random_modulus(rng, length_of(words)))
        factors = [(a, a if square else a + 1) for a in map(rng.getrandbits, [255] * count)]
        ramp = 50
        assert count * products < cycles_of(caller, modulus, factors) < count * products + ramp
