/* SPDX-License-Identifier: MIT */
/* The entry point of the fpgaecc provider. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include <fpgaecc.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "algorithm.h"
#include "compact.h"
#include "configuration.h"
#include "offload/device.h"
#include "offload/report.h"
#include "offload/sandbox.h"
#include "offload/settings.h"
#include "preload.h"
#include "spelling.h"
#include "stored/stored.h"

static const OSSL_ALGORITHM *query_operation(void *data, int operation, int *no_cache)
{
	provider *self = data;

	*no_cache = 0;
	if (self == NULL) {
		return NULL;
	}
	preload_if_emptied(self);
	if (operation == OSSL_OP_STORE) {
		return stored_loaders;
	}
	return operation >= 0 && operation <= OSSL_OP_DECODER ? self->offers[operation].list : NULL;
}

struct group_listener {
	const provider *owner;
	OSSL_CALLBACK *callback;
	void *argument;
};

static int announce_if_ours(const OSSL_PARAM group[], void *data)
{
	const struct group_listener *listener = data;
	const OSSL_PARAM *keys = OSSL_PARAM_locate_const(group, OSSL_CAPABILITY_TLS_GROUP_ALG);
	const char *name = NULL;

	if (!OSSL_PARAM_get_utf8_string_ptr(keys, &name)) {
		return 0;
	}
	return algorithm_called(listener->owner, OSSL_OP_KEYMGMT, name) == NULL ||
	       listener->callback(group, listener->argument);
}

/* OpenSSL 3.0 drops a TLS group unless it is announced by the provider whose keys it would use. */
static int get_capabilities(void *data, const char *capability, OSSL_CALLBACK *callback,
			    void *argument)
{
	provider *self = data;
	struct group_listener listener = { self, callback, argument };

	if (self == NULL || !text_is(text_of(capability), "TLS-GROUP") ||
	    software_provider(self) == NULL) {
		return 1;
	}
	return OSSL_PROVIDER_get_capabilities(self->software, capability, announce_if_ours,
					      &listener);
}

static const OSSL_PARAM *gettable_params(void *data)
{
	static const OSSL_PARAM gettable[] = {
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
		OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
		OSSL_PARAM_END,
	};

	(void)data;
	return gettable;
}

static bool answer(OSSL_PARAM params[], const char *name, const char *text)
{
	OSSL_PARAM *param = OSSL_PARAM_locate(params, name);

	return param == NULL || OSSL_PARAM_set_utf8_ptr(param, text);
}

static int get_params(void *data, OSSL_PARAM params[])
{
	OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
	const char *mistake = offload_mistake();

	(void)data;
	return answer(params, OSSL_PROV_PARAM_NAME,
		      "fpgaecc RSA, EC, DH, X25519, Ed25519 and ML-KEM accelerator") &&
	       answer(params, OSSL_PROV_PARAM_VERSION, FPGAECC_VERSION) &&
	       answer(params, OSSL_PROV_PARAM_BUILDINFO,
		      mistake != NULL ? mistake : "built for " OPENSSL_VERSION_TEXT) &&
	       (status == NULL || OSSL_PARAM_set_int(status, mistake == NULL));
}

/* This may run after the library context has gone, or OpenSSL's exit handler. It only frees. */
static void teardown(void *data)
{
	provider *self = data;

	if (self != NULL) {
		named_groups_free(self);
		algorithms_free(self);
		OPENSSL_free(self);
	}
}

/*
 * The module calls the libcrypto that it is linked with, on the loader's library context and keys.
 * That is right only if they are one and the same, and a process may have several.
 */
static bool is_own_libcrypto(const OSSL_DISPATCH *core)
{
	Dl_info loader;
	Dl_info own;

	return dladdr(core, &loader) != 0 && dladdr(OpenSSL_version(OPENSSL_VERSION), &own) != 0 &&
	       loader.dli_fbase == own.dli_fbase &&
	       OPENSSL_version_major() == OPENSSL_VERSION_MAJOR;
}

static provider *load(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core)
{
	OSSL_FUNC_core_get_libctx_fn *get_library =
		OSSL_FUNC_core_get_libctx(dispatch_entry(core, OSSL_FUNC_CORE_GET_LIBCTX));
	provider *self = OPENSSL_zalloc(sizeof *self);

	if (self == NULL) {
		return NULL;
	}
	self->library = (OSSL_LIB_CTX *)get_library(handle);
	self->core = core;
	if (!algorithms_list(self)) {
		teardown(self);
		return NULL;
	}
	offload_read_environment();
	const origin from = configuration_read(handle, core);
	offload_watch_for_sandbox(from == FROM_DEFAULT_FILE &&
				  secure_getenv("OPENSSL_CONF") == NULL);
	preload_start(self, handle, core, from);
	offload_open_while_privileged();
	return self;
}

/* The only symbol that is exported. OpenSSL says nothing if a configured provider fails to load. */
__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
							      const OSSL_DISPATCH *in,
							      const OSSL_DISPATCH **out,
							      void **provctx)
{
	static const OSSL_DISPATCH functions[] = {
		FUNCTION(PROVIDER_QUERY_OPERATION, query_operation),
		FUNCTION(PROVIDER_GET_CAPABILITIES, get_capabilities),
		FUNCTION(PROVIDER_GETTABLE_PARAMS, gettable_params),
		FUNCTION(PROVIDER_GET_PARAMS, get_params),
		FUNCTION(PROVIDER_TEARDOWN, teardown),
		{ 0, NULL },
	};
	const char *reason = "";

	*out = functions;
	offload_note_loaded(MODULE_PROVIDER);
	if (!is_own_libcrypto(in)) {
		offload_note_problem(OFFLOAD_OTHER_LIBCRYPTO);
		fprintf(stderr,
			"fpgaecc: the provider works only with the libcrypto that it is linked with, %s\n",
			OpenSSL_version(OPENSSL_VERSION));
		*provctx = NULL;
		return 1;
	}
	*provctx = load(handle, in);
	if (*provctx == NULL) {
		ERR_peek_last_error_data(&reason, NULL);
		fprintf(stderr, "fpgaecc: the provider is not loaded: %s\n", reason);
	}
	return *provctx != NULL;
}
