# SPDX-License-Identifier: MIT
"""`fpgaecc enable` and `disable`. systemd's own reader says what the files mean."""

import re
import shutil
from pathlib import Path

import pytest

from lib.tool import TOOL
from support.paths import BUILD, ROOT

DEBIANS_UNITS = ROOT / ".venv/servers/usr/lib/systemd/system"
PROVIDER = f"OPENSSL_CONF={BUILD}/openssl-provider.cnf"
NODES = {f"/dev/fpgaecc{index}" for index in range(8)}
SERVICE = "[Service]\nExecStart=/bin/true\n"


class Systemd:
    def __init__(self, machine):
        self.machine = machine
        self.root = Path(f"/proc/{machine.first.pid}/root")
        self.etc = self.root / "etc/systemd/system"
        self.etc.mkdir()
        shutil.copytree(DEBIANS_UNITS, self.root / "run/systemd/system.attached")
        self.groups = machine.folder / "group"
        self.groups.write_text("root:x:0:\nfpgaecc:x:990:\n")
        machine.output("mount", "--bind", self.groups, "/etc/group")

    def write(self, files):
        """Names are relative to /etc/systemd/system. A drop-in gets its section's header."""
        for name, text in files.items():
            path = self.root / name[1:] if name.startswith("/") else self.etc / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"[Service]\n{text}\n" if "service.d/" in name else text)

    def tool(self, *words, **variables):
        return self.machine.output(TOOL, *words, **variables)

    def refuses(self, *words, status=1):
        before = sorted(self.etc.rglob("*"))
        result = self.machine.run(TOOL, *words)
        assert (result.returncode, sorted(self.etc.rglob("*"))) == (status, before), result
        return result.stderr

    def settings(self, name):
        """Each line of systemd's dump of a service, as a key and a value."""
        verify = ("systemd-analyze", "verify", "--man=no", f"{name}.service")
        result = self.machine.run(*verify, SYSTEMD_LOG_LEVEL="debug")
        assert not re.search(r"fpgaecc\.conf:\d+", result.stderr), result.stderr
        found = set(re.findall(r"^\t\t(\w+): (.*)$", result.stdout, re.M))
        assert "DevicePolicy" in dict(found), result
        return {(key, value) for key, value in found if key not in ("StateChangeTimestamp",)}

    def change(self, name, *words):
        """What enabling adds to a service, by key. It takes nothing away, and can be undone."""
        before = self.settings(name)
        self.tool("enable", *(words or [name]))
        after = self.settings(name)
        self.tool("disable", (words or [name])[-1])
        assert self.settings(name) == before
        assert {value.split("=")[0] for _, value in before - after} <= {"OPENSSL_CONF"}
        keys = {key for key, _ in after - before}
        return {key: {value for each, value in after - before if each == key} for key in keys}


@pytest.fixture
def systemd(machine):
    return Systemd(machine)


def allowed(change):
    return {value.removesuffix(" rw") for value in change.get("DeviceAllow", ())}


def test_a_plain_service_gets_the_file_and_the_group_and_keeps_every_device(systemd):
    assert systemd.change("haproxy") == {
        "Environment": {PROVIDER},
        "SupplementaryGroups": {"fpgaecc"},
    }
    assert list(systemd.etc.iterdir()) == []


@pytest.mark.parametrize("name", ["openvpn-server@gate", "openvpn-server@.service"])
def test_openvpn_is_allowed_the_devices_besides_its_own_two(systemd, name):
    assert allowed(systemd.change("openvpn-server@gate", name)) == NODES


def test_an_instance_is_enabled_alone_but_cannot_leave_its_template(systemd):
    assert systemd.change("openvpn@other", "openvpn@gate") == {}
    assert "'fpgaecc enable openvpn@' covers" in systemd.tool("enable", "openvpn")
    systemd.tool("enable", "openvpn@")
    assert "instance of openvpn@.service" in systemd.refuses("disable", "openvpn@gate")


@pytest.mark.parametrize(
    ("files", "restricted"),
    [
        ({"a-b.service.d/1.conf": "DevicePolicy=strict"}, True),
        ({"a-b.service.d/override.conf": " DevicePolicy = \\\n# comment\n closed\r"}, True),
        ({"a-.service.d/1.conf": "DeviceAllow=/dev/null r"}, True),
        ({"b-.service.d/1.conf": "DeviceAllow=/dev/null r"}, False),
        ({"service.d/1.conf": "DevicePolicy=closed"}, True),
        ({"service.d/1.conf": "DevicePolicy=closed", "a-b.service.d/1.conf": ""}, False),
        (
            {
                "/run/systemd/generator/a-b.service.d/1.conf": "DevicePolicy=closed",
                "a-b.service.d/1.conf": "",
            },
            False,
        ),
        (
            {
                "a-b.service.d/1.conf": "DeviceAllow=/dev/null r",
                "a-b.service.d/2.conf": "DeviceAllow=",
            },
            False,
        ),
        ({"a-b.service.d/1.conf": "#DevicePolicy=closed\n[Unit]\nDevicePolicy=closed"}, False),
        ({"a-b.service.d/1.conf": "PrivateDevices=yes\nPrivateDevices=off"}, False),
    ],
)
def test_devices_are_listed_only_if_systemd_restricts_them(systemd, files, restricted):
    systemd.write({"a-b.service": SERVICE} | files)
    settings = dict(systemd.settings("a-b"))
    assert (settings["DevicePolicy"] != "auto" or "DeviceAllow" in settings) == restricted
    assert allowed(systemd.change("a-b")) == (NODES if restricted else set())


def test_private_devices_stay_private_but_for_those_named(systemd):
    systemd.write({"a.service": f"{SERVICE}PrivateDevices=true\n"})
    change = systemd.change("a", "--engine", "-d", "/dev/fpgaecc1, sim:prime", "a")
    assert allowed(change) == {"/dev/fpgaecc1"}
    assert change["BindPaths"] == {"-/dev/fpgaecc1:/dev/fpgaecc1:rbind"}
    assert change["Environment"] == {
        f"OPENSSL_CONF={BUILD}/openssl-engine.cnf",
        "FPGAECC_DEVICE=/dev/fpgaecc1, sim:prime",
    }


def test_an_alias_stands_for_its_service_and_brings_its_drop_ins(systemd):
    (systemd.etc / "sshd.service").symlink_to("/run/systemd/system.attached/ssh.service")
    systemd.write({"sshd.service.d/1.conf": "DevicePolicy=closed"})
    assert allowed(systemd.change("ssh")) == allowed(systemd.change("ssh", "sshd")) == NODES


@pytest.mark.parametrize(
    "line",
    [
        "A=1 OPENSSL_CONF=/etc/own.cnf B=2",
        '"OPENSSL_CONF=/etc/own \\"%i\\" 100%%.cnf"',
        "OPENSSL_CONF='/etc/\"own\\x41 .cnf'",
    ],
)
def test_a_services_own_configuration_is_passed_on_as_systemd_read_it(systemd, line):
    systemd.write({"a@.service": f"{SERVICE}Environment={line}\n"})
    (own,) = (value for _, value in systemd.settings("a@b") if value.startswith("OPENSSL_CONF="))
    passed_on = own.replace("OPENSSL_CONF", "FPGAECC_SYSTEM_CONF")
    assert systemd.change("a@b", "a@")["Environment"] == {PROVIDER, passed_on}


def test_so_is_that_of_the_whole_manager(systemd):
    systemd.write({"../system.conf": "[Manager]\nDefaultEnvironment=OPENSSL_CONF=/etc/own.cnf\n"})
    assert systemd.change("ssh")["Environment"] == {PROVIDER, "FPGAECC_SYSTEM_CONF=/etc/own.cnf"}


def test_a_configuration_that_loads_the_module_stays(systemd):
    systemd.write({"ssh.service.d/override.conf": f"Environment={PROVIDER}"})
    assert systemd.change("ssh") == {"SupplementaryGroups": {"fpgaecc"}}


def test_the_path_of_the_modules_file_stays_text(systemd):
    tree = systemd.machine.folder / 'a "%n\\ é\nb'
    (tree / "bin").mkdir(parents=True)
    shutil.copy(BUILD / "openssl-provider.cnf", tree)
    systemd.machine.output(shutil.copy(TOOL, tree / "bin"), "enable", "ssh")
    first_line = f"OPENSSL_CONF={tree}".splitlines()[0]
    assert ("Environment", first_line) in systemd.settings("ssh")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a@.service.d/override.conf": "Environment=OPENSSL_CONF=/x"},
            "override.conf sets OPENSSL_CONF",
        ),
        ({"a@b.service.d/1.conf": "Environment=OPENSSL_CONF=/x"}, "1.conf sets OPENSSL_CONF"),
        (
            {
                "a@.service.d/1.conf": "EnvironmentFile=-/run/a-%i",
                "/run/a-b": 'OPENSSL_CONF="/x"\n',
            },
            "/run/a-b sets",
        ),
        ({"a@.service.d/override.conf": "DeviceAllow="}, "override.conf would undo this"),
        ({"a@.service.d/1.conf": "UnsetEnvironment=OPENSSL_CONF"}, "1.conf would undo this"),
        ({"a@.service.d/1.conf": "RootDirectory=/srv"}, "has its own root directory"),
        ({"a@.service.d/fpgaecc.conf": "Nice=1"}, "was not written by this tool"),
        ({"a@.service": ""}, "is masked"),
    ],
)
def test_what_would_not_work_is_refused(systemd, files, message):
    systemd.write({"a@.service": SERVICE} | files)
    assert message in systemd.refuses("enable", "a@")


def test_a_missing_service_or_group_is_named(systemd):
    assert "there is no service ngnix.service" in systemd.refuses("enable", "ngnix")
    systemd.groups.write_text("root:x:0:\n")
    assert "there is no group fpgaecc" in systemd.refuses("enable", "ssh")


def test_disable_removes_only_its_own_file(systemd):
    systemd.write({"ssh.service.d/1.conf": "Nice=1", "haproxy.service.d/fpgaecc.conf": "Nice=1"})
    for command in ("enable", "enable", "disable"):
        systemd.tool(command, "ssh")
    assert "was not enabled" in systemd.tool("disable", "ssh")
    assert "was not written by this tool" in systemd.refuses("disable", "haproxy")
    assert {path.name for path in systemd.etc.glob("*/*")} == {"1.conf", "fpgaecc.conf"}


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["a", "b"],
        ["../a"],
        ["a b"],
        ["a\nb"],
        [""],
        ["*"],
        ["a" * 250],
        ["--device=/dev/a:b", "ssh"],
        ["--device=/dev/a\nUser=b", "ssh"],
        ["--device=sim,", "ssh"],
        ["--device=fpgaecc0", "ssh"],
    ],
)
def test_a_wrong_command_line_is_refused(systemd, words):
    assert "try 'fpgaecc enable --help'" in systemd.refuses("enable", *words, status=2)


def test_a_running_systemd_is_told(systemd):
    stand_in = systemd.machine.folder / "systemctl"
    stand_in.write_text('#!/bin/sh\necho "called $*"\nexit $STATUS\n')
    stand_in.chmod(0o755)
    path = f"{stand_in.parent}:/usr/bin:/bin"

    def calls(*words):
        return re.findall(r"^called (.*)", systemd.tool(*words, PATH=path, STATUS=0), re.M)

    assert calls("enable", "--now", "ssh") == []
    (systemd.root / "run/systemd/system").mkdir()
    assert calls("enable", "ssh") == ["daemon-reload"]
    assert calls("disable", "--now", "ssh") == ["daemon-reload", "try-restart ssh.service"]
    assert calls("enable", "--now", "openvpn@")[1] == "try-restart openvpn@*.service"
    result = systemd.machine.run(TOOL, "enable", "ssh", PATH=path, STATUS=1)
    assert (result.returncode, result.stderr) == (1, "fpgaecc: systemctl daemon-reload failed\n")
