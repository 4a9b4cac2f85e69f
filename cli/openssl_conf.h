/* SPDX-License-Identifier: MIT */
/* OpenSSL's configuration files: those that come with the modules, and the user's. */
#ifndef FPGAECC_CLI_OPENSSL_CONF_H
#define FPGAECC_CLI_OPENSSL_CONF_H

#include <limits.h>
#include <stdbool.h>

/* Names the file that a module's configuration includes, so that its settings still apply. */
#define SYSTEM_CONF_VARIABLE "FPGAECC_SYSTEM_CONF"

struct conf_choice {
	char ours[PATH_MAX]; /* the new OPENSSL_CONF, or empty if the old one loads the module */
	bool extends;	     /* SYSTEM_CONF_VARIABLE must be set to the old OPENSSL_CONF */
};

/*
 * Chooses a configuration that loads the module and keeps `theirs`, the current OPENSSL_CONF or
 * NULL. If the choice extends that file, sets SYSTEM_CONF_VARIABLE in this process. Then loads the
 * configuration to check that it works. On failure, reports an error and returns false.
 */
bool choose_conf(struct conf_choice *choice, const char *theirs, bool engine);

/* Whether the file can be read and configures the engine (if `engine`) or the provider. */
bool conf_names_module(const char *path, bool engine);

/* Returns that module's section name in an OpenSSL CONF, or NULL if it has none. */
struct conf_st;
const char *module_section(const struct conf_st *conf, bool engine);

#endif
