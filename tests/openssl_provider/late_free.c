/* SPDX-License-Identifier: MIT */
/* late_free KEY.pem: signs, and frees the key in an exit handler that runs after OpenSSL's. */
#include <stdio.h>
#include <stdlib.h>

#include <openssl/evp.h>
#include <openssl/pem.h>

static EVP_PKEY *key;

static void free_key(void)
{
	EVP_PKEY_free(key);
	puts("freed");
}

int main(int argc, char **argv)
{
	unsigned char signature[256];
	size_t len = sizeof signature;

	if (argc != 2 || atexit(free_key) != 0) {
		return 2;
	}
	BIO *file = BIO_new_file(argv[1], "r");
	EVP_MD_CTX *hash = EVP_MD_CTX_new();

	key = PEM_read_bio_PrivateKey(file, NULL, NULL, NULL);
	const int ok = EVP_DigestSignInit_ex(hash, NULL, "SHA256", NULL, NULL, key, NULL) > 0 &&
		       EVP_DigestSign(hash, signature, &len, NULL, 0) > 0;
	EVP_MD_CTX_free(hash);
	BIO_free(file);
	return !ok;
}
