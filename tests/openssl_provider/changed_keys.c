/* SPDX-License-Identifier: MIT */
/*
 * changed_keys OWN_QUERY PEER_QUERY OPERATION_QUERY OWN.pem FIRST.pem SECOND.pem
 *
 * Derives a secret, gives the peer's object the second key's value, and derives again. Prints each
 * secret or the reason for its failure. An empty query is none.
 */
#include <stdio.h>
#include <stdlib.h>

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

static void require(int ok)
{
	if (ok <= 0) {
		ERR_print_errors_fp(stderr);
		exit(1);
	}
}

static const char *query(const char *argument)
{
	return argument[0] != '\0' ? argument : NULL;
}

/* A decoder of OpenSSL 3.0 ignores the query, so with one the key is imported again. */
static EVP_PKEY *load(const char *path, const char *properties, int selection)
{
	BIO *file = BIO_new_file(path, "r");
	EVP_PKEY *key = PEM_read_bio_PrivateKey(file, NULL, NULL, NULL);
	EVP_PKEY *copy = NULL;
	OSSL_PARAM *params = NULL;

	require(key != NULL);
	BIO_free(file);
	if (properties == NULL) {
		return key;
	}
	EVP_PKEY_CTX *context =
		EVP_PKEY_CTX_new_from_name(NULL, EVP_PKEY_get0_type_name(key), properties);
	require(EVP_PKEY_todata(key, selection, &params) && EVP_PKEY_fromdata_init(context) > 0 &&
		EVP_PKEY_fromdata(context, &copy, selection, params) > 0);
	OSSL_PARAM_free(params);
	EVP_PKEY_CTX_free(context);
	EVP_PKEY_free(key);
	return copy;
}

static void derive(EVP_PKEY *own, EVP_PKEY *peer, const char *properties)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, own, properties);
	unsigned char secret[256];
	size_t len = sizeof secret;

	if (EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, peer) > 0 &&
	    EVP_PKEY_derive(context, secret, &len) > 0) {
		for (size_t i = 0; i < len; i++) {
			printf("%02x", secret[i]);
		}
		putchar('\n');
	} else {
		puts(ERR_reason_error_string(ERR_peek_error()));
	}
	ERR_clear_error();
	EVP_PKEY_CTX_free(context);
}

int main(int argc, char **argv)
{
	require(argc == 7);
	EVP_PKEY *own = load(argv[4], query(argv[1]), EVP_PKEY_KEYPAIR);
	EVP_PKEY *peer = load(argv[5], query(argv[2]), EVP_PKEY_PUBLIC_KEY);

	derive(own, peer, query(argv[3]));
	/* Back and forth, since OpenSSL's cache behaves differently after the first change. */
	for (int turn = 0; turn < 3; turn++) {
		EVP_PKEY *other = load(argv[6 - turn % 2], NULL, EVP_PKEY_KEYPAIR);
		unsigned char *value = NULL;
		const size_t len = EVP_PKEY_get1_encoded_public_key(other, &value);

		require(EVP_PKEY_set1_encoded_public_key(peer, value, len));
		derive(own, peer, query(argv[3]));
		printf("equal: %d %d\n", EVP_PKEY_eq(peer, other), EVP_PKEY_eq(other, peer));
		ERR_clear_error();
		OPENSSL_free(value);
		EVP_PKEY_free(other);
	}
	EVP_PKEY_free(peer);
	EVP_PKEY_free(own);
	return 0;
}
