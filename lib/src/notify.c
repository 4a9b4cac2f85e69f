/* SPDX-License-Identifier: MIT */
/* The descriptors that an event loop asks for. The scheduler signals them. */
#include <sys/eventfd.h>

#include "registry.h"
#include "worker.h"

static fpgaecc_status open_descriptor(fpgaecc_device *device)
{
	if (device->parent_owns_bus) {
		return FPGAECC_ERR_FORKED;
	}
	if (device->event_fd < 0) {
		device->event_fd = eventfd(device->uncollected > 0, EFD_CLOEXEC | EFD_NONBLOCK);
	}
	if (device->event_fd < 0 || !fpgaecc_worker_start(device)) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	return FPGAECC_OK;
}

fpgaecc_status fpgaecc_device_fd(fpgaecc_device *device, int *fd)
{
	if (!device || !fd) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (device->simulated) {
		fpgaecc_registry_stop_workers_at_exit();
	}

	pthread_mutex_lock(&device->lock);
	fpgaecc_status status = open_descriptor(device);
	if (status == FPGAECC_OK) {
		*fd = device->event_fd;
	}
	pthread_mutex_unlock(&device->lock);
	return status;
}

fpgaecc_status fpgaecc_job_notify(fpgaecc_job *job, int event_fd)
{
	if (!job || event_fd < 0) {
		return FPGAECC_ERR_ARGUMENT;
	}
	fpgaecc_device *device = job->device;
	fpgaecc_status status = FPGAECC_OK;

	if (device->simulated) {
		fpgaecc_registry_stop_workers_at_exit();
	}
	pthread_mutex_lock(&device->lock);
	if (job->outcome != FPGAECC_PENDING) {
		status = eventfd_write(event_fd, 1) == 0 ? FPGAECC_OK : FPGAECC_ERR_ARGUMENT;
	} else if (fpgaecc_worker_start(device)) {
		job->notify_fd = event_fd;
	} else {
		status = FPGAECC_ERR_NO_MEMORY;
	}
	pthread_mutex_unlock(&device->lock);
	return status;
}
