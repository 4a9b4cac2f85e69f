# SPDX-License-Identifier: MIT
"""The driver as part of a kernel tree, added in the way that docs/reference/driver.md describes."""

import shutil
from pathlib import Path

import pytest

from board import source
from board.host import locked, run
from board.targets import ARCHES
from support.paths import BUILD, ROOT

CONFIG = Path(__file__).with_name("in_tree.config")
FOLDER = "drivers/crypto/fpgaecc"
ADDITIONS = {
    "Kconfig": f'source "{FOLDER}/Kconfig"\n',
    "Makefile": "obj-$(CONFIG_CRYPTO_DEV_FPGAECC) += fpgaecc/\n",
}


def add_driver(tree: Path) -> None:
    """The cached source is shared, so all but the two changed files are links to it."""
    linux = source.fetch()
    shutil.rmtree(tree, ignore_errors=True)
    for folder, own in ((".", ["drivers"]), ("drivers", ["crypto"]), ("drivers/crypto", ADDITIONS)):
        (tree / folder).mkdir(exist_ok=True)
        for path in (linux / folder).iterdir():
            if path.name not in own:
                (tree / folder / path.name).symlink_to(path)
    for name, line in ADDITIONS.items():
        path = Path("drivers/crypto", name)
        (tree / path).write_text((linux / path).read_text() + line)
    (tree / FOLDER).symlink_to(ROOT)


@pytest.mark.slow
def test_it_compiles_as_part_of_the_kernel():
    arch = ARCHES["arm64"]
    with locked(BUILD / "linux-in-tree") as folder:
        tree, output = folder / "source", folder / "output"
        make = ("make", "-s", "-C", tree, f"O={output}", *arch.kbuild_variables)
        add_driver(tree)
        assert run(*make, f"KCONFIG_ALLCONFIG={CONFIG}", "allnoconfig", merge=True) == ""
        config = (output / ".config").read_text().split()
        assert run(*make, f"{FOLDER}/", merge=True) == ""
        symbols = run(f"{arch.triplet}-nm", output / FOLDER / "built-in.a")

    for name in ("DEV_FPGAECC", "RSA", "DH", "ECDH", "ECDSA"):
        assert f"CONFIG_CRYPTO_{name}=y" in config
    assert "__initcall__kmod_fpgaecc" in symbols and " T fpgaecc_crypto_add" in symbols
