/* SPDX-License-Identifier: MIT */
/* Runs another program and keeps what it prints. */
#ifndef FPGAECC_CLI_REPORT_CHILD_H
#define FPGAECC_CLI_REPORT_CHILD_H

#include <stdbool.h>

struct child {
	bool succeeded;
	/* Its standard output and error, or why it did not run. Of more than fits, the end. */
	char text[65536];
};

/* `words` ends with NULL. A program that prints nothing for an hour is killed. */
void child_run(struct child *child, const char *const *words);

#endif
