/* SPDX-License-Identifier: MIT */
/*
 * A simulator's interface that passes each call to callgrind.py, over the socket that is this
 * process's standard input. The RTL then runs at full speed outside Valgrind.
 */
#include <stdlib.h>
#include <unistd.h>

#include "fpgaecc_sim.h"

enum call {
	READ,
	WRITE,
	RUN_TO_INTERRUPT,
};

struct reply {
	int32_t status;
	uint32_t value;
};

struct fpgaecc_sim {
	int socket;
};

static struct reply ask(const struct fpgaecc_sim *sim, enum call call, uint32_t offset,
			uint32_t value)
{
	const uint32_t request[] = { call, offset, value };
	struct reply reply;

	if (write(sim->socket, request, sizeof request) != sizeof request ||
	    read(sim->socket, &reply, sizeof reply) != sizeof reply) {
		abort();
	}
	return reply;
}

struct fpgaecc_sim *fpgaecc_sim_open(void)
{
	static struct fpgaecc_sim sim = { STDIN_FILENO };

	return &sim;
}

void fpgaecc_sim_close(struct fpgaecc_sim *sim)
{
	(void)sim;
}

int fpgaecc_sim_read(struct fpgaecc_sim *sim, uint32_t offset, uint32_t *value)
{
	const struct reply reply = ask(sim, READ, offset, 0);

	*value = reply.value;
	return reply.status;
}

int fpgaecc_sim_write(struct fpgaecc_sim *sim, uint32_t offset, uint32_t value)
{
	return ask(sim, WRITE, offset, value).status;
}

/* One call lasts until the job ends, as a sleep on a board does, so no polling is counted. */
uint64_t fpgaecc_sim_run(struct fpgaecc_sim *sim, uint64_t max_cycles)
{
	return ask(sim, RUN_TO_INTERRUPT, 0, 0).value ? 0 : max_cycles;
}
