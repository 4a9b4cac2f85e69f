/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The register transfers that probe a device and move a job. Which are made depends on a job's
 * sizes and outcome, never on the values of its operands. Each function returns a status.
 */
#ifndef FPGAECC_CORE_BUS_H
#define FPGAECC_CORE_BUS_H

#include "job.h"

/* Both functions return 0, or anything else if the transfer failed. */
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

/* Tests the bus and reads the self-description. Writes nothing unless the identity is right. */
unsigned int fpgaecc_hw_probe(const struct fpgaecc_hw_bus *bus,
			      struct fpgaecc_hw_description *description);

unsigned int fpgaecc_hw_read_counters(const struct fpgaecc_hw_bus *bus,
				      struct fpgaecc_hw_counters *counters);

/* ---- The rest is for slots.c. ---- */

/* Drops every job and polls until all `slots` are free. Leaves their interrupts enabled. */
unsigned int fpgaecc_hw_reset(const struct fpgaecc_hw_bus *bus, uint32_t slots);

/* Starts a job in a free slot. With a curve's id, that curve's operands are not sent. */
unsigned int fpgaecc_hw_start(const struct fpgaecc_hw_bus *bus, uint32_t slot, uint8_t tag,
			      const struct fpgaecc_hw_job *job);

/* Reads which slots have ended. `busy` has a bit for each slot that was given a job. */
unsigned int fpgaecc_hw_ended(const struct fpgaecc_hw_bus *bus, uint32_t busy, uint32_t *ended);

/*
 * Returns PENDING if the slot's job has not ended. Otherwise fetches its code, cycles and results,
 * and frees the slot. The results count only if both that code and the return value are OK.
 */
unsigned int fpgaecc_hw_finish(const struct fpgaecc_hw_bus *bus, uint32_t slot, uint8_t tag,
			       struct fpgaecc_hw_job *job);

/* Asks the slot's job to end. It must still be finished. */
unsigned int fpgaecc_hw_abort(const struct fpgaecc_hw_bus *bus, uint32_t slot);

/* Reads the low word of the clock. Any value is possible, so this cannot tell a dead bus. */
unsigned int fpgaecc_hw_clock(const struct fpgaecc_hw_bus *bus, uint32_t *cycles);

#endif
