/* SPDX-License-Identifier: MIT */
/* The figures that docs/reference/performance.md projects. */
#ifndef FPGAECC_CLI_REPORT_PROJECTION_H
#define FPGAECC_CLI_REPORT_PROJECTION_H

struct projection {
	const char *configuration;
	const char *family;
	const char *operation; /* empty in the entry that has the clock */
	double mhz;
	double saturated; /* operations a second */
	double one_core;  /* likewise, in OpenSSL's software */
};

/* Its figures are 0 if nothing is projected for these. */
struct projection projection_of(const char *configuration, const char *family,
				const char *operation);

#endif
