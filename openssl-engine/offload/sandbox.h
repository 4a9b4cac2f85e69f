/* SPDX-License-Identifier: MIT */
/*
 * Detects a seccomp sandbox, which may kill the process for the system calls that the device needs.
 *
 * A process that adds a filter after the module has loaded, as sshd does, does not expect those
 * calls. The check itself calls only getpid() and read(), which OpenSSL needs too, until it knows
 * that the main thread has no new filter.
 */
#ifndef OFFLOAD_SANDBOX_H
#define OFFLOAD_SANDBOX_H

#include <stdbool.h>

/*
 * Call this when the module loads. An existing filter, such as systemd's or a container's, counts
 * as a sandbox only if `unasked` is true. That means that the system-wide configuration file loaded
 * the module, and nobody enabled it for this program in particular.
 */
void offload_watch_for_sandbox(bool unasked);

/* Stays true once set. Call it before any system call except for memory, time and stderr. */
bool offload_is_sandboxed(void);

/* The last result, without checking again. For messages and statistics. */
bool offload_was_sandboxed(void);

#endif
