/* SPDX-License-Identifier: MIT */
/* One handle goes back and forth between prime and pynq-z2, on a board with swapping_sim.c. */
#define _GNU_SOURCE
#include <sys/mman.h>

#include "rig.h"

#define WINDOW 0xa0000000

enum {
	PRIME_ONLY,
	WITH_BINARY
};

static fpgaecc_device *device;
static fpgaecc_curve *curve;

static void load(uint32_t bitstream)
{
	unbind_device();
	const int memory = open("/dev/mem", O_RDWR | O_SYNC);
	volatile uint32_t *window = mmap(NULL, FPGAECC_WINDOW_BYTES, PROT_READ | PROT_WRITE,
					 MAP_SHARED, memory, WINDOW);

	CHECK(window != MAP_FAILED);
	window[FPGAECC_WINDOW_BYTES / 4 - 1] = bitstream;
	CHECK(munmap((void *)window, FPGAECC_WINDOW_BYTES) == 0 && close(memory) == 0);
	bind_device();
}

/* Multiplies the binary curve's base point by 1. */
static fpgaecc_status binary_job(bool blocking)
{
	fpgaecc_curve_params params = { .size = sizeof params };
	fpgaecc_job *job = NULL;
	uint8_t x[21], y[21];
	fpgaecc_status status = fpgaecc_point_mul(device, x, y, sizeof x, curve, (uint8_t[]){ 1 },
						  1, NULL, NULL, 0, 0, blocking ? NULL : &job);

	if (status == FPGAECC_PENDING) {
		status = fpgaecc_job_wait(job);
	}
	fpgaecc_job_free(job);
	CHECK_OK(fpgaecc_curve_get_params(curve, &params));
	CHECK(status != FPGAECC_OK || memcmp(x, params.gx.data, sizeof x) == 0);
	return status;
}

static const char *configuration(void)
{
	fpgaecc_device_info info = { .size = sizeof info };

	CHECK_OK(fpgaecc_get_device_info(device, &info));
	return info.configuration;
}

int main(void)
{
	CHECK_OK(fpgaecc_open(&device, NULL, 0));
	CHECK_OK(fpgaecc_curve_by_name(&curve, "K-163"));
	const char *first = configuration();
	CHECK(binary_job(true) == FPGAECC_ERR_WRONG_FIELD);

	/* Whatever call comes first after a swap gets the new bitstream's answer. */
	load(WITH_BINARY);
	CHECK_OK(binary_job(true));
	load(PRIME_ONLY);
	CHECK(binary_job(true) == FPGAECC_ERR_WRONG_FIELD);
	load(WITH_BINARY);
	CHECK_OK(binary_job(false));
	const char *second = configuration();
	load(PRIME_ONLY);
	check_square(device, 7);
	CHECK(configuration() == first);
	load(WITH_BINARY);
	CHECK_OK(fpgaecc_supports_curve(device, curve));

	printf("%s %s\n", first, second);
	fpgaecc_close(device);
	return 0;
}
