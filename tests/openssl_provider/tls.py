# SPDX-License-Identifier: MIT
"""Certificates, and handshakes over a socket in the test's folder."""

import functools
import random
from dataclasses import dataclass
from pathlib import Path

from model.reference import named_curve, rsa_key
from openssl_engine import der
from openssl_engine.harness import Argument, OpenSSL, Outcome


@functools.cache
def private_key(kind: str) -> bytes:
    if kind == "rsa":
        return der.rsa_private_key(rsa_key(random.Random(1), 1024, 1024))
    return der.ec_private_key(named_curve("prime256v1"), 0xC0FFEE << 200)


@dataclass(frozen=True)
class Identity:
    key: Path
    certificate: Path


def identity(openssl: OpenSSL, kind: str) -> Identity:
    """A self-signed certificate for localhost with an "rsa" or "ecdsa" key, made in software."""
    key = openssl.file(openssl.software("pkey", "-in", openssl.file(private_key(kind))))
    request = ("req", "-x509", "-key", key, "-subj", "/CN=localhost")
    return Identity(key, openssl.file(openssl.software(*request)))


def handshake(
    openssl: OpenSSL,
    server: Identity,
    server_options: tuple[Argument, ...],
    client_options: tuple[Argument, ...],
    offloading: tuple[str, ...] = ("s_server",),
    **variables: Argument,
) -> dict[str, Outcome]:
    """Connect s_client to s_server. A side that is not `offloading` is stock OpenSSL."""

    def environment(name):
        return {"OPENSSL_CONF": openssl.config, **variables} if name in offloading else {}

    socket = ("-unix", openssl.path().name)
    files = ("-key", server.key, "-cert", server.certificate)
    trust = ("-CAfile", server.certificate, "-verify_return_error")
    serve = ("openssl", "s_server", *socket, "-naccept", 1, "-www", *files, *server_options)
    connect = ("openssl", "s_client", *socket, "-brief", *trust, *client_options)
    with openssl.start(*serve, **environment("s_server")) as running:
        running.read_until(b"ACCEPT")
        client = openssl.run(*connect, **environment("s_client"))
        assert client.status == 0 and "Verification: OK" in client.stderr, client
        outcome = running.wait()
    assert outcome.status == 0 and ":error:" not in outcome.stderr, outcome
    return {"s_server": outcome, "s_client": client}
