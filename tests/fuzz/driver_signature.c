/* SPDX-License-Identifier: MIT */
/*
 * A byte that picks a curve, fields with a public key and a signature, and then a digest. The
 * driver must send the device just those signatures that OpenSSL finds to be strict DER.
 */
#include <openssl/ec.h>

#include <crypto/ecdsa.h>

#include "driver_operand.h"

static const struct fpgaecc_hw_curve *pick_curve(unsigned int choice)
{
	static const struct fpgaecc_hw_curve *curves[32];
	static unsigned int count, next;

	while (count < sizeof curves / sizeof curves[0] &&
	       (curves[count] = fpgaecc_curve_next(&next)) != NULL) {
		count++;
	}
	REQUIRE(count > 0);
	return curves[choice % count];
}

static bool fits(const BIGNUM *value, int bits)
{
	return !BN_is_negative(value) && !BN_is_zero(value) && BN_num_bits(value) <= bits;
}

/* NULL unless the bytes are the only encoding of an r and an s of the right size. */
static ECDSA_SIG *strictly_decoded(const uint8_t *der, size_t len, int bits)
{
	const uint8_t *next = der;
	uint8_t *again = NULL;
	ECDSA_SIG *signature = d2i_ECDSA_SIG(NULL, &next, (long)len);
	const bool strict = signature != NULL && i2d_ECDSA_SIG(signature, &again) == (int)len &&
			    memcmp(again, der, len) == 0 &&
			    fits(ECDSA_SIG_get0_r(signature), bits) &&
			    fits(ECDSA_SIG_get0_s(signature), bits);

	OPENSSL_free(again);
	if (!strict) {
		ECDSA_SIG_free(signature);
	}
	return strict ? signature : NULL;
}

static void verify(struct crypto_akcipher *tfm, int order_bits, struct input input)
{
	const size_t wanted = take_number(&input, 2);
	struct scatterlist source = { .len = input.left };

	source.bytes = take_copy(&input, &source.len);
	if (wanted >= source.len) {
		free(source.bytes);
		return;
	}
	struct akcipher_request request = { tfm, &source, NULL, wanted, source.len - wanted };
	ECDSA_SIG *expected = strictly_decoded(source.bytes, wanted, order_bits);

	jobs_run = 0;
	REQUIRE(tfm->alg->verify(&request) < 0); /* No r matches a result of zero. */
	/* A rejection is tried twice. */
	REQUIRE(jobs_run == 2 * (expected != NULL && source.len <= FPGAECC_HW_MAX_MODULUS_BYTES));
	if (jobs_run > 0) {
		BIGNUM *digest = BN_bin2bn(source.bytes + wanted, (int)request.dst_len, NULL);

		REQUIRE(BN_rshift(digest, digest, max(0, 8 * (int)request.dst_len - order_bits)));
		require_operand(&last_job, FPGAECC_BLOCK_DIGEST, digest);
		require_operand(&last_job, FPGAECC_BLOCK_SIGNATURE_R,
				BN_dup(ECDSA_SIG_get0_r(expected)));
		require_operand(&last_job, FPGAECC_BLOCK_SIGNATURE_S,
				BN_dup(ECDSA_SIG_get0_s(expected)));
	}
	ECDSA_SIG_free(expected);
	free(source.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size };
	struct fpgaecc_alg alg = { .curve = pick_curve(take_number(&input, 1)) };
	const int len = (int)fpgaecc_curve_bytes(alg.curve);
	size_t key_len = 0;
	uint8_t *key = take_field(&input, &key_len);

	REQUIRE(fpgaecc_ecdsa_family.add(&alg) == 0);
	struct crypto_akcipher tfm = { &alg.akcipher, calloc(1, alg.akcipher.base.cra_ctxsize) };
	REQUIRE(alg.akcipher.init(&tfm) == 0);
	if (alg.akcipher.set_pub_key(&tfm, key, key_len) == 0) {
		REQUIRE(key_len == 1 + 2 * (size_t)len && key[0] == POINT_CONVERSION_UNCOMPRESSED);
		require_operand(&last_job, FPGAECC_BLOCK_POINT_X, BN_bin2bn(key + 1, len, NULL));
		require_operand(&last_job, FPGAECC_BLOCK_POINT_Y,
				BN_bin2bn(key + 1 + len, len, NULL));
		verify(&tfm, alg.curve->order_bits, input);
	}
	alg.akcipher.exit(&tfm);
	free(tfm.context);
	free(key);
	return 0;
}
