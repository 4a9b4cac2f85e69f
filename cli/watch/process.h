/* SPDX-License-Identifier: MIT */
/*
 * Reads the statistics records of another process, with only the rights that /proc gives the user.
 * The records are untrusted: every string here is NUL-terminated, but may contain any other byte.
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

/* Returns false, with errno set, if the process does not exist or access to it is denied. */
bool process_read(struct process *process, int pid);

/* Reads the next process in /proc that has loaded the library, skipping the calling process. */
bool process_next(struct process *process, DIR *proc);

/* Returns the current job counts of one of library.devices, or zeros if the process has exited. */
struct job_counts process_jobs(int pid, uint64_t address);

/* "provider", "engine", "both" or, if it has no module, "library". */
const char *process_module(const struct process *process);

/* Returns a description of process->error. */
const char *process_error(const struct process *process);

/* Return the identifier and the description for an index of module.fallbacks or .refusals. */
const char *reason_name(unsigned reason);
const char *reason_text(unsigned reason);

/* Whether the library or the module has received any operation. */
static inline bool process_is_user(const struct process *process)
{
	return process->library.hardware > 0 || process->library.fallback > 0 ||
	       process->refused > 0;
}

#endif
