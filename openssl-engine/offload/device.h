/* SPDX-License-Identifier: MIT */
/*
 * Runs one library call on whichever of the process's devices can take it:
 *
 *	for (attempt a = { 0 }; attempt_next(&a, &status);) {
 *		status = fpgaecc_ecdh(a.device, ..., a.job);
 *	}
 *
 * The body runs only if the status starts as FPGAECC_OK, and again for another device if one fails
 * or lacks the operation. Inside an ASYNC job the loop pauses that job instead of blocking, after
 * the body: so a key handle that the body makes and frees is never abandoned. Never leave it
 * early.
 */
#ifndef OFFLOAD_DEVICE_H
#define OFFLOAD_DEVICE_H

#include <stdbool.h>

#include <fpgaecc.h>

typedef struct attempt {
	fpgaecc_device *device;
	fpgaecc_job **job;

	/* The rest is private. */
	fpgaecc_job *handle;
	unsigned index;
	unsigned untried;	/* a bit for each device */
	fpgaecc_status failure; /* what to report if no device is left */
} attempt;

bool attempt_next(attempt *a, fpgaecc_status *status);

/*
 * Call this once the settings have been read. A device is otherwise opened at its first use, and by
 * then a server that started as root may be in a chroot, or another user.
 */
void offload_open_while_privileged(void);

#endif
