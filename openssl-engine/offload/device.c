/* SPDX-License-Identifier: MIT */
/*
 * A device is kept open until the process ends, so that no exit handler or late thread can find it
 * closed. There are no locks: a fork could leave one held in the child.
 */
#include "device.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "clock.h"
#include "pause.h"
#include "sandbox.h"
#include "settings.h"
#include "status.h"

/* How long a device that is missing or has failed is passed over, if another one works. */
#define REST_MILLISECONDS 1000

static struct {
	_Atomic(fpgaecc_device *) handle;
	atomic_int load;     /* this process's jobs in it */
	atomic_bool is_down; /* while it rests: false if it is only a node that was never there */
	atomic_llong rests_until;
} devices[OFFLOAD_MAX_DEVICES];

/* Breaks ties in turn. Each process starts elsewhere. */
static atomic_uint turn;

static void start_afresh(void)
{
	turn = (unsigned)getpid();
	for (unsigned i = 0; i < OFFLOAD_MAX_DEVICES; i++) {
		devices[i].load = 0;
	}
}

__attribute__((constructor)) static void start_afresh_in_each_process(void)
{
	start_afresh();
	(void)pthread_atfork(NULL, NULL, start_afresh);
}

/* Without a list, the devices are all the driver's nodes. Returns false past the last. */
static bool get_name(char name[OFFLOAD_MAX_DEVICE_NAME + 1], unsigned index)
{
	if (offload_device_list() != NULL) {
		return offload_device_name(name, index);
	}
	snprintf(name, OFFLOAD_MAX_DEVICE_NAME + 1, "/dev/fpgaecc%u", index);
	return true;
}

static fpgaecc_status open_device(fpgaecc_device **device, unsigned index)
{
	char name[OFFLOAD_MAX_DEVICE_NAME + 1];
	fpgaecc_device *opened = NULL;

	*device = devices[index].handle;
	if (*device != NULL) {
		return FPGAECC_OK;
	}
	const fpgaecc_status status =
		get_name(name, index) ? fpgaecc_open(&opened, name, 0) : FPGAECC_ERR_NO_DEVICE;
	if (status != FPGAECC_OK) {
		return status;
	}
	if (atomic_compare_exchange_strong(&devices[index].handle, device, opened)) {
		*device = opened;
	} else {
		fpgaecc_close(opened); /* another thread was first, and *device is now its handle */
	}
	return FPGAECC_OK;
}

/* Those that are not resting if one of them is known to work, and otherwise all. */
static unsigned candidates(attempt *a)
{
	const long long now = milliseconds();
	const unsigned count = offload_device_count();
	unsigned awake = 0;
	bool one_works = false;

	for (unsigned i = 0; i < count; i++) {
		if (devices[i].rests_until <= now) {
			awake |= 1U << i;
			one_works = one_works || devices[i].handle != NULL;
		} else if (devices[i].is_down) {
			a->failure = FPGAECC_ERR_NO_DEVICE;
		}
	}
	return one_works ? awake : (1U << count) - 1;
}

static unsigned least_loaded(unsigned among)
{
	unsigned ties[OFFLOAD_MAX_DEVICES] = { 0 };
	unsigned count = 0;
	int least = 0;

	for (unsigned i = 0; i < OFFLOAD_MAX_DEVICES; i++) {
		const int load = devices[i].load;

		if ((among >> i & 1) == 0 || (count > 0 && load > least)) {
			continue;
		}
		count = load < least ? 0 : count;
		least = load;
		ties[count++] = i;
	}
	return count > 1 ? ties[turn++ % count] : ties[0];
}

/* Keeps the reason that says most. A device that is down may be the one that has the operation. */
static void note_failure(attempt *a, fpgaecc_status status)
{
	if (offload_is_device_failure(status)) {
		devices[a->index].rests_until = milliseconds() + REST_MILLISECONDS;
		devices[a->index].is_down = status != FPGAECC_ERR_NO_DEVICE ||
					    devices[a->index].handle != NULL ||
					    offload_device_list() != NULL;
		if (!devices[a->index].is_down) {
			return;
		}
	}
	if (a->failure == FPGAECC_OK || a->failure == FPGAECC_ERR_UNSUPPORTED ||
	    (a->failure == FPGAECC_ERR_NO_DEVICE && status != FPGAECC_ERR_UNSUPPORTED)) {
		a->failure = status;
	}
}

static bool may_use_devices(void)
{
	return offload_mistake() == NULL && !offload_is_sandboxed();
}

/* Until a device has been used, a program may still choose another with setenv() or a command. */
static atomic_bool in_use;
static _Atomic(const char *) opened_for;

static void follow_settings(void)
{
	if (in_use) {
		return;
	}
	offload_read_environment();
	if (atomic_exchange(&opened_for, offload_device_list()) != offload_device_list()) {
		for (unsigned i = 0; i < OFFLOAD_MAX_DEVICES; i++) {
			devices[i].handle = NULL; /* not closed: a thread may have just taken it */
		}
	}
}

void offload_open_while_privileged(void)
{
	fpgaecc_device *device = NULL;

	if (may_use_devices() && geteuid() == 0) {
		follow_settings();
		for (unsigned i = 0; i < offload_device_count(); i++) {
			(void)open_device(&device, i); /* a failure shows at the first operation */
		}
	}
}

static void lighten(void *load)
{
	(*(atomic_int *)load)--;
}

/* Sees the call through. Returns true if its status is final. */
static bool conclude(attempt *a, fpgaecc_status *status)
{
	if (*status == FPGAECC_PENDING) {
		guard load_guard;

		guard_resource(&load_guard, lighten, &devices[a->index].load);
		*status = pause_for(a->handle);
		guard_end(&load_guard);
	} else {
		lighten(&devices[a->index].load);
	}
	if (!offload_may_work_elsewhere(*status)) {
		return true;
	}
	note_failure(a, *status);
	return false;
}

bool attempt_next(attempt *a, fpgaecc_status *status)
{
	if (a->device != NULL) {
		/*
		 * A blocking call needs no handle. To pause until one is free could be to wait for
		 * ever, since only the program can resume the jobs that hold them.
		 */
		if (*status == FPGAECC_ERR_TOO_MANY_JOBS && a->job != NULL) {
			a->job = NULL;
			return true;
		}
		if (conclude(a, status)) {
			return false;
		}
	} else if (*status == FPGAECC_OK) {
		follow_settings();
		a->job = pause_is_possible() ? &a->handle : NULL;
		if (may_use_devices()) {
			a->untried = candidates(a);
		} else {
			a->failure = FPGAECC_ERR_PERMISSION;
		}
	} else {
		return false;
	}

	while (a->untried != 0) {
		a->index = least_loaded(a->untried);
		a->untried &= ~(1U << a->index);
		const fpgaecc_status opened = open_device(&a->device, a->index);
		if (opened == FPGAECC_OK) {
			in_use = true;
			devices[a->index].load++;
			return true;
		}
		note_failure(a, opened);
	}
	*status = a->failure != FPGAECC_OK ? a->failure : FPGAECC_ERR_NO_DEVICE;
	return false;
}
