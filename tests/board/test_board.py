# SPDX-License-Identifier: MIT
"""The board passes on what its command does, and no other ending looks like success."""

import os
import subprocess

import pytest

from board import archive, devicetree, machine
from board.host import BoardError
from board.targets import ARCHES
from support.board import FAILED, TIMED_OUT, boot
from support.marks import slow
from support.paths import BUILD

QUICK = ("--no-load", "--no-self-tests")


def board(*arguments, **options):
    return subprocess.run([BUILD / "board", *arguments], capture_output=True, **options)


def test_arguments_files_streams_and_status_pass_through(tmp_path):
    data = bytes(range(256)) * 300
    (tmp_path / "a file").write_bytes(data)
    awkward = 'it\'s $HOME "and"\n*'
    script = 'cat "a file"; printf %s "$1" >&2; sleep 1000 & exit 42'
    result = board(*QUICK, "--file", tmp_path / "a file", "--", "sh", "-c", script, "sh", awkward)
    assert (result.returncode, result.stderr.decode()) == (42, awkward)
    assert result.stdout == data


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("echo c >/proc/sysrq-trigger", "the kernel crashed"),
        slow("poweroff -f", "stopped before its command had ended"),
    ],
)
def test_a_guest_that_stops_fails(script, complaint):
    run = boot(script, arch="armhf", load=False)
    assert run.status == FAILED and complaint in run.output


def test_a_guest_that_hangs_times_out():
    run = boot("sleep 1000", load=False, timeout=1)
    assert run.status == TIMED_OUT and "timed out after 1 s" in run.output


@pytest.mark.slow
def test_without_a_command_there_is_a_shell():
    process = subprocess.Popen(
        [BUILD / "board", *QUICK, "--timeout", "600"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    with process:
        seen = b""
        while not seen.endswith((b"# ", b"# \x1b[6n")):
            part = process.stdout.read1()
            assert part, seen
            seen += part
        output, _ = process.communicate(b"echo $((6 * 7)); exit 3\n")
    assert process.returncode == 3 and b"42" in output


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--arch", "armhf", "--kernel", "7.3"], "no Linux 7.3 for armhf"),
        (["--config", "absent"], "invalid choice"),
        (["--devices", "5"], "not an integer from 1 to 4"),
        (["--timeout", "0"], "not a positive number"),
        (["--fault", "gremlins"], "expected [-d DEVICE]"),
        (["--file", "/absent"], "does not exist"),
        (["--module", "."], "not a folder with a Kbuild file"),
        (["--package", "../a"], "not a package's name"),
    ],
)
def test_bad_options_are_named(tmp_path, arguments, complaint):
    result = board(*arguments, "--", "true", cwd=tmp_path, text=True)
    assert result.returncode == FAILED and complaint in result.stderr


def test_a_missing_tool_is_named(tmp_path):
    environment = {**os.environ, "PATH": str(tmp_path), "FPGAECC_BOARD_CACHE": str(tmp_path)}
    result = board("--", "true", env=environment, text=True)
    assert result.returncode == FAILED and "is missing: run `tools/setup board`" in result.stderr


def test_package_lists_are_updated_only_when_old_or_of_another_mirror(tmp_path, monkeypatch):
    calls = []

    def updates_with(mirror):
        monkeypatch.setenv("FPGAECC_DEBIAN_MIRROR", f"file:{tmp_path / mirror}")
        calls.clear()
        archive.Archive("bookworm", "arm64")
        return sum("update" in call for call in calls)

    monkeypatch.setenv("FPGAECC_BOARD_CACHE", str(tmp_path))
    monkeypatch.setattr(archive, "run", lambda *command: calls.append(command))
    assert [updates_with(mirror) for mirror in "aabb"] == [1, 0, 1, 0]
    os.utime(tmp_path / "apt/bookworm-arm64/updated", (0, 0))
    assert updates_with("b") == 1


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("Kernel panic - not syncing", "crashed"),
        ("BUG: sleeping function called from invalid context", "crashed"),
        ("BUG kmalloc-8k (Tainted: G O): Poison overwritten", "crashed"),
        ("Unable to handle kernel paging request", "crashed"),
        ("------------[ cut here ]------------", "warned"),
        ("WARNING: CPU: 0 PID: 1 at crypto/testmgr.c:1 alg_test+0x4/0x8", "warned"),
        ("=====\n[    2.000001] WARNING: possible recursive locking detected", "found a bug"),
        ("INFO: trying to register non-static key.", "found a bug"),
        ("BUG: KASAN: slab-use-after-free in probe+0x4/0x8", "found a bug"),
        ("UBSAN: shift-out-of-bounds in probe.c:1:1", "found a bug"),
        ("kmemleak: 1 new suspected memory leaks", "found a bug"),
        ("OF: ERROR: memory leak, expected refcount 1 instead of 2", "found a bug"),
    ],
)
def test_the_log_is_judged(line, problem):
    log = f"[    1.000000] fine\n[    2.000000] {line}\n"
    with pytest.raises(BoardError, match=f"the kernel {problem}"):
        machine.check_log(log, allow_warnings=problem != "warned")
    if problem == "warned":
        machine.check_log(log, allow_warnings=True)


def test_the_device_tree_can_be_changed_or_replaced(tmp_path):
    def read(tree, name):
        command = ["fdtget", tree, "/fpgaecc@a0000000", name]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    def write(changes, target):
        devicetree.write(ARCHES["arm64"], devicetree.Fabric(1, 10**7, True), changes, target)

    source, overlay = tmp_path / "more.dtsi", tmp_path / "more.dtbo"
    first, second = tmp_path / "first.dtb", tmp_path / "second.dtb"
    source.write_text("&fpgaecc0 { appended = <1>; };")
    text = "/dts-v1/; /plugin/; &fpgaecc0 { overlaid = <2>; };"
    subprocess.run(["dtc", "-o", overlay, "-O", "dtb"], input=text, text=True, check=True)

    write([source], first)
    write([first, overlay], second)
    assert (read(second, "appended"), read(second, "overlaid")) == ("1", "2")
    with pytest.raises(BoardError, match="is a whole tree"):
        write([first, source], second)
