/* SPDX-License-Identifier: MIT */
/* A snapshot as two tables, for 80 columns. */
#include "escape.h"
#include "snapshot.h"

#include <inttypes.h>
#include <math.h>

static void print_device(FILE *out, const struct device_view *device)
{
	char owner[16] = "driver", load[16] = "-";

	if (device->pid != 0) {
		snprintf(owner, sizeof owner, "%d", device->pid);
	}
	if (!isnan(device->load)) {
		snprintf(load, sizeof load, "%.0f%%", 100 * device->load);
	}
	fprintf(out, "%7s %-24s %5s %6" PRIu64 " %6" PRIu64 " %9.1f %12" PRIu64 "\n", owner,
		for_terminal(device->name).text, load, device->queue, device->slots,
		device->jobs_per_second, device->jobs);
}

static void print_reasons(FILE *out, const char *what, const _Atomic uint64_t *counts)
{
	for (unsigned reason = 0; reason < RECORD_REASONS; reason++) {
		if (counts[reason] > 0) {
			fprintf(out, "%9s %" PRIu64 " %s: %s\n", "", (uint64_t)counts[reason], what,
				reason_text(reason));
		}
	}
}

static void print_process(FILE *out, const struct process_view *view)
{
	const struct process *process = &view->process;
	char latency[32] = "-";

	if (!isnan(view->latency_seconds)) {
		snprintf(latency, sizeof latency, "%.2f ms", 1e3 * view->latency_seconds);
	} else if (!isnan(view->latency_cycles)) {
		snprintf(latency, sizeof latency, "%.0f cyc", view->latency_cycles);
	}
	fprintf(out, "%7d %-15s %-8s ", process->pid, for_terminal(process->command).text,
		process_module(process));
	if (process_is_user(process) || view->queue > 0) {
		fprintf(out, "%9" PRIu64 " %7.1f %8" PRIu64 " %7.1f %11s\n",
			(uint64_t)process->library.hardware, view->hardware_per_second,
			(uint64_t)process->library.fallback, view->fallback_per_second, latency);
	} else {
		fprintf(out, " loaded, never used\n");
	}
	if (process->module.problem[0] != '\0') {
		fprintf(out, "%9s %s\n", "", for_terminal(process->module.problem).text);
	}
	print_reasons(out, "fell back", process->module.fallbacks);
	print_reasons(out, "refused", process->module.refusals);
}

void print_table(FILE *out, const struct snapshot *snapshot)
{
	fprintf(out, "%7s %-24s %5s %6s %6s %9s %12s\n", "OWNER", "DEVICE", "LOAD", "QUEUE",
		"SLOTS", "JOBS/S", "JOBS");
	for (size_t i = 0; i < snapshot->device_count; i++) {
		print_device(out, &snapshot->devices[i]);
	}
	fprintf(out, "\n%7s %-15s %-8s %9s %7s %8s %7s %11s\n", "PID", "COMMAND", "MODULE",
		"HARDWARE", "/S", "FALLBACK", "/S", "LATENCY");
	for (size_t i = 0; i < snapshot->process_count; i++) {
		print_process(out, &snapshot->processes[i]);
	}
	if (snapshot->unreadable > 0) {
		fprintf(out, "\n%zu not shown, such as %s\n", snapshot->unreadable,
			snapshot->why_unreadable);
	}
}
