/* SPDX-License-Identifier: MIT */
/* The commands of the fpgaecc tool, and their error and progress output. */
#ifndef FPGAECC_CLI_H
#define FPGAECC_CLI_H

#include <fpgaecc.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum exit_code {
	EXIT_CODE_OK = 0,
	EXIT_CODE_FAILED = 1,
	EXIT_CODE_USAGE = 2,
	EXIT_CODE_NO_DEVICE = 3,
	/* Exit codes of `fpgaecc run`, with the same meanings as in env(1). */
	EXIT_CODE_NOT_TRIED = 125,
	EXIT_CODE_CANNOT_RUN = 126,
	EXIT_CODE_NOT_FOUND = 127,
};

struct bench_options {
	char *const *names; /* valid workload names; none means the default set */
	size_t name_count;
	size_t jobs; /* in the saturated run; 0 derives it from the number of slots */
	bool json;
	bool masked;
	bool quiet;
};

/* Each prints its results on stdout and its errors on stderr. */
enum exit_code command_info(fpgaecc_device *device);
enum exit_code command_selftest(fpgaecc_device *device, bool full);
enum exit_code command_bench(fpgaecc_device *device, const struct bench_options *options);

/* Each of these parses the whole command line itself. */
enum exit_code command_overlay(int argc, char **argv);
enum exit_code command_doctor(int argc, char **argv);
enum exit_code command_report(int argc, char **argv);
enum exit_code command_run(int argc, char **argv);
enum exit_code command_enable(int argc, char **argv);
enum exit_code command_disable(int argc, char **argv);
enum exit_code command_key(int argc, char **argv);
enum exit_code command_stats(int argc, char **argv);
enum exit_code command_top(int argc, char **argv);

/* Prints the name of each FPGAECC_OP_* bit on stdout, after a space. */
void print_operations(uint32_t operations);

/* Prints "fpgaecc: MESSAGE" as a line on stderr. */
__attribute__((format(printf, 1, 2))) void report_error(const char *format, ...);

/* Reports that `what` failed, with the status's description and name. */
void report_status(const char *what, fpgaecc_status status);

/*
 * Shows on stderr that `done` of a stage's `total` jobs have completed. On a terminal, one line is
 * updated in place. Otherwise a line is printed when a stage starts.
 */
void report_progress(const char *subject, const char *stage, size_t done, size_t total);

/* Erases the progress line from the terminal. */
void report_progress_end(void);

#endif
