/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Slot allocation, timeouts and fault recovery. These functions are not thread-safe, and never
 * sleep.
 *
 * Timeouts are counted in device cycles, so they are correct at any clock rate, in a slow simulator
 * and when the process is suspended. A stopped clock is detected too. As long as the host keeps
 * calling fpgaecc_hw_slots_watch(), every job therefore completes.
 */
#ifndef FPGAECC_CORE_SLOTS_H
#define FPGAECC_CORE_SLOTS_H

#include "bus.h"

struct fpgaecc_hw_slots;

/* Optional callbacks. Either member may be NULL. */
struct fpgaecc_hw_host {
	/* Monotonic time, which may wrap. If set, a very slow device clock counts as stopped. */
	uint32_t (*milliseconds)(void);
	/* Called for each fault that causes a reset. */
	void (*report_reset)(struct fpgaecc_hw_slots *slots, const char *why);
};

struct fpgaecc_hw_slot {
	struct fpgaecc_hw_job *job;
	uint64_t cycles_left; /* until the job is aborted; after that, until a device reset */
	unsigned int aborted; /* why the job was aborted (a status), or 0 */
	uint8_t restarts;     /* how many device resets have interrupted the job */
	uint8_t tag;
	bool timed; /* the clock has been read since cycles_left was set */
};

/* A host may read the members up to and including `timeouts`. */
struct fpgaecc_hw_slots {
	struct fpgaecc_hw_bus bus;
	struct fpgaecc_hw_slot slot[FPGAECC_REG_SLOT_COUNT];
	uint32_t busy;	   /* a bit for each slot whose job is in the device */
	uint32_t ended;	   /* a bit for each slot whose job is ready to be collected */
	bool needs_reset;  /* the device's state is unknown, and no slot is busy */
	uint64_t resets;   /* faults that caused a reset */
	uint64_t timeouts; /* jobs that timed out */

	const struct fpgaecc_hw_description *device;
	struct fpgaecc_hw_host host;
	uint8_t last_tag;
	uint32_t clock, frozen_readings; /* last cycle count read, and how often it repeated */
	uint32_t alive_at, cycles_due;	 /* time of last progress (ms); cycles due within 1 s */
	uint32_t polls, idle_polls;	 /* since the last timeout check */
};

/*
 * Resets the device and enables its interrupt. `device` must outlive `slots`. `host` may be NULL.
 */
unsigned int fpgaecc_hw_slots_init(struct fpgaecc_hw_slots *slots, const struct fpgaecc_hw_bus *bus,
				   const struct fpgaecc_hw_description *device,
				   const struct fpgaecc_hw_host *host);

/* Fails every job with GONE and wipes the device. Returns the status of that reset. */
unsigned int fpgaecc_hw_slots_clear(struct fpgaecc_hw_slots *slots);

/*
 * Discards all jobs without accessing them or the bus. If any was running, the device is reset
 * before its next use.
 */
void fpgaecc_hw_slots_forget(struct fpgaecc_hw_slots *slots);

bool fpgaecc_hw_slots_full(const struct fpgaecc_hw_slots *slots);

/* Starts a PENDING job. A slot must be free. On an error the job completes at once. */
void fpgaecc_hw_slots_start(struct fpgaecc_hw_slots *slots, struct fpgaecc_hw_job *job);

/*
 * Returns a completed job and frees its slot, or returns NULL. If job->code is not NONE, the job's
 * status is that code from the device.
 */
struct fpgaecc_hw_job *fpgaecc_hw_slots_collect(struct fpgaecc_hw_slots *slots);

/* Cancels a slot's job, whose status becomes CANCELLED. Its operands are not read again. */
void fpgaecc_hw_slots_cancel(struct fpgaecc_hw_slots *slots, unsigned int index);

/* Returns a bit for each slot that the device reports as completed. */
uint32_t fpgaecc_hw_slots_done(struct fpgaecc_hw_slots *slots);

/* Reads the results of the jobs in `mask` that the device has finished. */
void fpgaecc_hw_slots_reap(struct fpgaecc_hw_slots *slots, uint32_t mask);

/* Enforces timeouts. Call it periodically while a slot is busy. */
void fpgaecc_hw_slots_watch(struct fpgaecc_hw_slots *slots);

/* For a host with neither interrupt nor timer: calls the three functions above as needed. */
void fpgaecc_hw_slots_poll(struct fpgaecc_hw_slots *slots);

/* Resets the device and resubmits the running jobs. */
void fpgaecc_hw_slots_restart(struct fpgaecc_hw_slots *slots, const char *why);

#endif
