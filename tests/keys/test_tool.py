# SPDX-License-Identifier: MIT
"""What `fpgaecc key` rejects before it needs the driver. test_board.py has the rest."""

import dataclasses
import shlex
import subprocess

import pytest

from keys.material import P256, certificate, ec_der, openssl, pems, point, rsa, rsa_der
from lib.tool import TOOL


def key(*arguments, cwd=None):
    command = [TOOL, "key", *arguments]
    result = subprocess.run(command, input="", capture_output=True, text=True, cwd=cwd)
    return result.returncode, result.stderr


def ec():
    return pems()["ec.pem"]


def openssh(folder, kind="ecdsa", passphrase=""):
    command = ["ssh-keygen", "-q", "-a1", "-t", kind, "-N", passphrase, "-f", folder / "id"]
    subprocess.run(command, check=True)
    return (folder / "id").read_bytes()


def generated(options):
    return lambda _: openssl(f"genpkey -algorithm {options}")


BAD_FILES = {
    "is empty": lambda _: b"",
    "larger than 1 MiB": lambda _: ec() + b"\n" * 2**20,
    "has no private key in PEM, DER": lambda _: b"hello\n",
    "no private key in PEM, DER or": lambda _: rsa_der(rsa())[:500],
    "has a certificate, but no private key": certificate,
    "has a public key, but no private key": lambda _: openssl("pkey -pubout", ec()),
    "more than one private key": lambda _: ec() + pems()["rsa.pem"],
    "damaged private key": lambda _: ec().replace(b"\n", b" "),
    "has a damaged private key": lambda _: ec()[:100],
    "UTF-16": lambda _: ec().decode().encode("utf-16"),
    "OpenSSH's format": openssh,
    "is a reference": lambda _: ec().replace(b"PRIVATE", b"FPGAECC PRIVATE"),
    "is encrypted, and needs": lambda _: openssl("pkey -aes256 -passout pass:a", ec()),
    "1024-bit RSA key: a stored RSA key has 2048": lambda _: rsa_der(rsa(1024)),
    "RSA key: the key is damaged": lambda _: rsa_der(dataclasses.replace(rsa(), dq=rsa().dq ^ 2)),
    "more than two primes": generated("RSA -pkeyopt rsa_keygen_primes:3"),
    "do not match": lambda _: ec_der(P256, point(P256, 2)),
    "named curves": generated("EC -pkeyopt ec_paramgen_curve:c2pnb163v1"),
    "X25519 key: only RSA, EC and Ed25519": generated("X25519"),
    "stored keys need the fpgaecc kernel driver": lambda _: ec(),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_file_that_cannot_be_stored_gets_its_cause(message, tmp_path):
    (tmp_path / "file").write_bytes(BAD_FILES[message](tmp_path))
    status, errors = key("import", "name", tmp_path / "file")
    assert status == 1 and message in errors


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("", 2, "key needs one of"),
        ("import name", 2, "takes NAME and FILE"),
        ("list --replace", 2, "does not take --replace"),
        ("delete a/b", 2, "1 to 63 letters"),
        ("delete " + "a" * 64, 2, "1 to 63 letters"),
        ("import -- -name ec.pem", 2, "1 to 63 letters"),
        ("import name ec.pem --use sign,encrypt", 2, "not 'encrypt'"),
        ("import name ec.pem --use=", 2, "--use takes"),
        ("import name ec.pem --group no-such-group", 2, "no group is called"),
        ("import name ec.pem --use decrypt", 1, "only RSA can decrypt"),
        ("import name ec.pem --private", 1, "another user has access"),
        ("import name missing", 1, "cannot read missing: No such file"),
        ("import name .", 1, "cannot read .: Is a directory"),
        ("import name locked --passphrase-file ec.pem", 1, "the passphrase is wrong"),
    ],
)
def test_a_wrong_command_line_gets_its_cause(arguments, status, message, tmp_path):
    (tmp_path / "ec.pem").write_bytes(ec())
    (tmp_path / "ec.pem").chmod(0o640)
    (tmp_path / "locked").write_bytes(openssl("pkey -aes256 -passout PASSPHRASE", ec()))
    found, errors = key(*arguments.split(), cwd=tmp_path)
    assert found == status and message in errors


def test_a_list_that_fails_prints_no_table():
    result = subprocess.run([TOOL, "key", "list"], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "modprobe fpgaecc" in result.stderr


@pytest.mark.parametrize("kind", ["ecdsa", "ed25519"])
def test_the_advice_for_an_openssh_key_works(kind, tmp_path):
    openssh(tmp_path, kind, "secret")
    advice = key("import", "name", "id", cwd=tmp_path)[1].split("a copy with ")[1]
    subprocess.run(
        [*shlex.split(advice.replace("COPY", "id")), "-Psecret"], cwd=tmp_path, check=True
    )
    assert "need the fpgaecc kernel driver" in key("import", "name", "id", cwd=tmp_path)[1]
