/* SPDX-License-Identifier: MIT */
#include <openssl/async.h>

#include "methods.h"
#include "offload/offload.h"
#include "offload/pause.h"
#include "outcome.h"
#include "rsa_copies.h"

/*
 * OpenSSL's CRT calls back into mod_exp() for each prime and for its check. This keeps a private
 * operation that has fallen back wholly in software, and counted once.
 */
static _Thread_local bool in_software_crt;

/*
 * The key of the private operation in progress, until its private exponentiation starts. No job
 * pauses before that.
 *
 * Of a key without CRT parts, OpenSSL gives mod_exp() only d and n, and the device needs e to check
 * its result. RSA_FLAG_EXT_PKEY would bring the whole key, but it stays set on a key that changes
 * its method, and then crashes OpenSSL's own.
 */
static _Thread_local const RSA *private_key;

/* Likewise for a public operation. Any other power of e is for a blinding factor. */
static _Thread_local bool in_public_operation;

/* The method that keys end up with, and the one that the engine offers. */
static RSA_METHOD *method, *offered;

typedef int operation_fn(int len, const unsigned char *from, unsigned char *to, RSA *rsa,
			 int padding);

/*
 * OpenSSL keeps one blinding factor for each key and thread, and renews it under the key's lock. An
 * ASYNC job that paused would have its factor replaced by the next job's, or deadlock with it. So a
 * job works on a copy of the key that no other is using, and without one it may not pause.
 */
static int run_private(operation_fn *operation, int len, const unsigned char *from,
		       unsigned char *to, RSA *rsa, int padding)
{
	const bool can_copy = ASYNC_get_current_job() != NULL && RSA_get_method(rsa) == method;
	rsa_copy *copy = can_copy ? rsa_copy_borrow(rsa, method) : NULL;

	if (copy == NULL) {
		ASYNC_block_pause();
	}
	private_key = rsa;
	const int written = operation(len, from, to, copy != NULL ? copy->key : rsa, padding);
	private_key = NULL;
	if (copy == NULL) {
		ASYNC_unblock_pause();
	}
	rsa_copy_return(copy);
	return written;
}

static int private_encrypt(int len, const unsigned char *from, unsigned char *to, RSA *rsa,
			   int padding)
{
	return run_private(RSA_meth_get_priv_enc(RSA_PKCS1_OpenSSL()), len, from, to, rsa, padding);
}

static int private_decrypt(int len, const unsigned char *from, unsigned char *to, RSA *rsa,
			   int padding)
{
	return run_private(RSA_meth_get_priv_dec(RSA_PKCS1_OpenSSL()), len, from, to, rsa, padding);
}

static int run_public(operation_fn *operation, int len, const unsigned char *from,
		      unsigned char *to, RSA *rsa, int padding)
{
	in_public_operation = true;
	const int written = operation(len, from, to, rsa, padding);
	in_public_operation = false;
	return written;
}

static int public_encrypt(int len, const unsigned char *from, unsigned char *to, RSA *rsa,
			  int padding)
{
	return run_public(RSA_meth_get_pub_enc(RSA_PKCS1_OpenSSL()), len, from, to, rsa, padding);
}

static int public_decrypt(int len, const unsigned char *from, unsigned char *to, RSA *rsa,
			  int padding)
{
	return run_public(RSA_meth_get_pub_dec(RSA_PKCS1_OpenSSL()), len, from, to, rsa, padding);
}

static fpgaecc_status private_power(number *value, const offload_rsa_parts *parts,
				    const number *modulus)
{
	/*
	 * RSA_set0_key() insists on an e, so a program that knows none gives 0. The check of a CRT
	 * result needs e, whereas that of a plain power does not.
	 */
	if (parts->e == NULL || BN_is_zero(parts->e)) {
		return parts->d == NULL ? FPGAECC_ERR_UNSUPPORTED
					: offload_secret_power(value, parts->d,
							       BN_num_bits(parts->n), modulus);
	}
	return offload_rsa_private(value, &(offload_rsa_key){ .parts = parts });
}

static fpgaecc_status public_power(number *value, const offload_rsa_parts *parts,
				   const number *modulus)
{
	fpgaecc_status status = FPGAECC_OK;
	number exponent;

	number_set(&status, &exponent, parts->e, FPGAECC_ERR_KEY);
	return status == FPGAECC_OK ? offload_public_power(value, &exponent, modulus) : status;
}

static outcome offload_power(BIGNUM *result, const BIGNUM *input, const offload_rsa_parts *parts,
			     offload_operation operation)
{
	const bool is_private = operation == OFFLOAD_RSA_PRIVATE;
	fpgaecc_status status = FPGAECC_OK;
	number modulus;
	number value;
	guard value_guard;

	private_key = NULL;
	in_public_operation = false;
	if (!offload_is_chosen(operation)) {
		return OUTCOME_SOFTWARE;
	}
	guard_secret(&value_guard, &value, sizeof value);
	number_set(&status, &modulus, parts->n, FPGAECC_ERR_MODULUS);
	number_pad(&status, &value, input, modulus.len, FPGAECC_ERR_OPERAND_RANGE);
	if (status == FPGAECC_OK) {
		status = (is_private ? private_power : public_power)(&value, parts, &modulus);
	}
	number_get(&status, result, &value);
	guard_end(&value_guard);
	return outcome_of(status, operation,
			  is_private ? "RSA private operation" : "RSA public operation");
}

/* Serves public operations, blinding factors, and private keys that have no CRT parts. */
static int mod_exp(BIGNUM *result, const BIGNUM *base, const BIGNUM *exponent,
		   const BIGNUM *modulus, BN_CTX *ctx, BN_MONT_CTX *mont)
{
	/* OpenSSL marks d this way, and not the e with which it makes a blinding factor. */
	const bool is_private = BN_get_flags(exponent, BN_FLG_CONSTTIME) != 0;
	/* A factor serves 32 results, and no check would see a fault of the device in it. */
	const bool is_blinding = !is_private && !in_public_operation;
	offload_rsa_parts parts = { .n = modulus, .e = exponent };
	outcome done = OUTCOME_SOFTWARE;

	if (is_private) {
		parts.e = private_key != NULL ? RSA_get0_e(private_key) : NULL;
		parts.d = exponent;
	}
	if (!in_software_crt && !is_blinding) {
		done = offload_power(result, base, &parts,
				     is_private ? OFFLOAD_RSA_PRIVATE : OFFLOAD_RSA_PUBLIC);
	}
	if (done == OUTCOME_SOFTWARE) {
		return BN_mod_exp_mont(result, base, exponent, modulus, ctx, mont);
	}
	return done == OUTCOME_DONE;
}

/* OpenSSL keeps its fixed-width, constant-time CRT for keys that have its own method. */
static int software_crt(BIGNUM *result, const BIGNUM *input, RSA *rsa, BN_CTX *ctx)
{
	rsa_copy *copy = rsa_copy_borrow(rsa, RSA_PKCS1_OpenSSL());

	in_software_crt = true;
	const int ok = RSA_meth_get_mod_exp(RSA_PKCS1_OpenSSL())(
		result, input, copy != NULL ? copy->key : rsa, ctx);
	in_software_crt = false;
	rsa_copy_return(copy);
	return ok;
}

/* Serves private keys that have CRT parts. The input is already blinded. */
static int crt_mod_exp(BIGNUM *result, const BIGNUM *input, RSA *rsa, BN_CTX *ctx)
{
	offload_rsa_parts key = { 0 };

	RSA_get0_key(rsa, &key.n, &key.e, &key.d);
	if (RSA_get_multi_prime_extra_count(rsa) == 0) {
		RSA_get0_factors(rsa, &key.p, &key.q);
		RSA_get0_crt_params(rsa, &key.dp, &key.dq, &key.qinv);
	}
	const outcome done = offload_power(result, input, &key, OFFLOAD_RSA_PRIVATE);

	return done == OUTCOME_SOFTWARE ? software_crt(result, input, rsa, ctx)
					: done == OUTCOME_DONE;
}

static int init(RSA *rsa)
{
	return rsa_copies_attach(rsa) && RSA_meth_get_init(RSA_PKCS1_OpenSSL())(rsa);
}

static int finish(RSA *rsa)
{
	rsa_copies_free(rsa);
	return RSA_meth_get_finish(RSA_PKCS1_OpenSSL())(rsa);
}

static int leave_engine(RSA *rsa)
{
	return RSA_set_method(rsa, method);
}

static void make_methods(void)
{
	method = rsa_copies_set_up() ? RSA_meth_dup(RSA_PKCS1_OpenSSL()) : NULL;
	/* The copy must not inherit the claim to be a FIPS method. */
	if (method != NULL && RSA_meth_set1_name(method, "fpgaecc RSA") &&
	    RSA_meth_set_flags(method, 0) && RSA_meth_set_init(method, init) &&
	    RSA_meth_set_finish(method, finish) && RSA_meth_set_priv_enc(method, private_encrypt) &&
	    RSA_meth_set_priv_dec(method, private_decrypt) &&
	    RSA_meth_set_pub_enc(method, public_encrypt) &&
	    RSA_meth_set_pub_dec(method, public_decrypt) &&
	    RSA_meth_set_bn_mod_exp(method, mod_exp) && RSA_meth_set_mod_exp(method, crt_mod_exp)) {
		offered = RSA_meth_dup(method);
	}
	if (offered != NULL) {
		RSA_meth_set_init(offered, leave_engine);
	}
}

const RSA_METHOD *rsa_method(void)
{
	static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;

	return CRYPTO_THREAD_run_once(&once, make_methods) ? offered : NULL;
}
