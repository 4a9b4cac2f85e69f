# SPDX-License-Identifier: MIT
"""A user without privilege queues more jobs than there are slots, and root checks a signature.

The board holds the user's jobs in their slots, so root's check ends only if it gets past them.
These sections need the files of users.py, and its key "rsa".
"""

from kernel_crypto.users import RSA_OPTIONS

PROCESSES = 10
VERIFY = f"keyctl pkey_verify %asymmetric:{{}} 0 digest rsa.sig {RSA_OPTIONS}"

KILL = "board-fault overrun; kill -KILL $flood; wait; board-fault none"

# The user's command, and what ends the flood. A short job is not cancelled, so it is released
# by the reset that follows a new bitstream.
LOADS = {
    "powers": ("keyctl dh_compute %user:dh-key %user:dh-p %user:dh-peer", KILL),
    "checks": (VERIFY.format("own"), "board-fault foreign; board-fault none"),
}


def add_sections(guest):
    guest.section(
        "keys of the user",
        "chmod a+rx /root\n"
        'for name in dh-*; do (as_nobody keyctl padd user "$name" @u) <"$name"; done\n'
        "(as_nobody keyctl padd asymmetric own @u) <rsa.crt",
    )
    for load, (command, ending) in LOADS.items():
        guest.section(
            f"flood of {load}",
            "divide_clock 50; board-fault overrun; flood=; read_counters; before=$fallbacks\n"
            f"for _ in $(seq {PROCESSES}); do\n"
            f'as_nobody {command} >/dev/null & flood="$flood $!"; done\n'
            f"await_pending_jobs {PROCESSES}; board-fault none\n"
            f'{VERIFY.format("rsa")}; cat "$COUNTERS/pending_jobs"\n'
            f"divide_clock 1; {ending}; wait\n"
            'cat "$COUNTERS/pending_jobs" "$COUNTERS/timeouts"\n'
            "read_counters; echo $((fallbacks - before))",
        )
    guest.section("cancelled", 'cat "$COUNTERS/cancelled_jobs"')


def check(sections, load):
    passed, left, timeouts, fallbacks = map(int, sections[f"flood of {load}"].split()[-4:])
    assert (passed, left, timeouts) == (PROCESSES, 0, 0)
    # A check may meet the foreign design, and then goes to software. A killed power must not.
    assert fallbacks == 0 or load == "checks"
    assert int(sections["cancelled"]) == PROCESSES
