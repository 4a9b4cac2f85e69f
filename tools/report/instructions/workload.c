/* SPDX-License-Identifier: MIT */
/*
 * Repeats a public-key step of a TLS 1.3 server, with the calls that libssl makes and with fresh
 * contexts each time. OpenSSL's configuration decides which provider does the work.
 *
 *     workload WARM_UP COUNTED sign|sign-pss KEY.pem
 *     workload WARM_UP COUNTED agree ALGORITHM GROUP
 */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/callgrind.h>

#define REQUIRE(condition) require(condition, #condition)

/* What a CertificateVerify message signs: a preamble and a SHA-256 hash. */
#define SIGNED_BYTES (98 + 32)

struct workload {
	void (*step)(const struct workload *workload);
	EVP_PKEY *key;
	bool pss;
	const char *algorithm, *group;
	unsigned char *client_share;
	size_t client_share_len;
};

static void require(bool condition, const char *text)
{
	if (!condition) {
		(void)fprintf(stderr, "workload: failed: %s\n", text);
		ERR_print_errors_fp(stderr);
		exit(EXIT_FAILURE);
	}
}

static void sign(const struct workload *workload)
{
	static const unsigned char message[SIGNED_BYTES];
	EVP_MD_CTX *digest = EVP_MD_CTX_new();
	EVP_PKEY_CTX *context = NULL;
	size_t len = 0;

	REQUIRE(EVP_DigestSignInit_ex(digest, &context, "SHA2-256", NULL, NULL, workload->key,
				      NULL) > 0);
	if (workload->pss) {
		REQUIRE(EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING) > 0);
		REQUIRE(EVP_PKEY_CTX_set_rsa_pss_saltlen(context, RSA_PSS_SALTLEN_DIGEST) > 0);
	}
	REQUIRE(EVP_DigestSign(digest, NULL, &len, message, sizeof message) > 0);
	unsigned char *signature = OPENSSL_malloc(len);
	REQUIRE(signature && EVP_DigestSign(digest, signature, &len, message, sizeof message) > 0);
	OPENSSL_free(signature);
	EVP_MD_CTX_free(digest);
}

static EVP_PKEY *parameters(const struct workload *workload)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, workload->algorithm, NULL);
	EVP_PKEY *key = NULL;

	REQUIRE(EVP_PKEY_paramgen_init(context) > 0);
	REQUIRE(EVP_PKEY_CTX_set_group_name(context, workload->group) > 0);
	REQUIRE(EVP_PKEY_paramgen(context, &key) > 0);
	EVP_PKEY_CTX_free(context);
	return key;
}

static EVP_PKEY *generate_like(EVP_PKEY *template)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, template, NULL);
	EVP_PKEY *key = NULL;

	REQUIRE(EVP_PKEY_keygen_init(context) > 0);
	REQUIRE(EVP_PKEY_keygen(context, &key) > 0);
	EVP_PKEY_CTX_free(context);
	return key;
}

static void derive(EVP_PKEY *own, EVP_PKEY *peer)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, own, NULL);
	size_t len = 0;

	REQUIRE(EVP_PKEY_derive_init(context) > 0);
	REQUIRE(EVP_PKEY_derive_set_peer(context, peer) > 0);
	REQUIRE(EVP_PKEY_derive(context, NULL, &len) > 0);
	unsigned char *secret = OPENSSL_malloc(len);
	REQUIRE(secret && EVP_PKEY_derive(context, secret, &len) > 0);
	OPENSSL_clear_free(secret, len);
	EVP_PKEY_CTX_free(context);
}

static void agree(const struct workload *workload)
{
	EVP_PKEY *client = parameters(workload);
	unsigned char *share = NULL;

	REQUIRE(EVP_PKEY_set1_encoded_public_key(client, workload->client_share,
						 workload->client_share_len) > 0);
	EVP_PKEY *server = generate_like(client);
	REQUIRE(EVP_PKEY_get1_encoded_public_key(server, &share) > 0);
	OPENSSL_free(share);
	derive(server, client);
	EVP_PKEY_free(server);
	EVP_PKEY_free(client);
}

static struct workload signing(const char *path, bool pss)
{
	BIO *file = BIO_new_file(path, "r");
	EVP_PKEY *key = file ? PEM_read_bio_PrivateKey(file, NULL, NULL, NULL) : NULL;

	REQUIRE(key != NULL);
	BIO_free(file);
	return (struct workload){ .step = sign, .key = key, .pss = pss };
}

static struct workload agreement(const char *algorithm, const char *group)
{
	struct workload workload = { .step = agree, .algorithm = algorithm, .group = group };
	EVP_PKEY *template = parameters(&workload);

	workload.key = generate_like(template);
	workload.client_share_len =
		EVP_PKEY_get1_encoded_public_key(workload.key, &workload.client_share);
	EVP_PKEY_free(template);
	return workload;
}

static struct workload prepare(int count, char **words)
{
	if (count == 2 && strcmp(words[0], "sign") == 0) {
		return signing(words[1], false);
	}
	if (count == 2 && strcmp(words[0], "sign-pss") == 0) {
		return signing(words[1], true);
	}
	REQUIRE(count == 3 && strcmp(words[0], "agree") == 0);
	return agreement(words[1], words[2]);
}

static void repeat(const struct workload *workload, const char *times)
{
	for (long i = strtol(times, NULL, 10); i > 0; i--) {
		workload->step(workload);
	}
}

int main(int argc, char **argv)
{
	REQUIRE(argc > 3);
	struct workload workload = prepare(argc - 3, argv + 3);

	repeat(&workload, argv[1]);
	CALLGRIND_START_INSTRUMENTATION;
	repeat(&workload, argv[2]);
	CALLGRIND_STOP_INSTRUMENTATION;

	EVP_PKEY_free(workload.key);
	OPENSSL_free(workload.client_share);
	return EXIT_SUCCESS;
}
