# SPDX-License-Identifier: MIT
"""What the built library shows to a linker, and what its header and manual promise."""

import graphlib
import re
import subprocess

import pytest

from lib.rig import HEADER
from support import paths
from support.binding import library

SHARED = paths.BUILD / "lib" / "libfpgaecc.so"
CODE = re.sub(r"/\*.*?\*/", "", HEADER.read_text(), flags=re.DOTALL)
STATUSES = {name: int(value) for name, value in re.findall(r"(FPGAECC_\w+) = (\d+)", CODE)}


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_exactly_the_headers_functions_are_exported_with_a_version():
    exported = output("nm", "-D", "--defined-only", "-j", SHARED).split()
    versioned = (re.fullmatch(r"(\w+)@@FPGAECC_[\d.]+", symbol) for symbol in exported)
    others = [symbol for symbol in exported if "@@" not in symbol]
    assert {match[1] for match in versioned if match} == set(re.findall(r"(fpgaecc_\w+)\(", CODE))
    assert all(symbol.startswith("FPGAECC_") for symbol in others)


def test_the_static_library_keeps_to_its_prefix():
    symbols = output("nm", "-g", "--defined-only", "-j", SHARED.with_suffix(".a")).split()
    assert "fpgaecc_open" in symbols
    assert [s for s in symbols if not s.startswith("fpgaecc_") and not s.endswith(":")] == []


def test_the_library_keeps_its_soname_and_needs_only_libc_and_libmd():
    dynamic = output("readelf", "-d", SHARED)
    assert re.findall(r"SONAME.*\[(.*)\]", dynamic) == ["libfpgaecc.so.0"]
    needed = set(re.findall(r"NEEDED.*\[(\w+)", dynamic))
    assert {"libc", "libmd"} <= needed <= {"libc", "libmd", "libdl", "libpthread", "ld"}


def test_the_version_is_the_projects():
    assert SHARED.resolve().name == f"libfpgaecc.so.{library().fpgaecc_version().decode()}"


def test_every_status_has_a_name_a_message_and_a_place_in_the_manual():
    lib, manual = library(), (paths.ROOT / "docs/reference/library.md").read_text()
    for name, value in STATUSES.items():
        assert lib.fpgaecc_status_name(value).decode() == name
        assert not name.startswith("FPGAECC_ERR_") or f"`{name[len('FPGAECC_ERR_') :]}`" in manual
    assert len({lib.fpgaecc_strerror(value) for value in STATUSES.values()}) == len(STATUSES)
    for unknown in (-1, 2, max(STATUSES.values()) + 1):
        assert lib.fpgaecc_status_name(unknown) == b"FPGAECC_ERR_UNKNOWN"


@pytest.mark.parametrize(("language", "standard"), [("c", "c99"), ("c++", "c++11")])
def test_the_header_stands_alone(language, standard):
    flags = ("-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
    assert output("cc", "-x", language, f"-std={standard}", *flags, HEADER) == ""


def test_no_structure_ends_in_padding(tmp_path):
    """A member added there would leave `size` as it is, so nobody could tell if it is present."""
    last_members = re.findall(r"size_t size;[^}]*?(\w+)(?:\[\d+\]|\)\([^)]*\))?;\s*} (\w+);", CODE)
    assert len(last_members) == CODE.count("size_t size;")
    source = tmp_path / "padding.c"
    source.write_text(
        "".join(
            f"_Static_assert(offsetof({name}, {last}) + sizeof(({name} *)0)->{last}"
            f' == sizeof({name}), "{name}");\n'
            for last, name in last_members
        )
    )
    assert output("cc", "-fsyntax-only", "-include", HEADER, source) == ""


def test_no_files_of_the_library_depend_on_each_other_in_a_circle():
    owners, needs = {}, {}
    for source in (*paths.ROOT.glob("core/*.c"), *paths.ROOT.glob("lib/src/*.c")):
        place = str(source.relative_to(paths.ROOT)).replace("lib/", "").replace("core/", "__/core/")
        path = paths.BUILD / f"lib/CMakeFiles/fpgaecc_objects.dir/{place}.o"
        for symbol in output("nm", "-gj", "--defined-only", path).split():
            owners[symbol] = path
        needs[path] = set(output("nm", "-ju", path).split())
    assert "fpgaecc_open" in owners
    graph = {path: {owners[s] for s in symbols if s in owners} for path, symbols in needs.items()}
    graphlib.TopologicalSorter(graph).prepare()  # It raises CycleError, which names the files.
