# SPDX-License-Identifier: MIT
"""The command behind `make papers`."""

from report.papers.command import main

main()
