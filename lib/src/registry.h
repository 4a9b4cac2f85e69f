/* SPDX-License-Identifier: MIT */
/* The process's devices, and what happens to them at fork() and exit(). */
#ifndef FPGAECC_REGISTRY_H
#define FPGAECC_REGISTRY_H

#include "fpgaecc.h"

/* Blocks fork(). Take it before any device's lock, and never around the user's code. */
void fpgaecc_registry_lock(void);
void fpgaecc_registry_unlock(void);

/* Takes ownership of a new device. fpgaecc_registry_destroy() frees it. */
void fpgaecc_registry_add(fpgaecc_device *device);

/* Frees a device that is closed and has no job handles. */
void fpgaecc_registry_destroy(fpgaecc_device *device);

/* Arranges that no thread of ours is inside a simulator when exit() destroys its runtime. */
void fpgaecc_registry_stop_workers_at_exit(void);

#endif
