/* SPDX-License-Identifier: MIT */
/* RSA's keys and its two exponentiations. */
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/params.h>

#include "reveal.h"
#include "rsa.h"

void rsa_free_numbers(void *numbers)
{
	rsa_numbers *self = numbers;

	offload_rsa_close(&self->private_key);
	rsa_blinding_free(self->blinding);
	BN_free(self->modulus);
	BN_free(self->exponent);
	number_forget(self->d);
	OPENSSL_free(self);
}

static void read_private(bool *ok, rsa_numbers *self, const OSSL_PARAM params[])
{
	static const char *const names[] = {
		OSSL_PKEY_PARAM_RSA_D,	       OSSL_PKEY_PARAM_RSA_FACTOR1,
		OSSL_PKEY_PARAM_RSA_FACTOR2,   OSSL_PKEY_PARAM_RSA_EXPONENT1,
		OSSL_PKEY_PARAM_RSA_EXPONENT2, OSSL_PKEY_PARAM_RSA_COEFFICIENT1,
	};
	enum {
		COUNT = sizeof names / sizeof names[0]
	};
	const bool two_primes =
		OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_RSA_FACTOR3) == NULL;
	BIGNUM *parts[COUNT] = { 0 };
	fpgaecc_status fits = FPGAECC_OK;
	number d;

	for (size_t i = 0; i < (two_primes ? COUNT : 1); i++) {
		parts[i] = read_number(ok, params, names[i], true);
	}
	offload_rsa_open(&self->private_key,
			 &(offload_rsa_parts){ self->modulus, self->exponent, parts[0], parts[1],
					       parts[2], parts[3], parts[4], parts[5] });
	number_pad(&fits, &d, parts[0], self->n.len, FPGAECC_ERR_KEY);
	number_keep(&fits, &self->d, &d);
	for (size_t i = 0; i < COUNT; i++) {
		BN_clear_free(parts[i]);
	}
}

static int read_exported(const OSSL_PARAM params[], void *numbers)
{
	rsa_numbers *self = numbers;
	bool ok = true;

	self->modulus = read_number(&ok, params, OSSL_PKEY_PARAM_RSA_N, false);
	self->exponent = read_number(&ok, params, OSSL_PKEY_PARAM_RSA_E, false);
	number_set(&self->status, &self->n, self->modulus, FPGAECC_ERR_MODULUS);
	number_set(&self->status, &self->e, self->exponent, FPGAECC_ERR_KEY);
	if (self->status == FPGAECC_OK && (!BN_is_odd(self->modulus) || BN_is_one(self->modulus))) {
		self->status = FPGAECC_ERR_MODULUS;
	}
	if (self->status == FPGAECC_OK) {
		self->bits = BN_num_bits(self->modulus);
		self->public_is_refused =
			BN_cmp(self->modulus, self->exponent) <= 0 ||
			(self->bits > OPENSSL_RSA_SMALL_MODULUS_BITS &&
			 BN_num_bits(self->exponent) > OPENSSL_RSA_MAX_PUBEXP_BITS);
		read_private(&ok, self, params);
	}
	return ok;
}

void *rsa_read_numbers(const key *source)
{
	rsa_numbers *self = OPENSSL_zalloc(sizeof *self);

	if (self != NULL && !key_read(source, read_exported, self)) {
		self->status = FPGAECC_ERR_KEY;
	}
	return self;
}

const rsa_numbers *rsa_numbers_of(fpgaecc_status *status, key *source)
{
	const rsa_numbers *numbers = key_numbers(source);

	if (*status == FPGAECC_OK) {
		*status = numbers != NULL ? numbers->status : FPGAECC_ERR_NO_MEMORY;
	}
	return numbers;
}

void rsa_load(fpgaecc_status *status, number *block, const rsa_numbers *numbers, fpgaecc_bytes in)
{
	if (*status == FPGAECC_OK && (in.len == 0 || in.len > numbers->n.len)) {
		*status = FPGAECC_ERR_ARGUMENT;
	}
	if (*status == FPGAECC_OK) {
		block->len = numbers->n.len;
		memset(block->data, 0, block->len - in.len);
		memcpy(block->data + block->len - in.len, in.data, in.len);
	}
}

/* A block to encrypt is secret, so this looks at every byte. */
static bool is_reduced(const number *block, const number *modulus)
{
	uint32_t borrow = 0;

	for (size_t i = block->len; i-- > 0;) {
		borrow = ((uint32_t)block->data[i] - modulus->data[i] - borrow) >> 31;
	}
	return fpgaecc_reveal(borrow);
}

void rsa_public(fpgaecc_status *status, number *block, const rsa_numbers *numbers,
		public_power *power)
{
	if (*status == FPGAECC_OK) {
		*status = numbers->public_is_refused || !is_reduced(block, &numbers->n)
				  ? FPGAECC_ERR_ARGUMENT
				  : power(block, &numbers->e, &numbers->n);
	}
}

void rsa_private(fpgaecc_status *status, number *block, key *source)
{
	rsa_numbers *numbers = source->numbers;

	if (*status != FPGAECC_OK) {
		return;
	}
	if (!is_reduced(block, &numbers->n)) {
		*status = FPGAECC_ERR_ARGUMENT;
	} else if (source->stored != NULL) {
		*status = stored_rsa_private(block, source->stored);
	} else if (offload_is_masked() && rsa_has_private(numbers)) {
		*status = rsa_blinded_private(block, numbers, source->type->owner->library);
	} else {
		*status = offload_rsa_private(block, &numbers->private_key);
	}
}
