/* SPDX-License-Identifier: MIT */
#include "context.h"

#include <string.h>

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "export_cache.h"

/* The four kinds of operation give these functions the same types, but different numbers. */
#define COMMON(which, name, NAME)                                                              \
	OSSL_FUNC_keyexch_##name(entry(which, OSSL_FUNC_SIGNATURE_##NAME,                      \
				       OSSL_FUNC_ASYM_CIPHER_##NAME, OSSL_FUNC_KEYEXCH_##NAME, \
				       OSSL_FUNC_KEM_##NAME))

static const OSSL_DISPATCH *entry(const algorithm *which, int signature, int cipher, int exchange,
				  int kem)
{
	switch (which->operation) {
	case OSSL_OP_SIGNATURE:
		return software_entry(which, signature);
	case OSSL_OP_ASYM_CIPHER:
		return software_entry(which, cipher);
	case OSSL_OP_KEYEXCH:
		return software_entry(which, exchange);
	default:
		return software_entry(which, kem);
	}
}

context *context_new(const algorithm *which, const char *properties)
{
	context *self = OPENSSL_zalloc(sizeof *self + which->family->context_extra);

	export_cache_note_new();
	if (self == NULL) {
		return NULL;
	}
	self->algorithm = which;
	self->properties = OPENSSL_strdup(properties);
	if (properties != NULL && self->properties == NULL) {
		OPENSSL_free(self);
		return NULL;
	}
	return self;
}

void context_free(void *data)
{
	context *self = data;

	export_cache_note_end();
	if (self == NULL) {
		return;
	}
	if (self->software != NULL) {
		COMMON(self->algorithm, freectx, FREECTX)(self->software);
	}
	key_release(self->key);
	key_release(self->peer);
	EVP_MD_CTX_free(self->message.hash);
	OPENSSL_free(self->message.signature);
	seed_wipe(&self->seed);
	OPENSSL_free(self->properties);
	OPENSSL_free(self);
}

static bool copy_message(message *copy, const message *original)
{
	*copy = *original;
	copy->hash = original->hash != NULL ? EVP_MD_CTX_new() : NULL;
	copy->signature = OPENSSL_memdup(original->signature, original->signature_len);
	return (original->signature == NULL || copy->signature != NULL) &&
	       (original->hash == NULL ||
		(copy->hash != NULL && EVP_MD_CTX_copy_ex(copy->hash, original->hash)));
}

void *context_dup(void *data)
{
	const context *self = data;
	context *copy = context_new(self->algorithm, self->properties);

	if (copy == NULL) {
		return NULL;
	}
	copy->key = key_hold(self->key);
	copy->peer = key_hold(self->peer);
	copy->pad = self->pad;
	copy->seed = self->seed;
	copy->catch_up = self->catch_up;
	memcpy(copy->extra, self->extra, self->algorithm->family->context_extra);
	if (self->software != NULL) {
		copy->software = COMMON(self->algorithm, dupctx, DUPCTX)(self->software);
	}
	if ((self->software != NULL && copy->software == NULL) ||
	    !copy_message(&copy->message, &self->message)) {
		context_free(copy);
		return NULL;
	}
	return copy;
}

void *context_software(context *self)
{
	const algorithm *which = self->algorithm;
	void *software = self->software;

	if (software != NULL || require_software_context(which) == NULL) {
		return software;
	}
	if (which->operation == OSSL_OP_SIGNATURE) {
		software = SOFTWARE(which, signature_newctx,
				    SIGNATURE_NEWCTX)(software_context(which), self->properties);
	} else {
		software = COMMON(which, newctx, NEWCTX)(software_context(which));
	}
	self->software = software;
	if (software != NULL && self->catch_up != NULL && !self->catch_up(self)) {
		COMMON(which, freectx, FREECTX)(software);
		return self->software = NULL;
	}
	self->catch_up = software != NULL ? NULL : self->catch_up;
	return software;
}

int context_get_params(void *data, OSSL_PARAM params[])
{
	context *self = data;

	return context_software(self) != NULL ? COMMON(self->algorithm, get_ctx_params,
						       GET_CTX_PARAMS)(self->software, params)
					      : 0;
}

int context_set_params(void *data, const OSSL_PARAM params[])
{
	context *self = data;

	return context_software(self) != NULL ? COMMON(self->algorithm, set_ctx_params,
						       SET_CTX_PARAMS)(self->software, params)
					      : 0;
}

const OSSL_PARAM *context_list(context *self, const algorithm *which, int function_id)
{
	return OSSL_FUNC_keyexch_gettable_ctx_params(software_entry(which, function_id))(
		self != NULL ? context_software(self) : NULL, software_context(which));
}

bool context_take_key(key **held, key *given)
{
	key *current = export_cache_current(given);

	if (current != NULL) {
		key_release(*held);
		*held = current;
	}
	return current != NULL || given == NULL;
}

int context_init(context *self, int function_id, key *new_key, const OSSL_PARAM params[])
{
	/* Every function that starts an operation with one key and no digest has this type. */
	OSSL_FUNC_keyexch_init_fn *init =
		OSSL_FUNC_keyexch_init(software_entry(self->algorithm, function_id));

	if (context_software(self) == NULL || !context_take_key(&self->key, new_key) ||
	    (new_key != NULL && key_software(self->key) == NULL)) {
		return 0;
	}
	return init(self->software, new_key != NULL ? self->key->software : NULL, params);
}

bool context_get_int(context *self, const char *name, int *value)
{
	OSSL_PARAM request[] = { OSSL_PARAM_int(name, value), OSSL_PARAM_END };

	return context_get_params(self, request);
}

bool context_get_name(context *self, const char *name, char value[MAX_ALGORITHM_NAME + 1])
{
	OSSL_PARAM request[] = {
		OSSL_PARAM_utf8_string(name, value, MAX_ALGORITHM_NAME + 1),
		OSSL_PARAM_END,
	};

	value[0] = '\0';
	return context_get_params(self, request);
}

EVP_MD *context_fetch_digest(const context *self, const char *name)
{
	return EVP_MD_fetch(self->algorithm->owner->library, name, self->properties);
}

bool context_get_digest(context *self, const char *name, EVP_MD **digest)
{
	char digest_name[MAX_ALGORITHM_NAME + 1];

	*digest = NULL;
	if (!context_get_name(self, name, digest_name)) {
		return false;
	}
	if (digest_name[0] != '\0') {
		*digest = context_fetch_digest(self, digest_name);
	}
	return *digest != NULL || digest_name[0] == '\0';
}
