# SPDX-License-Identifier: MIT
"""Real programs use the driver's stored keys on the virtual board, in one boot of each kernel."""

import re
import subprocess
from pathlib import Path

import pytest

from board.targets import ARCHES
from report.instructions.arm import newer_openssl
from support.board import DEBUG_KERNEL, boot

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
PACKAGES = ("nginx", "opensc", "gnutls-bin", "openssh-server")
KEYS = {
    "rsa": "RSA -pkeyopt bits:2048",
    "ec": "EC -pkeyopt group:P-256",
    "ed": "ED25519",
}
PSS = "-digest sha384 -pkeyopt rsa_padding_mode:pss -pkeyopt rsa_pss_saltlen:digest"
OAEP = "-pkeyopt rsa_padding_mode:oaep"
URL = "'pkcs11:token=fpgaecc;object={};type=private'"

# By name: commands that must succeed, and a pattern that their output must have.
ONE_JOB = r"jobs 1\n"
STEPS = {}
for module in ("$PROVIDER", "$ENGINE"):
    openssl = f"env OPENSSL_CONF={module} openssl"
    for key in KEYS:
        STEPS[f"{module} signs with {key}"] = (
            f"counted sign {module} fpgaecc:{key}; verify {key}",
            ONE_JOB,
        )
        STEPS[f"{module} in OpenSSL 3.5 signs with {key}"] = (
            f"counted newer sign {module} fpgaecc:{key}; verify {key}",
            ONE_JOB,
        )
    STEPS |= {
        f"{module} signs with PSS": (
            f"counted sign {module} fpgaecc:rsa {PSS}; verify rsa {PSS}",
            ONE_JOB,
        ),
        f"{module} decrypts": (
            f"counted {openssl} pkeyutl -decrypt {OAEP} -inkey fpgaecc:sealing -in sealed"
            " -out opened; cmp opened message",
            ONE_JOB,
        ),
        f"{module} derives": (
            f"counted {openssl} pkeyutl -derive -inkey fpgaecc:ec -peerkey peer.pub -out derived"
            "; cmp derived secret",
            ONE_JOB,
        ),
        f"{module} without the key": (
            f"fails sign {module} fpgaecc:gone",
            "no such stored key.*fpgaecc:gone",
        ),
        f"{module} with a wrong use": (
            f"fails sign {module} fpgaecc:sealing",
            r"wrong use of a stored key.*fpgaecc:sealing \(uses: decrypt\)",
        ),
        f"{module} without permission": (
            f"fails as_nobody {openssl} pkey -pubout -in fpgaecc:ec",
            "no permission for a stored key.*fpgaecc:ec",
        ),
        f"{module} without a device": (
            f"fails unplugged sign {module} fpgaecc:ec",
            "no usable device for a stored key.*fpgaecc:ec",
        ),
    }

SERVED = r"(served by \d+\njobs {}\n){{2}}Uid:\t33\t.*\n"
for key in KEYS:
    clean = SERVED.format(1) + r"(pieces 0\n){2}"
    STEPS |= {
        f"nginx with a reference to {key}": (
            f"fpgaecc key reference {key} >reference; serve $PROVIDER {key} /root/reference",
            clean,
        ),
        f"nginx with the engine and {key}": (f"serve $ENGINE {key} engine:fpgaecc:{key}", clean),
        f"nginx with the ordinary {key}, whose pieces are found": (
            f"serve $PROVIDER {key} /root/{key}.pem",
            SERVED.format(0) + r"(pieces [1-9]\d+\n){2}",
        ),
        f"p11tool signs with {key}": (
            f"counted p11tool --test-sign --hash SHA512 {URL.format(key)}",
            r"Verifying against public key in the token\.\.\. ok\n" + ONE_JOB,
        ),
        f"p11tool exports the public part of {key}": (
            f"p11tool --export-pubkey {URL.format(key)} | openssl pkey -pubin | cmp - {key}.pub",
            "",
        ),
    }
for key, mechanism, file, options in (
    ("rsa", "SHA256-RSA-PKCS", "message", ""),
    ("rsa", "SHA384-RSA-PKCS-PSS", "message", PSS),
    ("ec", "ECDSA", "digest", ""),
    ("ec", "ECDSA-SHA512", "message", "-digest sha512"),
    ("ed", "EDDSA", "message", ""),
):
    STEPS[f"pkcs11-tool signs by {mechanism}"] = (
        f"counted tool_signs {key} {mechanism} {file}; verify {key} {options}",
        ONE_JOB,
    )
STEPS |= {
    "pkcs11-tool lists": (
        "tool --list-objects",
        r"Private Key.*RSA \n  label: +sealing\n.*\n  Usage: +decrypt\n  Access: +sensitive\n",
    ),
    "pkcs11-tool decrypts": (
        "counted tool --decrypt --id $(id_of sealing) -m RSA-PKCS-OAEP --hash-algorithm SHA-1"
        " --mgf MGF1-SHA1 -i sealed -o opened; cmp opened message",
        ONE_JOB,
    ),
    "pkcs11-tool derives": (
        "counted tool --derive --id $(id_of ec) -m ECDH1-DERIVE -i peer.der -o derived"
        "; cmp derived secret",
        ONE_JOB,
    ),
    "pkcs11-tool cannot create an object": (
        "fails tool --write-object peer.der --type pubkey",
        "CKR_FUNCTION_NOT_SUPPORTED",
    ),
    "pkcs11-tool without the key": ("fails tool_signs gone ECDSA digest", "key not found"),
    "pkcs11-tool with a wrong use": (
        "fails tool_signs sealing RSA-PKCS digest",
        "CKR_KEY_FUNCTION_NOT_PERMITTED",
    ),
    "pkcs11-tool without permission": (
        "fails as_nobody pkcs11-tool --module $MODULE --sign --id $(id_of ec) -m ECDSA -i digest",
        "CKR_USER_NOT_LOGGED_IN",
    ),
    "pkcs11-tool without a device": (
        "fails unplugged tool_signs ec ECDSA digest",
        "CKR_DEVICE_REMOVED",
    ),
    "ssh-keygen prints the public keys": (
        "ssh-keygen -D $MODULE >found; grep -Ff rsa.ssh found; grep -Ff ec.ssh found",
        "",
    ),
    "ssh logs in with rsa": ("counted log_in rsa", r"logged in\n(.*\n)*" + ONE_JOB),
    "ssh logs in with ec": ("counted log_in ec", r"logged in\n(.*\n)*" + ONE_JOB),
    "ssh does not log in with another key": ("fails log_in peer", "Permission denied"),
}

FILES = f"""
{"; ".join(f"openssl genpkey -out {name}.pem -algorithm {how}" for name, how in KEYS.items())}
openssl genpkey -out peer.pem -algorithm {KEYS["ec"]}
for key in {" ".join(KEYS)} peer; do
    openssl pkey -in $key.pem -pubout -out $key.pub
    openssl req -x509 -key $key.pem -subj /CN=board -out $key.crt
done
for key in rsa ec peer; do ssh-keygen -i -m PKCS8 -f $key.pub >$key.ssh; done
ssh-keygen -q -t ed25519 -N '' -f host_key
echo A message >message
openssl dgst -sha256 -binary -out digest message
openssl pkey -in peer.pem -pubout -outform DER -out peer.der
openssl pkeyutl -encrypt {OAEP} -inkey rsa.pem -in message -out sealed
openssl pkeyutl -derive -inkey ec.pem -peerkey peer.pub -out secret
"""


@pytest.fixture(scope="module", params=["6.12", DEBUG_KERNEL])
def outputs(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    subprocess.run(["sh", "-ec", FILES], cwd=folder, check=True, capture_output=True)
    script = ". ./guest.sh; set_up\n"
    for name, (commands, _) in STEPS.items():
        script += f"echo '== {name}'; set +e; (set -e; {commands}); echo status $?; set -e\n"
    run = boot(
        script,
        kernel=request.param,
        config="prime",
        programs=[HERE / "find_key.c"],
        files=[HERE / "guest.sh", newer_openssl(ARCHES["arm64"]), *folder.iterdir()],
        extra=[f"--package={name}" for name in PACKAGES],
        timeout=3000,
    )
    assert run.status == 0, run.output
    return dict(section.split("\n", 1) for section in re.split("(?m)^== ", run.output)[1:])


@pytest.mark.parametrize("step", STEPS)
def test_real_programs_use_stored_keys(outputs, step):
    assert outputs[step].endswith("status 0\n"), outputs[step]
    assert re.search(STEPS[step][1], outputs[step]), outputs[step]
