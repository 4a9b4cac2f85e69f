# SPDX-License-Identifier: MIT
"""The facts that the Debian and Yocto recipes repeat."""

import re

from support import paths

PACKAGING = paths.ROOT / "packaging"
RECIPES = "".join(path.read_text() for path in PACKAGING.glob("meta-fpgaecc/recipes-*/*/*"))
CMAKE = (paths.ROOT / "CMakeLists.txt").read_text()


def test_the_version_is_the_projects():
    version = re.search(r"project\(fpgaecc VERSION (\S+)", CMAKE)[1]
    assert (PACKAGING / "debian/changelog").read_text().startswith(f"fpgaecc ({version}) ")
    assert f'\nPV = "{version}+git' in RECIPES


def test_the_licence_is_the_projects():
    licence = (paths.ROOT / "LICENSE").read_text()
    terms = licence[licence.index("Permission") :]
    copied = (PACKAGING / "debian/copyright").read_text().replace("\n .\n", "\n")
    assert " ".join(terms.split()) in " ".join(copied.split())


def test_the_cmake_options_exist():
    used = set(re.findall(r"-D(FPGAECC_\w+)", RECIPES + (PACKAGING / "debian/rules").read_text()))
    assert "FPGAECC_SIMULATORS" in used
    assert used <= set(re.findall(r"^option\((\w+)", CMAKE, re.M))


def test_the_manual_lists_the_packages():
    manual = (paths.ROOT / "docs/reference/packages.md").read_text()
    for name in re.findall(r"^Package: (\S+)", (PACKAGING / "debian/control").read_text(), re.M):
        assert f"| `{name}` |" in manual


def test_the_maintainer_is_the_project_and_its_address_is_nobody_s():
    text = "".join((PACKAGING / "debian" / name).read_text() for name in ("control", "changelog"))
    named = re.findall(r"^(?:Maintainer:| --) (.*) <.*\.(\w+)>", text, re.M)
    assert set(named) == {("The fpgaecc contributors", "invalid")}
