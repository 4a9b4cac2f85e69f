# SPDX-License-Identifier: MIT
"""The operations that workload.c runs."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).with_name("workload.c")

# The first operations fill OpenSSL's caches and open the device, so they are not counted.
WARM_UP = 2
# RSA's blinding factors are made anew at every 32nd use, the longest period in the work.
COUNTED = 32

_KEY_OPTIONS = {
    "p256.pem": ("-algorithm", "EC", "-pkeyopt", "group:P-256"),
    "rsa2048.pem": ("-algorithm", "RSA", "-pkeyopt", "bits:2048"),
}


@dataclass(frozen=True)
class Operation:
    title: str
    arguments: tuple[str, ...]
    jobs: tuple[str, ...]  # what it asks of the device, by the names of `fpgaecc bench`

    @property
    def command_line(self) -> list[str]:
        return [str(WARM_UP), str(COUNTED), *self.arguments]

    @property
    def least_jobs(self) -> int:
        return (WARM_UP + COUNTED) * len(self.jobs)


OPERATIONS = {
    "ecdsa": Operation("ECDSA P-256 signature", ("sign", "p256.pem"), ("ecdsap256-sign",)),
    "rsa-pss": Operation("RSA-2048 signature, PSS", ("sign-pss", "rsa2048.pem"), ("rsa2048-sign",)),
    "rsa-pkcs1": Operation(
        "RSA-2048 signature, PKCS#1 v1.5", ("sign", "rsa2048.pem"), ("rsa2048-sign",)
    ),
    "x25519": Operation("X25519 key share", ("agree", "X25519", "X25519"), ("ecdhx25519",) * 2),
    "p256": Operation("P-256 key share", ("agree", "EC", "prime256v1"), ("ecdhp256",) * 2),
}


def write_keys(folder: Path) -> list[Path]:
    """Make the key files that the operations name, unless the folder has them."""
    for name, options in _KEY_OPTIONS.items():
        if not (folder / name).exists():
            command = ["openssl", "genpkey", "-quiet", *options, "-out", name]
            subprocess.run(command, cwd=folder, check=True)
    return [folder / name for name in _KEY_OPTIONS]
