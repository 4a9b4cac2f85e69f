/* SPDX-License-Identifier: MIT */
#ifndef FPGAECC_SANDBOX_H
#define FPGAECC_SANDBOX_H

#include <stdatomic.h>

/* Set by fpgaecc_note_sandbox(). The handlers of fork() and exit() then make no system call. */
extern atomic_bool fpgaecc_is_sandboxed;

#endif
