# SPDX-License-Identifier: MIT
"""The whole program: the entry table, the end of every job, and the routines of each operation."""

from collections.abc import Callable, Collection
from itertools import zip_longest

from spec.layout import Opcode, Status, Step

from ..assembler import Rom, assemble
from ..builder import (
    CURVE_JOB,
    EXITS,
    IS_STEP,
    PASS_TO_BINARY_ENGINE,
    Label,
    Program,
    Routine,
    name_of,
    register,
)
from ..isa import (
    ABORT_ADDRESS,
    CONTEXT_WORDS,
    CURVE_JOB_WORDS,
    CURVE_OPCODES,
    Op,
    length_of,
)
from . import ecdsa, ecdsa_steps, ed25519, limits, mod_exp, modular, point, polynomial, rsa, x25519

Part = Callable[[Program], None]


def _pass_on_a_step(code: Program) -> None:
    code.jump(PASS_TO_BINARY_ENGINE, IS_STEP)


# The parts of an operation run in turn, and pass numbers through the slot. A part that several
# operations have is in the ROM once, so the same must follow it in each.
_VERIFYING = (
    ecdsa_steps.prepare_verifying,
    _pass_on_a_step,
    ecdsa.add_multiples,
    ecdsa_steps.finish_verifying,
)
OPERATIONS: dict[Opcode | Step, tuple[Part, ...]] = {
    Opcode.MOD_MUL: (modular.multiply,),
    Opcode.MOD_ADD: (modular.add,),
    Opcode.MOD_SUB: (modular.subtract,),
    Opcode.MOD_EXP: (mod_exp.exponentiate,),
    Opcode.RSA_PRIVATE: (rsa.private,),
    Opcode.RSA_CRT: (rsa.private_crt,),
    Opcode.POLY_MUL: (polynomial.multiply,),
    Opcode.POINT_MUL: (point.multiply,),
    Opcode.POINT_CHECK: (point.check,),
    Opcode.ECDSA_SIGN: (ecdsa.multiply_by_nonce, ecdsa_steps.finish_signing),
    Opcode.ECDSA_VERIFY: _VERIFYING,
    Opcode.X25519: (x25519.x25519,),
    Opcode.ED25519_BASE_MUL: (ed25519.multiply_base,),
    Opcode.ED25519_VERIFY: (ed25519.verify,),
    Step.SIGN_FINISH: (ecdsa_steps.finish_signing,),
    Step.VERIFY_SCALARS: _VERIFYING,
    Step.VERIFY_FINISH: (ecdsa_steps.finish_verifying,),
}


def context_words(opcodes: Collection[Opcode | Step], modulus_bits: int) -> int:
    """What a context needs. Curves alone, or short moduli, leave half of its addresses unused."""
    halved = CURVE_OPCODES.issuperset(opcodes) or modulus_bits <= limits.SHORT_MODULUS_BITS
    return CONTEXT_WORDS >> halved


def build_rom(
    opcodes: Collection[Opcode | Step] = OPERATIONS,
    one_pass: bool = False,
    modulus_bits: int = limits.MODULUS_BITS,
    has_comb: bool = True,
) -> Rom:
    """Any other opcode ends with BAD_OPCODE."""
    chosen = {int(opcode): parts for opcode, parts in OPERATIONS.items() if opcode in opcodes}
    successors = _successors(chosen.values())
    on_curves = {part for opcode in CURVE_OPCODES for part in chosen.get(opcode, ())}
    words = context_words(opcodes, modulus_bits)
    routines = {
        part: Routine(name_of(part), words=CURVE_JOB_WORDS if part in on_curves else words)
        for part in successors
    }

    code = Program(
        "reset, then each opcode", one_pass, limits.modulus_words(modulus_bits), has_comb
    )
    code.exit(Status.ABORTED)
    for opcode in range(1, ABORT_ADDRESS):
        parts = chosen.get(opcode)
        code.jump(routines[parts[0]].entry if parts else EXITS[Status.BAD_OPCODE])
    _end_job(code, words)
    for part, after in successors.items():
        code.begin(routines[part])
        part(code)
        code.jump(routines[after].entry if after else EXITS[Status.OK])
    return assemble(code)


def _successors(operations: Collection[tuple[Part, ...]]) -> dict[Part, Part | None]:
    """The part that follows each; None after an operation's last."""
    successors: dict[Part, Part | None] = {}
    for parts in operations:
        for part, after in zip_longest(parts, parts[1:]):
            if successors.setdefault(part, after) != after:
                raise ValueError(f"operations go on from {name_of(part)} in different ways")
    return successors


def _end_job(code: Program, words: int) -> None:
    """Starts at ABORT_ADDRESS. Sets the status, wipes the context, and waits for the next job."""
    code.begin(Routine("exits"))
    wipe = Label("wipe")
    for status in sorted(EXITS, key=lambda status: status != Status.ABORTED):
        code.place(EXITS[status])
        code.scalar(Op.STATUS, int(status))
        code.jump(wipe)

    code.place(wipe)
    code.length(length_of(code.max_words))
    everything = register(code.max_words, words // code.max_words)
    zero = code.add(everything[0], None, None, flags=True, keep=True)
    code.set_modulus(0, zero)
    # A product of zeros flushes the multiplier's pipeline.
    code.length(0)
    code.multiply(zero, zero, zero, 0)
    code.length(length_of(code.max_words))
    code.set_modulus(1, zero, erase=True)
    with code.when(~CURVE_JOB):
        for entry in range(CURVE_JOB_WORDS // code.max_words, words // code.max_words):
            code.add(everything[entry], None, None)
    for entry in range(1, CURVE_JOB_WORDS // code.max_words):
        code.add(everything[entry], None, None)
    code.scalar(Op.END)
    code.scalar(Op.DISPATCH)
