# SPDX-License-Identifier: MIT
"""What the core sends over the bus, against what the table of operations says."""

import random
from functools import partial

from lib.rig import COMMAND_REGISTERS, SimBus, slot_register
from model import ed25519, reference
from spec import layout, operations
from spec.layout import Block, Opcode, SlotReg
from support import mlkem_jobs

MODULUS = 2**127 - 1
TABLE = {operation.opcode: operation for operation in operations.table()}


def calls(device):
    """Every operation that pynq-z2 has, with numbers of at most one block."""
    key = reference.rsa_key(random.Random(1), 133, 128)
    yield lambda: device.mod_mul(2, 3, MODULUS)
    yield lambda: device.mod_add(2, 3, MODULUS)
    yield lambda: device.mod_sub(2, 3, MODULUS)
    yield lambda: device.mod_exp(2, 3, MODULUS)
    yield lambda: device.rsa_plain(key.n, key.e, key.d, 5)
    yield lambda: device.rsa_private(key, 5)
    yield lambda: device.x25519_public(bytes(32))
    yield lambda: device.ed25519_public(bytes(32))
    yield lambda: device.ed25519_verify(
        ed25519.public_key(bytes(32)), b"", ed25519.sign(bytes(32), b"")
    )
    yield lambda: device.gf2m_mul(2, 3, reference.named_curve("B-163").p)
    for name in ("P-192", "B-163"):
        curve = reference.named_curve(name)
        r, s = curve.sign(1, 2, 3)
        yield lambda c=curve: device.point_mul(c, 5, c.g, cofactor=True)
        yield lambda c=curve: device.point_check(c, c.g)
        yield lambda c=curve: device.sign(c, 1, b"\3")
        yield lambda c=curve, r=r, s=s: device.verify(c, c.g, b"\3", r, s)


def blocks(offsets):
    data = (offset - layout.DATA_BASE for offset in offsets if offset >= layout.DATA_BASE)
    return {offset % layout.DATA_STRIDE // layout.BLOCK_BYTES for offset in data}


def test_each_job_moves_the_operands_and_results_that_the_table_lists():
    seen = set()
    with SimBus("pynq-z2") as bus, bus.open() as device:
        for call in calls(device):
            bus.reads.clear()
            bus.writes.clear()
            call()
            (command,) = (word for offset, word in bus.writes if offset in COMMAND_REGISTERS)
            listed = TABLE[layout.SLOT_COMMAND_OPCODE_FIELD.get(command)]
            operands = {Block[name] for name in listed.operands}
            if listed.name == "POINT_MUL":
                operands.remove(Block.COFACTOR)  # It is 1 on P-192.
            assert blocks(offset for offset, _ in bus.writes) == operands, listed.name
            assert blocks(bus.reads) == {Block[name] for name in listed.results}, listed.name
            seen.add(listed.opcode)
    assert seen == {op.opcode for op in TABLE.values() if not op.long} - {Opcode.POLY_MUL}


def test_each_long_job_moves_its_strings_and_no_more():
    dk, ek, m, c = mlkem_jobs.exchange(1024, random.Random(1))
    lengths = {"KEM_SEED": m, "PUBLIC_KEY": ek, "SHARED_SECRET": m}
    lengths |= {"PRIVATE_KEY": dk, "NEW_PRIVATE_KEY": dk, "CIPHERTEXT": c, "NEW_CIPHERTEXT": c}
    arguments = {"MLKEM_KEYGEN": [], "MLKEM_ENCAPS": [ek], "MLKEM_DECAPS": [dk, c]}

    def span(name):
        return range(Block[name], Block[name] - -len(lengths[name]) // layout.BLOCK_BYTES)

    def note(moved, offset, value):
        nonlocal page
        page = value if offset == slot_register(SlotReg.PAGE, 0) else page
        moved.update(32 * page + block for block in blocks([offset]))
        return value

    for listed in (op for op in TABLE.values() if op.long):
        page, read, written = 0, set(), set()
        with SimBus("mlkem") as bus, bus.open() as device:
            bus.on_read, bus.on_write = partial(note, read), partial(note, written)
            getattr(device, listed.name.lower())(1024, *arguments[listed.name])
        assert written == {block for name in listed.operands for block in span(name)}
        assert read == {block for name in listed.results for block in span(name)}
