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
#include "device.h"
#include "records.h"
#include "sandbox.h"
#include "sized.h"

_Static_assert(offsetof(fpgaecc_counters, job_cycles) - offsetof(fpgaecc_counters, submitted) ==
		       sizeof(struct job_counts),
	       "job_counts is a part of fpgaecc_counters");

static struct library_record record = { .magic = LIBRARY_RECORD_MAGIC };

/* FPGAECC_STATS as it was at the start. One byte more, so that open() refuses a name that is cut.
 */
static char path[PATH_MAX + 1];

void fpgaecc_count_hardware(uint64_t cycles)
{
	record.hardware++;
	record.cycles += cycles;
}

void fpgaecc_count_fallback(void)
{
	record.fallback++;
}

void fpgaecc_stats_show(const fpgaecc_device *device)
{
	for (struct device_record *entry = record.devices; entry < record.devices + RECORD_DEVICES;
	     entry++) {
		uint64_t vacant = 0;

		if (atomic_compare_exchange_strong(&entry->counts, &vacant,
						   (uintptr_t)&device->counters.submitted)) {
			entry->slots = device->backend->description->slots;
			entry->unshared = device->simulated || strcmp(device->name, BUS_NAME) == 0;
			(void)snprintf(entry->name, sizeof entry->name, "%s", device->name);
			return;
		}
	}
}

void fpgaecc_stats_hide(const fpgaecc_device *device)
{
	for (size_t i = 0; i < RECORD_DEVICES; i++) {
		if (record.devices[i].counts == (uintptr_t)&device->counters.submitted) {
			record.devices[i].counts = 0;
		}
	}
}

static fpgaecc_stats totals(void)
{
	return (fpgaecc_stats){ .hardware = record.hardware,
				.fallback = record.fallback,
				.cycles = record.cycles };
}

fpgaecc_status fpgaecc_get_stats(fpgaecc_stats *stats)
{
	fpgaecc_stats ours = totals();

	return fpgaecc_sized_export(stats, &ours, sizeof ours);
}

static void restart(void)
{
	record.hardware = 0;
	record.fallback = 0;
	record.cycles = 0;
}

/* A program may set the variable after the start, or empty its environment before the end. */
static void read_path(void)
{
	const char *value = secure_getenv("FPGAECC_STATS");

	if (value != NULL) {
		(void)snprintf(path, sizeof path, "%.*s", (int)text_of(value).len,
			       text_of(value).start);
	}
}

__attribute__((constructor)) static void start(void)
{
	read_path();
	(void)pthread_atfork(NULL, NULL, restart);
}

/* A destructor runs after the atexit() handlers, which may still use the device. */
__attribute__((destructor)) static void append_line(void)
{
	read_path();
	if (path[0] == '\0' || fpgaecc_is_sandboxed) {
		return;
	}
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
