# SPDX-License-Identifier: MIT
"""The code in the manual's guides, for tests to run as it stands."""

import re

from support.paths import ROOT


def guide(name: str, language: str = "sh") -> dict[str, str]:
    """A guide's code blocks in one language, joined under the heading of each section."""
    found: dict[str, str] = {}
    heading = ""
    text = (ROOT / f"docs/guides/{name}.md").read_text()
    for title, kind, code in re.findall(r"^#+ ([^\n]*)|^```(\w+)\n(.*?)^```", text, re.M | re.S):
        heading = title or heading
        if kind == language:
            found[heading] = found.get(heading, "") + code
    return found
