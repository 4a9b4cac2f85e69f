/* SPDX-License-Identifier: MIT */
/* Finite-field Diffie-Hellman. */
#ifndef PROVIDER_DH_H
#define PROVIDER_DH_H

#include "provider/generation.h"

/* Whatever the key lacks is NULL. */
typedef struct dh_numbers {
	BIGNUM *p, *q, *g, *private_key, *public_key;
	bool is_named;
	int private_bits; /* the length that the parameters ask of private keys, or 0 */
} dh_numbers;

/* result = base ^ the private key mod p, at p's length. */
fpgaecc_status dh_power(number *result, const BIGNUM *base, const dh_numbers *own);

fpgaecc_status dh_generate(generation *self, key **fresh);

#endif
