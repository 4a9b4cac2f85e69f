# SPDX-License-Identifier: MIT
"""The prime engine's microcode, its assembler and its model: see docs/internals/prime-engine.md."""
