# SPDX-License-Identifier: MIT
"""What runs only under KASAN, UBSAN, lockdep and kmemleak.

The board fails a run in which any of them reports. The other tests of the driver and of its
algorithms each have a case on this kernel too.
"""

import re
import subprocess
from errno import EINVAL, ENODEV
from pathlib import Path

import pytest

from board import devicetree, kernel, machine, modules
from board.host import BoardError, run
from board.targets import ARCHES, SERIES
from driver.guest import check_no_warnings, passed, programs, run_steps, scenarios
from kernel_crypto import guest, live
from kernel_crypto.steps import Reply, Steps
from support.board import DEBUG_KERNEL, FAILED, boot
from support.paths import BUILD, ROOT

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
ROUNDS = 100
SEED, CALLS = 1, 4000

# In this order, since a report of KASAN's turns lockdep off, and leaks are looked for last.
MISTAKES = {
    "lock_order": "WARNING: possible circular locking dependency detected",
    "sleep_in_atomic": "BUG: sleeping function called from invalid context",
    "wide_shift": "UBSAN: shift-out-of-bounds",
    "use_after_free": "BUG: KASAN: slab-use-after-free",
    "leak": "unreferenced object",
}


def test_each_detector_reports_and_each_report_fails_a_run():
    script = "/sbin/modprobe mistake\n" + "".join(
        f"echo 'section: {name}' >/dev/kmsg; echo {name} >/sys/module/mistake/parameters/make\n"
        for name in MISTAKES
    )
    result = boot(script, DEBUG_KERNEL, modules=[HERE / "modules"], load=False, allow_warnings=True)
    assert result.status == FAILED and MISTAKES["lock_order"] in result.output

    logs = guest.split_sections(result.log, r"^.*section: (.*)\n")
    machine.check_log(logs["boot"], allow_warnings=False)
    for name, report in MISTAKES.items():
        with pytest.raises(BoardError, match=report):
            machine.check_log(logs[name], allow_warnings=True)
    assert "[mistake]" in logs["leak"]
    # Without this line the board fails even a silent run, and lockdep is off after a report.
    assert machine.SCANNED not in result.log


def test_the_driver_is_instrumented():
    arch = ARCHES["arm64"]
    with modules.built(BUILD, kernel.fetch(arch, SERIES[DEBUG_KERNEL])) as (folder,):
        needed = run(f"{arch.triplet}-nm", "-u", folder / "fpgaecc.ko").split()
    hooks = {"__asan_report_store4_noabort", "__ubsan_handle_out_of_bounds", "mutex_lock_nested"}
    assert hooks <= set(needed)
    check_no_warnings("arm64", DEBUG_KERNEL)


def test_random_requests_and_failed_allocations():
    outputs = run_steps(
        {
            "random": f"random_requests {SEED} {CALLS}",
            "no memory": "no_memory",
            "unload": "rmmod fpgaecc",
        },
        kernel=DEBUG_KERNEL,
        programs=programs("random_requests", "no_memory"),
    )
    # Every request has met every result that it can have.
    counts = dict(line.split(": ") for line in outputs["random"].splitlines())
    assert counts and not [name for name, count in counts.items() if int(count) == 0]
    assert outputs["no memory"] == passed(scenarios("no_memory"))


def write_overlay(folder):
    """A board's own overlay, moved to the virtual board's address."""
    subprocess.run([ROOT / "hw/vivado/run", "overlays", f"BUILD={folder}"], check=True)
    overlay, parent = folder / "dts/kv260.dtbo", "/fragment@0/__overlay__"
    (node,) = re.findall(r"crypto@\w+", run("fdtget", "-l", overlay, parent))
    reg = (0, devicetree.DEVICE_BASE, 0, devicetree.WINDOW_BYTES)
    run("fdtput", "-tu", overlay, f"{parent}/{node}", "reg", *map(str, reg))
    return overlay


def write_transforms(folder):
    """Returns, for each kind, the replies that are right: with a device and without."""
    folder.mkdir()
    right = {}
    for kind, steps in live.kinds(guest.KERNEL[f"{DEBUG_KERNEL}-arm64"]).items():
        opening, *setup, request = steps(None)
        # The replies are checked here, which spares the guest the generic driver's work.
        alone = " ".join(opening.line.split()[:3])
        (folder / f"set-up-{kind}").write_text(f"{alone}\n{Steps(setup).text()}")
        (folder / f"use-{kind}").write_text(Steps([request]).text())
        right[kind] = request, steps(ENODEV)[-1]
    return right


def check_replies(kind, text, with_device, without):
    """`text` has each distinct reply after its count. Setting a key replies without an output."""
    answers = 0
    for line in text.splitlines():
        count, _, rest = line.strip().partition(" ")
        reply = Reply.parse(f"{rest} " if rest.endswith("alone") else rest)
        assert reply.verdict == "alone", f"{kind}: {line}"
        if reply.value == 0 and reply.dst_len:
            assert reply.output == (with_device.output or b""), f"{kind}: {line}"
            answers += int(count)
        elif reply.value:
            # A key that was set without a device could not be checked, and is then missing.
            assert without.value and reply.value in (-ENODEV, -EINVAL), f"{kind}: {line}"
    assert answers > 0, kind


@pytest.mark.parametrize("way", ["bind", "overlay"])
def test_the_device_comes_and_goes_under_load(way, tmp_path):
    overlay = write_overlay(tmp_path)
    right = write_transforms(tmp_path / "transforms")
    how = f"../{overlay.name}" if way == "overlay" else way
    # Each user's counts of jobs and fallbacks include the others'.
    tally = "awk '{ $3 = $4 = 0; print }' replies-%s | sort | uniq -c"
    outputs = run_steps(
        {
            "load": "/sbin/modprobe -a crypto_compare live_overlay; echo $device >$driver/unbind",
            "churn": f"cd transforms; churn {ROUNDS} {how} {' '.join(right)}",
            **{kind: tally % kind for kind in right},
            "left": "cd /sys; ls class/misc bus/platform/devices firmware/devicetree/base/axi",
            "clock": "cat /sys/kernel/debug/clk/clock-pl/clk_enable_count",
            "unload": "rmmod fpgaecc",
        },
        kernel=DEBUG_KERNEL,
        programs=programs("churn"),
        modules=[HERE / "modules", guest.HERE / "compare"],
        files=[overlay, tmp_path / "transforms"],
        trees=[HERE / "overlay_base.dtsi"],
        # Long jobs run for as long as the guest takes to remove the device.
        clock=500_000,
    )
    name = "crypto" if way == "overlay" else "fpgaecc"
    probes = re.findall(
        rf"a0000000.{name}: fpgaecc0: pynq-z2, \d+ slots, interrupt", outputs["log"]
    )
    assert len(probes) == ROUNDS + (way == "bind")
    assert int(outputs["churn"]) > ROUNDS / 2
    for kind, steps in right.items():
        check_replies(kind, outputs[kind], *steps)
    assert not re.search(r"fpgaecc\d|crypto|afi", outputs["left"]) and outputs["clock"] == "0"
