/* SPDX-License-Identifier: MIT */
/*
 * An open device.
 *
 * `lock` protects it and its jobs, and is never held while the back end may block or call the
 * user's bus. Calls to the back end are serialised by `driven` instead. The one thread that has set
 * it "drives" the device: it starts and collects the jobs of all threads.
 */
#ifndef FPGAECC_DEVICE_H
#define FPGAECC_DEVICE_H

#include <pthread.h>

#include "backend.h"
#include "job.h"

/* The name of a device that fpgaecc_open_bus() opened. */
#define BUS_NAME "bus"

TAILQ_HEAD(job_list, fpgaecc_job);

struct fpgaecc_device {
	/* Constant. */
	bool simulated;
	char name[80];

	LIST_ENTRY(fpgaecc_device) link; /* under the registry's lock */

	pthread_mutex_t lock;
	pthread_cond_t released;       /* tells the claimants that the back end is free */
	LIST_HEAD(, sleeper) sleepers; /* the other threads that wait, newest first */
	/* NULL once closed. The rest lives until the last handle is freed. */
	struct backend *backend;
	bool driven;
	unsigned claimants; /* threads that need the back end briefly, and so go first */
	bool parent_owns_bus;

	struct job_list queued[2]; /* the quick jobs and the slow ones, each oldest first */
	struct job_list started;
	struct job_list ended; /* blocking jobs that only their own thread will remove */
	size_t started_count, started_slow;
	size_t handles;
	size_t uncollected; /* handles whose job has ended */
	fpgaecc_counters counters;

	int event_fd; /* -1 until it is asked for */
	pthread_t worker;
	bool has_worker, stop_worker;
};

/* The current description. On a device node this makes a system call. It needs no lock. */
static inline const struct fpgaecc_hw_description *describe_afresh(const fpgaecc_device *device)
{
	if (device->backend->ops->refresh) {
		device->backend->ops->refresh(device->backend);
	}
	return device->backend->description;
}

#endif
