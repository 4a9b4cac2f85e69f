# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# Functions for test_board.py's steps. Each key is stored as NAME, and is also the file NAME.pem,
# with which stock OpenSSL checks the results.

export PROVIDER=/etc/fpgaecc/openssl-provider.cnf ENGINE=/etc/fpgaecc/openssl-engine.cnf
MODULE=$(echo /usr/lib/*/pkcs11/fpgaecc-pkcs11.so)

set_up() {
	printf '%s\n' www:x:33:33::/:/bin/sh sshd:x:100:65534::/:/bin/false >>/etc/passwd
	echo www:x:33: >>/etc/group
	mkdir -p /run/sshd /var/lib/nginx /var/log/nginx
	chmod 755 /root
	chmod 666 /dev/fpgaecc0
	echo '/tmp/core.%p' >/proc/sys/kernel/core_pattern
	fpgaecc key import rsa rsa.pem
	fpgaecc key import sealing rsa.pem --use decrypt
	fpgaecc key import ec ec.pem --use sign,derive
	fpgaecc key import ed ed.pem
}

# Runs a command, and prints how many jobs the device did for it.
counted() {
	before=$(cat /sys/class/misc/fpgaecc0/counters/user_jobs)
	"$@"
	echo "jobs $(($(cat /sys/class/misc/fpgaecc0/counters/user_jobs) - before))"
}

fails() {
	if "$@"; then return 1; fi
}

as_nobody() {
	program=$(command -v "$1")
	shift
	start-stop-daemon -S -c nobody -x "$program" -- "$@"
}

unplugged() {
	device=$(basename "$(readlink /sys/class/misc/fpgaecc0/device)")
	echo "$device" >/sys/bus/platform/drivers/fpgaecc/unbind
	status=0
	"$@" || status=$?
	echo "$device" >/sys/bus/platform/drivers/fpgaecc/bind
	chmod 666 /dev/fpgaecc0
	return $status
}

# Runs a function with Debian 13's OpenSSL, which needs its own C library.
newer() (
	libraries=/root/trixie/usr/lib/aarch64-linux-gnu
	# shellcheck disable=SC2317
	openssl() {
		OPENSSL_ENGINES=/usr/lib/aarch64-linux-gnu/engines-3 $libraries/ld-linux-aarch64.so.1 \
			--library-path $libraries /root/trixie/usr/bin/openssl "$@"
	}
	openssl version | grep 'Library: OpenSSL 3\.5'
	"$@"
)

# sign CONFIGURATION KEY [OPTION...]
sign() {
	configuration=$1 key=$2
	shift 2
	OPENSSL_CONF=$configuration openssl pkeyutl -sign -rawin -in message -inkey "$key" \
		-out signature "$@"
}

# verify NAME [OPTION...]
verify() {
	key=$1
	shift
	openssl pkeyutl -verify -rawin -in message -inkey "$key.pem" -sigfile signature "$@"
}

fetch() {
	printf 'GET / HTTP/1.0\r\n\r\n' | openssl s_client -unix /tmp/nginx.socket -quiet \
		-CAfile "$1.crt" -verify_return_error "$2" 2>&1 | grep 'served by'
}

# serve CONFIGURATION NAME KEY has nginx serve two requests and dump core, and searches the cores.
serve() {
	cat >/tmp/nginx.conf <<-END
		daemon off; user www; pid /tmp/nginx.pid; error_log stderr warn;
		worker_rlimit_core 1g; working_directory /tmp;
		events {}
		http {
		    access_log off;
		    server {
		        listen unix:/tmp/nginx.socket ssl;
		        ssl_protocols TLSv1.2 TLSv1.3;
		        ssl_certificate /root/$2.crt;
		        ssl_certificate_key $3;
		        return 200 "served by \$pid\n";
		    }
		}
	END
	chmod 660 /dev/fpgaecc0
	trap 'chmod 666 /dev/fpgaecc0' EXIT
	rm -f /tmp/nginx.socket /tmp/nginx.pid
	# shellcheck disable=SC3045
	ulimit -c unlimited
	# With `none`, only a stored key makes jobs.
	FPGAECC_OFFLOAD=none OPENSSL_CONF=$1 nginx -e stderr -c /tmp/nginx.conf &
	master=$!
	while [ ! -s /tmp/nginx.pid ]; do kill -0 $master && sleep 1; done
	counted fetch "$2" -tls1_2
	counted fetch "$2" -tls1_3 | tee answer
	worker=$(awk '/served by/ { print $3 }' answer)
	grep '^Uid' "/proc/$worker/status"
	for process in $master "$worker"; do
		kill -ABRT "$process"
		while [ -e "/proc/$process/exe" ]; do sleep 1; done
		grep -q /tmp/nginx.socket "/tmp/core.$process"
		# This fails if the dump has filled the disk, and so may be incomplete.
		find_key "$2.pem" "/tmp/core.$process" >"/tmp/pieces.$process"
		echo "pieces $(cat "/tmp/pieces.$process")"
		rm "/tmp/core.$process"
	done
}

tool() {
	pkcs11-tool --module "$MODULE" "$@"
}

# pkcs11-tool finds a key by its ID, which is the name in hexadecimal.
id_of() {
	printf %s "$1" | xxd -p
}

# tool_signs NAME MECHANISM FILE [OPTION...]
tool_signs() {
	key=$1 mechanism=$2 file=$3
	shift 3
	tool --sign --id "$(id_of "$key")" -m "$mechanism" -i "$file" -o signature \
		--signature-format openssl "$@"
}

# log_in NAME logs in to an sshd that knows only that key's public part.
log_in() {
	cp "$1.ssh" /tmp/authorized_keys
	chmod 600 host_key
	server="/usr/sbin/sshd -i -e -f /dev/null -h /root/host_key -o StrictModes=no"
	ssh -F /dev/null -I "$MODULE" -o BatchMode=yes -o StrictHostKeyChecking=no \
		-o UserKnownHostsFile=/dev/null -o KexAlgorithms=curve25519-sha256 \
		-o ProxyCommand="$server -o AuthorizedKeysFile=/tmp/authorized_keys" \
		root@board echo logged in
}
