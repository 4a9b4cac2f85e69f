# SPDX-License-Identifier: MIT
"""Measures the device's figures, and writes the pages that state them."""
