# SPDX-License-Identifier: MIT
"""The command behind `make speed`."""

from report.speed import main

main()
