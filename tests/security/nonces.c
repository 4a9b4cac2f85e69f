/* SPDX-License-Identifier: MIT */
/*
 * nonces CURVE COUNT KEY DIGEST GENERATOR
 *
 * Prints the OpenSSL modules' ECDSA nonces. The generator is "good", "stuck" or "failing".
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/objects.h>
#include <openssl/rand.h>

#include "../../openssl-engine/offload/nonce.h"

static const char *generator;

int RAND_priv_bytes_ex(OSSL_LIB_CTX *ctx, unsigned char *buf, size_t num, unsigned strength)
{
	memset(buf, 0, num);
	if (strcmp(generator, "good") == 0) {
		return RAND_bytes_ex(ctx, buf, num, strength);
	}
	return strcmp(generator, "stuck") == 0;
}

int main(int argc, char **argv)
{
	BIGNUM *key = NULL;
	number nonce;
	number padded_key;
	curve c;

	if (argc != 6 || !BN_dec2bn(&key, argv[3])) {
		return 2;
	}
	generator = argv[5];
	fpgaecc_status status = curve_open(&c, EC_GROUP_new_by_curve_name(OBJ_sn2nid(argv[1])));
	curve_scalar(&status, &c, &padded_key, key);
	const nonce_inputs inputs = { .private_key = number_bytes(&padded_key),
				      .digest = { (const uint8_t *)argv[4], strlen(argv[4]) } };
	for (long count = strtol(argv[2], NULL, 10); status == FPGAECC_OK && count > 0; count--) {
		status = nonce_draw(&nonce, &c, &inputs);
		for (size_t i = 0; status == FPGAECC_OK && i < nonce.len; i++) {
			printf("%02x", nonce.data[i]);
		}
		puts(status == FPGAECC_OK ? "" : fpgaecc_status_name(status));
	}
	return 0;
}
