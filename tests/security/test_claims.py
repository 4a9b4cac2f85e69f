# SPDX-License-Identifier: MIT
"""Each security claim names a test, and that test exists. `tools/lint docs` checks the links."""

import re

from support.paths import ROOT

PAGE = ROOT / "docs/internals/security-claims.md"


def defines(source, name):
    """A Python function or constant, or a C function."""
    return re.search(rf"^([a-z][\w ]* )?{name}(\(| = )", source, re.MULTILINE)


def test_every_linked_name_is_defined_in_the_linked_file():
    links = re.findall(r"\[`(\w+)`\]\(([^)#]+)\)", PAGE.read_text())
    assert links
    for name, path in links:
        assert defines((PAGE.parent / path).read_text(), name), (path, name)


def test_every_claim_has_a_test():
    tables = re.findall(r"^\| Claim \| Test \|\n.*\n((?:\|.*\n)+)", PAGE.read_text(), re.MULTILINE)
    assert tables
    for row in "".join(tables).splitlines():
        assert re.fullmatch(r"( \[`\w+`\]\(\.\./\.\./tests/[^)]+\),?)+ ", row.split("|")[2]), row
