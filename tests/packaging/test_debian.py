# SPDX-License-Identifier: MIT
"""The Debian packages: built from a clone, and unpacked in a folder that stands for the root."""

import re

import pytest

from support import paths

pytestmark = pytest.mark.slow

CONTROL = (paths.ROOT / "packaging/debian/control").read_text()


@pytest.fixture(scope="module")
def packages(tmp_path_factory, output, git_url):
    clone = tmp_path_factory.mktemp("clone")
    output("git", "clone", "--quiet", git_url, clone)
    output("make", "deb", cwd=clone, DEB_BUILD_OPTIONS="noautodbgsym")
    return {path.name.split("_")[0]: path for path in (clone / "build/deb").glob("*.deb")}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory, output, packages, installation):
    root = tmp_path_factory.mktemp("root")
    for package in packages.values():
        output("dpkg-deb", "--extract", package, root)
    return installation(root / "usr", "sim")


def test_every_package_is_built_with_its_dependencies(packages, output):
    assert packages.keys() == set(re.findall(r"^Package: (\S+)", CONTROL, re.M))
    for name, needed in {
        "libfpgaecc0": {"libc6"},
        "fpgaecc-tools": {"libfpgaecc0", "libfdt1"},
        "fpgaecc-openssl": {"libfpgaecc0"},
        "fpgaecc-dkms": {"bc", "dkms", "fpgaecc-udev"},
    }.items():
        assert needed <= set(
            re.split("[ ,\n]", output("dpkg-deb", "-f", packages[name], "Depends"))
        )
    assert "systemd-sysusers" in output("dpkg-deb", "--info", packages["fpgaecc-udev"], "postinst")


def test_no_package_configures_anything(unpacked):
    root = unpacked.prefix.parent
    assert {path.name for path in root.iterdir()} == {"etc", "usr"}
    # No program reads these until it is told to.
    assert [path.name for path in (root / "etc").iterdir()] == ["fpgaecc"]
    link = root / "usr/share/doc/fpgaecc/engine.cnf"
    assert str(link.readlink()) == "/etc/fpgaecc/openssl-engine.cnf"


def test_the_modules_are_where_openssl_looks(unpacked, output):
    for option in ("-enginesdir", "-modulesdir"):
        folder = output("openssl", "info", option).strip()
        assert (unpacked.prefix.parent / folder.lstrip("/") / "fpgaecc.so").is_file()


def test_openssl_speed_runs_on_the_simulator(unpacked, module_options, tmp_path):
    unpacked.check_openssl_speed(tmp_path, module_options, LD_LIBRARY_PATH=unpacked.libdir)


def test_the_example_links(unpacked, tmp_path):
    unpacked.check_example(tmp_path)
