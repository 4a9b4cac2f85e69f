/* SPDX-License-Identifier: MIT */
/* Elliptic curves. */
#ifndef PROVIDER_EC_H
#define PROVIDER_EC_H

#include "provider/compact.h"

/* ---- curves.c ---- */

typedef struct ec_curve {
	named_group named; /* zeros if its parameters are explicit */
	EC_GROUP *group;
	curve curve;
	fpgaecc_status status; /* from curve_open() */
} ec_curve;

const named_group *ec_group_called(const algorithm *type, const char *name);

/* Creates a curve from a key's exported parameters. Free it with ec_group_free(). */
ec_curve *ec_curve_new(const algorithm *type, const OSSL_PARAM params[]);

/* Frees the ec_curve whose `named` member this is. Ignores NULL. */
void ec_group_free(named_group *group);

/* ---- key.c ---- */

typedef struct ec_numbers {
	key_outline outline;
	const ec_curve *curve; /* NULL if the key has none */
	ec_curve *own_curve;   /* equal to `curve`, and owned here, if the curve is explicit */
	bool cofactor;
	fpgaecc_bytes private_key; /* from number_keep() */
	point public_key;
} ec_numbers;

extern const compact_form ec_compact_form;

void *ec_read_numbers(const key *source);
void ec_free_numbers(void *numbers);

/* Imports the numbers' public and private keys, with these parameters, into software's object. */
bool ec_import_values(const algorithm *type, void *software, const OSSL_PARAM domain[],
		      const ec_numbers *values);

/* The seed of a key's curve. Even on a named curve, it may have been removed or replaced. */
typedef struct ec_seed {
	size_t len;
	unsigned char data[NUMBER_MAX_BYTES];
} ec_seed;

bool ec_read_seed(ec_seed *seed, const key *source);

bool ec_public_is_on_curve(const ec_numbers *numbers);

/* ---- generation.c ---- */

fpgaecc_status ec_generate(generation *self, key **fresh);

/* Like software's generator, keeps the first key's curve even if another name is set later. */
void ec_keep_first_curve(generation *self, key *fresh);

/* ---- operations.c ---- */

/* The buffer size that software requires: that of a signature with r and s equal to the order. */
size_t ec_signature_size(const ec_numbers *signer);

#endif
