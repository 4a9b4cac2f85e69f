/* SPDX-License-Identifier: MIT */
/* The fpgaecc tool: reads the command line, opens the device and runs one command. */
#include "cli.h"
#include "words.h"

#include <getopt.h>
#include <stdio.h>

static const char help[] =
	"Usage: fpgaecc [--device NAME] COMMAND\n"
	"\n"
	"Commands:\n"
	"  info               describe the device\n"
	"  selftest           check every operation against known answers\n"
	"  bench [OP...]      count the cycles that operations take\n"
	"  run -- COMMAND     run a program with offload on (see run --help)\n"
	"  enable SERVICE     turn offload on for a systemd service (see enable --help)\n"
	"  disable SERVICE    turn it off again\n"
	"  key COMMAND        manage the private keys that the kernel stores (see key --help)\n"
	"  top                show who uses the devices, live (see top --help)\n"
	"  stats              print the same once (see stats --help)\n"
	"  overlay            write a device-tree overlay (see overlay --help)\n"
	"  doctor             diagnose why the device is not working (see doctor --help)\n"
	"  report [OP...]     test and measure a board, into one file (see report --help)\n"
	"\n"
	"Options:\n"
	"  -d, --device NAME  a path, sim or sim:CONFIGURATION\n"
	"                     (default: $FPGAECC_DEVICE, else /dev/fpgaecc0)\n"
	"  -h, --help         print this text\n"
	"  -V, --version      print the version\n"
	"\n"
	"Option of selftest:\n"
	"      --full         run the long tests even on a slow multiplier\n"
	"\n"
	"Options of bench:\n"
	"      --json         print JSON instead of a table\n"
	"      --jobs N       jobs in the saturated run (default: 3 for each slot)\n"
	"      --list         print the name of every OP\n"
	"      --masked       mask the secret of each OP that has one\n"
	"  -q, --quiet        print no progress on stderr\n"
	"\n"
	"Exit status: 0 success, 1 an operation or test failed, 2 a usage error,\n"
	"3 the device could not be opened.\n";

enum action {
	ACTION_NONE,
	ACTION_HELP,
	ACTION_VERSION,
	ACTION_LIST,
	ACTION_INFO,
	ACTION_SELFTEST,
	ACTION_BENCH,
};

#define MAX_OPERATIONS 256

struct request {
	enum action action;
	const char *device;
	bool list;
	bool full;
	struct bench_options bench;
	struct workload named[MAX_OPERATIONS];
};

enum {
	OPTION_JSON = 256,
	OPTION_FULL,
	OPTION_JOBS,
	OPTION_LIST,
	OPTION_MASKED
};

static bool parse_jobs(size_t *jobs, const char *text)
{
	const uint64_t number = number_in(text);

	if (number < 1 || number > FPGAECC_MAX_JOBS) {
		report_error("--jobs takes a number from 1 to %d, not '%s'", FPGAECC_MAX_JOBS,
			     text);
		return false;
	}
	*jobs = (size_t)number;
	return true;
}

/* Leaves optind at the command. */
static bool parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "device", required_argument, NULL, 'd' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ "full", no_argument, NULL, OPTION_FULL },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "jobs", required_argument, NULL, OPTION_JOBS },
		{ "list", no_argument, NULL, OPTION_LIST },
		{ "masked", no_argument, NULL, OPTION_MASKED },
		{ "quiet", no_argument, NULL, 'q' },
		{ NULL, 0, NULL, 0 },
	};

	for (;;) {
		switch (getopt_long(argc, argv, "d:hVq", options, NULL)) {
		case -1:
			return true;
		case 'h':
			request->action = ACTION_HELP;
			return true;
		case 'V':
			request->action = ACTION_VERSION;
			return true;
		case 'd':
			request->device = optarg;
			break;
		case 'q':
			request->bench.quiet = true;
			break;
		case OPTION_JSON:
			request->bench.json = true;
			break;
		case OPTION_MASKED:
			request->bench.masked = true;
			break;
		case OPTION_FULL:
			request->full = true;
			break;
		case OPTION_LIST:
			request->list = true;
			break;
		case OPTION_JOBS:
			if (!parse_jobs(&request->bench.jobs, optarg)) {
				return false;
			}
			break;
		default: /* getopt_long() has said what is wrong. */
			return false;
		}
	}
}

/* Points each of the names at its usual spelling. */
static bool parse_bench(struct request *request, char **names, size_t count)
{
	if (count > MAX_OPERATIONS) {
		report_error("bench takes up to %d operations, not %zu", MAX_OPERATIONS, count);
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		if (!workload_by_spelling(&request->named[i], names[i])) {
			report_error("unknown operation '%s'; 'fpgaecc bench --list' lists them",
				     names[i]);
			return false;
		}
		names[i] = request->named[i].name;
	}
	request->action = request->list ? ACTION_LIST : ACTION_BENCH;
	request->bench.names = names;
	request->bench.name_count = count;
	return true;
}

static bool parse_command(struct request *request, char **words, size_t count)
{
	if (count == 0) {
		report_error("missing command");
		return false;
	}
	const struct text command = text_of(words[0]);

	if (request->full && !text_is(command, "selftest")) {
		report_error("--full belongs to selftest, not to %s", words[0]);
		return false;
	}
	if (text_is(command, "bench")) {
		return parse_bench(request, words + 1, count - 1);
	}
	if (text_is(command, "info")) {
		request->action = ACTION_INFO;
	} else if (text_is(command, "selftest")) {
		request->action = ACTION_SELFTEST;
	} else {
		report_error("unknown command '%s'", words[0]);
		return false;
	}
	if (count > 1) {
		report_error("%s takes no arguments, but got '%s'", words[0], words[1]);
		return false;
	}
	if (request->list || request->bench.json || request->bench.masked || request->bench.quiet ||
	    request->bench.jobs != 0) {
		report_error(
			"--json, --jobs, --list, --masked and --quiet belong to bench, not to %s",
			words[0]);
		return false;
	}
	return true;
}

static bool parse(struct request *request, int argc, char **argv)
{
	return parse_options(request, argc, argv) &&
	       (request->action != ACTION_NONE ||
		parse_command(request, argv + optind, (size_t)(argc - optind)));
}

static enum exit_code run_on_device(const struct request *request)
{
	const char *name = request->device != NULL ? request->device : fpgaecc_default_device();
	fpgaecc_device *device = NULL;
	fpgaecc_status status = fpgaecc_open(&device, name, 0);
	enum exit_code code = EXIT_CODE_FAILED;

	if (status != FPGAECC_OK) {
		const struct text shown = text_of(name);

		report_error("cannot open '%.*s': %s (%s)", (int)shown.len, shown.start,
			     fpgaecc_strerror(status), fpgaecc_status_name(status));
		if (*fpgaecc_open_detail() != '\0') {
			report_error("%s", fpgaecc_open_detail());
		}
		if (status == FPGAECC_ERR_NO_DEVICE && !text_names_simulator(shown)) {
			report_error("to use the simulator instead, pass --device sim");
		}
		return EXIT_CODE_NO_DEVICE;
	}
	if (request->action == ACTION_INFO) {
		code = command_info(device);
	} else if (request->action == ACTION_SELFTEST) {
		code = command_selftest(device, request->full);
	} else {
		code = command_bench(device, &request->bench);
	}
	fpgaecc_close(device);
	return code;
}

static enum exit_code run(const struct request *request)
{
	struct workload workload;

	switch (request->action) {
	case ACTION_HELP:
		printf("%s", help);
		return EXIT_CODE_OK;
	case ACTION_VERSION:
		printf("fpgaecc %s (libfpgaecc %s)\n", FPGAECC_VERSION, fpgaecc_version());
		return EXIT_CODE_OK;
	case ACTION_LIST:
		for (size_t i = 0; workload_by_index(&workload, i); i++) {
			printf("%s\n", workload.name);
		}
		return EXIT_CODE_OK;
	default:
		return run_on_device(request);
	}
}

#ifdef HAVE_LIBFDT
#define WITH_LIBFDT(function) function, NULL
#else
#define WITH_LIBFDT(function) NULL, "libfdt"
#endif
#ifdef HAVE_OPENSSL
#define WITH_OPENSSL(function) function, NULL
#else
#define WITH_OPENSSL(function) NULL, "OpenSSL"
#endif

/* The commands that have options and a usage of their own. */
static const struct command {
	const char *name;
	enum exit_code (*run)(int argc, char **argv);
	const char *missing_library;
} commands[] = {
	{ "run", WITH_OPENSSL(command_run) },
	{ "enable", WITH_OPENSSL(command_enable) },
	{ "disable", WITH_OPENSSL(command_disable) },
	{ "key", WITH_OPENSSL(command_key) },
	{ "top", command_top, NULL },
	{ "stats", command_stats, NULL },
	{ "overlay", WITH_LIBFDT(command_overlay) },
	{ "doctor", WITH_LIBFDT(command_doctor) },
	{ "report", WITH_OPENSSL(command_report) },
};

/* The index of the first word that is neither an option nor the argument of --device. */
static int command_index(int argc, char **argv)
{
	int i = 1;

	for (; i < argc && text_of(argv[i]).start[0] == '-'; i++) {
		if (text_is(text_of(argv[i]), "-d") || text_is(text_of(argv[i]), "--device")) {
			i++;
		}
	}
	return i;
}

static enum exit_code run_command(const struct command *command, int argc, char **argv)
{
	if (command->run == NULL) {
		report_error("%s needs %s, and this tool was built without it", command->name,
			     command->missing_library);
		return EXIT_CODE_FAILED;
	}
	const enum exit_code code = command->run(argc, argv);

	if (code == EXIT_CODE_USAGE) {
		report_error("try 'fpgaecc %s --help'", command->name);
	}
	return code;
}

static enum exit_code dispatch(int argc, char **argv)
{
	const int index = command_index(argc, argv);
	const struct text word = text_of(index < argc ? argv[index] : NULL);
	struct request request = { .action = ACTION_NONE };

	if (text_is(word, "run")) {
		tidy_words(index + 1, argv); /* Another program's arguments stay as they are. */
	} else {
		argc = tidy_words(argc, argv);
	}
	for (size_t i = 0; index < argc && i < COUNT_OF(commands); i++) {
		if (text_is(text_of(argv[index]), commands[i].name)) {
			return run_command(&commands[i], argc, argv);
		}
	}
	if (!parse(&request, argc, argv)) {
		report_error("try 'fpgaecc --help'");
		return EXIT_CODE_USAGE;
	}
	return run(&request);
}

int main(int argc, char **argv)
{
	static char program[] = "fpgaecc";

	if (argc < 1) {
		return EXIT_CODE_USAGE;
	}
	argv[0] = program; /* getopt_long() starts its messages with this. */
	const enum exit_code code = dispatch(argc, argv);

	if (fflush(stdout) != 0 || ferror(stdout)) {
		report_error("cannot write to standard output");
		return EXIT_CODE_FAILED;
	}
	return (int)code;
}
