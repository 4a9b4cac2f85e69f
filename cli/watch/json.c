/* SPDX-License-Identifier: MIT */
/* A snapshot as JSON, with a line for each device and each process. */
#include "escape.h"
#include "snapshot.h"

#include <inttypes.h>
#include <math.h>

static void print_count(const char *key, uint64_t value)
{
	printf(", \"%s\": %" PRIu64, key, value);
}

static void print_real(const char *key, double value)
{
	if (isnan(value)) {
		printf(", \"%s\": null", key);
	} else {
		printf(", \"%s\": %.10g", key, value);
	}
}

static void print_text(const char *key, const char *text)
{
	printf(", \"%s\": \"%s\"", key, for_json(text).text);
}

static void print_reasons(const char *key, const _Atomic uint64_t *counts)
{
	const char *comma = "";

	printf(", \"%s\": {", key);
	for (unsigned reason = 0; reason < RECORD_REASONS; reason++) {
		if (counts[reason] > 0) {
			printf("%s\"%s\": %" PRIu64, comma, reason_name(reason),
			       (uint64_t)counts[reason]);
			comma = ", ";
		}
	}
	printf("}");
}

static void print_device(const struct device_view *device)
{
	printf("{\"name\": \"%s\"", for_json(device->name).text);
	print_real("pid", device->pid != 0 ? (double)device->pid : NAN);
	print_real("load", device->load);
	print_count("queue", device->queue);
	print_count("slots", device->slots);
	print_count("jobs", device->jobs);
	print_real("jobs_per_second", device->jobs_per_second);
	printf("}");
}

static void print_process(const struct process_view *view)
{
	const struct process *process = &view->process;

	printf("{\"pid\": %d", process->pid);
	print_text("command", process->command);
	print_text("module", process_module(process));
	print_text("problem", process->module.problem);
	printf(", \"used\": %s", process_is_user(process) || view->queue > 0 ? "true" : "false");
	print_count("hardware", process->library.hardware);
	print_count("fallback", process->library.fallback);
	print_count("refused", process->refused);
	print_reasons("fallback_reasons", process->module.fallbacks);
	print_reasons("refused_reasons", process->module.refusals);
	print_count("queue", view->queue);
	print_count("cycles", process->library.cycles);
	print_real("hardware_per_second", view->hardware_per_second);
	print_real("fallback_per_second", view->fallback_per_second);
	print_real("latency_cycles", view->latency_cycles);
	print_real("latency_seconds", view->latency_seconds);
	printf("}");
}

void print_json(const struct snapshot *snapshot)
{
	printf("{\n  \"devices\": [");
	for (size_t i = 0; i < snapshot->device_count; i++) {
		printf("%s\n    ", i > 0 ? "," : "");
		print_device(&snapshot->devices[i]);
	}
	printf("\n  ],\n  \"processes\": [");
	for (size_t i = 0; i < snapshot->process_count; i++) {
		printf("%s\n    ", i > 0 ? "," : "");
		print_process(&snapshot->processes[i]);
	}
	printf("\n  ],\n  \"unreadable\": %zu\n}\n", snapshot->unreadable);
}
