# SPDX-License-Identifier: MIT
"""The command line."""

import argparse
import math
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from board.devicetree import MAX_DEVICES
from board.host import ROOT
from board.targets import ARCHES, DEFAULT_SERIES, SERIES

# The statuses that are the board's own, as timeout(1) has them.
TIMED_OUT = 124
FAILED = 125

FAULTS = (
    *("corrupt", "lose-interrupts", "stall", "dead-bus"),
    *("new-version", "overrun", "stick", "none"),
)
COMMAND_TIMEOUT = 600


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        self.exit(FAILED, f"board: {message}\n")


def integer(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not an integer from {low} to {high}")
        return int(text)

    return convert


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number of seconds")
    return float(text)


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def module_folder(text: str) -> Path:
    if not any((existing(text) / name).is_file() for name in ("Kbuild", "Makefile")):
        raise argparse.ArgumentTypeError(f"{text} is not a folder with a Kbuild file")
    return Path(text).resolve()


def package(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9+.-]+", text):
        raise argparse.ArgumentTypeError(f"{text} is not a package's name")
    return text


def fault(text: str) -> list[str]:
    names = "|".join(FAULTS)
    if not re.fullmatch(rf"(-[ad] ?\d+ )*({names})( ({names}))*", " ".join(text.split())):
        raise argparse.ArgumentTypeError(
            f"expected [-d DEVICE] [-a JOBS] and some of {', '.join(FAULTS)}; got '{text}'"
        )
    return text.split()


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    configs = sorted(path.stem for path in ROOT.glob("hw/configs/*.toml"))
    parser = Parser(
        prog="board",
        usage="%(prog)s [OPTION...] [-- COMMAND [ARGUMENT...]]",
        description="Boot Linux in QEMU with the simulated device, and run a command or a shell.",
        epilog=f"The exit status is the command's, {TIMED_OUT} after a timeout, "
        f"or {FAILED} if the board or its kernel failed.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    add("--arch", choices=ARCHES, default="arm64", help="default: arm64")
    add("--kernel", choices=SERIES, help="default: 6.12, and 6.1 on armhf")
    add("--config", choices=configs, default="pynq-z2", help="default: pynq-z2")
    add("--simulator", type=existing, metavar="FILE", help="a simulator in place of --config")
    add("--devices", type=integer(1, MAX_DEVICES), default=1, metavar="N", help="default: 1")
    add("--clock", type=integer(10**4, 10**9), default=10**7, metavar="HZ", help="default: 10 MHz")
    add("--no-interrupt", action="store_true", help="leave the interrupt out of the device tree")
    add("--no-load", action="store_true", help="leave loading the driver to the command")
    add("--no-self-tests", action="store_true", help="skip the kernel's tests of each algorithm")
    add("--count-instructions", action="store_true", help="keep time by an instruction counter")
    add("--fault", type=fault, help="arguments for a board-fault before the driver is loaded")
    for name, kind, metavar, text in (
        ("--file", existing, "PATH", "copy a file or folder to /root"),
        ("--program", existing, "FILE.c", "build a program with libfpgaecc, for the guest's PATH"),
        ("--module", module_folder, "FOLDER", "build a kernel module, for modprobe"),
        ("--package", package, "NAME", "add a package of Debian 12, and those that it needs"),
        ("--tree", existing, "FILE", "add source or a .dtbo to the device tree, or use this .dtb"),
        ("--append", str, "PARAMETER", "add to the kernel's command line"),
    ):
        add(name, type=kind, metavar=metavar, action="append", default=[], help=text)
    add("--timeout", type=seconds, metavar="S", help=f"default for a command: {COMMAND_TIMEOUT}")
    add("--log", type=Path, metavar="FILE", help="keep the kernel's log")
    add("--allow-warnings", action="store_true", help="do not fail on a kernel WARN")
    add("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)

    options = parser.parse_args(arguments)
    if options.command[:1] == ["--"]:
        del options.command[0]
    if options.command and not options.timeout:
        options.timeout = COMMAND_TIMEOUT
    if options.no_self_tests:
        options.append.append("cryptomgr.notests=1")
    if options.count_instructions:
        # While it counts, QEMU lets one processor spin for ever on a lock that the other holds.
        options.append.append("maxcpus=1")
    arch = ARCHES[options.arch].name
    options.kernel = options.kernel or DEFAULT_SERIES[arch]
    if arch not in SERIES[options.kernel].arches:
        offered = ", ".join(name for name in SERIES if arch in SERIES[name].arches)
        parser.error(f"there is no Linux {options.kernel} for {options.arch}, only {offered}")
    return options
