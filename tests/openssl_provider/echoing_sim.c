/* SPDX-License-Identifier: MIT */
/* Linked in front of a simulator, this prints each word that the host writes to standard error. */
#define _GNU_SOURCE
#include "fpgaecc_sim.h"

#include <dlfcn.h>
#include <stdio.h>

int fpgaecc_sim_write(struct fpgaecc_sim *sim, uint32_t offset, uint32_t value)
{
	int (*real_write)(struct fpgaecc_sim *, uint32_t, uint32_t) = dlsym(RTLD_NEXT, __func__);

	fprintf(stderr, "%08x\n", value);
	return real_write(sim, offset, value);
}
