# SPDX-License-Identifier: MIT
"""Stored keys with the rest of a system: systemd, Python and another bitstream."""

import hashlib
import subprocess
from pathlib import Path

import pytest

from driver.guest import run_steps
from keys.material import P256, SCALAR, SEED, pems, rsa
from model import ed25519
from spec.layout import WINDOW_BYTES
from support.manual import guide
from support.paths import ROOT, sim_library

pytestmark = pytest.mark.slow

USE_KEY = Path(__file__).with_name("programs") / "use_key.c"
DIGEST = hashlib.sha256(b"message").digest()
AT_BOOT = "Loading keys at boot"

# It stands for multi-user.target too. It has no order of its own, and may not call keyctl().
SERVICE = f"""
[Unit]
Wants=basic.target
SuccessAction=exit-force
FailureAction=exit-force
[Service]
Type=oneshot
User=www-data
SystemCallFilter=~@keyring
StandardOutput=append:/root/signed
ExecStartPre=+chmod 666 /dev/fpgaecc0
ExecStart=use_key web rsa {2:0512x}
ExecStart=+use_key sealed rsa {2:0512x}
ExecStart=use_key sealed
ExecStart=use_key exposed
"""


def test_the_guides_units_store_keys_before_a_service_starts(tmp_path):
    commands = guide("stored-keys")[AT_BOOT].replace("sudo ", "").replace("--now ", "")
    # The board has no TPM, and by default systemd wants a disk for its own key.
    commands = commands.replace("encrypt ", "encrypt --with-key=host ")
    _, options, credential = guide("stored-keys", "ini")[AT_BOOT].split("[Service]")
    units = tmp_path / "units"
    for name, text in {
        "fpgaecc-key@web.service.d/a.conf": f"[Service]{options}",
        "fpgaecc-key@sealed.service.d/a.conf": f"[Service]{credential}"
        'Environment="OPTIONS=--use sign,decrypt"\n',
        "signer.service": SERVICE,
    }.items():
        (units / name).parent.mkdir(parents=True, exist_ok=True)
        (units / name).write_text(text)
    (tmp_path / "server.key").write_bytes(pems()["rsa.pem"])

    outputs = run_steps(
        {
            "set up": "echo www-data:x:33:33::/:/bin/sh >>/etc/passwd\n"
            "echo www-data:x:33: >>/etc/group; mkdir -p /run /var/lib/systemd\n"
            f"echo {1:032x} >/etc/machine-id; cp -r units/* /etc/systemd/system\n{commands}"
            "install -m 644 server.key /etc/fpgaecc/keys/exposed.pem\n"
            "systemctl enable fpgaecc-key@sealed fpgaecc-key@exposed",
            "boot": "container=test unshare -pfm --mount-proc --propagation shared "
            "/lib/systemd/systemd --unit=signer.service >/dev/null 2>&1; cat signed",
        },
        load=False,
        programs=[USE_KEY],
        files=[units, tmp_path / "server.key"],
        extra=["--package=systemd", "--package=coreutils"],
    )
    assert outputs["boot"].split() == [
        *[f"{pow(2, rsa().d, rsa().n):0512x}"] * 2,
        "FPGAECC_ERR_KEY_PERMISSION",
        "FPGAECC_ERR_NO_SUCH_KEY",
    ]


# The last word of the device's window loads a bitstream: see swapping_sim.c.
SCRIPT = """
import os
import fpgaecc

digest = {digest!r}
{example}
print(*signature, *key.public)
print(*sorted(f"{{k.name}}:{{k.type}}:{{k.bits}}:{{k.uses.value}}" for k in fpgaecc.stored_keys()))
with fpgaecc.Device() as device:
    rsa, ed = device.open_key("rsa"), device.open_key(" ed\\r\\n")
    print(device.info.configuration, device.rsa_private(rsa, 2), rsa.n)
    assert os.system("sh swap") == 0
    print(device.ed25519_sign(ed, b"message").hex(), ed.public.hex(), device.info.configuration)
    for read in (lambda: key.private, lambda: ed.private, lambda: device.open_key("missing")):
        try:
            read()
        except fpgaecc.Error as error:
            print(error.status.name)
    print(device.counters().succeeded)
"""

SWAP = """
cd /sys/bus/platform/drivers/fpgaecc; echo a0000000.fpgaecc >unbind
devmem $((0xa0000000 + {window} - 4)) 32 1
echo a0000000.fpgaecc >bind
"""


def test_python_uses_stored_keys_across_a_bitstream_swap(tmp_path, monkeypatch):
    names, fpga = ("prime", "pynq-z2"), tmp_path / "fpga.so"
    for index, name in enumerate(names):
        monkeypatch.setenv(f"BITSTREAM_{index}", str(sim_library(name)))
    flags = ("-shared", "-fPIC", f"-I{ROOT}/core", f"-I{ROOT}/hw/sim")
    subprocess.run(["cc", *flags, ROOT / "tests/driver/swapping_sim.c", "-o", fpga], check=True)
    example = guide("stored-keys", "python")["From C and Python"]
    files = pems() | {
        "script.py": SCRIPT.format(digest=DIGEST, example=example).encode(),
        "swap": SWAP.format(window=WINDOW_BYTES).encode(),
    }
    for name, contents in files.items():
        (tmp_path / name).write_bytes(contents)

    outputs = run_steps(
        {
            "import": "fpgaecc key import web ec.pem; fpgaecc key import ed ed.pem\n"
            "fpgaecc key import rsa rsa.pem --use sign,decrypt",
            "python": "python3 script.py",
        },
        files=[ROOT / "python/fpgaecc", *(tmp_path / name for name in files)],
        extra=[f"--simulator={fpga}", "--package=python3"],
    )
    signed, *lines = outputs["python"].splitlines()
    r, s, *public = map(int, signed.split())
    assert tuple(public) == P256.mul(SCALAR, P256.g)
    assert P256.verify(tuple(public), P256.truncate(DIGEST), r, s)
    assert lines == [
        "ed:Ed25519:255:1 rsa:RSA:2048:3 web:EC:256:1",
        f"prime {pow(2, rsa().d, rsa().n)} {rsa().n}",
        f"{ed25519.sign(SEED, b'message').hex()} {ed25519.public_key(SEED).hex()} pynq-z2",
        "KEY_STORED",
        "KEY_STORED",
        "NO_SUCH_KEY",
        "2",
    ]
