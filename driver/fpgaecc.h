/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the rest of the module needs in order to run jobs on a device. */
#ifndef FPGAECC_DRIVER_H
#define FPGAECC_DRIVER_H

#include <linux/kref.h>
#include <linux/list.h>
#include <linux/types.h>

#include "core/bus.h"

struct completion;
struct device;
struct fpgaecc_chardev;
struct fpgaecc_client;
struct fpgaecc_guard;
struct fpgaecc_queue;

/**
 * struct fpgaecc_cycles - latencies that the known-answer test measured
 * @p256_mul: a scalar multiplication on P-256
 * @rsa2048_public: a 2048-bit exponentiation with the public exponent 65537
 *
 * Each is 0 if the device does not support that job.
 */
struct fpgaecc_cycles {
	u32 p256_mul;
	u32 rsa2048_public;
};

/**
 * struct fpgaecc_device - one accelerator
 * @dev: the platform device, while it is bound. A reference to it would pin its
 *	device tree node, which the removal of an overlay has to free.
 * @description: the capabilities that the hardware reports
 * @cycles: measured latencies
 * @index: the N of /dev/fpgaeccN
 * @guard: checked access to its registers, while it is bound
 * @queue: runs its jobs
 * @chardev: its /dev/fpgaeccN, while it is bound
 * @ref: keeps this structure and @queue alive, but neither @dev nor the hardware
 * @node: in the list of bound devices
 *
 * @description is constant after probe.
 */
struct fpgaecc_device {
	struct device *dev;
	struct fpgaecc_hw_description description;
	struct fpgaecc_cycles cycles;
	int index;
	struct fpgaecc_guard *guard;
	struct fpgaecc_queue *queue;
	struct fpgaecc_chardev *chardev;
	struct kref ref;
	struct list_head node;
};

/**
 * struct fpgaecc_request - a job that is submitted to a device
 * @job: the caller initialises it and fills it in
 * @complete: called once, under the queue's mutex, when the job has ended.
 *	From then on the request may be freed.
 * @client: private to the queue
 * @runner: private to the queue
 * @node: private to the queue
 * @err: private to the queue
 * @waiting: private to the queue
 * @counts_as_slow: private to the queue
 * @cancelled: private to the queue
 *
 * The error that @complete gets is one of:
 *
 * * 0 - the device answered. @job.cycles is set, and the results are valid only if
 *   @job.status is FPGAECC_HW_STATUS_OK.
 * * -ENODEV - the device was unbound; or suspended, for the kernel's own requests.
 * * -ETIMEDOUT - the job exceeded the device's cycle bound.
 * * -EIO - the bus, the clock or the device's answer was faulty.
 * * -ECANCELED - its owner cancelled it, or was killed.
 *
 * The queue calls fpgaecc_hw_conclude() before it calls @complete. The owner
 * must then call fpgaecc_hw_wipe(). At over 4 KiB, a request is too large for
 * the stack. It need not be zeroed before use.
 */
struct fpgaecc_request {
	struct fpgaecc_hw_job job;
	void (*complete)(struct fpgaecc_request *req, int err);
	struct fpgaecc_client *client;
	struct completion *runner;
	struct list_head node;
	int err;
	bool waiting;
	bool counts_as_slow;
	bool cancelled;
};

/**
 * fpgaecc_device_find() - choose a device for a command
 * @command: the operation, flags and sizes
 *
 * Context: Any.
 * Return: a reference to the least loaded of the bound devices that support
 * @command, or NULL.
 */
struct fpgaecc_device *fpgaecc_device_find(const struct fpgaecc_hw_command *command);

/* Take and drop a reference, in any context. */
void fpgaecc_device_get(struct fpgaecc_device *fdev);
void fpgaecc_device_put(struct fpgaecc_device *fdev);

/**
 * fpgaecc_run() - run a job for a kernel user and wait for it
 * @fdev: a device to which the caller holds a reference during this call
 * @req: its @complete is overwritten.
 *
 * The queue is never full. If the job is PENDING afterwards, it must run again.
 *
 * Context: Sleeps. A fatal signal cancels only a slow job. Quick jobs never queue
 * behind slow ones.
 * Return: what &fpgaecc_request.complete would get.
 */
int fpgaecc_run(struct fpgaecc_device *fdev, struct fpgaecc_request *req);

/*
 * The crypto API, in crypto/. These may sleep, and no two run at once.
 *
 * Probe calls fpgaecc_crypto_add() once fpgaecc_device_find() can return the
 * device, and fails if it fails. Removal calls fpgaecc_crypto_remove() once the
 * device can no longer be found and all its requests have completed. The module
 * calls fpgaecc_crypto_exit() as it unloads, after the last removal.
 */
int fpgaecc_crypto_add(struct fpgaecc_device *fdev);
void fpgaecc_crypto_remove(struct fpgaecc_device *fdev);
void fpgaecc_crypto_exit(void);

#endif
