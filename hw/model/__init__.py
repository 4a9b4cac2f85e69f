# SPDX-License-Identifier: MIT
"""What the hardware is compared with: textbook arithmetic, and a model that runs the microcode."""
