# SPDX-License-Identifier: MIT
"""SECURITY.md gives each claim a test, and whatever it names exists."""

import re

from support.paths import ROOT

PAGE = (ROOT / "SECURITY.md").read_text()
LINK = re.compile(r"\[([^]]+)\]\(([^)#]+)#?([^)]*)\)")


def defines(source, name):
    """A Python function or constant, or a C function."""
    return re.search(rf"^([a-z][\w ]* )?{name}(\(| = )", source, re.MULTILINE)


def anchors(markdown):
    headings = re.findall(r"^#+ (.*)", markdown, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_what_it_names():
    for text, path, anchor in LINK.findall(PAGE):
        content = (ROOT / path).read_text()
        assert not anchor or anchor in anchors(content), (path, anchor)
        if name := re.fullmatch(r"`(\w+)`", text):
            assert defines(content, name[1]), (path, text)


def test_every_claim_has_a_test():
    tables = re.findall(r"^\| Claim \| Test \|\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    assert tables
    for row in "".join(tables).splitlines():
        assert re.fullmatch(r"( \[`\w+`\]\(tests/[^)]+\),?)+ ", row.split("|")[2]), row
