/* SPDX-License-Identifier: MIT */
/* A device-tree blob, for `doctor --tree` and `overlay --base`. */
#include "tool.h"

/* `command` has spaces between its words, and the path follows it. */
static void run_on(const char *command, const char *path)
{
	char words[256];
	const int len = snprintf(words, sizeof words, "%s %s", command, path);

	for (int i = 0; i < len; i++) {
		words[i] = (char)(words[i] == ' ' ? '\0' : words[i]);
	}
	const int status = run_tool((struct input){ (const uint8_t *)words, (size_t)len });
	REQUIRE(status == EXIT_CODE_OK || status == EXIT_CODE_FAILED);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = file_of(data, size);

	run_on("doctor --tree", path);
	run_on("overlay --family zynqmp --address 0xb0000000 --clock 100 --interrupt 105 "
	       "-o /dev/null --base",
	       path);
	return 0;
}
