/* SPDX-License-Identifier: MIT */
/* fpgaecc stats and fpgaecc top. */
#include "../cli.h"
#include "../words.h"
#include "snapshot.h"

#include <getopt.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define MIN_INTERVAL 0.01
#define MAX_INTERVAL 3600.0

#define CURSOR_HOME "\033[H"
#define ERASE_LINE_END "\033[K"
#define ERASE_SCREEN_END "\033[J"

static const char stats_help[] =
	"Usage: fpgaecc stats [OPTION...]\n"
	"Print each device's load and queue, and each process's use of the devices.\n"
	"\n"
	"      --interval SECONDS  the time over which rates are measured (default: 0.25)\n"
	"      --json              print JSON\n"
	"      --prometheus        print Prometheus's text format\n"
	"\n"
	"Only root sees the processes of other users.\n";

static const char top_help[] =
	"Usage: fpgaecc top [OPTION...]\n"
	"Show each device's load and queue, and each process's use of the devices, live.\n"
	"\n"
	"      --count N           stop after N updates (default: at Ctrl-C)\n"
	"      --interval SECONDS  the time between updates (default: 1)\n"
	"\n"
	"Only root sees the processes of other users.\n";

struct request {
	double interval;
	uint64_t count; /* 0 for no end */
	bool json, prometheus, help;
};

static bool parse_value(struct request *request, int option, const char *text)
{
	char *end = NULL;

	if (option == 'c') {
		request->count = number_in(text);
		if (request->count != 0 && request->count != UINT64_MAX) {
			return true;
		}
		report_error("--count takes a number from 1, not '%s'", text);
		return false;
	}
	request->interval = strtod(text, &end);
	if (*end == '\0' && request->interval >= MIN_INTERVAL &&
	    request->interval <= MAX_INTERVAL) {
		return true;
	}
	report_error("--interval takes %g to %g seconds, not '%s'", MIN_INTERVAL, MAX_INTERVAL,
		     text);
	return false;
}

static bool parse(struct request *request, const struct option *options, int argc, char **argv)
{
	for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
		request->json |= option == 'j';
		request->prometheus |= option == 'p';
		request->help |= option == 'h';
		if (option == '?' ||
		    ((option == 'c' || option == 'i') && !parse_value(request, option, optarg))) {
			return false;
		}
	}
	if (optind + 1 < argc) {
		report_error("%s takes only options, but got '%s'", argv[optind], argv[optind + 1]);
		return false;
	}
	if (request->json && request->prometheus) {
		report_error("--json cannot be combined with --prometheus");
		return false;
	}
	return true;
}

/* Draws over the last table, as much as fits the terminal. */
static void draw(const struct snapshot *snapshot)
{
	struct winsize window = { 0 };
	char *table = NULL;
	size_t size = 0;
	FILE *out = open_memstream(&table, &size);

	if (out == NULL) {
		return;
	}
	print_table(out, snapshot);
	fclose(out);
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_row == 0) {
		window = (struct winsize){ .ws_row = 24, .ws_col = 80 }; /* as on a serial line */
	}
	printf(CURSOR_HOME);
	char *rest = table;
	for (unsigned row = 1; row < window.ws_row && rest != NULL && *rest != '\0'; row++) {
		printf("%.*s" ERASE_LINE_END "\n", window.ws_col - 1, strsep(&rest, "\n"));
	}
	printf(ERASE_SCREEN_END);
	free(table);
}

static enum exit_code watch(const struct request *request, bool live)
{
	struct snapshot snapshot = { 0 };
	bool ok = snapshot_take(&snapshot);

	for (uint64_t done = 0; ok && (request->count == 0 || done < request->count); done++) {
		if (!snapshot_advance(&snapshot, request->interval)) {
			ok = false;
		} else if (request->json) {
			print_json(&snapshot);
		} else if (request->prometheus) {
			print_prometheus(&snapshot);
		} else if (live) {
			draw(&snapshot);
		} else {
			printf("%s", done > 0 ? "\n" : "");
			print_table(stdout, &snapshot);
		}
		ok = ok && fflush(stdout) == 0;
	}
	snapshot_free(&snapshot);
	return ok ? EXIT_CODE_OK : EXIT_CODE_FAILED;
}

enum exit_code command_stats(int argc, char **argv)
{
	static const struct option options[] = {
		{ "interval", required_argument, NULL, 'i' },
		{ "json", no_argument, NULL, 'j' },
		{ "prometheus", no_argument, NULL, 'p' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};
	struct request request = { .interval = 0.25, .count = 1 };

	if (!parse(&request, options, argc, argv)) {
		return EXIT_CODE_USAGE;
	}
	if (request.help) {
		printf("%s", stats_help);
		return EXIT_CODE_OK;
	}
	return watch(&request, false);
}

enum exit_code command_top(int argc, char **argv)
{
	static const struct option options[] = {
		{ "count", required_argument, NULL, 'c' },
		{ "interval", required_argument, NULL, 'i' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};
	struct request request = { .interval = 1 };

	if (!parse(&request, options, argc, argv)) {
		return EXIT_CODE_USAGE;
	}
	if (request.help) {
		printf("%s", top_help);
		return EXIT_CODE_OK;
	}
	return watch(&request, isatty(STDOUT_FILENO));
}
