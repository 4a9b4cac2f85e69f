/* SPDX-License-Identifier: MIT */
/*
 * Reads the records of another process, with no more rights than /proc gives the user. The process
 * can put anything in them, so every string here has been terminated, and may hold any other byte.
 */
#ifndef FPGAECC_WATCH_PROCESS_H
#define FPGAECC_WATCH_PROCESS_H

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>

#include "../../lib/src/records.h"

struct process {
	int pid, parent;
	char command[64];
	int error; /* why its memory could not be read, as an errno, or 0 */
	bool has_libcrypto, has_library, has_module;

	struct library_record library;
	struct module_record module; /* summed, if it has both modules */
	uint64_t refused;	     /* the sum of module.refusals */
};

/* Opens /proc/PID/NAME for reading, or returns NULL with errno set. */
FILE *process_file(int pid, const char *name);

/* Returns false, with errno set, if the process does not exist or the user may not look at it. */
bool process_read(struct process *process, int pid);

/* Reads the next process in /proc that has the library, other than this one. */
bool process_next(struct process *process, DIR *proc);

/* The present counts of one of library.devices. They are 0 if the process has gone. */
struct job_counts process_jobs(int pid, uint64_t address);

/* "provider", "engine", "both" or, if it has no module, "library". */
const char *process_module(const struct process *process);

/* Its `error` in words. */
const char *process_error(const struct process *process);

/* An index of module.fallbacks or module.refusals, as an identifier and in words. */
const char *reason_name(unsigned reason);
const char *reason_text(unsigned reason);

/* Whether any operation has come to the library or the module. */
static inline bool process_is_user(const struct process *process)
{
	return process->library.hardware > 0 || process->library.fallback > 0 ||
	       process->refused > 0;
}

#endif
