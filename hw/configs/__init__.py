# SPDX-License-Identifier: MIT
"""What a bitstream is made from: a configuration, one <name>.toml in this folder, and the RTL."""

import os
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from gen import curve_rom
from microcode import emit, routines
from microcode.isa import WORD_BITS
from microcode.routines.limits import MODULUS_BITS, SHORT_MODULUS_BITS
from spec import curves
from spec.layout import ENGINE_COUNT, SLOT_COUNT, Curve, Multiplier, Opcode, Step

TOP = "fpgaecc_top"
# The configuration whose ROMs a module gets when it is built alone.
DEFAULT = "pynq-z2"

_FOLDER = Path(__file__).resolve().parent
_RTL = _FOLDER.parent / "rtl"

_T = TypeVar("_T")

_NAME_BYTES = 16  # the register map's NAME
_MAX_CONTEXTS = 8  # the prime engine's MaxContexts
_MAX_SIZE = 4096
_MAX_DEGREE = 571

_PRIME_MULTIPLIERS = {
    "karatsuba": Multiplier.KARATSUBA,
    "karatsuba-dfp": Multiplier.KARATSUBA_DFP,
    "cios": Multiplier.CIOS,
    "csa": Multiplier.CSA,
}
_BINARY_KINDS = {"hpecc": Multiplier.HPECC, "llecc": Multiplier.LLECC, "lfsr": Multiplier.LFSR}
_POLYNOMIAL_MULTIPLIERS = ("csa",)  # fpgaecc_top refuses POLY_MUL on any other


class ConfigError(ValueError):
    """A configuration is missing or malformed."""


@dataclass(frozen=True)
class Binary:
    """The binary engines, which are all alike: the table [binary]."""

    kind: str
    engines: int
    polynomial: tuple[int, ...]
    """The exponents of a trinomial or a pentanomial, in falling order."""
    width: int
    """The multiplier's segment width, or for "lfsr" its digit."""

    def parameters(self) -> dict[str, int]:
        m, k3, k2, k1 = (*self.polynomial, 0)[:4]
        return {
            "BinaryEngines": self.engines,
            "BinaryKind": _BINARY_KINDS[self.kind].value,
            "BinaryWidth": self.width,
            "FieldM": m,
            "FieldK3": k3,
            "FieldK2": k2,
            "FieldK1": k1,
        }


@dataclass(frozen=True)
class Config:
    name: str
    prime_engines: int
    contexts: int
    """Jobs that each prime engine interleaves."""
    slots: int
    operations: tuple[Opcode, ...]
    """What a host can ask of the prime engines."""
    curves: tuple[Curve, ...]
    """Those that are built in."""
    modulus_bits: int = MODULUS_BITS
    multiplier: str = "karatsuba"
    multiplier_size: int = 0
    """The words of "cios", the slices of "csa" or the bits of "karatsuba"; 0 for the default."""
    one_pass_reduction: bool = True
    """Whether products modulo P-256's prime and 2^255 - 19 take one pass instead of three."""
    uram: bool = False
    """Whether the Karatsuba multiplier's RAMs are UltraRAM."""
    uram_slots: bool = False
    binary: Binary | None = None
    mlkem_engines: int = 0

    def prime_opcodes(self) -> tuple[Opcode | Step, ...]:
        """What the microcode ROM has: the operations, and the steps that binary engines need."""
        steps = [code for code in routines.OPERATIONS if isinstance(code, Step)]
        return (*self.operations, *(steps if self.binary else []))

    def with_prime_engines(self, text: str) -> "Config":
        """Raises ConfigError unless the text is a number of them that fits."""
        most = ENGINE_COUNT - (self.binary.engines if self.binary else 0) - self.mlkem_engines
        if text not in map(str, range(1, most + 1)):
            raise ConfigError(f"ENGINES must be an integer from 1 to {most}, not '{text}'")
        return replace(self, prime_engines=int(text))

    def parameters(self) -> dict[str, str]:
        """The parameters of TOP, as Verilog literals."""
        numbers = {
            "PrimeEngines": self.prime_engines,
            "Contexts": self.contexts,
            "Multiplier": _PRIME_MULTIPLIERS[self.multiplier].value,
            "MultiplierSize": self.multiplier_size,
            **({"UltraRam": 1} if self.uram else {}),
            **({"UltraSlots": 1} if self.uram_slots else {}),
            **(self.binary.parameters() if self.binary else {}),
            **({"MlkemEngines": self.mlkem_engines} if self.mlkem_engines else {}),
            "Slots": self.slots,
        }
        # The value of the string literal, in a form that needs no quoting for any tool.
        name = f"{8 * _NAME_BYTES}'h{self.name.encode().hex()}"
        return {key: str(value) for key, value in numbers.items()} | {"Name": name}


class _Table:
    """A TOML table, whose keys are checked as they are taken."""

    def __init__(self, values: dict[str, object], place: str) -> None:
        self._values = dict(values)
        self._place = place

    def integer(self, key: str, least: int, most: int, default: int | None = None) -> int:
        value = self._values.pop(key, default)
        if type(value) is not int or not least <= value <= most:
            raise self._error(f"{key} must be an integer from {least} to {most}")
        return value

    def option(self, key: str, *, default: bool, possible: bool = True, needs: str = "") -> bool:
        """Where it is not `possible`, it is off, and turning it on is an error."""
        value = self._values.pop(key, default and possible)
        if not isinstance(value, bool):
            raise self._error(f"{key} must be true or false")
        if value and not possible:
            raise self._error(f"{key} needs {needs}")
        return value

    def choice(self, key: str, choices: Collection[_T], default: _T | None = None) -> _T:
        value = self._values.pop(key, default)
        for choice in choices:
            if choice == value:
                return choice
        raise self._error(f"{key} must be one of: {', '.join(map(str, choices))}")

    def subset(self, key: str, choices: Collection[str], least: int) -> list[str]:
        """In the order of the choices, and all of them by default."""
        value = self._values.pop(key, list(choices))
        chosen = [choice for choice in choices if isinstance(value, list) and choice in value]
        if not (isinstance(value, list) and least <= len(chosen) == len(value)):
            raise self._error(f"{key} must list some of these, each once: {', '.join(choices)}")
        return chosen

    def polynomial(self, key: str) -> tuple[int, ...]:
        value = self._values.pop(key, None)
        if not (
            isinstance(value, list)
            and len(value) in (3, 5)
            and all(type(exponent) is int for exponent in value)
            and all(high > low for high, low in pairwise(value))
            and value[0] <= _MAX_DEGREE
            and value[-1] == 0
        ):
            raise self._error(f"{key} must be 3 or 5 falling exponents, from {_MAX_DEGREE} to 0")
        return tuple(value)

    def table(self, key: str) -> "_Table | None":
        value = self._values.pop(key, None)
        if value is None:
            return None
        if not isinstance(value, dict):
            raise self._error(f"{key} must be a table")
        return _Table(value, f"{self._place} [{key}]")

    def require_all_taken(self) -> None:
        if self._values:
            raise self._error(f"unknown key {', '.join(sorted(self._values))}")

    def _error(self, message: str) -> ConfigError:
        return ConfigError(f"{self._place}: {message}")


def _read(path: Path) -> dict[str, object]:
    """Read TOML, but also take a byte-order mark, either letter case and leading zeros."""
    try:
        content = path.read_bytes()
        if b"\0" in content:
            raise ValueError("it is UTF-16 or binary; save it as UTF-8")
        # A comment may be in any encoding, and anywhere else the replacement is an error.
        text = content.decode("utf-8-sig", errors="replace").lower()
        return tomllib.loads(re.sub(r"(?<![\w.])0+(?=\d)", "", re.sub("\r\n?", "\n", text)))
    except (OSError, ValueError, RecursionError) as error:
        raise ConfigError(f"{path}: {error}") from error


def names(folder: Path = _FOLDER) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.toml"))


def load(name: str, folder: Path = _FOLDER) -> Config:
    """Read and check a configuration. Raises ConfigError."""
    if name not in names(folder):
        raise ConfigError(f"no configuration {name!r}; there are: {', '.join(names(folder))}")
    path = folder / f"{name}.toml"
    if not re.fullmatch(f"[a-z0-9-]{{1,{_NAME_BYTES}}}", name):
        raise ConfigError(f"{path}: a name is up to {_NAME_BYTES} of a-z, 0-9 and '-'")
    table = _Table(_read(path), str(path))
    prime_engines = table.integer("prime_engines", 1, ENGINE_COUNT)
    mlkem_engines = table.integer("mlkem_engines", 0, ENGINE_COUNT - prime_engines, 0)
    binary = table.table("binary")
    multiplier = table.choice("multiplier", _PRIME_MULTIPLIERS, "karatsuba")
    size = table.integer("multiplier_size", 0, _MAX_SIZE, 0)
    karatsuba = multiplier.startswith("karatsuba")
    config = Config(
        name=name,
        prime_engines=prime_engines,
        contexts=table.integer("contexts", 1, _MAX_CONTEXTS),
        slots=table.integer("slots", 1, SLOT_COUNT),
        operations=_operations(table, multiplier),
        curves=_curves(table),
        modulus_bits=table.choice("modulus_bits", (SHORT_MODULUS_BITS, MODULUS_BITS), MODULUS_BITS),
        multiplier=multiplier,
        multiplier_size=size,
        one_pass_reduction=table.option(
            "one_pass_reduction",
            default=True,
            possible=karatsuba and size in (0, WORD_BITS),
            needs=f"a Karatsuba multiplier of {WORD_BITS} bits",
        ),
        uram=table.option(
            "uram", default=False, possible=karatsuba, needs="a Karatsuba multiplier"
        ),
        uram_slots=table.option("uram_slots", default=False),
        binary=_binary(binary, ENGINE_COUNT - prime_engines - mlkem_engines) if binary else None,
        mlkem_engines=mlkem_engines,
    )
    table.require_all_taken()
    return config


def _operations(table: _Table, multiplier: str) -> tuple[Opcode, ...]:
    possible = {code.name.lower(): code for code in routines.OPERATIONS if isinstance(code, Opcode)}
    if multiplier not in _POLYNOMIAL_MULTIPLIERS:
        del possible[Opcode.POLY_MUL.name.lower()]
    return tuple(possible[name] for name in table.subset("operations", possible, least=1))


def _curves(table: _Table) -> tuple[Curve, ...]:
    possible = {curve.name.lower(): Curve(curve.id) for curve in curves.held()}
    return tuple(possible[name] for name in table.subset("curves", possible, least=0))


def _binary(table: _Table, most_engines: int) -> Binary:
    polynomial = table.polynomial("polynomial")
    binary = Binary(
        kind=table.choice("kind", _BINARY_KINDS),
        engines=table.integer("engines", 1, most_engines),
        polynomial=polynomial,
        width=table.integer("width", 1, polynomial[0]),
    )
    table.require_all_taken()
    return binary


def rtl_sources() -> list[Path]:
    """Every file of hw/rtl, in an order in which each package precedes its users."""
    sources = sorted(_RTL.rglob("*.sv"))
    packages = {path.stem: path for path in sources if path.stem.endswith("_pkg")}

    def used_by(package: Path) -> list[Path]:
        code = re.sub(r"//.*", "", package.read_text(encoding="utf-8"))
        used = set(re.findall(r"(\w+)::", code)) - {package.stem}
        return [path for name, path in packages.items() if name in used]

    order = TopologicalSorter({path: used_by(path) for path in packages.values()})
    return [*order.static_order(), *(path for path in sources if path.stem not in packages)]


def design_sources(config: Config, folder: Path) -> list[Path]:
    """Writes a configuration's ROMs in `folder`. Returns them and the RTL, packages first."""
    held = curve_rom.render([curve for curve in curves.held() if curve.id in config.curves])
    roms = emit.rom_files(
        config.prime_opcodes(), config.one_pass_reduction, config.modulus_bits, config.curves
    )
    files = {**roms, "fpgaecc_curve_rom.sv": held}
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path = folder / name
        if not path.is_file() or path.read_text(encoding="utf-8") != text:
            # Another process may be reading it, or writing the same.
            draft = folder / f"{name}.{os.getpid()}"
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
    sources = [*rtl_sources(), *(folder / name for name in files)]
    return sorted(sources, key=lambda path: not path.stem.endswith("_pkg"))


def verilator_arguments(config: Config, folder: Path) -> list[str]:
    """Top, parameters and sources of a configuration's design, with its ROMs in `folder`."""
    parameters = [f"-G{key}={value}" for key, value in config.parameters().items()]
    return ["--top-module", TOP, *parameters, *map(str, design_sources(config, folder))]
