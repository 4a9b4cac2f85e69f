/* SPDX-License-Identifier: MIT */
/* Reads a PEM file as a server does, and prints a copy of the key's signature of ./message. */
#include <stdio.h>

#include <openssl/err.h>
#include <openssl/pem.h>

int main(int argc, char **argv)
{
	unsigned char message[64];
	unsigned char signature[512];
	size_t len = sizeof signature;
	const int message_len = BIO_read(BIO_new_file("message", "rb"), message, sizeof message);
	EVP_PKEY *key =
		PEM_read_bio_PrivateKey(BIO_new_file(argv[argc - 1], "r"), NULL, NULL, NULL);
	EVP_PKEY *copy = key != NULL ? EVP_PKEY_dup(key) : NULL;
	EVP_MD_CTX *signing = EVP_MD_CTX_new();

	EVP_PKEY_free(key);
	if (copy == NULL || EVP_DigestSignInit(signing, NULL, NULL, NULL, copy) <= 0 ||
	    EVP_DigestSign(signing, signature, &len, message, (size_t)message_len) <= 0 ||
	    ERR_peek_error() != 0) {
		ERR_print_errors_fp(stderr);
		return 1;
	}
	return fwrite(signature, 1, len, stdout) != len;
}
