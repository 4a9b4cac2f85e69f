# SPDX-License-Identifier: MIT
"""docs/guides/programs.md, on Debian's nginx. A script stands in for a running systemd."""

import re

from support.manual import guide

GUIDE = guide("programs")

NGINX = """
user root;
pid /run/nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path /run; proxy_temp_path /run;
    fastcgi_temp_path /run; uwsgi_temp_path /run; scgi_temp_path /run;
    server {
        listen 127.0.0.1:443 ssl;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;
        return 200 "a page\\n";
    }
}
"""

# A restart gives nginx the environment of its drop-in, if it has one.
SYSTEMCTL = """
[ "$*" = "try-restart nginx.service" ] || exit 0
[ ! -f /run/nginx.pid ] || kill "$(cat /run/nginx.pid)"
while [ -f /run/nginx.pid ]; do sleep 0.05; done
cat /etc/systemd/system/nginx.service.d/* 2>/dev/null | sed -n 's/^Environment=//p' |
    xargs sh -c 'env "$@" nginx -e stderr -c "$PWD/nginx.conf"' sh >>log 2>&1
"""

SET_UP = """
mount -t tmpfs tmpfs /etc/systemd
mkdir -p /etc/systemd/system /run/systemd/system
printf '%s\\n' root:x:0: fpgaecc:x:990: >/run/group
mount --bind /run/group /etc/group
"""
PREAMBLE = 'PATH=$PWD:$PATH; sudo() { "$@"; }\n'


def test_nginx_is_offloaded_until_it_is_disabled_and_so_is_one_command(host):
    host.write("nginx.conf", NGINX)
    host.write("systemctl", f"#!/bin/sh{SYSTEMCTL}").chmod(0o755)
    host.run("sh", "-ec", SET_UP)

    output = host.run("sh", "-ec", PREAMBLE + GUIDE["Offload a service"])
    assert "a page" in output
    assert re.search(r"\bnginx +provider +3 +\S+ +0 ", output), output

    page, hardware, fallback = host.counted("sh", "-ec", GUIDE["Offload one command"])
    assert page == "a page\n" and hardware >= 3 and fallback == 0
    assert host.counts() == (0, 0)
