/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The register accesses that probe a device and run a job. The access pattern depends on a job's
 * sizes and status, never on the values of its operands. Each function returns a status.
 */
#ifndef FPGAECC_CORE_BUS_H
#define FPGAECC_CORE_BUS_H

#include "job.h"

/* Both functions return 0, or nonzero if the transfer failed. */
struct fpgaecc_hw_bus {
	void *context;
	int (*read)(void *context, uint32_t offset, uint32_t *value);
	int (*write)(void *context, uint32_t offset, uint32_t value);
};

struct fpgaecc_hw_counters {
	uint32_t jobs, accesses;
	uint32_t activity[FPGAECC_REG_ACTIVITY_COUNT];
	uint64_t cycles, busy_cycles;
};

/* Tests the bus and reads the capabilities. Writes nothing unless it finds an fpgaecc device. */
unsigned int fpgaecc_hw_probe(const struct fpgaecc_hw_bus *bus,
			      struct fpgaecc_hw_description *description);

unsigned int fpgaecc_hw_read_counters(const struct fpgaecc_hw_bus *bus,
				      struct fpgaecc_hw_counters *counters);

/* ---- The rest is for slots.c. ---- */

/* Aborts every job and polls until all `slots` are free. Leaves their interrupts enabled. */
unsigned int fpgaecc_hw_reset(const struct fpgaecc_hw_bus *bus, uint32_t slots);

/* Starts a job in a free slot. The parameters of a built-in curve are not sent. */
unsigned int fpgaecc_hw_start(const struct fpgaecc_hw_bus *bus, uint32_t slot, uint8_t tag,
			      const struct fpgaecc_hw_job *job);

/* Reads which slots have completed. `busy` has a bit for each slot that was given a job. */
unsigned int fpgaecc_hw_ended(const struct fpgaecc_hw_bus *bus, uint32_t busy, uint32_t *ended);

/*
 * Returns PENDING if the slot's job has not completed. Otherwise reads its code, cycles and
 * results, and frees the slot. The results are valid only if both that code and the return value
 * are OK.
 */
unsigned int fpgaecc_hw_finish(const struct fpgaecc_hw_bus *bus, uint32_t slot, uint8_t tag,
			       struct fpgaecc_hw_job *job);

/* Aborts the slot's job. The caller must still call fpgaecc_hw_finish(). */
unsigned int fpgaecc_hw_abort(const struct fpgaecc_hw_bus *bus, uint32_t slot);

/* Reads the low word of the cycle counter. Any value is valid, so this cannot detect a dead bus. */
unsigned int fpgaecc_hw_clock(const struct fpgaecc_hw_bus *bus, uint32_t *cycles);

#endif
