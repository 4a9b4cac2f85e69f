# SPDX-License-Identifier: MIT
"""Unmodified keyctl commands. OpenSSL, on the host, makes their keys and certificates."""

import functools
import hashlib
import random
import subprocess
from dataclasses import dataclass

from model.reference import rsa_key
from openssl_engine.der import padded, rsa_private_key
from support.paths import full_run

MESSAGE = b"attack at dawn"
DIGEST = hashlib.sha256(MESSAGE).digest()
SHA256_INFO = bytes.fromhex("3031300d060960864801650304020105000420")
RSA_OPTIONS = "enc=pkcs1 hash=sha256"

DH_P = random.Random("p").getrandbits(2048) | 1 << 2047 | 1
DH_PEER = random.Random("peer").randrange(DH_P)
DH_KEY = random.Random("key").getrandbits(128) | 1 << 127


@dataclass(frozen=True)
class Use:
    """`command` ends in a counted one. `output` is None where it is a key's number or random."""

    command: str
    output: bytes | None = None
    fails: bool = False
    fallbacks: int = 0


@functools.cache
def key():
    return rsa_key(random.Random("keyctl"), 1024, 1024)


def rsa_signature():
    block = b"\0\1" + (b"\0" + SHA256_INFO + DIGEST).rjust(254, b"\xff")
    return padded(pow(int.from_bytes(block, "big"), key().d, key().n), key().n)


def rsa_ciphertext():
    block = b"\0\2" + (b"\0" + MESSAGE).rjust(254, b"\x77")
    return padded(pow(int.from_bytes(block, "big"), key().e, key().n), key().n)


def authorities(kernel):
    return [
        "rsa",
        *(curve for curve in kernel.ecdsa if curve == "P-256" or (full_run() and curve != "P-192")),
    ]


def write_files(folder, kernel):
    def openssl(arguments):
        subprocess.run(["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True)

    def forge(name):
        data = (folder / name).read_bytes()
        (folder / f"forged-{name}").write_bytes(data[:-1] + bytes([data[-1] ^ 1]))

    contents = {
        "rsa.pkcs1": rsa_private_key(key()),
        "message": MESSAGE,
        "digest": DIGEST,
        "ciphertext": rsa_ciphertext(),
        "dh-p": padded(DH_P, DH_P),
        "dh-peer": padded(DH_PEER, DH_P),
        "dh-key": padded(DH_KEY, DH_KEY),
    }
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    openssl("pkey -inform DER -in rsa.pkcs1 -out rsa.key")
    openssl("pkcs8 -topk8 -nocrypt -in rsa.key -outform DER -out rsa.pkcs8")
    openssl("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:1024 -out leaf.key")
    for name in authorities(kernel):
        if name != "rsa":
            openssl(f"genpkey -algorithm EC -pkeyopt ec_paramgen_curve:{name} -out {name}.key")
        openssl(f"req -x509 -key {name}.key -subj /CN={name} -out {name}.pem")
        openssl(f"x509 -in {name}.pem -outform DER -out {name}.crt")
        openssl(
            f"req -x509 -key leaf.key -subj /CN=leaf -CA {name}.pem -CAkey {name}.key"
            f" -outform DER -out {name}-leaf.crt"
        )
        openssl(
            f"pkeyutl -sign -inkey {name}.key -pkeyopt digest:sha256 -in digest -out {name}.sig"
        )
        forge(f"{name}-leaf.crt")
        forge(f"{name}.sig")


def uses(kernel):
    """In order: later commands use the keys of earlier ones."""

    def printing(command):
        return f"counted sh -ec '{command} >out; xxd -p out'"

    found = {
        "pkey_sign": Use(
            "keyctl padd asymmetric private @u <rsa.pkcs8 >/dev/null\n"
            + printing(f"keyctl pkey_sign %asymmetric:private 0 digest {RSA_OPTIONS}"),
            rsa_signature(),
        ),
        "pkey_encrypt": Use(
            printing("keyctl pkey_encrypt %asymmetric:private 0 message enc=pkcs1")
        ),
        "pkey_decrypt": Use(
            printing("keyctl pkey_decrypt %asymmetric:private 0 ciphertext enc=pkcs1"), MESSAGE
        ),
        "dh_compute": Use(
            'for name in dh-*; do keyctl padd user "$name" @u <"$name" >/dev/null; done\n'
            "counted sh -c 'keyctl dh_compute %user:dh-key %user:dh-p %user:dh-peer | tail -n +2'",
            padded(pow(DH_PEER, DH_KEY, DH_P), DH_P),
        ),
    }
    for name in authorities(kernel):
        options = RSA_OPTIONS if name == "rsa" else "enc=x962 hash=sha256"
        verify = f"counted keyctl pkey_verify %asymmetric:{name} 0 digest"
        ring = (
            "ring=$(keyctl newring signed @u)\n"
            f"signer=$(keyctl id %asymmetric:{name})\n"
            'keyctl restrict_keyring "$ring" asymmetric "key_or_keyring:$signer"\n'
        )
        add = 'counted keyctl padd asymmetric leaf "$ring" <'
        # Software has the last word on an ECDSA signature that the device finds wrong.
        forged = functools.partial(Use, fails=True, fallbacks=int(name != "rsa"))
        found |= {
            f"self-signed {name}": Use(f"counted keyctl padd asymmetric {name} @u <{name}.crt"),
            f"certificate by {name}": Use(f"{ring}{add}{name}-leaf.crt"),
            f"forged certificate by {name}": forged(f"{add}forged-{name}-leaf.crt"),
            f"pkey_verify {name}": Use(f"{verify} {name}.sig {options}", b""),
            f"forged pkey_verify {name}": forged(f"{verify} forged-{name}.sig {options}"),
        }
    return found
