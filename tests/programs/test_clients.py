# SPDX-License-Identifier: MIT
"""The clients and languages of the table in docs/reference/programs.md."""

import pytest

# A key, a secret, and the check of the server's signature.
HANDSHAKE = 3

NODE = """
const options = {ca: require("fs").readFileSync("cert.pem"), ecdhCurve: "P-256"};
require("https").get(process.argv[1], options, (response) => console.log(response.statusCode));
"""
PHP = """
$context = stream_context_create(["ssl" => ["cafile" => "cert.pem", "ecdh_curve" => "prime256v1"]]);
file_get_contents($argv[1], false, $context);
echo explode(" ", $http_response_header[0])[1], "\\n";
"""
PYTHON = """
import ssl, sys, urllib.request
context = ssl.create_default_context(cafile="cert.pem")
context.set_ecdh_curve("prime256v1")
print(urllib.request.urlopen(sys.argv[1], context=context).status)
"""
CURL = ("-sS", "--cacert", "cert.pem", "--curves", "P-256", "-o", "page", "-w", "%{http_code}\n")
CLIENTS = {
    "curl": ("curl", *CURL),
    "node": ("node", "-e", NODE),
    "php": ("php", "-r", PHP),
    "python": ("python3", "-c", PYTHON),
}


@pytest.mark.parametrize("client", CLIENTS)
def test_a_tls_client(host, offloaded, client):
    files = ("-key", "key.pem", "-cert", "cert.pem", "-groups", "P-256")
    host.serve("openssl", "s_server", "-accept", f"127.0.0.1:{host.port}", "-www", *files)
    output, hardware, fallback = host.counted(
        *offloaded, *CLIENTS[client], f"https://localhost:{host.port}/"
    )
    # A client that starts with another group makes a key for that too.
    assert (output, fallback) == ("200\n", 0) and hardware in (HANDSHAKE, HANDSHAKE + 1)


def verify(host):
    command = ("dgst", "-sha256", "-prverify", "key.pem", "-signature", "signature", "cert.pem")
    assert host.run("openssl", *command) == "Verified OK\n"


def test_php_makes_a_certificate_request_with_the_systems_settings(host, offloaded):
    script = """
        $key = openssl_pkey_get_private("file://key.pem");
        openssl_csr_export_to_file(openssl_csr_new(["commonName" => "php"], $key), "request");
    """
    assert host.counted(*offloaded, "php", "-r", script) == ("", 1, 0)
    assert "php" in host.run("openssl", "req", "-in", "request", "-verify", "-noout", "-subject")


CRYPTOGRAPHY = """
from pathlib import Path
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, x25519
key = serialization.load_pem_private_key(Path("key.pem").read_bytes(), None)
def sign(*scheme):
    Path("signature").write_bytes(key.sign(Path("cert.pem").read_bytes(), *scheme))
"""


@pytest.mark.slow
def test_pythons_cryptography(host, offloaded, module):
    def jobs(statement):
        _, hardware, fallback = host.counted(*offloaded, "python3", "-c", CRYPTOGRAPHY + statement)
        assert fallback == 0
        return hardware

    # Before version 42 it calls ECDSA_sign(), which no provider sees.
    version = host.run("python3", "-c", "import cryptography; print(cryptography.__version__)")
    uses_evp = int(version.split(".")[0]) >= 42
    assert jobs("sign(ec.ECDSA(hashes.SHA256()))") == (module == "engine" or uses_evp)
    verify(host)
    assert jobs("key.exchange(ec.ECDH(), key.public_key())") == 1
    assert jobs("x25519.X25519PrivateKey.generate()") == (module == "provider")
    host.run("openssl", "genrsa", "-out", "key.pem", 1024)
    assert jobs("sign(padding.PKCS1v15(), hashes.SHA256())") == 1
    verify(host)
