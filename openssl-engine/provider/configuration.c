/* SPDX-License-Identifier: MIT */
/* OpenSSL does not list the keys of a provider's section. It only answers for a key's exact name.
 */
#include "configuration.h"

#include <string.h>
#include <sys/stat.h>

#include <openssl/conf.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "algorithm.h"
#include "offload/settings.h"

typedef struct section {
	const OSSL_CORE_HANDLE *handle;
	OSSL_FUNC_core_get_params_fn *get_params;
} section;

/* NULL if the section has no such key. */
static const char *value_in(const section *own, const char *key)
{
	char *value = NULL;
	OSSL_PARAM request[] = { OSSL_PARAM_utf8_ptr(key, &value, 0), OSSL_PARAM_END };

	return own->get_params(own->handle, request) ? value : NULL;
}

/* Asks for the key in every mixture of letter cases: 128 for one of seven letters. */
static void read_setting(const section *own, offload_setting setting)
{
	const char *key = offload_keys[setting];
	const size_t len = strlen(key);

	for (unsigned capitals = 0; capitals < 1U << len; capitals++) {
		char spelling[sizeof offload_keys[0]] = "";

		for (size_t i = 0; i < len; i++) {
			spelling[i] = (char)(capitals >> i & 1 ? key[i] - 'a' + 'A' : key[i]);
		}
		offload_configure(setting, value_in(own, spelling));
	}
}

static bool is_openssls_key(const char *key)
{
	return strcmp(key, "activate") == 0 || strcmp(key, "identity") == 0 ||
	       strcmp(key, "module") == 0 || strcmp(key, "soft_load") == 0;
}

/* Asks for every key of any section of the file. Returns whether the file names this provider. */
static bool find_misspelt_keys(const section *own, const CONF *file)
{
	STACK_OF(OPENSSL_CSTRING) *names = NCONF_get_section_names(file);
	const char *name = value_in(own, OSSL_PROV_PARAM_CORE_PROV_NAME);
	bool names_provider = false;

	for (int i = 0; i < sk_OPENSSL_CSTRING_num(names); i++) {
		STACK_OF(CONF_VALUE) *lines =
			NCONF_get_section(file, sk_OPENSSL_CSTRING_value(names, i));

		for (int j = 0; j < sk_CONF_VALUE_num(lines); j++) {
			const CONF_VALUE *line = sk_CONF_VALUE_value(lines, j);
			const char *key = line->name;

			names_provider |=
				strstr(key, name) != NULL || strcmp(line->value, name) == 0;
			if (value_in(own, key) != NULL && !is_openssls_key(key) &&
			    offload_setting_called(key) == OFFLOAD_SETTING_COUNT) {
				offload_note_unknown_key(key);
			}
		}
	}
	sk_OPENSSL_CSTRING_free(names);
	return names_provider;
}

origin configuration_read(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core)
{
	const section own = { handle, OSSL_FUNC_core_get_params(
					      dispatch_entry(core, OSSL_FUNC_CORE_GET_PARAMS)) };
	struct stat kind;

	for (offload_setting setting = 0; setting < OFFLOAD_SETTING_COUNT; setting++) {
		read_setting(&own, setting);
	}
	ERR_set_mark();
	char *path = CONF_get1_default_config_file();
	CONF *file = NCONF_new(NULL);
	/* A pipe cannot be read again. */
	const bool is_named = path != NULL && file != NULL && stat(path, &kind) == 0 &&
			      S_ISREG(kind.st_mode) && NCONF_load(file, path, NULL) > 0 &&
			      find_misspelt_keys(&own, file);

	NCONF_free(file);
	OPENSSL_free(path);
	ERR_pop_to_mark();
	if (value_in(&own, "activate") == NULL) {
		return FROM_PROGRAM;
	}
	return is_named ? FROM_DEFAULT_FILE : FROM_OTHER_FILE;
}
