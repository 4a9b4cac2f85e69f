# SPDX-License-Identifier: MIT
"""Stored keys in each OpenSSL. Stock OpenSSL checks each result by the key's file."""

import base64
import hashlib
import hmac
import random
from pathlib import Path

import pytest

from model.reference import rsa_key
from openssl_engine import der
from openssl_engine.harness import OpenSSL
from openssl_engine.installations import INSTALLATIONS, SYSTEM
from openssl_provider.tls import Identity, handshake
from support.marks import slow_unless

MESSAGE = bytes(range(32))
NAMES = ["rsa", "ec", "ed"]
# The stand-in's own jobs, to open a key.
OPENING = {"rsa": 0, "ec": 0, "ed": 1}


def cases(module):
    """Short of a full run, only the system's OpenSSL runs."""
    return [
        slow_unless(
            installation == SYSTEM, (installation, module), id=f"{module}-{installation.name}"
        )
        for installation in INSTALLATIONS
        if module == "provider" or not installation.name.startswith("4")
    ]


class Client(OpenSSL):
    def __init__(self, folder, case, variables):
        super().__init__(folder, *case)
        self.variables = variables
        (folder / "message").write_bytes(MESSAGE)

    def use(self, *arguments, **variables):
        return self.configured("openssl", *arguments, **self.variables, **variables)

    def verify(self, name, signature, *options):
        check = ("pkeyutl", "-verify", "-rawin", "-in", "message", "-inkey", f"{name}.der")
        self.software(*check, "-sigfile", self.file(signature), *options)

    def certificate(self, name):
        request = ("req", "-x509", "-key", f"{name}.der", "-subj", "/CN=localhost")
        return self.file(self.software(*request))


@pytest.fixture(params=cases("provider") + cases("engine"))
def client(request, tmp_path, stored):
    return Client(tmp_path, request.param, stored)


@pytest.fixture(params=cases("provider"))
def provider(request, tmp_path, stored):
    return Client(tmp_path, request.param, stored)


def reference(uri):
    body = base64.b64encode(der.tagged(0x0C, uri.encode()))
    return b"-----BEGIN FPGAECC PRIVATE KEY-----\n%s\n-----END FPGAECC PRIVATE KEY-----\n" % body


def signing(key):
    return ("pkeyutl", "-sign", "-rawin", "-in", "message", "-inkey", key)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "setting", [{}, {"FPGAECC_OFFLOAD": "none"}, {"FPGAECC_MASKED": 1}], ids=str
)
def test_the_device_signs_whatever_the_settings(client, name, setting):
    client.verify(
        name, client.use(*signing(f"fpgaecc:{name}"), **setting).output(OPENING[name] + 1)
    )


@pytest.mark.parametrize("name", NAMES)
def test_only_the_public_part_can_be_read(client, name):
    public = client.software("pkey", "-in", f"{name}.der", "-pubout")
    assert client.use("pkey", "-in", f"fpgaecc:{name}", "-pubout").output(OPENING[name]) == public
    assert client.use("pkey", "-pubin", "-in", f"fpgaecc:{name}").output(OPENING[name]) == public
    reason = "a stored key cannot be read" if client.module == "provider" else ":error:"
    client.use("pkey", "-in", f"fpgaecc:{name}").assert_refused(reason)


@pytest.mark.parametrize("name", NAMES)
def test_a_certificate_is_signed(client, name):
    """With RSA it is PSS, whose salt the certificate must state, and the driver limits."""
    options = ["-sigopt", "rsa_padding_mode:pss"] if name == "rsa" else []
    if name == "rsa" and client.module == "engine":
        options += ["-sigopt", "rsa_pss_saltlen:digest"]
    made = client.use("req", "-x509", "-key", f"fpgaecc:{name}", "-subj", "/CN=test", *options)
    certificate = client.file(made.output(OPENING[name] + 1))
    client.software("verify", "-check_ss_sig", "-CAfile", certificate, certificate)
    text = client.software("x509", "-in", certificate, "-text", "-pubkey")
    assert client.software("pkey", "-in", f"{name}.der", "-pubout") in text
    assert (b"Salt Length: 0x20" in text) == (name == "rsa")


@pytest.mark.parametrize("padding", ["oaep", "pkcs1"])
def test_decryption(client, padding):
    options = ("pkeyutl", "-pkeyopt", f"rsa_padding_mode:{padding}", "-inkey")
    sealed = client.file(client.software(*options, "rsa.der", "-encrypt", "-in", "message"))
    opened = client.use(*options, "fpgaecc:rsa", "-decrypt", "-in", sealed)
    if (client.module, padding) == ("engine", "pkcs1"):
        opened.assert_refused("only the provider does PKCS #1 v1.5 decryption")
    else:
        implicit = padding == "pkcs1" and client.installation.version >= (3, 2)
        assert opened.output(1 + implicit) == MESSAGE


def expand(key, label, length):
    """The pseudorandom function of implicit rejection."""
    suffix = label + (8 * length).to_bytes(2)
    return b"".join(hmac.digest(key, i.to_bytes(2) + suffix, "sha256") for i in range(length // 32))


def test_a_bad_padding_gives_a_message_that_needs_the_private_key(provider):
    rsa, seed = rsa_key(random.Random(1), 512, 512), b"fpgaecc implicit rejection\0"
    mask = b"".join(hashlib.sha256(seed + i.to_bytes(4)).digest() for i in range(4))
    d = pow(rsa.e, -1, (rsa.p - 1) * (rsa.q - 1))
    secret = pow(int.from_bytes(b"\0\3" + mask[2:-1] + b"\0"), d, rsa.n).to_bytes(128)
    for sealed in (b"\1" * 128, b"\2" * 128):
        decrypt = ("pkeyutl", "-decrypt", "-in", provider.file(sealed), "-inkey")
        ours = provider.use(*decrypt, "fpgaecc:rsa")
        assert ours.status == provider.run("openssl", *decrypt, "rsa.der").status
        if ours.status == 0:
            key = hmac.digest(hashlib.sha256(secret).digest(), sealed, "sha256")
            assert ours.stdout and expand(key, b"message", 128).endswith(ours.output(2))
        else:
            assert ours.counts == (1, 0), ours


@pytest.mark.parametrize("name", ["P-521", "brainpoolP256r1"])
def test_other_curves(client, name):
    client.verify(name, client.use(*signing(f"fpgaecc:{name}")).output(1))


def test_key_agreement(client):
    other = client.file(client.software("genpkey", "-algorithm", "EC", "-pkeyopt", "group:P-256"))
    peer = client.file(client.software("pkey", "-in", other, "-pubout"))
    derive = ("pkeyutl", "-derive", "-peerkey", peer, "-inkey")
    assert client.use(*derive, "fpgaecc:ec").output(1) == client.software(*derive, "ec.der")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("options", [("-tls1_2",), ("-tls1_3", "-async")], ids=" ".join)
def test_a_tls_server(client, name, options):
    server = Identity(Path(f"fpgaecc:{name}"), client.certificate(name))
    short_keys = ("-cipher", "DEFAULT:@SECLEVEL=1")
    settings = {"FPGAECC_OFFLOAD": "none", **client.variables}
    sides = handshake(client, server, options + short_keys, short_keys, **settings)
    assert sides["s_server"].counts == (OPENING[name] + 1, 0)


def test_the_rsa_key_exchange_of_tls(provider):
    server = Identity(Path("fpgaecc:rsa"), provider.certificate("rsa"))
    options = ("-tls1_2", "-cipher", "AES128-GCM-SHA256:@SECLEVEL=1")
    sides = handshake(provider, server, options, options, **provider.variables)
    assert sides["s_server"].counts == (1, 0)


@pytest.mark.parametrize("name", NAMES)
def test_a_provider_that_is_not_preferred_still_signs(provider, name):
    options = ("-provider", "default", "-provider", "fpgaecc")
    for key in (f"fpgaecc:{name}", provider.file(reference(f"fpgaecc:{name}"))):
        signed = provider.run("openssl", *signing(key), *options, **provider.variables)
        provider.verify(name, signed.output(OPENING[name] + 1))


@pytest.mark.parametrize("case", cases("engine"))
@pytest.mark.parametrize("name", NAMES)
def test_the_engine_loads_a_key_by_its_bare_name(case, name, tmp_path, stored):
    client = Client(tmp_path, case, stored)
    signed = client.engine(*signing(name), "-keyform", "engine", **stored)
    client.verify(name, signed.output(OPENING[name] + 1))


@pytest.mark.parametrize("name", NAMES)
def test_a_reference_file_as_users_save_it(provider, name):
    """`pkeyutl` reads it through OSSL_STORE, and `use_key` through the PEM functions."""
    source = Path(__file__).with_name("use_key.c")
    program = provider.installation.compile(source, provider.folder, "-lcrypto")
    plain, certificate = reference(f"fpgaecc:{name}"), provider.certificate(name).read_bytes()
    windows = b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n")
    # That version's PEM functions show a provider only the first block.
    before = b"" if provider.installation.name == "3.0.2" else certificate
    for text in (windows, b"A remark.\n" + plain, before + plain + certificate):
        file = provider.file(text)
        provider.verify(name, provider.use(*signing(file)).output(OPENING[name] + 1))
        provider.verify(
            name, provider.configured(program, file, **provider.variables).output(OPENING[name] + 1)
        )
    remarks = b"".join(b"# " + line for line in plain.splitlines(keepends=True))
    ordinary = provider.file(
        certificate + remarks + provider.software("pkey", "-in", f"{name}.der")
    )
    provider.verify(name, provider.use(*signing(ordinary)).output(OPENING[name] + 1))
    provider.verify(name, provider.configured(program, ordinary).output(OPENING[name] + 1))


def test_a_bad_reference_file_names_its_fault(provider):
    source = Path(__file__).with_name("use_key.c")
    program = provider.installation.compile(source, provider.folder, "-lcrypto")
    good = reference("fpgaecc:ec")
    for text, reason in (
        (reference("fpgaecc:gone"), "no such stored key"),
        (reference("file:ec.der"), "the reference file names no stored key"),
        (good.replace(b"DApm", b"DAtm"), "the reference file names no stored key"),
        (good.replace(b"\nDA", b"\n" + b"A" * 5000), "the reference file names no stored key"),
        (good[:-20], "the reference file names no stored key"),
    ):
        provider.use(*signing(provider.file(text))).assert_refused(reason)
        provider.configured(program, provider.file(text), **provider.variables).assert_refused(
            reason
        )


def test_a_failure_is_an_error_and_never_a_fallback(client):
    client.use(*signing("fpgaecc:gone")).assert_refused("no such stored key")
    unplugged = client.use(*signing("fpgaecc:ec"), FPGAECC_DEVICE="/dev/fpgaecc-none")
    unplugged.assert_refused("no usable device for a stored key")
    client.use(*signing("fpgaecc:ec"), FPGAECC_OFFLOAD="?").assert_refused("bad setting")


def test_what_only_software_could_do_is_an_error(provider):
    x931 = provider.use(*signing("fpgaecc:rsa"), "-pkeyopt", "rsa_padding_mode:x931")
    x931.assert_refused("RSA signing with fpgaecc:rsa")
    if provider.installation.version >= (3, 2):
        deterministic = provider.use(*signing("fpgaecc:ec"), "-pkeyopt", "nonce-type:1")
        deterministic.assert_refused("FPGAECC_ERR_KEY_STORED")
