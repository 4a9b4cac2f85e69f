/* SPDX-License-Identifier: MIT */
#include "ecdsa_halves.h"

#include <openssl/async.h>
#include <openssl/crypto.h>
#include <openssl/err.h>

#include "offload/device.h"
#include "offload/offload.h"

/* Draws k and gives r = x(k * G) mod n, or FPGAECC_ERR_RETRY if that is 0. */
static fpgaecc_status commit_to_nonce(number *k, BIGNUM *r, const curve *c, BN_CTX *pool)
{
	fpgaecc_status status = nonce_draw(k, c, &(nonce_inputs){ 0 });
	point product;

	if (status == FPGAECC_OK) {
		status = offload_base_multiple(&product, c, k);
	}
	number_get(&status, r, &product.x);
	if (status != FPGAECC_OK) {
		return status;
	}
	if (!BN_nnmod(r, r, EC_GROUP_get0_order(c->group), pool)) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	return BN_is_zero(r) ? FPGAECC_ERR_RETRY : FPGAECC_OK;
}

/* The order is prime, so 1 / k = k ^ (n - 2), in a time that does not depend on k. */
static fpgaecc_status invert(number *k, const curve *c)
{
	BIGNUM *less_two = BN_dup(EC_GROUP_get0_order(c->group));
	fpgaecc_status status =
		less_two != NULL && BN_sub_word(less_two, 2) ? FPGAECC_OK : FPGAECC_ERR_NO_MEMORY;
	number exponent;

	number_set(&status, &exponent, less_two, FPGAECC_ERR_CURVE);
	BN_free(less_two);
	return status == FPGAECC_OK ? offload_public_power(k, &exponent, &c->order) : status;
}

fpgaecc_status ecdsa_first_half(BIGNUM *kinv, BIGNUM *r, const curve *c)
{
	BN_CTX *pool = BN_CTX_new();
	fpgaecc_status status = pool != NULL ? FPGAECC_ERR_RETRY : FPGAECC_ERR_NO_MEMORY;
	number k = { 0 };

	ASYNC_block_pause();
	for (int tries = 0; status == FPGAECC_ERR_RETRY && tries < NONCE_MAX_TRIES; tries++) {
		status = commit_to_nonce(&k, r, c, pool);
	}
	if (status == FPGAECC_OK) {
		status = invert(&k, c);
	}
	ASYNC_unblock_pause();
	BN_set_flags(kinv, BN_FLG_CONSTTIME);
	number_get(&status, kinv, &k);
	OPENSSL_cleanse(&k, sizeof k);
	BN_CTX_free(pool);
	return status;
}

/* value = value * other, or value + other, modulo the order. It chains on *status. */
static void combine(fpgaecc_status *status, __typeof__(fpgaecc_mod_mul) *operation, number *value,
		    const number *other, const curve *c)
{
	const size_t len = c->order.len;

	for (attempt a = { 0 }; attempt_next(&a, status);) {
		*status = operation(a.device, value->data, len, value->data, len, other->data, len,
				    c->order.data, len, 0, a.job);
	}
}

fpgaecc_status ecdsa_second_half(BIGNUM *s, const curve *c, const BIGNUM *private_key,
				 fpgaecc_bytes digest, const BIGNUM *kinv, const BIGNUM *r)
{
	struct {
		number digest, r, kinv, value;
	} n;
	fpgaecc_status status = FPGAECC_OK;

	if (private_key != NULL && BN_is_zero(private_key)) {
		return FPGAECC_ERR_SCALAR_RANGE;
	}
	curve_scalar(&status, c, &n.value, private_key);
	if (status == FPGAECC_OK && BN_is_zero(r)) {
		status = FPGAECC_ERR_SIGNATURE_RANGE;
	}
	number_pad(&status, &n.kinv, kinv, c->order.len, FPGAECC_ERR_NONCE_RANGE);
	number_pad(&status, &n.r, r, c->order.len, FPGAECC_ERR_SIGNATURE_RANGE);
	curve_reduce_digest(&status, c, &n.digest, digest);

	/* s = (key * r + digest) * kinv */
	ASYNC_block_pause();
	combine(&status, fpgaecc_mod_mul, &n.value, &n.r, c);
	combine(&status, fpgaecc_mod_add, &n.value, &n.digest, c);
	combine(&status, fpgaecc_mod_mul, &n.value, &n.kinv, c);
	ASYNC_unblock_pause();
	number_get(&status, s, &n.value);
	if (status == FPGAECC_OK && BN_is_zero(s)) {
		ERR_raise(ERR_LIB_EC, EC_R_NEED_NEW_SETUP_VALUES);
		status = FPGAECC_ERR_RETRY;
	}
	OPENSSL_cleanse(&n, sizeof n);
	return status;
}
