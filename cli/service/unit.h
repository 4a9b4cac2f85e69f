/* SPDX-License-Identifier: MIT */
/* Finds a systemd service's files as systemd does, and reads the settings that affect offload. */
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

	/* The settings from the unit's files, excluding our drop-in. */
	bool device_list, closed_policy, protect_clock, private_devices, own_root;
	char conf[PATH_MAX];	    /* OPENSSL_CONF, with systemd's escapes and specifiers */
	char conf_source[PATH_MAX]; /* the file that sets it, or empty */
	bool conf_prevails;	    /* our drop-in cannot, or must not, override it */
	char undone_by[PATH_MAX];   /* a file that would undo part of our drop-in, or empty */
};

/* Validates the name and adds ".service". Reports an error and returns false if it is invalid. */
bool unit_name_from(struct unit_name *name, const char *word);

/* Returns a@.service for a@b.service. Returns any other name unchanged. */
struct unit_name unit_template(struct unit_name name);

/* Sets `file` and `name`, resolving an alias. Returns false if there is no unit file. */
bool unit_find(struct unit *unit, struct unit_name name);

/* Fills in the other members. Reports an error and returns false if a file cannot be read. */
bool unit_read(struct unit *unit);

#endif
