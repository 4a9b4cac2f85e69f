/* SPDX-License-Identifier: MIT */
/* Reads systemd's files, in the order in which they apply, into a struct unit. */
#ifndef FPGAECC_SERVICE_SETTINGS_H
#define FPGAECC_SERVICE_SETTINGS_H

#include "unit.h"

/* Where a file stands to our drop-in. */
enum place {
	PLACE_BEFORE_OURS,
	PLACE_AFTER_OURS,
	PLACE_SOME_INSTANCE, /* of a template: only its OPENSSL_CONF matters */
};

struct assignment {
	char value[PATH_MAX], source[PATH_MAX];
	bool prevails;
};

/* Start with `unit` and zeros. */
struct settings {
	struct unit *unit;
	/* OPENSSL_CONF from each kind of setting. A later one of these overrides an earlier. */
	struct assignment by_default, by_environment, by_file;
};

/* Reports an error and returns false if the file cannot be read. */
bool settings_read(struct settings *settings, const char *path, enum place place);

void settings_finish(const struct settings *settings);

#endif
