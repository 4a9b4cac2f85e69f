# SPDX-License-Identifier: MIT
"""The servers of the table in docs/reference/programs.md. nginx is in openssl_provider/."""

import os

import pytest

# A key, a secret and a signature.
HANDSHAKE = 3


def handshake(host, *options, request=""):
    """On P-256, which both modules have."""
    address = ("-connect", f"127.0.0.1:{host.port}", "-groups", "P-256")
    trust = ("-CAfile", "cert.pem", "-verify_return_error")
    return host.run("openssl", "s_client", *address, *trust, *options, stdin=request)


def fetch(host):
    return handshake(host, "-quiet", request="GET /page HTTP/1.0\r\n\r\n")


@pytest.mark.slow
def test_apache(host, offloaded):
    modules = "".join(
        f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n"
        for name in ("mpm_event", "authz_core", "ssl")
    )
    config = f"""{modules}
        ServerName localhost
        Listen 127.0.0.1:{host.port}
        PidFile pid
        ErrorLog log
        DocumentRoot .
        StartServers 1
        SSLEngine on
        SSLCertificateFile cert.pem
        SSLCertificateKeyFile key.pem
    """
    host.write("page", "a page")
    options = ("-d", host.folder, "-f", host.write("apache.conf", config), "-DFOREGROUND")
    host.serve(*host.unprivileged, *offloaded, "apache2", *options)
    assert fetch(host).endswith("a page")
    assert host.counts() == (HANDSHAKE, 0)


def start_haproxy(host, offloaded, settings="", **variables):
    """As a daemon's worker, in an empty chroot, and as another user if there is one."""
    (host.folder / "empty").mkdir(mode=0o500)
    host.write("both.pem", host.run("cat", "cert.pem", "key.pem"))
    config = f"""
        global
            chroot empty
            {"user nobody" if os.geteuid() == 0 else ""}
            maxconn 400
            {settings}
        frontend web
            mode http
            timeout client 900s
            bind 127.0.0.1:{host.port} ssl crt both.pem
            http-request return content-type text/plain string "a page"\n"""
    host.serve(
        *offloaded, "haproxy", "-W", "-db", "-f", host.write("haproxy.cfg", config), **variables
    )


def test_haproxy_in_a_chroot(host, offloaded):
    start_haproxy(host, offloaded)
    assert fetch(host).endswith("a page")
    assert host.counts() == (HANDSHAKE, 0)


def test_asynchronous_haproxy_survives_a_missing_device(host, offloaded):
    start_haproxy(host, offloaded, "ssl-mode-async", FPGAECC_DEVICE="sim:absent")
    assert fetch(host).endswith("a page") and fetch(host).endswith("a page")
    assert host.counts() == (0, 2 * HANDSHAKE)


@pytest.mark.slow
def test_haproxy_serves_300_connections_asynchronously(host, offloaded):
    start_haproxy(host, offloaded, "ssl-mode-async")
    parallel = ("--parallel", "--parallel-immediate", "--parallel-max", 100, "--no-sessionid")
    options = ("-sS", "--cacert", "cert.pem", "--curves", "P-256", "-H", "Connection: close")
    pages = host.run("curl", *options, *parallel, f"https://localhost:{host.port}/[1-300]")
    assert pages.count("a page") == 300
    assert host.counts() == (300 * HANDSHAKE, 0)


def test_stunnel(host, offloaded):
    config = f"""
        foreground = yes
        syslog = no
        pid =
        [echo]
        accept = 127.0.0.1:{host.port}
        exec = /bin/echo
        execArgs = echo a page
        cert = cert.pem
        key = key.pem
    """
    host.serve(*offloaded, "stunnel4", host.write("stunnel.conf", config))
    assert handshake(host, "-quiet") == "a page\n"
    assert host.counts() == (HANDSHAKE, 0)


@pytest.mark.slow
def test_mosquitto(host, offloaded):
    config = f"""
        listener {host.port} 127.0.0.1
        allow_anonymous true
        certfile cert.pem
        keyfile key.pem
    """.replace("  ", "")
    host.serve(
        *host.unprivileged, *offloaded, "mosquitto", "-c", host.write("mosquitto.conf", config)
    )
    handshake(host)
    assert host.counts() == (HANDSHAKE, 0)
    broker = ("-h", "localhost", "-p", host.port, "--cafile", "cert.pem", "-t", "topic")
    host.run("mosquitto_pub", *broker, "--retain", "-q", 1, "-m", "a message")
    assert host.run("mosquitto_sub", *broker, "-C", 1) == "a message\n"


@pytest.mark.slow
def test_openvpn(host, offloaded):
    common = ("--dev", "null", "--ca", "cert.pem", "--cert", "cert.pem", "--key", "key.pem")
    common += ("--tls-groups", "secp256r1", "--hand-window", 900)
    server = ("--tls-server", "--dh", "none", "--local", "127.0.0.1", "--lport", host.port)
    host.serve(*offloaded, "openvpn", *common, *server)
    client = host.start(
        "openvpn", *common, "--tls-client", "--nobind", "--remote", "127.0.0.1", host.port
    )
    host.wait_until(lambda: host.log().count("Initialization Sequence Completed") == 2, client)
    # The server also verifies its client's signature.
    assert host.counts() == (HANDSHAKE + 1, 0)


@pytest.mark.slow
def test_strongswan(host, offloaded):
    """One daemon is both ends of an IKEv2 exchange."""
    plugins = "random nonce openssl pem pkcs1 pkcs8 x509 kdf kernel-netlink socket-default vici"
    settings = f"charon {{\n load = {plugins}\n port = {host.port}\n}}\n"
    end = f"auth = pubkey\n certs = {host.folder}/cert.pem"
    connection = f"""connections {{
        self {{
            remote_addrs = 127.0.0.1
            remote_port = {host.port}
            proposals = aes128gcm16-prfsha256-ecp256
            local {{\n{end}\n}}
            remote {{\n{end}\n}}
        }}\n}}
    """
    (host.folder / "private").mkdir()
    host.run("cp", "key.pem", "private")
    variables = {"STRONGSWAN_CONF": host.write("strongswan.conf", settings)}
    daemon = host.start(*offloaded, "/usr/lib/ipsec/charon", **variables)
    host.wait_until(lambda: host.run("ss", "-Hlx", "src", "/var/run/charon.vici"), daemon)
    host.run("swanctl", "--load-all", "--file", host.write("swanctl.conf", connection), **variables)
    before, _ = host.counts()
    assert "completed successfully" in host.run(
        "swanctl", "--initiate", "--ike", "self", **variables
    )
    # Each end also verifies the other's signature and its certificate.
    assert host.counts() == (before + 2 * (HANDSHAKE + 2), 0)


def start_sshd(host, *prefix):
    for name in ("host", "user"):
        host.run("ssh-keygen", "-q", "-t", "ecdsa", "-N", "", "-f", name)
    config = f"""
        ListenAddress 127.0.0.1:{host.port}
        HostKey {host.folder}/host
        AuthorizedKeysFile {host.folder}/user.pub
        PidFile none
        StrictModes no
        LoginGraceTime 0
    """
    host.serve(
        *host.unprivileged, *prefix, "/usr/sbin/sshd", "-De", "-f", host.write("sshd.conf", config)
    )
    known = host.write("known", f"[127.0.0.1]:{host.port} {(host.folder / 'host.pub').read_text()}")
    options = ("-F", "none", "-o", f"UserKnownHostsFile={known}", "-o", "BatchMode=yes")
    return (
        "ssh",
        *options,
        "-o",
        "KexAlgorithms=ecdh-sha2-nistp256",
        "-i",
        "user",
        "-p",
        host.port,
        "nobody@127.0.0.1",
    )


def test_sshd_lets_a_user_in_on_a_nist_key_exchange(host, offloaded, module):
    """That exchange is in sshd's sandbox. The host key's signature and the user's are not."""
    client = host.start(*start_sshd(host, *offloaded), "echo logged in; cat")
    host.wait_until(lambda: "logged in" in host.log(), client)
    assert host.counts() == ({"engine": 2, "provider": 0}[module], 0)


@pytest.mark.slow
def test_ssh(host, offloaded, module):
    jobs = {"engine": 4, "provider": 0}[module]
    assert host.counted(*offloaded, *start_sshd(host), "echo logged in") == ("logged in\n", jobs, 0)
