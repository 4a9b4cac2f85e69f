# SPDX-License-Identifier: MIT
"""The jobs that the fault campaign and the search for secrets run, on the whole device."""

import random
from dataclasses import dataclass, replace

from model import reference
from model.prime_engine import Job
from spec.layout import Block, Curve, Opcode
from support import jobs

CONFIG = "pynq-z2"
HELD_CURVE, EXPLICIT_CURVE, BINARY_CURVE = "P-256", "brainpoolP160r1", "B-163"
_ON_BINARY_CURVES = {
    Opcode.POINT_MUL: Opcode.BINARY_POINT_MUL,
    Opcode.POINT_CHECK: Opcode.BINARY_POINT_CHECK,
    Opcode.ECDSA_SIGN: Opcode.BINARY_ECDSA_SIGN,
    Opcode.ECDSA_VERIFY: Opcode.BINARY_ECDSA_VERIFY,
}


@dataclass(frozen=True)
class Workload:
    job: Job
    results: dict
    """What Python integers give, by block."""
    accepts: dict | None = None
    """In a verification, the results for which the host would accept the signature."""
    curve: Curve = Curve.EXPLICIT

    def start(self, device, slot):
        device.start(slot, self.job, curve=self.curve)

    def on_held_curve(self, curve):
        operands = {b: value for b, value in self.job.operands.items() if b > Block.BASE_Y}
        return replace(self, job=replace(self.job, operands=operands), curve=curve)

    def read_results(self, device, slot):
        """As much as a host would read."""
        bits = max(self.job.sizes[0], self.job.sizes[1])
        return {block: device.result(slot, block, bits) for block in self.results}


def on_binary_curve(job):
    """The same job for a binary engine, whose first size is a degree."""
    sizes = [job.sizes[0] - 1, *job.sizes[1:]]
    return replace(job, opcode=_ON_BINARY_CURVES[job.opcode], sizes=sizes)


def _workload(case, accepts=None, binary=False):
    return Workload(on_binary_curve(case.job) if binary else case.job, case.results, accepts)


def rsa_workloads(rng, bits=1024):
    key = reference.rsa_key(rng, bits // 2, bits // 2)
    message, other = rng.randrange(key.n), rng.randrange(key.n)
    verification = jobs.power(pow(message, key.d, key.n), key.e, key.n, 17, public=True)
    short_key = reference.rsa_key(rng, bits // 4, bits // 4)
    return {
        f"RSA-CRT {bits}": _workload(jobs.rsa(key, message)),
        f"RSA {bits // 2} without CRT": _workload(
            jobs.rsa(short_key, message % short_key.n, crt=False)
        ),
        f"Verify RSA {bits}, good": _workload(verification, {Block.RESULT: message}),
        f"Verify RSA {bits}, bad": _workload(verification, {Block.RESULT: other}),
    }


def curve_workloads(rng, name):
    curve = reference.named_curve(name)
    binary = isinstance(curve, reference.BinaryCurve)
    d, k, z, other_z, peer = (rng.randrange(1, curve.n) for _ in range(5))
    r, s = curve.sign(d, k, z)

    def verification(digest):
        case = jobs.verify(curve, curve.mul(d, curve.g), digest, r, s)
        return _workload(case, {Block.RESULT_X: r}, binary)

    return {
        f"ECDH {name}": _workload(jobs.point_mul(curve, d, curve.mul(peer, curve.g)), None, binary),
        f"Sign {name}": _workload(jobs.sign(curve, d, k, z), None, binary),
        f"Verify {name}, good": verification(z),
        f"Verify {name}, bad": verification(other_z),
    }


def workloads(seed):
    rng = random.Random(seed)
    held = curve_workloads(rng, HELD_CURVE)
    return {
        **rsa_workloads(rng),
        **{name: workload.on_held_curve(Curve.P_256) for name, workload in held.items()},
        **curve_workloads(rng, EXPLICIT_CURVE),
        **curve_workloads(rng, BINARY_CURVE),
    }


def short_workloads(seed, count):
    """Quick jobs: `count` for the prime engine, to fill its contexts, and a binary one."""
    rng = random.Random(seed)
    moduli = [rng.getrandbits(300) | 1 << 299 | 1 for _ in range(count)]
    powers = [jobs.power(rng.randrange(m), rng.getrandbits(6), m, 6) for m in moduli]
    curve = reference.named_curve(BINARY_CURVE)
    multiple = jobs.point_mul(curve, rng.randrange(1, curve.n), curve.g)
    return [*map(_workload, powers), _workload(multiple, binary=True)]
