/* SPDX-License-Identifier: MIT */
/* The OSSL_STORE loader of "fpgaecc:NAME". */
#include <openssl/crypto.h>

#include "stored.h"

/* A failure here would be reported together with OpenSSL's own, to find a file of that name. */
static void *open_uri(void *owner, const char *uri)
{
	char **unloaded = OPENSSL_malloc(sizeof *unloaded);

	(void)owner;
	if (unloaded != NULL) {
		*unloaded = OPENSSL_strdup(uri);
	}
	return unloaded;
}

/* The decoder learns whether only the public part is expected. */
static int ignore_params(void *data, const OSSL_PARAM params[])
{
	(void)data, (void)params;
	return 1;
}

/* OpenSSL 3.0.2 would not take a finished key from a provider that it does not prefer. */
static int load(void *data, OSSL_CALLBACK *deliver, void *recipient, OSSL_PASSPHRASE_CALLBACK *ask,
		void *argument)
{
	char **unloaded = data;
	const int ok = reference_deliver(*unloaded, deliver, recipient);

	(void)ask, (void)argument;
	OPENSSL_free(*unloaded);
	*unloaded = NULL;
	return ok;
}

static int is_at_end(void *data)
{
	return *(char **)data == NULL;
}

static int close_uri(void *data)
{
	OPENSSL_free(*(char **)data);
	OPENSSL_free(data);
	return 1;
}

static const OSSL_DISPATCH functions[] = {
	FUNCTION(STORE_OPEN, open_uri),	  FUNCTION(STORE_SET_CTX_PARAMS, ignore_params),
	FUNCTION(STORE_LOAD, load),	  FUNCTION(STORE_EOF, is_at_end),
	FUNCTION(STORE_CLOSE, close_uri), { 0, NULL },
};

const OSSL_ALGORITHM stored_loaders[] = {
	{ STORED_SCHEME, OWN_PROPERTY, functions, "Keys that the fpgaecc driver keeps" },
	{ 0 },
};
