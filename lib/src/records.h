/* SPDX-License-Identifier: MIT */
/*
 * A process's statistics, laid out for `fpgaecc stats` to read from /proc/PID/mem.
 *
 * The records are plain variables. So they need no system call, file or descriptor, a fork copies
 * them, and neither a chroot nor a sandbox matters. The tool finds one by its magic number, among
 * the initialised data of the library or the module: change that number with the layout. The
 * layout is the same for 32-bit and 64-bit processes.
 */
#ifndef FPGAECC_RECORDS_H
#define FPGAECC_RECORDS_H

#include <stdint.h>

#define LIBRARY_RECORD_MAGIC UINT64_C(0x7b9e41d3c85fa201)
#define MODULE_RECORD_MAGIC UINT64_C(0xe26c0db7194a8f01)

enum {
	RECORD_DEVICES = 16,
	/* A reason is an fpgaecc_status, or one of these, which are above them all. */
	REASON_MISTAKE = 93,
	REASON_SANDBOX,
	REASON_UNNAMED,
	RECORD_REASONS
};

/* The members of fpgaecc_counters from `submitted` on. */
struct job_counts {
	uint64_t submitted, succeeded, failed;
};

struct library_record {
	uint64_t magic;
	_Atomic uint64_t hardware, fallback, cycles; /* as in fpgaecc_stats */
	struct device_record {
		_Atomic uint64_t counts; /* the address of its job_counts, or 0 for no device */
		uint32_t slots;
		uint32_t unshared; /* a simulator or a bus, which no driver knows of */
		char name[80];
	} devices[RECORD_DEVICES];
};

typedef enum module_kind {
	MODULE_PROVIDER = 1,
	MODULE_ENGINE = 2
} module_kind;

/* An OpenSSL module's. */
struct module_record {
	uint64_t magic;
	uint64_t kinds;	   /* its module_kind */
	char problem[256]; /* what keeps it from offloading anything, or empty */
	/* Indexed by the reason that kept an operation from the device. */
	_Atomic uint64_t fallbacks[RECORD_REASONS], refusals[RECORD_REASONS];
	/* The device's latest failure, and the library's count of `hardware` at that time. */
	_Atomic uint64_t failure, hardware_at_failure;
};

#endif
