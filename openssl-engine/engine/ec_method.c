/* SPDX-License-Identifier: MIT */
#include <openssl/crypto.h>
#include <openssl/err.h>

#include "ecdsa_halves.h"
#include "methods.h"
#include "offload/errors.h"
#include "offload/offload.h"
#include "offload/pause.h"
#include "outcome.h"

/* OpenSSL's own functions. sign and verify only convert DER, and call back into the method. */
static struct {
	int (*keygen)(EC_KEY *);
	int (*compute_key)(unsigned char **, size_t *, const EC_POINT *, const EC_KEY *);
	int (*sign)(int, const unsigned char *, int, unsigned char *, unsigned int *,
		    const BIGNUM *, const BIGNUM *, EC_KEY *);
	int (*sign_setup)(EC_KEY *, BN_CTX *, BIGNUM **, BIGNUM **);
	ECDSA_SIG *(*sign_sig)(const unsigned char *, int, const BIGNUM *, const BIGNUM *,
			       EC_KEY *);
	int (*verify)(int, const unsigned char *, int, const unsigned char *, int, EC_KEY *);
	int (*verify_sig)(const unsigned char *, int, const ECDSA_SIG *, EC_KEY *);
} software;

/* What one operation holds while it waits for the device. */
typedef struct work {
	curve curve;
	number private_key;
	guard guard;
} work;

static void release_work(void *data)
{
	work *w = data;

	curve_close(&w->curve);
	OPENSSL_cleanse(&w->private_key, sizeof w->private_key);
}

/* Call guard_end() on its guard whatever the status. */
static fpgaecc_status start_work(work *w, const EC_KEY *key)
{
	const fpgaecc_status status = curve_open(&w->curve, EC_KEY_get0_group(key));

	guard_resource(&w->guard, release_work, w);
	return status;
}

/* SM2 signing inverts 1 + key, so its keys stop one short of everyone else's. */
static bool get_key_limit(BIGNUM *limit, const EC_KEY *key)
{
	const bool sm2 = (EC_KEY_get_flags(key) & EC_FLAG_SM2_RANGE) != 0;

	return limit != NULL && EC_GROUP_get_order(EC_KEY_get0_group(key), limit, NULL) &&
	       BN_sub_word(limit, sm2 ? 1 : 0);
}

static void install_key(fpgaecc_status *status, EC_KEY *key, const number *private_key,
			const point *public_key)
{
	const EC_GROUP *group = EC_KEY_get0_group(key);
	EC_POINT *product = EC_POINT_new(group);
	BIGNUM *scalar = BN_secure_new();
	BIGNUM *x = BN_new();
	BIGNUM *y = BN_new();

	if (*status == FPGAECC_OK &&
	    (product == NULL || scalar == NULL || x == NULL || y == NULL)) {
		*status = FPGAECC_ERR_NO_MEMORY;
	}
	number_get(status, scalar, private_key);
	number_get(status, x, &public_key->x);
	number_get(status, y, &public_key->y);
	/* OpenSSL checks here that the device's point is on the curve. */
	if (*status == FPGAECC_OK &&
	    !(EC_POINT_set_affine_coordinates(group, product, x, y, NULL) &&
	      EC_KEY_set_private_key(key, scalar) && EC_KEY_set_public_key(key, product))) {
		*status = FPGAECC_ERR_CHECK_FAILED;
	}
	BN_free(y);
	BN_free(x);
	BN_clear_free(scalar);
	EC_POINT_free(product);
}

static int keygen(EC_KEY *key)
{
	if (!offload_is_chosen(OFFLOAD_EC_KEYGEN)) {
		return software.keygen(key);
	}
	work w;
	point public_key;
	fpgaecc_status status = start_work(&w, key);
	BIGNUM *limit = BN_new();

	if (status == FPGAECC_OK) {
		status = get_key_limit(limit, key) ? offload_ec_keygen(&w.private_key, &public_key,
								       &w.curve, limit, NULL)
						   : FPGAECC_ERR_NO_MEMORY;
	}
	install_key(&status, key, &w.private_key, &public_key);
	BN_free(limit);
	guard_end(&w.guard);

	const outcome result = outcome_of(status, OFFLOAD_EC_KEYGEN, "EC key generation");
	return result == OUTCOME_SOFTWARE ? software.keygen(key) : result == OUTCOME_DONE;
}

static int compute_key(unsigned char **out, size_t *out_len, const EC_POINT *peer,
		       const EC_KEY *key)
{
	if (!offload_is_chosen(OFFLOAD_ECDH)) {
		return software.compute_key(out, out_len, peer, key);
	}
	if (EC_KEY_get0_group(key) == NULL) {
		ERR_raise(ERR_LIB_EC, EC_R_MISSING_PARAMETERS);
		return 0;
	}
	const bool cofactor = (EC_KEY_get_flags(key) & EC_FLAG_COFACTOR_ECDH) != 0;
	work w;
	point q;
	number secret;
	fpgaecc_status status = start_work(&w, key);

	curve_scalar(&status, &w.curve, &w.private_key, EC_KEY_get0_private_key(key));
	curve_point(&status, &w.curve, &q, peer);
	if (status == FPGAECC_OK) {
		status =
			offload_ecdh(&secret, &w.curve, number_bytes(&w.private_key), &q, cofactor);
	}
	guard_end(&w.guard);

	const outcome result = outcome_of(status, OFFLOAD_ECDH, "ECDH");
	if (result != OUTCOME_DONE) {
		return result == OUTCOME_SOFTWARE && software.compute_key(out, out_len, peer, key);
	}
	*out = OPENSSL_memdup(secret.data, secret.len);
	*out_len = secret.len;
	OPENSSL_cleanse(&secret, sizeof secret);
	return *out != NULL;
}

static bool may_sign_in_halves(void)
{
	if (offload_is_masked()) {
		offload_raise(OFFLOAD_REASON_MASKED,
			      "ECDSA signing with a separate setup step cannot be masked");
	}
	return !offload_is_masked();
}

static int sign_setup(EC_KEY *key, BN_CTX *ctx, BIGNUM **kinv_out, BIGNUM **r_out)
{
	if (!offload_is_chosen(OFFLOAD_ECDSA_SIGN)) {
		return software.sign_setup(key, ctx, kinv_out, r_out);
	}
	if (!may_sign_in_halves()) {
		return 0;
	}
	BIGNUM *kinv = BN_secure_new();
	BIGNUM *r = BN_new();
	work w;
	fpgaecc_status status = start_work(&w, key);

	if (status == FPGAECC_OK) {
		status = kinv != NULL && r != NULL ? ecdsa_first_half(kinv, r, &w.curve)
						   : FPGAECC_ERR_NO_MEMORY;
	}
	guard_end(&w.guard);

	const outcome result = outcome_of(status, OFFLOAD_ECDSA_SIGN, "ECDSA set-up");
	if (result != OUTCOME_DONE) {
		BN_clear_free(kinv);
		BN_free(r);
		return result == OUTCOME_SOFTWARE && software.sign_setup(key, ctx, kinv_out, r_out);
	}
	BN_clear_free(*kinv_out);
	BN_clear_free(*r_out);
	*kinv_out = kinv;
	*r_out = r;
	return 1;
}

static fpgaecc_status sign_whole(BIGNUM *r, BIGNUM *s, work *w, const BIGNUM *private_key,
				 fpgaecc_bytes digest)
{
	fpgaecc_status status = FPGAECC_OK;
	ecdsa_signature signature;

	curve_scalar(&status, &w->curve, &w->private_key, private_key);
	if (status == FPGAECC_OK) {
		const nonce_inputs inputs = { .private_key = number_bytes(&w->private_key),
					      .digest = digest };

		status = offload_ecdsa_sign(&signature, &w->curve, &inputs);
	}
	number_get(&status, r, &signature.r);
	number_get(&status, s, &signature.s);
	return status;
}

/* given_r is NULL unless the first half is done. */
static fpgaecc_status sign_into(BIGNUM *r, BIGNUM *s, fpgaecc_bytes digest,
				const BIGNUM *given_kinv, const BIGNUM *given_r, const EC_KEY *key)
{
	const BIGNUM *private_key = EC_KEY_get0_private_key(key);
	work w;
	fpgaecc_status status = start_work(&w, key);

	if (status == FPGAECC_OK && given_r == NULL) {
		status = sign_whole(r, s, &w, private_key, digest);
	} else if (status == FPGAECC_OK) {
		status = BN_copy(r, given_r) != NULL ? ecdsa_second_half(s, &w.curve, private_key,
									 digest, given_kinv, r)
						     : FPGAECC_ERR_NO_MEMORY;
	}
	guard_end(&w.guard);
	return status;
}

static ECDSA_SIG *sign_sig(const unsigned char *digest, int digest_len, const BIGNUM *given_kinv,
			   const BIGNUM *given_r, EC_KEY *key)
{
	/* As in OpenSSL, the caller's kinv and r are used only if both are given. */
	const bool in_halves = given_kinv != NULL && given_r != NULL;

	if (!offload_is_chosen(OFFLOAD_ECDSA_SIGN)) {
		return software.sign_sig(digest, digest_len, given_kinv, given_r, key);
	}
	if (digest_len < 0) {
		ERR_raise(ERR_LIB_EC, EC_R_INVALID_ARGUMENT);
		return NULL;
	}
	if (in_halves && !may_sign_in_halves()) {
		return NULL;
	}
	ECDSA_SIG *signature = ECDSA_SIG_new();
	BIGNUM *r = BN_new();
	BIGNUM *s = BN_new();
	fpgaecc_status status = FPGAECC_ERR_NO_MEMORY;

	if (signature != NULL && r != NULL && s != NULL) {
		status = sign_into(r, s, (fpgaecc_bytes){ digest, (size_t)digest_len }, given_kinv,
				   in_halves ? given_r : NULL, key);
	}
	const outcome result = outcome_of(status, OFFLOAD_ECDSA_SIGN, "ECDSA signing");
	if (result == OUTCOME_DONE && ECDSA_SIG_set0(signature, r, s)) {
		return signature;
	}
	BN_free(s);
	BN_free(r);
	ECDSA_SIG_free(signature);
	if (result == OUTCOME_SOFTWARE) {
		return software.sign_sig(digest, digest_len, given_kinv, given_r, key);
	}
	return NULL;
}

/* Returns 1 for a good signature, 0 for a wrong one, and -1 if there is no verdict. */
static int verify_sig(const unsigned char *digest, int digest_len, const ECDSA_SIG *signature,
		      EC_KEY *key)
{
	if (!offload_is_chosen(OFFLOAD_ECDSA_VERIFY)) {
		return software.verify_sig(digest, digest_len, signature, key);
	}
	if (signature == NULL || digest_len < 0) {
		ERR_raise(ERR_LIB_EC, EC_R_INVALID_ARGUMENT);
		return -1;
	}
	work w;
	point q;
	fpgaecc_status status = start_work(&w, key);

	curve_point(&status, &w.curve, &q, EC_KEY_get0_public_key(key));
	if (status == FPGAECC_OK) {
		status = offload_ecdsa_verify(signature, &w.curve, &q,
					      (fpgaecc_bytes){ digest, (size_t)digest_len });
	}
	guard_end(&w.guard);
	if (status == FPGAECC_ERR_BAD_SIGNATURE || status == FPGAECC_ERR_SIGNATURE_RANGE) {
		return 0;
	}

	const outcome result = outcome_of(status, OFFLOAD_ECDSA_VERIFY, "ECDSA verification");
	if (result == OUTCOME_SOFTWARE) {
		return software.verify_sig(digest, digest_len, signature, key);
	}
	return result == OUTCOME_DONE ? 1 : -1;
}

/* The method that keys end up with, and the one that the engine offers. */
static EC_KEY_METHOD *method, *offered;

static int leave_engine(EC_KEY *key)
{
	return EC_KEY_set_method(key, method);
}

static void make_methods(void)
{
	method = EC_KEY_METHOD_new(EC_KEY_OpenSSL());
	if (method == NULL) {
		return;
	}
	EC_KEY_METHOD_get_keygen(method, &software.keygen);
	EC_KEY_METHOD_get_compute_key(method, &software.compute_key);
	EC_KEY_METHOD_get_sign(method, &software.sign, &software.sign_setup, &software.sign_sig);
	EC_KEY_METHOD_get_verify(method, &software.verify, &software.verify_sig);

	EC_KEY_METHOD_set_keygen(method, keygen);
	EC_KEY_METHOD_set_compute_key(method, compute_key);
	EC_KEY_METHOD_set_sign(method, software.sign, sign_setup, sign_sig);
	EC_KEY_METHOD_set_verify(method, software.verify, verify_sig);

	offered = EC_KEY_METHOD_new(method);
	if (offered != NULL) {
		EC_KEY_METHOD_set_init(offered, leave_engine, NULL, NULL, NULL, NULL, NULL);
	}
}

const EC_KEY_METHOD *ec_method(void)
{
	static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;

	return CRYPTO_THREAD_run_once(&once, make_methods) ? offered : NULL;
}
