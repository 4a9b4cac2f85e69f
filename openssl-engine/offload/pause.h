/* SPDX-License-Identifier: MIT */
/* Waits for the device from inside one of OpenSSL's ASYNC jobs, without blocking its thread. */
#ifndef OFFLOAD_PAUSE_H
#define OFFLOAD_PAUSE_H

#include <stdbool.h>
#include <stddef.h>

#include <fpgaecc.h>

/*
 * Cleans up after an ASYNC job that is never resumed. A program abandons a paused job by freeing
 * its wait context, as SSL_free() does, and OpenSSL then neither unwinds nor frees the job's stack.
 * So a guard's action runs at guard_end() or when the wait context is freed, whichever comes first.
 * Outside an ASYNC job it runs only at guard_end(). The members are private.
 */
typedef struct guard {
	struct guard *next;
	struct waiter *waiter;
	void (*release)(void *);
	void *data;
	size_t size;
} guard;

/* The action is to wipe these bytes. */
void guard_secret(guard *g, void *data, size_t size);

/* The action is release(data). */
void guard_resource(guard *g, void (*release)(void *), void *data);

void guard_end(guard *g);

/* Whether the caller is in an ASYNC job. */
bool pause_is_possible(void);

/* Pauses until the device's job ends, frees it and returns its status. May block instead. */
fpgaecc_status pause_for(fpgaecc_job *job);

#endif
