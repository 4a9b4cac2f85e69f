# SPDX-License-Identifier: MIT
"""Runs this folder's programs under Valgrind's memcheck, with the device outside its view."""

import enum
import os
import re
import socket
import struct
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from lib.rig import TIMEOUT, SimBus
from spec import layout
from support.paths import BUILD, ROOT

HERE = Path(__file__).parent
PRODUCT = [ROOT / folder for folder in ("core", "lib", "openssl-engine", "driver")]
A_REGISTER = -1  # Among an answer's blocks: a size or a command was secret.
MESSAGE = struct.Struct("3I")
Message = enum.IntEnum("Message", "READ WRITE WRITE_SECRET RUN NEXT_REQUEST", start=0)


@dataclass(frozen=True)
class Finding:
    """A branch, address or system call that depends on a secret."""

    kind: str
    function: str  # The innermost one of the product, or else of the program.
    line: str  # Its line of source.
    direct: bool  # In that very function, and not in a library that it called.
    in_product: bool


@dataclass(frozen=True)
class Answer:
    values: list[bytes]
    secret: list[bool]  # Whether Valgrind followed a secret into each.
    secret_blocks: set[int]  # The operand blocks into which it followed one.

    @property
    def numbers(self) -> list[int]:
        return [int.from_bytes(value) for value in self.values]


def build(folder: Path, name: str, *arguments: object) -> Path:
    """Compile a program, and beside it the simulator `bridge`, to which it is linked."""
    compiler = ["cc", "-std=c11", "-O2", "-g", "-Wall", "-Wextra", "-Werror"]
    compiler += [f"-I{ROOT / include}" for include in (".", "lib/include", "hw/sim")]
    bridge, program = folder / "libfpgaecc-sim-bridge.so", folder / name
    sources = [HERE / "secrecy.c", ROOT / "core/bus.c"]
    subprocess.run([*compiler, "-shared", "-fPIC", *sources, "-o", bridge], check=True)
    command = [*compiler, HERE / f"{name}.c", "-o", program, *arguments, bridge]
    subprocess.run([*command, f"-L{BUILD / 'lib'}"], check=True)
    return program


def _serve(connection: socket.socket, config: str) -> list[set[int]]:
    """Be the device until the program ends. Returns each request's secret blocks."""
    blocks: list[set[int]] = []
    with SimBus(config) as bus, connection.makefile("rb") as stream:
        while message := stream.read(MESSAGE.size):
            kind, offset, word = MESSAGE.unpack(message)
            if kind == Message.NEXT_REQUEST:
                blocks.append(set())
            elif kind == Message.READ:
                connection.sendall(struct.pack("I", bus.peek(offset)))
            elif kind == Message.RUN:
                bus.bus.wait(None, word)
                connection.sendall(struct.pack("I", word))
            else:
                bus.poke(offset, word)
            if kind == Message.WRITE_SECRET:
                block = (offset - layout.DATA_BASE) % layout.DATA_STRIDE // layout.BLOCK_BYTES
                blocks[-1].add(block if offset >= layout.DATA_BASE else A_REGISTER)
    return blocks


def _findings(report: Path) -> Iterator[Finding]:
    for error in ElementTree.parse(report).iter("error"):
        frames = list(error.find("stack"))
        paths = [Path(f.findtext("dir", "/"), f.findtext("file", "")).resolve() for f in frames]
        product = [any(map(path.is_relative_to, PRODUCT)) for path in paths]
        ours = product if any(product) else [path.is_relative_to(HERE) for path in paths]
        if True not in ours:
            yield Finding(error.findtext("kind"), "", "", False, False)
            continue
        depth = ours.index(True)
        line = paths[depth].read_text().splitlines()[int(frames[depth].findtext("line")) - 1]
        function = frames[depth].findtext("fn")
        yield Finding(error.findtext("kind"), function, line.strip(), depth == 0, any(product))


def _word(operand: str | bytes | int) -> str:
    if isinstance(operand, int):
        operand = operand.to_bytes((operand.bit_length() + 7) // 8)
    return operand if isinstance(operand, str) else operand.hex() or "-"


def run(
    command: Sequence[object], requests: Sequence[tuple], config: str = "prime", **variables: object
) -> tuple[list[Answer], set[Finding]]:
    folder = Path(command[0]).parent
    report, output, script = folder / "report.xml", folder / "output", folder / "requests"
    script.write_text("".join(" ".join(map(_word, request)) + "\n" for request in requests))
    valgrind = ["valgrind", "--xml=yes", f"--xml-file={report}", "--leak-check=no"]
    valgrind += ["--show-leak-kinds=none", "--errors-for-leak-kinds=none", "--error-limit=no"]
    valgrind += ["--num-callers=64", "--expensive-definedness-checks=yes"]
    ours, theirs = socket.socketpair()
    ours.settimeout(TIMEOUT)
    variables = {"FPGAECC_DEVICE": "sim:bridge", "FPGAECC_SIM_DIR": folder} | variables
    variables |= {"BUS_FD": theirs.fileno(), "PATH": os.environ["PATH"]}
    with ours, theirs, script.open() as stdin, output.open("w") as stdout:
        process = subprocess.Popen(
            [BUILD / "run", *valgrind, *command],
            stdin=stdin,
            stdout=stdout,
            pass_fds=[theirs.fileno()],
            env={name: str(value) for name, value in variables.items()},
        )
        theirs.close()
        try:
            blocks = _serve(ours, config)
            assert process.wait(TIMEOUT) == 0, f"at the request {requests[len(blocks) - 1]}"
        finally:
            process.kill()

    answers = []
    for line, secret_blocks in zip(output.read_text().splitlines(), blocks, strict=True):
        results = re.findall(r"(secret|public):(\w*)", line)
        values = [bytes.fromhex(digits) for _, digits in results]
        answers.append(Answer(values, [mark == "secret" for mark, _ in results], secret_blocks))
    assert len(answers) == len(requests)
    return answers, set(_findings(report))
