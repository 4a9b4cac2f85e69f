# SPDX-License-Identifier: MIT
"""The software again, with a sanitiser, in a folder under the build folder."""

import fcntl
import functools
import shutil
import subprocess
from pathlib import Path

from support.paths import BUILD, ROOT


@functools.cache
def sanitised(
    name: str,
    sanitisers: str,
    compiler: str = "gcc",
    target: str = "all",
    openssl: Path | None = None,
) -> Path:
    """Configure the folder and bring it up to date. `openssl` is the prefix of another OpenSSL."""
    folder = BUILD / f"sanitize-{name}"
    options = [f"-DFPGAECC_SANITIZE={sanitisers}", f"-DCMAKE_C_COMPILER={compiler}"]
    options += ["-DFPGAECC_SIMULATORS=OFF", "-DCMAKE_C_COMPILER_LAUNCHER=ccache"]
    options += [
        "-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O1 -g1 -fno-inline",
        "--log-level=ERROR",
        "-GNinja",
    ]
    options += [f"-DOPENSSL_ROOT_DIR={openssl}"] if openssl else []
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["cmake", "-S", ROOT, "-B", folder, *options], check=True)
        subprocess.run(["cmake", "--build", folder, "--target", target], check=True)
    return folder


@functools.cache
def fixed_layout() -> tuple[str, ...]:
    """What to put before a command: Debian 12's sanitisers crash if addresses are too random.

    A container may forbid it, which matters only where vm.mmap_rnd_bits is above 28.
    """
    prefix = (shutil.which("setarch") or "setarch", "--addr-no-randomize")
    return prefix if subprocess.run([*prefix, "true"], capture_output=True).returncode == 0 else ()
