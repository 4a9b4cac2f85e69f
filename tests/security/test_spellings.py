# SPDX-License-Identifier: MIT
"""Files and words as people have them: the same result, or else a message that names the cause."""

import ctypes
import json
import re

import pytest

from dts.trees import fpgaecc
from model.reference import named_curve
from openssl_engine import der
from openssl_engine.harness import OpenSSL
from openssl_engine.installations import SYSTEM
from support import binding
from support.paths import BUILD, sim_library

BOM = "\ufeff"
KEYGEN = ("openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "group:secp112r1")
P256_NAMES = ["P-256", "prime256v1", "secp256r1"]

# What editors, shell scripts and environment files make of a word, and of a whole file.
WORD_HABITS = {
    "cr": lambda word: f"{word}\r",
    "bom": lambda word: BOM + word,
    "blank-lines": lambda word: f"\r\n\n {word}\t\n\n",
}
FILE_HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: BOM + text,
    "blank-lines": lambda text: f"\n \n{text}\n\n",
    "no-last-newline": str.rstrip,
    "notepad": lambda text: BOM + text.replace("\n", "\r\n") + "\r\n",
}


def habits(table):
    return pytest.mark.parametrize("habit", table.values(), ids=table)


@pytest.fixture(params=["engine", "provider"])
def module(request, tmp_path):
    sim_library("prime")
    return OpenSSL(tmp_path, SYSTEM, request.param)


def said(*words, **environment):
    result = fpgaecc(*words, **environment)
    assert result.returncode == 0, result.stdout
    return result.stdout


# The tool and the library.


@habits(WORD_HABITS | {"capitals": str.upper})
def test_commands_and_devices_may_be_spelt_in_any_habit(habit):
    sim_library("prime")
    plain = said("-d", "sim:prime", "info")
    assert said("-d", habit("sim:prime"), habit("info")) == plain
    assert said("info", "\r", FPGAECC_DEVICE=habit("sim:prime")) == plain
    conf = ("--openssl-conf", BUILD / "openssl-provider.cnf")
    assert "on the device" in said(habit("doctor"), f"--device={habit('sim:prime')}", *conf)


@habits(WORD_HABITS)
def test_paths_lose_their_blanks_and_keep_their_case(habit, tmp_path):
    (tmp_path / "libfpgaecc-sim-own.so").symlink_to(sim_library("prime"))
    paths = {"FPGAECC_SIM_DIR": tmp_path, "FPGAECC_STATS": tmp_path / "Stats"}
    said("-d", "sim:own", "info", **{name: habit(str(path)) for name, path in paths.items()})
    assert json.loads((tmp_path / "Stats").read_text())["hardware"] == 0

    refusal = fpgaecc("info", FPGAECC_DEVICE=habit(str(tmp_path / "Stats"))).stdout
    assert f"cannot open '{tmp_path}/Stats': " in refusal and "NOT_FPGAECC" in refusal


@pytest.mark.parametrize("name", [*P256_NAMES, "p-256", "PRIME256V1", f"{BOM}Secp256R1\r\n"])
def test_the_library_takes_a_curves_name_in_any_habit(name):
    library, curve = binding.library(), ctypes.c_void_p()
    binding.check(library.fpgaecc_curve_by_name(ctypes.byref(curve), name.encode()))
    assert library.fpgaecc_curve_name(curve) == b"P-256"
    library.fpgaecc_curve_free(curve)


def bench(*words):
    sim_library("prime")
    return json.loads(said("-d", "sim:prime", "bench", "-q", "--json", *words))


def test_operations_go_by_any_name_of_their_curve():
    names = ["ecdhp256", "ECDHP256\r", *(f"ecdh{name}" for name in P256_NAMES)]
    assert [row["op"] for row in bench("--jobs=1", *names)] == ["ecdhp256"] * 5
    rows = bench("--jobs=1", "ECDSAbrainpoolP160r1-Sign", "ecdsaBRAINPOOLP160R1-verify")
    assert [row["op"] for row in rows] == ["ecdsabrp160r1-sign", "ecdsabrp160r1-verify"]


def test_counts_may_have_leading_zeros_or_be_hexadecimal():
    plain = bench("--jobs", "10", "rsa1024-verify")
    assert plain != bench("--jobs", "8", "rsa1024-verify")
    for ten in ("010", "0xa", "0X00A\r"):
        assert bench("--jobs", ten, "RSA1024-VERIFY") == plain


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["bench", "--jobs", "0x\r"], "--jobs takes a number from 1 to 1024, not '0x'"),
        (["bench", "--jobs", str(2**64 + 1)], "--jobs takes a number"),
        (["bench", "--JSON"], "unrecognized option '--JSON'"),
        (["bench", "ecdhP-255\r"], "unknown operation 'ecdhP-255'"),
        (["bench", "ecdsaP-256"], "unknown operation 'ecdsaP-256'"),
        (["bench", *["ecdhp256"] * 257], "bench takes up to 256 operations"),
    ],
)
def test_what_the_tool_does_not_take_is_named(words, message):
    result = fpgaecc(*words)
    assert result.returncode == 2 and message in result.stdout


OVERLAY = {"family": "zynqmp", "address": "0xa0100000", "clock": "100", "interrupt": "104"}
OVERLAY |= {"port-width": "64", "firmware": "Own.bit.bin"}


def overlay(target, options, habit=str):
    said("overlay", *(habit(w) for item in options.items() for w in (f"--{item[0]}", item[1])),
         "-o", habit(str(target)))  # fmt: skip
    return target.read_bytes()


@pytest.mark.parametrize(
    "changes",
    [
        {"family": "ZynqMP", "address": "0XA0100000"},
        {"address": "0x00_A010_0000", "clock": "0100.00", "interrupt": "0104", "port-width": "064"},
        {"address": str(0xA0100000), "clock": "0x64", "interrupt": "0x68", "port-width": "0x40"},
    ],
    ids=["capitals", "leading-zeros", "other-base"],
)
def test_the_spelling_of_an_overlays_values_changes_nothing(tmp_path, changes):
    assert overlay(tmp_path / "own", OVERLAY | changes) == overlay(tmp_path / "plain", OVERLAY)


@habits(WORD_HABITS)
def test_the_spelling_of_an_overlays_words_changes_nothing(tmp_path, habit):
    assert overlay(tmp_path / "own", OVERLAY, habit) == overlay(tmp_path / "plain", OVERLAY)


# The engine and the provider.


@habits(WORD_HABITS | {"capitals": str.upper})
def test_variables(module, habit):
    def counts(**variables):
        outcome = module.configured(*KEYGEN, **{k: habit(v) for k, v in variables.items()})
        assert "\r" not in outcome.stderr
        return outcome.status, *outcome.counts

    assert counts(FPGAECC_DEVICE="sim:absent\t, sim:prime ,sim:absent") == (0, 1, 0)
    assert counts(FPGAECC_OFFLOAD="rsa, ec-keygen") == (0, 1, 0)
    assert counts(FPGAECC_OFFLOAD="-ec") == (0, 0, 0)
    assert counts(FPGAECC_OFFLOAD="", FPGAECC_DEVICE="sim:absent", FPGAECC_STRICT="0") == (0, 0, 1)
    assert counts(FPGAECC_DEVICE="sim:absent", FPGAECC_STRICT="yes") == (1, 0, 0)


@pytest.mark.parametrize("variable", ["FPGAECC_STRICT", "FPGAECC_MASKED"])
def test_only_a_plain_no_turns_a_safeguard_off(module, variable):
    def is_on(value):
        variables = {"FPGAECC_DEVICE": "sim:absent", "FPGAECC_STRICT": "0", variable: value}
        return module.configured(*KEYGEN, **variables).status

    assert not any(map(is_on, ["00", "0x0", "No", "FALSE", "off"]))
    assert all(map(is_on, ["01", "0x1", "True", "of", "0x", "0 0", str(2**64)]))


def with_settings(module, settings):
    text, count = re.subn("(?m)^# strict = 1$", settings, module.config.read_text())
    assert count == 1
    return text


def keygen_with(module, content):
    return module.run("env", "-u", "FPGAECC_DEVICE", *KEYGEN, OPENSSL_CONF=module.file(content))


@habits(FILE_HABITS)
def test_configuration_files(module, habit):
    text = with_settings(module, "device = SIM:Prime\n\nstrict = 01\noffload = None,EC-Keygen")
    keygen_with(module, habit(text).encode()).output(hardware=1)
    conf = ("--openssl-conf", module.file(habit(module.config.read_text()).encode()))
    assert "on the device" in said("doctor", "-d", "sim:prime", *conf)


@pytest.mark.parametrize("key", ["STRICT", "Strict", "sTriCt"])
def test_a_key_in_capitals_is_never_dropped(module, key):
    text = with_settings(module, f"device = sim:absent\n{key} = 1")
    keygen_with(module, text.encode()).assert_refused("forbids falling back")


def test_the_doctor_names_a_file_in_utf16(module):
    conf = module.file(module.config.read_text().encode("utf-16"))
    result = fpgaecc("doctor", "-d", "sim:prime", "--openssl-conf", conf)
    assert result.returncode == 1 and f"{conf} is UTF-16" in result.stdout


def test_separators_alone_are_not_a_list(module):
    outcome = module.configured(*KEYGEN, FPGAECC_OFFLOAD=",\r")
    assert 'unknown operation ","' in outcome.stderr and outcome.counts == (0, 0)


@habits(FILE_HABITS)
def test_key_files(module, habit):
    def pem(*arguments):
        return module.file(habit(module.software(*arguments).decode()).encode())

    curve = named_curve("secp112r1")
    key = pem("pkey", "-in", module.file(der.ec_private_key(curve, 12345)))
    peer = pem("pkey", "-pubout", "-in", module.file(der.ec_private_key(curve, 777)))
    outcome = module.configured("openssl", "pkeyutl", "-derive", "-inkey", key, "-peerkey", peer)
    assert int.from_bytes(outcome.output(hardware=1)) == curve.mul(12345 * 777, curve.g)[0]

    # These go through the provider's own decoder.
    parameters = pem("ecparam", "-name", "secp112r1")
    assert module.configured("openssl", "genpkey", "-paramfile", parameters).output(hardware=1)


def test_a_scalar_with_leading_zeros_or_without(module):
    curve = named_curve("secp112r1")
    peer = module.file(der.ec_public_key(curve, curve.g))
    parameters = der.tagged(0xA0, der.curve_parameters(curve, explicit=False))
    for length in (2, 14, 20):
        key = module.file(der.sequence(1, der.octets((12345).to_bytes(length)), parameters))
        outcome = module.configured(
            "openssl", "pkeyutl", "-derive", "-inkey", key, "-peerkey", peer
        )
        assert int.from_bytes(outcome.output(hardware=1)) == curve.mul(12345, curve.g)[0]


@pytest.mark.parametrize("name", [*P256_NAMES, "p-256", "PRIME256V1"])
@pytest.mark.parametrize(
    "command", ["ecparam -genkey -name ", "genpkey -algorithm EC -pkeyopt group:"]
)
def test_curve_names_are_openssls(module, command, name):
    """The module takes each name that OpenSSL alone takes, and refuses the others in its words."""
    words = ("openssl", *f"{command}{name}".split())
    alone, ours = module.run(*words), module.configured(*words)
    if alone.status == 0:
        assert ours.status == 0 and ours.counts[0] > 0 and ours.counts[1] == 0, ours
        text = module.software("pkey", "-in", module.file(ours.stdout), "-text")
        assert b"NIST CURVE: P-256" in text
    else:
        assert name not in P256_NAMES[:2] and ours.status == 1
        assert re.search("invalid curve|unknown group|" + name, ours.stderr), ours
