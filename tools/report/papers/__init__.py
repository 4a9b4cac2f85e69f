# SPDX-License-Identifier: MIT
"""Simulates the designs of the five papers, and sets the measurements beside the papers' own."""
