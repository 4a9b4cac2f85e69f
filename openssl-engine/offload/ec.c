/* SPDX-License-Identifier: MIT */
/* Elliptic-curve key generation and key agreement. */
#include <openssl/err.h>

#include "device.h"
#include "offload.h"
#include "policy.h"

/* At least half of the draws are in range, so this is reached only with a stuck generator. */
enum {
	MAX_DRAWS = 128
};

fpgaecc_status offload_base_multiple(point *product, const curve *c, const number *k)
{
	fpgaecc_status status = FPGAECC_OK;

	product->x.len = product->y.len = c->field_len;
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_point_mul(a.device, product->x.data, product->y.data, c->field_len,
					   c->handle, k->data, k->len, NULL, NULL, 0,
					   offload_secret_flags(), a.job);
	}
	return status;
}

static fpgaecc_status draw_scalar(BIGNUM *scalar, const BIGNUM *limit, BN_CTX *library)
{
	BN_set_flags(scalar, BN_FLG_CONSTTIME);
	for (int draw = 0; draw < MAX_DRAWS && BN_priv_rand_range_ex(scalar, limit, 0, library);
	     draw++) {
		if (!BN_is_zero(scalar)) {
			return FPGAECC_OK;
		}
	}
	return FPGAECC_ERR_RANDOM;
}

fpgaecc_status offload_ec_keygen(number *private_key, point *public_key, const curve *c,
				 const BIGNUM *limit, OSSL_LIB_CTX *library)
{
	BN_CTX *pool = BN_CTX_new_ex(library);
	BIGNUM *scalar = BN_secure_new();
	fpgaecc_status status = pool != NULL && scalar != NULL ? draw_scalar(scalar, limit, pool)
							       : FPGAECC_ERR_NO_MEMORY;

	curve_scalar(&status, c, private_key, scalar);
	BN_clear_free(scalar);
	BN_CTX_free(pool);
	return status == FPGAECC_OK ? offload_base_multiple(public_key, c, private_key) : status;
}

fpgaecc_status offload_ecdh(number *secret, const curve *c, fpgaecc_bytes private_key,
			    const point *peer, bool cofactor)
{
	/* OpenSSL validates a peer when it is set, unless the program declines that. */
	const uint32_t flags =
		offload_secret_flags() | (cofactor ? FPGAECC_COFACTOR : FPGAECC_PEER_VALIDATED);
	fpgaecc_status status = FPGAECC_OK;

	secret->len = c->field_len;
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		fpgaecc_ec_key *key = NULL;

		status = fpgaecc_ec_key_new(&key, c->handle, private_key.data, private_key.len,
					    NULL, NULL, 0, 0);
		if (status == FPGAECC_OK) {
			status =
				fpgaecc_ecdh(a.device, secret->data, secret->len, key, peer->x.data,
					     peer->y.data, c->field_len, flags, a.job);
		}
		fpgaecc_ec_key_free(key);
	}
	if (status == FPGAECC_ERR_AT_INFINITY) {
		ERR_raise(ERR_LIB_EC, EC_R_POINT_AT_INFINITY);
		ERR_raise(ERR_LIB_EC, EC_R_POINT_ARITHMETIC_FAILURE);
	}
	return status;
}
