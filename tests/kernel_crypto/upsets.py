# SPDX-License-Identifier: MIT
"""A fault strikes one job of a request, or all of them, and the caller gets the right answer."""

import dataclasses
import random

from kernel_crypto import live
from kernel_crypto.steps import SOFTWARE, Steps
from model.reference import rsa_key
from openssl_engine.der import padded, sequence


def rsa_public():
    key = rsa_key(random.Random("upsets"), 256, 256)
    steps = Steps().open("akcipher", "rsa")
    steps.call("upset", "public", sequence(key.n, key.e), value=0)
    steps.good("upset", "encrypt", b"\5", padded(pow(5, key.e, key.n), key.n))
    return steps


def expecting(steps, **outcome):
    return Steps([*steps[:-1], dataclasses.replace(steps[-1], **outcome)])


def cases(kernel):
    """By name: the command that makes the fault, and steps whose last one meets it."""
    found = {
        "rsa-public fail-check": ("fault_once fail-check", expecting(rsa_public(), jobs=2)),
    }
    for kind, make in live.kinds(kernel).items():
        twice = expecting(make(None), jobs=2)
        found[f"{kind} fail-check"] = ("fault_once fail-check", twice)
        if kind.startswith("ecdsa"):
            found[f"{kind} corrupt"] = ("fault_once corrupt", expecting(twice, jobs=3))
        if kind.startswith("ecdsa-P"):
            found[f"{kind} always"] = ("board-fault corrupt", expecting(twice, place=SOFTWARE))
    return found


def add_sections(guest, kernel):
    for number, (name, (fault, steps)) in enumerate(cases(kernel).items()):
        guest.write_steps(f"upset-{number}", Steps(steps[:-1]))
        guest.write_steps(f"upset-{number}-last", Steps(steps[-1:]))
        commands = f"feed upset-{number}; {fault}; feed upset-{number}-last; board-fault none"
        guest.section(f"upset: {name}", f'{{ {commands}; }} 3<>"$COMPARE"')
