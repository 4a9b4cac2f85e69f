/* SPDX-License-Identifier: MIT */
/*
 * find_key KEY.pem FILE prints how many places in the file have 8 bytes from one of the key's
 * secrets, in either byte order.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/pem.h>

static uint64_t pieces[8192];
static size_t count;

static void add_secret(const unsigned char *secret, size_t len)
{
	for (size_t i = 0; i + 8 <= len; i++, count += 2) {
		memcpy(&pieces[count], secret + i, 8);
		pieces[count + 1] = __builtin_bswap64(pieces[count]);
	}
}

static int compare(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

int main(int argc, char **argv)
{
	static const char *const names[] = {
		OSSL_PKEY_PARAM_PRIV_KEY,	  OSSL_PKEY_PARAM_RSA_D,
		OSSL_PKEY_PARAM_RSA_FACTOR1,	  OSSL_PKEY_PARAM_RSA_FACTOR2,
		OSSL_PKEY_PARAM_RSA_EXPONENT1,	  OSSL_PKEY_PARAM_RSA_EXPONENT2,
		OSSL_PKEY_PARAM_RSA_COEFFICIENT1,
	};
	static unsigned char is_first[1 << 16], block[1 << 16];
	EVP_PKEY *key =
		argc == 3 ? PEM_read_bio_PrivateKey(BIO_new_file(argv[1], "r"), NULL, NULL, NULL)
			  : NULL;
	FILE *file = key != NULL ? fopen(argv[2], "rb") : NULL;
	unsigned char secret[512];
	size_t len = sizeof secret;
	uint64_t window = 0;
	unsigned found = 0;

	if (file == NULL) {
		return 1;
	}
	const int is_ed25519 = EVP_PKEY_is_a(key, "ED25519");
	if (is_ed25519 && EVP_PKEY_get_raw_private_key(key, secret, &len)) {
		add_secret(secret, len);
		EVP_Digest(secret, len, secret, NULL, EVP_sha512(),
			   NULL); /* the scalar and the prefix */
		add_secret(secret, 64);
	}
	for (size_t i = 0; !is_ed25519 && i < sizeof names / sizeof names[0]; i++) {
		BIGNUM *number = NULL;

		if (EVP_PKEY_get_bn_param(key, names[i], &number)) {
			add_secret(secret, (size_t)BN_bn2bin(number, secret));
		}
	}
	qsort(pieces, count, sizeof pieces[0], compare);
	for (size_t i = 0; i < count; i++) {
		is_first[(uint16_t)pieces[i]] = 1;
	}
	while ((len = fread(block, 1, sizeof block, file)) > 0) {
		for (size_t i = 0; i < len; i++) {
			window = window << 8 | block[i];
			found += is_first[(uint16_t)window] && window != 0 &&
				 bsearch(&window, pieces, count, sizeof window, compare) != NULL;
		}
	}
	printf("%u\n", found);
	return count == 0 || fflush(stdout) != 0;
}
