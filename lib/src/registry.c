/* SPDX-License-Identifier: MIT */
#include "registry.h"

#include <stdlib.h>

#include "sandbox.h"
#include "scheduler.h"
#include "secret_memory.h"
#include "worker.h"

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, fpgaecc_device) devices = LIST_HEAD_INITIALIZER(devices);

/*
 * A simulator is copied with the process, so it has to be between calls. The user's bus is not
 * waited for: the child never uses it, and it may need a lock that the forking thread holds.
 */
static void before_fork(void)
{
	fpgaecc_device *device = NULL;

	pthread_mutex_lock(&registry_lock);
	LIST_FOREACH(device, &devices, link)
	{
		pthread_mutex_lock(&device->lock);
		if (device->simulated) {
			fpgaecc_scheduler_await_idle(device);
		}
	}
	fpgaecc_secret_before_fork();
}

static void after_fork_in_parent(void)
{
	fpgaecc_device *device = NULL;

	fpgaecc_secret_after_fork(false);
	LIST_FOREACH(device, &devices, link)
	{
		pthread_mutex_unlock(&device->lock);
	}
	pthread_mutex_unlock(&registry_lock);
}

static void after_fork_in_child(void)
{
	fpgaecc_device *device = NULL;

	fpgaecc_secret_after_fork(!fpgaecc_is_sandboxed);
	LIST_FOREACH(device, &devices, link)
	{
		/* The threads that drove the device or slept on it do not exist here. */
		pthread_cond_init(&device->released, NULL);
		device->driven = false;
		device->claimants = 0;
		fpgaecc_scheduler_wake_all(device);
		if (device->backend) {
			device->parent_owns_bus = fpgaecc_is_sandboxed ||
						  !device->backend->ops->forked(device->backend);
		}
		fpgaecc_scheduler_drop_all(device, FPGAECC_ERR_FORKED);
		device->counters = (fpgaecc_counters){ 0 };
		pthread_mutex_unlock(&device->lock);
	}
	pthread_mutex_unlock(&registry_lock);
}

__attribute__((constructor)) static void install_fork_handlers(void)
{
	(void)pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

void fpgaecc_registry_lock(void)
{
	pthread_mutex_lock(&registry_lock);
}

void fpgaecc_registry_unlock(void)
{
	pthread_mutex_unlock(&registry_lock);
}

void fpgaecc_registry_add(fpgaecc_device *device)
{
	pthread_mutex_lock(&registry_lock);
	LIST_INSERT_HEAD(&devices, device, link);
	pthread_mutex_unlock(&registry_lock);
}

void fpgaecc_registry_destroy(fpgaecc_device *device)
{
	pthread_mutex_lock(&registry_lock);
	LIST_REMOVE(device, link);
	pthread_mutex_unlock(&registry_lock);

	pthread_cond_destroy(&device->released);
	pthread_mutex_destroy(&device->lock);
	free(device);
}

static void stop_workers(void)
{
	fpgaecc_device *device = NULL;

	pthread_mutex_lock(&registry_lock);
	LIST_FOREACH(device, &devices, link)
	{
		pthread_mutex_lock(&device->lock);
		if (device->simulated) {
			fpgaecc_worker_stop(device);
		}
		pthread_mutex_unlock(&device->lock);
	}
	pthread_mutex_unlock(&registry_lock);
}

/* Handlers run in reverse order, so this one has to be installed after a simulator is loaded. */
static void install_exit_handler(void)
{
	(void)atexit(stop_workers);
}

void fpgaecc_registry_stop_workers_at_exit(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, install_exit_handler);
}
