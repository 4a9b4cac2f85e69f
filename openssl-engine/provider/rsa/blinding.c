/* SPDX-License-Identifier: MIT */
/*
 * Blinds the input of a private operation, which the device's own masking does not. Software blinds
 * against timing attacks, but the device's time depends on no secret. So this is for masked mode.
 */
#include <openssl/crypto.h>

#include "offload/pause.h"
#include "rsa.h"

struct rsa_blinding {
	BN_MONT_CTX *montgomery;
	BN_BLINDING *factor; /* OpenSSL changes it at each use, under its lock */
};

void rsa_blinding_free(rsa_blinding *self)
{
	if (self != NULL) {
		BN_BLINDING_free(self->factor);
		BN_MONT_CTX_free(self->montgomery);
		OPENSSL_free(self);
	}
}

/* The factor is made in software: the device's check of a result would not cover it. */
static rsa_blinding *blinding_of(rsa_numbers *numbers, BN_CTX *pool)
{
	rsa_blinding *first = numbers->blinding;

	if (first != NULL) {
		return first;
	}
	rsa_blinding *made = OPENSSL_zalloc(sizeof *made);
	if (made == NULL) {
		return NULL;
	}
	BIGNUM *modulus = BN_CTX_get(pool);
	made->montgomery = BN_MONT_CTX_new();
	if (modulus != NULL && BN_copy(modulus, numbers->modulus) != NULL &&
	    made->montgomery != NULL && BN_MONT_CTX_set(made->montgomery, modulus, pool)) {
		BN_set_flags(modulus, BN_FLG_CONSTTIME); /* which the inverse then is */
		made->factor = BN_BLINDING_create_param(NULL, numbers->exponent, modulus, pool,
							BN_mod_exp_mont, made->montgomery);
	}
	if (made->factor != NULL &&
	    atomic_compare_exchange_strong(&numbers->blinding, &first, made)) {
		return made;
	}
	rsa_blinding_free(made);
	return first; /* another thread's, or NULL */
}

/* Multiplies `value` by the next factor, and gives what undoes that. */
static bool blind(BIGNUM *value, BIGNUM *undo, rsa_blinding *self, BN_CTX *pool)
{
	if (!BN_BLINDING_lock(self->factor)) {
		return false;
	}
	const bool ok = BN_BLINDING_convert_ex(value, undo, self->factor, pool);
	BN_BLINDING_unlock(self->factor);
	return ok;
}

static fpgaecc_status blinded_power(number *block, rsa_numbers *numbers, BN_CTX *pool)
{
	BIGNUM *value = BN_CTX_get(pool);
	BIGNUM *undo = BN_CTX_get(pool);
	fpgaecc_status status = FPGAECC_OK;

	if (undo == NULL || BN_bin2bn(block->data, (int)block->len, value) == NULL) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	rsa_blinding *blinding = blinding_of(numbers, pool);
	if (blinding == NULL || !blind(value, undo, blinding, pool)) {
		return FPGAECC_ERR_RANDOM;
	}
	number_pad(&status, block, value, block->len, FPGAECC_ERR_OPERAND_RANGE);
	if (status == FPGAECC_OK) {
		status = offload_rsa_private(block, &numbers->private_key);
	}
	number_get(&status, value, block);
	if (status == FPGAECC_OK && !BN_BLINDING_invert_ex(value, undo, blinding->factor, pool)) {
		status = FPGAECC_ERR_NO_MEMORY;
	}
	number_pad(&status, block, value, numbers->n.len, FPGAECC_ERR_OPERAND_RANGE);
	return status;
}

static void free_pool(void *pool)
{
	BN_CTX_end(pool);
	BN_CTX_free(pool);
}

fpgaecc_status rsa_blinded_private(number *block, rsa_numbers *numbers, OSSL_LIB_CTX *library)
{
	BN_CTX *pool = BN_CTX_new_ex(library);
	guard pool_guard;

	if (pool == NULL) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	BN_CTX_start(pool);
	guard_resource(&pool_guard, free_pool, pool);
	const fpgaecc_status status = blinded_power(block, numbers, pool);
	guard_end(&pool_guard);
	return status;
}
