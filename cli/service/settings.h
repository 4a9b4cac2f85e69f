/* SPDX-License-Identifier: MIT */
/* Reads systemd's files, in the order in which they apply, into a struct unit. */
#ifndef FPGAECC_SERVICE_SETTINGS_H
#define FPGAECC_SERVICE_SETTINGS_H

#include "unit.h"

/* Whether systemd applies a file before or after our drop-in. */
enum place {
	PLACE_BEFORE_OURS,
	PLACE_AFTER_OURS,
	PLACE_SOME_INSTANCE, /* for a template's instance: only its OPENSSL_CONF matters */
};

struct assignment {
	char value[PATH_MAX], source[PATH_MAX];
	bool prevails;
};

/* Initialise `unit`, and zero the rest. */
struct settings {
	struct unit *unit;
	/*
	 * OPENSSL_CONF from DefaultEnvironment=, Environment= and EnvironmentFile=. Later members
	 * override earlier ones.
	 */
	struct assignment by_default, by_environment, by_file;
};

/* Reports an error and returns false if the file cannot be read. */
bool settings_read(struct settings *settings, const char *path, enum place place);

void settings_finish(const struct settings *settings);

#endif
