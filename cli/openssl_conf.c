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

static const char *section_in(const CONF *conf, const char *list, bool engine)
{
	STACK_OF(CONF_VALUE) *entries = NCONF_get_section(conf, list);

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

const char *module_section(const CONF *conf, bool engine)
{
	const char *kind = engine ? "engines" : "providers";
	const char *top = NCONF_get_string(conf, NULL, "openssl_conf");
	STACK_OF(CONF_VALUE) *lists = top != NULL ? NCONF_get_section(conf, top) : NULL;
	const char *found = NULL;

	/* A file may have several lists of a kind, told apart by a suffix after a dot. */
	for (int i = 0; found == NULL && i < sk_CONF_VALUE_num(lists); i++) {
		const CONF_VALUE *list = sk_CONF_VALUE_value(lists, i);

		if (strcspn(list->name, ".") == strlen(kind) &&
		    strncmp(list->name, kind, strlen(kind)) == 0) {
			found = section_in(conf, list->value, engine);
		}
	}
	return found;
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
