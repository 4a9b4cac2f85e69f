# SPDX-License-Identifier: MIT
"""The end of a process, and processes with more than one libcrypto."""

import subprocess
from pathlib import Path

import pytest

from openssl_engine.harness import OpenSSL
from openssl_engine.installations import INSTALLATIONS, SYSTEM
from support.paths import BUILD

EC, RSA = ("EC", "-pkeyopt", "group:secp112r1"), ("RSA", "-pkeyopt", "bits:512")
NOTHING = "works only with the libcrypto"


@pytest.mark.parametrize("kind", [EC, RSA], ids=lambda kind: kind[0])
def test_a_key_may_be_freed_after_openssls_exit_handler(module, program, kind):
    key = module.file(module.software("genpkey", "-algorithm", *kind))
    outcome = module.configured(program(module.installation, "late_free"), key)
    assert outcome.output(hardware=1) == b"freed\n"


def test_a_libcrypto_inside_the_program_is_offered_nothing(system_module):
    """As in pip's `cryptography`. Loading the module brings the system's libcrypto in too."""
    key = system_module.file(system_module.software("genpkey", "-algorithm", *EC))
    source, bundled = Path(__file__).with_name("late_free.c"), system_module.path()
    subprocess.run(["cc", source, "-o", bundled, "-l:libcrypto.a"], check=True)
    outcome = system_module.configured(bundled, key)
    assert outcome.output(hardware=0) == b"freed\n" and NOTHING in outcome.stderr


@pytest.mark.parametrize("installation", INSTALLATIONS, ids=lambda each: each.name)
def test_a_module_serves_only_the_major_version_that_it_is_built_for(installation, tmp_path):
    openssl = OpenSSL(tmp_path, installation, "provider")
    command = ("openssl", "genpkey", "-algorithm", *EC)
    outcome = openssl.run(*command, OPENSSL_CONF=BUILD / "openssl-provider.cnf")
    served = installation.version[0] == SYSTEM.version[0]
    assert b"PRIVATE KEY" in outcome.output(hardware=int(served))
    assert (NOTHING in outcome.stderr) != served
