# SPDX-License-Identifier: MIT
"""Debian's nginx with the provider, on loopback, from a prefix of its own."""

import os
import pwd
import signal
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from openssl_engine.harness import WATCHDOG_SECONDS, OpenSSL
from openssl_provider.tls import identity
from support.paths import SERVERS, full_run

HANDSHAKES = 200
CLIENTS = 8
RELOAD_AFTER = 60
WORKERS = 2

CONFIG = """
daemon off;
{user}
worker_processes {workers};
pid nginx.pid;
error_log stderr warn;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_protocols TLSv1.2 TLSv1.3;
        ssl_certificate {server.certificate};
        ssl_certificate_key {server.key};
        client_header_timeout {timeout}s;
        return 200 "worker $pid";
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def children(pid):
    return set(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


def await_new_workers(master, old):
    deadline = time.monotonic() + WATCHDOG_SECONDS
    while len(children(master.pid) - old) < WORKERS:
        state = Path(f"/proc/{master.pid}/stat").read_text().rsplit(")", 1)[1].split()[0]
        assert state != "Z" and time.monotonic() < deadline, master.wait()
        time.sleep(0.1)
    return children(master.pid) - old


def fetch(context, port):
    """One full handshake and one request. Returns the worker that served it."""
    with (
        socket.create_connection(("127.0.0.1", port), WATCHDOG_SECONDS) as plain,
        context.wrap_socket(plain, server_hostname="localhost") as connection,
    ):
        connection.sendall(b"GET / HTTP/1.0\r\n\r\n")
        response = connection.makefile("rb").read()
    assert response.startswith(b"HTTP/1.1 200 OK")
    return int(response.split()[-1])


def test_two_workers_serve_a_burst_across_a_reload(tmp_path):
    openssl = OpenSSL(tmp_path, module="provider")
    server, port = identity(openssl, "ecdsa"), free_port()
    # Root's workers would otherwise become nobody, who cannot read the simulator.
    user = f"user {pwd.getpwuid(0).pw_name};" if os.geteuid() == 0 else ""
    config = CONFIG.format(
        user=user, workers=WORKERS, port=port, server=server, timeout=WATCHDOG_SECONDS
    )
    command = (
        SERVERS / "usr/sbin/nginx",
        "-p",
        tmp_path,
        "-e",
        "stderr",
        "-c",
        openssl.file(config.encode()),
    )
    context = ssl.create_default_context(cafile=server.certificate)
    curl = ["curl", "--disable", "--silent", "--show-error", "--noproxy", "*"]
    curl += ["--cacert", server.certificate, "--resolve", f"localhost:{port}:127.0.0.1"]

    # A handshake is an X25519 key, an X25519 secret and a signature. The sample offloads the last.
    operations, jobs = ("all", 3) if full_run() else ("ecdsa-sign", 1)
    # The settings are not named under `env`, and must reach the workers all the same.
    settings = {"FPGAECC_STRICT": 1, "FPGAECC_OFFLOAD": operations}
    with openssl.start(*command, OPENSSL_CONF=openssl.config, **settings) as master:
        try:
            old = await_new_workers(master, set())
            page = subprocess.check_output(
                [*curl, f"https://localhost:{port}/"], text=True, timeout=WATCHDOG_SECONDS
            )
            with ThreadPoolExecutor(CLIENTS) as clients:
                burst = [clients.submit(fetch, context, port) for _ in range(HANDSHAKES)]
                burst[RELOAD_AFTER].result()
                os.kill(master.pid, signal.SIGHUP)
                new = await_new_workers(master, old)
                served = {request.result() for request in burst}
        finally:
            os.kill(master.pid, signal.SIGQUIT)
            outcome = master.wait()

    assert (outcome.status, outcome.stderr) == (0, "")
    assert int(page.split()[-1]) in old
    assert served & old and served & new and served <= old | new
    assert outcome.counts == (jobs * (HANDSHAKES + 1), 0)
    assert {process["pid"] for process in outcome.processes if process["hardware"]} >= served
