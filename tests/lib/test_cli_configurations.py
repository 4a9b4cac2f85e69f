# SPDX-License-Identifier: MIT
"""The fpgaecc tool on binary engines and on the other multipliers."""

import json
import re

import pytest

import configs
from lib.rig import open_sim
from lib.tool import on, succeeds
from model.reference import named_curve
from support.marks import slow, slow_unless

QUICK = "rsa1024-verify"


def test_info_names_a_binary_field_and_its_curves():
    engine = on("pynq-z2", "info").split("engine 1\n")[1].split("engine 2\n")[0]
    fields = dict(re.findall(r"^ *([\w ]+): +(.*)$", engine, re.MULTILINE))
    del fields["contexts"], fields["cycle bound"]
    assert fields == {
        "field": "binary",
        "multiplier": "lfsr",
        "polynomial": "x^163 + x^7 + x^6 + x^3 + 1",
        "named curves": "K-163 B-163 sect163r1",
        "operations": "field-mul binary-point-mul binary-point-check binary-ecdsa-sign"
        " binary-ecdsa-verify",
    }


@pytest.mark.parametrize(
    ("config", "multipliers"),
    [
        slow("prime-dfp", ["karatsuba-dfp"]),
        slow("cios", ["cios"]),
        ("pynq-z2", ["karatsuba", "lfsr"]),
        slow("llecc-163", ["karatsuba", "llecc"]),
        slow("lfsr-163", ["csa", "lfsr"]),
    ],
)
def test_info_names_the_multipliers(config, multipliers):
    assert re.findall(r"multiplier: +(.*)", on(config, "info")) == multipliers


# Seconds in the simulator, and a tenth of a second on an FPGA.
SELFTEST_CYCLES = 10_000_000


@pytest.mark.parametrize("config", [slow_unless(c == "prime", c) for c in configs.names()])
def test_selftest_covers_every_operation_and_stays_short(config, tmp_path):
    shown = on(config, "selftest", FPGAECC_STATS=tmp_path / "stats")
    assert "no known-answer test" not in shown
    assert json.loads((tmp_path / "stats").read_text())["cycles"] < SELFTEST_CYCLES


@pytest.mark.slow
def test_selftest_runs_its_long_tests_on_request():
    assert "needs --full" in on("cios", "selftest")
    assert "needs --full" not in on("cios", "selftest", "--full")


def test_bench_gives_core_cycles_for_binary_curves():
    names = ["ecdhk163", "ecdhb163", "ecdsak163-sign", "ecdsab163-verify", QUICK]
    *binary, rsa = json.loads(on("pynq-z2", "bench", "--json", "--jobs=2", *names))
    with open_sim("pynq-z2") as device:
        job = device.submit.ecdh("K-163", 5, named_curve("K-163").g, validated=True)
        job.wait()
    assert [result["op"] for result in (*binary, rsa)] == names
    assert {result["core_cycles"] for result in binary} == {job.core_cycles}
    assert binary[0]["latency_cycles"] == job.cycles
    assert "core_cycles" not in rsa

    table = on("pynq-z2", "bench", "--jobs=1", "ecdhk163", QUICK).splitlines()
    cores = [line.split()[1] for line in table[1:4]]
    assert cores == ["core", str(job.core_cycles), "-"]


@pytest.mark.slow
def test_bench_runs_every_operation_that_it_lists():
    names = succeeds("bench", "--list").stdout.split()

    def config(name):
        if name.startswith("mlkem"):
            return "mlkem"
        m = match[1] if (match := re.match(r"ec(?:dh|dsa)(?:k|b|sect)(\d+)", name)) else None
        return "prime" if m is None else f"lfsr-{m}" if m in ("193", "239") else f"hpecc-{m}"

    for name in names:
        (result,) = json.loads(on(config(name), "bench", "--json", "--jobs=2", name))
        assert result["op"] == name


def test_selftest_has_the_binary_tests_of_the_devices_field_only():
    *tests, summary = on("pynq-z2", "selftest").splitlines()
    assert summary == f"{len(tests)} passed, 0 failed, 0 skipped"
    binary = {line.split()[0] for line in tests if line.startswith(("K-", "B-", "sect"))}
    assert binary == {"K-163", "B-163"}


def test_the_default_set_of_bench_has_the_devices_binary_curve():
    names = [result["op"] for result in json.loads(on("pynq-z2", "bench", "--json", "--jobs=1"))]
    assert names[-4:] == ["mlkem768-decap", "ecdhk163", "ecdsak163-sign", "ecdsak163-verify"]
