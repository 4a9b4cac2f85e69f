# SPDX-License-Identifier: MIT
"""Probe, sysfs, several devices and removal, with the kernel's heap checks on."""

import re
from pathlib import Path

import pytest

import configs
from board import kernel, modules
from board.host import run
from board.targets import ARCHES, SERIES
from driver.guest import check_no_warnings, passed, programs, run_steps
from support.board import DEBUG_KERNEL
from support.paths import BUILD, ROOT

ABI = ROOT / "docs/ABI/sysfs-class-misc-fpgaecc"
REMOVALS = ["killed-process-frees-its-slots", "unbind-with-open-files"]
REFUSALS = {
    "corrupt": "known-answer test failed",
    "dead-bus": "device not responding",
    "new-version": "interface version 2 is not supported",
    "stall": "the clock has stopped",
}

# The callers of the live allocations: the module's by name, and after its unloading by address.
CALLERS = "cat /sys/kernel/debug/slab/kmalloc-*/alloc_traces | awk '/age=/ { print $2, $3 }'"
ALLOCATIONS = f"{CALLERS} | sed -n 's/+.*.fpgaecc]$//p'"
ORPHANS = f"{CALLERS} | sed -n 's/^0x\\([0-9a-f]*\\) .*/\\1/p'"
CLOCK_USERS = "cat /sys/kernel/debug/clk/clock-pl/clk_enable_count"
FREE_SLOT = 0x100


@pytest.mark.slow
@pytest.mark.parametrize("series", ["6.1", DEBUG_KERNEL])
def test_the_module_binds_only_sound_devices_and_unloads_cleanly(series):
    # KASAN keeps freed memory allocated for a while, so there leaks are left to kmemleak.
    traced = not SERIES[series].debug
    allocations, orphans = (ALLOCATIONS, ORPHANS) if traced else (":", ":")
    outputs = run_steps(
        {
            "nodes": "ls /dev/fpgaecc*; stat -c %a /dev/fpgaecc0",
            "sysfs": "cd $class; grep '' $(find . -perm 444 ! -name dev ! -path './power/*')",
            "polled": (
                "FPGAECC_DEVICE=/dev/fpgaecc1 crowd 2 power >/dev/null\n"
                "cd /sys/class/misc; cat fpgaecc1/polling fpgaecc1/counters/interrupts\n"
                "cat fpgaecc0/counters/user_jobs fpgaecc1/counters/user_jobs"
            ),
            "bound": f"{CLOCK_USERS}; {allocations}",
            "unbind second": "echo a0100000.fpgaecc >$driver/unbind",
            "removals": f"faults {' '.join(REMOVALS)}",
            "unbind": "echo $device >$driver/unbind; devmem 0xa0000014; devmem 0xa000100c",
            "refusals": (
                f"for fault in {' '.join(REFUSALS)}; do\n"
                'board-fault $fault; fails sh -c "echo $device >$driver/bind" 2>/dev/null\n'
                "fails test -e /dev/fpgaecc0; done; board-fault none"
            ),
            "unbound": f"{CLOCK_USERS}; {allocations}",
            "unload": f"grep ^fpgaecc /proc/modules; rmmod fpgaecc; {orphans}",
            "reload": "board-load; ls /dev/fpgaecc*; rmmod fpgaecc",
        },
        kernel=series,
        devices=4,
        trees=[Path(__file__).with_name("devices.dtsi")],
        programs=programs("faults", "crowd"),
        extra=["--append=slub_debug=FZPU,kmalloc-*"] if traced else [],
    )
    log = outputs["log"]
    assert outputs["nodes"].split() == ["/dev/fpgaecc0", "/dev/fpgaecc1", "600"]
    assert re.search(r"a0200000.fpgaecc: .*reg must cover 0x40000 bytes", log)
    assert re.search(r"a0300000.fpgaecc: .*runs at \d+ Hz and cannot be lowered.* 5000000 Hz", log)
    assert re.search(r"a0400000.clockless: .*cannot enable the clock", log)
    check_sysfs(dict(line[2:].split(":") for line in outputs["sysfs"].splitlines()))

    polling, interrupts, first_jobs, second_jobs = map(int, outputs["polled"].split())
    assert (polling, interrupts, first_jobs) == (1, 0, 0) and second_jobs > 0

    assert outputs["removals"] == passed(REMOVALS)
    enabled_interrupts, slot_status = (int(word, 16) for word in outputs["unbind"].split())
    assert (enabled_interrupts, slot_status & 0x7FF) == (0, FREE_SLOT)
    for complaint in REFUSALS.values():
        assert complaint in log

    assert [outputs[step].split()[0] for step in ("bound", "unbound")] == ["2", "0"]
    assert outputs["reload"].split() == ["/dev/fpgaecc0", "/dev/fpgaecc1"]
    check_no_warnings("arm64", series)
    if traced:
        check_allocations(outputs)


def check_allocations(outputs):
    assert "fpgaecc_queue_create" in outputs["bound"]
    # Only the algorithms outlive the devices, and nothing outlives the module.
    _, *callers = outputs["unbound"].split()
    registration = (ROOT / "driver/crypto/register.c").read_text()
    assert len(set(callers)) == 1
    assert f"{callers[0].split('.')[0]}(" in registration
    module, *orphans = outputs["unload"].splitlines()
    _, size, _, _, _, start, *_ = module.split()
    assert not [each for each in orphans if 0 <= int(each, 16) - int(start, 16) < int(size)]


def test_nothing_pins_the_device_tree_node():
    """An open file outlives the unbind, and removing an overlay would then leak the node."""
    arch = ARCHES["arm64"]
    with modules.built(BUILD, kernel.fetch(arch, SERIES["6.12"])) as (folder,):
        needed = run(f"{arch.triplet}-nm", "-u", folder / "fpgaecc.ko").split()
    assert "misc_register" in needed and not {"get_device", "of_node_get"} & set(needed)


def check_sysfs(values):
    config = configs.load("pynq-z2")
    assert set(values) == set(re.findall(r"^What:\s+\S+/fpgaeccN/(\S+)", ABI.read_text(), re.M))
    assert values["configuration"] == config.name
    assert int(values["slots"]) == config.slots
    engines = config.prime_engines + config.binary.engines + config.mlkem_engines
    assert int(values["engines"]) == engines
    assert tuple(map(int, values["polynomial"].split())) == config.binary.polynomial
    assert (values["clock_hz"], values["polling"]) == ("10000000", "0")
    # Only probe has run jobs.
    assert int(values["counters/jobs"]) > int(values["counters/kernel_jobs"]) > 0
    measured = int(values["p256_mul_cycles"]), int(values["rsa2048_public_cycles"])
    assert min(measured) > 0 and sum(measured) < int(values["counters/busy_cycles"])
    assert int(values["counters/interrupts"]) > 0
