# SPDX-License-Identifier: MIT
"""The whole program: the entry table, the end of every job, and one routine for each operation."""

from collections.abc import Callable
from itertools import zip_longest

from regmap.layout import Opcode, Status, Step

from ..assembler import Rom, assemble
from ..builder import EXITS, IS_STEP, PASS_TO_BINARY_ENGINE, Label, Routine, register
from ..isa import ABORT_ADDRESS, CONTEXT_WORDS, MAX_WORDS, Op, length_of
from . import ecdsa, ecdsa_steps, modular, point, polynomial, rsa, x25519

Part = Callable[[Routine], None]


def _pass_on_a_step(code: Routine) -> None:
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
    Opcode.MOD_EXP: (modular.exponentiate,),
    Opcode.RSA_PRIVATE: (rsa.private,),
    Opcode.RSA_CRT: (rsa.private_crt,),
    Opcode.POLY_MUL: (polynomial.multiply,),
    Opcode.POINT_MUL: (point.multiply,),
    Opcode.POINT_CHECK: (point.check,),
    Opcode.ECDSA_SIGN: (ecdsa.multiply_by_nonce, ecdsa_steps.finish_signing),
    Opcode.ECDSA_VERIFY: _VERIFYING,
    Opcode.X25519: (x25519.x25519,),
    Step.SIGN_FINISH: (ecdsa_steps.finish_signing,),
    Step.VERIFY_SCALARS: _VERIFYING,
    Step.VERIFY_FINISH: (ecdsa_steps.finish_verifying,),
}
# An engine declares these only if its multiplier takes polynomials.
POLYNOMIAL_OPERATIONS = (Opcode.POLY_MUL,)


def build_rom() -> Rom:
    routines: dict[Part, Routine] = {}
    for parts in OPERATIONS.values():
        for part in parts:
            routines.setdefault(part, Routine(f"{part.__module__.split('.')[-1]}.{part.__name__}"))
    following = {
        part: after
        for parts in OPERATIONS.values()
        for part, after in zip_longest(parts, parts[1:])
    }
    for part, routine in routines.items():
        part(routine)
        after = following[part]
        routine.jump(routines[after].entry if after else EXITS[Status.OK])

    entries = Routine("reset, then each opcode")
    entries.exit(Status.ABORTED)
    starts = {int(opcode): routines[parts[0]].entry for opcode, parts in OPERATIONS.items()}
    for opcode in range(1, ABORT_ADDRESS):
        entries.jump(starts.get(opcode, EXITS[Status.BAD_OPCODE]))
    return assemble([entries, _ending(), *routines.values()])


def _ending() -> Routine:
    """Starts at ABORT_ADDRESS. Sets the status, wipes the context, and waits for the next job."""
    code = Routine("exits")
    wipe = Label("wipe")
    for status in sorted(EXITS, key=lambda status: status != Status.ABORTED):
        code.place(EXITS[status])
        code.scalar(Op.STATUS, int(status))
        code.jump(wipe)

    code.place(wipe)
    code.length(length_of(MAX_WORDS))
    everything = register(MAX_WORDS, CONTEXT_WORDS // MAX_WORDS)
    zero = code.add(everything[0], None, None, flags=True)
    code.set_modulus(0, zero)
    # A product of zeros flushes the multiplier's pipeline.
    code.length(0)
    code.multiply(zero, zero, zero, 0)
    code.length(length_of(MAX_WORDS))
    code.set_modulus(1, zero, erase=True)
    for entry in range(1, CONTEXT_WORDS // MAX_WORDS):
        code.add(everything[entry], None, None)
    code.scalar(Op.END)
    code.scalar(Op.DISPATCH)
    return code
