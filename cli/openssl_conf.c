/* SPDX-License-Identifier: MIT */
#define OPENSSL_API_COMPAT 10101 /* for the default key methods */
#include "openssl_conf.h"

#include "cli.h"

#include <errno.h>
#include <libgen.h>
#include <openssl/conf.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <openssl/rsa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The provider's or the engine's file: the build tree's, if the tool is in one. */
static void shipped_conf(char path[PATH_MAX], bool engine)
{
	const char *name = engine ? "openssl-engine.cnf" : "openssl-provider.cnf";
	char tool[PATH_MAX];

	if (realpath("/proc/self/exe", tool) == NULL ||
	    snprintf(path, PATH_MAX, "%s/%s", dirname(dirname(tool)), name) >= PATH_MAX ||
	    access(path, F_OK) != 0) {
		snprintf(path, PATH_MAX, CONFIGURATION_FOLDER "/%s", name);
	}
}

static const char *section_in_list(const CONF *conf, const char *list, const char *name_key)
{
	STACK_OF(CONF_VALUE) *entries = NCONF_get_section(conf, list);

	for (int i = 0; i < sk_CONF_VALUE_num(entries); i++) {
		const CONF_VALUE *entry = sk_CONF_VALUE_value(entries, i);
		const char *name = NCONF_get_string(conf, entry->value, name_key);

		if (strcmp(name != NULL ? name : entry->name, "fpgaecc") == 0) {
			return entry->value;
		}
	}
	return NULL;
}

/* OpenSSL ignores what follows a dot in the key of a list, so a file may have several. */
const char *module_section(const CONF *conf, bool engine)
{
	const char *kind = engine ? "engines" : "providers";
	const char *top = NCONF_get_string(conf, NULL, "openssl_conf");
	STACK_OF(CONF_VALUE) *lists = top != NULL ? NCONF_get_section(conf, top) : NULL;
	const char *section = NULL;

	for (int i = 0; i < sk_CONF_VALUE_num(lists) && section == NULL; i++) {
		const CONF_VALUE *list = sk_CONF_VALUE_value(lists, i);

		if (strcspn(list->name, ".") == strlen(kind) &&
		    strncmp(list->name, kind, strlen(kind)) == 0) {
			section = section_in_list(conf, list->value,
						  engine ? "engine_id" : "identity");
		}
	}
	return section;
}

bool conf_names_module(const char *path, bool engine)
{
	CONF *conf = NCONF_new(NULL);
	const bool named = conf != NULL && NCONF_load(conf, path, NULL) > 0 &&
			   module_section(conf, engine) != NULL;

	NCONF_free(conf);
	return named;
}

static bool is_same_file(const char *one, const char *other)
{
	struct stat a, b;

	return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

static bool is_preferred(bool engine)
{
	if (engine) {
		RSA *rsa = RSA_new();
		EC_KEY *ec = EC_KEY_new();
		const bool taken = (rsa != NULL && RSA_get_method(rsa) != RSA_PKCS1_OpenSSL()) ||
				   (ec != NULL && EC_KEY_get_method(ec) != EC_KEY_OpenSSL());

		RSA_free(rsa);
		EC_KEY_free(ec);
		return taken;
	}
	EVP_KEYMGMT *keys = EVP_KEYMGMT_fetch(NULL, "EC", NULL);
	const bool ours =
		keys != NULL &&
		strcmp(OSSL_PROVIDER_get0_name(EVP_KEYMGMT_get0_provider(keys)), "fpgaecc") == 0;

	EVP_KEYMGMT_free(keys);
	return ours;
}

/* After most mistakes in a file, OpenSSL would leave a program in software without a word. */
static bool takes_effect(const char *path, bool engine)
{
	if (OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL) == 1 &&
	    CONF_modules_load_file(path, NULL, 0) > 0 && is_preferred(engine)) {
		return true;
	}
	report_error(
		"with %s, OpenSSL does not use the %s: 'fpgaecc doctor --openssl-conf FILE' says why",
		path, engine ? "engine" : "provider");
	return false;
}

/* OpenSSL passes over an included file that is missing, and its policy with it. */
static bool can_be_included(const char *path, bool may_be_missing)
{
	char start[3] = "";
	FILE *file = fopen(path, "rbe");

	if (file == NULL) {
		if (!may_be_missing) {
			report_error("cannot read %s: %s", path, strerror(errno));
		}
		return may_be_missing;
	}
	struct stat status;
	const bool marked = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
			    fread(start, 1, sizeof start, file) == sizeof start &&
			    memcmp(start, "\xef\xbb\xbf", sizeof start) == 0;

	(void)fclose(file);
	if (marked) {
		report_error(
			"%s starts with a byte-order mark, which OpenSSL refuses in an included file",
			path);
	}
	return !marked;
}

bool choose_conf(struct conf_choice *choice, const char *theirs, bool engine)
{
	char other[PATH_MAX];

	*choice = (struct conf_choice){ 0 };
	shipped_conf(other, !engine);
	if (theirs != NULL && is_same_file(theirs, other)) {
		theirs = NULL;
	}
	if (theirs != NULL && conf_names_module(theirs, engine)) {
		return takes_effect(theirs, engine);
	}
	if (theirs != NULL && conf_names_module(theirs, !engine)) {
		report_error("OPENSSL_CONF is '%s', which loads the %s: %s --engine", theirs,
			     engine ? "provider" : "engine", engine ? "leave out" : "pass");
		return false;
	}
	shipped_conf(choice->ours, engine);
	/* OpenSSL would carry on without it, and say nothing. */
	if (access(choice->ours, R_OK) != 0) {
		report_error("cannot read %s: %s", choice->ours, strerror(errno));
		return false;
	}
	/* To OpenSSL, an empty name means no file. */
	choice->extends = theirs != NULL;
	if (choice->extends &&
	    setenv(SYSTEM_CONF_VARIABLE, theirs[0] != '\0' ? theirs : "/dev/null", 1) != 0) {
		report_error("out of memory");
		return false;
	}
	if (getenv(SYSTEM_CONF_VARIABLE) != NULL &&
	    !can_be_included(getenv(SYSTEM_CONF_VARIABLE), choice->extends)) {
		return false;
	}
	if (!conf_names_module(choice->ours, engine)) {
		report_error(
			"%s, followed by %s, loads no module: one of them has an error, or the "
			"second sets openssl_conf to neither openssl_init nor default_conf",
			choice->ours, theirs != NULL ? theirs : "the system's file");
		return false;
	}
	return takes_effect(choice->ours, engine);
}
