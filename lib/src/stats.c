/* SPDX-License-Identifier: MIT */
#include "stats.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../text/spelling.h"
#include "fpgaecc.h"
#include "sized.h"

static _Atomic uint64_t total_hardware, total_fallback, total_cycles;

void fpgaecc_count_hardware(uint64_t cycles)
{
	total_hardware++;
	total_cycles += cycles;
}

void fpgaecc_count_fallback(void)
{
	total_fallback++;
}

static fpgaecc_stats totals(void)
{
	return (fpgaecc_stats){ .hardware = total_hardware,
				.fallback = total_fallback,
				.cycles = total_cycles };
}

fpgaecc_status fpgaecc_get_stats(fpgaecc_stats *stats)
{
	fpgaecc_stats ours = totals();

	return fpgaecc_sized_export(stats, &ours, sizeof ours);
}

static void restart(void)
{
	total_hardware = 0;
	total_fallback = 0;
	total_cycles = 0;
}

__attribute__((constructor)) static void restart_in_children(void)
{
	(void)pthread_atfork(NULL, NULL, restart);
}

/* A destructor runs after the atexit() handlers, which may still use the device. */
__attribute__((destructor)) static void append_line(void)
{
	const struct text name = text_of(secure_getenv("FPGAECC_STATS"));
	char path[PATH_MAX + 1]; /* so that open() refuses a name that had to be cut */

	if (name.len == 0) {
		return;
	}
	(void)snprintf(path, sizeof path, "%.*s", (int)name.len, name.start);

	fpgaecc_stats stats = totals();
	char line[160];
	int len = snprintf(line, sizeof line,
			   "{\"pid\": %ld, \"hardware\": %" PRIu64 ", \"fallback\": %" PRIu64
			   ", \"cycles\": %" PRIu64 "}\n",
			   (long)getpid(), stats.hardware, stats.fallback, stats.cycles);

	/* One write with O_APPEND keeps the lines of different processes whole. */
	int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
	if (fd < 0 || write(fd, line, (size_t)len) != len) {
		(void)fprintf(stderr, "fpgaecc: cannot append to FPGAECC_STATS file %s: %s\n", path,
			      strerror(errno));
	}
	if (fd >= 0) {
		close(fd);
	}
}
