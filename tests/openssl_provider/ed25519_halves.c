/* SPDX-License-Identifier: MIT */
/* ed25519_halves FILE: imports the private and the public key in FILE, and signs "abc" 3 times. */
#include <stdio.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>

int main(int argc, char **argv)
{
	unsigned char halves[64];
	OSSL_PARAM params[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, halves, 32),
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, halves + 32, 32),
		OSSL_PARAM_END,
	};
	FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
	EVP_PKEY_CTX *importer = EVP_PKEY_CTX_new_from_name(NULL, "ED25519", NULL);
	EVP_PKEY *key = NULL;
	int ok = file != NULL && fread(halves, sizeof halves, 1, file) == 1 &&
		 EVP_PKEY_fromdata_init(importer) > 0 &&
		 EVP_PKEY_fromdata(importer, &key, EVP_PKEY_KEYPAIR, params) > 0;

	for (int i = 0; ok && i < 3; i++) {
		EVP_MD_CTX *signer = EVP_MD_CTX_new();
		unsigned char signature[64];
		size_t len = sizeof signature;

		ok = EVP_DigestSignInit(signer, NULL, NULL, NULL, key) > 0 &&
		     EVP_DigestSign(signer, signature, &len, (const unsigned char *)"abc", 3) > 0 &&
		     fwrite(signature, len, 1, stdout) == 1;
		EVP_MD_CTX_free(signer);
	}
	ERR_print_errors_fp(stderr);
	EVP_PKEY_free(key);
	EVP_PKEY_CTX_free(importer);
	return file == NULL || fclose(file) != 0 || !ok;
}
