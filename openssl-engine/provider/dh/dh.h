/* SPDX-License-Identifier: MIT */
/* Finite-field Diffie-Hellman. */
#ifndef PROVIDER_DH_H
#define PROVIDER_DH_H

#include "provider/generation.h"

/* A missing component is NULL. */
typedef struct dh_numbers {
	BIGNUM *p, *q, *g, *private_key, *public_key;
	bool is_named;
	int private_bits; /* the private key length that the parameters specify, or 0 */
} dh_numbers;

/* result = base ^ the private key mod p, padded to p's length. */
fpgaecc_status dh_power(number *result, const BIGNUM *base, const dh_numbers *own);

fpgaecc_status dh_generate(generation *self, key **fresh);

#endif
