/* SPDX-License-Identifier: MIT */
/* Usage: mlkem_calls KEY... Each file has the bytes of a peer's ML-KEM-768 key, good or bad. */
#include <string.h>

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/params.h>

#include "../lib/programs/check.h"

#define NAME "ML-KEM-768"

static size_t largest;

static void *allocate(size_t size, const char *file, int line)
{
	(void)file, (void)line;
	largest = size > largest ? size : largest;
	return malloc(size);
}

/* The first of two keys comes of the seed, and the second does not. */
static void generate_twice(void)
{
	unsigned char seed[64] = { 1 };
	const OSSL_PARAM params[] = { OSSL_PARAM_octet_string("seed", seed, sizeof seed),
				      OSSL_PARAM_END };
	const OSSL_PARAM other[] = { OSSL_PARAM_utf8_string("properties", "", 0), OSSL_PARAM_END };
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, NAME, NULL);
	EVP_PKEY *keys[3] = { NULL };

	CHECK(EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_CTX_set_params(context, params) > 0);
	CHECK(EVP_PKEY_generate(context, &keys[0]) > 0 && EVP_PKEY_generate(context, &keys[1]) > 0);
	/* This leaves the third to software. */
	CHECK(EVP_PKEY_CTX_set_params(context, other) > 0 &&
	      EVP_PKEY_generate(context, &keys[2]) > 0);
	CHECK(EVP_PKEY_eq(keys[0], keys[1]) == 0 && EVP_PKEY_eq(keys[0], keys[2]) == 0);
	for (size_t i = 0; i < 3; i++) {
		EVP_PKEY_free(keys[i]);
	}
	EVP_PKEY_CTX_free(context);
}

/* Returns the first byte of the first secret, or -1 if the key is refused. */
static int encapsulate_twice(const char *type, const unsigned char *value, size_t len,
			     const OSSL_PARAM params[])
{
	EVP_PKEY *key = EVP_PKEY_new_raw_public_key_ex(NULL, type, NULL, value, len);
	EVP_PKEY_CTX *context = key != NULL ? EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL) : NULL;
	unsigned char ciphertext[2048];
	unsigned char secrets[2][64] = { 0 };

	if (key == NULL) {
		return -1;
	}
	CHECK(EVP_PKEY_encapsulate_init(context, params) > 0);
	for (size_t i = 0; i < 2; i++) {
		size_t lens[2] = { 0 };

		CHECK(EVP_PKEY_encapsulate(context, NULL, &lens[0], NULL, &lens[1]) > 0);
		CHECK(EVP_PKEY_encapsulate(context, ciphertext, &lens[0], secrets[i], &lens[1]) >
		      0);
	}
	CHECK(memcmp(secrets[0], secrets[1], 32) != 0);
	EVP_PKEY_CTX_free(context);
	EVP_PKEY_free(key);
	return secrets[0][0];
}

/* What both sides of a handshake do with the hybrid, up to the client's last step. */
static void exchange_shares(void)
{
	EVP_PKEY *client = EVP_PKEY_Q_keygen(NULL, NULL, "X25519MLKEM768");
	unsigned char *share = NULL;
	const size_t len = EVP_PKEY_get1_encoded_public_key(client, &share);

	CHECK(encapsulate_twice("X25519MLKEM768", share, len, NULL) >= 0);
	OPENSSL_free(share);
	EVP_PKEY_free(client);
}

int main(int argc, char **argv)
{
	unsigned char message[32] = { 2 };
	const OSSL_PARAM params[] = { OSSL_PARAM_octet_string("ikme", message, sizeof message),
				      OSSL_PARAM_END };

	CHECK(CRYPTO_set_mem_functions(allocate, NULL, NULL));
	generate_twice();
	for (int i = 1; i < argc; i++) {
		unsigned char value[2048];
		FILE *file = fopen(argv[i], "rb");

		CHECK(file != NULL);
		const int first =
			encapsulate_twice(NAME, value, fread(value, 1, sizeof value, file), params);
		printf("%s %d %lx\n", first < 0 ? "refused" : "taken", first, ERR_peek_error());
		ERR_clear_error();
		fclose(file);
	}
	/* The first round fills OpenSSL's caches. */
	for (int round = 0; round < 2; round++) {
		largest = 0;
		exchange_shares();
	}
	printf("largest allocation %zu\n", largest);
	return 0;
}
