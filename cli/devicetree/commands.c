/* SPDX-License-Identifier: MIT */
#include "commands.h"

#include "../words.h"

#include <stdio.h>
#include <string.h>

/* The first word that is neither an option nor the argument of --device. */
static const char *command_word(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (argv[i][0] != '-') {
			return argv[i];
		}
		if (strcmp(argv[i], "-d") == 0 || strcmp(argv[i], "--device") == 0) {
			i++;
		}
	}
	return "";
}

bool run_devicetree_command(int argc, char **argv, enum exit_code *code)
{
	const char *word = command_word(argc, argv);
	bool overlay = text_is(text_of(word), "overlay");

	if (!overlay && !text_is(text_of(word), "doctor")) {
		return false;
	}
#ifdef HAVE_LIBFDT
	*code = overlay ? command_overlay(argc, argv) : command_doctor(argc, argv);
#else
	report_error("%s needs libfdt, and this tool was built without it", word);
	*code = EXIT_CODE_FAILED;
#endif
	if (*code == EXIT_CODE_USAGE) {
		report_error("try 'fpgaecc %s --help'", word);
	}
	if (fflush(stdout) != 0 || ferror(stdout)) {
		report_error("cannot write to standard output");
		*code = EXIT_CODE_FAILED;
	}
	return true;
}
