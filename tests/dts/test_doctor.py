# SPDX-License-Identifier: MIT
"""What `fpgaecc doctor` can be shown without a kernel: trees, and OpenSSL on the simulator."""

import itertools
import json
import subprocess

import pytest

from dts.trees import compile_tree, fpgaecc, parse
from support.paths import BUILD, ROOT, sim_library

TREE = """
/dts-v1/;
/ {
    #address-cells = <2>;
    #size-cells = <2>;
    interrupt-parent = <&gic>;
    gic: gic { interrupt-controller; #interrupt-cells = <3>; };
    gpio: gpio { interrupt-controller; #interrupt-cells = <2>; };
    clock: clock { #clock-cells = <0>; };

    bus: bus {
        #address-cells = <1>;
        #size-cells = <1>;
        ranges = <0 0 0x80000000 0x1000>, <0x1000000 0 0xa0000000 0x1000000>;
        ours: crypto@1100000 {
            compatible = "vendor,own", "fpgaecc,fpgaecc-1.0";
            reg = <0x1100000 0x40000>;
            interrupts = <0 104 4>;
            clocks = <&clock>;
        };
    };
    other: other { };
};
"""

ADDRESS_CLASH = "the address 0xa0100000 of /bus/crypto@1100000 clashes with /other"
INTERRUPT_CLASH = "interrupt 104 of /bus/crypto@1100000 clashes with /other"
ENGINE = (ROOT / "openssl-engine/engine.cnf").read_text()
PROVIDER = (BUILD / "openssl-provider.cnf").read_text()


def examine(tmp_path, change=""):
    return fpgaecc("doctor", "--tree", compile_tree(TREE + change, tmp_path / "tree.dtb"))


def problem(result):
    """The one obstacle, which is followed only by its remedy."""
    assert result.returncode == 1, result.stdout
    *before, line, remedy = result.stdout.splitlines()
    assert all(earlier.startswith("ok ") for earlier in before), result.stdout
    assert line.startswith("PROBLEM") and remedy.startswith("to fix"), result.stdout
    return line


@pytest.mark.parametrize(
    "change",
    [
        "",
        "&other { reg = <0 0xa00ff000 0 0x1000>, <0 0xa0140000 0 0x1000>; };",
        "&other { reg = <0 0x1100000 0 0x1000>, <1 0xa0100000 0 0x1000>; };",
        '&other { reg = <0 0xa0100000 0 4>; interrupts = <0 104 4>; status = "disabled"; };',
        "&other { interrupts = <0 105 4>, <1 104 4>; };",
        "&other { interrupt-parent = <&gpio>; interrupts = <104 4>; };",
        "&other { #address-cells = <1>; #size-cells = <1>; a { reg = <0xa0100000 4>; }; };",
        "&other { interrupt-parent = <&other>; interrupts = <0 104 4>; };",
        "&other { reg = <0 0xa0100000 0>; interrupts = <0 104>; };",
        "&ours { /delete-property/ interrupts; }; &other { interrupts = <0 104 4>; };",
    ],
)
def test_a_neighbour_is_no_obstacle(tmp_path, change):
    result = examine(tmp_path, change)
    assert result.returncode == 0, result.stdout
    assert result.stdout.startswith("ok       the device tree has /bus/crypto@1100000")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("/delete-node/ &ours;", "the device tree has no node for an fpgaecc"),
        ('&ours { status = "disabled"; };', "/bus/crypto@1100000 is disabled"),
        ('&bus { status = "disabled"; };', "/bus/crypto@1100000 is disabled"),
        ('&ours { compatible = "fpgaecc,fpgaecc-2.0"; };', "wrong interface version"),
        ("&ours { reg = <0x1100000 0x10000>; };", "covers 0x10000 bytes, not 0x40000"),
        ("&ours { reg = <0x2000000 0x40000>; };", "no reg that the processor can reach"),
        ("&ours { /delete-property/ clocks; };", "names no clock"),
        ("&other { reg = <0 0xa00ff000 0 0x1001>; };", ADDRESS_CLASH),
        ("&other { reg = <0 0 0 4>, <0 0xa013ffff 0 1>; };", ADDRESS_CLASH),
        ("&other { reg = <0 1 0xffffffff 0xffffffff>; };", ADDRESS_CLASH),
        ("&other { interrupts = <0 1 4>, <0 104 1>; };", INTERRUPT_CLASH),
        ("&other { interrupts-extended = <&gpio 3 4>, <&gic 0 104 4>; };", INTERRUPT_CLASH),
        ('&other { compatible = "fpgaecc,fpgaecc-1.0"; };', "/other has no reg"),
    ],
)
def test_a_fault_of_the_tree_is_named(tmp_path, change, message):
    assert message in problem(examine(tmp_path, change))


def test_a_folder_is_read_like_a_blob(tmp_path):
    blob = compile_tree(TREE + "&other { interrupts = <0 104 4>; };", tmp_path / "tree.dtb")
    for path, properties in parse(blob).items():
        folder = tmp_path / f"base{path}"
        folder.mkdir()
        for name, value in properties.items():
            (folder / name).write_bytes(value)
    assert INTERRUPT_CLASH in problem(fpgaecc("doctor", "--tree", tmp_path / "base"))


def test_a_folder_that_is_too_deep_is_refused(tmp_path):
    tmp_path.joinpath(*"a" * 100).mkdir(parents=True)
    result = fpgaecc("doctor", "--tree", tmp_path)
    assert result.returncode == 1
    assert "levels for a device tree" in result.stdout


@pytest.mark.parametrize("command", ["doctor", "overlay"])
def test_a_command_has_help_and_takes_only_options(command):
    shown, refused = fpgaecc(command, "--help"), fpgaecc(command, "stray")
    assert (shown.returncode, refused.returncode) == (0, 2)
    assert shown.stdout.startswith(f"Usage: fpgaecc {command}")
    assert f"{command} takes only options, but got 'stray'" in refused.stdout


def with_cell(blob, offset, value):
    return blob[:offset] + value.to_bytes(4) + blob[offset + 4 :]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda blob: b"", "is not a device-tree blob"),
        (lambda blob: TREE.encode(), "is not a device-tree blob"),
        *((lambda blob, n=n: blob[:n], "is a truncated") for n in (4, 39, 40, 200, -1)),
        (lambda blob: with_cell(blob, 4, 0xFFFFFFFF), "is a truncated"),
        (lambda blob: with_cell(blob, 20, 3), "is a damaged device-tree blob (FDT_ERR_BADVERSION)"),
        (lambda blob: with_cell(blob, 56, 99), "is a damaged device-tree blob"),
        (lambda blob: blob + bytes(4 << 20), "is over the limit of 4 MiB"),
    ],
)
def test_a_bad_blob_gets_a_clear_error(tmp_path, spoil, message):
    path = compile_tree(TREE, tmp_path / "tree.dtb")
    path.write_bytes(spoil(path.read_bytes()))
    result = fpgaecc("doctor", "--tree", path)
    assert result.returncode == 1
    assert result.stdout.startswith(f"fpgaecc: {path} {message}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("/dts-v1/; /plugin/; &bus { a { }; };", "is an overlay, not a board's whole tree"),
        ("/dts-v1/; / {" + "a {" * 33 + "};" * 34, "is over the limit of 32 levels"),
    ],
)
def test_another_kind_of_blob_gets_a_clear_error(tmp_path, text, message):
    result = fpgaecc("doctor", "--tree", compile_tree(text, tmp_path / "tree.dtb"))
    assert (result.returncode, message in result.stdout) == (1, True)


def test_no_damaged_cell_brings_the_tool_down(tmp_path):
    path = compile_tree(TREE, tmp_path / "tree.dtb", symbols=False)
    blob = path.read_bytes()
    values = itertools.cycle([0, 1, 2, 3, 0x7FFFFFFF, 0xFFFFFFFF, 0x100])
    for offset, value in zip(range(0, len(blob), 4), values, strict=False):
        path.write_bytes(with_cell(blob, offset, value))
        result = subprocess.run(
            [BUILD / "bin/fpgaecc", "doctor", "--tree", path], capture_output=True, timeout=60
        )
        assert result.returncode in (0, 1) and result.stdout + result.stderr, (offset, value)


def test_a_missing_tree_is_named(tmp_path):
    result = fpgaecc("doctor", "--tree", tmp_path / "absent")
    assert f"cannot read the device tree {tmp_path}/absent: No such file" in result.stdout


@pytest.mark.parametrize("words", [["extra"], ["--json"], ["--tree=a", "--device=b"]])
def test_a_wrong_command_line_is_refused(words):
    result = fpgaecc("doctor", *words)
    assert result.returncode == 2
    assert "try 'fpgaecc doctor --help'" in result.stdout


def with_openssl(tmp_path, text, **environment):
    sim_library("prime")
    path = tmp_path / "openssl.cnf"
    if text is not None:
        path.write_text(text)
    return fpgaecc(
        "--device",
        "sim:prime",
        "doctor",
        OPENSSL_CONF=str(path),
        FPGAECC_SYSTEM_CONF="/dev/null",
        **environment,
    )


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (ENGINE, "engine"),
        (PROVIDER, "provider"),
        (f".include {ROOT}/openssl-engine/engine.cnf\n", "engine"),
        (
            ENGINE.replace("fpgaecc = ", "own = ").replace(
                "_engine]", "_engine]\nengine_id=fpgaecc"
            ),
            "engine",
        ),
    ],
    ids=["engine", "provider", "included", "renamed"],
)
def test_a_working_configuration_passes(tmp_path, text, kind):
    stats = tmp_path / "stats"
    result = with_openssl(tmp_path, text, FPGAECC_STATS=str(stats))
    assert result.returncode == 0, result.stdout
    assert f"loads, with the {kind}\nok       OpenSSL signed with P-256 on the" in result.stdout
    assert json.loads(stats.read_text())["hardware"] > 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "openssl.cnf (No such file or directory"),
        ("a = b\n[open\n", "has an error in line 2"),
        ("", "loads neither the provider nor the engine"),
        (ENGINE.replace("[openssl_init]", "[unused]"), "loads neither the provider nor the engine"),
        (ENGINE.replace("RSA,EC", "RSA"), "OpenSSL signs with P-256 in software"),
        (PROVIDER.replace("default_properties", "#").replace("alg_section", "#"), "in software"),
        (PROVIDER.replace("activate = 1", ""), "names the provider, but it is not active"),
    ],
    ids=["absent", "syntax", "empty", "unused", "rsa-only", "not-preferred", "inactive"],
)
def test_a_fault_of_the_configuration_is_named(tmp_path, text, message):
    assert message in problem(with_openssl(tmp_path, text))


@pytest.mark.parametrize("kind", ["engine", "provider"])
def test_a_module_that_is_not_installed_is_named(tmp_path, kind):
    text = (
        ENGINE if kind == "engine" else PROVIDER.replace(f"{BUILD}/lib/ossl-modules", str(tmp_path))
    )
    line = problem(with_openssl(tmp_path, text, OPENSSL_ENGINES=str(tmp_path)))
    assert f"names the {kind}, but does not load" in line
    assert f"{tmp_path}/fpgaecc.so" in line


def test_a_device_in_the_configuration_is_noted(tmp_path):
    text = PROVIDER.replace("[fpgaecc_provider]", "[fpgaecc_provider]\ndevice = sim")
    assert "openssl.cnf selects the device sim\n" in with_openssl(tmp_path, text).stdout
