/* SPDX-License-Identifier: MIT */
/*
 * Usage: load. One file has more 4096-bit powers pending than there are slots. Prints the device's
 * cycles for a P-256 multiplication of another file, and how many powers are pending after it.
 */
#define _GNU_SOURCE
#include "rig.h"

int main(void)
{
	const int fd = open_node();
	fpgaecc_device *device = NULL;
	fpgaecc_curve *curve = NULL;
	fpgaecc_job *job = NULL;
	uint8_t x[32], y[32], product_x[32], product_y[32];

	CHECK_OK(fpgaecc_open(&device, NULL, 0));
	CHECK_OK(fpgaecc_curve_by_name(&curve, "P-256"));
	CHECK_OK(fpgaecc_point_mul(device, x, y, 32, curve, (uint8_t[]){ 7 }, 1, NULL, NULL, 0, 0,
				   NULL));
	for (uint32_t id = 0, slots = info_of(fd).slots; id <= slots; id++) {
		submit_power(fd, id, 4096, 4096);
	}
	/* Not of the base point, for which the comb would be quicker. */
	CHECK(fpgaecc_point_mul(device, product_x, product_y, 32, curve, (uint8_t[]){ 1 }, 1, x, y,
				32, 0, &job) == FPGAECC_PENDING);
	CHECK_OK(fpgaecc_job_wait(job));
	CHECK(memcmp(product_x, x, 32) == 0 && memcmp(product_y, y, 32) == 0);
	printf("%llu %lld\n", (unsigned long long)fpgaecc_job_cycles(job), COUNTER("pending_jobs"));
	return 0;
}
