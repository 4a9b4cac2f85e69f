# SPDX-License-Identifier: MIT
"""The facts that hardware and hosts share: registers, operations and curves, each stated once."""
