/* SPDX-License-Identifier: MIT */
/* Finds a systemd service's files as systemd does, and reads the settings that bear on offload. */
#ifndef FPGAECC_SERVICE_UNIT_H
#define FPGAECC_SERVICE_UNIT_H

#include <limits.h>
#include <stdbool.h>

/* It sorts after the usual 10-name.conf, and before the override.conf of `systemctl edit`. */
#define OUR_DROP_IN "fpgaecc.conf"

struct unit_name {
	char text[NAME_MAX + 1 - sizeof ".d"];
};

struct unit {
	struct unit_name name;
	char file[PATH_MAX];

	/* As its files say, apart from ours. */
	bool device_list, closed_policy, protect_clock, private_devices, own_root;
	char conf[PATH_MAX];	    /* OPENSSL_CONF, with systemd's escapes and specifiers */
	char conf_source[PATH_MAX]; /* the file that sets it, or empty */
	bool conf_prevails;	    /* our drop-in could not, or must not, change it */
	char undone_by[PATH_MAX];   /* a file that would cancel a line of ours, or empty */
};

/* Checks the spelling and adds ".service". Reports an error and returns false if it is wrong. */
bool unit_name_from(struct unit_name *name, const char *word);

/* For a@b.service gives a@.service, and otherwise the name itself. */
struct unit_name unit_template(struct unit_name name);

/* Sets `file`, and `name` to the real one of an alias. If there is no file, returns false. */
bool unit_find(struct unit *unit, struct unit_name name);

/* Fills in the rest. Reports an error and returns false if a file cannot be read. */
bool unit_read(struct unit *unit);

#endif
