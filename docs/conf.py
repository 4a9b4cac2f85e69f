# SPDX-License-Identifier: MIT
"""Sphinx's settings. The source directory is the project's root, so that links work as in Git."""

import re
import sys
from pathlib import Path

from sphinx.application import Sphinx

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "python"))

project = html_title = "fpgaecc"
extensions = ["myst_parser", "sphinx.ext.autodoc", "breathe"]
root_doc = "docs/index"
include_patterns = ["*.md", "docs/**.md"]
exclude_patterns = [".*", "build"]  # only to save searching them
myst_heading_anchors = 4
html_theme = "furo"
html_show_copyright = False
default_role = "code"
autodoc_member_order = "bysource"
autodoc_mock_imports = ["pynq"]
toc_object_entries_show_parents = "hide"

breathe_projects_source = {project: (ROOT / "lib/include", ["fpgaecc.h"])}
breathe_default_project = project
breathe_domain_by_extension = {"h": "c"}
breathe_doxygen_config_options = {
    "EXTRACT_ALL": "YES",
    "INPUT_FILTER": f'"sed -Ez -f {ROOT / "docs/comments.sed"}"',
    "MACRO_EXPANSION": "YES",
    "PREDEFINED": "FPGAECC_API= FPGAECC_NODISCARD=",
    "OPTIMIZE_OUTPUT_FOR_C": "YES",
    "TYPEDEF_HIDES_STRUCT": "YES",
}


def add_contents(app: Sphinx, page: str, source: list[str]) -> None:
    """Makes the sidebar from the index's tables, so that a page missing from them is an error."""
    if page == root_doc:
        for section in source[0].split("\n## ")[1:]:
            rows = re.findall(r"^\| \[(.*?)\]\((.*?)\.md\)", section, re.MULTILINE)
            pages = "\n".join(f"{title} <{path}>" for title, path in rows)
            caption = section.splitlines()[0]
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{pages}\n```\n"


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_contents)
