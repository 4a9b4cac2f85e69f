/* SPDX-License-Identifier: MIT */
/*
 * PUBLIC TEST KEYS for fpgaecc bench, from hw/gen/cli_tables.py. They are published with this
 * program and share their primes, so they protect nothing.
 */
#ifndef FPGAECC_CLI_BENCH_KEYS_H
#define FPGAECC_CLI_BENCH_KEYS_H

enum {
	BENCH_PRIMES = 5,
	BENCH_KEYS = BENCH_PRIMES * (BENCH_PRIMES - 1) / 2
};

/* The keys of one size: one for each pair of primes. Numbers are in hex. */
struct bench_keys {
	const char *e;
	struct {
		const char *value;
		const char *exponent; /* 1 / e mod (value - 1) */
	} primes[BENCH_PRIMES];
	struct {
		unsigned p, q; /* indexes into primes */
		const char *qinv;
	} keys[BENCH_KEYS];
};

extern const struct bench_keys bench_keys_1024;
extern const struct bench_keys bench_keys_2048;
extern const struct bench_keys bench_keys_3072;
extern const struct bench_keys bench_keys_4096;

#endif
