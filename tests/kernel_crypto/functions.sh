# SPDX-License-Identifier: MIT
# For the guest's scripts. See guest.py.
# shellcheck shell=sh

COMPARE=/sys/kernel/debug/crypto_compare
COUNTERS=/sys/class/misc/fpgaecc0/counters
DRIVER=/sys/bus/platform/drivers/fpgaecc
DEVICE=a0000000.fpgaecc

section() {
	echo "== $1"
	echo "section: $1" >/dev/kmsg
}

# Runs a file of steps on the transforms of descriptor 3.
feed() {
	cat "$1" >&3
	cat <&3
}

compare() {
	feed "$1" 3<>"$COMPARE"
}

read_counters() {
	read -r jobs <"$COUNTERS/jobs"
	read -r fallbacks </sys/module/fpgaecc/parameters/fallbacks
}

# Runs a command, then prints a line with its status and the jobs and fallbacks that it caused.
counted() {
	read_counters
	jobs_before=$jobs fallbacks_before=$fallbacks status=0
	"$@" || status=$?
	read_counters
	printf '\n%s %s %s\n' "$status" $((jobs - jobs_before)) $((fallbacks - fallbacks_before))
}

# Runs a command, then prints the cycles for which it kept the device busy.
timed() {
	read -r busy_before <"$COUNTERS/busy_cycles"
	"$@"
	read -r busy <"$COUNTERS/busy_cycles"
	echo $((busy - busy_before))
}

unbind() {
	echo "$DEVICE" >"$DRIVER/unbind"
}

bind() {
	echo "$DEVICE" >"$DRIVER/bind"
}

# The board's timeout bounds this.
await_pending_jobs() {
	while read -r pending <"$COUNTERS/pending_jobs" && [ "$pending" -lt "$1" ]; do
		sleep 0.02
	done
}

# The next job meets this fault, and the ones after it none.
fault_once() {
	board-fault "$1"
	board-fault -a 1 none
}

# Replaces the shell with a command that runs without privilege.
as_nobody() {
	program=$(command -v "$1")
	shift
	exec start-stop-daemon -S -p /none -c nobody -a "$program" -- "$@"
}

# Writes to BOARD_DIVISOR. Deadlines follow the device's clock, so this makes them distant.
divide_clock() {
	devmem 0xa0f00024 32 "$1"
}

# With Y, the kernel takes new algorithms untested, which saves simulating their tests.
skip_self_tests() {
	echo "$1" >/sys/module/cryptomgr/parameters/notests
}

# Sets `probe` to the number of jobs that the module's own tests take when a device is bound.
count_probe_jobs() {
	read_counters
	jobs_before=$jobs
	unbind
	bind
	read_counters
	# shellcheck disable=SC2034
	probe=$((jobs - jobs_before))
}
