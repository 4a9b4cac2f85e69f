# SPDX-License-Identifier: MIT
"""A transform of each kind, to be set up once and then used while the device comes and goes.

Each function returns its set-up steps followed by one request. `error` is None if the device
should answer that, and otherwise what an algorithm without generic code must return.
"""

import functools
import random

from kernel_crypto import curve_cases, power_cases
from kernel_crypto.curve_cases import coordinates, is_binary
from kernel_crypto.steps import DEVICE, SOFTWARE, Steps
from model.reference import named_curve, rsa_key
from openssl_engine.der import padded, rsa_private_key


def expected(error, binary=False, **output):
    if error and binary:
        # The count of fallbacks may include those of other transforms.
        return {"value": -error, "fallbacks": None}
    return {"value": 0, "place": SOFTWARE if error else DEVICE, **output}


def rsa(error):
    key = rsa_key(random.Random("live"), 256, 256)
    result = padded(pow(5, key.d, key.n), key.n)
    steps = Steps().open("akcipher", "rsa")
    steps.call("live", "private", rsa_private_key(key), value=0)
    steps.call("live", "decrypt", b"\5", len(result), **expected(error, output=result))
    return steps


def dh(error):
    p = power_cases.odd_number(random.Random("live"), 1536)
    result = padded(pow(0xFF, 0xE7, p), p)
    steps = Steps().open("kpp", "dh")
    steps.call("live", "secret", power_cases.dh_secret(b"\xe7", padded(p, p), b"\xff"), value=0)
    steps.call("live", "generate", b"", len(result), **expected(error, output=result))
    return steps


def ecdh(curve, error):
    public = coordinates(curve, *curve.mul(7, curve.g))
    outcome = expected(error, is_binary(curve), output=public)
    steps = curve_cases.open_ecdh(curve)
    steps.call("live", "secret", curve_cases.ecdh_secret(padded(7, curve.n)), value=0)
    steps.call("live", "generate", b"", len(public), **outcome)
    return steps


def ecdsa(curve, encoding, error):
    signature = curve_cases.encode(encoding, curve, *curve.sign(7, 11, 13))
    steps = curve_cases.open_ecdsa(curve, encoding)
    steps.call("live", "public", b"\4" + coordinates(curve, *curve.mul(7, curve.g)), value=0)
    steps.verify("live", signature, b"\x0d", **expected(error, is_binary(curve)))
    return steps


def kinds(kernel):
    """There are at most six, since each takes one of the shell's descriptors 4 to 9."""
    found = {"rsa": rsa, "dh": dh}
    encoding = "raw" if kernel.sig else "akcipher"
    for curve in map(named_curve, ("P-192", "K-163")):
        found[f"ecdh-{curve.name}"] = functools.partial(ecdh, curve)
        if is_binary(curve) or kernel.ecdsa:
            found[f"ecdsa-{curve.name}"] = functools.partial(ecdsa, curve, encoding)
    return found
