/* SPDX-License-Identifier: MIT */
/* fpgaecc report: tests and measures a board, and writes one file that can be published. */
#include "../cli.h"
#include "../words.h"
#include "child.h"
#include "projection.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum {
	MAX_OPERATIONS = 64,
	MAX_SECONDS = 600,
	DEFAULT_SECONDS = 3,
};

static const char help[] =
	"Usage: fpgaecc report [OPTION...] [OP...]\n"
	"Test and measure a board, and write the results beside their projections.\n"
	"The file holds no secret. Each OP is one of bench's; the default is bench's too.\n"
	"\n"
	"  -d, --device NAME  a path, sim or sim:CONFIGURATION\n"
	"                     (default: $FPGAECC_DEVICE, else /dev/fpgaecc0)\n"
	"  -o, --output FILE  the file to write (default: fpgaecc-report.txt)\n"
	"      --seconds N    the length of each run of openssl speed (default: 3)\n";

struct report {
	const char *path;
	uint64_t seconds;
	struct workload named[MAX_OPERATIONS];
	size_t named_count;

	FILE *file;
	unsigned failures;
	char tool[PATH_MAX];
	const char *family;
	long cores;
	fpgaecc_device *device;
	fpgaecc_device_info info;
	double hz; /* 0 for a simulator */
	struct child bench, other;
};

/* What openssl speed gave for one algorithm. Each pair is for signing and for verifying. */
struct speed {
	char algorithm[32];
	double software[2], offloaded[2];
	uint32_t jobs;
};

/* A board that hangs in the next step then leaves all that came before. */
static void start_step(struct report *report, const char *title)
{
	fprintf(stderr, "report: %s\n", title);
	fflush(report->file);
	fsync(fileno(report->file));
}

static void start_section(struct report *report, const char *title)
{
	fprintf(report->file, "\n== %s\n", title);
	start_step(report, title);
}

static void note_failure(struct report *report, const char *what)
{
	fprintf(report->file, "FAILED: %s\n", what);
	report_error("%s failed", what);
	report->failures++;
}

static void run_section(struct report *report, struct child *child, const char *title,
			const char *const *words)
{
	start_section(report, title);
	child_run(child, words);
	fputs(child->text, report->file);
	if (!child->succeeded) {
		note_failure(report, title);
	}
}

/* Copies what follows `key` on the first line of a file that starts with it, if there is one. */
static void copy_line(FILE *to, const char *label, const char *path, const char *key)
{
	FILE *from = fopen(path, "re");
	char line[256];

	while (from != NULL && fgets(line, sizeof line, from) != NULL) {
		if (strncmp(line, key, strlen(key)) == 0) {
			const char *value = line + strlen(key) + (line[strlen(key)] == '"');

			fprintf(to, "%-17s%.*s\n", label, (int)strcspn(value, "\"\n"), value);
			break;
		}
	}
	if (from != NULL) {
		fclose(from);
	}
}

/* Nothing here tells one board from another of its kind: no host name, address or serial number. */
static void describe_system(struct report *report)
{
	struct utsname system;

	uname(&system);
	const bool is_armv8 = strcmp(system.machine, "aarch64") == 0 ||
			      strncmp(system.machine, "armv8", strlen("armv8")) == 0;

	report->family = is_armv8 ? "zynqmp" : "zynq";
	report->cores = sysconf(_SC_NPROCESSORS_ONLN);
	fprintf(report->file, "fpgaecc %s (libfpgaecc %s)\n", FPGAECC_VERSION, fpgaecc_version());
	copy_line(report->file, "board:", "/proc/device-tree/model", "");
	copy_line(report->file, "system:", "/etc/os-release", "PRETTY_NAME=");
	fprintf(report->file, "kernel:          %s, %s\ncores:           %ld\n", system.release,
		system.machine, report->cores);
	copy_line(report->file,
		  "core kHz:", "/sys/devices/system/cpu/cpu0/cpufreq/scaling_max_freq", "");
	run_section(report, &report->other, "openssl version", WORDS("openssl", "version"));
}

/* They are all 0 if the device does not answer, which the other steps then show. */
static fpgaecc_counters counters(const struct report *report)
{
	fpgaecc_counters now = { .size = sizeof now };

	return fpgaecc_get_counters(report->device, &now) == FPGAECC_OK ? now
									: (fpgaecc_counters){ 0 };
}

static double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void measure_clock(struct report *report)
{
	const double projected = projection_of(report->info.configuration, report->family, "").mhz;

	start_section(report, "clock");
	if (report->info.simulated) {
		fputs("None: the device is simulated, so no rate below is a board's.\n",
		      report->file);
		return;
	}
	const uint64_t first = counters(report).device_cycles;
	const double start = seconds_now();

	sleep(1);
	const uint64_t last = counters(report).device_cycles;

	if (first == 0 || last <= first) {
		note_failure(report, "counting the clock's cycles");
		return;
	}
	report->hz = (double)(last - first) / (seconds_now() - start);
	fprintf(report->file, "measured:        %.2f MHz\n", report->hz / 1e6);
	if (projected > 0) {
		fprintf(report->file, "projected:       %.2f MHz on %s\n", projected,
			report->family);
	}
}

/*
 * Reads the sum over all processes: "+F4:INDEX:BITS:SIGN:VERIFY", "+F5:INDEX:BITS:RATE:TIME" or
 * "+F6:INDEX:BITS:NAME:SIGN:VERIFY".
 */
static bool read_rates(double rates[2], const struct child *child)
{
	const char *line = strstr(child->text, "\n+F");
	const int skipped = line != NULL && line[3] == '6' ? 4 : 3;
	char *end = NULL;

	for (int field = 0; field < skipped && line != NULL; field++) {
		line = strchr(line + 1, ':');
	}
	if (!child->succeeded || line == NULL) {
		return false;
	}
	rates[0] = strtod(line + 1, &end);
	rates[1] = *end == ':' ? strtod(end + 1, NULL) : 0;
	return rates[0] > 0;
}

static void measure_speed(struct report *report, struct speed *speed)
{
	char seconds[24], cores[24], slots[24], title[64];

	snprintf(seconds, sizeof seconds, "%u", (unsigned)report->seconds);
	snprintf(cores, sizeof cores, "%ld", report->cores);
	snprintf(slots, sizeof slots, "%u", (unsigned)report->info.slots);
	snprintf(title, sizeof title, "openssl speed %s", speed->algorithm);
	start_step(report, title);
#define SPEED "openssl", "speed", "-mr", "-elapsed", "-seconds", seconds, "-multi"
	child_run(&report->other,
		  WORDS("env", "OPENSSL_CONF=/dev/null", SPEED, cores, speed->algorithm));
	if (!read_rates(speed->software, &report->other)) {
		return; /* It does not know every curve that bench does. */
	}
	const uint64_t before = counters(report).device_jobs;

	child_run(&report->other, WORDS("env", "FPGAECC_STRICT=1", report->tool, "run", "--", SPEED,
					slots, speed->algorithm));
#undef SPEED
	speed->jobs = (uint32_t)(counters(report).device_jobs - before);
	/* It gives no rate for a process that finished only one operation. */
	const bool ran = report->other.succeeded && speed->jobs > 0 &&
			 strstr(report->other.text, ":error:") == NULL;

	if (!read_rates(speed->offloaded, &report->other) && !ran) {
		fputs(report->other.text, report->file);
		note_failure(report, title);
	}
}

static void print_figure(FILE *file, double figure, int decimals)
{
	if (figure > 0) {
		fprintf(file, " %10.*f", decimals, figure);
	} else {
		fprintf(file, " %10s", "-");
	}
}

/* `speed` has the last operation's runs, since one run both signs and verifies. */
static void compare(struct report *report, struct speed *speed, const char *operation,
		    double saturated_cycles)
{
	const struct projection projected =
		projection_of(report->info.configuration, report->family, operation);
	const int which = strstr(operation, "-verify") != NULL;
	struct speed wanted = { 0 };

	snprintf(wanted.algorithm, sizeof wanted.algorithm, "%.*s", (int)strcspn(operation, "-"),
		 operation);
	if (!which && strchr(operation, '-') != NULL && strstr(operation, "-sign") == NULL) {
		*speed = (struct speed){ 0 }; /* openssl speed has no such column */
	} else if (strcmp(wanted.algorithm, speed->algorithm) != 0) {
		*speed = wanted;
		measure_speed(report, speed);
	}
	const double software = speed->software[which], offloaded = speed->offloaded[which];

	fprintf(report->file, "%-22s", operation);
	print_figure(report->file, report->hz / saturated_cycles, 1);
	print_figure(report->file, projected.saturated, 1);
	print_figure(report->file, software, 1);
	print_figure(report->file, projected.one_core * (double)report->cores, 1);
	print_figure(report->file, offloaded, 1);
	print_figure(report->file, software > 0 ? offloaded / software : 0, 2);
	print_figure(report->file, speed->jobs, 0);
	fputc('\n', report->file);
}

static void measure_rates(struct report *report)
{
	static const char name_key[] = "\"op\": \"", cycles_key[] = "\"saturated_cycles\": ";
	const char *words[4 + MAX_OPERATIONS + 1] = { report->tool, "bench", "--json", "--quiet" };
	struct speed speed = { 0 };

	for (size_t i = 0; i < report->named_count; i++) {
		words[4 + i] = report->named[i].name;
	}
	run_section(report, &report->bench, "bench", words);
	start_section(report, "operations a second");
	fprintf(report->file, "%-22s %10s %10s %10s %10s %10s %10s %10s\n", "operation", "device",
		"projected", "software", "projected", "offloaded", "gain", "jobs");
	for (const char *row = report->bench.text; (row = strstr(row, name_key)) != NULL;) {
		const char *cycles = strstr(row, cycles_key);
		char name[sizeof speed.algorithm];

		row += strlen(name_key);
		snprintf(name, sizeof name, "%.*s", (int)strcspn(row, "\""), row);
		if (cycles != NULL) {
			compare(report, &speed, name, strtod(cycles + strlen(cycles_key), NULL));
		}
	}
	fputs("\ndevice:    the measured clock over bench's saturated cycles\n"
	      "software:  openssl speed, with a process for each core\n"
	      "offloaded: openssl speed through the provider, with a process for each slot\n"
	      "gain:      offloaded over software\n"
	      "jobs:      what the device counted in that run, signing and verifying together\n"
	      "Each projected figure is for the column on its left.\n",
	      report->file);
}

static enum exit_code write_report(struct report *report, const char *device)
{
	const char *tool = report->tool;

	describe_system(report);
	run_section(report, &report->other, "doctor",
		    WORDS(tool, "run", "--", tool, "doctor", "--device", device));
	run_section(report, &report->other, "info", WORDS(tool, "info"));
	report->info.size = sizeof report->info;
	if (fpgaecc_open(&report->device, device, 0) != FPGAECC_OK ||
	    fpgaecc_get_device_info(report->device, &report->info) != FPGAECC_OK) {
		note_failure(report, "opening the device");
		return EXIT_CODE_NO_DEVICE;
	}
	measure_clock(report);
	run_section(report, &report->other, "selftest", WORDS(tool, "selftest"));
	measure_rates(report);
	return report->failures == 0 ? EXIT_CODE_OK : EXIT_CODE_FAILED;
}

static enum exit_code run(struct report *report, const char *device)
{
	/* The steps get the device, and the module's own file whatever this shell has set. */
	if (realpath("/proc/self/exe", report->tool) == NULL || unsetenv("OPENSSL_CONF") != 0 ||
	    setenv("FPGAECC_DEVICE", device, 1) != 0) {
		report_error("cannot prepare the steps: %s", strerror(errno));
		return EXIT_CODE_FAILED;
	}
	report->file = fopen(report->path, "we");
	if (report->file == NULL) {
		report_error("cannot write %s: %s", report->path, strerror(errno));
		return EXIT_CODE_FAILED;
	}
	const enum exit_code code = write_report(report, getenv("FPGAECC_DEVICE"));

	fpgaecc_close(report->device);
	fprintf(report->file, "\nSteps that failed: %u\n", report->failures);
	const bool spoilt = ferror(report->file) != 0;

	if (fclose(report->file) != 0 || spoilt) {
		report_error("cannot write all of %s", report->path);
		return EXIT_CODE_FAILED;
	}
	printf("Wrote %s. Steps that failed: %u\n", report->path, report->failures);
	return code;
}

static bool name_operations(struct report *report, char **words, size_t count)
{
	if (count > MAX_OPERATIONS) {
		report_error("report takes up to %d operations, not %zu", MAX_OPERATIONS, count);
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		if (!workload_by_spelling(&report->named[i], words[i])) {
			report_error("unknown operation '%s'; 'fpgaecc bench --list' lists them",
				     words[i]);
			return false;
		}
	}
	report->named_count = count;
	return true;
}

enum exit_code command_report(int argc, char **argv)
{
	static const struct option options[] = {
		{ "device", required_argument, NULL, 'd' },
		{ "output", required_argument, NULL, 'o' },
		{ "seconds", required_argument, NULL, 's' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};
	static struct report report;
	const char *device = fpgaecc_default_device();

	report.path = "fpgaecc-report.txt";
	report.seconds = DEFAULT_SECONDS;
	for (int option; (option = getopt_long(argc, argv, "d:o:h", options, NULL)) != -1;) {
		switch (option) {
		case 'd':
			device = optarg;
			break;
		case 'o':
			report.path = optarg;
			break;
		case 's':
			report.seconds = number_in(optarg);
			if (report.seconds < 1 || report.seconds > MAX_SECONDS) {
				report_error("--seconds takes a number from 1 to %d, not '%s'",
					     MAX_SECONDS, optarg);
				return EXIT_CODE_USAGE;
			}
			break;
		case 'h':
			printf("%s", help);
			return EXIT_CODE_OK;
		default: /* getopt_long() has said what is wrong. */
			return EXIT_CODE_USAGE;
		}
	}
	if (!name_operations(&report, argv + optind + 1, (size_t)(argc - optind - 1))) {
		return EXIT_CODE_USAGE;
	}
	return run(&report, device);
}
