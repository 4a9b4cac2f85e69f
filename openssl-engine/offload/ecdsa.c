/* SPDX-License-Identifier: MIT */
/* ECDSA signing, whole or in two halves, and verification. */
#include <openssl/crypto.h>
#include <openssl/err.h>

#include "curve.h"
#include "device.h"
#include "nonce.h"
#include "offload.h"
#include "policy.h"

/* A real curve never needs a second nonce. The bound is for degenerate explicit parameters. */
enum {
	MAX_NONCES = 64
};

static const char TWO_HALVES[] = "ECDSA signing in two halves";

offload_result offload_ecdsa_sign(BIGNUM *r, BIGNUM *s, const EC_GROUP *group,
				  const BIGNUM *private_key, const uint8_t *digest,
				  size_t digest_len)
{
	if (!offload_is_chosen(OFFLOAD_ECDSA_SIGN)) {
		return OFFLOAD_SOFTWARE;
	}
	curve c;
	fpgaecc_ec_key *key = NULL;
	fpgaecc_status status = curve_open(&c, group);
	number nonce = { 0 };
	number r_out = { .len = c.order_len };
	number s_out = { .len = c.order_len };

	curve_private_key(&status, &c, &key, private_key);
	if (status == FPGAECC_OK) {
		int nonces = 0;
		do {
			status = FPGAECC_OK;
			nonce_draw(&status, &nonce, &c, private_key, digest, digest_len);
			for (attempt a = { 0 }; attempt_next(&a, &status);) {
				status = fpgaecc_ecdsa_sign_with_nonce(
					a.device, r_out.data, s_out.data, c.order_len, key, digest,
					digest_len, nonce.data, nonce.len, offload_secret_flags(),
					a.job);
			}
		} while (status == FPGAECC_ERR_RETRY && ++nonces < MAX_NONCES);
	}
	number_get(&status, r, &r_out);
	number_get(&status, s, &s_out);
	OPENSSL_cleanse(&nonce, sizeof nonce);
	fpgaecc_ec_key_free(key);
	curve_close(&c);
	return offload_settle(status, OFFLOAD_ECDSA_SIGN, "ECDSA signing");
}

/* Draws k and gives r = x(k * G) mod n, or FPGAECC_ERR_RETRY if that is 0. */
static fpgaecc_status commit_to_nonce(number *k, BIGNUM *r, BIGNUM *y, const curve *c)
{
	fpgaecc_status status = FPGAECC_OK;

	nonce_draw(&status, k, c, NULL, NULL, 0);
	curve_base_multiple(&status, c, r, y, k);
	if (status != FPGAECC_OK) {
		return status;
	}
	if (!BN_nnmod(r, r, c->order, c->scratch)) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	return BN_is_zero(r) ? FPGAECC_ERR_RETRY : FPGAECC_OK;
}

/* The order is prime, so 1 / k = k ^ (n - 2), in a time that does not depend on k. */
static void invert(fpgaecc_status *status, number *k, const curve *c)
{
	BIGNUM *less_two = curve_temporary(status, c);
	number order;
	number exponent;

	if (*status == FPGAECC_OK &&
	    (BN_copy(less_two, c->order) == NULL || !BN_sub_word(less_two, 2))) {
		*status = FPGAECC_ERR_NO_MEMORY;
	}
	number_set(status, &order, c->order, FPGAECC_ERR_CURVE);
	number_set(status, &exponent, less_two, FPGAECC_ERR_CURVE);
	for (attempt a = { 0 }; attempt_next(&a, status);) {
		*status = fpgaecc_mod_exp(a.device, k->data, k->len, k->data, k->len, exponent.data,
					  exponent.len, order.data, order.len,
					  FPGAECC_PUBLIC_EXPONENT, a.job);
	}
}

offload_result offload_ecdsa_sign_setup(BIGNUM *kinv, BIGNUM *r, const EC_GROUP *group)
{
	if (!offload_is_chosen(OFFLOAD_ECDSA_SIGN)) {
		return OFFLOAD_SOFTWARE;
	}
	if (!offload_allow_unmasked(TWO_HALVES)) {
		return OFFLOAD_ERROR;
	}
	curve c;
	fpgaecc_status status = curve_open(&c, group);
	BIGNUM *y = curve_temporary(&status, &c);
	number k = { 0 };

	if (status == FPGAECC_OK) {
		int nonces = 0;
		do {
			status = commit_to_nonce(&k, r, y, &c);
		} while (status == FPGAECC_ERR_RETRY && ++nonces < MAX_NONCES);
	}
	invert(&status, &k, &c);
	BN_set_flags(kinv, BN_FLG_CONSTTIME);
	number_get(&status, kinv, &k);
	OPENSSL_cleanse(&k, sizeof k);
	curve_close(&c);
	return offload_settle(status, OFFLOAD_ECDSA_SIGN, "ECDSA set-up");
}

/* The digest's leftmost bits, as many as the order has, reduced modulo the order. */
static void reduce_digest(fpgaecc_status *status, const curve *c, number *out,
			  const uint8_t *digest, size_t digest_len)
{
	BIGNUM *value = curve_temporary(status, c);

	if (*status == FPGAECC_OK) {
		const int len = (int)(digest_len < c->order_len ? digest_len : c->order_len);
		const int excess = 8 * len - BN_num_bits(c->order);
		if (BN_bin2bn(digest, len, value) == NULL ||
		    !BN_rshift(value, value, excess > 0 ? excess : 0) ||
		    !BN_nnmod(value, value, c->order, c->scratch)) {
			*status = FPGAECC_ERR_NO_MEMORY;
		}
	}
	number_pad(status, out, value, c->order_len, FPGAECC_ERR_OPERAND_RANGE);
}

offload_result offload_ecdsa_sign_finish(BIGNUM *s, const EC_GROUP *group,
					 const BIGNUM *private_key, const uint8_t *digest,
					 size_t digest_len, const BIGNUM *kinv, const BIGNUM *r)
{
	if (!offload_is_chosen(OFFLOAD_ECDSA_SIGN)) {
		return OFFLOAD_SOFTWARE;
	}
	if (!offload_allow_unmasked(TWO_HALVES)) {
		return OFFLOAD_ERROR;
	}
	struct {
		number order, digest, r, kinv, value;
	} n;
	curve c;
	fpgaecc_status status = curve_open(&c, group);
	const size_t len = c.order_len;
	uint8_t *value = n.value.data;

	if (status == FPGAECC_OK && private_key == NULL) {
		status = FPGAECC_ERR_NO_PRIVATE_KEY;
	} else if (status == FPGAECC_OK && BN_is_zero(private_key)) {
		status = FPGAECC_ERR_SCALAR_RANGE;
	} else if (status == FPGAECC_OK && BN_is_zero(r)) {
		status = FPGAECC_ERR_SIGNATURE_RANGE;
	}
	number_pad(&status, &n.order, c.order, len, FPGAECC_ERR_CURVE);
	number_pad(&status, &n.value, private_key, len, FPGAECC_ERR_SCALAR_RANGE);
	number_pad(&status, &n.kinv, kinv, len, FPGAECC_ERR_NONCE_RANGE);
	number_pad(&status, &n.r, r, len, FPGAECC_ERR_SIGNATURE_RANGE);
	reduce_digest(&status, &c, &n.digest, digest, digest_len);

	/* s = (key * r + digest) * kinv */
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_mod_mul(a.device, value, len, value, len, n.r.data, len,
					 n.order.data, len, 0, a.job);
	}
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_mod_add(a.device, value, len, value, len, n.digest.data, len,
					 n.order.data, len, 0, a.job);
	}
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_mod_mul(a.device, value, len, value, len, n.kinv.data, len,
					 n.order.data, len, 0, a.job);
	}
	number_get(&status, s, &n.value);
	if (status == FPGAECC_OK && BN_is_zero(s)) {
		ERR_raise(ERR_LIB_EC, EC_R_NEED_NEW_SETUP_VALUES);
		status = FPGAECC_ERR_RETRY;
	}
	OPENSSL_cleanse(&n, sizeof n);
	curve_close(&c);
	return offload_settle(status, OFFLOAD_ECDSA_SIGN, "ECDSA signing");
}

offload_result offload_ecdsa_verify(bool *valid, const EC_GROUP *group, const EC_POINT *public_key,
				    const uint8_t *digest, size_t digest_len, const BIGNUM *r,
				    const BIGNUM *s)
{
	if (!offload_is_chosen(OFFLOAD_ECDSA_VERIFY)) {
		return OFFLOAD_SOFTWARE;
	}
	curve c;
	point q;
	number r_in;
	number s_in;
	fpgaecc_ec_key *key = NULL;
	fpgaecc_status status = curve_open(&c, group);

	curve_point(&status, &c, &q, public_key);
	number_pad(&status, &r_in, r, c.order_len, FPGAECC_ERR_SIGNATURE_RANGE);
	number_pad(&status, &s_in, s, c.order_len, FPGAECC_ERR_SIGNATURE_RANGE);
	if (status == FPGAECC_OK) {
		status = fpgaecc_ec_key_new(&key, c.handle, NULL, 0, q.x.data, q.y.data,
					    c.field_len, 0);
	}
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_ecdsa_verify(a.device, key, digest, digest_len, r_in.data,
					      s_in.data, c.order_len, 0, a.job);
	}
	fpgaecc_ec_key_free(key);
	curve_close(&c);

	*valid = status == FPGAECC_OK;
	if (status == FPGAECC_ERR_BAD_SIGNATURE || status == FPGAECC_ERR_SIGNATURE_RANGE) {
		return OFFLOAD_DONE;
	}
	return offload_settle(status, OFFLOAD_ECDSA_VERIFY, "ECDSA verification");
}
