/* SPDX-License-Identifier: MIT */
/* The results of fpgaecc bench for an operation, and their output as JSON or tables. */
#ifndef FPGAECC_CLI_BENCH_OUTPUT_H
#define FPGAECC_CLI_BENCH_OUTPUT_H

#include "workload.h"

enum activity {
	ACTIVITY_MULTIPLIER,
	ACTIVITY_ADDER,
	ACTIVITY_INVERTER,
	ACTIVITY_TRANSFER,
	ACTIVITY_WAITING,
	ACTIVITIES
};

struct profile {
	uint32_t accesses; /* bus accesses per job, rounded up */
	bool has_shares;   /* a prime engine was used, and its counters cannot have wrapped */
	double shares[ACTIVITIES]; /* fractions of the prime engines' time */
};

struct measurement {
	struct workload workload;
	bool masked;
	uint64_t latency_cycles;
	uint64_t saturated_cycles;
	uint64_t core_cycles; /* of one scalar multiplication on a binary curve; otherwise 0 */
	struct profile alone, saturated;
};

void bench_print_json(const struct measurement *results, size_t count);
void bench_print_tables(const struct measurement *results, size_t count);

#endif
