/* SPDX-License-Identifier: MIT */
/* Moves jobs from the queue through the back end. Every function needs the device's lock held. */
#ifndef FPGAECC_SCHEDULER_H
#define FPGAECC_SCHEDULER_H

#include "device.h"

/* Queues a job, and starts it at once if it can. */
void fpgaecc_scheduler_submit(fpgaecc_device *device, fpgaecc_job *job);

/* Polls the device once, unless another thread is doing so. */
void fpgaecc_scheduler_poll(fpgaecc_device *device);

/* Drives the device, or sleeps while another thread does, until the job has an outcome. */
void fpgaecc_scheduler_wait(fpgaecc_device *device, fpgaecc_job *job);

/* The same for all jobs, present and future, until stop_worker is set. */
void fpgaecc_scheduler_serve(fpgaecc_device *device);

/* Wakes every thread that sleeps in the two functions above. In a forked child, forgets them. */
void fpgaecc_scheduler_wake_all(fpgaecc_device *device);

/* Submits a blocking job and waits for it. It is then in no list. */
void fpgaecc_scheduler_run(fpgaecc_device *device, fpgaecc_job *job);

/* Returns the outcome. On the first call after the job ends, writes its outputs and wipes it. */
fpgaecc_status fpgaecc_scheduler_collect(fpgaecc_device *device, fpgaecc_job *job);

/* Ends a pending job with FPGAECC_ERR_CANCELLED. The back end may keep it for a while. */
void fpgaecc_scheduler_cancel(fpgaecc_device *device, fpgaecc_job *job);

/*
 * Closes the device's descriptor and ends every pending job, for a back end that has forgotten them
 * or will not be called again. The worker has been stopped, or was not copied by a fork.
 */
void fpgaecc_scheduler_drop_all(fpgaecc_device *device, fpgaecc_status outcome);

/* Waits until no thread drives the back end. It has priority over threads that wait for jobs. */
void fpgaecc_scheduler_await_idle(fpgaecc_device *device);

FPGAECC_NODISCARD fpgaecc_status fpgaecc_scheduler_read_counters(fpgaecc_device *device,
								 fpgaecc_counters *counters);

#endif
