/* SPDX-License-Identifier: MIT */
#include "snapshot.h"

#include "../cli.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define DEVICE_CLASS "/sys/class/misc/"

/* How often in an interval the queue of a simulator or a bus is looked at, to find its load. */
#define LOAD_SAMPLES 20

/* Makes room for one more element, of zeros, at the end of an array. */
static void *lengthen(void *array, size_t count, size_t size)
{
	char *longer = reallocarray(array, count + 1, size);

	if (longer == NULL) {
		report_error("out of memory");
		exit(EXIT_CODE_FAILED);
	}
	memset(longer + count * size, 0, size);
	return longer;
}

static struct device_view *add_device(struct snapshot *snapshot)
{
	snapshot->devices =
		lengthen(snapshot->devices, snapshot->device_count, sizeof *snapshot->devices);
	return &snapshot->devices[snapshot->device_count++];
}

/* Gives 0 if it cannot be read, as when the device does not answer. */
static uint64_t attribute(const char *folder, const char *name)
{
	char path[128], text[32] = "";

	snprintf(path, sizeof path, "%s/%s", folder, name);
	FILE *file = fopen(path, "re");
	if (file != NULL) {
		text[fread(text, 1, sizeof text - 1, file)] = '\0';
		fclose(file);
	}
	return strtoull(text, NULL, 10);
}

static void add_drivers_devices(struct snapshot *snapshot)
{
	glob_t found;

	if (glob(DEVICE_CLASS "fpgaecc[0-9]*", 0, NULL, &found) != 0) {
		return;
	}
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *folder = found.gl_pathv[i];
		struct device_view *device = add_device(snapshot);

		snprintf(device->name, sizeof device->name, "/dev/%s",
			 folder + strlen(DEVICE_CLASS));
		device->slots = attribute(folder, "slots");
		device->clock_hz = attribute(folder, "clock_hz");
		device->queue = attribute(folder, "counters/pending_jobs");
		device->jobs = attribute(folder, "counters/user_jobs") +
			       attribute(folder, "counters/kernel_jobs");
		device->cycles = attribute(folder, "counters/cycles");
		device->busy_cycles = attribute(folder, "counters/busy_cycles");
	}
	globfree(&found);
}

/* A count goes down when its process or its device is replaced, and then starts from zero. */
static uint64_t growth(uint64_t before, uint64_t after)
{
	return after >= before ? after - before : after;
}

static uint64_t queue_of(struct job_counts counts)
{
	const uint64_t ended = counts.succeeded + counts.failed;

	return counts.submitted > ended ? counts.submitted - ended : 0;
}

static void add_process(struct snapshot *snapshot, const struct process *process)
{
	bool has_device = false;
	uint64_t queue = 0;

	for (unsigned handle = 0; handle < RECORD_DEVICES; handle++) {
		const struct device_record *record = &process->library.devices[handle];

		if (record->counts == 0) {
			continue;
		}
		const struct job_counts counts = process_jobs(process->pid, record->counts);
		has_device = true;
		queue += queue_of(counts);
		if (record->unshared) {
			struct device_view *device = add_device(snapshot);

			*device = (struct device_view){ .pid = process->pid,
							.handle = handle,
							.address = record->counts,
							.slots = record->slots,
							.queue = queue_of(counts),
							.jobs = counts.succeeded + counts.failed };
			snprintf(device->name, sizeof device->name, "%s", record->name);
		}
	}
	if (has_device || process->has_module || process_is_user(process)) {
		snapshot->processes = lengthen(snapshot->processes, snapshot->process_count,
					       sizeof *snapshot->processes);
		snapshot->processes[snapshot->process_count++] =
			(struct process_view){ .process = *process, .queue = queue };
	}
}

bool snapshot_take(struct snapshot *snapshot)
{
	struct process process;
	struct timespec now = { 0 };
	DIR *proc = access("/proc/self", F_OK) == 0 ? opendir("/proc") : NULL;

	if (proc == NULL) {
		report_error("cannot read /proc: %s", strerror(errno));
		return false;
	}
	clock_gettime(CLOCK_MONOTONIC, &now);
	*snapshot = (struct snapshot){ .time = (double)now.tv_sec + (double)now.tv_nsec / 1e9 };
	add_drivers_devices(snapshot);
	while (process_next(&process, proc)) {
		if (process.error == 0) {
			add_process(snapshot, &process);
		} else {
			snapshot->unreadable++;
			snprintf(snapshot->why_unreadable, sizeof snapshot->why_unreadable,
				 "process %d: %s", process.pid, process_error(&process));
		}
	}
	closedir(proc);
	return true;
}

static void wait_and_sample(struct snapshot *snapshot, double seconds)
{
	const long long step = (long long)(seconds * 1e9 / LOAD_SAMPLES);
	const struct timespec pause = { (time_t)(step / 1000000000), (long)(step % 1000000000) };

	for (unsigned sample = 0; sample < LOAD_SAMPLES; sample++) {
		nanosleep(&pause, NULL);
		for (size_t i = 0; i < snapshot->device_count; i++) {
			struct device_view *device = &snapshot->devices[i];

			device->busy_samples +=
				device->pid != 0 &&
				queue_of(process_jobs(device->pid, device->address)) > 0;
		}
	}
}

static void compare_device(struct device_view *device, const struct snapshot *before,
			   double seconds)
{
	device->load = NAN;
	device->jobs_per_second = (double)device->jobs / seconds;
	for (size_t i = 0; i < before->device_count; i++) {
		const struct device_view *old = &before->devices[i];

		if (old->pid != device->pid || old->handle != device->handle ||
		    strcmp(old->name, device->name) != 0) {
			continue;
		}
		device->jobs_per_second = (double)growth(old->jobs, device->jobs) / seconds;
		if (device->pid != 0) {
			device->load = (double)old->busy_samples / LOAD_SAMPLES;
		} else if (device->cycles > old->cycles) {
			/* The two counters are not read at the same moment. */
			const double load = (double)growth(old->busy_cycles, device->busy_cycles) /
					    (double)(device->cycles - old->cycles);

			device->load = load < 1 ? load : 1;
		}
	}
}

/* The rate of the clock that all of a process's devices have, or NAN. */
static double clock_of(const struct process *process, const struct snapshot *snapshot)
{
	uint64_t common = 0;

	for (unsigned handle = 0; handle < RECORD_DEVICES; handle++) {
		const struct device_record *record = &process->library.devices[handle];
		uint64_t hz = 0;

		if (record->counts == 0) {
			continue;
		}
		for (size_t i = 0; i < snapshot->device_count && hz == 0; i++) {
			if (strcmp(snapshot->devices[i].name, record->name) == 0) {
				hz = snapshot->devices[i].clock_hz;
			}
		}
		if (hz == 0 || (common != 0 && hz != common)) {
			return NAN;
		}
		common = hz;
	}
	return common != 0 ? (double)common : NAN;
}

static void compare_process(struct process_view *view, const struct snapshot *before,
			    double seconds)
{
	static const struct library_record none;
	const struct library_record *now = &view->process.library, *old = &none;

	for (size_t i = 0; i < before->process_count; i++) {
		if (before->processes[i].process.pid == view->process.pid) {
			old = &before->processes[i].process.library;
		}
	}
	const double jobs = (double)growth(old->hardware, now->hardware);

	view->hardware_per_second = jobs / seconds;
	view->fallback_per_second = (double)growth(old->fallback, now->fallback) / seconds;
	view->latency_cycles = jobs > 0		   ? (double)growth(old->cycles, now->cycles) / jobs
			       : now->hardware > 0 ? (double)now->cycles / (double)now->hardware
						   : NAN;
}

static int busiest_first(const void *left, const void *right)
{
	const struct process_view *a = left, *b = right;
	const double more = a->hardware_per_second + a->fallback_per_second -
			    (b->hardware_per_second + b->fallback_per_second);

	return more > 0 ? -1 : more < 0 ? 1 : a->process.pid - b->process.pid;
}

bool snapshot_advance(struct snapshot *snapshot, double seconds)
{
	struct snapshot after;

	wait_and_sample(snapshot, seconds);
	if (!snapshot_take(&after)) {
		return false;
	}
	for (size_t i = 0; i < after.device_count; i++) {
		compare_device(&after.devices[i], snapshot, after.time - snapshot->time);
	}
	for (size_t i = 0; i < after.process_count; i++) {
		struct process_view *view = &after.processes[i];

		compare_process(view, snapshot, after.time - snapshot->time);
		view->latency_seconds = view->latency_cycles / clock_of(&view->process, &after);
	}
	if (after.process_count > 0) {
		qsort(after.processes, after.process_count, sizeof *after.processes, busiest_first);
	}
	snapshot_free(snapshot);
	*snapshot = after;
	return true;
}

void snapshot_free(struct snapshot *snapshot)
{
	free(snapshot->devices);
	free(snapshot->processes);
}
