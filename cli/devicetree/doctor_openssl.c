/* SPDX-License-Identifier: MIT */
/* Reads an OpenSSL configuration, then loads it and sees where a signature is computed. */
#include "doctor.h"

#include "../openssl_conf.h"
#include "../watch/process.h"

#include <fcntl.h>
#include <fpgaecc.h>
#include <openssl/conf.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME "fpgaecc"

static const char use_example[] =
	"start programs with 'fpgaecc run', and check that with 'fpgaecc run fpgaecc doctor'";

struct reason {
	char text[512];
};

/* The oldest error in OpenSSL's queue, which is the nearest to the cause. */
static struct reason first_error(void)
{
	struct reason reason;
	const char *detail = "";
	unsigned long error = ERR_get_error_all(NULL, NULL, NULL, &detail, NULL);
	const char *words = ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error))
						    : ERR_reason_error_string(error);

	snprintf(reason.text, sizeof reason.text, "%s%s%s", words != NULL ? words : "no reason",
		 detail[0] != '\0' ? ": " : "", detail);
	return reason;
}

static bool sign_something(void)
{
	static const unsigned char message[] = NAME;
	unsigned char signature[80];
	size_t length = sizeof signature;
	EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "EC", "P-256");
	EVP_MD_CTX *context = EVP_MD_CTX_new();
	bool done = key != NULL && context != NULL &&
		    EVP_DigestSignInit_ex(context, NULL, "SHA256", NULL, NULL, key, NULL) == 1 &&
		    EVP_DigestSign(context, signature, &length, message, sizeof message) == 1;

	EVP_MD_CTX_free(context);
	EVP_PKEY_free(key);
	return done;
}

static bool check_offload(const char *path, bool provider)
{
	fpgaecc_stats stats = { .size = sizeof stats };

	if (!sign_something()) {
		return obstacle(provider ? "activate the default provider as well" : use_example,
				"with %s, OpenSSL cannot sign (%s)", path, first_error().text);
	}
	if (fpgaecc_get_stats(&stats) == FPGAECC_OK && stats.hardware > 0) {
		passed("OpenSSL signed with P-256 on the device");
		return true;
	}
	if (stats.fallback > 0) {
		return obstacle(
			"set FPGAECC_STRICT=1 and run this again to see why",
			"the module received a P-256 signature request, but fell back to software");
	}
	return obstacle(provider ? "set default_properties = ?provider=" NAME
				 : "add EC to the engine's default_algorithms",
			"with %s, OpenSSL signs with P-256 in software", path);
}

static bool not_loaded(const char *path, bool provider)
{
	return obstacle(provider ? "install it, or set 'module' in its section to its path"
				 : "install it, or set OPENSSL_ENGINES to its directory",
			"%s names the %s, but does not load (%s)", path,
			provider ? "provider" : "engine", first_error().text);
}

/* OpenSSL 3.0 carries on without a provider that it cannot load, and forgets why. */
static bool explain_absent_provider(const CONF *conf, const char *path, const char *section)
{
	const char *module = NCONF_get_string(conf, section, "module");

	ERR_clear_error();
	OSSL_PROVIDER *loaded = OSSL_PROVIDER_load(NULL, module != NULL ? module : NAME);
	if (loaded == NULL) {
		return not_loaded(path, true);
	}
	OSSL_PROVIDER_unload(loaded);
	return obstacle("set activate = 1 in its section, and check the other settings there",
			"%s names the provider, but it is not active", path);
}

/* As PowerShell writes it. OpenSSL stops at a zero byte, with a misleading error or none. */
static bool is_utf16(const char *path)
{
	unsigned char start[2] = { 0 };
	struct stat status;
	bool regular = stat(path, &status) == 0 && S_ISREG(status.st_mode); /* a pipe reads once */
	int file = regular ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	bool whole = file >= 0 && read(file, start, sizeof start) == sizeof start;

	if (file >= 0) {
		close(file);
	}
	return whole && (memcmp(start, "\xff\xfe", 2) == 0 || memcmp(start, "\xfe\xff", 2) == 0);
}

/* The module says what is wrong with its settings, in the record that `fpgaecc stats` reads. */
static bool check_settings(void)
{
	struct process self;

	return !process_read(&self, getpid()) || self.module.problem[0] == '\0' ||
	       obstacle("fix that; until then the module rejects every operation",
			"the %s reports: %s", process_module(&self), self.module.problem);
}

static bool check_conf(CONF *conf, const char *path)
{
	long line = 0;

	if (is_utf16(path)) {
		return obstacle("save it as UTF-8", "%s is UTF-16", path);
	}
	if (conf == NULL || NCONF_load(conf, path, &line) <= 0) {
		return line > 0 ? obstacle("fix that line", "%s has an error in line %ld (%s)",
					   path, line, first_error().text)
				: obstacle(use_example, "cannot read %s (%s)", path,
					   first_error().text);
	}
	const char *section = module_section(conf, false);
	bool provider = section != NULL;

	if (!provider && module_section(conf, true) == NULL) {
		return obstacle(use_example, "%s loads neither the provider nor the engine", path);
	}
	const char *device = provider ? NCONF_get_string(conf, section, "device") : NULL;
	if (device != NULL) {
		noted("unless FPGAECC_DEVICE is set, %s selects the device %s", path, device);
	}
	ERR_clear_error(); /* Each key that was absent has left one. */
	if (CONF_modules_load(conf, NULL, 0) <= 0) {
		return not_loaded(path, provider);
	}
	if (provider && !OSSL_PROVIDER_available(NULL, NAME)) {
		return explain_absent_provider(conf, path, section);
	}
	passed("%s loads, with the %s", path, provider ? "provider" : "engine");
	ERR_clear_error();
	return check_settings() && check_offload(path, provider);
}

bool check_openssl(const char *path, const char *device)
{
	/* The modules take the device from the environment, and the provider its file's name. */
	if ((strcmp(device, fpgaecc_default_device()) != 0 &&
	     setenv("FPGAECC_DEVICE", device, 1) != 0) ||
	    (path != NULL && setenv("OPENSSL_CONF", path, 1) != 0) ||
	    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL) != 1) {
		return obstacle("free some memory", "cannot start OpenSSL");
	}
	char *default_path = CONF_get1_default_config_file();
	CONF *conf = NCONF_new(NULL);

	if (path == NULL) {
		path = default_path != NULL ? default_path : "";
	}
	bool sound = check_conf(conf, path);

	NCONF_free(conf);
	OPENSSL_free(default_path);
	return sound;
}
