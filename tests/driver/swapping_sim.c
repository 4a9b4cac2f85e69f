/* SPDX-License-Identifier: MIT */
/*
 * An FPGA that can be reprogrammed, for the board's --simulator. Writing 0 or 1 to the last word of
 * the window loads $BITSTREAM_0 or $BITSTREAM_1, which name simulators. It starts with the first.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "fpgaecc_regs.h"
#include "fpgaecc_sim.h"

#define LOADED(name) (__extension__(__typeof__(name) *) dlsym(bitstream, #name))

static void *bitstream;
static struct fpgaecc_sim *instance;

static struct fpgaecc_sim *load(uint32_t which)
{
	bitstream = dlopen(getenv(which ? "BITSTREAM_1" : "BITSTREAM_0"), RTLD_NOW);
	if (!bitstream) {
		abort();
	}
	instance = LOADED(fpgaecc_sim_open)();
	return instance;
}

struct fpgaecc_sim *fpgaecc_sim_open(void)
{
	return load(0);
}

void fpgaecc_sim_close(struct fpgaecc_sim *sim)
{
	(void)sim;
	LOADED(fpgaecc_sim_close)(instance);
}

int fpgaecc_sim_read(struct fpgaecc_sim *sim, uint32_t offset, uint32_t *value)
{
	(void)sim;
	return LOADED(fpgaecc_sim_read)(instance, offset, value);
}

int fpgaecc_sim_write(struct fpgaecc_sim *sim, uint32_t offset, uint32_t value)
{
	if (offset == FPGAECC_WINDOW_BYTES - 4) {
		fpgaecc_sim_close(sim);
		return load(value) ? 0 : -1;
	}
	return LOADED(fpgaecc_sim_write)(instance, offset, value);
}

uint64_t fpgaecc_sim_run(struct fpgaecc_sim *sim, uint64_t max_cycles)
{
	(void)sim;
	return LOADED(fpgaecc_sim_run)(instance, max_cycles);
}

int fpgaecc_sim_irq(const struct fpgaecc_sim *sim)
{
	(void)sim;
	return LOADED(fpgaecc_sim_irq)(instance);
}
