/* SPDX-License-Identifier: MIT */
/* OpenSSL's configuration files: those that come with the modules, and the user's. */
#ifndef FPGAECC_CLI_OPENSSL_CONF_H
#define FPGAECC_CLI_OPENSSL_CONF_H

#include <limits.h>
#include <stdbool.h>

/* The file that a module's file includes, so that its policy stands. */
#define SYSTEM_CONF_VARIABLE "FPGAECC_SYSTEM_CONF"

struct conf_choice {
	char ours[PATH_MAX]; /* the new OPENSSL_CONF, or empty if the old one loads the module */
	bool extends;	     /* SYSTEM_CONF_VARIABLE must name the old one */
};

/*
 * Decides how to load a module beside `theirs`, the present OPENSSL_CONF or NULL. If it extends
 * that file, it sets SYSTEM_CONF_VARIABLE in this process. It loads the result, to see that it
 * works. Reports an error if it returns false.
 */
bool choose_conf(struct conf_choice *choice, const char *theirs, bool engine);

/* Whether a file can be read, and names the engine or else the provider. */
bool conf_names_module(const char *path, bool engine);

/* The section of that module in an OpenSSL CONF, or NULL if it is not named. */
struct conf_st;
const char *module_section(const struct conf_st *conf, bool engine);

#endif
