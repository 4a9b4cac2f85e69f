# SPDX-License-Identifier: MIT
"""The engines that the tests run, a few Verilator models in all."""

import functools
from dataclasses import replace
from pathlib import Path
from unittest import mock

import configs
from model.reference import named_curve, openssl_binary_curves
from report.papers.bench import build
from report.papers.binary import configured_engine
from report.papers.binary_engine import engine
from spec.layout import Multiplier
from support.marks import slow_unless
from support.paths import BUILD

PROBE = Path(__file__).with_name("probed_engine.sv")

TINY_FIELD = (5, 2, 0)
TINY_POLYNOMIAL = 0b100101


def _probed(*arguments):
    plain = engine(*arguments)
    inputs, outputs = (
        {**plain.inputs, "probe_i": 1, "fault_i": 1, "strike_i": 1, "target_i": 5},
        {**plain.outputs, "state_o": 6144, "ladder_bits_o": 128, "ladder_value_o": 64},
    )
    return replace(plain, name=PROBE.stem, inputs=inputs, outputs=outputs)


# Fields at the edges of a word, and polynomials whose reduction takes many rounds.
WORD_EDGE_ENGINES = {
    "hpecc-31": _probed(Multiplier.HPECC, (31, 28, 0), 7),
    "llecc-32": _probed(Multiplier.LLECC, (32, 7, 3, 2, 0), 32),
    "lfsr-33": _probed(Multiplier.LFSR, (33, 20, 0), 11),
}
TINY_ENGINES = {
    "hpecc-5": engine(Multiplier.HPECC, TINY_FIELD, 2),
    "llecc-5": engine(Multiplier.LLECC, TINY_FIELD, 4),
    "lfsr-5": engine(Multiplier.LFSR, TINY_FIELD, 3),
}

# Those that are named after their binary engines.
CONFIGURATION_NAMES = [n for n in configs.names() if n.startswith(("hpecc-", "llecc-", "lfsr-"))]
CONFIGURATIONS = [slow_unless(name == "hpecc-163", name) for name in CONFIGURATION_NAMES]


@functools.cache
def _small_devices():
    modules = TINY_ENGINES | WORD_EDGE_ENGINES
    with mock.patch("configs.rtl_sources", return_value=[*configs.rtl_sources(), PROBE]):
        devices = build(list(modules.values()), BUILD / "binary" / "small")
    return dict(zip(modules, devices, strict=True))


@functools.cache
def _configured_device(name):
    [device] = build([configured_engine(name)], BUILD / "binary" / name)
    return device


def device_of(name):
    """One of the engines above or that of a configuration, just reset."""
    small = name in TINY_ENGINES or name in WORD_EDGE_ENGINES
    device = _small_devices()[name] if small else _configured_device(name)
    device.reset()
    return device


def state_of(device):
    """Every register of a probed engine."""
    device.set(probe_i=1)
    device.settle()
    state = device.get("state_o")
    device.set(probe_i=0)
    device.settle()
    return state


def polynomial_of(device):
    parameters = device.module.parameters
    return sum({1, *(1 << parameters[name] for name in ("M", "K3", "K2", "K1"))})


def curves_of(device):
    """OpenSSL's curves over the engine's field."""
    m = device.module.parameters["M"]
    curves = [named_curve(name) for name in openssl_binary_curves() if str(m) in name]
    return [curve for curve in curves if curve.p == polynomial_of(device)]
