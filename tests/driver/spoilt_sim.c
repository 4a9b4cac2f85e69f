/* SPDX-License-Identifier: MIT */
/*
 * Linked in front of a simulator whose state is open, this damages each device as it is made.
 * $SPOIL has a pair "NAME WORD" for each in turn: two bits of that word are inverted, in the memory
 * whose name ends so. Two keep its parity. Devices past the last pair are sound.
 */
#define _GNU_SOURCE
#include "fpgaecc_sim.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void visitor(const char *name, void *data, int width, int depth, uint32_t stride);
void fpgaecc_sim_probe_visit(struct fpgaecc_sim *sim, visitor *visit);
void fpgaecc_sim_probe_settle(struct fpgaecc_sim *sim);

static char target[256];
static size_t word;
static int hits;

static void spoil(const char *name, void *data, int width, int depth, uint32_t stride)
{
	const char *found = strstr(name, target);

	if (found != NULL && strcmp(found, target) == 0 && width >= 2 && word < (size_t)depth) {
		((uint8_t *)data)[word * stride] ^= 3;
		hits++;
	}
}

struct fpgaecc_sim *fpgaecc_sim_open(void)
{
	static char *next;
	struct fpgaecc_sim *(*real_open)(void) = dlsym(RTLD_NEXT, "fpgaecc_sim_open");
	struct fpgaecc_sim *sim = real_open();
	int length = 0;

	next = next != NULL ? next : getenv("SPOIL");
	if (next == NULL || sscanf(next, "%255s%n", target, &length) != 1)
		return sim;
	word = strtoul(next + length, &next, 10);
	hits = 0;
	fpgaecc_sim_probe_visit(sim, spoil);
	if (hits != 1)
		abort();
	fpgaecc_sim_probe_settle(sim);
	return sim;
}
