# SPDX-License-Identifier: MIT
"""The manual's lint finds broken links, and the site has both API references."""

import re
import shutil
import subprocess

import pytest

import fpgaecc
import linters
from support.paths import ROOT

pytestmark = pytest.mark.slow


def test_the_lint_names_each_broken_link_and_a_page_left_out_of_the_index(tmp_path, monkeypatch):
    for name in ("docs/conf.py", "docs/comments.sed", "lib/include/fpgaecc.h"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    index = "# Index\n\n## Pages\n\n| Page |\n|---|\n| [Page](page.md) |\n"
    (tmp_path / "docs/index.md").write_text(index)
    page = "# Page\n\n[a](index.md#pages) [b](#page) [c](../lib/include/fpgaecc.h)\n"
    (tmp_path / "docs/page.md").write_text(page)
    monkeypatch.setattr(linters, "ROOT", tmp_path)
    [command] = linters.docs(tmp_path / "build")
    assert linters.complaint(command) == ""

    broken = ("index.md#no-anchor", "#no-heading", "no-page.md", "../lib/no-source.c")
    (tmp_path / "docs/page.md").write_text(page + " ".join(f"[x]({link})" for link in broken))
    (tmp_path / "docs/no-entry.md").write_text("# Left out\n")
    found = set(re.findall(r"no-(anchor|heading|page|source|entry)", linters.complaint(command)))
    assert found == {"anchor", "heading", "page", "source", "entry"}


def test_the_site_describes_every_public_name(tmp_path):
    subprocess.run(["make", "docs", f"BUILD={tmp_path}"], cwd=ROOT, check=True)
    c, python = (
        (tmp_path / f"site/docs/reference/{name}-api.html").read_text() for name in ("c", "python")
    )
    exported = re.findall(r"(fpgaecc_\w+);", (ROOT / "lib/libfpgaecc.map").read_text())
    assert exported and [name for name in exported if f'id="c.{name}"' not in c] == []
    assert [name for name in fpgaecc.__all__ if f'id="fpgaecc.{name}"' not in python] == []
