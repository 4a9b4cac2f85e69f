/* SPDX-License-Identifier: MIT */
/*
 * Linked in front of a simulator, this appends a line to the file $RECORD for each job that is
 * started: its COMMAND register, and what the host wrote to its RANDOM block. It is for one device.
 */
#define _GNU_SOURCE
#include "fpgaecc_sim.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "fpgaecc_regs.h"

enum {
	WORDS = FPGAECC_BLOCK_BYTES / 4
};

static void record(uint32_t command, uint32_t random[WORDS])
{
	const char *path = getenv("RECORD");
	FILE *log = path != NULL ? fopen(path, "a") : NULL;

	if (log == NULL)
		abort();
	fprintf(log, "%x", command);
	for (int i = 0; i < WORDS; i++) {
		fprintf(log, " %x", random[i]);
		random[i] = 0;
	}
	fputc('\n', log);
	fclose(log);
}

int fpgaecc_sim_write(struct fpgaecc_sim *sim, uint32_t offset, uint32_t value)
{
	static uint32_t random[FPGAECC_REG_SLOT_COUNT][WORDS];
	int (*real_write)(struct fpgaecc_sim *, uint32_t, uint32_t) =
		dlsym(RTLD_NEXT, "fpgaecc_sim_write");

	for (uint32_t slot = 0; slot < FPGAECC_REG_SLOT_COUNT; slot++) {
		const uint32_t first =
			FPGAECC_REG_DATA(slot) + FPGAECC_BLOCK_RANDOM * FPGAECC_BLOCK_BYTES;

		if (offset - first < FPGAECC_BLOCK_BYTES)
			random[slot][(offset - first) / 4] = value;
		if (offset == FPGAECC_REG_SLOT_COMMAND(slot))
			record(value, random[slot]);
	}
	return real_write(sim, offset, value);
}
