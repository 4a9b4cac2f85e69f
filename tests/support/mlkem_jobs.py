# SPDX-License-Identifier: MIT
"""Jobs as the ML-KEM engine takes them, each with the outcome that hw/model/mlkem.py gives."""

from hashlib import sha3_256

from model.mlkem import SETS
from model.prime_engine import Job
from spec.layout import Block, Opcode
from support.jobs import Case


def _numbers(**strings):
    return {Block[name]: int.from_bytes(string, "little") for name, string in strings.items()}


def keygen(size, seed, dk=None):
    job = Job(Opcode.MLKEM_KEYGEN, [size], _numbers(KEM_SEED=seed))
    return Case(job, results=_numbers(NEW_PRIVATE_KEY=dk or SETS[size].keygen(seed)))


def encaps(size, ek, m, answer=None):
    secret, c = answer or SETS[size].encaps(ek, m)
    job = Job(Opcode.MLKEM_ENCAPS, [size], _numbers(PUBLIC_KEY=ek, KEM_SEED=m))
    return Case(job, results=_numbers(SHARED_SECRET=secret, NEW_CIPHERTEXT=c))


def decaps(size, dk, c, secret=None):
    job = Job(Opcode.MLKEM_DECAPS, [size], _numbers(PRIVATE_KEY=dk, CIPHERTEXT=c))
    return Case(job, results=_numbers(SHARED_SECRET=secret or SETS[size].decaps(dk, c)))


def exchange(size, rng):
    """A random private key, its public key, a message and its ciphertext."""
    dk, m = SETS[size].keygen(rng.randbytes(64)), rng.randbytes(32)
    ek = SETS[size].public_key(dk)
    return dk, ek, m, SETS[size].encaps(ek, m)[1]


def flipped(string, bit):
    return (int.from_bytes(string, "little") ^ 1 << bit).to_bytes(len(string), "little")


def with_coefficient(string, index, value):
    number = int.from_bytes(string, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(string), "little")


def private_key(s, ek, z):
    return s + ek + sha3_256(ek).digest() + z
