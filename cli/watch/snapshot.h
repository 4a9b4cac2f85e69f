/* SPDX-License-Identifier: MIT */
/* A snapshot of all devices and the processes that use them, with rates since the last one. */
#ifndef FPGAECC_WATCH_SNAPSHOT_H
#define FPGAECC_WATCH_SNAPSHOT_H

#include "process.h"

struct device_view {
	char name[80];
	/*
	 * For a simulator or a directly accessed bus: the owning process, and the device's index in
	 * it. Both are 0 for a device of the kernel driver.
	 */
	int pid;
	unsigned handle;
	uint64_t address; /* of its job_counts in that process */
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
	/*
	 * Means over the interval, or over the process's lifetime if the interval had no job. NAN
	 * if unknown.
	 */
	double latency_cycles, latency_seconds;
};

struct snapshot {
	double time;
	struct device_view *devices;
	struct process_view *processes; /* the busiest first */
	size_t device_count, process_count;
	size_t unreadable;	  /* processes that have the library but cannot be read */
	char why_unreadable[128]; /* the reason, for one of them */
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
