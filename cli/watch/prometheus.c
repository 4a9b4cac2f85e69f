/* SPDX-License-Identifier: MIT */
/* A snapshot in Prometheus's text format, in which the samples of a metric must stand together. */
#include "escape.h"
#include "snapshot.h"

#include <inttypes.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

static void print_header(const char *name, const char *help)
{
	printf("# HELP fpgaecc_%s %s\n", name, help);
	printf("# TYPE fpgaecc_%s %s\n", name, strstr(name, "_total") ? "counter" : "gauge");
}

static uint64_t member(const void *view, size_t offset)
{
	uint64_t value = 0;

	memcpy(&value, (const char *)view + offset, sizeof value);
	return value;
}

static void print_device_labels(const char *name, const struct device_view *device)
{
	printf("fpgaecc_%s{device=\"%s\"", name, for_prometheus(device->name).text);
	if (device->pid != 0) {
		printf(",pid=\"%d\",handle=\"%u\"", device->pid, device->handle);
	}
}

static void print_process_labels(const char *name, const struct process *process)
{
	printf("fpgaecc_%s{pid=\"%d\",command=\"%s\",module=\"%s\"", name, process->pid,
	       for_prometheus(process->command).text, process_module(process));
}

static void of_devices(const struct snapshot *snapshot, size_t offset, const char *name,
		       const char *help)
{
	print_header(name, help);
	for (size_t i = 0; i < snapshot->device_count; i++) {
		print_device_labels(name, &snapshot->devices[i]);
		printf("} %" PRIu64 "\n", member(&snapshot->devices[i], offset));
	}
}

static void of_processes(const struct snapshot *snapshot, size_t offset, const char *name,
			 const char *help)
{
	print_header(name, help);
	for (size_t i = 0; i < snapshot->process_count; i++) {
		print_process_labels(name, &snapshot->processes[i].process);
		printf("} %" PRIu64 "\n", member(&snapshot->processes[i], offset));
	}
}

static void by_reason(const struct snapshot *snapshot, size_t offset, const char *name,
		      const char *help)
{
	print_header(name, help);
	for (size_t i = 0; i < snapshot->process_count; i++) {
		for (unsigned reason = 0; reason < RECORD_REASONS; reason++) {
			const uint64_t count =
				member(&snapshot->processes[i], offset + reason * sizeof count);

			if (count > 0) {
				print_process_labels(name, &snapshot->processes[i].process);
				printf(",reason=\"%s\"} %" PRIu64 "\n", reason_name(reason), count);
			}
		}
	}
}

#define DEVICE(member) offsetof(struct device_view, member)
#define PROCESS(member) offsetof(struct process_view, member)

void print_prometheus(const struct snapshot *snapshot)
{
	print_header("device_load_ratio", "Fraction of the last interval with a job running.");
	for (size_t i = 0; i < snapshot->device_count; i++) {
		if (!isnan(snapshot->devices[i].load)) {
			print_device_labels("device_load_ratio", &snapshot->devices[i]);
			printf("} %.4f\n", snapshot->devices[i].load);
		}
	}
	of_devices(snapshot, DEVICE(queue), "device_queue_jobs", "Jobs waiting or running.");
	of_devices(snapshot, DEVICE(slots), "device_slots", "Number of job slots.");
	of_devices(snapshot, DEVICE(clock_hz), "device_clock_hertz",
		   "Clock rate, or 0 if unknown.");
	of_devices(snapshot, DEVICE(jobs), "device_jobs_total", "Completed jobs.");

	of_processes(snapshot, PROCESS(queue), "process_queue_jobs", "Jobs waiting or running.");
	of_processes(snapshot, PROCESS(process.library.hardware), "process_hardware_total",
		     "Jobs that a device answered.");
	of_processes(snapshot, PROCESS(process.library.cycles), "process_cycles_total",
		     "Cycles that those jobs spent in the device.");
	of_processes(snapshot, PROCESS(process.library.fallback), "process_fallback_total",
		     "Operations that were done in software instead.");
	by_reason(snapshot, PROCESS(process.module.fallbacks), "process_fallback_reasons_total",
		  "The same operations, by reason.");
	by_reason(snapshot, PROCESS(process.module.refusals), "process_refused_total",
		  "Operations that failed because the settings forbid software.");

	print_header("unreadable_processes", "Processes whose counts could not be read.");
	printf("fpgaecc_unreadable_processes %zu\n", snapshot->unreadable);
}
