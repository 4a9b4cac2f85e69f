/* SPDX-License-Identifier: MIT */
/* Job records: the integers, curves, points, keys and signatures that the library takes. */
#include "fuzz.h"
#include "mock_device.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct input nothing = { 0 };
	fpgaecc_device *device = NULL;

	REQUIRE(mock_open(&device, nothing, nothing) == FPGAECC_OK);
	run_records(device, (struct input){ data, size });
	fpgaecc_close(device);
	return 0;
}
