/* SPDX-License-Identifier: MIT */
#include "openssl_conf.h"

#include <libgen.h>
#include <openssl/conf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void shipped_conf(char path[PATH_MAX], bool engine)
{
	const char *name = engine ? "openssl-engine.cnf" : "openssl-provider.cnf";
	char tool[PATH_MAX];

	if (realpath("/proc/self/exe", tool) == NULL ||
	    snprintf(path, PATH_MAX, "%s/%s", dirname(dirname(tool)), name) >= PATH_MAX ||
	    access(path, F_OK) != 0) {
		snprintf(path, PATH_MAX, CONFIGURATION_FOLDER "/%s", name);
	}
}

const char *module_section(const CONF *conf, bool engine)
{
	const char *top = NCONF_get_string(conf, NULL, "openssl_conf");
	const char *list =
		top != NULL ? NCONF_get_string(conf, top, engine ? "engines" : "providers") : NULL;
	STACK_OF(CONF_VALUE) *entries = list != NULL ? NCONF_get_section(conf, list) : NULL;

	for (int i = 0; i < sk_CONF_VALUE_num(entries); i++) {
		const CONF_VALUE *entry = sk_CONF_VALUE_value(entries, i);
		const char *name =
			NCONF_get_string(conf, entry->value, engine ? "engine_id" : "identity");

		if (strcmp(name != NULL ? name : entry->name, "fpgaecc") == 0) {
			return entry->value;
		}
	}
	return NULL;
}

const char *module_named_in(const char *path)
{
	CONF *conf = NCONF_new(NULL);
	const char *module = NULL;

	if (conf != NULL && NCONF_load(conf, path, NULL) > 0) {
		module = module_section(conf, false) != NULL  ? "provider"
			 : module_section(conf, true) != NULL ? "engine"
							      : NULL;
	}
	NCONF_free(conf);
	return module;
}
