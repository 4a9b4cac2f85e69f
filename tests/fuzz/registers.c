/* SPDX-License-Identifier: MIT */
/* What a device says: a field of changes to its description, one of lies, and then job records. */
#include "../../cli/cli.h"
#include "fuzz.h"
#include "mock_device.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size }, changes = { 0 }, lies = { 0 };
	fpgaecc_device *device = NULL;

	changes.next = take_field(&input, &changes.left);
	lies.next = take_field(&input, &lies.left);
	if (mock_open(&device, changes, lies) == FPGAECC_OK) {
		REQUIRE(command_info(device) == EXIT_CODE_OK);
		run_records(device, input);
	}
	fpgaecc_close(device);
	free((void *)changes.next);
	free((void *)lies.next);
	return 0;
}
