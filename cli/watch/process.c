/* SPDX-License-Identifier: MIT */
#include "process.h"

#include <errno.h>
#include <fnmatch.h>
#include <fpgaecc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The library's and the modules' data are a few pages, or some dozens with a sanitiser. */
#define MAX_DATA_BYTES (1 << 20)

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

FILE *process_file(int pid, const char *name)
{
	char path[64];

	snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
	return fopen(path, "re");
}

static bool read_memory(FILE *memory, void *buffer, size_t size, uint64_t address)
{
	return pread64(fileno(memory), buffer, size, (off64_t)address) == (ssize_t)size;
}

/* Copies the record that starts with `magic` from a mapping. Returns whether there is one. */
static bool find_record(struct process *process, void *record, size_t size, uint64_t magic,
			uint64_t start, uint64_t end)
{
	static char data[MAX_DATA_BYTES];
	const size_t length = end - start < sizeof data ? (size_t)(end - start) : sizeof data;
	FILE *memory = process_file(process->pid, "mem");

	if (memory == NULL) {
		process->error = errno;
		return false;
	}
	const char *found = read_memory(memory, data, length, start)
				    ? memmem(data, length, &magic, sizeof magic)
				    : NULL;
	fclose(memory);
	if (found == NULL || size > length - (size_t)(found - data)) {
		return false;
	}
	memcpy(record, found, size);
	return true;
}

static void add_module(struct process *process, struct module_record *module)
{
	struct module_record *sum = &process->module;

	TERMINATE(module->problem);
	process->has_module = true;
	sum->kinds |= module->kinds;
	if (module->problem[0] != '\0') {
		memcpy(sum->problem, module->problem, sizeof sum->problem);
	}
	if (module->failure != FPGAECC_OK) {
		sum->failure = module->failure;
		sum->hardware_at_failure = module->hardware_at_failure;
	}
	for (unsigned reason = 0; reason < RECORD_REASONS; reason++) {
		const bool named = strcmp(reason_name(reason), reason_name(REASON_UNNAMED)) != 0;

		sum->fallbacks[named ? reason : REASON_UNNAMED] += module->fallbacks[reason];
		sum->refusals[named ? reason : REASON_UNNAMED] += module->refusals[reason];
		process->refused += module->refusals[reason];
	}
}

/* A line of /proc/PID/maps. A file that an upgrade has replaced has " (deleted)" after its name. */
static void read_mapping(struct process *process, const char *line)
{
	const char *name = strrchr(line, '/');
	char *rest = NULL;
	const uint64_t start = strtoull(line, &rest, 16);
	const uint64_t end = strtoull(rest + 1, &rest, 16);

	if (name == NULL || strncmp(rest, " rw-p", 5) != 0) {
		return;
	}
	if (fnmatch("/libcrypto.so.*", name, 0) == 0) {
		process->has_libcrypto = true;
	} else if (fnmatch("/libfpgaecc.so*", name, 0) == 0 && process->library.magic == 0) {
		process->has_library = true;
		find_record(process, &process->library, sizeof process->library,
			    LIBRARY_RECORD_MAGIC, start, end);
	} else if (fnmatch("/fpgaecc.so*", name, 0) == 0) {
		struct module_record module;

		if (find_record(process, &module, sizeof module, MODULE_RECORD_MAGIC, start, end)) {
			add_module(process, &module);
		}
	}
}

/* In /proc/PID/stat the command is in brackets, and may itself hold brackets and line ends. */
static bool read_identity(struct process *process)
{
	char text[256] = "";
	FILE *file = process_file(process->pid, "stat");

	if (file == NULL) {
		return false;
	}
	text[fread(text, 1, sizeof text - 1, file)] = '\0';
	fclose(file);
	const char *open = strchr(text, '('), *close = strrchr(text, ')');
	if (open == NULL || close == NULL || strlen(close) < sizeof ") S ") {
		errno = ESRCH;
		return false;
	}
	snprintf(process->command, sizeof process->command, "%.*s", (int)(close - open - 1),
		 open + 1);
	process->parent = (int)strtol(close + strlen(") S "), NULL, 10);
	return true;
}

/* Fallbacks that the library counted and no module explains come from the program itself. */
static void tidy(struct process *process)
{
	uint64_t unexplained = process->library.fallback;

	for (unsigned reason = 0; reason < REASON_UNNAMED; reason++) {
		const uint64_t count = process->module.fallbacks[reason];

		unexplained -= count < unexplained ? count : unexplained;
	}
	process->module.fallbacks[REASON_UNNAMED] = unexplained;
	for (unsigned handle = 0; handle < RECORD_DEVICES; handle++) {
		TERMINATE(process->library.devices[handle].name);
	}
	if (process->has_library && process->library.magic == 0 && process->error == 0) {
		process->error = EPROTO;
	}
}

bool process_read(struct process *process, int pid)
{
	char *line = NULL;
	size_t size = 0;
	FILE *maps = process_file(pid, "maps");

	if (maps == NULL) {
		return false;
	}
	memset(process, 0, sizeof *process);
	process->pid = pid;
	while (getline(&line, &size, maps) > 0) {
		read_mapping(process, line);
	}
	free(line);
	fclose(maps);
	tidy(process);
	return read_identity(process);
}

bool process_next(struct process *process, DIR *proc)
{
	for (const struct dirent *entry; (entry = readdir(proc)) != NULL;) {
		const int pid = (int)strtol(entry->d_name, NULL, 10);

		if (pid > 0 && pid != getpid() && process_read(process, pid) &&
		    process->has_library) {
			return true;
		}
	}
	return false;
}

struct job_counts process_jobs(int pid, uint64_t address)
{
	struct job_counts counts = { 0 };
	FILE *memory = process_file(pid, "mem");

	if (memory != NULL) {
		read_memory(memory, &counts, sizeof counts, address);
		fclose(memory);
	}
	return counts;
}

const char *process_module(const struct process *process)
{
	static const char *const names[] = { "library", "provider", "engine", "both" };

	return names[process->module.kinds & (MODULE_PROVIDER | MODULE_ENGINE)];
}

const char *process_error(const struct process *process)
{
	return process->error == EPROTO ? "it uses a different version of libfpgaecc"
					: "only root may read its memory";
}

const char *reason_name(unsigned reason)
{
	return reason == REASON_MISTAKE	  ? "MISTAKE"
	       : reason == REASON_SANDBOX ? "SANDBOX"
					  : fpgaecc_status_name((fpgaecc_status)reason);
}

const char *reason_text(unsigned reason)
{
	return reason == REASON_MISTAKE	  ? "the module's settings are invalid"
	       : reason == REASON_SANDBOX ? "the process is in a seccomp sandbox"
	       : reason == REASON_UNNAMED ? "no reason was given"
					  : fpgaecc_strerror((fpgaecc_status)reason);
}
