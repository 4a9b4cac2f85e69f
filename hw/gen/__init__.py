# SPDX-License-Identifier: MIT
"""The generators of the committed files that follow from hw/spec: `make generate`."""
