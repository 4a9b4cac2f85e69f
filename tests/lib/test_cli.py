# SPDX-License-Identifier: MIT
"""The fpgaecc tool, as a user runs it."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from lib.tool import fpgaecc, on, succeeds
from model.reference import named_curve
from support import paths
from support.binding import Device, curve_names, library

QUICK = "rsa1024-verify"

ALL = 0xFFFFFFFF
# For faulty_sim.c: mask, match, keep, flip.
WRONG_RESULTS = (0x20FFF, 0x20E00, ALL, 1)
UNKNOWN_OPCODE = (ALL, 0x404, ALL, 1 << 15)
EVERY_JOB_FAILS_ITS_CHECK = (0x3F83F, 0x100C, ALL & ~0xFF, 0x10)


def only_opcodes(*opcodes):
    return ALL, 0x404, sum(1 << opcode for opcode in opcodes), 0


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """Gives the environment in which the simulator has a fault."""
    folder = tmp_path_factory.mktemp("faulty")
    real = paths.sim_library("prime")
    command = ["cc", "-shared", "-fPIC", f"-I{paths.ROOT / 'hw' / 'sim'}"]
    command += ["-o", folder / "libfpgaecc-sim-faulty.so", Path(__file__).with_name("faulty_sim.c")]
    subprocess.run([*command, "-Wl,--no-as-needed", real, f"-Wl,-rpath,{real.parent}"], check=True)
    return lambda fault: {
        "FPGAECC_SIM_DIR": str(folder),
        "FPGAECC_DEVICE": "sim:faulty",
        "FAULT": " ".join(map(str, fault)),
    }


def test_help_and_version_need_no_device():
    for option in ("--help", "-h"):
        assert succeeds(option, FPGAECC_DEVICE="sim:none").stdout.startswith("Usage: fpgaecc")
    version = library().fpgaecc_version().decode()
    shown = succeeds("--version", FPGAECC_DEVICE="sim:none").stdout
    assert shown == f"fpgaecc {version} (libfpgaecc {version})\n"


def test_the_manual_has_every_option():
    manual = (paths.ROOT / "docs/reference/cli.md").read_text()
    commands = ([], ["run"], ["enable"], ["disable"], ["key"], ["top"], ["stats"], ["report"])
    usages = "".join(succeeds(*command, "--help").stdout for command in commands)
    options = {"--pid", *re.findall(r"--[a-z]+", usages)}
    assert options == set(re.findall(r"--[a-z]+", manual))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "missing command"),
        (["dance"], "unknown command 'dance'"),
        (["--frobnicate", "info"], "--frobnicate"),
        (["info", "--device"], "--device"),
        (["info", "extra"], "takes no arguments"),
        (["selftest", "--json"], "belong to bench"),
        (["bench", "--full"], "belongs to selftest"),
        (["bench", QUICK, "rsa2047-sign"], "unknown operation 'rsa2047-sign'"),
        *(
            (["bench", f"--jobs={jobs}"], "--jobs takes a number")
            for jobs in ("0", "-1", "1025", "2x", "", "9" * 30)
        ),
    ],
)
def test_a_wrong_command_line_is_explained_and_exits_with_2(arguments, message):
    result = fpgaecc(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("fpgaecc: ")
    assert message in result.stderr


@pytest.mark.parametrize("command", ["info", "selftest", "bench"])
def test_a_missing_device_is_named_and_exits_with_3(command, tmp_path):
    for name in (str(tmp_path / "missing"), "sim:missing"):
        result = fpgaecc(command, "--device", name)
        assert (result.returncode, result.stdout) == (3, "")
        assert f"cannot open '{name}'" in result.stderr
        assert "FPGAECC_ERR_NO_DEVICE" in result.stderr


def test_output_that_cannot_be_written_is_a_failure():
    with Path("/dev/full").open("w") as full:
        result = fpgaecc("info", stdout=full)
    assert result.returncode == 1
    assert "cannot write" in result.stderr


def test_info_shows_what_the_device_says():
    shown = succeeds("-d", "sim:prime", "info", FPGAECC_DEVICE="sim:overridden").stdout
    fields = dict(re.findall(r"^ *([\w ]+): +(.*)$", shown, re.MULTILINE))
    with Device("sim:prime") as device:
        info, engine = device.info(), device.engine_info()
    assert fields == {
        "device": "sim:prime",
        "configuration": "prime",
        "simulated": "yes",
        "interface": f"{info.version_major}.{info.version_minor}",
        "slots": str(info.slots),
        "engines": "1",
        "field": "prime",
        "multiplier": "karatsuba",
        "contexts": str(engine.contexts),
        "modulus bits": "4096",
        "CRT bits": str(engine.crt_prime_bits),
        "curve bits": str(engine.curve_bits),
        "held curves": "P-256 P-384 P-521",
        "cycle bound": str(engine.cycle_bound),
        "operations": "mod-mul mod-add mod-sub mod-exp rsa-private rsa-crt"
        " point-mul point-check ecdsa-sign ecdsa-verify x25519 ed25519-base-mul ed25519-verify",
    }


def test_info_shows_an_operation_that_it_has_no_name_for(faulty):
    assert " ed25519-verify opcode-15\n" in succeeds("info", **faulty(UNKNOWN_OPCODE)).stdout


def test_info_shows_a_multiplier_that_it_has_no_name_for(faulty):
    shown = succeeds("info", **faulty((ALL, 0x400, ALL & ~0xFF00, 99 << 8))).stdout
    assert re.search(r"multiplier: +kind 99\n", shown)


def hardware_operations(stats):
    return json.loads(stats.read_text())["hardware"]


def test_selftest_passes_on_the_hardware(tmp_path):
    *tests, summary = on("prime", "selftest", FPGAECC_STATS=tmp_path / "stats").splitlines()
    assert all(line.endswith(" ok") for line in tests)
    assert summary == f"{len(tests)} passed, 0 failed, 0 skipped"
    assert hardware_operations(tmp_path / "stats") >= len(tests)


def test_selftest_names_what_it_cannot_test(faulty):
    shown = succeeds("selftest", **faulty((ALL, 0x404, 1 << 2, 1 << 15))).stdout
    assert "\nno known-answer test for: opcode-15\n" in shown


def test_selftest_has_an_answer_for_every_operation():
    header = (paths.ROOT / "lib" / "include" / "fpgaecc.h").read_text()
    covered = re.findall(r"FPGAECC_OP_\w+", (paths.ROOT / "cli/known_answers.c").read_text())
    assert set(covered) == set(re.findall(r"#define (FPGAECC_OP_\w+)", header))


def test_selftest_notices_wrong_results(faulty):
    result = fpgaecc("selftest", **faulty(WRONG_RESULTS))
    assert result.returncode == 1
    for name in ("modular multiplication, 256 bits", "RSA-2048 private, by CRT", "P-256 ECDH"):
        assert re.search(rf"^{name} +FAILED: wrong result$", result.stdout, re.MULTILINE)
    assert "FAILED: FPGAECC_ERR_BAD_SIGNATURE instead of FPGAECC_OK" in result.stdout


def test_selftest_skips_what_the_device_does_not_offer(faulty):
    result = succeeds("selftest", **faulty(only_opcodes(2, 3)))
    assert re.search(r"^2 passed, 0 failed, [1-9]\d* skipped$", result.stdout, re.MULTILINE)


def test_a_selftest_that_tests_nothing_fails(faulty):
    result = fpgaecc("selftest", **faulty((ALL, 0x404, 0, 1 << 15)))
    assert result.returncode == 1
    assert "supports none of the tests" in result.stderr


def test_bench_latency_is_the_devices_count_for_one_job():
    (result,) = json.loads(succeeds("bench", "--json", "--jobs=1", "ecdhbrp160r1").stdout)
    with Device("sim:prime") as device:
        device.keygen("brainpoolP160r1")  # The first job after a reset has more to erase.
        job = device.submit.ecdh("brainpoolP160r1", 5, named_curve("brainpoolP160r1").g)
        job.wait()
    assert result["latency_cycles"] == job.cycles
    # With one job nothing overlaps, so this is the same job with its transfers.
    assert job.cycles < result["saturated_cycles"] < job.cycles + 5000


def test_bench_runs_the_jobs_that_it_reports(tmp_path):
    with Device("sim:prime") as device:
        slots = device.info().slots
    result = succeeds("bench", QUICK, "--json", FPGAECC_STATS=tmp_path / "stats")
    (figures,) = json.loads(result.stdout)
    assert list(figures) == [
        "op",
        "masked",
        "latency_cycles",
        "saturated_cycles",
        "alone",
        "saturated",
    ]
    assert figures["saturated_cycles"] < figures["latency_cycles"]
    assert result.stderr == f"{QUICK}: latency, 1 job\n{QUICK}: saturated, {3 * slots} jobs\n"
    assert hardware_operations(tmp_path / "stats") == 1 + 3 * slots


def test_bench_shows_where_the_cycles_go():
    (result,) = json.loads(succeeds("bench", "--json", "--jobs=8", "rsa2048-verify").stdout)
    alone, saturated = result["alone"], result["saturated"]
    # The modulus, the input and the result have 64 words each.
    assert all(3 * 64 < run["accesses"] < 3 * 64 + 16 for run in (alone, saturated))
    # The multiplier has the same work either way.
    work = alone["multiplier"] * result["latency_cycles"]
    assert work == pytest.approx(saturated["multiplier"] * result["saturated_cycles"], rel=0.05)
    assert 0 < alone["multiplier"] < saturated["multiplier"] <= 1
    assert alone["waiting"] > saturated["waiting"]
    assert alone["transfer"] > 0 == alone["inverter"]

    table = succeeds("bench", "--jobs=8", "rsa2048-verify").stdout
    shown = re.search(r"^rsa2048-verify +alone +(\d+) +([\d.]+)%", table, re.MULTILINE)
    assert int(shown[1]) == alone["accesses"]
    assert float(shown[2]) == pytest.approx(100 * alone["multiplier"], abs=0.06)


def test_bench_masks_what_has_a_secret():
    def run(*options):
        return json.loads(
            succeeds("bench", "--json", "--jobs=1", *options, "ecdhp192", QUICK).stdout
        )

    (ecdh, verify), (masked_ecdh, unmasked_verify) = run(), run("--masked")
    assert [row["masked"] for row in (ecdh, masked_ecdh, unmasked_verify)] == [False, True, False]
    assert masked_ecdh["latency_cycles"] > ecdh["latency_cycles"]
    assert masked_ecdh["alone"]["accesses"] >= ecdh["alone"]["accesses"] + 32  # the random block
    assert unmasked_verify["latency_cycles"] == verify["latency_cycles"]
    assert (
        "\nMasked: ecdhp192\n"
        in succeeds("bench", "--masked", "--jobs=1", "ecdhp192", QUICK).stdout
    )


def test_bench_does_not_drop_masking_that_the_device_lacks(faulty):
    result = fpgaecc("bench", "--masked", "--jobs=1", "ecdhp192", **faulty((ALL, 0x408, 0, 0)))
    assert (result.returncode, result.stdout) == (1, "")
    assert "FPGAECC_ERR_FLAGS" in result.stderr


def test_bench_fails_on_a_device_that_takes_none_of_its_operations(faulty):
    result = fpgaecc("bench", **faulty(only_opcodes(2)))
    assert (result.returncode, result.stdout) == (1, "")
    assert "supports none of the default operations" in result.stderr


def test_bench_leaves_out_the_operations_that_the_device_lacks(faulty):
    results = json.loads(
        succeeds("bench", "--json", "--jobs=1", **faulty(only_opcodes(4, 8))).stdout
    )
    names = [result["op"] for result in results]
    assert names == ["ecdhp256", "ecdhbrp256r1", "ecdhp384", "rsa2048-verify"]


def test_bench_limits_the_number_of_operations():
    result = fpgaecc("bench", *[QUICK] * 257)
    assert (result.returncode, result.stdout) == (2, "")
    assert "up to 256 operations, not 257" in result.stderr


def test_bench_names_a_field_that_the_device_lacks():
    result = fpgaecc("bench", "ecdhk233")
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search(r"^fpgaecc: ecdhk233: .*FPGAECC_ERR_WRONG_FIELD", result.stderr, re.MULTILINE)


def test_bench_labels_its_rates_as_projections():
    result = succeeds("bench", "--quiet", "--jobs=2", "rsa2048-verify", QUICK)
    assert result.stderr == ""
    assert "projected operations/s" in result.stdout
    rows = [line.split() for line in result.stdout.splitlines()[2:4]]
    assert [row[0] for row in rows] == ["rsa2048-verify", QUICK]
    for _, _, saturated, *rates in rows:
        assert rates == [f"{clock / int(saturated):.0f}" for clock in (125e6, 250e6)]


def test_bench_rewrites_one_line_of_a_terminal():
    reader, terminal = pty.openpty()
    try:
        succeeds("bench", "--jobs=2", QUICK, stderr=terminal)
        os.write(terminal, b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(reader, 4096)
    finally:
        os.close(terminal)
        os.close(reader)
    assert b"\n" not in shown
    assert shown.endswith(f"{QUICK}: saturated, 2 of 2 done\r\033[K$".encode())


@pytest.mark.parametrize(
    ("fault", "error"),
    [(EVERY_JOB_FAILS_ITS_CHECK, "CHECK_FAILED"), (only_opcodes(4), "UNSUPPORTED")],
)
def test_bench_gives_no_figures_if_a_job_fails(faulty, fault, error):
    result = fpgaecc("bench", "--json", "--jobs=1", QUICK, "rsa1024-sign", **faulty(fault))
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search(rf"^fpgaecc: rsa1024-\w+: .*FPGAECC_ERR_{error}", result.stderr, re.MULTILINE)


def test_bench_has_every_named_curve():
    names = succeeds("bench", "--list").stdout.split()
    signatures = [name for name in names if name.startswith("ecdsa") and name.endswith("-sign")]
    assert len(signatures) == len(curve_names())
    assert {"ecdhbrp160t1", "ecdhsecp256k1", "ecdhsect193r2"} <= set(names)


def test_bench_lists_its_operations_without_a_device():
    names = succeeds("bench", "--list", FPGAECC_DEVICE="sim:none").stdout.split()
    assert len(names) == len(set(names))
    assert {"ecdhp521", "ecdsap192-sign", "ecdsabrp512r1-verify", "rsa4096-sign"} <= set(names)
    for curve in (f"{kind}{m}" for kind in "kb" for m in (163, 233, 283, 409, 571)):
        assert {f"ecdh{curve}", f"ecdsa{curve}-sign", f"ecdsa{curve}-verify"} <= set(names)


def test_bench_runs_its_default_set():
    results = json.loads(on("prime", "bench", "--json", "--jobs=1"))
    assert [result["op"] for result in results] == [
        *("ecdhp256", "ecdsap256-sign", "ecdsap256-verify", "ecdhbrp256r1", "ecdhp384"),
        *("ecdhx25519", "ed25519-sign", "ed25519-verify", "rsa2048-sign", "rsa2048-verify"),
    ]
