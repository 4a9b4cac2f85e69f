/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Moves requests from the backlog through the slots to their completion. */
#ifndef FPGAECC_QUEUE_H
#define FPGAECC_QUEUE_H

#include "backlog.h"

struct workqueue_struct;

/**
 * struct fpgaecc_stats - counters since probe
 * @kernel_jobs: kernel users' jobs that the device answered
 * @user_jobs: user space's jobs that the device answered
 * @cancelled_jobs: jobs that ended with -ECANCELED
 * @failed_jobs: jobs that ended with any other error
 * @timeouts: jobs that exceeded the cycle bound
 * @resets: faults that caused a reset
 * @interrupts: interrupts that were handled
 * @lost_interrupts: times that a job was done and no interrupt came
 * @pending_jobs: jobs that are waiting or running now
 * @polling: the queue is not relying on an interrupt now
 */
struct fpgaecc_stats {
	u64 kernel_jobs;
	u64 user_jobs;
	u64 cancelled_jobs;
	u64 failed_jobs;
	u64 timeouts;
	u64 resets;
	u64 interrupts;
	u64 lost_interrupts;
	u64 pending_jobs;
	bool polling;
};

/* For &fpgaecc_hw_host.milliseconds. */
u32 fpgaecc_milliseconds(void);

/* Resets the device and starts its queue. An @irq of 0 means polling. May return ERR_PTR(). */
struct fpgaecc_queue *fpgaecc_queue_create(const struct fpgaecc_device *fdev, int irq,
					   struct workqueue_struct *wq);

/* Ends all requests with -ENODEV and wipes the hardware, which is never touched again. */
void fpgaecc_queue_stop(struct fpgaecc_queue *queue);

/*
 * Waits for the jobs that have a slot, after which the hardware holds no secret and is
 * not touched. Waiting requests end with -ENODEV if they are the kernel's, and stay
 * queued if they come from user space.
 */
void fpgaecc_queue_suspend(struct fpgaecc_queue *queue);
void fpgaecc_queue_resume(struct fpgaecc_queue *queue);

/* Frees a stopped queue. */
void fpgaecc_queue_free(struct fpgaecc_queue *queue);

/*
 * Adds a request in any context, and never calls its completion. Returns 0, after
 * which the caller calls fpgaecc_queue_feed(), or -ENODEV.
 */
int fpgaecc_queue_add(struct fpgaecc_queue *queue, struct fpgaecc_client *client,
		      struct fpgaecc_request *req);

/* Fills the free slots in the caller's own thread, which saves a wake-up. Sleeps. */
void fpgaecc_queue_feed(struct fpgaecc_queue *queue);

/*
 * Cancels a request that was added, unless it has already ended. Works in any context,
 * because the request's completion is called later and never from here.
 */
void fpgaecc_queue_cancel(struct fpgaecc_queue *queue, struct fpgaecc_request *req);

/* How many requests are waiting or running; UINT_MAX while the device is suspended. */
unsigned int fpgaecc_queue_load(const struct fpgaecc_queue *queue);

void fpgaecc_queue_read_stats(struct fpgaecc_queue *queue, struct fpgaecc_stats *stats);

/* Reads the hardware's counters. Returns 0, -EIO or -ENODEV. */
int fpgaecc_queue_read_counters(struct fpgaecc_queue *queue, struct fpgaecc_hw_counters *counters);

#endif
