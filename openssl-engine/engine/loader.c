/* SPDX-License-Identifier: MIT */
#include "loader.h"

#include <openssl/store.h>

#include "offload/stored.h"
#include "stored_keys.h"

static EVP_PKEY *load_private(ENGINE *engine, const char *name, UI_METHOD *ask, void *argument)
{
	(void)engine, (void)ask, (void)argument;
	return stored_key_load(name, false);
}

static EVP_PKEY *load_public(ENGINE *engine, const char *name, UI_METHOD *ask, void *argument)
{
	(void)engine, (void)ask, (void)argument;
	return stored_key_load(name, true);
}

struct ossl_store_loader_ctx_st {
	char *uri; /* NULL once it has been loaded */
	bool only_public, failed;
};

/* A failure here would be reported together with OpenSSL's own, to find a file of that name. */
static OSSL_STORE_LOADER_CTX *open_uri(const OSSL_STORE_LOADER *own, const char *uri,
				       const UI_METHOD *ask, void *argument)
{
	OSSL_STORE_LOADER_CTX *self = OPENSSL_zalloc(sizeof *self);

	(void)own, (void)ask, (void)argument;
	if (self != NULL) {
		self->uri = OPENSSL_strdup(uri);
	}
	return self;
}

static int expect(OSSL_STORE_LOADER_CTX *self, int expected)
{
	self->only_public = expected == OSSL_STORE_INFO_PUBKEY;
	return 1;
}

static OSSL_STORE_INFO *load_uri(OSSL_STORE_LOADER_CTX *self, const UI_METHOD *ask, void *argument)
{
	EVP_PKEY *key = stored_key_load(self->uri, self->only_public);
	OSSL_STORE_INFO *found = NULL;

	(void)ask, (void)argument;
	if (key != NULL) {
		found = self->only_public ? OSSL_STORE_INFO_new_PUBKEY(key)
					  : OSSL_STORE_INFO_new_PKEY(key);
	}
	self->failed = found == NULL;
	EVP_PKEY_free(self->failed ? key : NULL);
	OPENSSL_free(self->uri);
	self->uri = NULL;
	return found;
}

static int is_at_end(OSSL_STORE_LOADER_CTX *self)
{
	return self->uri == NULL;
}

static int has_failed(OSSL_STORE_LOADER_CTX *self)
{
	return self->failed;
}

static int close_uri(OSSL_STORE_LOADER_CTX *self)
{
	OPENSSL_free(self->uri);
	OPENSSL_free(self);
	return 1;
}

static OSSL_STORE_LOADER *loader; /* OpenSSL never frees it */
static bool is_set_up;

static void set_up(void)
{
	loader = OSSL_STORE_LOADER_new(NULL, STORED_SCHEME);
	is_set_up = stored_methods_make() && loader != NULL &&
		    OSSL_STORE_LOADER_set_open(loader, open_uri) &&
		    OSSL_STORE_LOADER_set_expect(loader, expect) &&
		    OSSL_STORE_LOADER_set_load(loader, load_uri) &&
		    OSSL_STORE_LOADER_set_eof(loader, is_at_end) &&
		    OSSL_STORE_LOADER_set_error(loader, has_failed) &&
		    OSSL_STORE_LOADER_set_close(loader, close_uri) &&
		    OSSL_STORE_register_loader(loader);
}

bool loader_attach(ENGINE *engine)
{
	static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;

	return CRYPTO_THREAD_run_once(&once, set_up) && is_set_up &&
	       ENGINE_set_load_privkey_function(engine, load_private) &&
	       ENGINE_set_load_pubkey_function(engine, load_public);
}
