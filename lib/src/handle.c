/* SPDX-License-Identifier: MIT */
/* What a caller does with a job's handle: poll, wait, cancel, free. */
#include "registry.h"
#include "scheduler.h"

static fpgaecc_device *lock_device(const fpgaecc_job *job)
{
	pthread_mutex_lock(&job->device->lock);
	return job->device;
}

fpgaecc_status fpgaecc_job_poll(fpgaecc_job *job)
{
	if (!job) {
		return FPGAECC_ERR_ARGUMENT;
	}
	fpgaecc_device *device = lock_device(job);
	/* With a worker the device moves anyway, and an event loop must not be held up. */
	if (job->outcome == FPGAECC_PENDING && !device->has_worker) {
		fpgaecc_scheduler_poll(device);
	}
	fpgaecc_status status = fpgaecc_scheduler_collect(device, job);
	pthread_mutex_unlock(&device->lock);
	return status;
}

fpgaecc_status fpgaecc_job_wait(fpgaecc_job *job)
{
	if (!job) {
		return FPGAECC_ERR_ARGUMENT;
	}
	fpgaecc_device *device = lock_device(job);
	fpgaecc_scheduler_wait(device, job);
	fpgaecc_status status = fpgaecc_scheduler_collect(device, job);
	pthread_mutex_unlock(&device->lock);
	return status;
}

static void cancel(fpgaecc_device *device, fpgaecc_job *job)
{
	if (job->outcome == FPGAECC_PENDING) {
		fpgaecc_scheduler_cancel(device, job);
	} else if (!job->collected) {
		job->outcome = FPGAECC_ERR_CANCELLED;
		if (!job->started) {
			fpgaecc_job_wipe(job);
		}
	}
}

void fpgaecc_job_cancel(fpgaecc_job *job)
{
	if (job) {
		fpgaecc_device *device = lock_device(job);

		cancel(device, job);
		pthread_mutex_unlock(&device->lock);
	}
}

uint64_t fpgaecc_job_cycles(const fpgaecc_job *job)
{
	if (!job) {
		return 0;
	}
	fpgaecc_device *device = lock_device(job);
	uint64_t cycles = job->outcome == FPGAECC_PENDING ? 0 : job->cycles;
	pthread_mutex_unlock(&device->lock);
	return cycles;
}

uint64_t fpgaecc_job_core_cycles(const fpgaecc_job *job)
{
	if (!job) {
		return 0;
	}
	fpgaecc_device *device = lock_device(job);
	uint64_t cycles = job->core_cycles;
	pthread_mutex_unlock(&device->lock);
	return cycles;
}

void fpgaecc_job_free(fpgaecc_job *job)
{
	if (!job) {
		return;
	}
	fpgaecc_device *device = lock_device(job);
	job->notify_fd = -1;
	cancel(device, job);
	(void)fpgaecc_scheduler_collect(device, job);
	if (job->started) {
		job->abandoned = true;
	} else {
		fpgaecc_job_dispose(job);
	}
	bool last_user = --device->handles == 0 && !device->backend;
	pthread_mutex_unlock(&device->lock);

	if (last_user) {
		fpgaecc_registry_destroy(device);
	}
}
