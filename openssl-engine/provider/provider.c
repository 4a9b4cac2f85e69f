/* SPDX-License-Identifier: MIT */
/* The entry point of the fpgaecc provider. */
#include <stdio.h>
#include <string.h>

#include <fpgaecc.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "methods/methods.h"
#include "offload/settings.h"
#include "software.h"
#include "tables.h"

#define PROPERTIES "provider=fpgaecc"
#define MAX_KEY_LEN 7

static const OSSL_DISPATCH *const tables[ALGORITHM_COUNT] = {
	[KEYS_RSA] = rsa_keymgmt,	 [KEYS_RSA_PSS] = rsa_pss_keymgmt,
	[KEYS_EC] = ec_keymgmt,		 [KEYS_DH] = dh_keymgmt,
	[KEYS_DHX] = dhx_keymgmt,	 [KEYS_X25519] = x25519_keymgmt,
	[SIGNATURE_RSA] = rsa_signature, [SIGNATURE_ECDSA] = ecdsa_signature,
	[CIPHER_RSA] = rsa_cipher,	 [EXCHANGE_ECDH] = ecdh_exchange,
	[EXCHANGE_DH] = dh_exchange,	 [EXCHANGE_X25519] = x25519_exchange,
	[DECODER_EC] = ec_decoder,	 [DECODER_DH] = dh_decoder,
	[DECODER_DHX] = dhx_decoder,
};

typedef struct instance {
	provider base; /* first, because the algorithms are given a pointer to the instance */
	/* A list for each OSSL_OP_*, ended by zeros. */
	OSSL_ALGORITHM offered[OSSL_OP_DECODER + 1][ALGORITHM_COUNT];
} instance;

/* OpenSSL may have been built without some algorithm, which is then left out here too. */
static void list_algorithms(instance *self)
{
	size_t counts[OSSL_OP_DECODER + 1] = { 0 };

	for (algorithm which = 0; which < ALGORITHM_COUNT; which++) {
		const int operation = algorithm_operation(which);
		const char *properties = operation == OSSL_OP_DECODER ? PROPERTIES
						 ",input=der," DECODER_STRUCTURE
								      : PROPERTIES;

		if (software_names(which) != NULL) {
			self->offered[operation][counts[operation]++] = (OSSL_ALGORITHM){
				.algorithm_names = software_names(which),
				.property_definition = properties,
				.implementation = tables[which],
			};
		}
	}
}

static const OSSL_ALGORITHM *query_operation(void *context, int operation, int *no_cache)
{
	const instance *self = context;

	*no_cache = 0;
	if (operation < 0 || operation > OSSL_OP_DECODER ||
	    self->offered[operation][0].algorithm_names == NULL) {
		return NULL;
	}
	return self->offered[operation];
}

struct group_listener {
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
	const bool ours = software_is_called(KEYS_EC, name) || software_is_called(KEYS_DH, name) ||
			  software_is_called(KEYS_X25519, name);
	return !ours || listener->callback(group, listener->argument);
}

/* OpenSSL 3.0 drops a TLS group unless it is announced by the provider whose keys it would use. */
static int get_capabilities(void *context, const char *capability, OSSL_CALLBACK *callback,
			    void *argument)
{
	const provider *self = context;
	struct group_listener listener = { callback, argument };

	if (OPENSSL_strcasecmp(capability, "TLS-GROUP") != 0) {
		return 1;
	}
	return OSSL_PROVIDER_get_capabilities(self->software, capability, announce_if_ours,
					      &listener);
}

static const OSSL_PARAM *gettable_params(void *context)
{
	static const OSSL_PARAM gettable[] = {
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
		OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
		OSSL_PARAM_END,
	};

	(void)context;
	return gettable;
}

static bool answer(OSSL_PARAM params[], const char *name, const char *text)
{
	OSSL_PARAM *param = OSSL_PARAM_locate(params, name);

	return param == NULL || OSSL_PARAM_set_utf8_ptr(param, text);
}

static int get_params(void *context, OSSL_PARAM params[])
{
	OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);

	(void)context;
	return answer(params, OSSL_PROV_PARAM_NAME, "fpgaecc RSA, EC, DH and X25519 accelerator") &&
	       answer(params, OSSL_PROV_PARAM_VERSION, FPGAECC_VERSION) &&
	       answer(params, OSSL_PROV_PARAM_BUILDINFO, "built for " OPENSSL_VERSION_TEXT) &&
	       (status == NULL || OSSL_PARAM_set_int(status, 1));
}

static void teardown(void *context)
{
	instance *self = context;

	software_unload(&self->base);
	OSSL_LIB_CTX_free(self->base.library);
	OPENSSL_free(self);
}

/*
 * OpenSSL does not list the keys of a provider's section, and silently drops one that is not asked
 * for in its exact letter case. So every spelling is asked for: 128 for a key of seven letters.
 */
static bool configure_key(const OSSL_CORE_HANDLE *handle, OSSL_FUNC_core_get_params_fn *ask,
			  offload_setting setting, const char *key)
{
	const size_t len = strlen(key);
	bool ok = true;

	for (unsigned capitals = 0; ok && capitals < 1U << len; capitals++) {
		char spelling[MAX_KEY_LEN + 1] = "";
		char *value = NULL;
		OSSL_PARAM request[] = { OSSL_PARAM_utf8_ptr(spelling, &value, 0), OSSL_PARAM_END };

		for (size_t i = 0; i < len; i++) {
			spelling[i] = (char)(capitals >> i & 1 ? key[i] - 'a' + 'A' : key[i]);
		}
		ok = ask(handle, request) && offload_configure(setting, value);
	}
	return ok;
}

/* Reads the provider's section of the configuration file. */
static bool configure(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core)
{
	static const char keys[OFFLOAD_SETTING_COUNT][MAX_KEY_LEN + 1] = {
		[OFFLOAD_SETTING_DEVICE] = OFFLOAD_KEY_DEVICE,
		[OFFLOAD_SETTING_STRICT] = OFFLOAD_KEY_STRICT,
		[OFFLOAD_SETTING_OPERATIONS] = OFFLOAD_KEY_OPERATIONS,
		[OFFLOAD_SETTING_MASKED] = OFFLOAD_KEY_MASKED,
	};

	while (core->function_id != 0 && core->function_id != OSSL_FUNC_CORE_GET_PARAMS) {
		core++;
	}
	bool ok = core->function_id != 0;
	for (offload_setting setting = 0; ok && setting < OFFLOAD_SETTING_COUNT; setting++) {
		ok = configure_key(handle, OSSL_FUNC_core_get_params(core), setting, keys[setting]);
	}
	return ok;
}

/* If a provider in its configuration file fails to load, OpenSSL carries on without a word. */
static void explain_refusal(void)
{
	const char *reason = "";

	ERR_peek_last_error_data(&reason, NULL);
	fprintf(stderr, "fpgaecc: the provider is not loaded: %s\n", reason);
}

/* The only symbol that is exported. */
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

	if (!offload_read_environment() || !configure(handle, in)) {
		explain_refusal();
		return 0;
	}
	if (rsa_method() == NULL || ec_method() == NULL || dh_method() == NULL) {
		return 0;
	}
	instance *self = OPENSSL_zalloc(sizeof *self);
	if (self == NULL) {
		return 0;
	}
	self->base.library = OSSL_LIB_CTX_new_child(handle, in);
	if (self->base.library == NULL || !software_load(&self->base)) {
		teardown(self);
		return 0;
	}
	list_algorithms(self);
	*out = functions;
	*provctx = self;
	return 1;
}
