/* SPDX-License-Identifier: MIT */
/*
 * The interface that runs whole jobs on a device. It hides the registers and the slots.
 * One thread at a time calls a back end, except where noted. A job belongs to the back
 * end from start() until collect(), and comes back with a status that is not PENDING.
 */
#ifndef FPGAECC_BACKEND_H
#define FPGAECC_BACKEND_H

#include "core/bus.h"
#include "fpgaecc.h"

struct backend;
struct fpgaecc_ioc_open_key;

struct backend_ops {
	/* Optional. Runs a job and waits for it. Any number of threads may call it at any time. */
	void (*run)(struct backend *backend, struct fpgaecc_hw_job *job);
	/* Optional. Brings `description` up to date. Any thread may call it at any time. */
	void (*refresh)(struct backend *backend);
	/* Optional, and needed for stored keys' jobs. Any thread may call it at any time. */
	fpgaecc_status (*open_key)(struct backend *backend, int *fd,
				   struct fpgaecc_ioc_open_key *key);
	/* Needs fewer than description->slots uncollected jobs. collect() reports errors. */
	void (*start)(struct backend *backend, struct fpgaecc_hw_job *job);
	/* Cancels a started job. Its operands may then be wiped, but it must be collected. */
	void (*cancel)(struct backend *backend, const struct fpgaecc_hw_job *job);
	/* Polls for jobs that have ended or timed out. With `block`, may wait briefly first. */
	void (*advance)(struct backend *backend, bool block);
	/* Returns one job that has ended, or NULL. Never blocks or calls the user's code. */
	struct fpgaecc_hw_job *(*collect)(struct backend *backend);
	/* `resets` counts from the opening or the fork. */
	fpgaecc_status (*read_counters)(struct backend *backend, struct fpgaecc_hw_counters *device,
					uint64_t *resets);
	/*
	 * Called in a forked child. Forgets every job, and says whether the child may use the
	 * device. If it may not, only close() follows. Another thread may have been inside a call
	 * at the fork, unless the back end is simulated.
	 */
	bool (*forked)(struct backend *backend);
	/* Forgets every job without touching it, wipes the device and frees the back end. */
	void (*close)(struct backend *backend);
};

struct backend {
	const struct backend_ops *ops;
	/*
	 * On a device node, a new bitstream changes this pointer. Every description that it has
	 * pointed to stays valid and constant until close().
	 */
	const struct fpgaecc_hw_description *_Atomic description;
	bool simulated; /* the device is in this process's memory */
};

/* The extra operations of a simulated bus. Each function gets the bus's context. */
struct simulator_ops {
	/* Replaces the bus's wait(), and says whether the interrupt line rose. */
	bool (*run)(void *context, uint32_t max_cycles);
	void (*close)(void *context);
};

/* The back end for a register bus. `simulator` is NULL unless it is a simulated one. */
FPGAECC_NODISCARD fpgaecc_status fpgaecc_backend_open_bus(struct backend **backend,
							  const fpgaecc_bus *bus,
							  const struct simulator_ops *simulator);

/* Loads a configuration's simulator and opens its register bus. */
FPGAECC_NODISCARD fpgaecc_status fpgaecc_backend_open_sim(struct backend **backend,
							  const char *configuration);

/* Empties this thread's fpgaecc_open_detail(). */
void fpgaecc_forget_open_detail(void);

/* Opens the kernel driver's device node. */
FPGAECC_NODISCARD fpgaecc_status fpgaecc_backend_open_node(struct backend **backend,
							   const char *path);

#endif
