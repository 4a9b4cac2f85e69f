/* SPDX-License-Identifier: MIT */
/*
 * key_lives SCENARIO
 *
 * Keys that cross between providers, and where secrets are kept. Each scenario prints what it sees,
 * for comparison with a run without the provider.
 */
#define _GNU_SOURCE
#define OPENSSL_API_COMPAT 10101

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

#define SOFTWARE "provider=default"

static const unsigned char digest[32] = { 1 };

typedef struct bytes {
	size_t len;
	unsigned char data[512];
} bytes;

static void require(int ok)
{
	if (ok <= 0) {
		ERR_print_errors_fp(stderr);
		exit(1);
	}
}

static void show(const char *what, int result)
{
	const char *reason = result <= 0 ? ERR_reason_error_string(ERR_peek_error()) : NULL;

	printf("%s: %d %s\n", what, result, reason != NULL ? reason : "");
	ERR_clear_error();
}

static EVP_PKEY *new_ec_key(const char *query)
{
	EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, query, "EC", "P-256");

	require(key != NULL);
	return key;
}

static bytes sign(EVP_PKEY *key, const char *query)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, query);
	bytes signature = { .len = sizeof signature.data };

	require(EVP_PKEY_sign_init(context));
	require(EVP_PKEY_sign(context, signature.data, &signature.len, digest, sizeof digest));
	EVP_PKEY_CTX_free(context);
	return signature;
}

static int verify(EVP_PKEY *key, const bytes *signature)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
	const int result = EVP_PKEY_verify_init(context) > 0
				   ? EVP_PKEY_verify(context, signature->data, signature->len,
						     digest, sizeof digest)
				   : -1;

	EVP_PKEY_CTX_free(context);
	return result;
}

static void give_public_value(EVP_PKEY *to, EVP_PKEY *from)
{
	unsigned char *value = NULL;
	const size_t len = EVP_PKEY_get1_encoded_public_key(from, &value);

	require(EVP_PKEY_set1_encoded_public_key(to, value, len));
	OPENSSL_free(value);
}

/* One key is exported, never used and freed. That must not touch the next key. */
static void unused_copy(void)
{
	EVP_PKEY *first = new_ec_key(SOFTWARE);
	EVP_PKEY *second = new_ec_key(SOFTWARE);
	const bytes by_first = sign(first, SOFTWARE);
	const bytes by_second = sign(second, NULL);
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, first, NULL);

	printf("recover: %d\n", EVP_PKEY_verify_recover_init(context));
	EVP_PKEY_CTX_free(context);
	EVP_PKEY_free(first);
	printf("wrong key: %d\n", verify(second, &by_first));
	printf("right key: %d\n", verify(second, &by_second));
}

static EVP_PKEY *new_ec_object(void)
{
	EVP_PKEY *key = EVP_PKEY_new();
	EC_KEY *object = EC_KEY_new_by_curve_name(NID_X9_62_prime256v1);

	require(EC_KEY_generate_key(object) && EVP_PKEY_assign_EC_KEY(key, object));
	return key;
}

/* The same with EC_KEY objects, which copying a context exports. */
static void unused_object(void)
{
	EVP_PKEY *first = new_ec_object();
	EVP_PKEY *second = new_ec_object();
	const bytes signature = sign(second, NULL);
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(first, NULL);

	EVP_PKEY_CTX_free(EVP_PKEY_CTX_dup(context));
	EVP_PKEY_CTX_free(context);
	EVP_PKEY_free(first);
	printf("right key: %d\n", verify(second, &signature));
}

static void changed_verifier(void)
{
	EVP_PKEY *key = new_ec_key(SOFTWARE);
	const bytes signature = sign(key, NULL);

	give_public_value(key, new_ec_key(SOFTWARE));
	show("old signature", verify(key, &signature));
}

static void changed_sender(void)
{
#if OPENSSL_VERSION_PREREQ(3, 2)
	EVP_PKEY *own = new_ec_key(SOFTWARE);
	EVP_PKEY *sender = new_ec_key(SOFTWARE);
	EVP_PKEY *values[] = { NULL, new_ec_key(SOFTWARE), own };

	for (size_t i = 0; i < 3; i++) {
		EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, own, NULL);

		if (values[i] != NULL) {
			give_public_value(sender, values[i]);
		}
		show("start", EVP_PKEY_auth_decapsulate_init(context, sender, NULL));
		EVP_PKEY_CTX_free(context);
	}
#endif
}

/* ---- Secrets in memory ---- */

/* The low bytes of a private number, as a BIGNUM and an OSSL_PARAM hold them. */
static unsigned char secret[16];
static int secret_is_known, leaks;

static void *allocate(size_t size, const char *file, int line)
{
	(void)file, (void)line;
	return calloc(1, size);
}

static void *reallocate(void *block, size_t size, const char *file, int line)
{
	(void)file, (void)line;
	return realloc(block, size);
}

static void release(void *block, const char *file, int line)
{
	(void)file, (void)line;
	leaks += secret_is_known && block != NULL &&
		 memmem(block, malloc_usable_size(block), secret, sizeof secret) != NULL;
	free(block);
}

static void watch_for(EVP_PKEY *key, const char *name)
{
	unsigned char value[512];
	OSSL_PARAM request[] = { OSSL_PARAM_BN(name, value, sizeof value), OSSL_PARAM_END };

	require(EVP_PKEY_get_params(key, request));
	memcpy(secret, value, sizeof secret);
	secret_is_known = 1;
}

static void freed_memory(void)
{
	require(CRYPTO_set_mem_functions(allocate, reallocate, release));
	EVP_PKEY *source = EVP_PKEY_Q_keygen(NULL, SOFTWARE, "RSA", (size_t)1024);
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
	OSSL_PARAM *params = NULL;
	EVP_PKEY *key = NULL;

	require(EVP_PKEY_todata(source, EVP_PKEY_KEYPAIR, &params) &&
		EVP_PKEY_fromdata_init(context) > 0 &&
		EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, params) > 0);
	watch_for(key, OSSL_PKEY_PARAM_RSA_D);
	sign(key, NULL);
	EVP_PKEY_free(key);
	printf("RSA: %d\n", leaks);

	bytes shared = { .len = sizeof shared.data };
	key = NULL;
	context = EVP_PKEY_CTX_new_from_name(NULL, "DHX", NULL);
	require(EVP_PKEY_keygen_init(context) > 0 &&
		EVP_PKEY_CTX_set_group_name(context, "dh_1024_160") > 0 &&
		EVP_PKEY_keygen(context, &key) > 0);
	watch_for(key, OSSL_PKEY_PARAM_PRIV_KEY);
	context = EVP_PKEY_CTX_new(key, NULL);
	require(EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, key) > 0 &&
		EVP_PKEY_derive(context, shared.data, &shared.len) > 0);
	EVP_PKEY_CTX_free(context);
	EVP_PKEY_free(key);
	printf("DH: %d\n", leaks);
}

static void secure_heap(void)
{
	require(CRYPTO_secure_malloc_init(1 << 15, 16));
	EVP_PKEY_free(new_ec_key(NULL)); /* the random generators stay in that heap */
	const size_t before = CRYPTO_secure_used();
	EVP_PKEY *key = new_ec_key(NULL);

	printf("a key takes %zu bytes\n", CRYPTO_secure_used() - before);
	EVP_PKEY_free(key);
	printf("and leaves %zu\n", CRYPTO_secure_used() - before);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} scenarios[] = {
		{ "unused-copy", unused_copy },		  { "unused-object", unused_object },
		{ "changed-verifier", changed_verifier }, { "changed-sender", changed_sender },
		{ "freed-memory", freed_memory },	  { "secure-heap", secure_heap },
	};

	for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof scenarios[0]; i++) {
		if (strcmp(argv[1], scenarios[i].name) == 0) {
			scenarios[i].run();
			return 0;
		}
	}
	return 2;
}
