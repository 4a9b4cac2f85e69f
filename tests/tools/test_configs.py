# SPDX-License-Identifier: MIT
"""The configuration reader and the list of RTL sources."""

import re

import pytest

import configs

GOOD = "prime_engines = 2\ncontexts = 3\nslots = 32\n"
BINARY = '[binary]\nkind = "lfsr"\nengines = 2\npolynomial = [233, 74, 0]\nwidth = 8\n'


def test_a_configuration_becomes_parameters(tmp_path):
    (tmp_path / "ab-1.toml").write_text(GOOD)
    assert configs.load("ab-1", tmp_path).parameters() == {
        "PrimeEngines": "2",
        "Contexts": "3",
        "Multiplier": "1",
        "MultiplierSize": "0",
        "Slots": "32",
        "Name": "128'h61622d31",
    }


@pytest.mark.parametrize(
    ("polynomial", "field"),
    [("233, 74, 0", ["233", "74", "0", "0"]), ("163, 7, 6, 3, 0", ["163", "7", "6", "3"])],
)
def test_binary_engines_become_parameters(tmp_path, polynomial, field):
    (tmp_path / "c.toml").write_text(GOOD + BINARY.replace("233, 74, 0", polynomial))
    found = configs.load("c", tmp_path).parameters()
    assert [found[f"Field{term}"] for term in ("M", "K3", "K2", "K1")] == field
    assert [found[f"Binary{key}"] for key in ("Engines", "Kind", "Width")] == ["2", "7", "8"]


@pytest.mark.parametrize(
    ("text", "opcodes"),
    [
        (GOOD, [1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14]),
        (GOOD + 'multiplier = "csa"\n', [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]),
        (GOOD + 'operations = ["x25519", "rsa_crt"]\n', [6, 12]),
        (GOOD + 'operations = ["x25519"]\n' + BINARY, [12, 24, 25, 27]),
    ],
)
def test_the_rom_has_the_listed_operations_and_the_steps_of_binary_engines(tmp_path, text, opcodes):
    (tmp_path / "c.toml").write_text(text)
    configs.design_sources(configs.load("c", tmp_path), tmp_path)
    declared = sum(1 << opcode for opcode in opcodes)
    assert f"PrimeOpcodes = 32'h{declared:08x};" in (tmp_path / "fpgaecc_rom_pkg.sv").read_text()


@pytest.mark.parametrize(
    ("line", "one_pass"),
    [
        ("", 1),
        ("one_pass_reduction = false", 0),
        ('multiplier = "cios"', 0),
        ("multiplier_size = 136", 0),
    ],
)
def test_one_pass_reduction_is_on_wherever_it_can_be(tmp_path, line, one_pass):
    (tmp_path / "c.toml").write_text(f'{GOOD}operations = ["x25519"]\n{line}\n')
    configs.design_sources(configs.load("c", tmp_path), tmp_path)
    assert f"OnePass = 1'b{one_pass};" in (tmp_path / "fpgaecc_rom_pkg.sv").read_text()


@pytest.mark.parametrize(
    ("lines", "curves", "bits", "words", "comb_words"),
    [
        ("", 0b1110, 4096, 256, 1024),
        ('curves = ["P-521", "P-384"]', 0b1100, 4096, 256, 512),
        ("curves = []\nmodulus_bits = 2048", 0, 2048, 128, 512),
        ('curves = ["P-384"]\noperations = ["point_mul"]', 0b100, 4096, 128, 0),
    ],
)
def test_what_is_left_out_takes_no_memory(tmp_path, lines, curves, bits, words, comb_words):
    (tmp_path / "c.toml").write_text(GOOD + lines)
    configs.design_sources(configs.load("c", tmp_path), tmp_path)
    package = (tmp_path / "fpgaecc_rom_pkg.sv").read_text()
    assert f"PrimeCurves = 32'h{curves:08x};" in package
    assert f"RomModulusBits = {bits};" in package
    assert f"RomContextWords = {words};" in package
    depth = re.search(r"\] words\[(\d+)\];", (tmp_path / "fpgaecc_comb_rom.sv").read_text())
    assert (int(depth[1]) if depth else 0) == comb_words


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    (tmp_path / "c.toml").write_text(GOOD + BINARY)
    plain = configs.load("c", tmp_path)
    (tmp_path / "c.toml").write_text(GOOD + BINARY, encoding="utf-8-sig", newline="\r\n")
    assert configs.load("c", tmp_path) == plain


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c", GOOD.replace("32", "33"), "slots must be an integer from 1 to 32"),
        ("c", GOOD.replace("32", "0"), "slots must be"),
        ("c", GOOD.replace("32", "true"), "slots must be"),
        ("c", GOOD.replace("contexts = 3\n", ""), "contexts must be"),
        ("c", GOOD + "slot = 1\n", "unknown key slot"),
        ("c", GOOD + "= 1\n", "line 4"),
        ("c", GOOD + 'multiplier = "booth"\n', "multiplier must be one of: karatsuba, "),
        *(
            ("c", f"{GOOD}operations = {value}\n", "operations must list some of these, each once")
            for value in ("[]", '"x25519"', '["ed448"]', '["x25519", "x25519"]', '["poly_mul"]')
        ),
        ("c", GOOD + 'curves = ["P-224"]\n', "curves must list some of these, each once: p-256, "),
        ("c", GOOD + "modulus_bits = 3072\n", "modulus_bits must be one of: 2048, 4096"),
        ("c", GOOD + "one_pass_reduction = 1\n", "one_pass_reduction must be true or false"),
        ("c", GOOD + 'multiplier = "csa"\none_pass_reduction = true\n', "needs a Karatsuba"),
        ("c", GOOD + "multiplier_size = 136\none_pass_reduction = true\n", "of 272 bits"),
        ("c", GOOD + 'multiplier = "cios"\nuram = true\n', "uram needs a Karatsuba"),
        ("c", GOOD + "binary = 1\n", "binary must be a table"),
        ("c", GOOD + BINARY.replace("74, ", ""), "polynomial must be 3 or 5 falling"),
        ("c", GOOD + BINARY.replace("74", "233"), "polynomial must be"),
        ("c", GOOD + BINARY.replace("= 2", "= 15"), "engines must be an integer from 1 to 14"),
        ("c", GOOD + BINARY + "digit = 1\n", r"\[binary\]: unknown key digit"),
        ("seventeen-letters", GOOD, "a name is up to 16"),
    ],
)
def test_a_bad_configuration_is_refused(tmp_path, name, text, message):
    (tmp_path / f"{name}.toml").write_text(text)
    with pytest.raises(configs.ConfigError, match=message):
        configs.load(name, tmp_path)


def test_a_missing_configuration_lists_those_that_exist():
    with pytest.raises(configs.ConfigError, match=r"there are: .*pynq-z2"):
        configs.load("absent")


def test_every_package_precedes_its_users(tmp_path):
    declared = set()
    for source in configs.design_sources(configs.load("prime"), tmp_path):
        declared.add(source.stem)
        code = re.sub(r"//.*", "", source.read_text())
        assert set(re.findall(r"(\w+_pkg)::", code)) <= declared, source
    assert configs.TOP in declared
