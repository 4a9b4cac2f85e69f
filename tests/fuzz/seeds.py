# SPDX-License-Identifier: MIT
"""The first inputs of each fuzzer: valid ones, made with the other tests' helpers."""

import random
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path

from dts.test_doctor import ENGINE, PROVIDER, TREE
from dts.trees import compile_tree
from lib.rig import SimBus, engine_register
from model import reference
from model.reference import named_curve
from openssl_engine import der
from security import job_mix
from spec import layout
from spec.layout import Block, EngineReg, Opcode, Reg, Status

# In the order of the driver's table.
NIST_CURVES = [f"P-{bits}" for bits in (192, 224, 256, 384, 521)]
NIST_CURVES += [f"{kind}-{m}" for m in (163, 233, 283, 409, 571) for kind in "KB"]

# As forms[] in provider_keys.c.
KEY_FILES = ["ec-parameters", "dh", "dhx", "ec-private", "ec-public", "rsa-private"]


def field(content: bytes) -> bytes:
    return len(content).to_bytes(2) + content


def command_line() -> Iterator[bytes]:
    for line in [
        "--version",
        "-d sim:prime info",
        "selftest --full",
        "bench --json --jobs 0x10 -q ecdhp256 ECDSAprime256v1-sign rsa2048-verify \r",
        "bench --list",
        "doctor --device SIM --openssl-conf file",
        "doctor --tree file",
        "doctor --pid 1",
        "top --count 2 --interval 0.5",
        "stats --json",
        "enable --now -d /dev/a,sim:prime openvpn@a",
        "disable nginx.service",
        "key import --use sign,derive --group 0 --passphrase-file file fpgaecc:web file",
        "-d sim run --engine -- program --help",
        "overlay --family zynq --address 0x43C0_0000 --clock 142.857 --interrupt 29 -o file",
        "overlay --family=zynqmp --address=2684354560 --clock=0xfa --port-width=128 "
        "--firmware=a.bit.bin -o file",
    ]:
        yield line.replace(" ", "\0").encode()


def device_tree() -> Iterator[bytes]:
    labels = "amba: &bus { }; zynqmp_clk: &clock { };"
    with tempfile.TemporaryDirectory() as folder:
        for change in [
            "",
            "&other { reg = <0 0xb0000000 0 4>; interrupts = <0 1 4>, <0 105 1>; };",
            '&other { interrupts-extended = <&gpio 3 4>, <&gic 0 104 4>; status = "okay"; };',
            "&bus { #address-cells = <2>; #size-cells = <2>; ranges; };",
        ]:
            yield compile_tree(TREE + labels + change, Path(folder, "tree.dtb")).read_bytes()


def doctor_config() -> Iterator[bytes]:
    for example in (ENGINE, PROVIDER):
        text = example.replace(".fpgaecc =", " =")
        lines = [line for line in text.splitlines() if line and line[0] != "#"]
        yield "\n".join(line for line in lines if "." not in line).encode()


def names() -> Iterator[bytes]:
    numbers = ["007", "0xA000_0000", str(2**64 - 1), hex(2**64 - 1)]
    for name in [*numbers, "P-256", "sect163k1", "sim", "sim:pynq-z2", "/dev/fpgaecc0"]:
        yield name.encode()


def operands() -> Iterator[bytes]:
    return (job.record() for job in job_mix.sample(each=1))


def few_records() -> bytes:
    return b"".join(job.record() for job in job_mix.sample(each=1, only_cheap=True))


def registers() -> Iterator[bytes]:
    offsets = [Reg.VERSION, Reg.TOPOLOGY, Reg.NAME]
    offsets += [engine_register(register, index) for register in EngineReg for index in range(3)]
    for config in job_mix.CONFIGS:
        with SimBus(config) as bus:
            description = b"".join(struct.pack(">HI", at, bus.peek(at)) for at in offsets)
        truths = range(32, 128, 8)
        for lies in (b"", *(struct.pack(">BIBI", count, 1, 3, 0x300) for count in truths)):
            yield field(description) + field(lies) + few_records()


def node_info() -> Iterator[bytes]:
    head = struct.pack("=IIQ4I32s64x", 1, 64, 7, layout.VERSION_MAJOR, 0, 8, 2, b"pynq-z2")
    prime = struct.pack("=13I12x", 1, 1, 4, 0x1FFE, 255, 4096, 521, 2048, 0, 0, 0, 0, 1000)
    binary = struct.pack("=13I12x", 2, 5, 1, 0x1F0000, 255, 0, 0, 0, 163, 7, 6, 3, 1000)
    for error, status in [(0, Status.OK), (0, Status.RETRY), (5, 0)]:
        outcome = struct.pack("=QIII12xI", 0, error, status, 100, 1)
        yield field(head + prime + binary) + field(outcome) + few_records()


def settings() -> Iterator[bytes]:
    yield from (b"\0sim:prime, /dev/fpgaecc1", b"\0" + b"a," * 7 + b"a" * 255)
    yield from (b"\1" + b"0x0", b"\1false", b"\3off", b"\2all,-rsa-public", b"\2-ec ecdh\tx25519")


def provider_keys() -> Iterator[bytes]:
    def seed(kind: str, content: bytes) -> bytes:
        return bytes([KEY_FILES.index(kind)]) + field(content) + der.sequence(0x1234, 0x89AB)

    rng = random.Random(1)
    curve = named_curve("secp112r1")
    for explicit in (False, True):
        yield seed("ec-parameters", der.curve_parameters(curve, explicit))
        yield seed("ec-private", der.ec_private_key(curve, 12345, explicit))
        yield seed("ec-public", der.ec_public_key(curve, curve.g, explicit, compressed=explicit))
    yield seed("ec-private", der.ec_private_key(named_curve("sect163k1"), 12345))
    p = reference.random_prime(rng, 512)
    yield seed("dh", der.sequence(p, 2, 160))
    yield seed("dhx", der.sequence(p, 2, reference.random_prime(rng, 160)))
    yield seed("rsa-private", der.rsa_private_key(reference.rsa_key(rng, 256, 256)))


def driver_signature() -> Iterator[bytes]:
    rng = random.Random(1)
    for index, curve in enumerate(map(named_curve, NIST_CURVES)):
        key = b"\4" + b"".join(c.to_bytes((curve.field_bits + 7) // 8) for c in curve.g)
        for r, s in [(curve.n - 1, rng.randrange(1, curve.n)), (1, 0x80)]:
            yield bytes([index]) + field(key) + field(der.sequence(r, s)) + rng.randbytes(64)


def driver_numbers() -> Iterator[bytes]:
    rng = random.Random(1)
    for length in (1, 5, 64, 512):
        yield field(b"\0\x81" + rng.randbytes(length - 1)) + field(rng.randbytes(length))


def driver_ioctl() -> Iterator[bytes]:
    for opcode, blocks, words in [
        (Opcode.MOD_EXP, [Block.MODULUS, Block.INPUT, Block.EXPONENT, Block.RESULT], 128),
        (Opcode.POINT_MUL, [*range(Block.NONCE), Block.RANDOM, Block.RESULT_X, Block.RESULT_Y], 32),
    ]:
        counts = bytes(words * (block in blocks) for block in range(32))
        yield struct.pack("=24xB3x4H32s28x", opcode, 256, 256, 0, 0, counts)
    for first_result in (1, 40):
        yield struct.pack("=36x32sI24x32s", b" " * 32, first_result, b" " * 32)
