/* SPDX-License-Identifier: MIT */
/*
 * rsa_kem KEY.der
 *
 * Encapsulates a secret and decapsulates it. Writes the ciphertext, then both secrets.
 */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/x509.h>
#include <stdio.h>

#define ROOM 512

int main(int argc, char **argv)
{
	BIO *file = argc == 2 ? BIO_new_file(argv[1], "rb") : NULL;
	EVP_PKEY *key = file != NULL ? d2i_PrivateKey_bio(file, NULL) : NULL;
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
	unsigned char parts[3][ROOM];
	size_t lens[3] = { ROOM, ROOM, ROOM };

	const int ok = EVP_PKEY_encapsulate_init(context, NULL) > 0 &&
		       EVP_PKEY_CTX_set_kem_op(context, "RSASVE") > 0 &&
		       EVP_PKEY_encapsulate(context, parts[0], &lens[0], parts[1], &lens[1]) > 0 &&
		       EVP_PKEY_decapsulate_init(context, NULL) > 0 &&
		       EVP_PKEY_CTX_set_kem_op(context, "RSASVE") > 0 &&
		       EVP_PKEY_decapsulate(context, parts[2], &lens[2], parts[0], lens[0]) > 0;

	for (size_t i = 0; ok && i < 3; i++) {
		(void)fwrite(parts[i], 1, lens[i], stdout);
	}
	ERR_print_errors_fp(stderr);
	EVP_PKEY_CTX_free(context);
	EVP_PKEY_free(key);
	BIO_free(file);
	return !ok;
}
