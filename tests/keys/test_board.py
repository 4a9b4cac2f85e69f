# SPDX-License-Identifier: MIT
"""Stored keys on the virtual board. One boot runs every step, and each test judges some."""

import base64
import dataclasses
import hashlib
import os
import re
import subprocess
from pathlib import Path
from unittest import mock

import pytest

from driver.guest import check_no_warnings, run_steps
from keys.material import (
    K163,
    P256,
    PASSPHRASE,
    SCALAR,
    SEED,
    certificate,
    ec_der,
    octets,
    openssl,
    payload,
    pems,
    point,
    rsa,
    rsa_der,
    rsa_payload,
)
from model import ed25519
from openssl_engine import simulators
from support import recording
from support.board import DEBUG_KERNEL
from support.marks import slow

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.c"))
DIGEST = hashlib.sha256(b"message").digest()
SIGN = f"ecdsa {DIGEST.hex()}"
WRONG_USE = "FPGAECC_ERR_KEY_USE"
ORDER_TWO = (0, 1)  # on K-163

IMPORTS = {
    "ec": "ec.pem",
    "derive": "ec.pem --use derive",
    "group": "ec.pem --group nogroup",
    "binary": "binary.pem --use 'Sign, derive'",
    "rsa-sign": "rsa.pem",
    "rsa-decrypt": "rsa.pem --use decrypt",
    "rsa-both": "rsa.pem --use sign,decrypt",
    "ed": "ed.pem",
}


def saved_forms(folder):
    """The ways in which users have a key saved, under names that start with the key's."""
    ec, chain = pems()["ec.pem"], certificate(folder)
    (folder / "chain").write_bytes(chain)
    parameters = openssl("ecparam -name P-256")
    return {
        "rsa.der": rsa_der(rsa()),
        "rsa.traditional": openssl("pkey -traditional", pems()["rsa.pem"]),
        "ec.no-public": ec_der(P256),
        "ec.pkcs8-der": openssl("pkcs8 -topk8 -nocrypt -outform DER", ec),
        "ec.parameters-first": parameters + openssl("pkey -traditional", ec),
        "ec.compressed": openssl("ec -conv_form compressed", ec),
        "ec.explicit": openssl("ec -param_enc explicit", ec),
        "ec.notepad": b"\xef\xbb\xbf" + ec.replace(b"\n", b"\r\n").strip(),
        "ec.bundle": b"A comment\n" + chain + ec + chain,
        "ec.encrypted": openssl("pkey -aes256 -passout PASSPHRASE", ec),
        "ec.encrypted-old": openssl("ec -aes128 -passout PASSPHRASE", ec),
        "ec.pkcs12": openssl(
            "pkcs12 -export -inkey ec.pem -in chain -passout PASSPHRASE", cwd=folder
        ),
    }


def malformed_payloads():
    public, scalar = b"\4" + point(P256, SCALAR), octets(SCALAR, 32)
    good = payload(2, 1, public, b"", scalar, curve="P-256")
    return [
        b"x",
        good[:-1],
        good + b"x",
        payload(2, 0, public, b"", scalar, curve="P-256"),
        payload(2, 2, public, b"", scalar, curve="P-256"),
        payload(9, 1, public, b"", scalar),
        payload(2, 1, public, b"", scalar, curve="P-999"),
        payload(2, 1, public, b"", scalar, curve="x" * 28),
        payload(2, 1, public, b"", bytes(32), curve="P-256"),
        payload(2, 1, public, b"", octets(P256.n), curve="P-256"),
        payload(2, 1, public, scalar, scalar, curve="P-256"),
        payload(2, 1, public[:-1], b"", scalar, curve="P-256"),
        payload(3, 1, bytes(32), b"", bytes(31)),
        payload(3, 4, bytes(32), b"", bytes(32)),
        payload(1, 1, octets(rsa().n), octets(rsa().e)),
        payload(1, 1),
        rsa_payload(rsa(1024)),
        rsa_payload(rsa(), uses=4),
    ]


def rsa_blocks(folder):
    """OpenSSL's padded blocks: signatures, OAEP, and those that each use must reject."""

    def signed(digest, options=""):
        size = hashlib.new(digest).digest_size
        command = f"pkeyutl -sign -inkey rsa.pem -pkeyopt digest:{digest} {options}"
        return pow(int.from_bytes(openssl(command, bytes(size), folder)), rsa().e, rsa().n)

    def pss(digest, salt):
        return signed(digest, f"-pkeyopt rsa_padding_mode:pss -pkeyopt rsa_pss_saltlen:{salt}")

    def encrypted(*options):
        command = "pkeyutl -encrypt -inkey rsa.pem" + "".join(f" -pkeyopt {o}" for o in options)
        return int.from_bytes(openssl(command, b"secret", folder))

    def type_1(tail):
        return int.from_bytes(b"\0\1".ljust(255 - len(tail), b"\xff") + b"\0" + tail)

    oaep = "rsa_padding_mode:oaep"
    return {
        "signatures": [
            signed("sha256"),
            signed("sha512"),
            type_1(bytes(36)),  # TLS 1.1's MD5 and SHA-1
            pss("sha256", 32),
            pss("sha512", 64),
            pss("sha1", 0),
        ],
        "oaep": [encrypted(oaep), encrypted(oaep, "rsa_oaep_md:sha512", "rsa_mgf1_md:sha1")],
        "neither": [
            encrypted(),
            pss("sha256", 65),
            type_1(bytes(65)),
            signed("sha512") ^ 1 << 8 * 65,
            2,
        ],
    }


def rsa_step(name, blocks):
    return f"use_key {name} " + " ".join(f"rsa {block:0512x}" for block in blocks)


def roots(blocks):
    return [f"{pow(block, rsa().d, rsa().n):0512x}" for block in blocks]


def on_k163(peer):
    return b"".join(octets(xy, 21) for xy in peer).hex()


def peers():
    """A point of K-163's subgroup, and one of twice that order."""
    good = K163.mul(7, K163.g)
    return good, K163.add(good, ORDER_TWO)


def steps(blocks, forms):
    peer, (good, mixed) = point(P256, 5).hex(), peers()
    everything = [block for kind in blocks.values() for block in kind]
    return {
        "import": "cd files; chmod 666 /dev/fpgaecc0; cp ec.pem /tmp; chmod 644 /tmp/ec.pem\n"
        + "".join(f"fpgaecc key import {name} {rest}\n" for name, rest in IMPORTS.items())
        + "fpgaecc key list",
        "forms": f"for form in {' '.join(forms)}; do\n"
        "fpgaecc key import --replace --passphrase-file passphrase form - <$form\n"
        "fpgaecc key public form; done; fpgaecc key delete form",
        "public": "for name in binary ed; do fpgaecc key public $name; done",
        "openssh": "fpgaecc key import ssh id; fpgaecc key public ssh",
        "reference": "fpgaecc key reference fpgaecc:ec",
        "taken": "fails fpgaecc key import ec rsa.pem; fails fpgaecc key generate ec P-256",
        "generate": "fpgaecc key generate new prime256v1 --save new.pem; stat -c %a new.pem\n"
        "fails fpgaecc key generate newer P-256 --save new.pem 2>/dev/null\n"
        "fpgaecc key public new; cat new.pem",
        "read": "for name in ec rsa-both ed; do\n"
        "keyctl pipe %fpgaecc:$name | xxd -p | tr -d '\\n'; echo\n"
        "done; use_key ec private 00 nonce 01; use_key ed private 00",
        "bound": "for file in malformed*; do fails keyctl padd fpgaecc bad @u <$file; done\n"
        "fails keyctl padd fpgaecc 'a b' @u <damaged\n"
        "id=$(keyctl padd fpgaecc damaged @u <damaged); keyctl setperm $id 0x3f3f0000\n"
        "fails keyctl pupdate $id <damaged",
        "ecdsa": f"use_key ec {SIGN} {SIGN} public 00; SUBMIT=1 MASKED=1 use_key ec {SIGN} {SIGN}",
        "ed25519": f"MASKED=1 use_key ed ed25519 '' ed25519 {DIGEST.hex()}\n"
        f"SUBMIT=1 use_key ed ed25519context 00 ed25519ph {hashlib.sha512().hexdigest()}",
        "false public key": "keyctl padd fpgaecc false @u <false >/dev/null\n"
        "use_key false ed25519 00 ed25519 01; keyctl revoke %fpgaecc:false",
        "binary ecdsa": f"use_key binary {SIGN}",
        "ecdh": f"use_key derive ecdh {peer} ecdh {peer[:-1]}{int(peer[-1], 16) ^ 1:x}\n"
        f"SUBMIT=1 use_key binary ecdh {on_k163(good)} ecdh {on_k163(mixed)} "
        f"cofactor {on_k163(mixed)}",
        "uses": f"use_key ec ecdh {peer}; use_key derive {SIGN}",
        "sign only": rsa_step("rsa-sign", everything),
        "decrypt only": rsa_step("rsa-decrypt", [blocks["signatures"][0], blocks["neither"][0]])
        + "; SUBMIT=1 "
        + rsa_step("rsa-decrypt", blocks["oaep"]),
        "both": rsa_step("rsa-both", blocks["neither"][:1]),
        "damaged": "before=$(cat $class/counters/user_jobs)\n"
        + rsa_step("damaged", [2])
        + "\necho $(($(cat $class/counters/user_jobs) - before))",
        "permissions": f"as_user 65534 65534 use_key group {SIGN}\n"
        "for name in group ec missing; do as_user 1000 1000 use_key $name; done",
        "stranger": "user='as_user 65534 65534'; fails $user fpgaecc key delete group\n"
        "fails $user fpgaecc key public ec; fails $user keyctl invalidate %fpgaecc:group\n"
        "fails $user keyctl link %:.fpgaecc @s; fails $user keyctl clear %:.fpgaecc\n"
        "$user fpgaecc key list | grep -E '^(ec|group) '",
        "own": "as_user 1000 1000 fpgaecc key import own /tmp/ec.pem\n"
        f"as_user 1000 1000 use_key own {SIGN}; as_user 1001 1001 use_key own; use_key own\n"
        "as_user 1000 1000 fpgaecc key import --replace own /tmp/ec.pem\n"
        "fails as_user 1000 1000 fpgaecc key import --replace ec /tmp/ec.pem\n"
        "echo 100 >/proc/sys/kernel/keys/maxbytes\n"
        "fails as_user 1000 1000 fpgaecc key import more /tmp/ec.pem\n"
        "echo 20000 >/proc/sys/kernel/keys/maxbytes; as_user 1000 1000 fpgaecc key delete own",
        "requests": "key_requests",
        "reset": "before=$(cat $class/counters/resets); board-fault dead-bus\n"
        f"use_key ec {SIGN}; board-fault none; use_key ec {SIGN}\n"
        "[ $(cat $class/counters/resets) -gt $before ]",
        "rebind": f"echo $device >$driver/unbind; use_key ec {SIGN}\n"
        "fails rmmod fpgaecc 2>/dev/null\n"
        "fpgaecc key import early ec.pem; echo $device >$driver/bind\n"
        f"use_key ec {SIGN}; use_key early {SIGN}",
        "delete": "for name in $(fpgaecc key list | sed '1d; s/ .*//'); do\n"
        "fpgaecc key delete $name; done; use_key ec; fails fpgaecc key delete ec\n"
        "as_user 1000 1000 fpgaecc key import own /tmp/ec.pem\n"
        # The kernel frees a key that was replaced or rejected a moment later.
        "for try in $(seq 100); do rmmod fpgaecc 2>/dev/null && break; sleep 0.1; done\n"
        "fails fpgaecc key list >/dev/null",
    }


@pytest.fixture(
    scope="module",
    params=[
        "arm64 6.12",
        *(
            slow(machine)
            for machine in (f"arm64 {DEBUG_KERNEL}", "arm64 5.10", "arm64 7.2", "armhf 6.1")
        ),
    ],
)
def board(request, tmp_path_factory):
    arch, series = request.param.split()
    folder = tmp_path_factory.mktemp("keys") / "files"
    folder.mkdir()
    forms = saved_forms(folder)
    files = pems() | forms | {f"malformed{i}": bad for i, bad in enumerate(malformed_payloads())}
    files["damaged"] = rsa_payload(dataclasses.replace(rsa(), dp=rsa().dp ^ 2))
    files["false"] = payload(3, 1, ed25519.public_key(bytes(32)), b"", SEED)
    files["passphrase"] = f"{PASSPHRASE}\r\n".encode()
    for name, contents in files.items():
        (folder / name).write_bytes(contents)
    subprocess.run(["ssh-keygen", "-q", "-ted25519", "-N", "", "-f", folder / "id"], check=True)
    blocks, record = rsa_blocks(folder), folder.parent / "record"

    simulators.wrapped(recording.SOURCE, folder.parent, "pynq-z2")
    options = [f"--simulator={folder.parent / simulators.WRAPPED}"]
    with mock.patch.dict(os.environ, RECORD=str(record)):
        outputs = run_steps(
            steps(blocks, forms),
            arch=arch,
            kernel=series,
            programs=PROGRAMS,
            files=[folder],
            extra=options,
        )
    check_no_warnings(arch, series)
    return outputs | {
        "blocks": blocks,
        "names": list(forms),
        "record": record.read_text(),
        "id.pub": (folder / "id.pub").read_text(),
    }


def is_signature(line, curve=P256):
    r, s = (int(half, 16) for half in (line[: len(line) // 2], line[len(line) // 2 :]))
    return curve.verify(curve.mul(SCALAR, curve.g), curve.truncate(DIGEST), r, s)


def public_pem(key):
    return openssl("pkey -pubout", key).decode()


def test_the_list_has_each_keys_type_uses_and_users(board):
    assert sorted(line.split() for line in board["import"].splitlines()[1:]) == [
        ["binary", "K-163", "sign,derive", "root"],
        ["derive", "P-256", "derive", "root"],
        ["ec", "P-256", "sign", "root"],
        ["ed", "ed25519", "sign", "root"],
        ["group", "P-256", "sign", "root:nogroup"],
        ["rsa-both", "rsa:2048", "sign,decrypt", "root"],
        ["rsa-decrypt", "rsa:2048", "decrypt", "root"],
        ["rsa-sign", "rsa:2048", "sign", "root"],
    ]


def test_every_saved_form_of_a_key_gives_the_same_key(board):
    public = {name.removesuffix(".pem"): public_pem(key) for name, key in pems().items()}
    assert board["forms"] + "\n" == "".join(public[form.split(".")[0]] for form in board["names"])
    assert board["public"] + "\n" == public["binary"] + public["ed"]
    ours, theirs = (
        base64.b64decode(text)
        for text in (board["openssh"].splitlines()[1], board["id.pub"].split()[1])
    )
    assert ours[-32:] == theirs[-32:]


def test_a_reference_holds_only_the_name(board):
    body = re.search(r"BEGIN FPGAECC PRIVATE KEY-----\n(.*)\n-----END", board["reference"])[1]
    assert base64.b64decode(body) == b"\x0c\x0afpgaecc:ec"


def test_no_key_or_file_is_overwritten_and_a_saved_key_is_the_stored_one(board):
    assert board["taken"].count("a key called ec exists") == 2
    mode, public, saved = re.split(r"(?=-----BEGIN)", board["generate"])
    assert mode == "600\n" and public == public_pem(saved.encode())


def test_no_call_reads_a_key_back(board):
    assert board["read"].split() == [
        payload(2, 1, b"\4" + point(P256, SCALAR), curve="P-256").hex(),
        payload(1, 3, octets(rsa().n), octets(rsa().e)).hex(),
        payload(3, 1, ed25519.public_key(SEED)).hex(),
        *["FPGAECC_ERR_KEY_STORED"] * 3,
    ]


def test_a_key_is_checked_when_it_is_added_and_never_changes(board):
    assert board["bound"].splitlines() == [
        *["add_key: Invalid argument"] * (len(malformed_payloads()) + 1),
        "keyctl_update: Operation not supported",
    ]


def test_the_driver_draws_each_nonce_and_mask(board):
    lines = board["ecdsa"].split()
    assert lines.pop(2) == point(P256, SCALAR).hex()
    assert all(map(is_signature, lines)) and len({line[:64] for line in lines}) == 4
    assert is_signature(board["binary ecdsa"], K163)
    masked = [job for job in recording.parse(board["record"]) if job.masked]
    assert len(masked) >= 4
    recording.assert_fresh(masked)


def test_the_driver_hashes_ed25519s_nonce_and_derives_its_public_key(board):
    assert board["ed25519"].split() == [
        ed25519.sign(SEED, b"").hex(),
        ed25519.sign(SEED, DIGEST).hex(),
        ed25519.sign(SEED, b"\0", b"context").hex(),
        ed25519.sign(SEED, hashlib.sha512().digest(), b"ph", prehashed=True).hex(),
    ]
    assert board["false public key"].split() == ["FPGAECC_ERR_CHECK_FAILED"] * 2


def test_a_peer_must_be_in_the_subgroup_of_the_keys_curve(board):
    good, mixed = peers()
    assert board["ecdh"].split() == [
        point(P256, 5 * SCALAR)[:32].hex(),
        "FPGAECC_ERR_NOT_ON_CURVE",
        on_k163(K163.mul(SCALAR, good))[:42],
        "FPGAECC_ERR_NOT_IN_SUBGROUP",
        on_k163(K163.mul(2 * SCALAR, mixed))[:42],
    ]


def test_an_ec_key_has_only_its_stated_uses(board):
    assert board["uses"].split() == [WRONG_USE] * 2


def test_an_rsa_key_that_may_only_sign_takes_only_signature_padding(board):
    signatures, oaep, neither = board["blocks"].values()
    assert board["sign only"].split() == roots(signatures) + [WRONG_USE] * len(oaep + neither)


def test_an_rsa_key_that_may_only_decrypt_returns_only_oaep(board):
    assert board["decrypt only"].split() == [WRONG_USE] * 2 + roots(board["blocks"]["oaep"])
    assert board["both"].split() == roots(board["blocks"]["neither"][:1])


def test_no_unchecked_result_comes_out(board):
    assert board["damaged"].split() == ["FPGAECC_ERR_CHECK_FAILED", "2"]


def test_only_the_owner_and_the_group_use_a_key(board):
    signature, *errors = board["permissions"].split()
    assert is_signature(signature)
    assert errors == [f"FPGAECC_ERR_{name}" for name in ("KEY_PERMISSION",) * 2 + ("NO_SUCH_KEY",)]


def test_a_user_of_a_key_cannot_destroy_it(board):
    lines = board["stranger"].splitlines()
    assert all("permission" in line.lower() for line in lines[:5])
    assert sorted(line.split()[:3] for line in lines[5:]) == [
        ["ec", "-", "no-permission"],
        ["group", "P-256", "sign"],
    ]


def test_a_users_own_keys_are_private_and_count_against_the_quota(board):
    signature, *others, taken, quota = board["own"].splitlines()
    assert is_signature(signature) and others == ["FPGAECC_ERR_NO_SUCH_KEY"] * 2
    assert "root has a key called ec" in taken and "quota exceeded" in quota


def test_the_drivers_interface_keeps_the_rules(board):
    names = re.findall(r'^\t\t\{ "([\w-]+)", ', PROGRAMS[1].read_text(), re.M)
    assert names and board["requests"].splitlines() == [f"passed {name}" for name in names]


def test_a_key_never_runs_in_software_and_outlives_reset_and_rebind(board):
    fault, signature = board["reset"].split()
    assert fault == "FPGAECC_ERR_BUS" and is_signature(signature)
    unbound, *signatures = board["rebind"].split()
    assert unbound == "FPGAECC_ERR_NO_DEVICE"
    assert list(map(is_signature, signatures)) == [True, True]


def test_the_module_unloads_once_roots_keys_are_deleted(board):
    opened, deleted, unloaded, _ = board["delete"].splitlines()
    assert opened == "FPGAECC_ERR_NO_SUCH_KEY" and "no such stored key" in deleted
    assert "FPGAECC_ERR_NO_DRIVER" in unloaded
