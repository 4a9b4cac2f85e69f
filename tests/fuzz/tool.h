/* SPDX-License-Identifier: MIT */
/* Runs the fpgaecc tool within this process, on files in memory. */
#ifndef TESTS_FUZZ_TOOL_H
#define TESTS_FUZZ_TOOL_H

#include <sys/mman.h>
#include <unistd.h>

#include "../../cli/cli.h"
#include "fuzz.h"

#define MAX_WORDS 300

int tool_main(int argc, char **argv);

/* `words` is the arguments, each ended by a zero byte. Returns the exit status. */
static inline int run_tool(struct input words)
{
	char *owned[MAX_WORDS] = { NULL };
	char *argv[MAX_WORDS + 1] = { NULL };
	int argc = 1;

	for (; words.left > 0 && argc < MAX_WORDS; argc++) {
		argv[argc] = owned[argc] = take_string(&words);
	}
	optind = 0;
	const int status = tool_main(argc, argv);
	for (int i = 0; i < argc; i++) {
		free(owned[i]);
	}
	return status;
}

/* Returns the path of a file with these bytes, until the next call. */
static inline const char *file_of(const uint8_t *data, size_t size)
{
	static char path[32];
	static int file = -1;

	if (file < 0) {
		file = memfd_create("input", MFD_CLOEXEC);
		snprintf(path, sizeof path, "/proc/self/fd/%d", file);
	}
	REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
	return path;
}

#endif
