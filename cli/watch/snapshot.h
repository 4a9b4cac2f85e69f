/* SPDX-License-Identifier: MIT */
/* Every device and every process that uses one, at one time, with rates since an earlier time. */
#ifndef FPGAECC_WATCH_SNAPSHOT_H
#define FPGAECC_WATCH_SNAPSHOT_H

#include "process.h"

struct device_view {
	char name[80];
	/* The process that has a simulator or a bus, and its index there. 0 for the driver's. */
	int pid;
	unsigned handle;
	uint64_t address; /* of its job_counts there */
	unsigned busy_samples;
	uint64_t slots, clock_hz;
	uint64_t queue; /* jobs that are waiting or running */
	uint64_t jobs, cycles, busy_cycles;
	double load, jobs_per_second;
};

struct process_view {
	struct process process;
	uint64_t queue;
	double hardware_per_second, fallback_per_second;
	/* Means over the interval, or if it had no job over the process's life. NAN if unknown. */
	double latency_cycles, latency_seconds;
};

struct snapshot {
	double time;
	struct device_view *devices;
	struct process_view *processes; /* the busiest first */
	size_t device_count, process_count;
	size_t unreadable;	  /* processes that are left out, though they have the library */
	char why_unreadable[128]; /* for one of them */
};

/* Both report an error and return false if they fail. */
bool snapshot_take(struct snapshot *snapshot);

/* Waits, and replaces the snapshot with one that has rates. */
bool snapshot_advance(struct snapshot *snapshot, double seconds);

void snapshot_free(struct snapshot *snapshot);

void print_table(FILE *out, const struct snapshot *snapshot);
void print_json(const struct snapshot *snapshot);
void print_prometheus(const struct snapshot *snapshot);

#endif
