/* SPDX-License-Identifier: MIT */
/* Diffie-Hellman's keys and its one exponentiation. */
#include <openssl/crypto.h>
#include <openssl/dh.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "dh.h"
#include "provider/context.h"
#include "reveal.h"

enum {
	MIN_MODULUS_BITS = 512, /* software refuses fewer */
	/* A key drawn from the full range is this many bits short with negligible probability. */
	CLASS_GAP_BITS = 128
};

static void free_numbers(void *numbers)
{
	dh_numbers *self = numbers;

	BN_free(self->p);
	BN_free(self->q);
	BN_free(self->g);
	BN_free(self->public_key);
	BN_clear_free(self->private_key);
	OPENSSL_free(self);
}

static int read_exported(const OSSL_PARAM params[], void *numbers)
{
	dh_numbers *self = numbers;
	const OSSL_PARAM *length = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_DH_PRIV_LEN);
	bool ok = length == NULL || OSSL_PARAM_get_int(length, &self->private_bits);

	self->is_named = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME) != NULL;
	self->p = read_number(&ok, params, OSSL_PKEY_PARAM_FFC_P, false);
	self->q = read_number(&ok, params, OSSL_PKEY_PARAM_FFC_Q, false);
	self->g = read_number(&ok, params, OSSL_PKEY_PARAM_FFC_G, false);
	self->public_key = read_number(&ok, params, OSSL_PKEY_PARAM_PUB_KEY, false);
	self->private_key = read_number(&ok, params, OSSL_PKEY_PARAM_PRIV_KEY, true);
	return ok;
}

static void *read_numbers(const key *source)
{
	dh_numbers *self = OPENSSL_zalloc(sizeof *self);

	if (self != NULL && !key_read(source, read_exported, self)) {
		free_numbers(self);
		return NULL;
	}
	return self;
}

/* Covers the short keys that RFC 7919 advises: 225, 275 and 325 bits for 2,048 to 4,096. */
static int short_key_bits(const BIGNUM *p)
{
	return 128 + BN_num_bits(p) / 16;
}

/*
 * The public length at which the private key is processed. Most keys are far shorter than p, and
 * padding them to p would cost eight times the cycles, but OpenSSL does not record how a key was
 * drawn. So the length is one of a few that the group fixes. They lie so far apart that the choice
 * shows how the key was made, not what it is.
 */
static int exponent_bits(const dh_numbers *own)
{
	int full = BN_num_bits(own->p);

	if (own->q != NULL && number_fits(own->private_key, BN_num_bits(own->q))) {
		full = BN_num_bits(own->q);
	}
	const int reduced = own->private_bits > 0 ? own->private_bits : short_key_bits(own->p);
	return reduced <= full - CLASS_GAP_BITS && number_fits(own->private_key, reduced) ? reduced
											  : full;
}

fpgaecc_status dh_power(number *result, const BIGNUM *base, const dh_numbers *own)
{
	if (own->p == NULL || own->private_key == NULL || base == NULL ||
	    BN_num_bits(own->p) < MIN_MODULUS_BITS ||
	    (own->q != NULL && BN_num_bits(own->q) > OPENSSL_DH_MAX_MODULUS_BITS)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	BN_CTX *pool = BN_CTX_new();
	BIGNUM *reduced = BN_new();
	fpgaecc_status status =
		pool != NULL && reduced != NULL && BN_nnmod(reduced, base, own->p, pool)
			? FPGAECC_OK
			: FPGAECC_ERR_NO_MEMORY;
	number modulus;

	number_set(&status, &modulus, own->p, FPGAECC_ERR_MODULUS);
	number_pad(&status, result, reduced, modulus.len, FPGAECC_ERR_OPERAND_RANGE);
	BN_free(reduced);
	BN_CTX_free(pool);
	return status == FPGAECC_OK ? offload_secret_power(result, own->private_key,
							   exponent_bits(own), &modulus)
				    : status;
}

/* Whether the secret is 0, 1 or p - 1, which SP 800-56A refuses. p is odd. */
static bool is_degenerate(const number *secret, const BIGNUM *p)
{
	const size_t last = secret->len - 1;
	fpgaecc_status status = FPGAECC_OK;
	number modulus;

	number_set(&status, &modulus, p, FPGAECC_ERR_MODULUS);
	unsigned above_one = secret->data[last] >> 1;
	unsigned off_top = secret->data[last] ^ modulus.data[last] ^ 1U;

	for (size_t i = 0; i < last; i++) {
		above_one |= secret->data[i];
		off_top |= secret->data[i] ^ modulus.data[i];
	}
	return fpgaecc_reveal(((above_one - 1) | (off_top - 1)) >> 31);
}

static fpgaecc_status derive(context *self, number *secret)
{
	const dh_numbers *own = key_numbers(self->key);
	const dh_numbers *peer = key_numbers(self->peer);
	const fpgaecc_status status = own != NULL && peer != NULL
					      ? dh_power(secret, peer->public_key, own)
					      : FPGAECC_ERR_NO_MEMORY;

	if (status == FPGAECC_OK && is_degenerate(secret, own->p)) {
		ERR_raise(ERR_LIB_DH, DH_R_INVALID_SECRET);
		return FPGAECC_ERR_AT_INFINITY;
	}
	return status;
}

const family dh_family = {
	.read_numbers = read_numbers,
	.free_numbers = free_numbers,
	.generating = { OFFLOAD_DH, "DH" },
	.generate = dh_generate,
	.deriving = { OFFLOAD_DH, "DH" },
	.derive = derive,
};
