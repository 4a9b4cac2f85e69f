/* SPDX-License-Identifier: MIT */
/* fpgaecc run: becomes another program, with the environment that makes it offload. */
#include "cli.h"
#include "openssl_conf.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
	"Usage: fpgaecc run [OPTION...] [--] COMMAND [ARGUMENT...]\n"
	"Run a program with OpenSSL's public-key operations offloaded.\n"
	"\n"
	"  -d, --device NAME  a comma-separated list of devices\n"
	"                     (default: $FPGAECC_DEVICE, else every /dev/fpgaeccN)\n"
	"      --engine       use the engine instead of the provider\n"
	"\n"
	"Exit status: the command's; else 125 run itself failed, 126 it cannot be run,\n"
	"127 it was not found.\n";

static bool set(const char *variable, const char *value)
{
	if (setenv(variable, value, 1) != 0) {
		report_error("cannot set %s: %s", variable, strerror(errno));
		return false;
	}
	return true;
}

static bool set_conf(bool engine)
{
	struct conf_choice choice;

	return choose_conf(&choice, getenv("OPENSSL_CONF"), engine) &&
	       (choice.ours[0] == '\0' || set("OPENSSL_CONF", choice.ours));
}

enum exit_code command_run(int argc, char **argv)
{
	static const struct option options[] = {
		{ "device", required_argument, NULL, 'd' },
		{ "engine", no_argument, NULL, 'e' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};
	const char *device = NULL;
	bool engine = false, past_run = false;

	/* The '+' stops at the word "run" and then at the program, whose options are its own. */
	for (;;) {
		const int option = getopt_long(argc, argv, "+d:h", options, NULL);

		if (option == 'd') {
			device = optarg;
		} else if (option == 'e') {
			engine = true;
		} else if (option == 'h') {
			printf("%s", help);
			return EXIT_CODE_OK;
		} else if (option != -1) {
			report_error("try 'fpgaecc run --help'");
			return EXIT_CODE_NOT_TRIED;
		} else if (past_run || optind >= argc) {
			break;
		} else {
			past_run = true;
			optind++;
		}
	}
	if (optind >= argc) {
		report_error("run needs a command, as in 'fpgaecc run -- openssl speed ecdhp256'");
		return EXIT_CODE_NOT_TRIED;
	}
	if (!set_conf(engine) || (device != NULL && !set("FPGAECC_DEVICE", device))) {
		return EXIT_CODE_NOT_TRIED;
	}
	execvp(argv[optind], argv + optind);
	const int error = errno;
	report_error("cannot run '%s': %s", argv[optind], strerror(error));
	return error == ENOENT ? EXIT_CODE_NOT_FOUND : EXIT_CODE_CANNOT_RUN;
}
