# SPDX-License-Identifier: MIT
"""Finding, opening and describing a device."""

import ctypes
import shutil
import subprocess
import sys

import pytest

import configs
from fpgaecc import _abi
from fpgaecc._library import sized
from lib.rig import (
    ALL_ONES,
    BusError,
    SimBus,
    assert_works,
    engine_register,
    operand_offset,
    refused,
    slot_register,
)
from spec import layout
from spec.layout import Block, EngineReg, Opcode, Reg, SlotReg, SlotState
from support import binding, paths
from support.binding import Device, library


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    monkeypatch.delenv("FPGAECC_DEVICE", raising=False)
    monkeypatch.delenv("FPGAECC_SIM_DIR", raising=False)


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("/nonexistent/fpgaecc0", "NO_DEVICE"),
        ("sim:no-such-configuration", "NO_DEVICE"),
        ("", "DEVICE_NAME"),
        ("sim:", "DEVICE_NAME"),
        ("sim:../fpgaecc/libfpgaecc-sim-prime", "DEVICE_NAME"),
        ("sim:pri me", "DEVICE_NAME"),
        ("sim:" + "a" * 5000, "DEVICE_NAME"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_name_gives_its_error_and_no_handle(name, error):
    handle = ctypes.c_void_p(1)
    with refused(error):
        binding.check(library().fpgaecc_open(ctypes.byref(handle), name.encode(), 0))
    assert handle.value is None


def test_a_file_is_not_a_device(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path / "file", tmp_path):
        with pytest.raises(binding.Error, match="not an fpgaecc device this library can drive"):
            Device(str(path))


def test_the_default_is_never_the_simulator(monkeypatch):
    assert library().fpgaecc_default_device() == b"/dev/fpgaecc0"
    monkeypatch.setenv("FPGAECC_DEVICE", "")
    assert library().fpgaecc_default_device() == b"/dev/fpgaecc0"


def test_the_environment_names_the_default(monkeypatch):
    monkeypatch.setenv("FPGAECC_DEVICE", "sim:prime")
    with Device(None) as device:
        assert device.info().name == b"sim:prime"
    monkeypatch.setenv("FPGAECC_DEVICE", "/nonexistent/fpgaecc0")
    with refused("NO_DEVICE"):
        Device(None)


def test_sim_means_pynq_z2():
    with Device("sim") as device:
        assert (device.info().name, device.info().configuration) == (b"sim:pynq-z2", b"pynq-z2")


def test_the_simulator_folder_can_be_chosen(monkeypatch, tmp_path):
    (tmp_path / "libfpgaecc-sim-mine.so").symlink_to(paths.sim_library("prime"))
    (tmp_path / "libfpgaecc-sim-text.so").write_text("not a shared object")
    shutil.copy(paths.BUILD / "lib" / "libfpgaecc.so", tmp_path / "libfpgaecc-sim-other.so")
    monkeypatch.setenv("FPGAECC_SIM_DIR", str(tmp_path))

    with Device("sim:mine") as device:
        assert device.info().configuration == b"prime"
    with refused("NO_DEVICE"):
        Device("sim:prime")
    for name in ("sim:text", "sim:other"):
        with refused("NOT_FPGAECC"):
            Device(name)


def test_a_simulator_that_cannot_be_opened_has_its_cause_named(monkeypatch, tmp_path):
    def detail(name):
        with refused("NO_DEVICE" if "absent" in name else "NOT_FPGAECC"):
            Device(name)
        return library().fpgaecc_open_detail().decode()

    monkeypatch.delenv("FPGAECC_SIM_DIR", raising=False)
    beside, installed = detail("sim:absent").split("; ")
    missing = "fpgaecc/libfpgaecc-sim-absent.so: No such file or directory"
    assert beside == f"looked for {paths.BUILD}/lib/{missing}"
    assert installed.endswith(missing)

    # One that needs a library which this system lacks, and one that is no simulator.
    compile_empty = ("cc", "-shared", "-xc", "/dev/null", "-Wl,--no-as-needed", "-o")
    subprocess.run([*compile_empty, "libfpgaecc-sim-empty.so"], cwd=tmp_path, check=True)
    needy = ("libfpgaecc-sim-needy.so", "-L.", "-lfpgaecc-sim-empty")
    subprocess.run([*compile_empty, *needy], cwd=tmp_path, check=True)
    monkeypatch.setenv("FPGAECC_SIM_DIR", str(tmp_path))
    assert "needy.so: libfpgaecc-sim-empty.so: cannot open shared" in detail("sim:needy")
    assert "undefined symbol: fpgaecc_sim_open" in detail("sim:empty")
    assert detail("sim:absent").startswith(f"looked for {tmp_path}/libfpgaecc-sim-absent.so: No")
    assert detail("/absent") == ""

    for command in (
        "fpgaecc info",
        "fpgaecc -d sim:needy doctor",
        "fpgaecc run openssl genpkey -algorithm x25519",
        "env FPGAECC_STRICT=1 fpgaecc run openssl genpkey -algorithm x25519",
        f"{sys.executable} -c __import__('fpgaecc').Device()",
    ):
        words = [paths.BUILD / "run", "env", "FPGAECC_DEVICE=sim:needy", *command.split()]
        result = subprocess.run(words, capture_output=True, text=True)
        assert "sim-empty.so: cannot open shared" in result.stdout + result.stderr, command


@pytest.mark.parametrize("name", ["prime", "prime-dual"])
def test_the_description_matches_the_configuration(name):
    config = configs.load(name)
    with Device(f"sim:{name}") as device:
        info = device.info()
        assert (info.configuration.decode(), info.simulated) == (name, 1)
        assert (info.version_major, info.version_minor) == (1, layout.VERSION_MINOR)
        assert (info.slots, info.engines) == (config.slots, config.prime_engines)
        for index in range(info.engines):
            engine = device.engine_info(index)
            assert (engine.field, engine.contexts) == (_abi.Field.PRIME, config.contexts)
            assert (engine.modulus_bits, engine.curve_bits) == (4096, 521)
            assert engine.kind == b"prime"
            assert engine.operations & 1 << Opcode.ECDSA_VERIFY
        with refused("ARGUMENT"):
            device.engine_info(info.engines)


def test_an_engine_is_described_in_a_structure_of_the_first_size():
    first_size = _abi.EngineInfo.kind.offset
    with Device() as device:
        info = _abi.EngineInfo(size=first_size, kind=b"untouched")
        assert library().fpgaecc_get_engine_info(device.handle, info, 0) == 0
        assert (info.curve_bits, info.kind) == (521, b"untouched")
        info.size -= 1
        with refused("ARGUMENT"):
            binding.check(library().fpgaecc_get_engine_info(device.handle, info, 0))


def test_two_devices_are_independent():
    with Device() as first, Device() as second, second.expect_jobs(0), first.expect_jobs(1):
        assert_works(first)


@pytest.mark.parametrize("wait_hook", [True, False])
def test_the_callers_bus_works_with_or_without_a_wait_hook(wait_hook):
    with SimBus(wait_hook=wait_hook) as bus, bus.open() as device:
        assert (device.info().name, device.info().simulated) == (b"bus", 0)
        with device.expect_jobs(1):
            assert_works(device)
        assert (bus.waits > 0) == wait_hook


def test_opening_clears_what_an_earlier_user_left():
    with SimBus() as bus:
        bus.poke(slot_register(SlotReg.COMMAND, 1), 0x7F)
        bus.poke(operand_offset(Block.SECOND), 5)
        with bus.open() as device:
            assert device.mod_add(2, b"", 10007) == 2


def test_a_bus_needs_both_functions():
    with SimBus() as bus:
        for missing in ("read", "write"):
            members = {name: getattr(bus.bus, name) for name in {"read", "write"} - {missing}}
            with refused("ARGUMENT"):
                Device(sized(_abi.Bus, **members))


@pytest.mark.parametrize("level", [0, ALL_ONES])
def test_a_dead_bus_does_not_open(level):
    with SimBus() as bus:
        bus.kill(level)
        with refused("BUS"):
            bus.open()
        assert bus.writes == []


@pytest.mark.parametrize(
    ("register", "value", "error"),
    [
        (Reg.MAGIC, 0x12345678, "NOT_FPGAECC"),
        (Reg.VERSION, 0x0002_0000, "VERSION"),
        (Reg.SCRATCH, 0x12345678, "BUS"),
        (Reg.TOPOLOGY, 0x0100, "PROTOCOL"),
        (Reg.TOPOLOGY, 0x0121, "PROTOCOL"),
        (Reg.TOPOLOGY, 0x1108, "PROTOCOL"),
        (engine_register(EngineReg.CYCLE_BOUND), 0, "BUS"),
        (
            slot_register(SlotReg.STATUS, 3),
            layout.SLOT_STATUS_STATE_FIELD.put(SlotState.WIPING),
            "TIMEOUT",
        ),
    ],
)
def test_a_strange_device_does_not_open(register, value, error):
    with SimBus() as bus:
        bus.on_read = lambda offset, real: value if offset == register else real
        with refused(error):
            bus.open()
        if error in ("NOT_FPGAECC", "VERSION"):
            assert bus.writes == []


def test_a_failing_transfer_does_not_open():
    def fail(offset, value):
        raise BusError

    with SimBus() as bus:
        bus.on_write = fail
        with refused("BUS"):
            bus.open()


def test_a_later_minor_version_opens():
    with SimBus() as bus:
        bus.on_read = lambda offset, value: value | 9 if offset == Reg.VERSION else value
        with bus.open() as device:
            assert device.info().version_minor == 9
            assert_works(device)
