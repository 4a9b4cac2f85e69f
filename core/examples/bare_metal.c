/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Signs on P-256 with no operating system. Compile it with every .c file of core/; nothing else is
 * needed but memcpy() and memset().
 */
#include "bare_metal.h"

#include "core/operations.h"

static struct fpgaecc_hw_description description;
static struct fpgaecc_hw_slots slots;

unsigned int accelerator_init(const struct fpgaecc_hw_bus *bus)
{
	const unsigned int status = fpgaecc_hw_probe(bus, &description);

	if (status != FPGAECC_HW_STATUS_OK) {
		return status;
	}
	return fpgaecc_hw_slots_init(&slots, bus, &description, NULL);
}

/* The wait is bounded: the core ends a job that overruns, and one whose bus or clock has died. */
static void run(struct fpgaecc_hw_job *job)
{
	while (job->status == FPGAECC_HW_STATUS_PENDING) {
		fpgaecc_hw_slots_start(&slots, job);
		while (!fpgaecc_hw_slots_collect(&slots)) {
			fpgaecc_hw_slots_poll(&slots);
		}
		fpgaecc_hw_conclude(job);
	}
}

unsigned int accelerator_sign(uint8_t signature[64], const uint8_t private_key[32],
			      const uint8_t digest[32], const struct fpgaecc_hw_random *random)
{
	static struct fpgaecc_hw_job job; /* over 4 KiB, too much for a small stack */

	fpgaecc_hw_begin(&job, &description, random, 0);
	fpgaecc_hw_ecdsa_sign(&job, fpgaecc_hw_find_curve("P-256"), fpgaecc_hw_int(private_key, 32),
			      fpgaecc_hw_int(digest, 32), NULL);
	run(&job);
	if (job.status == FPGAECC_HW_STATUS_OK) {
		fpgaecc_hw_get(&job, FPGAECC_BLOCK_RESULT_X, signature, 32);
		fpgaecc_hw_get(&job, FPGAECC_BLOCK_RESULT_Y, signature + 32, 32);
	}
	fpgaecc_hw_wipe(&job);
	return job.status;
}
