/* SPDX-License-Identifier: MIT */
/*
 * Runs one library call on any of the process's devices that can do it:
 *
 *	for (attempt a = { 0 }; attempt_next(&a, &status);) {
 *		status = fpgaecc_ecdh(a.device, ..., a.job);
 *	}
 *
 * The body runs only if the status starts as FPGAECC_OK. It runs again with another device if one
 * fails or lacks the operation. Inside an ASYNC job the loop pauses that job instead of blocking.
 * It pauses after the body, so a key handle that the body creates and frees cannot leak if the job
 * is never resumed. Never leave the loop early.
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
 * Opens the devices now if the process is root. Call this after reading the settings. A device is
 * otherwise opened on first use, when a server may already be in a chroot or have changed user.
 */
void offload_open_while_privileged(void);

#endif
