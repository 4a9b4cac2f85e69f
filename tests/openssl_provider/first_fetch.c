/* SPDX-License-Identifier: MIT */
/*
 * first_fetch STEP... Prints which provider a thread gets for each kind of operation, if it asks at
 * the worst moment: while another thread's first fetch has got past the default provider and not
 * yet reached fpgaecc. The steps come first:
 *
 *	own-context  from now on, use a library context of the program's own
 *	config       let OpenSSL load its configuration file
 *	file:PATH    load this configuration file explicitly
 *	load:NAME    load a provider
 *	prefer       set the default query
 *	digest       fetch a digest
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/core_dispatch.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

static OSSL_LIB_CTX *library;
static int raced; /* the operation at whose next query the other thread runs */

static void require(int ok)
{
	if (!ok) {
		ERR_print_errors_fp(stderr);
		exit(1);
	}
}

#define PRINT_PROVIDER(KIND, name)                                                \
	case OSSL_OP_##KIND: {                                                    \
		EVP_##KIND *found = EVP_##KIND##_fetch(library, name, NULL);      \
		puts(OSSL_PROVIDER_get0_name(EVP_##KIND##_get0_provider(found))); \
		EVP_##KIND##_free(found);                                         \
		break;                                                            \
	}

static void *fetch(void *operation)
{
	switch (*(int *)operation) {
		PRINT_PROVIDER(KEYMGMT, "EC")
		PRINT_PROVIDER(KEYEXCH, "X25519")
		PRINT_PROVIDER(SIGNATURE, "ECDSA")
		PRINT_PROVIDER(ASYM_CIPHER, "RSA")
		PRINT_PROVIDER(KEM, "RSA")
	default:
		break;
	}
	return NULL;
}

static void race(int operation)
{
	pthread_t other;

	raced = 0;
	require(pthread_create(&other, NULL, fetch, &operation) == 0 &&
		pthread_join(other, NULL) == 0);
}

static const OSSL_ALGORITHM *query(void *unused, int operation, int *no_cache)
{
	(void)unused;
	*no_cache = 0;
	if (operation == raced) {
		race(operation);
	}
	return NULL;
}

/* The provider "e" offers nothing. OpenSSL sorts it between the other two. */
static int start_e(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
		   const OSSL_DISPATCH **out, void **context)
{
	static const OSSL_DISPATCH functions[] = {
		{ OSSL_FUNC_PROVIDER_QUERY_OPERATION, (void (*)(void))query },
		{ 0, NULL },
	};

	(void)in;
	*out = functions;
	*context = (void *)handle;
	return 1;
}

static void take_step(const char *step)
{
	const char *argument = strchr(step, ':');

	if (strcmp(step, "own-context") == 0) {
		library = OSSL_LIB_CTX_new();
		require(OSSL_PROVIDER_add_builtin(library, "e", start_e));
	} else if (strcmp(step, "config") == 0) {
		require(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL));
	} else if (strcmp(step, "prefer") == 0) {
		require(EVP_set_default_properties(library, "?provider=fpgaecc"));
	} else if (strcmp(step, "digest") == 0) {
		EVP_MD_free(EVP_MD_fetch(library, "SHA256", NULL));
	} else if (step[0] == 'f') {
		require(OSSL_LIB_CTX_load_config(library, argument + 1));
	} else {
		require(OSSL_PROVIDER_load(library, argument + 1) != NULL);
	}
}

int main(int argc, char **argv)
{
	require(OSSL_PROVIDER_add_builtin(NULL, "e", start_e));
	for (int i = 1; i < argc; i++) {
		take_step(argv[i]);
	}
	for (int operation = OSSL_OP_KEYMGMT; operation <= OSSL_OP_KEM; operation++) {
		raced = operation;
		fetch(&operation);
		if (raced != 0) {
			race(operation);
		}
	}
	return 0;
}
