/* SPDX-License-Identifier: MIT */
/* The projected figures from docs/reference/performance.md. */
#ifndef FPGAECC_CLI_REPORT_PROJECTION_H
#define FPGAECC_CLI_REPORT_PROJECTION_H

struct projection {
	const char *configuration;
	const char *family;
	const char *operation; /* empty in the entry that gives the clock rate */
	double mhz;
	double saturated; /* operations per second on a saturated device */
	double one_core;  /* operations per second in OpenSSL on one CPU core */
};

/* Returns all zeros if there is no projection for this combination. */
struct projection projection_of(const char *configuration, const char *family,
				const char *operation);

#endif
