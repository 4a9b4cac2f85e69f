# SPDX-License-Identifier: MIT
"""The module parameter `masked`: sections for a boot whose simulator records its jobs."""

import dataclasses
from errno import EIO, ENODEV

from kernel_crypto import curve_cases, live, power_cases
from kernel_crypto.curve_cases import coordinates
from kernel_crypto.steps import Steps
from model.reference import named_curve, x25519
from openssl_engine.der import padded
from spec.layout import Opcode
from support import recording

PARAMETER = "/sys/module/fpgaecc/parameters/masked"
WARNING = "since software cannot mask"


def ecdh(name):
    curve = named_curve(name)
    peer = curve.mul(3, curve.g)
    steps = live.ecdh(curve, None)
    shared = padded(curve.mul(7 * curve.h, peer)[0], curve.p)
    steps.good("masked", "agree", coordinates(curve, *peer), shared)
    return steps


def curve25519():
    key, base = curve_cases.X25519_KEY, (9).to_bytes(32, "little")
    steps = Steps().open("kpp", "curve25519")
    steps.call("masked", "secret", key, value=0)
    steps.good("masked", "generate", b"", x25519(key, base))
    return steps


def rsa():
    """A private operation, and a public one, which has nothing to mask."""
    steps = live.rsa(None)
    steps.call("masked", "encrypt", b"\5", 64, value=0, place="device")
    return steps


def requests(kernel):
    """Steps, and the opcode of each masked job that they cause."""
    found = {
        "rsa": (rsa(), [Opcode.RSA_CRT]),
        "dh": (live.dh(None), [Opcode.MOD_EXP]),
        "P-192": (ecdh("P-192"), [Opcode.POINT_MUL] * 2),
        "K-163": (ecdh("K-163"), [Opcode.BINARY_POINT_MUL] * 2),
    }
    return found | ({"curve25519": (curve25519(), [Opcode.X25519])} if kernel.curve25519 else {})


def failing(error):
    """Each kind of private key, whose request must fail and not go to software."""
    found = Steps()
    for *setup, request in (live.rsa(None), live.dh(None), live.ecdh(named_curve("P-192"), None)):
        failure = {"verdicts": ("differs",), "value": -error, "output": None, "place": None}
        found += [*setup, dataclasses.replace(request, **failure)]
    return found


def too_large():
    steps, p = Steps().open("kpp", "dh"), b"\xff" * 1032
    steps.call("too large", "secret", power_cases.dh_secret(b"\3", p, b"\2"), value=0)
    steps.call("too large", "generate", b"", len(p), may_differ=True, value=-ENODEV)
    return steps


# What makes the hardware unable to take a key, what mends that, and the requests.
OBSTACLES = {
    "no device": ("unbind", "bind", failing(ENODEV)),
    "too large": ("", "", too_large()),
    "failed checks": ("board-fault fail-check", "board-fault none", failing(EIO)),
}


def add_sections(guest, kernel):
    """The algorithms must have been used: loading a module costs jobs, to check its signature."""
    for name, (steps, _) in requests(kernel).items():
        guest.write_steps(f"masked-{name}", steps)
    for setting in "NY":
        guest.section(f"set masked={setting}", f"cat {PARAMETER}; echo {setting} >{PARAMETER}")
        for name in requests(kernel):
            guest.section(f"masked={setting} {name}", f"timed compare masked-{name}")
    for number, (name, (before, after, steps)) in enumerate(OBSTACLES.items()):
        guest.write_steps(f"obstacle-{number}", steps)
        guest.section(f"masked, {name}", f"{before}\ncompare obstacle-{number}\n{after}")
    guest.section("unmask", f"echo N >{PARAMETER}")


def check_jobs(kernel, sections):
    assert sections["set masked=N"] == "N\n"
    for name, (steps, _) in requests(kernel).items():
        cycles = []
        for setting in "NY":
            replies, _, busy = sections[f"masked={setting} {name}"].rstrip().rpartition("\n")
            steps.check(replies + "\n")
            cycles.append(int(busy))
        assert cycles[0] < cycles[1], name

    # Nothing else in the whole boot is masked.
    jobs = [job for job in recording.parse(sections["record"]) if job.masked]
    failed = [Opcode.RSA_CRT] * 2 + [Opcode.MOD_EXP] * 2 + [Opcode.POINT_MUL] * 2
    expected = [opcode for _, each in requests(kernel).values() for opcode in each]
    assert [job.opcode for job in jobs] == expected + failed
    recording.assert_fresh(jobs)


def check_refusals(sections):
    for name, (*_, steps) in OBSTACLES.items():
        steps.check(sections[f"masked, {name}"])
    warned = {name for name, text in sections.items() if WARNING in text}
    assert warned == {f"log of masked, {name}" for name in OBSTACLES}
