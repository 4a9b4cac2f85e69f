/* SPDX-License-Identifier: MIT */
/* Everything that goes to stderr. Its write errors are ignored: there is nowhere to report them. */
#include "cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static bool progress_on_screen;

void report_error(const char *format, ...)
{
	va_list arguments;

	report_progress_end();
	(void)fputs("fpgaecc: ", stderr);
	va_start(arguments, format);
	(void)vfprintf(stderr, format, arguments);
	va_end(arguments);
	(void)fputc('\n', stderr);
}

void report_status(const char *what, fpgaecc_status status)
{
	report_error("%s: %s (%s)", what, fpgaecc_strerror(status), fpgaecc_status_name(status));
}

void report_progress(const char *subject, const char *stage, size_t done, size_t total)
{
	if (isatty(STDERR_FILENO)) {
		(void)fprintf(stderr, ERASE_LINE "%s: %s, %zu of %zu done", subject, stage, done,
			      total);
		progress_on_screen = true;
	} else if (done == 0) {
		(void)fprintf(stderr, "%s: %s, %zu %s\n", subject, stage, total,
			      total == 1 ? "job" : "jobs");
	}
}

void report_progress_end(void)
{
	if (progress_on_screen) {
		(void)fputs(ERASE_LINE, stderr);
		progress_on_screen = false;
	}
}
