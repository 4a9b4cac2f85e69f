/* SPDX-License-Identifier: MIT */
/*
 * Keeps the device's system calls out of a seccomp sandbox, which may kill a process for them.
 *
 * A process that adds a filter after the module has loaded, as sshd does, has not planned for those
 * calls. The check makes only getpid() and read(), which OpenSSL needs too, until it has seen that
 * the main thread has no new filter.
 */
#ifndef OFFLOAD_SANDBOX_H
#define OFFLOAD_SANDBOX_H

#include <stdbool.h>

/*
 * Call this as the module loads. A filter that is there already, such as systemd's or a
 * container's, counts only if `unasked`: the module comes from the system's file, and nobody chose
 * it for this program.
 */
void offload_watch_for_sandbox(bool unasked);

/* Once true, it stays so. Ask before any system call but those for memory, time and stderr. */
bool offload_is_sandboxed(void);

/* The latest answer, without another look. It serves for wording and counting. */
bool offload_was_sandboxed(void);

#endif
