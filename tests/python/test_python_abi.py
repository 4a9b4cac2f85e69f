# SPDX-License-Identifier: MIT
"""The package against fpgaecc.h, and as a user's type checker and interpreter see it."""

import ast
import ctypes
import inspect
import re
import subprocess
import sys

import pytest

import fpgaecc
import generate_abi
from fpgaecc import _abi
from support import paths

PACKAGE = paths.ROOT / "python" / "fpgaecc"
CODE = re.sub(r"/\*.*?\*/", "", generate_abi.HEADER.read_text(), flags=re.DOTALL)
DECLARED = set(re.findall(r"\b(fpgaecc_\w+)\(", CODE))


def python(program, *options):
    command = [sys.executable, *options, "-c", program]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_the_generated_declarations_are_current():
    assert generate_abi.OUTPUT.read_text() == generate_abi.generate(), "run `make generate`"
    assert set(_abi.FUNCTIONS) == DECLARED


def test_the_compiler_agrees_with_every_constant_and_layout():
    facts = {f"FPGAECC_{name}": value for name, value in vars(_abi).items() if type(value) is int}
    for prefix, kind in (
        ("FIELD", _abi.Field),
        ("MULTIPLIER", _abi.Multiplier),
        ("OP", _abi.Operation),
        ("USE", _abi.Use),
    ):
        facts |= {f"FPGAECC_{prefix}_{member.name}": member.value for member in kind}
    for status in _abi.Status:
        facts[f"FPGAECC_{'ERR_' * (status > _abi.Status.PENDING)}{status.name}"] = status.value
    for kind in vars(_abi).values():
        if isinstance(kind, type) and issubclass(kind, ctypes.Structure):
            name = "fpgaecc" + re.sub("[A-Z]", lambda m: "_" + m[0].lower(), kind.__name__)
            facts[f"sizeof({name})"] = ctypes.sizeof(kind)
            for member, _ in kind._fields_:
                facts[f"offsetof({name}, {member})"] = getattr(kind, member).offset
    assert {"sizeof(fpgaecc_bus)", "FPGAECC_ERR_BUS", "FPGAECC_COFACTOR"} <= facts.keys()

    source = "".join(
        f'_Static_assert({key} == {value}, "{key}");\n' for key, value in facts.items()
    )
    command = ["cc", "-fsyntax-only", "-include", generate_abi.HEADER, "-x", "c", "-"]
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_the_package_uses_every_function():
    sources = "".join(path.read_text() for path in PACKAGE.glob("*.py") if path.stem != "_abi")
    unused = DECLARED - set(re.findall(r"library\(\)\.(\w+)", sources))
    # An EcKey keeps its Curve, and only the OpenSSL modules look for sandboxes.
    assert unused == {"fpgaecc_ec_key_curve", "fpgaecc_note_sandbox", "fpgaecc_use_sha512"}


def test_every_operation_also_blocks_and_is_documented():
    manual = (paths.ROOT / "docs/reference/python.md").read_text()
    operations = [name for name in vars(fpgaecc.Submitter) if not name.startswith("_")]
    assert "ecdh" in operations
    for name in operations:
        assert getattr(fpgaecc.Device, name).__doc__ == getattr(fpgaecc.Submitter, name).__doc__
        assert f"`{name}(" in manual
    assert inspect.signature(fpgaecc.Device.ecdh).return_annotation is bytes


def test_the_versions_agree():
    assert fpgaecc.__version__ == fpgaecc.library_version()


def test_the_syntax_is_that_of_the_boards_python():
    for path in PACKAGE.glob("*.py"):
        assert ast.parse(path.read_text(), feature_version=(3, 10)).body


@pytest.mark.usefixtures("source_tree_environment")
def test_pynq_is_imported_only_when_it_is_needed():
    result = python(
        "import sys; sys.modules['pynq'] = None\n"
        "from fpgaecc import *\n"
        "print(Device('sim:prime').mod_mul(6, 7, 11))\n"
        "from fpgaecc import SimulatedBoard"
    )
    assert result.stdout == "9\n"
    assert "ModuleNotFoundError: import of pynq halted" in result.stderr


@pytest.mark.usefixtures("source_tree_environment")
def test_a_library_that_cannot_be_loaded_is_named(tmp_path, monkeypatch):
    (tmp_path / "libfpgaecc.so.0").write_text("not a library")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert (
        "ImportError: fpgaecc needs libfpgaecc" in python("import fpgaecc as f; f.Device()").stderr
    )


@pytest.mark.slow
def test_a_type_checker_sees_through_the_operations(tmp_path, monkeypatch):
    monkeypatch.setenv("MYPYPATH", str(PACKAGE.parent))
    program = (
        "import fpgaecc\n"
        "device = fpgaecc.Device()\n"
        "key = device.submit.ec_keygen('P-256').result()\n"
        "secret: bytes = device.ecdh(key, key.public)\n"
        "wrong: int = device.ecdh(key, key.public)\n"
        "device.rsa_public(key, 2)\n"
    )
    result = python(
        program, "-m", "mypy", "--strict", "--python-version=3.10", f"--cache-dir={tmp_path}"
    )
    assert re.findall(r"^(.*): error", result.stdout, re.M) == ["<string>:5", "<string>:6"]
