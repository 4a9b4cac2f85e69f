/* SPDX-License-Identifier: MIT */
/* OpenSSL's configuration files: those that come with the modules, and the user's. */
#ifndef FPGAECC_CLI_OPENSSL_CONF_H
#define FPGAECC_CLI_OPENSSL_CONF_H

#include <limits.h>
#include <stdbool.h>

/* Finds the provider's or the engine's file: the build tree's, if the tool is in one. */
void shipped_conf(char path[PATH_MAX], bool engine);

/* "provider" or "engine" if the file loads that module of ours, and otherwise NULL. */
const char *module_named_in(const char *path);

/* The section of that module in an OpenSSL CONF, or NULL if it is not named. */
struct conf_st;
const char *module_section(const struct conf_st *conf, bool engine);

#endif
