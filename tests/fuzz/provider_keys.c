/* SPDX-License-Identifier: MIT */
/*
 * A byte that picks a kind of file, a field with that file in DER, and then a signature. The
 * provider must read the file as OpenSSL alone does. The key then goes to the mock device.
 */
#include <openssl/core.h>
#include <openssl/decoder.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include "fuzz.h"
#include "mock_device.h"

#define PREFERENCE "?provider=fpgaecc"
#define MAX_BYTES 2048

WRAPPED(fpgaecc_open);

/* As KEY_FILES in seeds.py. */
static const struct form {
	const char *type, *structure;
	int selection;
} forms[] = {
	{ "EC", "type-specific", EVP_PKEY_KEY_PARAMETERS },
	{ "DH", "type-specific", EVP_PKEY_KEY_PARAMETERS },
	{ "DHX", "type-specific", EVP_PKEY_KEY_PARAMETERS },
	{ "EC", "type-specific", EVP_PKEY_KEYPAIR },
	{ "EC", "SubjectPublicKeyInfo", EVP_PKEY_PUBLIC_KEY },
	{ "RSA", "type-specific", EVP_PKEY_KEYPAIR },
};
#define FORM_COUNT (sizeof forms / sizeof forms[0])

/* Making a decoder takes far longer than using it. */
static struct reader {
	OSSL_LIB_CTX *library;
	OSSL_DECODER_CTX *decoder[FORM_COUNT];
	EVP_PKEY *key;
} alone, with_provider;

fpgaecc_status __wrap_fpgaecc_open(fpgaecc_device **device, const char *name, uint32_t flags)
{
	REQUIRE(name != NULL && flags == 0);
	return mock_open(device, (struct input){ 0 }, (struct input){ 0 });
}

static void start(struct reader *reader)
{
	OSSL_LIB_CTX *library = reader->library = OSSL_LIB_CTX_new();

	REQUIRE(library != NULL && OSSL_PROVIDER_load(library, "default") != NULL);
	REQUIRE(reader == &alone ||
		(OSSL_PROVIDER_add_builtin(library, "fpgaecc", OSSL_provider_init) &&
		 OSSL_PROVIDER_load(library, "fpgaecc") != NULL &&
		 EVP_set_default_properties(library, PREFERENCE)));
	for (size_t i = 0; i < FORM_COUNT; i++) {
		reader->decoder[i] = OSSL_DECODER_CTX_new_for_pkey(
			&reader->key, "DER", forms[i].structure, forms[i].type, forms[i].selection,
			library, NULL);
		REQUIRE(reader->decoder[i] != NULL);
	}
}

static EVP_PKEY *read_key(struct reader *reader, size_t form, const uint8_t *der, size_t len)
{
	reader->key = NULL;
	return OSSL_DECODER_from_data(reader->decoder[form], &der, &len) ? reader->key : NULL;
}

/* The mock's results are zero, which no signature may match. */
static void use(EVP_PKEY *key, struct input signature)
{
	static const uint8_t digest[32] = { 1 };
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(with_provider.library, key, NULL);
	EVP_PKEY *generated = NULL;
	uint8_t output[MAX_BYTES];
	size_t len = sizeof output;

	REQUIRE(context != NULL);
	REQUIRE(EVP_PKEY_verify_init(context) <= 0 ||
		EVP_PKEY_verify(context, signature.next, signature.left, digest, sizeof digest) <=
			0);
	if (EVP_PKEY_sign_init(context) > 0) {
		(void)EVP_PKEY_sign(context, output, &len, digest, sizeof digest);
	}
	len = sizeof output;
	if (EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer_ex(context, key, 0) > 0) {
		(void)EVP_PKEY_derive(context, output, &len);
	}
	/* An RSA key would be searched for in software. */
	if (!EVP_PKEY_is_a(key, "RSA") && EVP_PKEY_keygen_init(context) > 0) {
		(void)EVP_PKEY_keygen(context, &generated);
	}
	EVP_PKEY_free(generated);
	EVP_PKEY_CTX_free(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size };
	const size_t form = take_number(&input, 1) % FORM_COUNT;
	size_t len = 0;
	uint8_t *der = take_field(&input, &len);

	if (der == NULL) {
		return 0;
	}
	if (alone.library == NULL) {
		REQUIRE(setenv("FPGAECC_STRICT", "1", 1) == 0);
		start(&alone);
		start(&with_provider);
	}
	EVP_PKEY *expected = read_key(&alone, form, der, len);
	EVP_PKEY *key = read_key(&with_provider, form, der, len);

	REQUIRE((key == NULL) == (expected == NULL));
	if (key != NULL) {
		REQUIRE(EVP_PKEY_get_bits(key) == EVP_PKEY_get_bits(expected));
		use(key, input);
	}
	EVP_PKEY_free(key);
	EVP_PKEY_free(expected);
	free(der);
	ERR_clear_error();
	return 0;
}
