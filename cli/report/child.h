/* SPDX-License-Identifier: MIT */
/* Runs another program and captures its output. */
#ifndef FPGAECC_CLI_REPORT_CHILD_H
#define FPGAECC_CLI_REPORT_CHILD_H

#include <stdbool.h>

struct child {
	bool succeeded;
	/* Its stdout and stderr, or why it did not run. If too long, only the end is kept. */
	char text[65536];
};

/* `words` is a NULL-terminated argv. A program that prints nothing for an hour is killed. */
void child_run(struct child *child, const char *const *words);

#endif
