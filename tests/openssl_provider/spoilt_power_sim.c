/* SPDX-License-Identifier: MIT */
/* Linked in front of a simulator, this spoils every power that the device does not check. */
#define _GNU_SOURCE
#include "fpgaecc_sim.h"

#include <dlfcn.h>

#include "fpgaecc_regs.h"

int fpgaecc_sim_write(struct fpgaecc_sim *sim, uint32_t offset, uint32_t value)
{
	int (*real_write)(struct fpgaecc_sim *, uint32_t, uint32_t) =
		dlsym(RTLD_NEXT, "fpgaecc_sim_write");
	const uint32_t unchecked =
		1U << (FPGAECC_SLOT_COMMAND_FLAGS_SHIFT + FPGAECC_HW_FLAG_VERIFYING);
	const uint32_t exponent = FPGAECC_BLOCK_EXPONENT * FPGAECC_BLOCK_BYTES;

	for (uint32_t slot = 0; slot < FPGAECC_REG_SLOT_COUNT; slot++) {
		if (offset == FPGAECC_REG_SLOT_COMMAND(slot) && value & unchecked)
			real_write(sim, FPGAECC_REG_DATA(slot) + exponent, 3);
	}
	return real_write(sim, offset, value);
}
