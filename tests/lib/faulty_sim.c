/* SPDX-License-Identifier: MIT */
/*
 * Linked in front of a simulator, this corrupts what some of its registers read as.
 * $FAULT is "MASK MATCH KEEP FLIP": an offset with (offset & MASK) == MATCH reads as
 * (value & KEEP) ^ FLIP.
 */
#define _GNU_SOURCE
#include "fpgaecc_sim.h"

#include <dlfcn.h>
#include <stdlib.h>

#define LONGEST_WAIT_CYCLES 128

int fpgaecc_sim_read(struct fpgaecc_sim *sim, uint32_t offset, uint32_t *value)
{
	int (*real_read)(struct fpgaecc_sim *, uint32_t, uint32_t *) =
		dlsym(RTLD_NEXT, "fpgaecc_sim_read");
	char *fault = getenv("FAULT");

	if (real_read == NULL || fault == NULL)
		abort();

	const uint32_t mask = (uint32_t)strtoul(fault, &fault, 0);
	const uint32_t match = (uint32_t)strtoul(fault, &fault, 0);
	const uint32_t keep = (uint32_t)strtoul(fault, &fault, 0);
	const uint32_t flip = (uint32_t)strtoul(fault, &fault, 0);
	const int result = real_read(sim, offset, value);

	if ((offset & mask) == match)
		*value = (*value & keep) ^ flip;
	return result;
}

/* Every wait is cut short, so that the host checks its deadlines before a short job has ended. */
uint64_t fpgaecc_sim_run(struct fpgaecc_sim *sim, uint64_t max_cycles)
{
	uint64_t (*real_run)(struct fpgaecc_sim *, uint64_t) = dlsym(RTLD_NEXT, "fpgaecc_sim_run");

	if (real_run == NULL)
		abort();
	return real_run(sim, max_cycles < LONGEST_WAIT_CYCLES ? max_cycles : LONGEST_WAIT_CYCLES);
}
