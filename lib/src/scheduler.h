/* SPDX-License-Identifier: MIT */
/* Moves jobs from the queue through the back end. Every function needs the device's lock held. */
#ifndef FPGAECC_SCHEDULER_H
#define FPGAECC_SCHEDULER_H

#include "device.h"

/* Queues a job, and starts it at once if it can. */
void fpgaecc_scheduler_submit(fpgaecc_device *device, fpgaecc_job *job);

/* Looks at the device once, unless another thread is doing so. */
void fpgaecc_scheduler_poll(fpgaecc_device *device);

/* Drives the device, or sleeps while another thread does, until the job has an outcome. */
void fpgaecc_scheduler_wait(fpgaecc_device *device, fpgaecc_job *job);

/* The same for all jobs, present and future, until stop_worker is set. */
void fpgaecc_scheduler_serve(fpgaecc_device *device);

/* Has every thread inside the last two look again. In a forked child, forgets them. */
void fpgaecc_scheduler_wake_all(fpgaecc_device *device);

/* Submits a blocking job and waits for it. It is then in no list. */
void fpgaecc_scheduler_run(fpgaecc_device *device, fpgaecc_job *job);

/* Returns the outcome. The first time that there is one, writes the outputs and wipes the job. */
fpgaecc_status fpgaecc_scheduler_collect(fpgaecc_device *device, fpgaecc_job *job);

/* Ends a pending job with FPGAECC_ERR_CANCELLED. It may stay started for a while. */
void fpgaecc_scheduler_cancel(fpgaecc_device *device, fpgaecc_job *job);

/*
 * Closes the device's descriptor and ends every pending job, for a back end that has forgotten them
 * or will not be called again. The worker has been stopped, or was left behind by a fork.
 */
void fpgaecc_scheduler_drop_all(fpgaecc_device *device, fpgaecc_status outcome);

/* Waits, ahead of the threads that wait for jobs, until nobody drives the back end. */
void fpgaecc_scheduler_await_idle(fpgaecc_device *device);

FPGAECC_NODISCARD fpgaecc_status fpgaecc_scheduler_read_counters(fpgaecc_device *device,
								 fpgaecc_counters *counters);

#endif
