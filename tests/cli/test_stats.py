# SPDX-License-Identifier: MIT
"""`fpgaecc stats`, `top` and `doctor --pid` on the simulator, and what the modules tell syslog."""

import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import sys
import termios

import pytest
from prometheus_client.parser import text_string_to_metric_families

from lib.tool import TOOL, fpgaecc
from support.paths import BUILD

KEY = "key P-256"
# `prime` has no binary engine.
SOFTWARE_KEY = "key sect163k1"
MISSING = {"FPGAECC_DEVICE": "sim:none"}
ENGINE = (TOOL, "run", "--engine")
MODULES = pytest.mark.parametrize(("module", "wrapper"), [("provider", ()), ("engine", ENGINE)])


def counts(process):
    return process["hardware"], process["fallback"], process["refused"]


def metrics(machine):
    text = machine.output(TOOL, "stats", "--prometheus", "--interval=0.01")
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)
    samples = [each for family in text_string_to_metric_families(text) for each in family.samples]
    series = {(sample.name, *sample.labels.items()) for sample in samples}
    assert len(series) == len(samples)
    return samples


def doctor(machine, pid, status):
    result = machine.run(TOOL, "doctor", "--pid", pid)
    assert result.returncode == status, result.stdout + result.stderr
    assert ("PROBLEM" in result.stdout) == ("to fix" in result.stdout) == (status == 1)
    return result.stdout


def test_an_idle_machine_has_empty_lists(machine):
    assert machine.stats() == {"devices": [], "processes": [], "unreadable": 0}


@MODULES
def test_every_format_has_the_counts_that_the_process_writes_at_its_end(machine, module, wrapper):
    subject = machine.subject(*wrapper, FPGAECC_STATS="counts")
    pid = subject.tell(KEY, KEY, KEY, SOFTWARE_KEY, SOFTWARE_KEY, "clearenv")
    stats, samples, table = machine.stats(), metrics(machine), machine.output(TOOL, "stats")
    verdict = doctor(machine, pid, 0)
    subject.process.communicate(b"exit\n")
    own = json.loads((machine.folder / "counts").read_text())
    assert (own["pid"], own["hardware"], own["fallback"]) == (pid, 3, 2)

    (process,), (device,) = stats["processes"], stats["devices"]
    assert process.items() >= own.items() | {("command", "subject"), ("module", module)}
    assert process["fallback_reasons"] == {"FPGAECC_ERR_WRONG_FIELD": 2}
    assert process["latency_cycles"] == pytest.approx(own["cycles"] / 3)
    assert (process["hardware_per_second"], process["latency_seconds"]) == (0, None)
    idle = {"name": "sim:prime", "pid": pid, "jobs": 3, "queue": 0, "load": 0}
    assert device.items() >= idle.items()

    values = {sample.name.removeprefix("fpgaecc_"): sample.value for sample in samples}
    for name in ("hardware", "fallback", "cycles"):
        assert values[f"process_{name}_total"] == own[name]
    assert (values["process_fallback_reasons_total"], values["device_jobs_total"]) == (2, 3)

    assert re.search(rf"^ +{pid} subject +{module} +3 +0.0 +2 +0.0 +\d+ cyc$", table, re.M)
    assert "2 fell back: the bitstream is not built for this binary field\n" in table
    assert "answered 3 of its jobs" in verdict
    assert "2 of its operations fell back to software: the bitstream is not" in verdict


@MODULES
def test_a_module_that_was_never_used_shows_as_such(machine, module, wrapper):
    pid = machine.subject(*wrapper).tell("load")
    process = machine.processes()[pid]
    assert (process["used"], counts(process)) == (False, (0, 0, 0))
    assert re.search(rf"{pid} subject +{module} +loaded, never used", machine.output(TOOL, "stats"))
    assert f"loaded the {module}, but has never used it" in doctor(machine, pid, 1)


def test_a_forked_worker_counts_for_itself_even_in_a_chroot(machine):
    subject = machine.subject()
    parent = subject.tell(KEY, SOFTWARE_KEY)
    child = subject.tell("fork", f"chroot {machine.folder}", "close", "clearenv", KEY, KEY)
    processes = machine.processes()
    assert (counts(processes[parent]), counts(processes[child])) == ((1, 1, 0), (2, 0, 0))
    assert processes[child]["fallback_reasons"] == {}
    subject.tell("exit")
    assert list(machine.processes()) == [parent]


def test_doctor_judges_an_idle_master_by_its_workers(machine):
    subject = machine.subject()
    master = subject.tell("load")
    worker = subject.tell("fork", KEY)
    assert f"its child {worker} does" in doctor(machine, master, 0)


def test_a_busy_process_comes_first_with_its_rate_and_its_devices_load(machine):
    idle = machine.subject().tell(KEY)
    busy = machine.subject().tell(KEY, *["thread"] * 4)
    while True:
        before = machine.processes()[busy]["hardware"]
        stats = json.loads(machine.output(TOOL, "stats", "--json", "--interval=0.5"))
        first, second = stats["processes"]
        (device,) = (device for device in stats["devices"] if device["pid"] == busy)
        if first["hardware_per_second"] > 0 and device["queue"] > 0:
            break
    assert (first["pid"], second["pid"]) == (busy, idle)
    assert first["hardware_per_second"] <= (first["hardware"] - before) / 0.5
    assert 0 < device["load"] <= 1 and device["queue"] == first["queue"] <= 4


@pytest.mark.parametrize(
    ("strict", "expected", "start", "end"),
    [(0, (0, 2, 0), "<12>", "using software"), (1, (0, 0, 2), "<11>", "forbid software")],
)
def test_a_missing_device_is_counted_diagnosed_and_logged_once(
    machine, strict, expected, start, end
):
    pid = machine.subject(**MISSING, FPGAECC_STRICT=strict).tell(KEY, KEY)
    process = machine.processes()[pid]
    assert counts(process) == expected
    assert process["fallback_reasons"] | process["refused_reasons"] == {"FPGAECC_ERR_NO_DEVICE": 2}
    assert "its device fails: no such device" in doctor(machine, pid, 1)
    (message,) = machine.syslog()
    assert message.startswith(start) and message.endswith(end)
    assert re.search(r"subject: fpgaecc: .* on sim:none: .*FPGAECC_ERR_NO_DEVICE", message)


@MODULES
@pytest.mark.parametrize(("strict", "expected"), [(0, (1, 2, 0)), (1, (1, 0, 2))])
def test_a_sandboxed_process_is_counted_and_lives(machine, module, wrapper, strict, expected):
    subject = machine.subject(*wrapper, FPGAECC_STRICT=strict, FPGAECC_STATS="counts")
    pid = subject.tell(KEY, "sandbox", KEY, KEY)
    process = machine.processes()[pid]
    assert (process["module"], counts(process)) == (module, expected)
    assert process["fallback_reasons"] | process["refused_reasons"] == {"SANDBOX": 2}
    assert "PROBLEM  it is in a seccomp sandbox" in doctor(machine, pid, 1)
    subject.process.communicate(b"exit\n")
    assert (subject.process.returncode, machine.syslog()) == (0, [])


@pytest.mark.parametrize("module", ["provider", "engine"])
@pytest.mark.parametrize(("line", "word"), [("stict = 1", "stict"), ("offload = rza", "rza")])
def test_a_mistake_in_the_modules_section_is_named_everywhere(machine, module, line, word):
    conf = machine.folder / "mistaken.cnf"
    conf.write_text((BUILD / f"openssl-{module}.cnf").read_text().replace("# strict = 1", line))
    pid = machine.subject("env", f"OPENSSL_CONF={conf}").tell(KEY, KEY)
    process = machine.processes()[pid]
    assert word in process["problem"] and process["refused_reasons"] == {"MISTAKE": 2}
    (message,) = machine.syslog()
    for shown in (message, machine.output(TOOL, "stats"), doctor(machine, pid, 1)):
        assert process["problem"] in shown
    result = machine.run(TOOL, "doctor", "-d", "sim:prime", "--openssl-conf", conf)
    assert result.returncode == 1
    assert f"PROBLEM  the {module} reports: {process['problem']}\n" in result.stdout


def test_an_operation_that_the_device_lacks_is_no_failure(machine):
    pid = machine.subject().tell(SOFTWARE_KEY)
    assert "none of its operations has reached a device" in doctor(machine, pid, 1)
    assert machine.syslog() == []


def test_counting_makes_no_system_call(machine):
    def calls(rounds):
        script = f"{KEY}\n{SOFTWARE_KEY}\n" * rounds
        traced = ("strace", "--decode-fds", "-o", "trace", TOOL, "run", machine.program)
        subprocess.run(machine.inside(*traced), input=script.encode(), check=True)
        # The subject's own, OpenSSL's for random numbers, the allocator's, and those with which
        # a module looks for a sandbox.
        others = r"read\(0<|write\(1<|getpid|getrandom|brk|\w+\(\d+<(/proc/\d+/status|.*eventfd)"
        lines = (machine.folder / "trace").read_text().splitlines()
        return sum(not re.match(others, line) for line in lines)

    assert calls(1) == calls(6)


@pytest.mark.parametrize(
    "name",
    [
        b'a"b\\c\nd',
        b") R 7 (",
        b"\x1b[2J\x07\r",
        b"\xc2\x9b\x7f",
        "é中🙂".encode(),
        b"%s%n",
        b"\xff\xc0\x80",
        b"\xed\xa0\x80",
        b"\xf4\x90\x80\x80",
        b"a\xc3",
    ],
)
def test_a_commands_name_stays_text(machine, name):
    pid = machine.subject().tell(KEY, f"name {name.hex()}")
    text = name.decode(errors="replace")
    assert machine.processes()[pid]["command"] == text
    labels = {sample.labels.get("command") for sample in metrics(machine)}
    assert labels == {None, re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)}
    for shown in (
        machine.output(TOOL, "top", "--count=1", "--interval=.01"),
        doctor(machine, pid, 0),
    ):
        assert re.fullmatch(r"[ -~\n]*", shown)
        assert re.sub(r"[^ -~]", "?", text) in shown


@pytest.mark.parametrize("byte", [0x1B, 0x22, 0xFF])
def test_records_that_a_process_has_overwritten_do_no_harm(machine, byte):
    pid = machine.subject().tell("load", f"scribble {byte}")
    assert machine.processes()[pid]["hardware"] == int.from_bytes(bytes([byte] * 8))
    assert len(metrics(machine)) > 16
    for shown in (machine.output(TOOL, "stats"), doctor(machine, pid, 1)):
        assert re.fullmatch(r"[ -~\n]*", shown)


def test_a_program_that_uses_the_library_itself_is_listed(machine):
    script = (
        "import fpgaecc, os, sys; fpgaecc.count_fallback()\n"
        "for _ in sys.stdin: print(os.getpid(), flush=True)"
    )
    pid = machine.subject(sys.executable, "-c", script).pid
    process = machine.processes()[pid]
    assert (process["module"], counts(process)) == ("library", (0, 1, 0))
    assert "1 fell back: no reason was given" in machine.output(TOOL, "stats")


def test_top_redraws_within_the_terminal(machine):
    for _ in range(3):
        machine.subject().tell(KEY)
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 8, 40, 0, 0))
    command = machine.inside(TOOL, "top", "--count", 2, "--interval", 0.01)
    subprocess.run(command, stdout=theirs, check=True)
    shown = b""
    while shown.count(b"\x1b[J") < 2:
        shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    _, *frames = shown.decode().split("\x1b[H")
    assert len(frames) == 2
    for frame in frames:
        lines = re.sub(r"\x1b\[[JK]", "", frame).splitlines()
        assert len(lines) == 7 and max(map(len, lines)) < 40 and "subject" in lines[-1]


@pytest.mark.parametrize(
    ("conf", "step", "message"),
    [
        (None, "load", "its environment has no OPENSSL_CONF"),
        ("absent.cnf", "load", "'absent.cnf', which it cannot access"),
        ("/dev/null", "load", "loads neither the provider nor the engine"),
        (BUILD / "openssl-provider.cnf", "pid", "has not read it yet"),
    ],
)
def test_doctor_says_why_no_module_is_loaded(machine, conf, step, message):
    pid = machine.subject("env", *([f"OPENSSL_CONF={conf}"] if conf else [])).tell(step)
    assert message in doctor(machine, pid, 1)
    assert machine.processes() == {}


def test_doctor_names_a_process_without_openssl_and_a_missing_one(machine):
    assert "has not loaded OpenSSL's shared libcrypto" in doctor(machine, 1, 1)
    assert "there is no process 99999" in doctor(machine, 99999, 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("stats --json --prometheus", "cannot be combined with"),
        ("stats extra", "takes only options"),
        ("top --json", "--json"),
        ("top --count 0", "--count takes"),
        *((f"top --interval={value}", "--interval takes") for value in ("", "nan", "0", "1,5")),
        *((f"doctor --pid={value}", "--pid takes") for value in ("0", "-1", "nginx", 2**32 + 1)),
        ("doctor --pid 1 --tree a", "cannot be combined with other options"),
    ],
)
def test_a_wrong_command_line_is_explained(line, message):
    result = fpgaecc(*line.split())
    assert (result.returncode, result.stdout, message in result.stderr) == (2, "", True)
