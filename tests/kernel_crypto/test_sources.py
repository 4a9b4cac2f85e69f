# SPDX-License-Identifier: MIT
"""What can be checked without a boot."""

import subprocess

import pytest

from board import kernel, modules
from board.targets import ARCHES, SERIES
from support.paths import ROOT

CRYPTO = ROOT / "driver/crypto"
GENERIC_OPTIONS = [f"CONFIG_CRYPTO_{name}" for name in ("RSA", "DH", "ECDH", "ECDSA", "CURVE25519")]


def expand(macro, headers, folder):
    """What compat.h makes of `macro` on a Linux 6.15 whose headers say only this."""
    for name in {"crypto/ecdh", "linux/hex", "linux/kconfig", "linux/version", *headers}:
        header = folder / f"include/{name}.h"
        header.parent.mkdir(parents=True, exist_ok=True)
        header.write_text(headers.get(name, ""))
    (folder / "use.c").write_text(f'#include "compat.h"\n{macro}\n')
    (folder / "Makefile").write_text(
        f"include {CRYPTO}/objects.mk\nall:\n\tcc -E -P $(ccflags-y) -Iinclude -I{CRYPTO.parent}"
        " -DLINUX_VERSION_CODE=615 '-DKERNEL_VERSION(a, b, c)=(100 * a + b)' use.c\n"
    )
    command = ["make", "-s", "--no-print-directory", "srctree=."]
    return subprocess.check_output(command, cwd=folder, text=True).strip()


@pytest.mark.parametrize(("unit", "size"), [("bytes", "DIV_ROUND_UP(163, 8)"), ("bits", "(163)")])
def test_key_size_follows_the_headers_not_the_version(unit, size, tmp_path):
    headers = {"crypto/sig": f"/* Function returns the key size in {unit}. */"}
    assert expand("FPGAECC_SIG_KEY_SIZE(163)", headers, tmp_path) == size


@pytest.mark.parametrize(("member", "test"), [("q", "((dh)->q_size != 0)"), ("g", "false")])
def test_the_subgroup_follows_the_headers_not_the_version(member, test, tmp_path):
    headers = {"crypto/dh": f"/* unsigned int {member}_size; */"}
    assert expand("FPGAECC_DH_HAS_Q(dh)", headers, tmp_path) == test


@pytest.mark.parametrize(("curve", "found"), [("P521", "true"), ("P384", "false")])
def test_p521_follows_the_headers_not_the_version(curve, found, tmp_path):
    headers = {"crypto/ecdh": f"#define ECC_CURVE_NIST_{curve} 4"}
    assert expand("FPGAECC_HAVE_P521", headers, tmp_path) == found


@pytest.mark.slow
def test_module_needs_no_generic_algorithm(tmp_path):
    linux = kernel.fetch(ARCHES["arm64"], SERIES["6.12"])
    undefine = tmp_path / "undefine.h"
    undefine.write_text("".join(f"#undef {o}\n#undef {o}_MODULE\n" for o in GENERIC_OPTIONS))
    modules.link_sources(modules.SHARED_SOURCES, tmp_path)
    folder = modules.link_sources(modules.DRIVER, tmp_path)
    unset = [f"{option}=" for option in GENERIC_OPTIONS]
    assert not modules.kbuild(linux, folder, *unset, f"KCFLAGS=-include {undefine}")

    command = [f"{linux.arch.triplet}-nm", "-u", folder / "fpgaecc.ko"]
    needed = subprocess.check_output(command, text=True)
    assert "crypto_register_akcipher" in needed
    for part in ("rsa_", "dh_", "ecc_", "kpp", "curve25519"):
        assert part not in needed
