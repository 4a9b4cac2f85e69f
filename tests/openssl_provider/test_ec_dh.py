# SPDX-License-Identifier: MIT
"""The provider's ECDSA, ECDH, X25519, DH and key generation, against Python and software."""

import base64
import hashlib
import itertools
import re

import pytest

from model.reference import is_prime, named_curve, random_prime, x25519
from openssl_engine import der
from support.paths import sim_library

X25519_ALGORITHM = der.sequence(bytes.fromhex("06032b656e"))
X25519_PRIME = 2**255 - 19


def offloaded(provider, *command, **variables):
    return provider.configured("openssl", *command, **variables)


def genpkey(algorithm, *options):
    words = [word for option in options for word in ("-pkeyopt", option)]
    return "genpkey", "-algorithm", algorithm, *words


def derive(provider, own, peer):
    return "pkeyutl", "-derive", "-inkey", provider.file(own), "-peerkey", provider.file(peer)


@pytest.mark.parametrize("explicit", [False, True], ids=["named", "explicit"])
def test_ecdsa(provider, rng, explicit):
    curve = named_curve("secp160r1")
    d = rng.randrange(1, curve.n)
    key, message = provider.file(der.ec_private_key(curve, d, explicit)), provider.file(b"message")
    signature = offloaded(provider, "dgst", "-sha384", "-sign", key, message).output(hardware=1)
    z = curve.truncate(hashlib.sha384(b"message").digest())
    assert curve.verify(curve.mul(d, curve.g), z, *der.integers(signature))

    r, s = curve.sign(d, rng.randrange(1, curve.n), z)
    padded_r = der.tagged(0x02, b"\0\0" + der.padded(r, r))
    for signature, status, jobs in [
        (der.sequence(r, s), 0, 1),
        (der.sequence(r, s ^ 1), 1, 1),
        (der.sequence(padded_r, s), 1, 0),
    ]:
        verify = ("-sha384", "-prverify", key, "-signature", provider.file(signature), message)
        outcome = offloaded(provider, "dgst", *verify)
        assert (outcome.status, outcome.counts) == (status, (jobs, 0))


def test_deterministic_ecdsa_stays_deterministic(provider):
    key = provider.file(der.ec_private_key(named_curve("P-192"), 12345))
    sign = ("dgst", "-sign", key, "-sigopt", "nonce-type:1", key)
    ours, theirs = offloaded(provider, *sign), provider.run("openssl", *sign)
    assert (ours.status, ours.stdout) == (theirs.status, theirs.stdout)
    assert ours.counts == (int(provider.installation.version >= (3, 2)), 0)


@pytest.mark.parametrize("mode", [0, 1])
def test_ecdh_on_a_curve_with_a_cofactor(provider, rng, mode):
    curve = named_curve("secp112r2")
    d, peer = rng.randrange(1, curve.n), curve.mul(rng.randrange(1, curve.n), curve.g)
    command = derive(provider, der.ec_private_key(curve, d), der.ec_public_key(curve, peer))
    secret = offloaded(provider, *command, "-pkeyopt", f"ecdh_cofactor_mode:{mode}").output(1)
    assert secret == der.padded(curve.mul(d * curve.h**mode, peer)[0], curve.p)


def test_cms_with_its_key_derivation(provider):
    key = provider.file(provider.software(*genpkey("EC", "group:P-192")))
    certificate = provider.file(provider.software("req", "-x509", "-key", key, "-subj", "/CN=a"))
    encrypt = (
        "cms",
        "-encrypt",
        "-binary",
        "-aes128",
        "-in",
        provider.file(b"letter"),
        certificate,
    )
    sealed = provider.file(offloaded(provider, *encrypt).output(hardware=2))
    decrypt = ("cms", "-decrypt", "-in", sealed, "-inkey", key, "-recip", certificate)
    assert provider.software(*decrypt) == offloaded(provider, *decrypt).output(1) == b"letter"


def test_a_binary_curve_finds_the_device_that_has_its_field(provider):
    sim_library("pynq-z2")
    both = {"FPGAECC_DEVICE": "sim:prime,sim:pynq-z2,sim:prime", "FPGAECC_STRICT": 1}
    command = ("req", "-x509", "-newkey", "ec", "-pkeyopt", "group:sect163r1", "-subj", "/CN=a")
    outcome = offloaded(provider, *command, "-noenc", "-keyout", provider.path(), **both)
    certificate = provider.file(outcome.output(hardware=2))
    verify = ("verify", "-check_ss_sig", "-CAfile", certificate, certificate)
    assert provider.software(*verify) == offloaded(provider, *verify, **both).output(hardware=1)


@pytest.mark.parametrize(
    "command",
    [
        genpkey("EC", "group:secp128r1"),
        genpkey("EC", "group:secp128r1", "encoding:explicit"),
        genpkey("EC", "group:secp112r2", "use-cofactor-flag:1", "point-format:compressed"),
        genpkey("X25519"),
        genpkey("DH", "group:ffdhe2048"),
        genpkey("DH", "group:modp_1536", "priv_len:200"),
        genpkey("DHX", "group:dh_1024_160"),
    ],
    ids=lambda command: "-".join(command[2::2]),
)
def test_generated_keys_are_like_the_default_providers(provider, command):
    def outline(text):
        """The lines that name the key's parts and properties, without its numbers."""
        described = text[text.index(b"-----END") :].splitlines()[1:]
        return [line for line in described if not line.startswith(b" ")]

    text = offloaded(provider, *command, "-text").output(hardware=1)
    key = provider.file(text)
    assert outline(text) == outline(provider.software(*command, "-text"))
    assert provider.software("pkey", "-in", key, "-check", "-noout") == b"Key is valid\n"
    # Software computes the public part again where the file has none.
    public = provider.software("pkey", "-in", key, "-text_pub", "-noout").split(b"\n")
    assert all(line in text for line in public if line.startswith(b" "))


@pytest.mark.parametrize(("algorithm", "group"), [("EC", "secp128r1"), ("DHX", "dh_1024_160")])
def test_generation_from_a_parameter_file(provider, algorithm, group):
    _, *options = genpkey(algorithm, f"group:{group}")
    parameters = offloaded(provider, "genpkey", "-genparam", *options).output(hardware=0)
    assert parameters == provider.software("genpkey", "-genparam", *options)
    key = offloaded(provider, "genpkey", "-paramfile", provider.file(parameters)).output(1)
    assert provider.software("pkey", "-in", provider.file(key), "-check", "-noout")


def test_every_curve_still_works_without_a_device(provider, program):
    every_curve = (program(provider.installation, "evp_calls"), "every-curve")
    ours = provider.configured(*every_curve, FPGAECC_DEVICE="sim:absent")
    assert ours.status == 0 and ours.total("fallback") > 100, ours
    assert ours.stdout == provider.run(*every_curve).output(hardware=0)


@pytest.mark.parametrize("name", ["ED448", "X448", "SM2"])
def test_other_algorithms_are_untouched(provider, name):
    key = offloaded(provider, *genpkey(name), FPGAECC_STRICT=1).output(hardware=0)
    assert provider.software("pkey", "-in", provider.file(key), "-check", "-noout")


def x25519_derive(provider, private, u):
    own = der.sequence(0, X25519_ALGORITHM, der.octets(der.octets(private)))
    return derive(provider, own, der.sequence(X25519_ALGORITHM, der.bits(u.to_bytes(32, "little"))))


@pytest.mark.parametrize(
    "u", [0xFACE << 200, X25519_PRIME + 9, 2**255 + 9], ids=["plain", "unreduced", "top-bit"]
)
def test_x25519(provider, rng, u):
    private = rng.randbytes(32)
    secret = offloaded(provider, *x25519_derive(provider, private, u)).output(hardware=1)
    assert secret == x25519(private, u.to_bytes(32, "little"))


@pytest.mark.parametrize("u", [0, X25519_PRIME + 1], ids=["order-2", "order-4"])
def test_x25519_refuses_a_peer_of_small_order(provider, rng, u):
    command = x25519_derive(provider, rng.randbytes(32), u)
    offloaded(provider, *command).assert_refused("failed during derivation")
    assert provider.run("openssl", *command).status == 1


@pytest.mark.parametrize("pad", [0, 1])
def test_a_dh_secret_with_a_leading_zero(provider, rng, pad):
    _, *options = genpkey("DH", "group:modp_1536")
    parameters = provider.file(provider.software("genpkey", "-genparam", *options))
    p = der.integers(provider.software("dhparam", "-in", parameters, "-outform", "DER"))[0]
    y = pow(2, rng.getrandbits(200), p)
    x = next(x for x in itertools.count(1 << 20) if pow(y, x, p).bit_length() <= 1528)
    command = derive(provider, der.dh_private_key(p, 2, x), der.dh_public_key(p, 2, y))
    secret = offloaded(provider, *command, "-pkeyopt", f"pad:{pad}").output(hardware=1)
    assert secret == der.padded(pow(y, x, p), p if pad else pow(y, x, p))


def test_dh_cycles_show_whether_a_key_is_short_or_full_and_nothing_more(provider, rng):
    p = random_prime(rng, 515)

    def cycles(x):
        command = derive(provider, der.dh_private_key(p, 2, x), der.dh_public_key(p, 2, 3))
        outcome = offloaded(provider, *command)
        assert int.from_bytes(outcome.output(hardware=1)) == pow(3, x, p)
        return outcome.total("cycles")

    (short,) = {cycles(x) for x in (5, 1 << 100, (1 << 160) - 1)}
    (full,) = {cycles(x) for x in (1 << 160, 1 << 400, p - 3)}
    assert short < full / 2


def printed_dh_key(text):
    """The private and the public number."""
    return [
        int(re.sub(r"[\s:]", "", re.search(rf"{part}-key:\n((?: +.*\n)+)", text.decode())[1]), 16)
        for part in ("private", "public")
    ]


@pytest.mark.parametrize("has_order", [False, True])
def test_a_dh_key_in_a_group_without_a_name(provider, rng, has_order):
    q = random_prime(rng, 160)
    candidates = (2 * q * (rng.getrandbits(863) | 3 << 861) + 1 for _ in itertools.count())
    p = next(filter(is_prime, candidates)) if has_order else random_prime(rng, 520)
    g = pow(2, (p - 1) // q, p) if has_order else 2
    label, numbers = ("X9.42 DH", (p, g, q)) if has_order else ("DH", (p, g))
    body = base64.encodebytes(der.sequence(*numbers)).decode()
    pem = f"-----BEGIN {label} PARAMETERS-----\n{body}-----END {label} PARAMETERS-----\n"
    command = ("genpkey", "-paramfile", provider.file(pem.encode()), "-text")
    x, y = printed_dh_key(offloaded(provider, *command).output(hardware=1))
    assert y == pow(g, x, p)
    if has_order:
        assert 2**100 < x < q
    else:
        # Each version of OpenSSL then draws keys of one exact length.
        softwares_x, _ = printed_dh_key(provider.software(*command))
        assert x.bit_length() == softwares_x.bit_length()


def test_dh_past_the_limit(provider):
    command = (*genpkey("DH", "group:ffdhe6144"), "-text")
    offloaded(provider, *command, FPGAECC_STRICT=1).assert_refused("FPGAECC_ERR_TOO_LARGE")
    key = provider.file(offloaded(provider, *command).output(hardware=0, fallback=1))
    assert provider.software("pkey", "-in", key, "-check", "-noout") == b"Key is valid\n"


@pytest.mark.parametrize("encoding", ["named_curve", "explicit"])
def test_ecparam_prints_what_software_does(provider, encoding):
    command = ("ecparam", "-name", "prime256v1", "-param_enc", encoding, "-text")
    # It generates a key to get the parameters.
    assert offloaded(provider, *command).output(hardware=1) == provider.software(*command)
