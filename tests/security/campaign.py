# SPDX-License-Identifier: MIT
"""Flips one bit of the simulated device during a job, many times over. See docs/faults.md."""

import enum
import functools
import itertools
import random
import re
from collections import defaultdict
from dataclasses import dataclass

from security.workloads import CONFIG, rsa_workloads, short_workloads, workloads
from spec import layout
from spec.layout import EngineReg, Status
from support.probe import FREE, Probe

SLOT = 0
# All that is known here of the RTL's names. No name inside an engine is among them.
HOLDER = f"u_frontend.u_slots.gen_slot[{SLOT}].u_slot.holder_q"
SLOT_RAM = f"u_frontend.u_slots.gen_slot[{SLOT}].u_slot.u_memory.words"
ENGINE = re.compile(r"gen_\w+\[(\d+)\]\.u_\w+\.")

GLANCE = 64
"""Cycles after which a flip may have been overwritten."""
STRIDE = 512
"""Cycles between two looks at an overdue job."""
ROUND_CYCLES = 10_000
"""Enough for the short jobs that follow each flip."""
PATIENCE = 5
"""A job that is still moving is simulated for this many times its length."""


class Kind(enum.Enum):
    FLIP_FLOP = "Any flip-flop"
    REGISTER = "Any register"
    ENGINE_RAM = "Engine RAM"
    SLOT_RAM = "Slot RAM"
    RESULT = "A copy of the result"


class Verdict(enum.Enum):
    HARMLESS = "Harmless"
    CAUGHT = "Caught"
    WATCHDOG = "Ended by the watchdog"
    WRONG = "Wrong result"
    ACCEPTED = "Bad signature accepted"
    HUNG = "Hung"


@dataclass(frozen=True)
class Flip:
    cycle: int
    name: str
    word: int
    bit: int


@dataclass(frozen=True)
class Trial:
    workload: str
    kind: Kind
    flip: Flip
    verdict: Verdict
    cut_short: bool
    """The engine was still moving when the watchdog's clock was put forward."""
    later: set
    """The verdicts of the jobs that followed."""
    recovered: bool


class Campaign:
    """Trials of one workload."""

    def __init__(self, device, seed, name, workload):
        self.device, self.name, self.workload = device, name, workload
        self.rng = random.Random(seed)
        self.engines = defaultdict(list)
        for element in device.state.values():
            if (match := ENGINE.match(element.name)) and not element.is_rom:
                self.engines[int(match[1])].append(element)
        identity = device.read(layout.ENGINE_BASE + EngineReg.IDENTITY)
        self.followers = short_workloads(seed, layout.ENGINE_IDENTITY_CONTEXTS_FIELD.get(identity))
        self._cut_short = False
        assert self._run_followers() == {Verdict.HARMLESS}
        workload.start(device, SLOT)
        self.start = device.snapshot()
        self._rehearse()

    def _rehearse(self):
        """Runs the job unharmed, and notes who holds it when and which state it uses."""
        device, self.held, self.changing = self.device, defaultdict(list), set()
        self.length = device.wait(SLOT).cycles
        device.restore(self.start)
        assert self._judge(SLOT, self.workload, self.length, self.length) is Verdict.HARMLESS
        self.end = self._engine_state()

        device.restore(self.start)
        for cycle in range(self.length):
            if one_hot := device.state[HOLDER].words()[0]:
                self.held[one_hot.bit_length() - 1].append(cycle)
            if cycle % 499 == 0:
                self.changing |= {n for n, raw in device.snapshot().items() if raw != self.start[n]}
            device.step(1)

    def _advance(self, state, cycles):
        self.device.restore(state)
        self.device.step(cycles)
        return self.device.snapshot()

    def run(self, kinds):
        """One trial for each of `kinds`."""
        plan = [(*self._moment(), kind) for kind in kinds]
        now, before = 0, self.start
        for cycle, engine, kind in sorted(plan, key=lambda entry: entry[0]):
            now, before = cycle, self._advance(before, cycle - now)
            while not self.device.flip(*(target := self._target(kind, engine))):
                pass
            yield self._finish(kind, Flip(cycle, *target), before)

    def chase(self, stride):
        """Every `stride` cycles, one trial for each copy of the result's first bytes."""
        pattern = (next(iter(self.workload.results.values())) % 2**32).to_bytes(4, "little")
        before = self.start
        for cycle in range(stride, self.length, stride):
            before = self._advance(before, stride)
            for element in itertools.chain(*self.engines.values()):
                if (at := before[element.name].find(pattern)) >= 0:
                    word, byte = divmod(at, element.stride)
                    bit = min(8 * byte + self.rng.randrange(8), element.width - 1)
                    self.device.restore(before)
                    if self.device.flip(element.name, word, bit):
                        yield self._finish(
                            Kind.RESULT, Flip(cycle, element.name, word, bit), before
                        )

    def _finish(self, kind, flip, before):
        """Follows a flip that has just been made, for as long as it leaves a trace."""
        verdict, aftermath, self._cut_short = Verdict.HARMLESS, ({Verdict.HARMLESS}, True), False
        self.device.step(GLANCE)
        if (flipped := self.device.snapshot()) != self._advance(before, GLANCE):
            self.device.restore(flipped)
            verdict = self._judge(SLOT, self.workload, self.length - flip.cycle, self.length)
            cut_short = self._cut_short
            if self._engine_state() != self.end:
                aftermath = self._aftermath()
            self._cut_short = cut_short
        return Trial(self.name, kind, flip, verdict, self._cut_short, *aftermath)

    def _moment(self):
        """A quarter fall in an engine's last tenth, where results are checked and stored."""
        engine = self.rng.choice(sorted(self.held))
        cycles = self.held[engine]
        first = len(cycles) * 9 // 10 if self.rng.random() < 0.25 else 0
        return cycles[self.rng.randrange(first, len(cycles))], engine

    def _target(self, kind, engine):
        rng, elements = self.rng, self.engines[engine]
        registers = [element for element in elements if not element.is_ram]
        if kind is Kind.FLIP_FLOP:
            [element] = rng.choices(registers, [each.width * each.depth for each in registers])
            word = rng.randrange(element.depth)
        elif kind is Kind.REGISTER:
            declared = defaultdict(list)
            for each in registers:
                declared[re.sub(r"\[\d+\]", "", each.name)].append(each)
            copies = rng.choice(list(declared.values()))
            element = rng.choice([each for each in copies if each.name in self.changing] or copies)
            word = rng.randrange(element.depth)
        else:
            rams = [each for each in elements if each.is_ram]
            if kind is Kind.SLOT_RAM:
                rams = [self.device.state[SLOT_RAM]]
            live = [(ram, at) for ram in rams for at, value in enumerate(ram.words()) if value]
            element, word = rng.choice(live or [(ram, 0) for ram in rams])
        return element.name, word, rng.randrange(element.width)

    def _ended(self, slot, cycles):
        try:
            return self.device.wait(slot, cycles)
        except TimeoutError:
            return None

    def _engine_state(self):
        return [each.raw() for elements in self.engines.values() for each in elements]

    def _await(self, slot, expected, length):
        """The job's ending, or None, and whether the watchdog had to act.

        The watchdog waits for some 10^8 cycles, so its clock is put forward: once the engines stand
        still, which changes nothing, or else when the patience runs out.
        """
        if ending := self._ended(slot, expected + STRIDE):
            return ending, False
        for _ in range(PATIENCE * length // STRIDE):
            state = self._engine_state()
            if ending := self._ended(slot, STRIDE):
                return ending, False
            if state == self._engine_state():
                break
        else:
            self._cut_short = True
        self.device.expire_watchdog()
        return self._ended(slot, ROUND_CYCLES), True

    def _judge(self, slot, workload, expected, length):
        """Collects a job as a host does, and frees its slot."""
        ending, overdue = self._await(slot, expected, length)
        if ending is None:
            return Verdict.HUNG
        results = workload.read_results(self.device, slot)
        code = self.device.status(slot).code
        self.device.control(slot, FREE)
        if code != Status.OK:
            return Verdict.WATCHDOG if overdue else Verdict.CAUGHT
        if results == workload.results:
            return Verdict.HARMLESS
        return Verdict.ACCEPTED if results == workload.accepts else Verdict.WRONG

    def _run_followers(self):
        for slot, follower in enumerate(self.followers):
            follower.start(self.device, slot)
        return {
            self._judge(slot, follower, ROUND_CYCLES, ROUND_CYCLES)
            for slot, follower in enumerate(self.followers)
        }

    def _aftermath(self):
        """How the next jobs fare, and whether all is well after the watchdog's next tick."""
        later = self._run_followers()
        if later == {Verdict.HARMLESS}:
            return later, True
        self.device.expire_watchdog()
        return later, self._run_followers() == {Verdict.HARMLESS}


RANDOM_KINDS = [Kind.FLIP_FLOP, Kind.REGISTER, Kind.ENGINE_RAM, Kind.SLOT_RAM]
AIMED = "RSA-CRT 128"


def _run_part(name, workload, kinds, chase_stride, seed):
    with Probe(CONFIG) as device:
        campaign = Campaign(device, f"{seed} {name} {chase_stride}", name, workload)
        return [*campaign.run(kinds), *(campaign.chase(chase_stride) if chase_stride else ())]


def run_campaign(whole, seed=1, each=map):
    """The trials of the whole campaign or of a small one. `each` may be a pool's `map`."""
    rounds, aimed, stride = (18, 400, 32) if whole else (3, 75, 256)
    parts = [(*named, RANDOM_KINDS * rounds, 0) for named in workloads(seed).items()]
    short = rsa_workloads(random.Random(seed), 128)[AIMED]
    parts += [(AIMED, short, [Kind.REGISTER] * aimed, chase) for chase in (0, stride)]
    done = each(functools.partial(_run_part, seed=seed), *zip(*parts, strict=True))
    return [trial for part in done for trial in part]
